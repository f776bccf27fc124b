//! The end of the process.

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;

static HANDLER: OnceLock<fn()> = OnceLock::new();

unsafe extern "C" {
    fn __cxa_atexit(
        handler: extern "C" fn(*mut c_void),
        argument: *mut c_void,
        library: *mut c_void,
    ) -> c_int;
}

#[used]
#[unsafe(link_section = ".fini_array")]
static FINALISER: extern "C" fn() = finalise;

/// Runs `handler` at exit, after the program's and every library's destructors. It must make no CUDA call.
pub fn at_exit(handler: fn()) {
    stay_loaded();
    HANDLER.get_or_init(|| handler);
}

/// Keeps this code mapped for good, even where it is linked statically into a plug-in that gets closed. The driver's
/// callbacks, threads' destructors and the exit handler point into it.
pub fn stay_loaded() {
    // SAFETY: `info` is plain data that `dladdr` fills, and `RTLD_NOLOAD` runs no code.
    unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        if libc::dladdr(finalise as *const c_void, &mut info) != 0 {
            libc::dlopen(info.dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE);
            libc::dlerror();
        }
    }
}

/// Other libraries may be finalised after this one. What is registered during exit runs after them all.
extern "C" fn finalise() {
    extern "C" fn run(_: *mut c_void) {
        let _ = HANDLER.get().map(std::panic::catch_unwind);
    }
    if HANDLER.get().is_some() {
        // SAFETY: `at_exit` has called `stay_loaded`.
        unsafe { __cxa_atexit(run, std::ptr::null_mut(), std::ptr::null_mut()) };
    }
}
