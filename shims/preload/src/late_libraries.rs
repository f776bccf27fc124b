//! Keeping loaded a library that the program opened itself, and could close again.

use gpumem_link::elf::Object;
use std::ffi::{c_char, c_int, c_void};
use std::ptr::{NonNull, null};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

/// How many objects the program started with.
static AT_START: AtomicUsize = AtomicUsize::new(UNCOUNTED);
const UNCOUNTED: usize = usize::MAX;

/// Call it before a library is opened. A constructor would come too late, since other libraries' run before it.
pub fn note_opening() {
    if AT_START.load(SeqCst) == UNCOUNTED {
        AT_START.fetch_min(objects_before(null()), SeqCst);
    }
}

/// How many objects were loaded before the one whose path is at this address; all of them if there is none.
fn objects_before(path: *const c_char) -> usize {
    struct Walk {
        path: *const c_char,
        passed: usize,
    }
    unsafe extern "C" fn visit(object: *mut libc::dl_phdr_info, _: usize, walk: *mut c_void) -> c_int {
        // SAFETY: the loader gives a valid record, and `walk` is the one below.
        let (path, walk) = unsafe { ((*object).dlpi_name, &mut *walk.cast::<Walk>()) };
        let is_found = path == walk.path;
        walk.passed += usize::from(!is_found);
        is_found.into()
    }
    let mut walk = Walk { path, passed: 0 };
    // SAFETY: `walk` outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut walk).cast()) };
    walk.passed
}

/// A wrapper's address is kept, and the library's real calls go there after the program has closed its plug-in.
///
/// The objects that the program started with are left alone. They stay anyway, and opening one during the program's
/// start or exit would run its constructors too early, or a second time.
pub fn keep_loaded(function: &NonNull<c_void>) {
    // SAFETY: the object has just been found in the search order, and its path is a C string.
    unsafe {
        if let Some(object) = Object::around(function.as_ptr())
            && objects_before(object.path().as_ptr()) >= AT_START.load(SeqCst)
            && libc::dlopen(object.path().as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD).is_null()
        {
            // The failure would otherwise turn up in the program's next `dlerror`.
            libc::dlerror();
        }
    }
}
