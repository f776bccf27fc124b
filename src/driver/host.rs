//! The host backend: one device made of ordinary memory, whose work is always finished.

use super::{
    Activity, Allocation, CaptureId, ComputeMode, ContextHandle, DeviceFacts, DeviceId, Driver, Event,
    Mapping, Memory, Refusable, Reservation, Stream, StreamId, StreamState, Timing,
};
use crate::error::{Cause, Error, Result, fail};
use crate::units::{ALIGNMENT, Address, Bytes, MIB, Span};
use std::ffi::c_void;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub struct Host;

const CONTEXT: ContextHandle = ContextHandle(1);
const UNBACKED: i32 = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;

/// The machine's memory.
pub fn physical_bytes() -> usize {
    // SAFETY: `sysconf` has no preconditions.
    unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) as usize * libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// Memory from the C allocator. Only `new` makes one, so `free` cannot be given anything else.
pub struct CpuBlock(Span);

impl CpuBlock {
    pub fn new(bytes: usize, alignment: usize) -> Result<Self> {
        let mut pointer = std::ptr::null_mut();
        // SAFETY: `pointer` is writable, and a bad alignment is an error, not undefined.
        if unsafe { libc::posix_memalign(&mut pointer, alignment, bytes.max(1)) } != 0 {
            fail!(OutOfMemory, "out of host memory: the system refused {}", Bytes(bytes));
        }
        Ok(Self(Span { start: Address(pointer as usize), len: bytes }))
    }

    pub fn span(&self) -> Span {
        self.0
    }

    pub fn free(self) {
        // SAFETY: the block came from `posix_memalign`, and is consumed here.
        unsafe { libc::free(raw(self.0.start)) }
    }
}

fn raw(address: Address) -> *mut c_void {
    address.0 as *mut c_void
}

fn refused(call: &str) -> Error {
    Error::new(Cause::OutOfMemory, format!("{call} failed: {}", std::io::Error::last_os_error()))
}

impl Driver for Host {
    fn device_count(&self) -> i32 {
        1
    }

    fn facts(&self, _: DeviceId) -> Result<DeviceFacts> {
        Ok(DeviceFacts {
            name: "host".into(),
            capability: (0, 0),
            double_precision: true,
            mode: ComputeMode::Shared,
        })
    }

    fn total_bytes(&self, _: DeviceId) -> Result<usize> {
        Ok(physical_bytes())
    }

    fn free_bytes(&self) -> Result<usize> {
        let report = std::fs::read_to_string("/proc/meminfo").unwrap_or_default();
        let line = report.lines().find_map(|line| line.strip_prefix("MemAvailable:"));
        let kib = line.and_then(|line| line.trim_end_matches("kB").trim().parse::<usize>().ok());
        Ok(kib.map_or_else(physical_bytes, |kib| kib << 10))
    }

    fn current_context(&self) -> Result<Option<ContextHandle>> {
        Ok(Some(CONTEXT))
    }

    fn current_device(&self) -> Result<DeviceId> {
        Ok(DeviceId(0))
    }

    fn is_inactive_context(&self, _: &Error) -> bool {
        false
    }

    fn primary_context(&self, _: DeviceId) -> Result<ContextHandle> {
        Ok(CONTEXT)
    }

    fn release_primary_context(&self, _: DeviceId) {}

    fn active_primary_context(&self, _: DeviceId) -> Result<Option<ContextHandle>> {
        Ok(Some(CONTEXT))
    }

    fn bind_context(&self, _: ContextHandle) -> Result<()> {
        Ok(())
    }

    fn push_context(&self, _: ContextHandle) -> Result<()> {
        Ok(())
    }

    fn pop_context(&self) {}

    fn synchronize_context(&self) -> Result<()> {
        Ok(())
    }

    fn order_context(&self, _: ContextHandle, _: &Event) -> Result<bool> {
        Ok(true)
    }

    fn allocate(&self, _: Memory, bytes: usize) -> Result<Allocation> {
        CpuBlock::new(bytes, ALIGNMENT).map(|block| Allocation(block.0, None))
    }

    fn free(&self, _: Memory, allocation: Allocation) -> Refusable<Allocation> {
        CpuBlock(allocation.0).free();
        Ok(())
    }

