//! Counting the open graph captures. Where it is unclear whether one has ended, it stays counted.

use crate::abi::{Code, Handle, SUCCESS, per_thread};
use crate::gates::GATES;
use crate::retry::with_retry;
use crate::streams;
use gpumem_link::Library;
use gpumem_link::unforked::Unforked;
use std::ffi::{c_uint, c_void};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A stream. The per-thread stream has one handle for all threads, so it is told apart by a number of its thread's.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stream {
    Created(usize),
    OfThread(usize),
}

impl Stream {
    fn new(handle: Handle) -> Self {
        static THREADS: AtomicUsize = AtomicUsize::new(0);
        thread_local!(static THREAD: usize = THREADS.fetch_add(1, Ordering::Relaxed));
        if handle == per_thread(null_mut()) {
            Self::OfThread(THREAD.with(|&thread| thread))
        } else {
            Self::Created(handle as usize)
        }
    }
}

struct Capture {
    /// The stream that it began on, which alone can end it.
    origin: Stream,
    /// The origin's context, or 0 if that is not known.
    context: usize,
}

static OPEN: Unforked<Vec<Capture>> = Unforked::new(Vec::new());
/// The library's count, less any captures that cannot be followed. While it is zero, no hook needs the lock.
static COUNTED: AtomicUsize = AtomicUsize::new(0);

fn list(captures: impl IntoIterator<Item = Capture>) {
    if let Some(mut open) = OPEN.lock() {
        open.extend(captures);
    }
}

/// Changes the library's count of open captures.
pub fn tell_library(change: i32) {
    if let Some(table) = Library::table() {
        (table.count_captures)(change);
    }
}

fn count_up() {
    COUNTED.fetch_add(1, Ordering::AcqRel);
    tell_library(1);
}

fn count_down() {
    tell_library(-1);
    COUNTED.fetch_sub(1, Ordering::AcqRel);
}

pub fn any_open() -> bool {
    COUNTED.load(Ordering::Acquire) != 0
}

/// This can be the first use of a per-thread stream, which needs memory.
///
/// # Safety
/// `stream` is what the program gave the driver.
unsafe fn begin(stream: Handle, call: impl Fn() -> Code) -> Code {
    // SAFETY: the caller vouches for the stream.
    with_retry(|| unsafe { try_to_begin(stream, &call) })
}

/// The count goes up first, so that no wait runs into the new capture.
///
/// # Safety
/// As for `begin`.
unsafe fn try_to_begin(stream: Handle, call: impl FnOnce() -> Code) -> Code {
    GATES.launches.pass(count_up);
    let mut context = null_mut();
    // SAFETY: this is the function's signature, and the caller vouches for the stream.
    unsafe { driver!(cuStreamGetCtx(stream => Handle, &mut context => *mut Handle)) };
    let code = call();
    if code == SUCCESS {
        list([Capture { origin: Stream::new(stream), context: context as usize }]);
    } else {
        count_down();
    }
    code
}

/// Makes a call that may end the chosen captures, and gives its code. `has_ended` is asked only if there are any.
///
/// They leave the list before the call, since afterwards their handles may be those of another thread's new capture.
fn end(
    chosen: impl Fn(&Capture) -> bool,
    call: impl FnOnce() -> Code,
    has_ended: impl FnOnce(Code) -> bool,
) -> Code {
    let Some(mut open) = any_open().then(|| OPEN.lock()).flatten() else { return call() };
    let ending: Vec<_> = open.extract_if(.., |capture| chosen(capture)).collect();
    drop(open);
    let code = call();
    if !ending.is_empty() && has_ended(code) {
        for _ in ending {
            count_down();
        }
    } else {
        list(ending);
    }
    code
}

