//! One life of a CUDA context: making it current, waiting for it, and noticing its end.

use super::account::Account;
use super::hold::Graph;
use crate::driver::{Allocation, CaptureId, ContextHandle, DeviceId, Driver, Event, Memory, Stream};
use crate::error::{Result, unless_full};
use crate::sync::Mutex;
use crate::units::ALIGNMENT;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed, Ordering::SeqCst};

pub struct Context {
    pub driver: &'static dyn Driver,
    pub handle: ContextHandle,
    pub device: DeviceId,
    /// The device's.
    pub account: Arc<Account>,
    /// A tiny block that dies with the context. Its id can be checked on any driver, from any thread, and
    /// without touching a handle that may dangle. It also keeps the spare's page, which makes the spare cheap.
    sentinel: Allocation,
    /// A tiny block to free in place of the caller's.
    spare: Mutex<Option<Allocation>>,
    /// For the library's own work, which must neither wait for the program's nor harm its captures.
    side_stream: Mutex<Option<Stream>>,
    ended: AtomicBool,
    waits_begun: AtomicU64,
    waits_done: AtomicU64,
    unused_events: Mutex<Vec<Event>>,
    graphs: Mutex<Vec<(CaptureId, Graph)>>,
}

/// Keeps a context current.
#[must_use]
pub struct Entered(Option<&'static dyn Driver>);

impl Drop for Entered {
    fn drop(&mut self) {
        if let Some(driver) = self.0 {
            driver.pop_context();
        }
    }
}

/// Stands for the first wait that begins after it was taken.
#[derive(Clone, Copy)]
pub struct Ticket(u64);

impl Context {
    pub fn enter_handle(driver: &'static dyn Driver, handle: ContextHandle) -> Result<Entered> {
        if driver.current_context()? == Some(handle) {
            return Ok(Entered(None));
        }
        driver.push_context(handle).map(|()| Entered(Some(driver)))
    }

    /// `handle` must be current.
    pub fn open(
        driver: &'static dyn Driver,
        handle: ContextHandle,
        device: DeviceId,
        account: Arc<Account>,
    ) -> Result<Self> {
        let sentinel = driver.allocate(Memory::Device, ALIGNMENT)?;
        Ok(Self {
            driver,
            handle,
            device,
            account,
            sentinel,
            side_stream: Mutex::default(),
            spare: Mutex::new(driver.allocate(Memory::Device, ALIGNMENT).ok()),
            ended: AtomicBool::new(false),
            waits_begun: AtomicU64::new(0),
            waits_done: AtomicU64::new(0),
            unused_events: Mutex::default(),
            graphs: Mutex::default(),
        })
    }

    pub fn enter(&self) -> Result<Entered> {
        Self::enter_handle(self.driver, self.handle)
    }

    /// Whether the context has been reset or destroyed.
    pub fn has_ended(&self) -> Result<bool> {
        if !self.is_known_ended() && !self.driver.is_intact(&self.sentinel)? {
            self.ended.store(true, Relaxed);
        }
        Ok(self.is_known_ended())
    }

    pub fn is_known_ended(&self) -> bool {
        self.ended.load(Relaxed)
    }

    /// Waits for all of the context's work, exactly as `cudaFree` does.
    ///
    /// `cuCtxSynchronize` would break any thread's graph capture and a real free does not, so this really frees
    /// a tiny block. Only on a device too full for one does it fall back.
    pub fn wait(&self) -> Result<()> {
        let _current = self.enter()?;
        let serial = self.waits_begun.fetch_add(1, SeqCst) + 1;
        let spare = self.spare.lock().take();
        let spare = if spare.is_some() {
            spare
        } else {
            unless_full(self.driver.allocate(Memory::Device, ALIGNMENT))?
        };
        match spare {
            Some(spare) => self.driver.free(Memory::Device, spare).map_err(|(spare, error)| {
                self.spare.lock().get_or_insert(spare);
                error
            })?,
            None => self.driver.synchronize_context()?,
        }
        self.waits_done.fetch_max(serial, SeqCst);

        // Taking the place back at once keeps a caller's block from filling the sentinel's page.
        if let Some(mut spare) = self.spare.try_lock()
            && spare.is_none()
        {
            *spare = self.driver.allocate(Memory::Device, ALIGNMENT).ok();
        }
        Ok(())
    }

    /// Orders all later work after the work so far, without waiting. No capture may be open. False if it cannot.
    pub fn order(&self) -> Result<bool> {
        let _current = self.enter()?;
        let event = self.take_event()?;
        let ordered = self.driver.order_context(self.handle, &event);
        self.return_event(event);
        ordered
    }

    /// The context must be current.
    pub fn side_stream(&self) -> Result<Stream> {
        let mut stream = self.side_stream.lock();
        stream.map_or_else(|| self.driver.create_stream().map(|made| *stream.insert(made)), Ok)
    }

    pub fn ticket(&self) -> Ticket {
        Ticket(self.waits_begun.load(SeqCst) + 1)
    }

    pub fn has_waited_since(&self, ticket: Ticket) -> bool {
        self.waits_done.load(SeqCst) >= ticket.0
    }

    /// The context must be current.
    pub(super) fn take_event(&self) -> Result<Event> {
        let unused = self.unused_events.lock().pop();
        unused.map_or_else(|| self.driver.create_event(), Ok)
    }

    /// Without the host memory to list it, the event is left to end with the context.
    pub(super) fn return_event(&self, event: Event) {
        let mut unused = self.unused_events.lock();
        if unused.try_reserve(1).is_ok() {
            unused.push(event);
        }
    }

    pub(super) fn record(&self, event: &Event, stream: Stream) -> Result<()> {
        self.driver.record_event(event, stream).inspect(|()| self.account.count_event())
    }

    /// The graph that `stream` is capturing. The context must be current.
    pub fn graph(&self, stream: Stream) -> Result<(CaptureId, Graph)> {
        let id = self.driver.capture_id(stream)?;
        let mut graphs = self.graphs.lock();
        if let Some(known) = graphs.iter().rfind(|(known, _)| *known == id) {
            return Ok(known.clone());
        }
        let graph = Graph::watch(self.driver, stream)?;
        graphs.retain(|(_, graph)| !graph.is_released());
        graphs.push((id, graph.clone()));
        Ok((id, graph))
    }
}
