//! Devices, contexts and their default streams.

use crate::support::*;

scenarios! {
    fn a_reset_keeps_the_handle_and_mapped_memory_only() {
        let (context, id) = (use_device(0), get(|out| cuCtxGetId(0, out)));
        let (block, pinned, start) = (alloc(1), get(|out| cuMemAllocHost_v2(out, 1)), mapped(1));
        let (old_stream, old_event, buffer_id) = (stream(), event(), attribute(7, block));
        expect!(write(0, start));
        expect!(cuDevicePrimaryCtxReset_v2(0));
        expect!(cuCtxGetId(context, Some(&mut 0)), CONTEXT_IS_DESTROYED);
        assert_eq!(use_device(0), context);
        assert_ne!(get(|out| cuCtxGetId(context, out)), id);
        assert!(attribute(7, block).is_err() && attribute(7, pinned).is_err());
        assert_eq!((peek(start), cusim_used_bytes(0)), (1, PAGE));
        assert_ne!(attribute(7, alloc(1)), buffer_id);
        violates("destroyed", || cuStreamQuery(old_stream));
        violates("destroyed", || cuEventQuery(old_event));
    }

    fn the_last_release_ends_the_primary_context() {
        use_device(0);
        for active in [1, 0] {
            expect!(cuDevicePrimaryCtxRelease_v2(0));
            assert_eq!(get(|out| cuDevicePrimaryCtxGetState(0, Some(&mut 0), out)), active);
        }
        expect!(cuDevicePrimaryCtxRelease_v2(0), INVALID_CONTEXT);
    }

    fn a_created_context_is_pushed_and_its_handle_dies() {
        let (primary, event) = (use_device(0), event());
        let created = get(|out| cuCtxCreate_v2(out, 0, 0));
        expect!(cuEventRecord(event, 0), INVALID_HANDLE);
        expect!(cuCtxDestroy_v2(created));
        assert_eq!(get(|out| cuCtxGetCurrent(out)), primary);
        violates("destroyed", || cuCtxPushCurrent_v2(created));
    }

    fn default_streams_have_ids_by_context_and_thread(DEVICES = "2") {
        let id = |stream| get(|out| cuStreamGetId(stream, out));
        let (legacy, own) = (id(LEGACY), id(PER_THREAD));
        assert_ne!(legacy, own);
        assert_eq!([id(0), elsewhere(|| id(0))], [legacy; 2]);
        assert_eq!(get(|out| cuStreamGetId_ptsz(0, out)), own);
        assert_ne!(elsewhere(|| id(PER_THREAD)), own);
        use_device(1);
        assert_ne!(id(LEGACY), legacy);
    }

    fn devices_differ_and_stay_untouched(DEVICES = "3", COMPUTE_MODE = "default,busy", CAPACITY = "4M,8M") {
        assert_eq!([0, 1, 2].map(|device| get(|out| cuDeviceTotalMem_v2(out, device)) / MIB), [4, 8, 8]);
        expect!(cuDevicePrimaryCtxRetain(Some(&mut 0), 1), DEVICE_UNAVAILABLE);
        expect!(cuDeviceGet(Some(&mut 0), 3), INVALID_DEVICE);
        assert_eq!([0, 1, 2].map(|device| cusim_device_touched(device)), [1, 0, 0]);
    }

    fn a_fault_sticks_until_a_reset() {
        let gate = stall(0);
        expect!(cusim_fault(0));
        alloc(1);
        cusim_release(gate);
        expect!(cuCtxSynchronize(), ILLEGAL_ADDRESS);
        expect!(cuMemAlloc_v2(Some(&mut 0), 1), ILLEGAL_ADDRESS);
        expect!(cuDevicePrimaryCtxReset(0));
        use_device(0);
        expect!(cuCtxSynchronize());
    }
}
