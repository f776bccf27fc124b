//! What orders work, and what happens when nothing does.

use std::sync::atomic::Ordering;

use crate::support::*;

scenarios! {
    fn only_overlapping_work_with_a_writer_races() {
        let (block, a, b) = (alloc(4096), stream(), stream());
        expect!(read(a, block));
        expect!(read(b, block + 32));
        expect!(write(b, block + 64));
        expect!(write(a, block + 128));
        violates("race", || write(b, block));
        violates("race", || read(a, block + 64));
        violates("race", || write(b, block + 191));
    }

    fn each_kind_of_wait_orders_work() {
        let waits: [fn(u64, u64) -> Status; 7] = [
            |a, b| cuStreamWaitEvent(b, record(a), 0),
            |a, _| cuEventQuery(record(a)),
            |a, _| cuEventSynchronize(record(a)),
            |a, _| cuStreamQuery(a),
            |a, _| cuStreamSynchronize(a),
            |_, _| cuCtxSynchronize(),
            |_, _| cuMemFree_v2(alloc(1)),
        ];
        for wait in waits {
            let (block, a, b) = (alloc(64), stream(), stream());
            expect!(write(a, block));
            expect!(wait(a, b));
            expect!(write(b, block));
        }
    }

    fn an_event_covers_only_earlier_work() {
        let (block, a, b) = (alloc(64), stream(), stream());
        let early = record(a);
        expect!(write(a, block));
        expect!(cuStreamWaitEvent(b, early, 0));
        expect!(cuEventSynchronize(early));
        violates("race", || write(b, block));
    }

    fn a_context_fence_orders_every_stream_without_blocking() {
        let (block, a, fence) = (alloc(64), stream(), event());
        let gate = stall(a);
        expect!(write(a, block));
        expect!(cuCtxRecordEvent(0, fence));
        expect!(cuCtxWaitEvent(0, fence));
        expect!(cusim_fill(stream(), block, 64, 2));
        assert_eq!(peek(block), 0);
        cusim_release(gate);
        assert_eq!(peek(block), 2);
    }

    fn the_legacy_stream_orders_only_blocking_streams() {
        let (block, blocking) = (alloc(64), get(|out| cuStreamCreate(out, 0)));
        for stream in [blocking, 0, PER_THREAD, LEGACY, blocking] {
            expect!(write(stream, block));
        }
        violates("race", || write(PER_THREAD, block));
        expect!(write(LEGACY, block));
        violates("race", || write(stream(), block));
    }

    fn stalled_work_is_pending_until_released() {
        let (block, a, b, mismatches) = (alloc(64), stream(), stream(), counter());
        let gate = stall(a);
        expect!(cusim_fill(a, block, 40, 7));
        let done = record(a);
        expect!(cuStreamWaitEvent(b, done, 0));
        expect!(cusim_check(b, block, 64, 7, Some(mismatches)));
        expect!(cuEventQuery(done), NOT_READY);
        expect!(cuStreamQuery(b), NOT_READY);
        expect!(cuStreamSynchronize(stream()));
        blocks_until(gate, || cuStreamSynchronize(b));
        assert_eq!(mismatches.load(Ordering::Relaxed), 6);
    }

    fn a_recycled_stream_handle_is_a_new_stream() {
        let (block, old) = (alloc(64), stream());
        let (id, gate) = (get(|out| cuStreamGetId(old, out)), stall(old));
        expect!(write(old, block));
        expect!(cuStreamDestroy_v2(old));
        violates("destroyed", || cuStreamSynchronize(old));
        assert_eq!(stream(), old);
        assert_ne!(get(|out| cuStreamGetId(old, out)), id);
        violates("race", || write(old, block));
        blocks_until(gate, || cuCtxSynchronize());
    }

    fn a_destroyed_event_cannot_be_used() {
        let event = event();
        expect!(cuEventDestroy_v2(event));
        violates("destroyed", || cuEventQuery(event));
    }

    fn a_wait_that_never_ends_is_a_deadlock(DEADLOCK_MS = "10") {
        stall(LEGACY);
        violates("deadlock", || cuCtxSynchronize());
    }
}
