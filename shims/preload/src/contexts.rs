//! Following peer access, the references to primary contexts, and the end of contexts.

use crate::abi::{Code, Handle, SUCCESS};
use crate::gates::GATES;
use crate::retry::{note_failure, noting_failure, with_retry, with_retry_on};
use crate::{captures, references};
use gpumem_link::unforked::Unforked;
use gpumem_link::{Ending, Library};
use std::ffi::{c_int, c_uint, c_void};
use std::ptr::null_mut;

/// The green contexts, with their devices. Each has a reference to the primary context.
static GREEN: Unforked<Vec<(usize, c_int)>> = Unforked::new(Vec::new());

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
fn undisturbed(ending: Ending, is_sure: bool, call: impl Fn() -> Code) -> Code {
    unsafe extern "C" fn run(work: *mut c_void) {
        // SAFETY: it is the closure below, which outlives this call.
        unsafe { (*work.cast::<&mut dyn FnMut()>())() }
    }
    let Some(table) = Library::table() else { return call() };
    let mut code = SUCCESS;
    let mut work: &mut dyn FnMut() = &mut || code = call();
    // SAFETY: `run` takes a pointer of this type.
    unsafe { (table.end_context)(ending, is_sure, run, (&raw mut work).cast()) };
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

/// Takes an uncounted reference to the primary context, if that is active.
fn retain_active(device: c_int) -> Option<Handle> {
    let mut context = null_mut();
    // SAFETY: this is the function's signature, and `context` is writable.
    let mut retain =
        || unsafe { driver!(cuDevicePrimaryCtxRetain(&mut context => *mut Handle, device => c_int)) };
    (primary_is_active(device) == Some(true) && retain() == SUCCESS).then_some(context)
}

fn release_uncounted(device: c_int) -> Code {
    // SAFETY: this is the function's signature.
    unsafe { driver!(cuDevicePrimaryCtxRelease_v2(device => c_int)) }
}

fn end_primary(device: c_int, call: impl FnOnce() -> Code) -> Code {
    // The driver names a primary context only to whoever retains it.
    let context = captures::any_open().then(|| retain_active(device)).flatten();
    let context = context.inspect(|_| _ = release_uncounted(device)).unwrap_or(null_mut());
    end(context, call, |code| code == SUCCESS && primary_is_active(device) == Some(false))
}

fn reset(device: c_int, call: impl Fn() -> Code) -> Code {
    end_primary(device, || undisturbed(Ending::Primary(device), true, call))
}

fn release(device: c_int, call: impl Fn() -> Code) -> Code {
    let release = |is_last| if is_last { undisturbed(Ending::Primary(device), false, call) } else { call() };
    end_primary(device, || references::remove(device, release))
}

/// The call can wait long for kernels, so its reference is made to outlast it, and then goes by an ordinary release.
fn destroy_green(green: Handle, call: impl Fn() -> Code) -> Code {
    let listed =
        GREEN.lock().and_then(|mut all| all.extract_if(.., |(each, _)| *each == green as usize).next());
    let Some((_, device)) = listed else { return call() };
    let code = if retain_active(device).is_some() {
        let code = call();
        if code == SUCCESS {
            release(device, || release_uncounted(device))
        } else {
            release_uncounted(device)
        };
        code
    } else {
        release(device, call)
    };
    if code != SUCCESS
        && let Some(mut all) = GREEN.lock()
    {
        all.push((green as usize, device));
    }
    code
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
        let destroy = || undisturbed(Ending::Context(context as usize), true, || real(context));
        end(context, destroy, |code| code == SUCCESS)
    };
    // It destroys the context unless cuCtxAttach has been called, so its captures stay counted.
    2000 fn cuCtxDetach(context: Handle) |real| {
        end(context, || undisturbed(Ending::Context(context as usize), false, || real(context)), |_| false)
    };
    7000 fn cuDevicePrimaryCtxRetain(context: *mut Handle, device: c_int) |real| {
        let code = with_retry_on(device, || real(context, device));
        if code == SUCCESS {
            references::add(device);
        }
        note_failure(c"cuDevicePrimaryCtxRetain", 0, || false, code)
    };
    11000 fn cuDevicePrimaryCtxReset_v2(device: c_int) |real| reset(device, || real(device));
    // The runtime uses this one, which also drops a reference.
    7000 fn cuDevicePrimaryCtxReset(device: c_int) |real| {
        references::drop_one_by(device, || reset(device, || real(device)))
    };
    11000 fn cuDevicePrimaryCtxRelease_v2(device: c_int) |real| release(device, || real(device));
    7000 fn cuDevicePrimaryCtxRelease(device: c_int) |real| release(device, || real(device));
    12040 fn cuGreenCtxCreate(green: *mut Handle, resources: Handle, device: c_int, flags: c_uint) |real| {
        let code = noting_failure(c"cuGreenCtxCreate", || real(green, resources, device, flags));
        if code == SUCCESS && let Some(mut all) = GREEN.lock() {
            references::add(device);
            all.push((green.read() as usize, device));
        }
        code
    };
    12040 fn cuGreenCtxDestroy(green: Handle) |real| destroy_green(green, || real(green));
}
