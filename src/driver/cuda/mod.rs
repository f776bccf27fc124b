//! The CUDA backend.

mod api;
mod codes;

use super::fork::away;
use super::timing::Stopwatches;
use super::{
    Activity, Allocation, BufferId, CaptureId, ComputeMode, ContextHandle, DeviceFacts, DeviceId, Driver,
    Event, Mapping, Memory, Refusable, Reservation, Stream, StreamId, StreamState, Timing,
};
use crate::error::{Error, Result, fail};
use crate::units::{Address, Span};
use api::{Api, Code};
use cudarc::driver::sys::{self, CUdevice_attribute, CUpointer_attribute, CUstreamCaptureStatus};
use std::ffi::{CStr, c_int, c_uint, c_void};
use std::ptr::null_mut;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

const NOT_CAPTURING: c_uint = CUstreamCaptureStatus::CU_STREAM_CAPTURE_STATUS_NONE as c_uint;
const CAPTURING: c_uint = CUstreamCaptureStatus::CU_STREAM_CAPTURE_STATUS_ACTIVE as c_uint;

pub struct Cuda {
    api: Api,
    device_count: i32,
    stopwatches: Stopwatches,
}

/// Calls the driver and checks its result.
macro_rules! call {
    ($cuda:expr, $function:ident($($argument:expr),*)) => {
        // SAFETY: out-parameters are references to locals. Handles and addresses come from the types in
        // `driver`, which only this module makes, or which an `unsafe` caller has vouched for.
        $cuda.check(stringify!($function), away(|| unsafe { ($cuda.api.$function)($($argument),*) }))
    };
}

/// As `call!`, for functions that would otherwise break a capture that any thread has open in global mode.
macro_rules! call_relaxed {
    ($cuda:expr, $($call:tt)+) => {
        $cuda.relaxed(|| call!($cuda, $($call)+))
    };
}

/// Makes a call that undoes something, and whose failure no caller could act on. It gets a second try.
macro_rules! undo {
    ($call:expr) => {
        let _ = $call.or_else(|_| $call);
    };
}

// After the macros, which it uses.
mod registered;

impl Cuda {
    /// Loads and starts the driver. No context is made.
    pub fn load() -> Result<Self> {
        let mut cuda = Self { api: Api::load()?, device_count: 0, stopwatches: Stopwatches::default() };
        let mut count = 0;
        if let Err(error) = call!(cuda, cuInit(0)).and_then(|()| call!(cuda, cuDeviceGetCount(&mut count))) {
            fail!(NoGpu, "the CUDA driver found no GPU ({error})");
        }
        if count == 0 {
            fail!(NoGpu, "the CUDA driver found no GPU");
        }
        cuda.device_count = count;
        Ok(cuda)
    }

    /// The id of a stream that is running. This is the warm path's only question, which no other backend is asked.
    #[inline(always)]
    pub fn running_stream_id(&self, stream: Stream) -> Option<StreamId> {
        let get_id = self.api.cuStreamGetId?;
        let (mut status, mut id) = (0, 0);
        // SAFETY: the stream's maker vouched for it. Asking a capturing stream for its id would break the
        // capture, hence the order.
        let running = unsafe {
            (self.api.cuStreamIsCapturing)(stream.0 as _, &mut status) == codes::SUCCESS
                && status == NOT_CAPTURING
                && get_id(stream.0 as _, &mut id) == codes::SUCCESS
        };
        running.then_some(StreamId(id))
    }

    #[inline]
    fn check(&self, function: &str, code: Code) -> Result<()> {
        if code == codes::SUCCESS { Ok(()) } else { Err(codes::error(&self.api, function, code)) }
    }

    fn relaxed(&self, work: impl FnOnce() -> Result<()>) -> Result<()> {
        let mut mode = sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_RELAXED as c_uint;
        call!(self, cuThreadExchangeStreamCaptureMode(&mut mode))?;
        let result = work();
        // The work is done, so its result is the one that matters.
        undo!(call!(self, cuThreadExchangeStreamCaptureMode(&mut mode)));
        result
    }

    /// As `relaxed`, for the calls that the profile shows.
    fn timed(&self, activity: Activity, work: impl FnOnce() -> Result<()>) -> Result<()> {
        self.stopwatches.time(activity, || self.relaxed(work))
    }

