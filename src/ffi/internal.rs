//! The table that the shims call. It is not public API, and `gpumem-link` documents it.

use super::boundary::guard;
use super::stream::trusted;
use crate::driver::{ContextHandle, Memory};
use crate::error::{Error, Result};
use crate::log::warn;
use crate::runtime::peers;
use crate::runtime::shims::{self, Family};
use crate::units::Address;
use cudarc::driver::sys::CUresult;
use gpumem_link::{Free, Outcome, Place, Request, TABLE_VERSION, Table};
use std::ffi::{c_char, c_void};

static TABLE: Table = Table {
    allocate,
    free,
    refused,
    place,
    pinned_flags,
    export,
    adjust_memory_info,
    relieve,
    count_captures,
    peer_enabled,
    context_ended,
    option_name,
};

#[unsafe(no_mangle)]
extern "C" fn gpumem_internal_table(version: u32) -> Option<&'static Table> {
    (version == TABLE_VERSION).then_some(&TABLE)
}

/// Runs `body` behind the panic boundary. `None` if it failed.
fn attempt<T>(body: impl FnOnce() -> Result<T>) -> Option<T> {
    let mut value = None;
    guard("libgpumem", || body().map(|found| value = Some(found)));
    value
}

fn outcome(body: impl FnOnce() -> Result<Outcome>) -> Outcome {
    let mut code = CUresult::CUDA_ERROR_UNKNOWN as i32;
    let note = |error: &Error| match error.driver_code() {
        _ if error.is_out_of_memory() => code = CUresult::CUDA_ERROR_OUT_OF_MEMORY as i32,
        found => code = found.unwrap_or(code),
    };
    attempt(|| body().inspect_err(note)).unwrap_or(Outcome::Failed(code))
}

extern "C" fn allocate(request: Request, bytes: usize, address: &mut usize) -> Outcome {
    let memory = match request {
        Request::Device => Memory::Device,
        Request::Managed => Memory::Managed,
        Request::Pinned(flags) if flags < Memory::PINNED_VARIANTS => Memory::Pinned(flags),
        Request::Pinned(_) => return Outcome::NotOurs,
    };
    outcome(|| {
        let Some(block) = shims::allocate(memory, bytes)? else { return Ok(Outcome::NotOurs) };
        *address = block.0;
        Ok(Outcome::Done)
    })
}

unsafe extern "C" fn free(how: Free, address: usize) -> Outcome {
    let family = match how {
        Free::Device => Family::Device,
        // SAFETY: the shim vouches for the stream.
        Free::OnStream(stream) => Family::OnStream(unsafe { trusted(stream) }),
        Free::Pinned => Family::Pinned,
        Free::Cpu => Family::Cpu,
    };
    outcome(|| shims::free(family, Address(address)))
}

extern "C" fn refused(address: usize) {
    attempt(|| {
        shims::refused(Address(address));
        Ok(())
    });
}

extern "C" fn place(address: usize) -> Place {
    attempt(|| Ok(shims::place(Address(address)))).unwrap_or(Place::Foreign)
}

extern "C" fn pinned_flags(address: usize, flags: &mut u32) -> bool {
    attempt(|| Ok(shims::pinned_flags(Address(address)))).flatten().map(|found| *flags = found).is_some()
}

extern "C" fn export(address: usize) -> bool {
    attempt(|| Ok(shims::export(Address(address)))).unwrap_or(false)
}

extern "C" fn adjust_memory_info(free: &mut usize, total: &mut usize) {
    (*free, *total) = attempt(|| Ok(shims::memory_info(*free, *total))).flatten().unwrap_or((*free, *total));
}

extern "C" fn relieve() -> bool {
    attempt(shims::relieve).unwrap_or(false)
}

extern "C" fn count_captures(change: i32) {
    shims::count_captures(change);
}

unsafe extern "C" fn peer_enabled(context: *mut c_void) {
    // SAFETY: the shim vouches for the context.
    let context = unsafe { ContextHandle::from_raw(context as usize) };
    attempt(|| {
        peers::follow(context)
            .inspect_err(|error| warn(format_args!("peer access may not reach the stream arena: {error}")))
    });
}

extern "C" fn context_ended() {
    attempt(|| {
        shims::retire_ended();
        Ok(())
    });
}

extern "C" fn option_name(index: usize) -> *const c_char {
    shims::OPTION_NAMES.get(index).map_or(std::ptr::null(), |name| name.as_ptr().cast())
}
