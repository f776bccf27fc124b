//! What the shims need beyond the public calls: they must tell our pointers from everyone else's, and change
//! nothing that the program did not ask to change.

use super::blocks::{self, Entry, History};
use super::inspect::is_in_arena;
use super::options::Free;
use super::{Backend, Kind, Runtime, checked, cpu, harmless_at_exit, inspect, pressure};
use crate::driver::{Memory, Stream};
use crate::error::Result;
use crate::log::warn;
use crate::units::Address;
use gpumem_link::{Outcome, Place};
use std::sync::Once;

pub use super::contexts::retire_ended;
pub use super::options::C_NAMES as OPTION_NAMES;
pub use super::plain::count_captures;

/// Which blocks a free takes.
#[derive(Clone, Copy)]
pub enum Family {
    Device,
    OnStream(Stream),
    Pinned,
    Cpu,
}

/// The runtime, if it serves real GPU memory.
fn on_gpu() -> Option<&'static Runtime> {
    Runtime::get().ok().filter(|runtime| runtime.backend() == Backend::Cuda)
}

/// Allocates in the current context. `None` if none is active.
pub fn allocate(memory: Memory, bytes: usize) -> Result<Option<Address>> {
    let Some(runtime) = on_gpu() else { return Ok(None) };
    runtime.active()?.map(|pools| runtime.allocate_in(pools, memory, bytes)).transpose()
}

pub fn free(family: Family, address: Address) -> Result<Outcome> {
    let freed = match (family, Runtime::started()) {
        (Family::Cpu, _) => Ok(cpu::try_free(address)),
        (_, None) => Ok(false),
        (Family::Device, Some(runtime)) => runtime.try_free(address),
        (Family::Pinned, Some(runtime)) => runtime.try_free_pinned(address),
        // Someone else's block is no reason to look at its stream.
        (Family::OnStream(_), _) if inspect::block_at(address).is_none() => Ok(false),
        (Family::OnStream(stream), Some(runtime)) => runtime.try_free_on(address, stream),
    };
    if freed.or_else(|error| harmless_at_exit(error).map(|()| true))? {
        return Ok(Outcome::Done);
    }
    if is_held(address) {
        // The addresses of a block or a context that is gone may be someone else's by now.
        Runtime::started().inspect(|runtime| runtime.bury_if_lost(address));
        blocks::forget_if_gone(address);
    }
    if !is_held(address) {
        return Ok(Outcome::NotOurs);
    }
    let is_live = inspect::block_at(address).is_some_and(|found| found.span.start == address);
    Ok(if is_live { Outcome::WrongFamily } else { Outcome::BadPointer })
}

fn is_held(address: Address) -> bool {
    blocks::covers(address) || is_idle_block(address) || is_in_arena(address)
}

fn is_idle_block(address: Address) -> bool {
    let all = Runtime::started().map(Runtime::all_pools).unwrap_or_default();
    all.iter().any(|pools| pools.caches().any(|cache| cache.account.held() > 0 && cache.is_idle(address)))
}

pub fn place(address: Address) -> Place {
    match inspect::block_containing(address) {
        Some(found) if found.kind == Kind::Cpu => Place::Foreign,
        Some(found) => Place::Live(found.span.start.0, found.span.len),
        None if is_held(address) => Place::Unused,
        None => Place::Foreign,
    }
}

pub fn pinned_flags(address: Address) -> Option<u32> {
    blocks::around(address, |entry| match entry {
        Entry::Cached(cached) => cached.cache.memory.pinned_flags(),
        Entry::Cpu(_) => None,
    })?
}

/// Readies the block around `address` for an IPC export. False if it cannot be exported.
pub fn export(address: Address) -> bool {
    if checked::settings().is_some_and(|checks| checks.underruns) && blocks::covers(address) {
        warn("an IPC export failed, because the block has a front guard: do not set GPUMEM_DEBUG=underruns");
        return false;
    }
    let context = blocks::around(address, |entry| {
        let Entry::Cached(cached) = entry else { return None };
        // The driver gets these two back in any case, and their history says how.
        if !matches!(cached.history, History::Native | History::OnStream) {
            cached.history = History::Exported;
        }
        entry.context().cloned()
    });
    if let Some(context) = context.flatten() {
        // The importer's work is not ordered after the work of the block's last owner.
        if Runtime::started().is_some_and(|runtime| runtime.free == Free::Deferred) {
            let _ = context.wait();
        }
    } else if is_in_arena(address) {
        static EXPLAINED: Once = Once::new();
        EXPLAINED.call_once(|| {
            warn("an IPC export failed, because the block is in the stream arena: for IPC or CUDA-aware MPI, do not set GPUMEM_POOL=arena");
        });
        return false;
    }
    true
}

/// The driver's figures for the current device, as the program should see them.
pub fn memory_info(free: usize, total: usize) -> Option<(usize, usize)> {
    let runtime = on_gpu()?;
    let account = runtime.account(runtime.driver.current_device().ok()?).ok()?;
    checked::release_resting();
    let _ = pressure::collect(&runtime.living_pools(), account);
    Some(inspect::as_seen(account, free, total))
}

/// Gives up all idle memory. False if there was none.
pub fn relieve() -> Result<bool> {
    let Some(runtime) = Runtime::started() else { return Ok(false) };
    checked::release_resting();
    let (all, mut released) = (runtime.living_pools(), 0);
    for account in runtime.device_accounts().chain([&runtime.pinned]).filter(|account| account.idle() > 0) {
        pressure::drain(&all, account)?;
        released += pressure::release(&all, account, usize::MAX, None)?;
    }
    Ok(released > 0)
}

/// Reports a free that was refused, if blocks are tracked.
pub fn refused(address: Address) {
    checked::findings::explain_bad_free(address);
}