    fn allocate_on(&self, _: Stream, bytes: usize) -> Result<Allocation> {
        self.allocate(Memory::Device, bytes)
    }

    fn free_on(&self, _: Stream, allocation: Allocation) -> Refusable<Allocation, Option<Allocation>> {
        Ok(Some(allocation))
    }

    fn is_intact(&self, _: &Allocation) -> Result<bool> {
        Ok(true)
    }

    fn time_in(&self, _: Activity) -> Timing {
        Timing::default()
    }

    fn granule(&self, _: DeviceId) -> Result<Option<usize>> {
        Ok(Some(2 * MIB))
    }

    fn reserve(&self, bytes: usize, _: usize) -> Result<Reservation> {
        // SAFETY: a new anonymous mapping at an address of the kernel's choice affects nothing else.
        match unsafe { libc::mmap(std::ptr::null_mut(), bytes, libc::PROT_NONE, UNBACKED, -1, 0) } {
            libc::MAP_FAILED => Err(refused("mmap")),
            start => Ok(Reservation(Span { start: Address(start as usize), len: bytes })),
        }
    }

    fn unreserve(&self, Reservation(span): Reservation) {
        // SAFETY: the range came from `reserve`, and is consumed here.
        unsafe { libc::munmap(raw(span.start), span.len) };
    }

    fn map(&self, _: DeviceId, span: Span) -> Result<Mapping> {
        Ok(Mapping(span))
    }

    fn grant_access(&self, _: DeviceId, span: Span) -> Result<()> {
        // SAFETY: widening the access to pages takes nothing from anyone.
        match unsafe { libc::mprotect(raw(span.start), span.len, libc::PROT_READ | libc::PROT_WRITE) } {
            0 => Ok(()),
            _ => Err(refused("mprotect")),
        }
    }

    fn unmap(&self, mapping: Mapping) -> Refusable<Mapping> {
        let Span { start, len } = mapping.0;
        // SAFETY: the pages lie in one of our reservations, and their only owner is consumed here.
        match unsafe { libc::mmap(raw(start), len, libc::PROT_NONE, UNBACKED | libc::MAP_FIXED, -1, 0) } {
            libc::MAP_FAILED => Err((mapping, refused("mmap"))),
            _ => Ok(()),
        }
    }

    /// A handle is never read here: it only tells streams apart.
    fn stream_state(&self, stream: Stream) -> Result<StreamState> {
        Ok(StreamState::Running(StreamId(stream.0 as u64)))
    }

    fn stream_context(&self, _: Stream) -> Result<ContextHandle> {
        Ok(CONTEXT)
    }

    fn capture_id(&self, _: Stream) -> Result<CaptureId> {
        fail!(Internal, "the host backend has no graph capture")
    }

    fn watch_graph(&self, stream: Stream, _: Arc<AtomicBool>) -> Result<()> {
        self.capture_id(stream).map(drop)
    }

    fn create_stream(&self) -> Result<Stream> {
        Ok(Stream::LEGACY)
    }

    fn synchronize_stream(&self, _: Stream) -> Result<()> {
        Ok(())
    }

    fn create_event(&self) -> Result<Event> {
        Ok(Event(0))
    }

    fn destroy_event(&self, _: Event) {}

    fn record_event(&self, _: &Event, _: Stream) -> Result<()> {
        Ok(())
    }

    fn is_event_done(&self, _: &Event) -> Result<bool> {
        Ok(true)
    }

    fn synchronize_event(&self, _: &Event) -> Result<()> {
        Ok(())
    }

    fn wait_for_event(&self, _: Stream, _: &Event) -> Result<()> {
        Ok(())
    }

    unsafe fn fill(&self, span: Span, value: u8, _: Stream) -> Result<()> {
        // SAFETY: the caller vouches for the range.
        unsafe { raw(span.start).cast::<u8>().write_bytes(value, span.len) };
        Ok(())
    }

    unsafe fn copy(&self, to: Span, from: Address, _: Stream) -> Result<()> {
        // SAFETY: the caller vouches for both ranges, and `copy_from` allows them to overlap.
        unsafe { raw(to.start).cast::<u8>().copy_from(raw(from).cast(), to.len) };
        Ok(())
    }
}