    fn buffer_id(&self, address: Address) -> Result<Option<BufferId>> {
        const BUFFER_ID: c_uint = CUpointer_attribute::CU_POINTER_ATTRIBUTE_BUFFER_ID as c_uint;
        const NOTHING_THERE: [Code; 3] =
            [codes::INVALID_VALUE, codes::INVALID_CONTEXT, codes::CONTEXT_IS_DESTROYED];
        let mut id = 0u64;
        match call!(self, cuPointerGetAttribute((&raw mut id).cast(), BUFFER_ID, raw(address))) {
            result if failed_with(&result, &NOTHING_THERE) => Ok(None),
            result => result.map(|()| Some(BufferId::MIN.saturating_add(id))),
        }
    }

    fn attribute(&self, device: DeviceId, attribute: CUdevice_attribute) -> Result<c_int> {
        let mut value = 0;
        call!(self, cuDeviceGetAttribute(&mut value, attribute as c_uint, device.0)).map(|()| value)
    }

    fn has(&self, device: DeviceId, attribute: CUdevice_attribute) -> Result<bool> {
        Ok(self.attribute(device, attribute)? != 0)
    }

    /// What the arena's memory is like. Where it can be, it is open to GPUDirect RDMA, as `cudaMalloc`'s is.
    fn properties(&self, device: DeviceId) -> sys::CUmemAllocationProp {
        let rdma =
            self.has(device, CUdevice_attribute::CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WITH_CUDA_VMM_SUPPORTED);
        // SAFETY: the struct is plain data, and zero is a value of each of its enumerations.
        let mut properties: sys::CUmemAllocationProp = unsafe { std::mem::zeroed() };
        properties.type_ = sys::CUmemAllocationType::CU_MEM_ALLOCATION_TYPE_PINNED;
        properties.location = location(device);
        properties.allocFlags.gpuDirectRDMACapable = u8::from(rdma.unwrap_or(false));
        properties
    }

    fn capture(&self, stream: Stream) -> Result<(CaptureId, sys::CUgraph)> {
        let (mut status, mut id, mut graph) = (0, 0, null_mut());
        call!(
            self,
            cuStreamGetCaptureInfo_v2(
                stream.0 as _,
                &mut status,
                &mut id,
                &mut graph,
                null_mut(),
                null_mut()
            )
        )?;
        if status != CAPTURING {
            fail!(Driver, "the stream's capture ended or failed during the call");
        }
        Ok((CaptureId(id), graph))
    }
}

fn location(device: DeviceId) -> sys::CUmemLocation {
    sys::CUmemLocation { type_: sys::CUmemLocationType::CU_MEM_LOCATION_TYPE_DEVICE, id: device.0 }
}

fn span_at(pointer: sys::CUdeviceptr, len: usize) -> Span {
    Span { start: Address(pointer as usize), len }
}

fn raw(address: Address) -> sys::CUdeviceptr {
    address.0 as sys::CUdeviceptr
}

fn failed_with<T>(result: &Result<T>, codes: &[Code]) -> bool {
    result.as_ref().is_err_and(|error| error.driver_code().is_some_and(|code| codes.contains(&code)))
}

