//! Starting beside tools that want to come first, and saying so when one of them has kept every call from the preload.

use crate::{chain, glibc, memory};
use gpumem_link::elf::Object;
use std::ffi::c_char;
use std::io::Write;

/// AddressSanitizer stops the program if its runtime is not the first library. It has no need to be first here: the
/// preload leaves `malloc` alone.
#[unsafe(no_mangle)]
extern "C" fn __asan_default_options() -> *const c_char {
    c"verify_asan_link_order=0".as_ptr()
}

#[used]
#[unsafe(link_section = ".fini_array")]
static AT_EXIT: extern "C" fn() = explain_if_bypassed;

fn is_under_nsight_compute() -> bool {
    std::env::var_os("NV_COMPUTE_PROFILER_PERFWORKS_DIR").is_some()
}

/// A profiler or a quota that has its own `dlsym`, and is loaded first, takes the runtime straight to the driver.
extern "C" fn explain_if_bypassed() {
    if is_under_nsight_compute() && !memory::has_seen_an_allocation() && chain::driver().is_some() {
        let _ = writeln!(
            std::io::stderr(),
            "gpumem: nothing was pooled, because Nsight Compute takes the program's calls straight to the driver. A \
             kernel's profile does not depend on the allocator; for the time that allocations take, use `gpumem run` alone"
        );
        return;
    }
    if chain::has_met_driver() {
        return;
    }
    // SAFETY: what comes before the preload was loaded with the program, and is never unloaded.
    let Some(first) = (unsafe { Object::around(glibc::first_definition(c"dlsym")) }) else { return };
    if Some(first) != Object::this() && chain::driver().is_some() {
        let _ = writeln!(
            std::io::stderr(),
            "gpumem: nothing was pooled, because {} is loaded before the preload and answers the look-ups of the \
             driver. Put libgpumem_preload.so first in LD_PRELOAD, or have the tool start `gpumem run -- PROGRAM`",
            first.path().to_string_lossy()
        );
    }
}
