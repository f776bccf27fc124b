//! The hooks on the loader: `dlsym`, to answer look-ups of the driver, and the others, to notice ways round it.
//!
//! These functions read their return address, to resolve `RTLD_NEXT` or to search the caller's run path. An ordinary
//! wrapper would make every call seem to come from this library, so each hook picks a destination and jumps there,
//! leaving no frame. Allocators call `dlsym` while they start, so for names that are not CUDA's nothing here allocates.

use crate::{abi, chain, coverage, glibc, late_libraries, lookup};
use gpumem_link::Cached;
use gpumem_link::elf::Object;
use std::arch::naked_asm;
use std::ffi::{CStr, c_char, c_int, c_void};

/// The address of a function with the hook's own parameters.
type Destination = *const c_void;

/// Exports `$name`, which asks `$choose` for its destination. That gets the first three arguments and the return address.
macro_rules! jumping_hook {
    ($name:ident, $choose:ident) => {
        #[unsafe(naked)]
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name() {
            #[cfg(target_arch = "x86_64")]
            naked_asm!(
                "endbr64",
                "mov rcx, [rsp]",
                "push rdi",
                "push rsi",
                "push rdx",
                "call {choose}",
                "pop rdx",
                "pop rsi",
                "pop rdi",
                "jmp rax",
                choose = sym $choose,
            );
            #[cfg(target_arch = "aarch64")]
            naked_asm!(
                "stp x29, x30, [sp, #-48]!",
                "stp x0, x1, [sp, #16]",
                "str x2, [sp, #32]",
                "mov x3, x30",
                "bl {choose}",
                "mov x16, x0",
                "ldr x2, [sp, #32]",
                "ldp x0, x1, [sp, #16]",
                "ldp x29, x30, [sp], #48",
                "br x16",
                choose = sym $choose,
            );
        }
    };
}

jumping_hook!(dlsym, choose_dlsym);
jumping_hook!(dlvsym, choose_dlvsym);
jumping_hook!(dlopen, choose_dlopen);
jumping_hook!(dlmopen, choose_dlmopen);

/// The function that the program would have called.
fn next(cache: &Cached, name: &CStr) -> Destination {
    cache
        .get(|| glibc::next_definition(name))
        .map_or_else(|| std::process::abort(), |next| next.as_ptr().cast_const())
}

/// UCX looks the driver's functions up through its own library's handle, and patches their code to see every
/// allocation. It has to get the driver's, or it would miss the library's real calls.
///
/// # Safety
/// `handle` is open, and `caller` is in a running function.
unsafe fn is_own_handle(handle: *mut c_void, caller: *const c_void) -> bool {
    // SAFETY: the caller vouches for both.
    unsafe {
        let opened = Object::opened_as(handle);
        let is_library = !opened.path().is_empty();
        is_library
            && chain::driver().is_some_and(|driver| driver.as_ptr() != handle)
            && Object::around(caller) == Some(opened)
    }
}

/// Whether a look-up may give the program one of the loader's functions without its hook.
fn leads_past_the_loader_hooks(handle: *mut c_void, name: &CStr) -> bool {
    match name.to_bytes() {
        b"dlsym" | b"dlvsym" => handle != libc::RTLD_DEFAULT,
        // A wrapper of these asks for the next one, and its calls pass through the hook before or after it.
        b"dlopen" | b"dlmopen" => handle != libc::RTLD_DEFAULT && handle != libc::RTLD_NEXT,
        _ => false,
    }
}

unsafe extern "C" fn choose_dlsym(
    handle: *mut c_void,
    name: *const c_char,
    _: usize,
    caller: *const c_void,
) -> Destination {
    let next = chain::next_dlsym() as Destination;
    if name.is_null() {
        return next;
    }
    // SAFETY: a name that is not NULL is a C string.
    let name = unsafe { CStr::from_ptr(name) };
    if !abi::is_driver_name(name.to_bytes()) {
        if leads_past_the_loader_hooks(handle, name) {
            coverage::lose_captures();
        }
        return next;
    }
    let wants_the_driver_itself = || match handle {
        libc::RTLD_NEXT => true,
        libc::RTLD_DEFAULT => false,
        // SAFETY: any other handle is open, and the caller is running.
        _ => unsafe { is_own_handle(handle, caller) },
    };
    if lookup::hook_named(name).is_some() && !wants_the_driver_itself() {
        return lookup::symbol as Destination;
    }
    coverage::note_unhooked(name.to_bytes());
    next
}

unsafe extern "C" fn choose_dlvsym(_: *mut c_void, name: *const c_char) -> Destination {
    static NEXT: Cached = Cached::new();
    if !name.is_null() {
        // A look-up by version never finds a hook, since hooks have none.
        // SAFETY: a name that is not NULL is a C string.
        match unsafe { CStr::from_ptr(name) }.to_bytes() {
            b"dlsym" | b"dlvsym" | b"dlopen" | b"dlmopen" => coverage::lose_captures(),
            name => coverage::note_unhooked(name),
        }
    }
    next(&NEXT, c"dlvsym")
}

fn note_opening(namespace: libc::Lmid_t, flags: c_int) {
    late_libraries::note_opening();
    // With `RTLD_DEEPBIND`, or in a namespace of its own, a library finds the loader and the driver first.
    if namespace != libc::LM_ID_BASE || flags & libc::RTLD_DEEPBIND != 0 {
        coverage::lose_captures();
    }
}

extern "C" fn choose_dlopen(_: *const c_char, flags: c_int) -> Destination {
    static NEXT: Cached = Cached::new();
    note_opening(libc::LM_ID_BASE, flags);
    next(&NEXT, c"dlopen")
}

extern "C" fn choose_dlmopen(namespace: libc::Lmid_t, _: *const c_char, flags: c_int) -> Destination {
    static NEXT: Cached = Cached::new();
    note_opening(namespace, flags);
    next(&NEXT, c"dlmopen")
}
