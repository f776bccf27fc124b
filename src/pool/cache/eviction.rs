//! Which idle blocks a cache gives back, and how: for its caps, for a request that has run out, and when it is asked.

use super::block_cache::BlockCache;
use super::shelf::Choice;
use crate::device::Marker;
use crate::driver::{Kind, Stream};
use crate::error::{Result, unless_full};
use crate::pool::interface::{Pool, Victims};
use crate::pool::pending::Effort;
use crate::source::Packing;
use std::time::{Duration, Instant};

/// The most idle blocks that one free gives back. Each can wait for the device, and hold up other threads meanwhile.
const MOST_EVICTIONS: usize = 4;

/// An allocation that needs memory which was freed a moment ago can stall in the driver for 7 ms, whatever its size.
/// Freeing this many blocks and getting them again takes about as long, and makes room for the requests that follow.
const BLOCKS_WORTH_A_STALL: usize = 48;

/// The time that the library's own stream may take to pass a free. Only `cuCtxWaitEvent`, as in a deferred free, puts it
/// behind a kernel.
const GRACE: Duration = Duration::from_millis(2);

impl BlockCache {
    /// Gives back a few of the blocks that the caps do not allow. Later frees take the rest. A free on a `stream` does
    /// that without waiting for a kernel.
    #[inline]
    pub(super) fn evict_excess(&self, demand: usize, stream: Option<Stream>) -> Result<()> {
        let (stock, account) = (&self.stock, &self.stock.account);
        if stock.has_pending() && (stream.is_none() || !stock.keeps_blocks) {
            stock.collect(Effort::Casual);
        }
        let over_hold_cap = self.hold_cap.excess(account, stock.held(), demand);
        let over_limit = if account.is_alarmed() { account.idle_excess() } else { 0 };
        if over_hold_cap == 0 && over_limit == 0 && !stock.has_unusable() {
            return Ok(());
        }
        match stream {
            Some(stream) => self.evict_in_order(over_hold_cap, over_limit, stream),
            None => self.evict(over_hold_cap, over_limit, None),
        }
    }

    /// Gives back a few idle blocks, for an idle limit that is passed by `excess`.
    pub fn shed(&self, excess: usize) -> Result<()> {
        self.evict(0, excess, None)
    }

    /// Gives back what the account's caches have idle beyond `most_idle` bytes, if that needs no wait. What stays can
    /// still be asked for.
    #[inline]
    pub(super) fn shed_beyond(&self, most_idle: usize) {
        let excess = self.stock.account.idle_in_caches().saturating_sub(most_idle);
        if excess > 0 && self.may_have_side_stream() {
            let _ = self.evict_quietly(excess, Choice::Oldest, 0);
        }
    }

    /// The driver never gives a stream's memory back.
    fn may_have_side_stream(&self) -> bool {
        self.context.has_side_stream() || self.stock.sizing.has_page_to_spare(&self.stock.account)
    }

    /// The program's stream is the second choice, since a long kernel there would keep the blocks from everyone.
    #[cold]
    fn evict_in_order(&self, over_hold_cap: usize, over_limit: usize, programs: Stream) -> Result<()> {
        let stock = &self.stock;
        if !stock.source.gives_back_in_order() || (stock.shelves.len() == 0 && !stock.has_unusable()) {
            return Ok(());
        }
        let Some(Ok(own)) = self.may_have_side_stream().then(|| self.context.side_stream()) else {
            return self.evict(over_hold_cap, over_limit, Some(programs));
        };
        stock.as_quiet_eviction(|| {
            let result = self.evict(over_hold_cap, over_limit, Some(own));
            let has_passed = |end: Marker| end.is_passed_by(Instant::now() + GRACE);
            if let Ok(true) = Marker::record(&self.context, own).and_then(has_passed) {
                self.context.wait_for_side_stream()?;
            } else {
                self.context.note_queued_evictions();
            }
            result
        })
    }

    #[cold]
    fn evict(&self, over_hold_cap: usize, over_limit: usize, stream: Option<Stream>) -> Result<()> {
        let mut released = 0;
        for number in 1..=MOST_EVICTIONS {
            if released >= over_hold_cap.max(over_limit) && !self.stock.has_unusable() {
                break;
            }
            // The idle limit is worth a block that may soon be wanted again. The hold cap is not.
            let is_last_chance = number == MOST_EVICTIONS && released < over_limit;
            let choice =
                if is_last_chance { Choice::Covering(over_limit - released) } else { Choice::Oldest };
            let Some(bytes) = self.stock.evict(choice, stream)? else { break };
            released += bytes;
        }
        Ok(())
    }

    /// How many more large blocks should go with those that make room for `wanted` bytes.
    fn blocks_to_evict_ahead(&self, wanted: usize) -> usize {
        // Room under the user's limit comes without a stall.
        let is_card_short = self.stock.account.room(usize::MAX) >= wanted;
        let is_drivers = self.kind == Kind::Device && self.stock.sizing.packing == Packing::DevicePages;
        if is_drivers && wanted > 0 && is_card_short { BLOCKS_WORTH_A_STALL } else { 0 }
    }

    /// Returns the bytes that went. Nothing depends on them, so a failure only ends it.
    fn evict_ahead(&self, blocks: usize, stream: Option<Stream>) -> usize {
        (0..blocks).map_while(|_| self.stock.evict(Choice::LargestOnOwnPages, stream).ok().flatten()).sum()
    }

    /// Frees `wanted` bytes of idle blocks, and then `more` large blocks, in the order of an idle stream.
    pub(super) fn evict_quietly(&self, wanted: usize, choice: Choice, more: usize) -> Result<usize> {
        let stock = &self.stock;
        self.collect()?;
        let has_any = stock.idle_blocks() > 0 || self.context.has_queued_evictions();
        if wanted == 0 || !has_any || !stock.source.gives_back_in_order() {
            return Ok(0);
        }
        let _current = self.context.enter()?;
        let Some(stream) = unless_full(self.context.side_stream())? else { return Ok(0) };
        // The driver has the memory only once the stream has been waited for.
        stock.as_quiet_eviction(|| {
            let mut released = 0;
            while released < wanted
                && let Ok(Some(bytes)) = stock.evict(choice, Some(stream))
            {
                released += bytes;
            }
            released += self.evict_ahead(more, Some(stream));
            // Without the preload nothing keeps the context from ending, and the stream with it.
            if !self.context.has_ended()? {
                self.context.wait_for_side_stream()?;
            }
            Ok(released)
        })
    }

    /// Frees `wanted` bytes of idle blocks by real frees, which wait for the device.
    pub(super) fn evict_now(&self, wanted: usize, victims: Victims) -> Result<usize> {
        let (choice, more) = match victims {
            Victims::Oldest => (Choice::Oldest, 0),
            Victims::Largest => (Choice::Largest, self.blocks_to_evict_ahead(wanted)),
        };
        let mut released = 0;
        self.collect()?;
        while (released < wanted || self.stock.has_unusable())
            && let Some(bytes) = self.stock.evict(choice, None)?
        {
            released += bytes;
        }
        if released < wanted {
            self.stock.await_evictions();
        }
        Ok(released + self.evict_ahead(more, None))
    }

    /// As `evict_quietly`, for a request that has run out of memory.
    pub(super) fn evict_for_request(&self, wanted: usize) -> Result<usize> {
        if !self.may_have_side_stream() {
            return Ok(0);
        }
        let released = self.evict_quietly(wanted, Choice::Largest, self.blocks_to_evict_ahead(wanted))?;
        if released < wanted {
            self.stock.await_quiet_evictions();
        }
        Ok(released)
    }
}
