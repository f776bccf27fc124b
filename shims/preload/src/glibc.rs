//! The loader's own functions, past every hook. Allocators call `dlsym` while they start, so nothing here allocates.

use gpumem_link::Cached;
use gpumem_link::elf::Object;
use std::ffi::{CStr, c_char, c_void};

pub type Dlsym = unsafe extern "C" fn(*mut c_void, *const c_char) -> *mut c_void;

/// The preload hooks both `dlsym` and `dlvsym`, so neither can find the first of them.
pub fn dlsym() -> Dlsym {
    static FOUND: Cached = Cached::new();
    let find = || {
        // It moved from the second of these libraries to the first in glibc 2.34.
        let is_glibc = |object: &Object| [Some(c"libc.so.6"), Some(c"libdl.so.2")].contains(&object.soname());
        // SAFETY: the preload links the library that has the function, so the program started with it.
        unsafe { Object::this()?.program().onwards() }
            .filter(is_glibc)
            .find_map(|glibc| glibc.function(c"dlsym"))
    };
    match FOUND.get(|| find().unwrap_or_default()) {
        // SAFETY: this is the function's type.
        Some(found) => unsafe { std::mem::transmute::<*mut c_void, Dlsym>(found.as_ptr()) },
        None => std::process::abort(),
    }
}

/// Asks `dlsym`, and leaves no error for the program's next `dlerror`.
///
/// # Safety
/// `handle` is open, or is `RTLD_DEFAULT` or `RTLD_NEXT`.
pub unsafe fn quietly(dlsym: Dlsym, handle: *mut c_void, name: &CStr) -> *mut c_void {
    // SAFETY: the name is a C string, and the caller vouches for the handle.
    unsafe {
        let found = dlsym(handle, name.as_ptr());
        if found.is_null() {
            libc::dlerror();
        }
        found
    }
}

/// The definition that the program's own calls reach, or NULL.
pub fn first_definition(name: &CStr) -> *mut c_void {
    // SAFETY: the handle is the constant.
    unsafe { quietly(dlsym(), libc::RTLD_DEFAULT, name) }
}

/// The definition that comes after the preload in the search order, or NULL.
pub fn next_definition(name: &CStr) -> *mut c_void {
    // SAFETY: the handle is the constant.
    unsafe { quietly(dlsym(), libc::RTLD_NEXT, name) }
}
