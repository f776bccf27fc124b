//! `Driver` in CUDA's calls. An operation that takes several is in the file of its subject.

use super::calls::{Cuda, SYNC_MEMOPS, call, call_relaxed, failed_with, raw, span_at, undo};
use super::{blocks, chunks, codes, graphs, host_memory, managed, registered};
use crate::driver::facts::{ComputeMode, DeviceFacts};
use crate::driver::handles::{CaptureId, ContextHandle, DeviceId, Event, Stream, StreamState};
use crate::driver::interface::{Driver, OnRelease};
use crate::driver::memory::{
    Allocation, Condition, HostMemory, Identity, Mapping, Memory, Refusable, Reservation,
};
use crate::driver::timing::{Activity, Timing};
use crate::error::{Error, Result, fail};
use crate::units::{Address, MIB, Span};
use cudarc::driver::sys::{self, CUdevice_attribute};
use std::ffi::{CStr, c_int, c_uint};
use std::ptr::null_mut;

impl Driver for Cuda {
    fn device_count(&self) -> i32 {
        self.device_count
    }

    fn facts(&self, device: DeviceId) -> Result<DeviceFacts> {
        const SHARED: c_int = sys::CUcomputemode::CU_COMPUTEMODE_DEFAULT as c_int;
        const PROHIBITED: c_int = sys::CUcomputemode::CU_COMPUTEMODE_PROHIBITED as c_int;
        let mut name = [0u8; 256];
        call!(self, cuDeviceGetName(name.as_mut_ptr().cast(), name.len() as c_int - 1, device.0))?;
        let capability = (
            self.attribute(device, CUdevice_attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?,
            self.attribute(device, CUdevice_attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?,
        );
        Ok(DeviceFacts {
            name: CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into_owned(),
            capability,
            double_precision: capability >= (1, 3),
            mode: match self.attribute(device, CUdevice_attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_MODE)? {
                SHARED => ComputeMode::Shared,
                PROHIBITED => ComputeMode::Prohibited,
                _ => ComputeMode::Exclusive,
            },
        })
    }

    fn uuid(&self, device: DeviceId) -> Option<[u8; 16]> {
        let mut uuid = [0; 16];
        call!(self, cuDeviceGetUuid_v2(&mut uuid, device.0)).ok().map(|()| uuid)
    }

    fn total_bytes(&self, device: DeviceId) -> Result<usize> {
        let mut total = 0;
        call!(self, cuDeviceTotalMem_v2(&mut total, device.0)).map(|()| total)
    }

    fn free_bytes(&self) -> Result<usize> {
        let (mut free, mut total) = (0, 0);
        call_relaxed!(self, cuMemGetInfo_v2(&mut free, &mut total)).map(|()| free)
    }

    fn current_context(&self) -> Result<Option<ContextHandle>> {
        let mut context = null_mut();
        call!(self, cuCtxGetCurrent(&mut context))?;
        Ok((!context.is_null()).then_some(ContextHandle(context as usize)))
    }

    fn current_device(&self) -> Result<DeviceId> {
        let mut device = 0;
        call!(self, cuCtxGetDevice(&mut device)).map(|()| DeviceId(device))
    }

    fn is_inactive_context(&self, error: &Error) -> bool {
        matches!(error.driver_code(), Some(codes::INVALID_CONTEXT | codes::CONTEXT_IS_DESTROYED))
    }

    /// The pools never release the reference: that would destroy the context under a program that has no other.
    fn primary_context(&self, device: DeviceId) -> Result<ContextHandle> {
        let mut context = null_mut();
        call_relaxed!(self, cuDevicePrimaryCtxRetain(&mut context, device.0))
            .map(|()| ContextHandle(context as usize))
    }

    fn release_primary_context(&self, device: DeviceId) {
        undo!(call_relaxed!(self, cuDevicePrimaryCtxRelease_v2(device.0)));
    }

    fn active_primary_context(&self, device: DeviceId) -> Result<Option<ContextHandle>> {
        let (mut flags, mut active) = (0, 0);
        call!(self, cuDevicePrimaryCtxGetState(device.0, &mut flags, &mut active))?;
        let context = if active != 0 { self.primary_context(device)? } else { return Ok(None) };
        self.release_primary_context(device);
        Ok(Some(context))
    }

    fn bind_context(&self, context: ContextHandle) -> Result<()> {
        call!(self, cuCtxSetCurrent(context.0 as _))
    }

    fn push_context(&self, context: ContextHandle) -> Result<()> {
        call!(self, cuCtxPushCurrent_v2(context.0 as _))
    }

    fn pop_context(&self) {
        let mut popped = null_mut();
        undo!(call!(self, cuCtxPopCurrent_v2(&mut popped)));
    }

    fn can_access_peer(&self, user: DeviceId, owner: DeviceId) -> Result<bool> {
        let mut can = 0;
        call!(self, cuDeviceCanAccessPeer(&mut can, user.0, owner.0)).map(|()| can != 0)
    }

    fn enable_peer_access(&self, owner: ContextHandle) -> Result<()> {
        match call_relaxed!(self, cuCtxEnablePeerAccess(owner.0 as _, 0)) {
            result if failed_with(&result, &[codes::PEER_ALREADY_ENABLED]) => Ok(()),
            result => result,
        }
    }

    fn synchronize_context(&self) -> Result<()> {
        self.stopwatches.time(Activity::Freeing, || call!(self, cuCtxSynchronize()))
    }

    fn can_order_context(&self) -> bool {
        self.api.cuCtxRecordEvent.is_some() && self.api.cuCtxWaitEvent.is_some()
    }

    fn order_context(&self, context: ContextHandle, event: &Event) -> Result<()> {
        let Some((record, wait)) = self.api.cuCtxRecordEvent.zip(self.api.cuCtxWaitEvent) else {
            fail!(Driver, "ordering a context needs CUDA 12.5 or later")
        };
        // SAFETY: both handles came from the driver.
        unsafe {
            self.check("cuCtxRecordEvent", record(context.0 as _, event.0 as _))?;
            self.check("cuCtxWaitEvent", wait(context.0 as _, event.0 as _))
        }
    }

    fn record_context(&self, context: ContextHandle, event: &Event) -> Result<()> {
        let Some(record) = self.api.cuCtxRecordEvent else {
            fail!(Driver, "an event for a whole context needs CUDA 12.5 or later")
        };
        // SAFETY: both handles came from the driver.
        self.check("cuCtxRecordEvent", unsafe { record(context.0 as _, event.0 as _) })
    }

    fn wait_by_freeing(&self, spare: &mut Option<Allocation>) -> Result<()> {
        blocks::wait_by_freeing(self, spare)
    }

    fn is_green(&self, stream: Stream) -> bool {
        let Some(get_green_context) = self.api.cuStreamGetGreenCtx else { return false };
        let mut green = null_mut();
        // SAFETY: the stream's maker vouched for it, and `green` is writable.
        let code = unsafe { get_green_context(stream.0 as _, &mut green) };
        code == codes::SUCCESS && !green.is_null()
    }

    fn shared_page_bytes(&self) -> Option<usize> {
        Some(2 * MIB)
    }

    fn allocate(&self, memory: Memory, bytes: usize) -> Result<Allocation> {
        blocks::allocate(self, memory, bytes)
    }

    fn free(&self, memory: Memory, allocation: Allocation) -> Refusable<Allocation> {
        blocks::free(self, memory, allocation)
    }

    fn allocate_on(&self, stream: Stream, bytes: usize) -> Result<Allocation> {
        blocks::allocate_on(self, stream, bytes)
    }

    fn free_on(&self, stream: Stream, allocation: Allocation) -> Refusable<Allocation, Option<Allocation>> {
        blocks::free_on(self, stream, allocation)
    }

    fn can_free_in_order(&self, device: DeviceId) -> bool {
        !self.is_free_watched
            && self
                .has(device, CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED)
                .unwrap_or(false)
    }

    fn clean_up_after_context(&self) {
        registered::unmap_unregistered(self);
    }

    fn condition(&self, allocation: Identity) -> Result<Condition> {
        blocks::condition(self, allocation)
    }

    fn set_synchronous(&self, allocation: Identity, is_on: bool) -> Result<()> {
        let flag = c_uint::from(is_on);
        call_relaxed!(
            self,
            cuPointerSetAttribute((&raw const flag).cast(), SYNC_MEMOPS, raw(allocation.start))
        )
    }

    fn pages_on_demand(&self, device: DeviceId) -> Result<bool> {
        self.has(device, CUdevice_attribute::CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS)
    }

    fn clear_advice(&self, block: Span) -> Result<()> {
        managed::clear_advice(self, block)
    }

    fn attach_globally(&self, block: Span, idle: Stream) -> Result<()> {
        managed::attach_globally(self, block, idle)
    }

    fn time_in(&self, activity: Activity) -> Timing {
        self.stopwatches.read(activity)
    }

    fn granule(&self, device: DeviceId) -> Result<Option<usize>> {
        chunks::granule(self, device)
    }

    fn reserve(&self, bytes: usize, granule: usize) -> Result<Reservation> {
        let mut start = 0;
        call_relaxed!(self, cuMemAddressReserve(&mut start, bytes, granule, 0, 0))?;
        Ok(Reservation { span: span_at(start, bytes), on_host: None })
    }

    fn unreserve(&self, Reservation { span, .. }: Reservation) {
        undo!(call_relaxed!(self, cuMemAddressFree(raw(span.start), span.len)));
    }

    fn map(&self, device: DeviceId, within: &Reservation, span: Span) -> Result<Mapping> {
        chunks::map(self, device, within, span)
    }

    fn grant_access(&self, device: DeviceId, within: &Reservation, span: Span) -> Result<()> {
        chunks::grant_access(self, device, within, span)
    }

    fn unmap(&self, mapping: Mapping) -> Refusable<Mapping> {
        let span = mapping.span;
        self.timed(Activity::Mapping, || call!(self, cuMemUnmap(raw(span.start), span.len)))
            .map_err(|error| (mapping, error))
    }

    fn reaches_host_memory(&self, device: DeviceId) -> bool {
        host_memory::is_reachable(self, device)
    }

    fn create_host_memory(&self, device: DeviceId, len: usize) -> Result<HostMemory> {
        host_memory::create(self, device, len)
    }

    fn map_host_memory(&self, memory: &HostMemory, within: &Reservation, at: Address) -> Result<Mapping> {
        host_memory::map(self, memory, within, at)
    }

    fn release_host_memory(&self, memory: HostMemory) {
        host_memory::release(self, memory);
    }

    fn stream_state(&self, stream: Stream) -> Result<StreamState> {
        graphs::stream_state(self, stream)
    }

    fn stream_context(&self, stream: Stream) -> Result<ContextHandle> {
        let mut context = null_mut();
        call!(self, cuStreamGetCtx(stream.0 as _, &mut context)).map(|()| ContextHandle(context as usize))
    }

    fn capture_id(&self, stream: Stream) -> Result<CaptureId> {
        Ok(graphs::capture(self, stream)?.0)
    }

    fn watch_graph(&self, stream: Stream, on_release: OnRelease) -> Result<()> {
        graphs::watch(self, stream, on_release)
    }

    fn create_stream(&self) -> Result<Stream> {
        const NON_BLOCKING: c_uint = sys::CUstream_flags::CU_STREAM_NON_BLOCKING as c_uint;
        let mut stream = null_mut();
        call_relaxed!(self, cuStreamCreate(&mut stream, NON_BLOCKING)).map(|()| Stream(stream as usize))
    }

    fn synchronize_stream(&self, stream: Stream) -> Result<()> {
        self.timed(Activity::Waiting, || call!(self, cuStreamSynchronize(stream.0 as _)))
    }

    fn create_event(&self) -> Result<Event> {
        const NO_TIMING: c_uint = sys::CUevent_flags::CU_EVENT_DISABLE_TIMING as c_uint;
        let mut event = null_mut();
        call_relaxed!(self, cuEventCreate(&mut event, NO_TIMING)).map(|()| Event(event as usize))
    }

    fn destroy_event(&self, event: Event) {
        undo!(call_relaxed!(self, cuEventDestroy_v2(event.0 as _)));
    }

    fn record_event(&self, event: &Event, stream: Stream) -> Result<()> {
        call!(self, cuEventRecord(event.0 as _, stream.0 as _))
    }

    fn is_event_done(&self, event: &Event) -> Result<bool> {
        let mut done = true;
        // SAFETY: the event is ours. "Not ready" is routine, so it is sorted out before a message is made.
        self.relaxed(|| match unsafe { (self.api.cuEventQuery)(event.0 as _) } {
            codes::NOT_READY => {
                done = false;
                Ok(())
            }
            code => self.check("cuEventQuery", code),
        })?;
        Ok(done)
    }

    fn synchronize_event(&self, event: &Event) -> Result<()> {
        self.timed(Activity::Waiting, || call!(self, cuEventSynchronize(event.0 as _)))
    }

    fn wait_for_event(&self, stream: Stream, event: &Event) -> Result<()> {
        call!(self, cuStreamWaitEvent(stream.0 as _, event.0 as _, 0))
    }

    unsafe fn fill(&self, span: Span, value: u8, stream: Stream) -> Result<()> {
        call_relaxed!(self, cuMemsetD8Async(raw(span.start), value, span.len, stream.0 as _))
    }

    unsafe fn copy(&self, to: Span, from: Address, stream: Stream) -> Result<()> {
        call_relaxed!(self, cuMemcpyAsync(raw(to.start), raw(from), to.len, stream.0 as _))
    }
}
