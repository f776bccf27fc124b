//! What the pools need from a driver, and the two that provide it.

pub mod callbacks;
pub mod cuda;
mod facts;
pub mod fork;
pub mod host;
mod pages;
pub mod process;
pub mod records;
mod timing;

pub use facts::{ComputeMode, DeviceFacts};
pub use timing::{Activity, Timing};

use crate::error::{Error, Result};
use crate::units::{Address, Span};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// A device's ordinal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DeviceId(pub i32);

/// A context's handle. It stays the same across a reset, and may be reused after the context is destroyed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ContextHandle(usize);

impl ContextHandle {
    /// # Safety
    /// `handle` is a context that outlives every use of the result.
    pub unsafe fn from_raw(handle: usize) -> Self {
        Self(handle)
    }
}

/// A caller's stream handle. It is good until the call that brought it returns, and may be reused afterwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stream(usize);

impl Stream {
    pub const LEGACY: Self = Self(1);
    pub const PER_THREAD: Self = Self(2);

    /// # Safety
    /// `handle` is null, one of the two default streams, or a stream that outlives every use of the result.
    #[inline]
    pub unsafe fn from_raw(handle: usize) -> Self {
        Self(handle.max(Self::LEGACY.0))
    }

    pub fn to_raw(self) -> usize {
        self.0
    }

    /// Whether the handle means "this context's default stream" and so belongs to no context itself.
    pub fn is_default(self) -> bool {
        self == Self::LEGACY || self == Self::PER_THREAD
    }
}

/// Names one stream for the life of the process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StreamId(pub u64);

/// Names one graph capture for the life of the process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CaptureId(u64);

/// What a stream handle stands for at this moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StreamState {
    Running(StreamId),
    /// Running, on a driver too old to give it an id.
    Anonymous,
    Capturing,
    /// It takes no work: its capture has failed, or it is the legacy stream while a blocking stream captures.
    Unusable,
}

/// A kind of memory that the driver hands out whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    Device,
    Managed,
    /// With the flags of `cuMemHostAlloc`, which are below `PINNED_VARIANTS`.
    Pinned(u32),
    /// Portable pinned memory that need not come from `cuMemHostAlloc`, because only the library will free it.
    AnyPinned,
}

impl Memory {
    pub const PINNED_VARIANTS: u32 = 8;
    const PORTABLE: u32 = 1;

    pub fn pinned_flags(self) -> Option<u32> {
        match self {
            Self::Pinned(flags) => Some(flags),
            Self::AnyPinned => Some(Self::PORTABLE),
            Self::Device | Self::Managed => None,
        }
    }

    pub fn is_pinned(self) -> bool {
        self.pinned_flags().is_some()
    }
}

/// What a block is made of, as its user sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Device,
    Managed,
    Pinned,
    Cpu,
}

impl From<Memory> for Kind {
    fn from(memory: Memory) -> Self {
        match memory {
            Memory::Device => Self::Device,
            Memory::Managed => Self::Managed,
            Memory::Pinned(_) | Memory::AnyPinned => Self::Pinned,
        }
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Device => "device",
            Self::Managed => "managed",
            Self::Pinned => "pinned",
            Self::Cpu => "CPU",
        })
    }
}

/// One whole driver allocation. It cannot be copied, so it is freed at most once.
#[derive(Debug)]
pub struct Allocation(Span, Option<BufferId>);

/// A number that no other allocation of the process ever has.
type BufferId = std::num::NonZeroU64;

/// Reserved addresses.
#[derive(Debug)]
pub struct Reservation(Span);

/// Physical memory behind reserved addresses. It can only be given back whole.
#[derive(Debug)]
pub struct Mapping(Span);

macro_rules! span_of {
    ($($owner:ty),+) => {$(
        impl $owner {
            pub fn span(&self) -> Span {
                self.0
            }
        }
    )+};
}
span_of!(Allocation, Reservation, Mapping);

/// An event, without timing.
#[derive(Debug)]
pub struct Event(usize);

/// A driver. Calls act on the current context, and none harms a graph capture unless it says so.
pub trait Driver: Send + Sync {
    fn device_count(&self) -> i32;
    fn facts(&self, device: DeviceId) -> Result<DeviceFacts>;
    fn total_bytes(&self, device: DeviceId) -> Result<usize>;
    /// The device memory that no process holds.
    fn free_bytes(&self) -> Result<usize>;

    fn current_context(&self) -> Result<Option<ContextHandle>>;
    fn current_device(&self) -> Result<DeviceId>;
    /// Whether `error` says that the current context has been reset, or was never started.
    fn is_inactive_context(&self, error: &Error) -> bool;
    /// The context that the CUDA runtime uses for `device`, made now if there is none.
    fn primary_context(&self, device: DeviceId) -> Result<ContextHandle>;
    /// Undoes one `primary_context`. The context ends if nothing else in the process holds it.
    fn release_primary_context(&self, device: DeviceId);
    /// The primary context, only if it is active already, and without keeping it so.
    fn active_primary_context(&self, device: DeviceId) -> Result<Option<ContextHandle>>;
    fn bind_context(&self, context: ContextHandle) -> Result<()>;
    fn push_context(&self, context: ContextHandle) -> Result<()>;
    fn pop_context(&self);
    /// Lets the current context use `owner`'s whole allocations. It is no error if it can already.
    fn enable_peer_access(&self, _owner: ContextHandle) -> Result<()> {
        Ok(())
    }
    /// Waits for all of the context's work. This breaks every open capture.
    fn synchronize_context(&self) -> Result<()>;
    /// Orders all of the context's later work after its work so far, and does not wait. This too breaks every open
    /// capture. False if the driver is too old.
    fn order_context(&self, context: ContextHandle, event: &Event) -> Result<bool>;

