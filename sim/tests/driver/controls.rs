//! Counting, injected failures, driver versions and function look-up.

use std::ffi::{CStr, c_void};
use std::os::unix::process::ExitStatusExt;
use std::ptr::null;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use crate::support::*;

fn calls(name: Option<&CStr>) -> u64 {
    // SAFETY: NULL or a C string.
    unsafe { cusim_calls(name.map_or(null(), CStr::as_ptr)) }
}

fn fail(name: Option<&CStr>, nth: u64) {
    // SAFETY: NULL or a C string.
    unsafe { cusim_fail_call(name.map_or(null(), CStr::as_ptr), nth, Status::UNKNOWN) };
}

fn resolve(name: &CStr, version: i32, flags: u64) -> *const c_void {
    let mut function = null();
    // SAFETY: a C string.
    let status = unsafe { cuGetProcAddress(name.as_ptr(), Some(&mut function), version, flags) };
    assert_eq!(status, if function.is_null() { Status::NOT_FOUND } else { Status::SUCCESS });
    function
}

#[test]
fn a_violation_aborts_by_default() {
    if depth() > 0 {
        expect!(cuInit(0));
        return expect!(cuEventQuery(16), INVALID_HANDLE);
    }
    let output = rerun(&[]);
    assert_eq!(output.status.signal(), Some(libc::SIGABRT));
    assert!(String::from_utf8_lossy(&output.stderr).contains("violation in cuEventQuery"));
}

scenarios! {
    fn driver_calls_are_counted_and_controls_are_not() {
        let before = calls(None);
        expect!(write(0, alloc(64)));
        expect!(cuStreamSynchronize(0));
        expect!(cuStreamSynchronize_ptsz(0));
        assert_eq!((calls(None) - before, calls(Some(c"cuStreamSynchronize"))), (3, 2));
        violates("no driver function", || Status(calls(Some(c"cuMemAloc")) as i32));
    }

    fn the_nth_call_fails_once_and_does_nothing() {
        fail(Some(c"cuMemAlloc_v2"), 2);
        alloc(1);
        stream();
        assert_eq!(cusim_failure_pending(), 1);
        expect!(cuMemAlloc_v2(Some(&mut 0), 1), UNKNOWN);
        assert_eq!((cusim_failure_pending(), cusim_live(0)), (0, 1));
        fail(None, 2);
        alloc(1);
        expect!(cuCtxSynchronize(), UNKNOWN);
        expect!(cuCtxSynchronize());
    }

    fn a_function_runs_once_after_the_threads_nth_call() {
        static BLOCKS_SEEN: AtomicU64 = AtomicU64::new(0);
        extern "C" fn look() {
            BLOCKS_SEEN.fetch_add(cusim_live(0), SeqCst);
        }
        // SAFETY: the name is a C string.
        unsafe { cusim_after_call(c"cuMemAlloc_v2".as_ptr(), 2, Some(look)) };
        elsewhere(|| alloc(1));
        stream();
        for _ in 0..4 {
            alloc(1);
        }
        assert_eq!(BLOCKS_SEEN.load(SeqCst), 3);
    }

    fn nothing_works_after_deinitialisation() {
        let block = alloc(1);
        cusim_deinitialize();
        expect!(cuMemFree_v2(block), DEINITIALIZED);
    }

    fn an_old_driver_lacks_new_calls(VERSION = "11040") {
        assert_eq!(get(|out| cuDriverGetVersion(out)), 11040);
        violates("lacks", || cuStreamGetId(0, Some(&mut 0)));
        violates("lacks", || cuCtxRecordEvent(0, event()));
        assert!(resolve(c"cuCtxGetId", 11040, 0).is_null());
    }

    fn look_up_goes_by_abi_version_and_default_stream() {
        assert_eq!(resolve(c"cuMemAlloc", 3020, 2), cuMemAlloc_v2 as _);
        assert_eq!(resolve(c"cuGetProcAddress", 11030, 0), cuGetProcAddress as _);
        assert_eq!(resolve(c"cuGetProcAddress", 13000, 0), cuGetProcAddress_v2 as _);
        assert_eq!(resolve(c"cuMemFreeAsync", 11020, 0), cuMemFreeAsync as _);
        assert_eq!(resolve(c"cuMemFreeAsync", 11020, 2), cuMemFreeAsync_ptsz as _);
        assert_eq!(resolve(c"cuDevicePrimaryCtxReset", 7000, 0), cuDevicePrimaryCtxReset as _);
        assert_eq!(resolve(c"cuMemAlloc", 2000, 0), cuMemAlloc as _);
        assert!(resolve(c"cuMemFree", 2000, 0).is_null() && resolve(c"cuMemAlloc_v2", 3020, 0).is_null());
    }
}
