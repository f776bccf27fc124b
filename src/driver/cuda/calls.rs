//! The loaded driver, and the ways of calling it.

use super::api::{Api, Code};
use super::codes;
use crate::driver::handles::{ContextId, DeviceId, Stream, StreamId};
use crate::driver::memory::BufferId;
use crate::driver::timing::{Activity, Stopwatches};
use crate::error::{Result, fail};
use crate::os::{preload, process};
use crate::units::{Address, Span};
use cudarc::driver::sys::{self, CUdevice_attribute, CUpointer_attribute, CUstreamCaptureStatus};
use std::ffi::{c_int, c_uint};
use std::ptr::null_mut;

pub(super) const NOT_CAPTURING: c_uint = CUstreamCaptureStatus::CU_STREAM_CAPTURE_STATUS_NONE as c_uint;
pub(super) const CAPTURING: c_uint = CUstreamCaptureStatus::CU_STREAM_CAPTURE_STATUS_ACTIVE as c_uint;
pub(super) const SYNC_MEMOPS: c_uint = CUpointer_attribute::CU_POINTER_ATTRIBUTE_SYNC_MEMOPS as c_uint;

pub struct Cuda {
    pub(super) api: Api,
    pub(super) device_count: i32,
    pub(super) stopwatches: Stopwatches,
    pub(super) has_preload: bool,
    /// Whether another library has to see every block go by `cuMemFree`.
    pub(super) is_free_watched: bool,
}