    fn allocate(&self, memory: Memory, bytes: usize) -> Result<Allocation>;
    /// Waits for all of the context's work, unless the memory is `AnyPinned`, then frees. A failure hands the allocation back.
    fn free(&self, memory: Memory, allocation: Allocation) -> Refusable<Allocation>;
    /// The driver's own stream-ordered allocation, or a plain one where it has none.
    fn allocate_on(&self, stream: Stream, bytes: usize) -> Result<Allocation>;
    /// The driver's own stream-ordered free, which takes no context. Where it has none, this waits for the stream and
    /// hands the allocation back for `free`.
    fn free_on(&self, stream: Stream, allocation: Allocation) -> Refusable<Allocation, Option<Allocation>>;
    /// Gives the system what a context that has ended left behind.
    fn clean_up_after_context(&self) {}
    /// False if the allocation has been freed by someone else or has ended with its context. It takes no context.
    fn is_intact(&self, allocation: &Allocation) -> Result<bool>;
    /// The time spent in one kind of call, over all threads.
    fn time_in(&self, activity: Activity) -> Timing;
    /// The time spent in calls that allocate and free.
    fn time_spent(&self) -> Duration {
        [Activity::Allocating, Activity::Freeing, Activity::Mapping]
            .map(|each| self.time_in(each).total)
            .iter()
            .sum()
    }

    /// The unit of mapping, or `None` if the device has no virtual memory management.
    fn granule(&self, device: DeviceId) -> Result<Option<usize>>;
    fn reserve(&self, bytes: usize, granule: usize) -> Result<Reservation>;
    fn unreserve(&self, reservation: Reservation);
    /// Puts new memory behind reserved addresses. It cannot be used before `grant_access`.
    fn map(&self, device: DeviceId, span: Span) -> Result<Mapping>;
    fn grant_access(&self, device: DeviceId, span: Span) -> Result<()>;
    /// Does not wait: the caller knows that no work uses the memory.
    fn unmap(&self, mapping: Mapping) -> Refusable<Mapping>;

    fn stream_state(&self, stream: Stream) -> Result<StreamState>;
    fn stream_context(&self, stream: Stream) -> Result<ContextHandle>;
    fn capture_id(&self, stream: Stream) -> Result<CaptureId>;
    /// Sets `released` once the graph that `stream` is capturing, its executables and their launches are gone.
    fn watch_graph(&self, stream: Stream, released: Arc<AtomicBool>) -> Result<()>;
    /// A stream that lasts as long as the context, and does not synchronise with the legacy stream.
    fn create_stream(&self) -> Result<Stream>;
    fn synchronize_stream(&self, stream: Stream) -> Result<()>;

    fn create_event(&self) -> Result<Event>;
    fn destroy_event(&self, event: Event);
    fn record_event(&self, event: &Event, stream: Stream) -> Result<()>;
    fn is_event_done(&self, event: &Event) -> Result<bool>;
    fn synchronize_event(&self, event: &Event) -> Result<()>;
    /// Makes the stream's later work wait. The host does not.
    fn wait_for_event(&self, stream: Stream, event: &Event) -> Result<()>;

    /// # Safety
    /// `span` is writable memory, and stays so until the stream has done the work.
    unsafe fn fill(&self, span: Span, value: u8, stream: Stream) -> Result<()>;
    /// # Safety
    /// As for `fill`, and as many bytes are readable at `from`.
    unsafe fn copy(&self, to: Span, from: Address, stream: Stream) -> Result<()>;

    /// Fills part of a block that the program has no right to, and waits for that.
    ///
    /// This and `peek` trust `span`, so `clippy.toml` confines them to callers that give their reason.
    fn paint(&self, span: Span, value: u8, stream: Stream) -> Result<()> {
        // SAFETY: the block is the library's, and the work is done before it can be given to anyone.
        unsafe { self.fill(span, value, stream) }.and_then(|()| self.synchronize_stream(stream))
    }

    /// Reads part of a block that the library holds.
    fn peek(&self, span: Span, stream: Stream) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(span.len).map_err(|_| records::shortage())?;
        bytes.resize(span.len, 0);
        let to = Span { start: Address(bytes.as_mut_ptr() as usize), len: span.len };
        // SAFETY: the block is the library's, and a copy to pageable memory is done when the call returns.
        unsafe { self.copy(to, span.start, stream) }
            .and_then(|()| self.synchronize_stream(stream))
            .map(|()| bytes)
    }
}

/// The result of giving something up: a failure returns it to the caller, so that nothing is lost.
pub type Refusable<T, Outcome = ()> = std::result::Result<Outcome, (T, Error)>;
