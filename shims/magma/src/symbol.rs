//! Functions of libraries that the shim does not link.

use gpumem_link::Cached;
use std::ffi::{CStr, c_void};
use std::marker::PhantomData;

/// Finds an address that stays valid, or gives NULL.
pub type Finder = fn(&CStr) -> *mut c_void;

/// A function of type `F`, looked for at each use until it is found.
pub struct Symbol<F> {
    name: &'static CStr,
    find: Finder,
    address: Cached,
    function: PhantomData<F>,
}

impl<F> Symbol<F> {
    /// # Safety
    /// `F` is the function pointer type of what `find` gives for `name`.
    pub const unsafe fn new(name: &'static CStr, find: Finder) -> Self {
        Self { name, find, address: Cached::new(), function: PhantomData }
    }

    pub fn get(&self) -> Option<F> {
        let address = self.address.get(|| (self.find)(self.name))?;
        // SAFETY: `new`'s caller vouched for the type.
        Some(unsafe { std::mem::transmute_copy(&address) })
    }
}

/// Declares statics from a finder and a list of `NAME = c"symbol": its C signature;`.
macro_rules! symbols {
    ($find:expr; $($static:ident = $name:literal: fn($($parameter:ty),*) $(-> $result:ty)?;)+) => {$(
        static $static: $crate::symbol::Symbol<unsafe extern "C" fn($($parameter),*) $(-> $result)?> =
            // SAFETY: each signature is that of the library's public header.
            unsafe { $crate::symbol::Symbol::new($name, $find) };
    )+};
}
pub(crate) use symbols;

/// Looks in a library and what it depends on, if it is loaded. One that has the symbol then stays loaded.
pub fn in_loaded(library: &CStr, name: &CStr) -> *mut c_void {
    // SAFETY: both are C strings, and the handle is closed only if nothing was taken from it.
    unsafe {
        let handle = libc::dlopen(library.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD);
        if handle.is_null() {
            return handle;
        }
        let address = libc::dlsym(handle, name.as_ptr());
        if address.is_null() {
            libc::dlclose(handle);
        }
        address
    }
}
