//! `SYNC_MEMOPS`, which the driver refuses on mapped memory.
//!
//! The flag makes the copies and fills that take no stream finish before they return. MPI libraries set it, so that a
//! network card never reads a buffer too early. A copy to the host always finishes, and needs no hook.

use crate::abi::{Code, DevicePointer, Handle, SUCCESS, code_of, per_thread};
use crate::captures;
use crate::queries::{NOWHERE, SYNC_MEMOPS, place};
use crate::retry::with_retry;
use gpumem_link::mapped::Attribute;
use gpumem_link::{Library, Place};
use std::ffi::c_uint;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Where the two ends are described in a `CUDA_MEMCPY2D`, and in both kinds of `CUDA_MEMCPY3D`, in words. Each has its
/// kind of memory, a host pointer and a device pointer.
const FLAT: [usize; 2] = [2, 9];
const DEEP: [usize; 2] = [4, 15];

const DEVICE: c_uint = 2;
const UNIFIED: c_uint = 4;

static HAS_BEEN_SET: AtomicBool = AtomicBool::new(false);

/// Comes before a call that sets the flag on mapped memory.
fn expect_flags() {
    HAS_BEEN_SET.store(true, Relaxed);
}

/// The device pointers of a copy, with 0 for an end that has none.
///
/// # Safety
/// `copy` is the address of such a struct.
unsafe fn ends_of(copy: usize, ends: [usize; 2]) -> [DevicePointer; 2] {
    ends.map(|word| {
        let end = (copy as *const usize).wrapping_add(word);
        // SAFETY: both fields are in the struct, and the kind says that the pointer has been set.
        unsafe { if matches!(end.cast::<c_uint>().read(), DEVICE | UNIFIED) { end.add(2).read() } else { 0 } }
    })
}

/// Follows a copy or a fill on `stream` that has given `code`.
fn finish<const COUNT: usize>(
    code: Code,
    stream: Handle,
    touched: impl FnOnce() -> [DevicePointer; COUNT],
) -> Code {
    let has_flag = |pointer| {
        Library::table().is_some_and(|table| (table.mapped.attribute)(pointer, Attribute::IsSynchronous) != 0)
    };
    if code != SUCCESS || !HAS_BEEN_SET.load(Relaxed) || !touched().into_iter().any(has_flag) {
        return code;
    }
    // SAFETY: this is the function's signature, and the stream is a default one.
    let wait = || unsafe { driver!(cuStreamSynchronize(stream => Handle)) };
    if captures::any_open() { beside_captures(stream, wait) } else { wait() }
}

/// A wait would break the stream's own capture, where nothing has run, and any strict one.
#[cold]
fn beside_captures(stream: Handle, wait: impl FnOnce() -> Code) -> Code {
    const RELAXED: c_uint = 2;
    let (mut status, mut mode) = (0, RELAXED);
    // SAFETY: these are the functions' signatures, the stream is a default one, and both results are writable.
    unsafe {
        if driver!(cuStreamIsCapturing(stream => Handle, &mut status => *mut c_uint)) != SUCCESS
            || status != 0
        {
            return SUCCESS;
        }
        let mut exchange = || driver!(cuThreadExchangeStreamCaptureMode(&mut mode => *mut c_uint));
        let is_relaxed = exchange() == SUCCESS;
        let code = wait();
        if is_relaxed {
            exchange();
        }
        code
    }
}

/// Every argument is an integer or a pointer, so a machine word stands for it.
macro_rules! finished {
    ($($abi:literal $name:ident $twin:ident($($argument:ident),+) => $touched:expr;)+) => {
        hooks! {
            6000 fn cuPointerSetAttribute(value: *const c_uint, attribute: c_uint, pointer: DevicePointer) |real| {
                match place(pointer) {
                    Place::Unused => real(value, attribute, NOWHERE),
                    Place::Mapped { .. } if attribute == SYNC_MEMOPS && !value.is_null() => {
                        expect_flags();
                        let set = Library::table().map(|table| (table.mapped.set_synchronous)(pointer, value.read() != 0));
                        code_of(set, || real(value, attribute, pointer))
                    }
                    _ => real(value, attribute, pointer),
                }
            };
            $($abi fn $name($($argument: usize),+) |real| finish(real($($argument),+), null_mut(), || $touched);
            7000 fn $twin($($argument: usize),+) |real| {
                finish(with_retry(|| real($($argument),+)), per_thread(null_mut()), || $touched)
            };)+
        }
    };
}

finished! {
    4000 cuMemcpy cuMemcpy_ptds(to, from, bytes) => [to, from];
    4000 cuMemcpyPeer cuMemcpyPeer_ptds(to, to_context, from, from_context, bytes) => [to, from];
    3020 cuMemcpyHtoD_v2 cuMemcpyHtoD_v2_ptds(to, from, bytes) => [to];
    3020 cuMemcpyDtoD_v2 cuMemcpyDtoD_v2_ptds(to, from, bytes) => [to, from];
    3020 cuMemcpyDtoA_v2 cuMemcpyDtoA_v2_ptds(to, offset, from, bytes) => [from];
    3020 cuMemcpyAtoD_v2 cuMemcpyAtoD_v2_ptds(to, from, offset, bytes) => [to];
    3020 cuMemcpy2D_v2 cuMemcpy2D_v2_ptds(copy) => ends_of(copy, FLAT);
    3020 cuMemcpy2DUnaligned_v2 cuMemcpy2DUnaligned_v2_ptds(copy) => ends_of(copy, FLAT);
    3020 cuMemcpy3D_v2 cuMemcpy3D_v2_ptds(copy) => ends_of(copy, DEEP);
    4000 cuMemcpy3DPeer cuMemcpy3DPeer_ptds(copy) => ends_of(copy, DEEP);
    3020 cuMemsetD8_v2 cuMemsetD8_v2_ptds(to, value, count) => [to];
    3020 cuMemsetD16_v2 cuMemsetD16_v2_ptds(to, value, count) => [to];
    3020 cuMemsetD32_v2 cuMemsetD32_v2_ptds(to, value, count) => [to];
    3020 cuMemsetD2D8_v2 cuMemsetD2D8_v2_ptds(to, pitch, value, width, rows) => [to];
    3020 cuMemsetD2D16_v2 cuMemsetD2D16_v2_ptds(to, pitch, value, width, rows) => [to];
    3020 cuMemsetD2D32_v2 cuMemsetD2D32_v2_ptds(to, pitch, value, width, rows) => [to];
}
