//! The table that the shims call. It is not public API, and `gpumem-link` documents it.

use super::boundary::guard;
use super::stream::trusted;
use crate::alloc::{exit, lifecycle, shortage, start};
use crate::check::{findings, has_front_guard};
use crate::config::{Checks, options};
use crate::device::{captures, marks, streams};
use crate::driver::{ContextHandle, DeviceId, Memory};
use crate::error::{Error, Result, has_panicked};
use crate::features::{mapped, shims};
use crate::log::warn;
use crate::os::preload;
use crate::pool::Family;
use crate::share::ipc::{self, Export};
use crate::share::peers;
use crate::units::Address;
use cudarc::driver::sys::CUresult;
use gpumem_link::mapped::{Attribute, IpcHandle, MappedTable};
use gpumem_link::{
    DEVICE_OR_HOST, Ending, Free, Mark, Outcome, Place, Request, TABLE_VERSION, Table, Unpooled,
};
use std::ffi::{CStr, c_char, c_void};
use std::time::Duration;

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
    note_many_streams,
    note_mark,
    peer_enabled,
    end_context,
    context_ended,
    count_unpooled,
    note_failure,
    option_name,
    mapped: MappedTable { attribute, set_synchronous, export: export_mapped, open, close },
};

#[unsafe(no_mangle)]
extern "C" fn gpumem_internal_table(version: u32) -> Option<&'static Table> {
    (version == TABLE_VERSION).then(preload::note_caller).map(|()| &TABLE)
}

/// Runs `body` behind the panic boundary. `None` if it failed.
fn attempt<T>(body: impl FnOnce() -> Result<T>) -> Option<T> {
    let mut value = None;
    guard("libgpumem", || body().map(|found| value = Some(found)));
    value
}

/// After a panic the driver takes over: it can free any whole block by itself.
fn outcome(body: impl FnOnce() -> Result<Outcome>) -> Outcome {
    if has_panicked() {
        return Outcome::NotOurs;
    }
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
    let address = Address(address);
    outcome(|| match how {
        Free::Device => shims::free(address, Family::Device),
        // SAFETY: the shim vouches for the stream.
        Free::OnStream(stream) => shims::free_on_stream(address, unsafe { trusted(stream) }),
        Free::Pinned => shims::free(address, Family::Pinned),
        Free::Cpu => shims::free(address, Family::Cpu),
    })
}

extern "C" fn refused(address: usize) {
    attempt(|| {
        start::checks();
        findings::explain_bad_free(Address(address));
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
    let prepare = |address| {
        ipc::prepare_export(address, start::checks().unwrap_or(Checks::NONE), has_front_guard(address))
    };
    attempt(|| Ok(prepare(Address(address)))) != Some(Export::Refused)
}

extern "C" fn attribute(address: usize, attribute: Attribute) -> u64 {
    attempt(|| mapped::attribute(Address(address), attribute)).unwrap_or(0)
}

extern "C" fn set_synchronous(address: usize, is_on: bool) -> Outcome {
    outcome(|| mapped::set_synchronous(Address(address), is_on))
}

extern "C" fn export_mapped(address: usize, handle: &mut IpcHandle) -> Outcome {
    outcome(|| mapped::export(Address(address), handle))
}

extern "C" fn open(handle: &IpcHandle, address: &mut usize) -> Outcome {
    outcome(|| mapped::open(start::backend()?, handle, address))
}

extern "C" fn close(address: usize) -> Outcome {
    outcome(|| mapped::close(Address(address)))
}

extern "C" fn adjust_memory_info(free: &mut usize, total: &mut usize) {
    (*free, *total) = attempt(|| Ok(shims::memory_info(*free, *total))).flatten().unwrap_or((*free, *total));
}

extern "C" fn relieve(device: i32, may_wait: bool) -> bool {
    let (named, pinned_too) = ((device >= 0).then_some(DeviceId(device)), device == DEVICE_OR_HOST);
    attempt(|| shims::relieve(named, pinned_too, may_wait)) == Some(true)
}

extern "C" fn count_captures(change: i32) {
    captures::report(change as isize);
}

extern "C" fn note_many_streams(are_many: bool) {
    streams::report(are_many);
}

extern "C" fn note_mark(mark: Mark) {
    marks::report(mark);
}

unsafe extern "C" fn peer_enabled(context: *mut c_void) {
    // SAFETY: the shim vouches for the context.
    let context = unsafe { ContextHandle::from_raw(context as usize) };
    attempt(|| {
        peers::follow(start::backend()?, context)
            .inspect_err(|error| warn(format_args!("peer access may not reach the stream arena: {error}")))
    });
}

unsafe extern "C" fn end_context(
    ending: Ending,
    is_sure: bool,
    call: unsafe extern "C" fn(*mut c_void),
    data: *mut c_void,
) {
    /// A visitor may be behind a kernel that waits for this thread, which a call that ends nothing would not be.
    const PATIENCE: Duration = Duration::from_secs(10);
    let visits = attempt(|| Ok(lifecycle::visits_of(ending))).flatten();
    let _closed = visits.as_ref().map(|visits| visits.close((!is_sure).then_some(PATIENCE)));
    let context = attempt(|| Ok(lifecycle::context_of(ending))).flatten();
    // SAFETY: the shim vouches for the function and its data.
    unsafe { call(data) };
    // The next visitor must know.
    if let Some(context) = context {
        attempt(|| context.has_ended());
    }
}

extern "C" fn context_ended() {
    attempt(|| {
        lifecycle::retire_ended();
        Ok(())
    });
}

extern "C" fn count_unpooled(function: Unpooled, bytes: usize) {
    attempt(|| {
        exit::note_unpooled(function, bytes);
        Ok(())
    });
}

unsafe extern "C" fn note_failure(function: *const c_char, bytes: usize, is_elsewhere: bool) {
    // SAFETY: the shim vouches for the string.
    let function = unsafe { CStr::from_ptr(function) }.to_string_lossy();
    attempt(|| shortage::note_unpooled_failure(&function, bytes, is_elsewhere));
}

extern "C" fn option_name(index: usize) -> *const c_char {
    options::C_NAMES.get(index).map_or(std::ptr::null(), |name| name.as_ptr().cast())
}
