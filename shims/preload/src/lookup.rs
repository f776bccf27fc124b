//! Answering look-ups of driver functions with their hooks.
//!
//! The driver always answers first. Its answer is replaced only if it is the very function that a hook stands for,
//! so an ABI that this library does not know passes through, whatever version was asked for.

use crate::hook::{Code, Hook, SUCCESS, driver_symbol};
use crate::{dlsym, lifetime, memory, queries, retry};
use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::null_mut;

const LEGACY_STREAM: u64 = 1;
const PER_THREAD_STREAM: u64 = 2;

fn all_hooks() -> impl Iterator<Item = &'static Hook> {
    [HOOKS, memory::HOOKS, queries::HOOKS, lifetime::HOOKS, retry::HOOKS].into_iter().flatten()
}

pub fn is_hook_without_driver(name: &CStr) -> bool {
    all_hooks().any(|hook| hook.symbol == name) && driver_symbol(name).is_null()
}

fn is_in_this_library(address: *const c_void) -> bool {
    let library_of = |address| {
        // SAFETY: `info` is plain data that `dladdr` fills.
        unsafe {
            let mut info: libc::Dl_info = std::mem::zeroed();
            libc::dladdr(address, &mut info);
            info.dli_fbase
        }
    };
    library_of(address) == library_of(is_in_this_library as *const c_void)
}

/// `dlsym`, where the answer may have to be changed.
pub unsafe extern "C" fn symbol(handle: *mut c_void, name: *const c_char) -> *mut c_void {
    // SAFETY: the caller has met the conditions of `dlsym`.
    let (found, name) = unsafe { (dlsym::real()(handle, name), CStr::from_ptr(name)) };
    if found.is_null() {
        return found;
    }
    match all_hooks().find(|hook| hook.symbol == name) {
        Some(hook) if driver_symbol(name) == found => hook.replacement.cast_mut(),
        // A program that probes for the driver must not be led to think that it is loaded.
        // SAFETY: the name is a C string.
        Some(_) if is_in_this_library(found) && is_hook_without_driver(name) => unsafe {
            dlsym::real()(libc::RTLD_NEXT, name.as_ptr())
        },
        Some(_) => {
            // Another library's function of the same name. The search for the driver's may have left an error.
            // SAFETY: `dlerror` has no preconditions.
            unsafe { libc::dlerror() };
            found
        }
        None => {
            lifetime::note_unhooked(name);
            found
        }
    }
}

/// `cuGetProcAddress`, after the driver has given `code` and written `*function`. `ask` asks the driver again.
unsafe fn substitute(
    code: Code,
    name: *const c_char,
    function: *mut *mut c_void,
    ask: impl Fn(&mut *mut c_void, c_int, u64) -> Code,
) -> Code {
    if code != SUCCESS {
        return code;
    }
    // SAFETY: the driver has just read the name and written the function.
    let (name, function) = unsafe { (CStr::from_ptr(name), &mut *function) };
    if function.is_null() {
        return code;
    }
    // The legacy hook of a pair comes first, so it wins where the driver has one function for both.
    let is_the_same = |hook: &&Hook| {
        let (mut known, flags) =
            (null_mut(), if hook.is_per_thread() { PER_THREAD_STREAM } else { LEGACY_STREAM });
        ask(&mut known, hook.abi, flags) == SUCCESS
            && known == *function
            && !driver_symbol(hook.symbol).is_null()
    };
    match all_hooks().filter(|hook| hook.base_name() == name.to_bytes()).find(is_the_same) {
        Some(hook) => {
            // The hook goes on to what the program would have called, which need not be the exported symbol.
            hook.real.get(|| *function);
            *function = hook.replacement.cast_mut();
        }
        None => lifetime::note_unhooked(name),
    }
    code
}

hooks! {
    11030 fn cuGetProcAddress(name: *const c_char, function: *mut *mut c_void, version: c_int, flags: u64) |real| {
        substitute(real(name, function, version, flags), name, function, |out, abi, flags| real(name, out, abi, flags))
    };
    12000 fn cuGetProcAddress_v2(
        name: *const c_char, function: *mut *mut c_void, version: c_int, flags: u64, status: *mut c_void
    ) |real| {
        let code = real(name, function, version, flags, status);
        substitute(code, name, function, |out, abi, flags| real(name, out, abi, flags, null_mut()))
    };
}
