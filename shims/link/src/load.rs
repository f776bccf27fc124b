//! Loading `libgpumem.so`.

use crate::{TABLE_SYMBOL, TABLE_VERSION, Table};
use std::ffi::{CStr, c_void};
use std::io::Write;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};

const SONAME: &str = concat!("libgpumem.so.", env!("CARGO_PKG_VERSION_MAJOR"), "\0");

/// An address that is looked up once it is needed.
///
/// Racing threads each do the look-up. Making one wait would deadlock if it held the loader's lock, as a library's
/// constructor does.
#[derive(Default)]
pub struct Cached(AtomicPtr<c_void>);

impl Cached {
    /// An address that has not been looked up.
    pub const fn new() -> Self {
        Self(AtomicPtr::new(std::ptr::null_mut()))
    }

    /// The address. `find` is asked until it gives one that is not NULL.
    #[inline]
    pub fn get(&self, find: impl FnOnce() -> *mut c_void) -> Option<NonNull<c_void>> {
        NonNull::new(self.0.load(Ordering::Acquire))
            .or_else(|| NonNull::new(find()).inspect(|found| self.0.store(found.as_ptr(), Ordering::Release)))
    }
}

/// The process's `libgpumem.so`.
#[derive(Clone, Copy)]
pub struct Library(NonNull<c_void>);

impl Library {
    /// The library that is loaded already, or else the one on the caller's run path. A failure is reported once.
    pub fn get() -> Option<Self> {
        static HANDLE: Cached = Cached::new();
        let open = || {
            // SAFETY: the name is a C string, and after a failure so is `dlerror`'s result.
            unsafe {
                let handle = libc::dlopen(SONAME.as_ptr().cast(), libc::RTLD_NOW);
                if handle.is_null() {
                    give_up(&CStr::from_ptr(libc::dlerror()).to_string_lossy());
                }
                handle
            }
        };
        HANDLE.get(|| if GIVEN_UP.load(Ordering::Relaxed) { std::ptr::null_mut() } else { open() }).map(Self)
    }

    /// The library's private table.
    #[inline]
    pub fn table() -> Option<&'static Table> {
        static TABLE: Cached = Cached::new();
        let find = || {
            // SAFETY: this is the symbol's type in every version.
            let entry: extern "C" fn(u32) -> *mut c_void = unsafe { Self::get()?.function(TABLE_SYMBOL) }?;
            NonNull::new(entry(TABLE_VERSION)).or_else(|| {
                give_up("the libgpumem.so in this process is of another version");
                None
            })
        };
        let table = TABLE.get(|| find().map_or(std::ptr::null_mut(), NonNull::as_ptr))?;
        // SAFETY: the library gave a static table of this version, and is never unloaded.
        Some(unsafe { table.cast().as_ref() })
    }

    /// One of the library's functions.
    ///
    /// # Safety
    /// `F` is its function pointer type.
    pub unsafe fn function<F>(self, name: &CStr) -> Option<F> {
        // SAFETY: the handle is never closed, and the caller vouches for the type.
        unsafe {
            NonNull::new(libc::dlsym(self.0.as_ptr(), name.as_ptr()))
                .map(|found| std::mem::transmute_copy(&found))
        }
    }
}

static GIVEN_UP: AtomicBool = AtomicBool::new(false);

fn give_up(reason: &str) {
    if !GIVEN_UP.swap(true, Ordering::Relaxed) {
        let _ = std::io::stderr().write_all(format!("gpumem: nothing is pooled: {reason}\n").as_bytes());
    }
}
