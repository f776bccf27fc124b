//! Following contexts and graph captures.

use crate::hook::{Code, Handle, SUCCESS, per_thread};
use gpumem_link::Library;
use std::ffi::{CStr, c_int, c_uint, c_void};

fn count_captures(change: i32) {
    Library::table().inspect(|table| (table.count_captures)(change));
}

/// The count goes up first, so that no deferred free runs into the new capture.
fn begin_capture(begin: impl FnOnce() -> Code) -> Code {
    count_captures(1);
    let code = begin();
    if code != SUCCESS {
        count_captures(-1);
    }
    code
}

/// Some errors end a capture and others do not, so the stream is asked before and after.
///
/// # Safety
/// `stream` is what the program gave the driver.
unsafe fn end_capture(stream: Handle, end: impl FnOnce() -> Code) -> Code {
    // SAFETY: this is the function's signature, and the caller vouches for the stream.
    let is_capturing = unsafe { driver!(cuStreamIsCapturing(Handle, *mut c_uint)) };
    let capturing = || {
        let mut status = 0;
        // SAFETY: as above.
        unsafe { is_capturing(stream, &mut status) == SUCCESS && status != 0 }
    };
    let (was_capturing, code) = (capturing(), end());
    if code == SUCCESS || (was_capturing && !capturing()) {
        count_captures(-1);
    }
    code
}

/// Notes that the program has got a driver function with no hook. If it begins captures, one may be open at any time.
pub fn note_unhooked(name: &CStr) {
    // Far more than the program can end, since the ends of those captures are counted.
    const FOR_GOOD: i32 = 1 << 30;
    static NOTED: std::sync::atomic::AtomicBool = std::sync::atomic::AtomicBool::new(false);
    if name.to_bytes().starts_with(b"cuStreamBeginCapture")
        && !NOTED.swap(true, std::sync::atomic::Ordering::Relaxed)
    {
        count_captures(FOR_GOOD);
    }
}

/// The library would notice by itself in time, but mapped memory outlives its context until it does.
fn end_context(code: Code) -> Code {
    Library::table().inspect(|table| (table.context_ended)());
    code
}

hooks! {
    10010 fn cuStreamBeginCapture_v2(stream: Handle, mode: c_uint) |real| begin_capture(|| real(stream, mode));
    10010 fn cuStreamBeginCapture_v2_ptsz(stream: Handle, mode: c_uint) |real| begin_capture(|| real(stream, mode));
    10000 fn cuStreamBeginCapture(stream: Handle) |real| begin_capture(|| real(stream));
    10000 fn cuStreamBeginCapture_ptsz(stream: Handle) |real| begin_capture(|| real(stream));
    12030 fn cuStreamBeginCaptureToGraph(
        stream: Handle, graph: Handle, nodes: *const c_void, edges: *const c_void, count: usize, mode: c_uint
    ) |real| begin_capture(|| real(stream, graph, nodes, edges, count, mode));
    12030 fn cuStreamBeginCaptureToGraph_ptsz(
        stream: Handle, graph: Handle, nodes: *const c_void, edges: *const c_void, count: usize, mode: c_uint
    ) |real| begin_capture(|| real(stream, graph, nodes, edges, count, mode));
    10000 fn cuStreamEndCapture(stream: Handle, graph: *mut Handle) |real| end_capture(stream, || real(stream, graph));
    10000 fn cuStreamEndCapture_ptsz(stream: Handle, graph: *mut Handle) |real| {
        end_capture(per_thread(stream), || real(stream, graph))
    };

    4000 fn cuCtxEnablePeerAccess(context: Handle, flags: c_uint) |real| {
        let code = real(context, flags);
        Library::table().filter(|_| code == SUCCESS).inspect(|table| (table.peer_enabled)(context));
        code
    };
    4000 fn cuCtxDestroy_v2(context: Handle) |real| end_context(real(context));
    11000 fn cuDevicePrimaryCtxReset_v2(device: c_int) |real| end_context(real(device));
    7000 fn cuDevicePrimaryCtxReset(device: c_int) |real| end_context(real(device));
    11000 fn cuDevicePrimaryCtxRelease_v2(device: c_int) |real| end_context(real(device));
    7000 fn cuDevicePrimaryCtxRelease(device: c_int) |real| end_context(real(device));
}
