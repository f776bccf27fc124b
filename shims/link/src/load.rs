//! Loading `libgpumem.so`.

use crate::{TABLE_SYMBOL, TABLE_VERSION, Table};
use std::ffi::{CStr, CString, OsStr, c_int, c_void};
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr::{NonNull, null_mut};
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};

const SONAME: &str = concat!("libgpumem.so.", env!("CARGO_PKG_VERSION_MAJOR"));

/// An address that is looked up once it is needed.
///
/// Racing threads each do the look-up. Making one wait would deadlock if it held the loader's lock, as a library's
/// constructor does.
#[derive(Default)]
pub struct Cached(AtomicPtr<c_void>);

impl Cached {
    /// An address that has not been looked up.
    pub const fn new() -> Self {
        Self(AtomicPtr::new(null_mut()))
    }

    /// The address. `find` is asked until it gives one that is not NULL.
    #[inline]
    pub fn get(&self, find: impl FnOnce() -> *mut c_void) -> Option<NonNull<c_void>> {
        if let Some(known) = NonNull::new(self.0.load(Ordering::Acquire)) {
            return Some(known);
        }
        let found = NonNull::new(find())?;
        self.set(found);
        Some(found)
    }

    /// Replaces the address.
    pub fn set(&self, address: NonNull<c_void>) {
        self.0.store(address.as_ptr(), Ordering::Release);
    }
}

/// The process's `libgpumem.so`.
#[derive(Clone, Copy)]
pub struct Library(NonNull<c_void>);

impl Library {
    /// The library that is loaded already, or else the one beside the caller, or on its run path. A failure is
    /// reported once.
    pub fn get() -> Option<Self> {
        static HANDLE: Cached = Cached::new();
        HANDLE.get(find_library).map(Self)
    }

    /// The library's private table.
    #[inline]
    pub fn table() -> Option<&'static Table> {
        static TABLE: Cached = Cached::new();
        let table = TABLE.get(|| Self::get().map_or(null_mut(), Self::find_table))?;
        // SAFETY: the library gave a static table of this version, and is never unloaded.
        Some(unsafe { table.cast().as_ref() })
    }

    fn find_table(self) -> *mut c_void {
        // SAFETY: this is the symbol's type in every version.
        let entry = unsafe { self.function::<extern "C" fn(u32) -> *mut c_void>(TABLE_SYMBOL) };
        let table = entry.map_or(null_mut(), |entry| entry(TABLE_VERSION));
        if table.is_null() {
            give_up("the libgpumem.so in this process is of another version");
        }
        table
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

fn find_library() -> *mut c_void {
    if GIVEN_UP.load(Ordering::Relaxed) {
        return null_mut();
    }
    let name = Path::new(SONAME);
    // Sanitizers and profilers wrap `dlopen`, which then searches their run path and not the caller's.
    let beside_the_caller = || open(&own_file()?.with_file_name(name), 0);
    match open(name, libc::RTLD_NOLOAD).or_else(beside_the_caller).or_else(|| open(name, 0)) {
        Some(handle) => handle.as_ptr(),
        None => {
            // SAFETY: after a failure, `dlerror` gives a C string.
            give_up(&unsafe { CStr::from_ptr(libc::dlerror()) }.to_string_lossy());
            null_mut()
        }
    }
}

fn open(path: &Path, flags: c_int) -> Option<NonNull<c_void>> {
    let path = CString::new(path.as_os_str().as_bytes()).ok()?;
    // SAFETY: the path is a C string.
    NonNull::new(unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_NOW | flags) })
}

/// The file that this code is in. A relative path is of no use, since the program may have changed its directory.
fn own_file() -> Option<&'static Path> {
    // SAFETY: `info` is plain data that `dladdr` fills, with a C string that lasts as long as this code.
    let path = unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        if libc::dladdr(own_file as *const c_void, &mut info) == 0 {
            return None;
        }
        Path::new(OsStr::from_bytes(CStr::from_ptr(info.dli_fname).to_bytes()))
    };
    path.is_absolute().then_some(path)
}

static GIVEN_UP: AtomicBool = AtomicBool::new(false);

fn give_up(reason: &str) {
    if !GIVEN_UP.swap(true, Ordering::Relaxed) {
        let _ = std::io::stderr().write_all(format!("gpumem: nothing is pooled: {reason}\n").as_bytes());
    }
}
