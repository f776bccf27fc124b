//! The allocations that go to the driver as they are. They are counted, so that a summary can say what it leaves out.

use crate::abi::{Code, SUCCESS};
use crate::retry::{note_failure, with_retry_where};
use gpumem_link::{CURRENT_DEVICE, DEVICE_OR_HOST, Library, Unpooled};
use std::ffi::c_int;

const LOCATION_IS_DEVICE: c_int = 1;

/// How `CUmemAllocationProp` starts.
#[repr(C)]
struct Properties {
    kind: c_int,
    handle_kinds: c_int,
    location_kind: c_int,
    location: c_int,
}

impl Properties {
    fn are_for_current_device(&self) -> bool {
        let mut current = -1;
        // SAFETY: this is the function's signature, and `current` is writable.
        unsafe { driver!(cuCtxGetDevice(&mut current => *mut c_int)) };
        self.location_kind == LOCATION_IS_DEVICE && self.location == current
    }
}

/// Where a call takes its memory from.
#[derive(PartialEq, Eq)]
enum Origin {
    Device,
    /// A pool of the program's, which may be of host memory.
    Unknown,
    /// Another device, or the host.
    Elsewhere,
}

/// `origin` is asked only if the call may lack memory.
fn counted(function: Unpooled, bytes: usize, origin: impl Fn() -> Origin, call: impl Fn() -> Code) -> Code {
    let name = match function {
        Unpooled::Async => c"cudaMallocAsync",
        Unpooled::Create => c"cuMemCreate",
    };
    let device = || if origin() == Origin::Device { CURRENT_DEVICE } else { DEVICE_OR_HOST };
    let code = note_failure(name, bytes, || origin() == Origin::Elsewhere, with_retry_where(device, call));
    if code == SUCCESS
        && let Some(table) = Library::table()
    {
        (table.count_unpooled)(function, bytes);
    }
    code
}

// A machine word stands for each argument that is only passed on.
hooks! {
    11020 fn cuMemAllocAsync(out: usize, bytes: usize, stream: usize) |real| {
        counted(Unpooled::Async, bytes, || Origin::Device, || real(out, bytes, stream))
    };
    11020 fn cuMemAllocAsync_ptsz(out: usize, bytes: usize, stream: usize) |real| {
        counted(Unpooled::Async, bytes, || Origin::Device, || real(out, bytes, stream))
    };
    11020 fn cuMemAllocFromPoolAsync(out: usize, bytes: usize, pool: usize, stream: usize) |real| {
        counted(Unpooled::Async, bytes, || Origin::Unknown, || real(out, bytes, pool, stream))
    };
    11020 fn cuMemAllocFromPoolAsync_ptsz(out: usize, bytes: usize, pool: usize, stream: usize) |real| {
        counted(Unpooled::Async, bytes, || Origin::Unknown, || real(out, bytes, pool, stream))
    };
    10020 fn cuMemCreate(out: usize, bytes: usize, properties: *const Properties, flags: usize) |real| {
        let origin = || if (*properties).are_for_current_device() { Origin::Device } else { Origin::Elsewhere };
        counted(Unpooled::Create, bytes, origin, || real(out, bytes, properties, flags))
    };
}
