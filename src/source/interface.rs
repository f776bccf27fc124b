//! What a block cache needs from a kind of memory.

use super::packing::Packing;
use crate::device::Context;
use crate::driver::{Allocation, Condition, Identity, Memory, Refusable, Stream};
use crate::error::Result;
use crate::units::Span;

/// Whether a block still exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Present,
    /// It was freed behind the library's back, or has ended with its context.
    Gone,
}

/// A source of whole blocks. Any call may block, so the caller holds no lock.
pub trait Source: Send + Sync {
    fn memory(&self) -> Memory;

    fn packing(&self) -> Packing;

    /// The size of the pages that small blocks share, if an idle one can keep a whole page from others.
    fn shared_page_bytes(&self) -> Option<usize> {
        None
    }

    /// How much more could be had now, if that changes with what others take.
    fn free_bytes(&self) -> Result<Option<usize>> {
        Ok(None)
    }

    /// A new block. The context must be current.
    fn obtain(&self, len: usize) -> Result<Allocation>;

    /// As `obtain`, for a caller that has other things to try: this may refuse what is unlikely to succeed.
    fn obtain_if_likely(&self, len: usize) -> Result<Allocation> {
        self.obtain(len)
    }

    /// Gives back a block that no work is using.
    fn give_back(&self, allocation: Allocation) -> Refusable<Allocation>;

    /// Whether `give_back` begins with `wait_for_users` by itself.
    fn give_back_waits(&self) -> bool {
        true
    }

    /// Whether that is known to be as good as the context's own wait, for a block from `obtain`.
    fn give_back_is_context_wait(&self) -> bool {
        false
    }

    /// Gives back a block once `stream` has done the work that it has now. If that takes a wait, this waits and hands
    /// the block back for `give_back`.
    fn give_back_on(
        &self,
        stream: Stream,
        allocation: Allocation,
    ) -> Refusable<Allocation, Option<Allocation>>;

    /// Whether `give_back_on` needs no wait, and may take the place of `give_back`.
    fn gives_back_in_order(&self) -> bool {
        false
    }

    /// Waits for all the work that could be using a block, as the driver's free would.
    fn wait_for_users(&self) -> Result<()>;

    /// Sees to it that a block's next user comes after all the work that could be using it now.
    fn order_after_users(&self, _block: Span) -> Result<()> {
        self.wait_for_users()
    }

    /// Looks at a block that is being freed, and undoes whatever its user has set on it.
    fn renew(&self, block: Identity) -> Result<Presence>;

    /// Whether a block that is being freed would serve its next user as well as a new one.
    fn is_worth_keeping(&self, _block: Span) -> bool {
        true
    }

    /// How many idle bytes a free that waits should leave, since other processes are likely to need the rest first.
    fn most_idle(&self) -> usize {
        usize::MAX
    }

    /// Undoes what `renew` had to leave, as a block is handed out again.
    fn prepare_for_reuse(&self, _block: Span) -> Result<()> {
        Ok(())
    }
}

pub(super) fn free_in(context: &Context, memory: Memory, allocation: Allocation) -> Refusable<Allocation> {
    match context.enter_exactly() {
        Ok(_current) => context.driver.free(memory, allocation),
        Err(error) => Err((allocation, error)),
    }
}

/// `give_back_on` for memory that the driver cannot free in the order of a stream.
pub(super) fn after_stream(
    context: &Context,
    stream: Stream,
    allocation: Allocation,
) -> Refusable<Allocation, Option<Allocation>> {
    match context.driver.synchronize_stream(stream) {
        Ok(()) => Ok(Some(allocation)),
        Err(error) => Err((allocation, error)),
    }
}

/// `renew` for memory whose new blocks do not have `SYNC_MEMOPS`.
#[inline]
pub(super) fn clear_flags(context: &Context, block: Identity) -> Result<Presence> {
    match context.driver.condition(block)? {
        Condition::Intact => Ok(Presence::Present),
        Condition::Synchronous => context.driver.set_synchronous(block, false).map(|()| Presence::Present),
        Condition::Gone => Ok(Presence::Gone),
    }
}
