//! Whether every graph capture passes through the hooks.
//!
//! The library waits with `cuCtxSynchronize`, which breaks any open capture, only while its count of captures is zero.
//! So at the first sign of a way to begin one unseen, the count goes up for good.

use crate::abi::{base_name, is_driver_name};
use crate::{captures, chain, glibc, managed};
use gpumem_link::elf::Object;
use gpumem_link::{Library, Mark};
use std::ffi::{CStr, c_int};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

/// Stands for captures that never end. It is small enough for every thread to add at once.
const FOR_GOOD: i32 = 1 << 16;

/// A later major version may begin a capture under a name that does not say so.
const FIRST_UNKNOWN_VERSION: c_int = 14000;

/// These begin nothing, in any ABI.
const HARMLESS: [&[u8]; 5] = [
    b"cuStreamEndCapture",
    b"cuStreamEndCaptureToCig",
    b"cuStreamGetCaptureInfo",
    b"cuStreamUpdateCaptureDependencies",
    b"cuThreadExchangeStreamCaptureMode",
];

static LOST: AtomicBool = AtomicBool::new(false);
/// Whether the program is known to use CUDA. One that does not must not load the library just to tell it.
static USES_CUDA: AtomicBool = AtomicBool::new(false);
static TOLD: AtomicBool = AtomicBool::new(false);

/// Notes that a capture may begin unseen. A library that relies on the count knows by the time this returns.
pub fn lose_captures() {
    LOST.store(true, SeqCst);
    if USES_CUDA.load(SeqCst) && !TOLD.load(SeqCst) {
        captures::tell_library(FOR_GOOD);
        TOLD.store(true, SeqCst);
    }
}

/// Whether a name is that of a driver function that may begin a capture, or find one that does.
fn leads_to_capture(name: &[u8]) -> bool {
    let base = base_name(name);
    let mentions_capture = base.windows(7).any(|word| word.eq_ignore_ascii_case(b"capture"));
    is_driver_name(name) && (base == b"cuGetProcAddress" || (mentions_capture && !HARMLESS.contains(&base)))
}

/// Notes that the program gets the function of this name, and no hook.
pub fn note_unhooked(name: &[u8]) {
    if base_name(name) == b"cuMemAdvise" {
        managed::note(Mark::Advice);
    }
    if leads_to_capture(name) {
        USES_CUDA.store(true, SeqCst);
        lose_captures();
    }
}

/// Whether a program that is linked to this name calls the preload.
fn comes_here_first(name: &CStr) -> bool {
    chain::is_ours(glibc::first_definition(name))
}

/// Whether a program that is linked to the loader and to this driver can begin captures only through the hooks.
fn covers(driver: Object) -> bool {
    let names = driver.names().split_inclusive(|&byte| byte == 0);
    let mut exports =
        names.filter(|name| leads_to_capture(&name[..name.len() - 1])).flat_map(CStr::from_bytes_with_nul);
    [c"dlsym", c"dlvsym", c"dlopen", c"dlmopen"].into_iter().all(comes_here_first)
        && exports.all(comes_here_first)
}

fn driver_version() -> c_int {
    let mut version = c_int::MAX;
    // SAFETY: this is the function's signature, and `version` is writable.
    unsafe { driver!(cuDriverGetVersion(&mut version => *mut c_int)) };
    version
}

/// `gpumem_link::FOLLOWS_CAPTURES_SYMBOL`.
#[unsafe(no_mangle)]
extern "C" fn gpumem_internal_follows_captures() -> bool {
    if Library::table().is_none() {
        return false;
    }
    USES_CUDA.store(true, SeqCst);
    // SAFETY: the driver's handle is never closed.
    let driver = chain::driver().map(|handle| unsafe { Object::opened_as(handle.as_ptr()) });
    let follows =
        !LOST.load(SeqCst) && driver.is_some_and(covers) && driver_version() < FIRST_UNKNOWN_VERSION;
    if !follows {
        lose_captures();
    }
    follows
}
