//! Capture, graphs and user objects.

use std::ffi::c_void;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::support::*;

const GLOBAL: i32 = 0;
const THREAD_LOCAL: i32 = 1;
const RELAXED: i32 = 2;

fn capture(stream: u64, body: impl FnOnce()) -> u64 {
    expect!(cuStreamBeginCapture_v2(stream, GLOBAL));
    body();
    get(|out| cuStreamEndCapture(stream, out))
}

fn instantiate(graph: u64) -> u64 {
    get(|out| cuGraphInstantiateWithFlags(out, graph, 0))
}

/// Whether a call breaks a capture. It is given the capturing stream and a block.
fn breaks(call: fn(u64, u64) -> Status, mode: i32, caller_mode: i32, same_thread: bool) -> bool {
    let (capturing, block) = (stream(), alloc(1));
    let attempt = || {
        let mut mode = caller_mode;
        expect!(cuThreadExchangeStreamCaptureMode(Some(&mut mode)));
        let status = call(capturing, block);
        expect!(cuThreadExchangeStreamCaptureMode(Some(&mut mode)));
        status
    };
    expect!(cuStreamBeginCapture_v2(capturing, mode));
    let failed = (if same_thread { attempt() } else { elsewhere(attempt) }) != Status::SUCCESS;
    let expected = if failed { Status::STREAM_CAPTURE_INVALIDATED } else { Status::SUCCESS };
    assert_eq!(cuStreamEndCapture(capturing, Some(&mut 0)), expected);
    failed
}

static DESTROYED: AtomicU64 = AtomicU64::new(0);

extern "C" fn note_destruction(data: *mut c_void) {
    DESTROYED.fetch_add(data as u64, Ordering::SeqCst);
}

extern "C" fn call_the_driver(_: *mut c_void) {
    expect!(cuCtxSynchronize(), NOT_PERMITTED);
}

scenarios! {
    fn some_calls_break_a_capture_in_every_mode() {
        let calls: [fn(u64, u64) -> Status; 4] = [
            |_, _| cuCtxSynchronize(),
            |_, _| cuCtxRecordEvent(0, event()),
            |_, _| cuCtxWaitEvent(0, event()),
            |capturing, _| cuStreamGetId(capturing, Some(&mut 0)),
        ];
        for call in calls {
            assert!(breaks(call, GLOBAL, RELAXED, false) && breaks(call, THREAD_LOCAL, RELAXED, false));
        }
    }

    fn unsafe_calls_depend_on_both_modes() {
        let calls: [fn(u64, u64) -> Status; 4] = [
            |_, _| cuMemAlloc_v2(Some(&mut 0), 1),
            |_, block| cuMemFree_v2(block),
            |_, _| cuEventQuery(event()),
            |_, _| cuStreamSynchronize(stream()),
        ];
        for call in calls {
            assert!(breaks(call, GLOBAL, GLOBAL, false) && breaks(call, THREAD_LOCAL, GLOBAL, true));
            assert!(!breaks(call, GLOBAL, RELAXED, true) && !breaks(call, RELAXED, GLOBAL, true));
            assert!(!breaks(call, THREAD_LOCAL, GLOBAL, false) && !breaks(call, GLOBAL, THREAD_LOCAL, false));
        }
    }

    fn mapping_and_other_streams_are_harmless() {
        capture(stream(), || {
            let start = reserve(PAGE);
            expect!(cuMemMap(start, PAGE, 0, create_page(), 0));
            grant(start, PAGE, 0, 3);
            record(stream());
            record(LEGACY);
        });
    }

    fn the_legacy_stream_is_barred_while_a_blocking_stream_captures() {
        let blocking = get(|out| cuStreamCreate(out, 0));
        let status = || get(|out| cuStreamIsCapturing(blocking, out));
        expect!(cuStreamBeginCapture_v2(blocking, RELAXED));
        expect!(cuStreamIsCapturing(LEGACY, Some(&mut 0)), STREAM_CAPTURE_IMPLICIT);
        assert_eq!(status(), 1);
        expect!(cuEventRecord(event(), LEGACY), STREAM_CAPTURE_IMPLICIT);
        assert_eq!(status(), 2);
    }

    fn events_do_not_cross_the_edge_of_a_capture() {
        let (a, outside) = (stream(), record(stream()));
        expect!(cuStreamBeginCapture_v2(a, RELAXED));
        let inside = record(a);
        expect!(cuStreamWaitEvent(a, outside, 0), STREAM_CAPTURE_ISOLATION);
        expect!(cuEventQuery(inside), CAPTURED_EVENT);
    }

    fn a_forked_graph_runs_at_each_launch_and_its_branches_can_race() {
        let (block, a, b) = (alloc(128), stream(), stream());
        let forked = |offset| {
            instantiate(capture(a, || {
                expect!(cuStreamWaitEvent(b, record(a), 0));
                expect!(write(a, block));
                expect!(write(b, block + offset));
                expect!(cuStreamWaitEvent(a, record(b), 0));
                expect!(cusim_fill(a, block + 64, 64, 2));
            }))
        };
        let (apart, overlapping) = (forked(64), forked(0));
        assert_eq!(peek(block), 0);
        expect!(cuGraphLaunch(apart, a));
        expect!(cuGraphLaunch(apart, b));
        assert_eq!([peek(block), peek(block + 64)], [1, 2]);
        violates("race", || cuGraphLaunch(overlapping, b));
        expect!(cuMemFree_v2(block));
        let stale = instantiate(capture(a, || expect!(write(a, block))));
        violates("freed", || cuGraphLaunch(stale, a));
    }

    fn a_fork_must_be_joined() {
        let (block, a, b) = (alloc(64), stream(), stream());
        expect!(cuStreamBeginCapture_v2(a, GLOBAL));
        expect!(cuStreamWaitEvent(b, record(a), 0));
        expect!(write(b, block));
        expect!(cuStreamEndCapture(a, Some(&mut 0)), STREAM_CAPTURE_UNJOINED);
        assert_eq!(get(|out| cuStreamIsCapturing(b, out)), 0);
    }

    fn a_user_object_outlives_graph_executable_and_launch() {
        let (block, a) = (alloc(64), stream());
        let graph = capture(a, || {
            let graph = get(|out| cuStreamGetCaptureInfo_v2(a, Some(&mut 0), None, out, None, None));
            let object = get(|out| cuUserObjectCreate(out, 5, Some(note_destruction), 1, 1));
            expect!(cuGraphRetainUserObject(graph, object, 1, 1));
            expect!(write(a, block));
        });
        let (executable, gate) = (instantiate(graph), stall(a));
        expect!(cuGraphDestroy(graph));
        expect!(cuGraphLaunch(executable, a));
        expect!(cuGraphExecDestroy(executable));
        assert_eq!(DESTROYED.load(Ordering::SeqCst), 0);
        cusim_release(gate);
        assert_eq!(DESTROYED.load(Ordering::SeqCst), 5);
        expect!(write(stream(), block));
    }

    fn a_destructor_may_not_call_the_driver() {
        let object = get(|out| cuUserObjectCreate(out, 0, Some(call_the_driver), 1, 1));
        violates("destructor", || cuUserObjectRelease(object, 1));
    }

    fn a_captured_pool_block_lives_as_long_as_its_graph() {
        let a = stream();
        let graph = capture(a, || expect!(cuMemFreeAsync(get(|out| cuMemAllocAsync(out, 64, a)), a)));
        assert_eq!(cusim_used_bytes(0), PAGE);
        expect!(cuGraphDestroy(graph));
        assert_eq!(cusim_used_bytes(0), 0);
    }
}
