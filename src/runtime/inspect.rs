//! Questions about pointers and about memory.

use super::hooks::manager;
use super::{Kind, Runtime, blocks, checked, contexts, options, pressure};
use crate::debug::{Checks, SETTINGS, tracker};
use crate::driver::DeviceId;
use crate::error::{Cause, Error, Result, fail};
use crate::pool::{Account, Arena, Context};
use crate::range::Placed;
use crate::units::{Address, Span};
use std::sync::Arc;

/// A live block.
pub struct Found {
    /// The bytes that were asked for.
    pub span: Span,
    pub kind: Kind,
    /// `None` for CPU memory.
    pub context: Option<Arc<Context>>,
}

/// The block that starts at `address`, or contains it where that is cheap to find out.
pub fn block_at(address: Address) -> Option<Found> {
    find(address, |arena| arena.block_at(address))
}

/// The block that starts at or contains `address`. Inside an arena's block, finding that means walking a heap.
pub(super) fn block_containing(address: Address) -> Option<Found> {
    let inside = |block: &Placed| block.span.first(block.requested).contains(address);
    find(address, |arena| arena.block_at(address).or_else(|| arena.block_around(address).filter(inside)))
}

/// As `block_containing`, or else why there is none.
pub fn block_around(address: Address) -> Result<Found> {
    contexts::retire_ended();
    match block_containing(address) {
        Some(found) => Ok(found),
        None if is_in_arena(address) => {
            fail!(
                InvalidPointer,
                "{address:?} is idle memory of the stream arena: its block has already been freed"
            )
        }
        None => fail!(
            InvalidPointer,
            "{address:?} is not a live block: it has already been freed, or did not come from libgpumem"
        ),
    }
}

pub(super) fn is_in_arena(address: Address) -> bool {
    Runtime::started()
        .is_some_and(|runtime| runtime.all_pools().iter().any(|pools| pools.arena.contains(address)))
}

/// A block as the program knows it: without its guards, and not at all if it is resting.
fn find(address: Address, in_arena: impl Fn(&Arena) -> Option<Placed>) -> Option<Found> {
    if let Some(made) = manager::block_at(address) {
        return Some(made);
    }
    if !SETTINGS.get().copied().flatten().is_some_and(Checks::paint) || blocks::is_native(address) {
        return find_in_pools(address, in_arena);
    }
    let inside =
        || find_in_pools(address, in_arena).and_then(|whole| checked::record_of(whole.span, whole.kind));
    let record = tracker::get(address).or_else(|| inside().filter(|record| record.span.contains(address)))?;
    Some(Found { span: record.span, kind: record.kind, context: record.context })
}

fn find_in_pools(address: Address, in_arena: impl Fn(&Arena) -> Option<Placed>) -> Option<Found> {
    let listed = blocks::around(address, |entry| Found {
        span: entry.span(),
        kind: entry.kind(),
        context: entry.context().cloned(),
    });
    listed.or_else(|| {
        Runtime::started()?.all_pools().iter().find_map(|pools| {
            let block = in_arena(&pools.arena)?;
            Some(Found {
                span: block.span.first(block.requested),
                kind: Kind::Device,
                context: Some(Arc::clone(&pools.context)),
            })
        })
    })
}

/// Why a free found no block of its family at `address`.
#[cold]
pub(super) fn bad_free(address: Address) -> Error {
    let is_native = blocks::is_native(address);
    if !is_native
        && manager::block_at(address).is_none()
        && let Some(error) = checked::findings::explain_bad_free(address)
    {
        return error;
    }
    let Found { span, kind, .. } = match block_around(address) {
        Ok(found) => found,
        Err(error) => return error,
    };
    if span.start != address {
        let (offset, Span { start, len }) = (address - span.start, span);
        let message = format!(
            "{address:?} is an interior pointer, {offset} bytes into the block of {len} bytes at {start:?}"
        );
        return Error::new(Cause::InvalidPointer, message);
    }
    let function = if is_native { "gpumem_native_free" } else { freeing_function(kind) };
    Error::new(Cause::WrongFamily, format!("{address:?} is {kind} memory: free it with {function}"))
}

pub(super) fn freeing_function(kind: Kind) -> &'static str {
    match kind {
        Kind::Device | Kind::Managed => "gpumem_free",
        Kind::Pinned => "gpumem_free_pinned",
        Kind::Cpu => "gpumem_free_cpu",
    }
}

/// The block that `span` begins in, as `block_at` finds it, after checking that `span` does not run past its end.
pub fn block_holding(span: Span) -> Result<Option<Found>> {
    match block_at(span.start) {
        Some(found) if span.len > found.span.end() - span.start => {
            // A block that was freed behind our back says nothing about what is there now.
            if blocks::around(span.start, |entry| entry.is_intact()) == Some(false) {
                return Ok(None);
            }
            let Span { start, len } = found.span;
            fail!(
                InvalidValue,
                "{} bytes at {:?} run past the end of the block of {len} bytes at {start:?}",
                span.len,
                span.start
            )
        }
        found => Ok(found),
    }
}

/// The current device's free and total bytes, as a program that allocates through the library should see them.
pub fn memory_info() -> Result<(usize, usize)> {
    let runtime = Runtime::get()?;
    let account = Arc::clone(&runtime.current()?.context.account);
    checked::release_resting();
    pressure::collect(&runtime.living_pools(), &account)?;
    Ok(as_seen(&account, runtime.driver.free_bytes()?, account.capacity()))
}

/// The driver's `free` and `total` bytes, with idle memory counted as free and the limit respected.
pub(super) fn as_seen(account: &Account, free: usize, total: usize) -> (usize, usize) {
    let (held, idle, total) = (account.held(), account.idle(), total.min(account.limit()));
    ((free + idle).min(total.saturating_sub(held.saturating_sub(idle))), total)
}

/// A device's live bytes, and the most that count as no pressure.
pub fn pressure(device: Option<DeviceId>) -> Result<(usize, usize)> {
    let runtime = Runtime::get()?;
    let account = runtime.account(runtime.device_or_current(device))?;
    let threshold = options::lock().pressure_threshold;
    Ok((account.statistics().live, threshold.of(account.ceiling())))
}

impl Runtime {
    /// Looking is no reason to make a context.
    pub(super) fn device_or_current(&self, device: Option<DeviceId>) -> DeviceId {
        device.unwrap_or_else(|| self.driver.current_device().unwrap_or(super::selection::default_device()))
    }
}
