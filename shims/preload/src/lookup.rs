//! Answering look-ups of driver functions with their hooks.
//!
//! The driver always answers first. Its answer is replaced only if it is the very function that a hook stands for,
//! so an ABI that this library does not know passes through, whatever version was asked for.

use crate::abi::{Code, SUCCESS, base_name};
use crate::hook::Hook;
use crate::{
    captures, chain, contexts, coverage, glibc, ipc, managed, memory, per_thread, queries, retry, streams,
    synchronous, unpooled,
};
use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::{NonNull, null_mut};

const LEGACY_STREAM: u64 = 1;
const PER_THREAD_STREAM: u64 = 2;

fn all_hooks() -> impl Iterator<Item = &'static Hook> {
    [
        HOOKS,
        memory::HOOKS,
        managed::HOOKS,
        queries::HOOKS,
        captures::HOOKS,
        contexts::HOOKS,
        streams::HOOKS,
        retry::HOOKS,
        per_thread::HOOKS,
        unpooled::HOOKS,
        ipc::HOOKS,
        synchronous::HOOKS,
    ]
    .into_iter()
    .flatten()
}

pub fn hook_named(name: &CStr) -> Option<&'static Hook> {
    all_hooks().find(|hook| hook.chain.symbol == name)
}

/// `dlsym` of a name that has a hook.
pub unsafe extern "C" fn symbol(handle: *mut c_void, name: *const c_char) -> *mut c_void {
    // SAFETY: the name is a C string.
    let Some(hook) = hook_named(unsafe { CStr::from_ptr(name) }) else { return null_mut() };
    // The program's own look-up comes last, so that `dlerror` speaks of it.
    let (by_name, in_driver) = (hook.chain.by_name(), hook.chain.in_driver());
    // SAFETY: the caller has met the conditions of `dlsym`.
    let Some(found) = NonNull::new(unsafe { chain::next_dlsym()(handle, name) }) else { return null_mut() };
    if Some(found) == by_name {
        return hook.for_program.cast_mut();
    }
    if !chain::is_ours(found.as_ptr()) {
        // Another library's function of the same name.
        coverage::note_unhooked(hook.chain.symbol.to_bytes());
    } else if in_driver.is_none() {
        // A program that probes for the driver must not be led to think that it is loaded. The result is used, so
        // that this is no tail call, which would search from the program's place.
        // SAFETY: the name is a C string.
        let other = unsafe { glibc::dlsym()(libc::RTLD_NEXT, name) };
        return if other.is_null() { other } else { found.as_ptr() };
    }
    found.as_ptr()
}

/// `gpumem_link::REAL_DLSYM_SYMBOL`.
#[unsafe(no_mangle)]
unsafe extern "C" fn gpumem_internal_real_dlsym(driver: *mut c_void, name: *const c_char) -> *mut c_void {
    // SAFETY: the library gives the driver's handle and a C string.
    unsafe {
        match hook_named(CStr::from_ptr(name)) {
            // These take no memory that a wrapper counts, and some are on the library's warm path.
            Some(hook) if per_thread::HOOKS.iter().any(|each| std::ptr::eq(each, hook)) => {
                hook.chain.by_name().map_or(null_mut(), NonNull::as_ptr)
            }
            Some(hook) => hook.chain.by_name().map_or(null_mut(), |_| {
                hook.chain.prepare_real_calls();
                hook.for_library.cast_mut()
            }),
            None => gpumem_link::wrappers::driver_function(driver, name),
        }
    }
}

/// `gpumem_link::IS_WRAPPED_SYMBOL`.
#[unsafe(no_mangle)]
unsafe extern "C" fn gpumem_internal_is_wrapped(name: *const c_char) -> bool {
    // SAFETY: the library gives a C string.
    hook_named(unsafe { CStr::from_ptr(name) }).is_some_and(|hook| hook.chain.is_wrapped())
}

/// `cuGetProcAddress`, after the driver has given `code` and written `*function`. `ask` asks the driver again.
unsafe fn substitute(
    code: Code,
    (name, version): (*const c_char, c_int),
    function: *mut *mut c_void,
    ask: impl Fn(&mut *mut c_void, c_int, u64) -> Code,
) -> Code {
    if code != SUCCESS {
        return code;
    }
    // SAFETY: the driver has just read the name and written the function.
    let (name, function) = unsafe { (CStr::from_ptr(name).to_bytes(), &mut *function) };
    if function.is_null() {
        return code;
    }
    let is_the_same = |hook: &&Hook| {
        let flags = if hook.is_per_thread() { PER_THREAD_STREAM } else { LEGACY_STREAM };
        let mut known = null_mut();
        ask(&mut known, hook.abi, flags) == SUCCESS && known == *function && hook.chain.in_driver().is_some()
    };
    // One function may be the answer for both kinds of stream, and in another library's hook, for every version.
    let likeliest = |hook: &&Hook| (!hook.is_per_thread(), hook.abi <= version, hook.abi);
    match all_hooks()
        .filter(|hook| base_name(hook.chain.symbol.to_bytes()) == name)
        .filter(is_the_same)
        .max_by_key(likeliest)
    {
        // A library that takes the address of its own wrapper gets our export, which goes on to that wrapper.
        Some(_) if chain::is_ours(*function) => {}
        Some(hook) => {
            hook.chain.note_looked_up(*function);
            *function = hook.for_program.cast_mut();
        }
        None => coverage::note_unhooked(name),
    }
    code
}

hooks! {
    // The runtime may start from within a hook, if another library's wrapper is the first to call it.
    also_for_wrappers;
    11030 fn cuGetProcAddress(name: *const c_char, function: *mut *mut c_void, version: c_int, flags: u64) |real| {
        let code = real(name, function, version, flags);
        substitute(code, (name, version), function, |out, abi, flags| real(name, out, abi, flags))
    };
    12000 fn cuGetProcAddress_v2(
        name: *const c_char, function: *mut *mut c_void, version: c_int, flags: u64, status: *mut c_void
    ) |real| {
        let code = real(name, function, version, flags, status);
        substitute(code, (name, version), function, |out, abi, flags| real(name, out, abi, flags, null_mut()))
    };
}
