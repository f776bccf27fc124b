//! Following peer access, and the end of contexts.

use crate::abi::{Code, Handle, SUCCESS};
use crate::captures;
use crate::gates::GATES;
use crate::retry::with_retry;
use gpumem_link::{Ending, Library};
use std::ffi::{c_int, c_uint, c_void};
use std::ptr::null_mut;

/// Makes a call that may destroy `context`. The library would notice by itself in time,
/// but mapped memory outlives its context until it does.
fn end(context: Handle, call: impl FnOnce() -> Code, is_destroyed: impl FnOnce(Code) -> bool) -> Code {
    let code = GATES.context_ends.pass(|| captures::end_in(context, call, is_destroyed));
    if let Some(table) = Library::table() {
        (table.context_ended)();
    }
    code
}

/// Keeps the library's calls on other threads out of the context during `call`.
fn undisturbed(ending: Ending, call: impl Fn() -> Code) -> Code {
    unsafe extern "C" fn run(work: *mut c_void) {
        // SAFETY: it is the closure below, which outlives this call.
        unsafe { (*work.cast::<&mut dyn FnMut()>())() }
    }
    let Some(table) = Library::table() else { return call() };
    let mut code = SUCCESS;
    let mut work: &mut dyn FnMut() = &mut || code = call();
    // SAFETY: `run` takes a pointer of this type.
    unsafe { (table.end_context)(ending, run, (&raw mut work).cast()) };
    code
}

/// `None` if the driver does not say.
fn primary_is_active(device: c_int) -> Option<bool> {
    let (mut flags, mut active) = (0, 0);
    // SAFETY: this is the function's signature, and both results are writable.
    let code = unsafe {
        driver!(cuDevicePrimaryCtxGetState(device => c_int, &mut flags => *mut c_uint, &mut active => *mut c_int))
    };
    (code == SUCCESS).then_some(active != 0)
}

/// NULL if it is not active. The driver names a primary context only to whoever retains it.
fn primary_context(device: c_int) -> Handle {
    let mut context = null_mut();
    if primary_is_active(device) == Some(true) {
        // SAFETY: these are the functions' signatures, and `context` is writable.
        unsafe {
            if driver!(cuDevicePrimaryCtxRetain(&mut context => *mut Handle, device => c_int)) == SUCCESS {
                driver!(cuDevicePrimaryCtxRelease_v2(device => c_int));
            }
        }
    }
    context
}

fn end_primary(ending: fn(c_int) -> Ending, device: c_int, call: impl Fn() -> Code) -> Code {
    let context = if captures::any_open() { primary_context(device) } else { null_mut() };
    let is_destroyed = |code| code == SUCCESS && primary_is_active(device) == Some(false);
    end(context, || undisturbed(ending(device), call), is_destroyed)
}

hooks! {
    4000 fn cuCtxEnablePeerAccess(context: Handle, flags: c_uint) |real| {
        let code = with_retry(|| real(context, flags));
        if code == SUCCESS && let Some(table) = Library::table() {
            (table.peer_enabled)(context);
        }
        code
    };
    4000 fn cuCtxDestroy_v2(context: Handle) |real| {
        let destroy = || undisturbed(Ending::Destroy(context as usize), || real(context));
        end(context, destroy, |code| code == SUCCESS)
    };
    11000 fn cuDevicePrimaryCtxReset_v2(device: c_int) |real| end_primary(Ending::Reset, device, || real(device));
    7000 fn cuDevicePrimaryCtxReset(device: c_int) |real| end_primary(Ending::Reset, device, || real(device));
    11000 fn cuDevicePrimaryCtxRelease_v2(device: c_int) |real| end_primary(Ending::Release, device, || real(device));
    7000 fn cuDevicePrimaryCtxRelease(device: c_int) |real| end_primary(Ending::Release, device, || real(device));
}
