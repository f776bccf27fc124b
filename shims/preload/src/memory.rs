//! The allocations that are pooled, and their frees.
//!
//! Whatever is unusual goes to the driver, so that the program gets the driver's own answer: a NULL out-pointer, a
//! size of zero, no context, an unknown flag, someone else's pointer.

use crate::abi::{Code, DevicePointer, Handle, INVALID_VALUE, OUT_OF_MEMORY, SUCCESS, per_thread};
use crate::retry::with_retry;
use gpumem_link::{Free, Library, Outcome, Request};
use std::ffi::c_uint;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const ATTACH_GLOBAL: c_uint = 1;

/// What the driver rounds a row up to.
const PITCH_UNIT: usize = 512;

static IS_INITIALISED: AtomicBool = AtomicBool::new(false);

/// Only an allocation asks whether the driver is initialised.
pub fn has_seen_an_allocation() -> bool {
    IS_INITIALISED.load(Relaxed)
}

/// Whether the program has initialised the driver. Starting the library would do that for it.
fn is_initialised() -> bool {
    if !IS_INITIALISED.load(Relaxed) {
        let mut context: Handle = std::ptr::null_mut();
        // SAFETY: this is the function's signature, and `context` is writable.
        let code = unsafe { driver!(cuCtxGetCurrent(&mut context => *mut Handle)) };
        IS_INITIALISED.fetch_or(code == SUCCESS, Relaxed);
    }
    IS_INITIALISED.load(Relaxed)
}

/// Allocates from the pools. `None` if the driver should answer.
///
/// # Safety
/// `out` is NULL or writable.
unsafe fn allocate(request: Request, bytes: usize, out: *mut usize) -> Option<Code> {
    if out.is_null() || bytes == 0 || !is_initialised() {
        return None;
    }
    let mut address = 0;
    let code = match (Library::table()?.allocate)(request, bytes, &mut address) {
        Outcome::Done => SUCCESS,
        Outcome::Failed(OUT_OF_MEMORY) => OUT_OF_MEMORY,
        _ => return None,
    };
    // SAFETY: the caller vouches for the pointer. The driver too writes NULL when it runs out.
    unsafe { out.write(address) };
    Some(code)
}

/// Frees a block of the pools, or has the driver free someone else's.
///
/// # Safety
/// A stream is valid.
unsafe fn free(how: Free, address: usize, in_driver: impl FnOnce() -> Code) -> Code {
    let Some(table) = (address != 0).then(Library::table).flatten() else { return in_driver() };
    // SAFETY: the caller vouches for the stream.
    let code = match unsafe { (table.free)(how, address) } {
        Outcome::Done => SUCCESS,
        Outcome::NotOurs => in_driver(),
        // The driver would think an idle block still in use, and free it under us.
        Outcome::WrongFamily | Outcome::BadPointer => INVALID_VALUE,
        Outcome::Failed(code) => code,
    };
    if code == INVALID_VALUE {
        (table.refused)(address);
    }
    code
}

hooks! {
    3020 fn cuMemAlloc_v2(out: *mut DevicePointer, bytes: usize) |real| {
        allocate(Request::Device, bytes, out).unwrap_or_else(|| real(out, bytes))
    };
    3020 fn cuMemAllocPitch_v2(out: *mut DevicePointer, pitch: *mut usize, width: usize, rows: usize, element: c_uint) |real| {
        let row = width.checked_next_multiple_of(PITCH_UNIT).filter(|_| !pitch.is_null() && matches!(element, 4 | 8 | 16));
        match row.and_then(|row| Some((row, allocate(Request::Device, row.checked_mul(rows)?, out)?))) {
            Some((row, SUCCESS)) => {
                pitch.write(row);
                SUCCESS
            }
            Some((_, code)) => code,
            None => real(out, pitch, width, rows, element),
        }
    };
    6000 fn cuMemAllocManaged(out: *mut DevicePointer, bytes: usize, flags: c_uint) |real| {
        let counted = (flags == ATTACH_GLOBAL).then(|| allocate(Request::Managed, bytes, out));
        counted.flatten().unwrap_or_else(|| with_retry(|| real(out, bytes, flags)))
    };
    2020 fn cuMemHostAlloc(out: *mut usize, bytes: usize, flags: c_uint) |real| {
        allocate(Request::Pinned(flags), bytes, out).unwrap_or_else(|| real(out, bytes, flags))
    };
    3020 fn cuMemAllocHost_v2(out: *mut usize, bytes: usize) |real| {
        allocate(Request::Pinned(0), bytes, out).unwrap_or_else(|| real(out, bytes))
    };
    3020 fn cuMemFree_v2(pointer: DevicePointer) |real| free(Free::Device, pointer, || real(pointer));
    2000 fn cuMemFreeHost(pointer: usize) |real| free(Free::Pinned, pointer, || real(pointer));
    11020 fn cuMemFreeAsync(pointer: DevicePointer, stream: Handle) |real| {
        with_retry(|| free(Free::OnStream(stream), pointer, || real(pointer, stream)))
    };
    11020 fn cuMemFreeAsync_ptsz(pointer: DevicePointer, stream: Handle) |real| {
        with_retry(|| free(Free::OnStream(per_thread(stream)), pointer, || real(pointer, stream)))
    };
}
