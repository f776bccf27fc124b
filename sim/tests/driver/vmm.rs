//! Reservations, handles and mappings.

use crate::support::*;

scenarios! {
    fn work_and_unmaps_may_span_whole_mappings() {
        let start = mapped(2);
        expect!(cuMemsetD8Async(start + PAGE - 8, 3, 16, 0));
        assert_eq!(peek(start + PAGE + 4), 0x0303_0303);
        expect!(cuStreamSynchronize(0));
        expect!(cuMemUnmap(start, MIB), INVALID_VALUE);
        violates("still has mappings", || cuMemAddressFree(start, 2 * PAGE));
        assert_eq!(cusim_used_bytes(0), 2 * PAGE);
        expect!(cuMemUnmap(start, 2 * PAGE));
        assert_eq!(cusim_used_bytes(0), 0);
        violates("unmapped", || write(0, start));
        violates("unmapped", || copy(alloc(64), start, 64, 0));
        expect!(cuMemAddressFree(start, 2 * PAGE));
    }

    fn mapping_and_unmapping_do_not_wait() {
        let gate = stall(0);
        let start = mapped(2);
        expect!(write(0, start));
        expect!(cuMemUnmap(start + PAGE, PAGE));
        violates("in use", || cuMemUnmap(start, PAGE));
        cusim_release(gate);
    }

    fn an_unmap_needs_proof_that_work_has_finished() {
        let start = mapped(1);
        expect!(write(0, start));
        violates("in use", || cuMemUnmap(start, PAGE));
    }

    fn access_is_granted_by_device(DEVICES = "2") {
        let start = reserve(PAGE);
        expect!(cuMemMap(start, PAGE, 0, create_page(), 0));
        violates("no access", || read(0, start));
        grant(start, PAGE, 0, 1);
        expect!(read(0, start));
        violates("no access", || write(0, start));
        use_device(1);
        violates("no access", || read(0, start));
    }

    fn two_mappings_of_a_handle_share_data_and_races() {
        let (start, handle) = (reserve(2 * PAGE), create_page());
        expect!(cuMemMap(start, PAGE, 0, handle, 0));
        expect!(cuMemMap(start, PAGE, 0, handle, 0), INVALID_VALUE);
        expect!(cuMemMap(start + PAGE, PAGE, 0, handle, 0));
        grant(start, 2 * PAGE, 0, 3);
        expect!(write(stream(), start));
        assert_eq!(peek(start + PAGE), 1);
        violates("race", || write(stream(), start + PAGE));
        expect!(cuMemRelease(handle));
        violates("destroyed", || cuMemRelease(handle));
    }

    fn reservations_can_be_limited(MAX_RESERVATION = "4M") {
        reserve(2 * PAGE);
        expect!(cuMemAddressReserve(Some(&mut 0), 3 * PAGE, 0, 0, 0), OUT_OF_MEMORY);
    }

    fn features_can_be_missing(NO_VMM = "1", NO_POOLS = "1") {
        assert_eq!([102, 115].map(|which| get(|out| cuDeviceGetAttribute(out, which, 0))), [0, 0]);
        expect!(cuMemAddressReserve(Some(&mut 0), PAGE, 0, 0, 0), NOT_SUPPORTED);
        expect!(cuMemAllocAsync(Some(&mut 0), 1, 0), NOT_SUPPORTED);
    }
}