/// Calls the driver and checks its result.
macro_rules! call {
    ($cuda:expr, $function:ident($($argument:expr),*)) => {
        // SAFETY: out-parameters are references to locals. Handles and addresses come from the types in
        // `driver`, which only `driver` makes, or which an `unsafe` caller has vouched for.
        $cuda.check(stringify!($function), unsafe { ($cuda.api.$function)($($argument),*) })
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

pub(super) use {call, call_relaxed, undo};

impl Cuda {
    /// Loads and starts the driver. No context is made.
    pub fn load() -> Result<Self> {
        let mut cuda = Self {
            api: Api::load()?,
            device_count: 0,
            stopwatches: Stopwatches::default(),
            has_preload: false,
            is_free_watched: false,
        };
        let mut count = 0;
        if let Err(error) = call!(cuda, cuInit(0)).and_then(|()| call!(cuda, cuDeviceGetCount(&mut count))) {
            fail!(NoGpu, "the CUDA driver found no GPU ({error})");
        }
        if count == 0 {
            fail!(NoGpu, "the CUDA driver found no GPU");
        }
        cuda.device_count = count;
        cuda.has_preload = preload::corrects_queries();
        cuda.is_free_watched = is_free_watched(&cuda.api);
        Ok(cuda)
    }

    /// The id of the current context. `None` if there is none, if it has ended, or before CUDA 12.
    #[inline]
    pub fn context_id(&self) -> Result<Option<ContextId>> {
        let Some(get_id) = self.api.cuCtxGetId else { return Ok(None) };
        let mut id = 0;
        // SAFETY: NULL stands for the current context, and `id` is writable.
        match unsafe { get_id(null_mut(), &mut id) } {
            codes::INVALID_CONTEXT | codes::CONTEXT_IS_DESTROYED => Ok(None),
            code => self.check("cuCtxGetId", code).map(|()| Some(ContextId(id))),
        }
    }

    /// Whether the stream takes work and runs it, as opposed to capturing it.
    #[inline(always)]
    pub fn is_running(&self, stream: Stream) -> bool {
        let mut status = 0;
        // SAFETY: the stream's maker vouched for it.
        let code = unsafe { (self.api.cuStreamIsCapturing)(stream.0 as _, &mut status) };
        code == codes::SUCCESS && status == NOT_CAPTURING
    }

    /// The id of a stream. Asking a capturing stream for its id breaks the capture.
    #[inline(always)]
    pub fn stream_id(&self, stream: Stream) -> Option<StreamId> {
        let (get_id, mut id) = (self.api.cuStreamGetId?, 0);
        // SAFETY: the stream's maker vouched for it.
        (unsafe { get_id(stream.0 as _, &mut id) } == codes::SUCCESS).then_some(StreamId(id))
    }

    #[inline]
    pub(super) fn check(&self, function: &str, code: Code) -> Result<()> {
        if code == codes::SUCCESS { Ok(()) } else { Err(codes::error(&self.api, function, code)) }
    }

    pub(super) fn relaxed<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let mut mode = sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_RELAXED as c_uint;
        call!(self, cuThreadExchangeStreamCaptureMode(&mut mode))?;
        let result = work();
        // The work is done, so its result is the one that matters.
        undo!(call!(self, cuThreadExchangeStreamCaptureMode(&mut mode)));
        result
    }

    /// As `relaxed`, for the calls that the profile shows.
    pub(super) fn timed<T>(&self, activity: Activity, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.stopwatches.time(activity, || self.relaxed(work))
    }

    /// The id of the allocation at `address` if there is one, and its `SYNC_MEMOPS` flag.
    pub(super) fn id_and_flag(&self, address: Address) -> Result<(Option<BufferId>, bool)> {
        const BUFFER_ID: c_uint = CUpointer_attribute::CU_POINTER_ATTRIBUTE_BUFFER_ID as c_uint;
        const NOTHING_THERE: [Code; 3] =
            [codes::INVALID_VALUE, codes::INVALID_CONTEXT, codes::CONTEXT_IS_DESTROYED];
        // An unknown address is no error here: its id is zero.
        let (mut id, mut flag) = (0u64, 0u64);
        let mut attributes = [BUFFER_ID, SYNC_MEMOPS];
        let mut values = [(&raw mut id).cast(), (&raw mut flag).cast()];
        match call!(
            self,
            cuPointerGetAttributes(2, attributes.as_mut_ptr(), values.as_mut_ptr(), raw(address))
        ) {
            result if failed_with(&result, &NOTHING_THERE) => Ok((None, false)),
            result => result.map(|()| (BufferId::new(id), flag != 0)),
        }
    }

    pub(super) fn buffer_id(&self, address: Address) -> Result<Option<BufferId>> {
        self.id_and_flag(address).map(|(id, _)| id)
    }

    pub(super) fn attribute(&self, device: DeviceId, attribute: CUdevice_attribute) -> Result<c_int> {
        let mut value = 0;
        call!(self, cuDeviceGetAttribute(&mut value, attribute as c_uint, device.0)).map(|()| value)
    }

    pub(super) fn has(&self, device: DeviceId, attribute: CUdevice_attribute) -> Result<bool> {
        Ok(self.attribute(device, attribute)? != 0)
    }
}

/// A quota wraps allocations too, and must see every free. MPICH wraps only the free, and must see those of exported
/// blocks, which the preload never lets into a cache.
fn is_free_watched(api: &Api) -> bool {
    let is_wrapped = |name, function: usize| {
        preload::is_wrapped(name)
            .unwrap_or_else(|| !process::library_at(function).0.starts_with("libcuda.so"))
    };
    is_wrapped(c"cuMemFree_v2", api.cuMemFree_v2 as usize)
        && (is_wrapped(c"cuMemAlloc_v2", api.cuMemAlloc_v2 as usize) || !preload::reports_every_capture())
}

pub(super) fn raw(address: Address) -> sys::CUdeviceptr {
    address.0 as sys::CUdeviceptr
}

pub(super) fn failed_with<T>(result: &Result<T>, codes: &[Code]) -> bool {
    result.as_ref().is_err_and(|error| error.driver_code().is_some_and(|code| codes.contains(&code)))
}

pub(super) fn span_at(pointer: sys::CUdeviceptr, len: usize) -> Span {
    Span { start: Address(pointer as usize), len }
}
