//! What the pools need from a driver.

use super::facts::DeviceFacts;
use super::handles::{CaptureId, ContextHandle, DeviceId, Event, Stream, StreamState};
use super::memory::{Allocation, Condition, HostMemory, Identity, Mapping, Memory, Refusable, Reservation};
use super::timing::{Activity, Timing};
use crate::error::{Error, Result, fail};
use crate::os::heap;
use crate::units::{Address, Span};
use std::time::Duration;

/// What runs, on a thread of the driver's, once a graph is gone. It may make no driver call.
pub type OnRelease = Box<dyn FnOnce() + Send>;

/// A driver. Calls act on the current context, and none harms a graph capture unless it says so.
pub trait Driver: Send + Sync {
    fn device_count(&self) -> i32;
    fn facts(&self, device: DeviceId) -> Result<DeviceFacts>;
    /// What other processes know the device by. `None` if it has no such name.
    fn uuid(&self, _device: DeviceId) -> Option<[u8; 16]> {
        None
    }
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
    fn can_access_peer(&self, _user: DeviceId, _owner: DeviceId) -> Result<bool> {
        Ok(false)
    }
    /// Lets the current context use `owner`'s whole allocations. It is no error if it can already.
    fn enable_peer_access(&self, _owner: ContextHandle) -> Result<()> {
        Ok(())
    }
    /// Waits for all of the context's work. This breaks every open capture.
    fn synchronize_context(&self) -> Result<()>;
    /// Whether the driver has `order_context`.
    fn can_order_context(&self) -> bool;
    /// Orders all of the context's later work after its work so far, and does not wait. This too breaks every open
    /// capture.
    fn order_context(&self, context: ContextHandle, event: &Event) -> Result<()>;
    /// The first half of `order_context`: puts `event` behind all of the context's work, and orders nothing.
    fn record_context(&self, _context: ContextHandle, _event: &Event) -> Result<()> {
        Ok(())
    }
    /// Waits for all of the context's work by really freeing a tiny block, which no capture minds. It frees `spare` if
    /// there is one, and leaves a new one there if it can.
    fn wait_by_freeing(&self, spare: &mut Option<Allocation>) -> Result<()>;
    /// Whether the stream's work runs in a green context, which is a share of a primary context.
    fn is_green(&self, _stream: Stream) -> bool {
        false
    }

    /// The size of the pages into which small device blocks are packed. A page stays taken while it has any block.
    fn shared_page_bytes(&self) -> Option<usize> {
        None
    }
    fn allocate(&self, memory: Memory, bytes: usize) -> Result<Allocation>;
    /// Waits for all of the context's work, unless the memory is `AnyPinned`, then frees. A failure hands the allocation back.
    fn free(&self, memory: Memory, allocation: Allocation) -> Refusable<Allocation>;
    /// The driver's own stream-ordered allocation, or a plain one where it has none.
    fn allocate_on(&self, stream: Stream, bytes: usize) -> Result<Allocation>;
    /// The driver's own stream-ordered free, which takes no context. Where it has none, this waits for the stream and
    /// hands the allocation back for `free`.
    fn free_on(&self, stream: Stream, allocation: Allocation) -> Refusable<Allocation, Option<Allocation>>;
    /// Whether `free_on` can stand in for `free`: it does not wait, and no other library is watching for `free`.
    fn can_free_in_order(&self, _device: DeviceId) -> bool {
        true
    }
    /// Gives the system what a context that has ended left behind.
    fn clean_up_after_context(&self) {}
    /// It takes no context.
    fn condition(&self, allocation: Identity) -> Result<Condition>;
    /// Brings about `Condition::Synchronous`, or undoes it.
    fn set_synchronous(&self, _allocation: Identity, _is_on: bool) -> Result<()> {
        Ok(())
    }
    /// Whether the device pages managed memory in as it is used. On others every launch moves every block, even an
    /// idle one.
    fn pages_on_demand(&self, _device: DeviceId) -> Result<bool> {
        Ok(true)
    }
    /// Takes all advice off a whole managed block.
    fn clear_advice(&self, _block: Span) -> Result<()> {
        Ok(())
    }
    /// Opens a whole managed block to every stream. `idle` is a stream without work.
    fn attach_globally(&self, _block: Span, _idle: Stream) -> Result<()> {
        Ok(())
    }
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
    fn map(&self, device: DeviceId, within: &Reservation, span: Span) -> Result<Mapping>;
    fn grant_access(&self, device: DeviceId, within: &Reservation, span: Span) -> Result<()>;
    /// Does not wait: the caller knows that no work uses the memory.
    fn unmap(&self, mapping: Mapping) -> Refusable<Mapping>;

    /// Whether the device's kernels can use `HostMemory`. The next three are for such a device.
    fn reaches_host_memory(&self, _device: DeviceId) -> bool {
        false
    }
    fn create_host_memory(&self, _device: DeviceId, _len: usize) -> Result<HostMemory> {
        fail!(Driver, "this backend cannot map host memory")
    }
    /// As `map`. The memory outlives the mapping.
    fn map_host_memory(&self, _memory: &HostMemory, _within: &Reservation, _at: Address) -> Result<Mapping> {
        fail!(Driver, "this backend cannot map host memory")
    }
    fn release_host_memory(&self, _memory: HostMemory) {}

    fn stream_state(&self, stream: Stream) -> Result<StreamState>;
    fn stream_context(&self, stream: Stream) -> Result<ContextHandle>;
    fn capture_id(&self, stream: Stream) -> Result<CaptureId>;
    /// Runs `on_release` once the graph that `stream` is capturing, its executables and their launches are gone.
    fn watch_graph(&self, stream: Stream, on_release: OnRelease) -> Result<()>;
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

    /// Fills `span`, and waits for that.
    ///
    /// # Safety
    /// `span` is writable memory that nothing else is using.
    unsafe fn paint(&self, span: Span, value: u8, stream: Stream) -> Result<()> {
        // SAFETY: the caller vouches for the memory, and the work is done before this returns.
        unsafe { self.fill(span, value, stream) }?;
        self.synchronize_stream(stream)
    }

    /// Copies `span` to the host.
    ///
    /// # Safety
    /// `span` is readable memory.
    unsafe fn peek(&self, span: Span, stream: Stream) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(span.len).map_err(|_| heap::shortage())?;
        bytes.resize(span.len, 0);
        let to = Span { start: Address(bytes.as_mut_ptr() as usize), len: span.len };
        // SAFETY: the caller vouches for the source, and a copy to pageable memory is done when the call returns.
        unsafe { self.copy(to, span.start, stream) }?;
        self.synchronize_stream(stream)?;
        Ok(bytes)
    }
}