/// Some errors end a capture and others do not, so after an error the stream is asked.
///
/// # Safety
/// `stream` is what the program gave the driver.
unsafe fn end_graph(stream: Handle, call: impl FnOnce() -> Code) -> Code {
    let is_not_capturing = || {
        let mut status = 1;
        // SAFETY: this is the function's signature, and the caller vouches for the stream.
        let code = unsafe { driver!(cuStreamIsCapturing(stream => Handle, &mut status => *mut c_uint)) };
        code == SUCCESS && status == 0
    };
    end(began_on(stream), call, |code| code == SUCCESS || is_not_capturing())
}

/// For a call that ends the stream's capture only if it succeeds.
fn end_on(stream: Handle, call: impl FnOnce() -> Code) -> Code {
    end(began_on(stream), call, |code| code == SUCCESS)
}

/// For a call that may destroy a context, and its captures with it.
pub fn end_in(context: Handle, call: impl FnOnce() -> Code, is_destroyed: impl FnOnce(Code) -> bool) -> Code {
    end(|capture| !context.is_null() && capture.context == context as usize, call, is_destroyed)
}

fn began_on(stream: Handle) -> impl Fn(&Capture) -> bool {
    let stream = Stream::new(stream);
    move |capture| capture.origin == stream
}

hooks! {
    // Another library's wrapper may begin a capture of its own.
    also_for_wrappers;
    10000 fn cuStreamBeginCapture(stream: Handle) |real| begin(stream, || real(stream));
    10000 fn cuStreamBeginCapture_ptsz(stream: Handle) |real| begin(per_thread(stream), || real(stream));
    10010 fn cuStreamBeginCapture_v2(stream: Handle, mode: c_uint) |real| begin(stream, || real(stream, mode));
    10010 fn cuStreamBeginCapture_v2_ptsz(stream: Handle, mode: c_uint) |real| {
        begin(per_thread(stream), || real(stream, mode))
    };
    12030 fn cuStreamBeginCaptureToGraph(
        stream: Handle, graph: Handle, nodes: *const c_void, edges: *const c_void, count: usize, mode: c_uint
    ) |real| begin(stream, || real(stream, graph, nodes, edges, count, mode));
    12030 fn cuStreamBeginCaptureToGraph_ptsz(
        stream: Handle, graph: Handle, nodes: *const c_void, edges: *const c_void, count: usize, mode: c_uint
    ) |real| begin(per_thread(stream), || real(stream, graph, nodes, edges, count, mode));
    13030 fn cuStreamBeginRecaptureToGraph(
        stream: Handle, mode: c_uint, graph: Handle, callback: *const c_void, data: *mut c_void
    ) |real| begin(stream, || real(stream, mode, graph, callback, data));
    13030 fn cuStreamBeginRecaptureToGraph_ptsz(
        stream: Handle, mode: c_uint, graph: Handle, callback: *const c_void, data: *mut c_void
    ) |real| begin(per_thread(stream), || real(stream, mode, graph, callback, data));
    10000 fn cuStreamEndCapture(stream: Handle, graph: *mut Handle) |real| end_graph(stream, || real(stream, graph));
    10000 fn cuStreamEndCapture_ptsz(stream: Handle, graph: *mut Handle) |real| {
        end_graph(per_thread(stream), || real(stream, graph))
    };

    // A capture into a graphics queue.
    13010 fn cuStreamBeginCaptureToCig(stream: Handle, queue: *mut c_void) |real| begin(stream, || real(stream, queue));
    13010 fn cuStreamBeginCaptureToCig_ptsz(stream: Handle, queue: *mut c_void) |real| {
        begin(per_thread(stream), || real(stream, queue))
    };
    13010 fn cuStreamEndCaptureToCig(stream: Handle) |real| end_on(stream, || real(stream));
    13010 fn cuStreamEndCaptureToCig_ptsz(stream: Handle) |real| end_on(per_thread(stream), || real(stream));

    // Without its origin a capture can give no graph, so there is nothing left to break.
    4000 fn cuStreamDestroy_v2(stream: Handle) |real| {
        streams::forget(stream);
        end_on(stream, || real(stream))
    };
}
