//! What the shims need beyond the public calls: they must tell our pointers from everyone else's, and change
//! nothing that the program did not ask to change.

use super::mapped;
use super::statistics::{as_seen, take_stock};
use crate::alloc::hooks::manager;
use crate::alloc::reclaim::Donors;
use crate::alloc::{self, Request, Target, contexts, lifecycle, owner, start};
use crate::check;
use crate::config::PoolMode;
use crate::device::{Backend, captures, harmless_at_exit};
use crate::driver::{DeviceId, Kind, Memory, Stream, StreamState};
use crate::error::Result;
use crate::pool::{self, Family, Freed, Order, Pool, registry};
use crate::share::mapped::recall;
use crate::share::neighbours;
use crate::units::{Address, Span};
use gpumem_link::{Outcome, Place};
use std::sync::Arc;

/// The backend, if it serves real GPU memory.
#[inline]
fn on_gpu() -> Option<&'static Backend> {
    start::backend().ok().filter(|backend| backend.cuda.is_some())
}

/// Allocates in the current context. `None` if none is active.
#[inline]
pub fn allocate(memory: Memory, bytes: usize) -> Result<Option<Address>> {
    let Some(backend) = on_gpu() else { return Ok(None) };
    let Some(current) = contexts::active(backend)? else { return Ok(None) };
    alloc::allocate(Request { bytes, target: Target::Intercepted(&current.pools, memory) }).map(Some)
}

#[inline]
pub fn free(address: Address, family: Family) -> Result<Outcome> {
    conclude_free(address, alloc::try_free(address, family, Order::AfterDevice))
}

pub fn free_on_stream(address: Address, stream: Stream) -> Result<Outcome> {
    // Someone else's block is no reason to look at its stream.
    if registry::owner(address).is_none() && manager::block_at(address).is_none() {
        return Ok(Outcome::NotOurs);
    }
    if driver_would_refuse(address, stream) {
        return Ok(Outcome::NotOurs);
    }
    conclude_free(address, alloc::try_free_on_stream(address, stream))
}

/// Whether this is a `cudaFreeAsync` that CUDA refuses: of a managed block, or of a plain one in a capture. The driver
/// then gives its own error, and frees nothing.
fn driver_would_refuse(address: Address, stream: Stream) -> bool {
    let (Some(backend), Some((pool, block))) = (Backend::started(), registry::block_around(address)) else {
        return false;
    };
    let is_plain = !block.is_for_graph
        && (pool.has_whole_blocks() || pool.is_spill() || backend.pool == PoolMode::Arena);
    let is_capturing = || {
        !captures::none_can_be_open()
            && matches!(
                backend.driver.stream_state(stream),
                Ok(StreamState::Capturing | StreamState::Unusable)
            )
    };
    pool.kind() == Kind::Managed || (is_plain && is_capturing())
}

#[inline]
fn conclude_free(address: Address, attempt: Result<Freed>) -> Result<Outcome> {
    match attempt {
        Ok(Freed::Done) => Ok(Outcome::Done),
        Ok(Freed::NotFound) => Ok(explain_miss(address)),
        Err(error) => harmless_at_exit(error).map(|()| Outcome::Done),
    }
}

fn explain_miss(address: Address) -> Outcome {
    if is_held(address) {
        // The addresses of a block or a context that is gone may be someone else's by now.
        lifecycle::notice_loss(address);
        if let Some(pool) = registry::owner(address).filter(|pool| !pool.is_intact(address)) {
            pool.write_off(Span { start: address, len: 1 });
        }
    }
    match owner::block_around(address) {
        Some(found) if found.span.start == address => Outcome::WrongFamily,
        Some(_) => Outcome::BadPointer,
        None if is_held(address) || mapped::imported_place(address) != Place::Foreign => Outcome::BadPointer,
        None => Outcome::NotOurs,
    }
}

fn is_held(address: Address) -> bool {
    registry::owner(address).is_some_and(|pool| !matches!(pool.place(address), pool::Place::Foreign))
}

#[inline]
pub fn place(address: Address) -> Place {
    if let Some(made) = manager::block_at(address) {
        return live(registry::owner(address).as_deref(), made.span, 0);
    }
    let Some(pool) = registry::owner(address) else { return mapped::imported_place(address) };
    match pool.place(address) {
        pool::Place::Foreign => Place::Foreign,
        pool::Place::Unused => Place::Unused,
        pool::Place::Live(block) => match check::visible_part(block.span, pool.kind(), block.family) {
            Some(span) if span.start == address || span.contains(address) => {
                live(Some(&*pool), span, block.resizes)
            }
            _ => Place::Unused,
        },
    }
}

#[inline]
fn live(pool: Option<&dyn Pool>, Span { start, len }: Span, resizes: u32) -> Place {
    if pool.is_some_and(|pool| !pool.has_whole_blocks()) {
        Place::Mapped { start: start.0, len }
    } else {
        Place::Live { start: start.0, len, resizes }
    }
}

pub fn pinned_flags(address: Address) -> Option<u32> {
    registry::block_around(address)?.0.pinned_flags()
}

/// The driver's figures for the current device, as the program should see them.
pub fn memory_info(free: usize, total: usize) -> Option<(usize, usize)> {
    let backend = on_gpu()?;
    let device = backend.driver.current_device().ok()?;
    let account = backend.account(device).ok()?;
    let _ = take_stock(account);
    Some(as_seen(device, account, free, total))
}

/// Gives up all idle memory, or else asks the neighbours on `device` for theirs. Unless it `may_wait` for kernels, only
/// cached device blocks go. True if any came free, or more may. Freeing pinned memory waits for kernels, and makes no
/// room on a device, so it stays unless `pinned_too`.
pub fn relieve(device: Option<DeviceId>, pinned_too: bool, may_wait: bool) -> Result<bool> {
    let Some(backend) = on_gpu() else { return Ok(false) };
    // A process that holds nothing, such as one that is starting, goes straight to its neighbours.
    if !may_wait && backend.accounts().any(|(_, account)| account.held() > 0) {
        let quietly = |(_, account)| Donors::of(account).make_room_quietly(usize::MAX);
        return Ok(backend.device_accounts().map(quietly).sum::<usize>() > 0);
    }
    check::release_quarantined();
    // Importers may keep chunks though no pool holds any.
    recall();
    lifecycle::finish_retiring();
    let mut released = 0;
    let can_help = |account| pinned_too || !Arc::ptr_eq(account, &backend.pinned);
    for (_, account) in backend.accounts().filter(|&(_, account)| account.held() > 0 && can_help(account)) {
        released += Donors::of(account).drain_and_release(|| usize::MAX)?;
    }
    Ok(released > 0 || neighbours::ask_for_all(backend.device_or_current(device)))
}