/// Runs on a thread of the driver's, where no CUDA call is allowed.
unsafe extern "C" fn graph_released(flag: *mut c_void) {
    // SAFETY: `watch_graph` made the pointer with `Arc::into_raw`, and the driver calls this once.
    unsafe { Arc::from_raw(flag.cast::<AtomicBool>()) }.store(true, Ordering::Release);
}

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

    fn enable_peer_access(&self, owner: ContextHandle) -> Result<()> {
        match call_relaxed!(self, cuCtxEnablePeerAccess(owner.0 as _, 0)) {
            result if failed_with(&result, &[codes::PEER_ALREADY_ENABLED]) => Ok(()),
            result => result,
        }
    }

    fn synchronize_context(&self) -> Result<()> {
        self.stopwatches.time(Activity::Waiting, || call!(self, cuCtxSynchronize()))
    }

    fn order_context(&self, context: ContextHandle, event: &Event) -> Result<bool> {
        let Some((record, wait)) = self.api.cuCtxRecordEvent.zip(self.api.cuCtxWaitEvent) else {
            return Ok(false);
        };
        // SAFETY: both handles came from the driver.
        unsafe {
            self.check("cuCtxRecordEvent", away(|| record(context.0 as _, event.0 as _)))?;
            self.check("cuCtxWaitEvent", away(|| wait(context.0 as _, event.0 as _))).map(|()| true)
        }
    }

    fn allocate(&self, memory: Memory, bytes: usize) -> Result<Allocation> {
        const GLOBAL: c_uint = sys::CUmemAttach_flags::CU_MEM_ATTACH_GLOBAL as c_uint;
        let mut pointer = 0;
        let mut registered = None;
        self.timed(Activity::Allocating, || match memory {
            Memory::AnyPinned => {
                registered = self.register_new(bytes);
                match registered {
                    Some(_) => Ok(()),
                    None => call!(self, cuMemHostAlloc((&raw mut pointer).cast(), bytes, Memory::PORTABLE)),
                }
            }
            Memory::Device => call!(self, cuMemAlloc_v2(&mut pointer, bytes)),
            Memory::Managed => call!(self, cuMemAllocManaged(&mut pointer, bytes, GLOBAL)),
            Memory::Pinned(flags) => call!(self, cuMemHostAlloc((&raw mut pointer).cast(), bytes, flags)),
        })?;
        if let Some(allocation) = registered {
            return Ok(allocation);
        }
        let span = span_at(pointer, bytes);
        match self.buffer_id(span.start) {
            Ok(id) => Ok(Allocation(span, id)),
            Err(error) => {
                self.free(memory, Allocation(span, None)).map_err(|(_, error)| error).and(Err(error))
            }
        }
    }

    fn free(&self, memory: Memory, allocation: Allocation) -> Refusable<Allocation> {
        let start = allocation.0.start;
        let result = self.timed(Activity::Freeing, || match memory {
            Memory::Device | Memory::Managed => call!(self, cuMemFree_v2(raw(start))),
            Memory::AnyPinned if self.unregister(start)? => Ok(()),
            Memory::Pinned(_) | Memory::AnyPinned => call!(self, cuMemFreeHost(start.0 as _)),
        });
        result.map_err(|error| (allocation, error))
    }

    fn allocate_on(&self, stream: Stream, bytes: usize) -> Result<Allocation> {
        let mut pointer = 0;
        match self
            .timed(Activity::Allocating, || call!(self, cuMemAllocAsync(&mut pointer, bytes, stream.0 as _)))
        {
            result if failed_with(&result, &[codes::NOT_SUPPORTED]) => self.allocate(Memory::Device, bytes),
            result => result.map(|()| Allocation(span_at(pointer, bytes), None)),
        }
    }

    fn free_on(&self, stream: Stream, allocation: Allocation) -> Refusable<Allocation, Option<Allocation>> {
        match self
            .timed(Activity::Freeing, || call!(self, cuMemFreeAsync(raw(allocation.0.start), stream.0 as _)))
        {
            result if failed_with(&result, &[codes::NOT_SUPPORTED]) => {
                match self.synchronize_stream(stream) {
                    Ok(()) => Ok(Some(allocation)),
                    Err(error) => Err((allocation, error)),
                }
            }
            result => result.map(|()| None).map_err(|error| (allocation, error)),
        }
    }

    fn clean_up_after_context(&self) {
        self.unmap_unregistered();
    }

    fn is_intact(&self, Allocation(span, id): &Allocation) -> Result<bool> {
        Ok(id.is_none() || self.buffer_id(span.start)? == *id)
    }

    fn time_in(&self, activity: Activity) -> Timing {
        self.stopwatches.read(activity)
    }

    fn granule(&self, device: DeviceId) -> Result<Option<usize>> {
        const MINIMUM: c_uint =
            sys::CUmemAllocationGranularity_flags::CU_MEM_ALLOC_GRANULARITY_MINIMUM as c_uint;
        if !self.has(device, CUdevice_attribute::CU_DEVICE_ATTRIBUTE_VIRTUAL_ADDRESS_MANAGEMENT_SUPPORTED)? {
            return Ok(None);
        }
        let (mut granule, properties) = (0, self.properties(device));
        call!(self, cuMemGetAllocationGranularity(&mut granule, &properties, MINIMUM)).map(|()| Some(granule))
    }

    fn reserve(&self, bytes: usize, granule: usize) -> Result<Reservation> {
        let mut start = 0;
        call_relaxed!(self, cuMemAddressReserve(&mut start, bytes, granule, 0, 0))?;
        Ok(Reservation(span_at(start, bytes)))
    }

    fn unreserve(&self, Reservation(span): Reservation) {
        undo!(call_relaxed!(self, cuMemAddressFree(raw(span.start), span.len)));
    }

    fn map(&self, device: DeviceId, span: Span) -> Result<Mapping> {
        let (mut handle, properties) = (0, self.properties(device));
        self.timed(Activity::Mapping, || {
            call!(self, cuMemCreate(&mut handle, span.len, &properties, 0))?;
            let mapped = call!(self, cuMemMap(raw(span.start), span.len, 0, handle, 0));
            // The mapping keeps the memory alive, so unmapping alone gives it back.
            undo!(call!(self, cuMemRelease(handle)));
            mapped
        })?;
        Ok(Mapping(span))
    }

    fn grant_access(&self, device: DeviceId, span: Span) -> Result<()> {
        let flags = sys::CUmemAccess_flags::CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
        let access = sys::CUmemAccessDesc { location: location(device), flags };
        self.timed(Activity::Mapping, || call!(self, cuMemSetAccess(raw(span.start), span.len, &access, 1)))
    }

    fn unmap(&self, mapping: Mapping) -> Refusable<Mapping> {
        let span = mapping.0;
        self.timed(Activity::Mapping, || call!(self, cuMemUnmap(raw(span.start), span.len)))
            .map_err(|error| (mapping, error))
    }

    fn stream_state(&self, stream: Stream) -> Result<StreamState> {
        let (mut status, mut id) = (0, 0);
        match call!(self, cuStreamIsCapturing(stream.0 as _, &mut status)) {
            result if failed_with(&result, &[codes::CAPTURE_IMPLICIT]) => return Ok(StreamState::Unusable),
            result => result?,
        }
        Ok(match (status, self.api.cuStreamGetId) {
            (NOT_CAPTURING, Some(get_id)) => {
                // SAFETY: the stream's maker vouched for it.
                self.check("cuStreamGetId", away(|| unsafe { get_id(stream.0 as _, &mut id) }))?;
                StreamState::Running(StreamId(id))
            }
            (NOT_CAPTURING, None) => StreamState::Anonymous,
            (CAPTURING, _) => StreamState::Capturing,
            _ => StreamState::Unusable,
        })
    }

    fn stream_context(&self, stream: Stream) -> Result<ContextHandle> {
        let mut context = null_mut();
        call!(self, cuStreamGetCtx(stream.0 as _, &mut context)).map(|()| ContextHandle(context as usize))
    }

    fn capture_id(&self, stream: Stream) -> Result<CaptureId> {
        Ok(self.capture(stream)?.0)
    }

    fn watch_graph(&self, stream: Stream, released: Arc<AtomicBool>) -> Result<()> {
        const NO_SYNC: c_uint = sys::CUuserObject_flags::CU_USER_OBJECT_NO_DESTRUCTOR_SYNC as c_uint;
        const MOVE: c_uint = sys::CUuserObjectRetain_flags::CU_GRAPH_USER_OBJECT_MOVE as c_uint;
        let (_, graph) = self.capture(stream)?;
        let (mut object, flag) = (null_mut(), Arc::into_raw(released).cast_mut().cast());
        call!(self, cuUserObjectCreate(&mut object, flag, graph_released, 1, NO_SYNC)).inspect_err(|_| {
            // SAFETY: the driver did not take the pointer, so this is its only use.
            unsafe { graph_released(flag) }
        })?;
        call!(self, cuGraphRetainUserObject(graph, object, 1, MOVE)).inspect_err(|_| {
            undo!(call!(self, cuUserObjectRelease(object, 1)));
        })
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
        self.relaxed(|| match away(|| unsafe { (self.api.cuEventQuery)(event.0 as _) }) {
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
