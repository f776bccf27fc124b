//! The `dlsym` hook.
//!
//! `dlsym` reads its return address to resolve `RTLD_NEXT` and `RTLD_DEFAULT`. An ordinary wrapper would make every
//! look-up seem to come from this library, so the hook picks a destination and jumps there, leaving no frame.

use crate::lookup;
use gpumem_link::Cached;
use std::arch::naked_asm;
use std::ffi::{CStr, c_char, c_void};

pub type Dlsym = unsafe extern "C" fn(*mut c_void, *const c_char) -> *mut c_void;

/// The oldest version of `dlsym`, which every glibc has.
const VERSION: &CStr = if cfg!(target_arch = "aarch64") { c"GLIBC_2.17" } else { c"GLIBC_2.2.5" };

pub fn real() -> Dlsym {
    static REAL: Cached = Cached::new();
    // SAFETY: the names are C strings, and glibc's `dlsym` has this type.
    unsafe {
        match REAL.get(|| libc::dlvsym(libc::RTLD_NEXT, c"dlsym".as_ptr(), VERSION.as_ptr())) {
            Some(found) => std::mem::transmute::<*mut c_void, Dlsym>(found.as_ptr()),
            None => libc::abort(),
        }
    }
}

/// Where a look-up goes. Allocators call `dlsym` while they start, so for names that are not CUDA's
/// this neither allocates nor locks.
unsafe extern "C" fn destination(handle: *mut c_void, name: *const c_char) -> Dlsym {
    // SAFETY: a name that is not NULL is a C string.
    let Some(name) = (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }) else { return real() };
    let ours = name.to_bytes().starts_with(b"cu")
        && match handle {
            // These two search the global scope, where the exported hooks take their turn unaided.
            libc::RTLD_NEXT => false,
            libc::RTLD_DEFAULT => lookup::is_hook_without_driver(name),
            _ => true,
        };
    if ours { lookup::symbol } else { real() }
}

#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn dlsym(handle: *mut c_void, name: *const c_char) -> *mut c_void {
    #[cfg(target_arch = "x86_64")]
    naked_asm!(
        "endbr64",
        "push rdi",
        "push rsi",
        "push rax", // aligns the stack
        "call {destination}",
        "pop rsi",
        "pop rsi",
        "pop rdi",
        "jmp rax",
        destination = sym destination,
    );
    #[cfg(target_arch = "aarch64")]
    naked_asm!(
        "stp x29, x30, [sp, #-32]!",
        "stp x0, x1, [sp, #16]",
        "bl {destination}",
        "mov x16, x0",
        "ldp x0, x1, [sp, #16]",
        "ldp x29, x30, [sp], #32",
        "br x16",
        destination = sym destination,
    );
}

/// `gpumem_link::REAL_DLSYM_SYMBOL`.
#[unsafe(no_mangle)]
unsafe extern "C" fn gpumem_internal_real_dlsym(handle: *mut c_void, name: *const c_char) -> *mut c_void {
    // SAFETY: the caller has met the conditions of `dlsym`.
    unsafe { real()(handle, name) }
}
