//! One life of a CUDA context: making it current, waiting for it, and noticing its end.

use super::account::Account;
use super::graph::{Graph, Inbox};
use super::primary::Primary;
use super::visits::{Visit, Visits};
use super::wait::{Ticket, Waits};
use super::{captures, streams};
use crate::driver::{
    Allocation, CaptureId, Condition, ContextHandle, DeviceId, Driver, Event, Memory, Refusable, Stream,
};
use crate::error::Result;
use crate::sync::Mutex;
use crate::units::{ALIGNMENT, Address, MIB};
use once_cell::sync::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed, Ordering::SeqCst};

/// The driver allocates and frees a block up to this size in 2 µs, on a page that it has. A larger one takes 60.
const CHEAP_TO_FREE: usize = MIB;

pub struct Context {
    pub driver: &'static dyn Driver,
    pub handle: ContextHandle,
    pub device: DeviceId,
    /// The device's.
    pub account: Arc<Account>,
    /// Whether it is the context that the CUDA runtime uses. Green contexts are shares of that one.
    pub is_primary: bool,
    /// Whether the device pages managed memory in as it is used.
    pub pages_on_demand: bool,
    /// What others had of the card when the context first allocated managed memory.
    use_before_managed: OnceCell<usize>,
    /// A tiny block that dies with the context. Its id can be checked on any driver, from any thread, and
    /// without touching a handle that may dangle. It also keeps the spare's page, which makes the spare cheap.
    sentinel: Allocation,
    waits: Waits,
    pub visits: Arc<Visits>,
    /// The driver has what was freed in a stream's order only after a wait. This one covers every such free so far,
    /// and the program's own, where a deferred free has stood in for the wait.
    wait_for_frees: Mutex<Option<Ticket>>,
    /// For the library's own work, which must neither wait for the program's nor harm its captures.
    side_stream: OnceCell<Stream>,
    /// Whether blocks have been freed on the side stream since it was last waited for.
    has_queued_evictions: AtomicBool,
    ended: AtomicBool,
    unused_events: Mutex<Vec<Event>>,
    graphs: Mutex<BTreeMap<CaptureId, Graph>>,
    released_graphs: Inbox,
}

/// Keeps a context current.
#[must_use]
pub struct Entered(Option<&'static dyn Driver>);

impl Entered {
    #[inline]
    pub fn new(driver: &'static dyn Driver, handle: ContextHandle) -> Result<Self> {
        if driver.current_context()? == Some(handle) {
            return Ok(Self(None));
        }
        driver.push_context(handle).map(|()| Self(Some(driver)))
    }
}

impl Drop for Entered {
    #[inline]
    fn drop(&mut self) {
        if let Some(driver) = self.0 {
            driver.pop_context();
        }
    }
}

impl Context {
    /// `handle` must be current. `primary` is the device's.
    pub fn open(
        driver: &'static dyn Driver,
        handle: ContextHandle,
        device: DeviceId,
        account: Arc<Account>,
        primary: &Primary,
    ) -> Result<Self> {
        let is_primary = primary.handle(driver, device)? == Some(handle);
        let pages_on_demand = driver.pages_on_demand(device)?;
        let sentinel = driver.allocate(Memory::Device, ALIGNMENT)?;
        Ok(Self {
            driver,
            handle,
            device,
            account,
            is_primary,
            pages_on_demand,
            use_before_managed: OnceCell::new(),
            sentinel,
            waits: Waits::new(driver.allocate(Memory::Device, ALIGNMENT).ok()),
            visits: if is_primary { Arc::clone(&primary.visits) } else { Arc::default() },
            wait_for_frees: Mutex::new(None),
            side_stream: OnceCell::new(),
            has_queued_evictions: AtomicBool::new(false),
            ended: AtomicBool::new(false),
            unused_events: Mutex::default(),
            graphs: Mutex::default(),
            released_graphs: Inbox::default(),
        })
    }

    /// Makes the context current. One of its green contexts stays current instead, since it has the same memory, and
    /// the handle of a default stream must go on meaning that context's.
    pub fn enter(&self) -> Result<Entered> {
        let Some(current) = self.driver.current_context()? else { return self.push() };
        let is_own_green = || {
            self.is_primary
                && self.driver.is_green(Stream::LEGACY)
                && self.driver.current_device().ok() == Some(self.device)
        };
        if current == self.handle || is_own_green() { Ok(Entered(None)) } else { self.push() }
    }

    fn push(&self) -> Result<Entered> {
        self.driver.push_context(self.handle).map(|()| Entered(Some(self.driver)))
    }

    /// Makes this very context current, for a wait that must cover it all, or to make what must last as long as it.
    #[inline]
    pub fn enter_exactly(&self) -> Result<Entered> {
        Entered::new(self.driver, self.handle)
    }

    /// Whether the context has been reset or destroyed.
    pub fn has_ended(&self) -> Result<bool> {
        if !self.is_known_ended() && self.driver.condition(self.sentinel.identity())? == Condition::Gone {
            self.ended.store(true, Relaxed);
        }
        Ok(self.is_known_ended())
    }

    #[inline]
    pub fn is_known_ended(&self) -> bool {
        self.ended.load(Relaxed)
    }

    /// Call it before managed memory is allocated, with the context current.
    pub fn note_use_before_managed(&self) {
        let _ = self
            .use_before_managed
            .get_or_try_init(|| self.driver.free_bytes().map(|free| self.others_use(free)));
    }

    /// How much of the card managed memory takes while the driver has `free` bytes. The driver does not say, so this is
    /// how far the use that is not the library's has grown since there was none.
    pub fn managed_on_card(&self, free: usize) -> usize {
        self.use_before_managed.get().map_or(0, |&before| self.others_use(free).saturating_sub(before))
    }

    fn others_use(&self, free: usize) -> usize {
        self.account.capacity().saturating_sub(free + self.account.held())
    }

    /// For work in a context that need not be the caller's. It waits for a call that may end the context to return, and
    /// is `None` if the context has ended. Hold no pool's lock.
    pub fn visit(&self) -> Option<Visit<'_>> {
        self.visit_at_once().or_else(|| self.visits.begin()).filter(|_| !self.is_known_ended())
    }

    /// As `visit`, but `None` where that would wait.
    pub fn try_visit(&self) -> Option<Visit<'_>> {
        self.visit_at_once().filter(|_| !self.is_known_ended())
    }

    fn visit_at_once(&self) -> Option<Visit<'_>> {
        let is_current = || self.driver.current_context().ok() == Some(Some(self.handle));
        self.visits.try_begin().or_else(|| is_current().then_some(Visit::INVITED))
    }

    /// As `wait`, for a context that need not be the caller's.
    pub fn wait_unless_ended(&self) -> Result<()> {
        match self.visit() {
            Some(_visit) if !self.has_ended()? => self.wait(),
            _ => Ok(()),
        }
    }

    /// An address that stays allocated for as long as the context lives.
    pub fn sentinel_address(&self) -> Address {
        self.sentinel.span().start
    }

    /// Waits for all of the context's work, as `cudaFree` does, and harms no capture.
    #[inline]
    pub fn wait(&self) -> Result<()> {
        // A real free may also wait for the peers that have the memory mapped, and only another would do the same.
        if self.account.has_peers() {
            return self.wait_by_freeing();
        }
        let _current = self.enter_exactly()?;
        self.waits.wait(self.driver)
    }

    /// As `wait`, for the program's free of a block of `len` bytes, which is to be no slower than the driver's.
    #[inline]
    pub fn wait_to_free(&self, len: usize) -> Result<()> {
        if len <= CHEAP_TO_FREE && streams::are_many() { self.wait_by_freeing() } else { self.wait() }
    }

    fn wait_by_freeing(&self) -> Result<()> {
        let _current = self.enter_exactly()?;
        self.waits.wait_by_freeing(self.driver)
    }

    /// Orders all later work after the work so far. Where that cannot be done, it waits instead.
    pub fn order_or_wait(&self) -> Result<()> {
        let order = || {
            let _current = self.enter_exactly()?;
            let event = self.take_event()?;
            let ordered = self.driver.order_context(self.handle, &event);
            self.return_event(event);
            ordered
        };
        if self.driver.can_order_context() && matches!(captures::if_none_is_reported(order), Some(Ok(()))) {
            self.owe_wait();
            return Ok(());
        }
        self.wait()
    }

    pub fn ticket(&self) -> Ticket {
        self.waits.ticket()
    }

    /// Notes that a real free of one of the context's device blocks has begun and ended since the ticket was taken.
    pub fn note_wait_since(&self, ticket: Ticket) {
        self.waits.note_served(ticket);
    }

    /// Whether the work that the context had when the ticket was taken is known to be over.
    pub fn has_waited_since(&self, ticket: Ticket) -> bool {
        self.waits.is_served(ticket) || self.is_known_ended()
    }

    /// As `Driver::free_on`. Whoever frees on the side stream waits for it, or notes that they have not.
    pub fn free_on(&self, stream: Stream, block: Allocation) -> Refusable<Allocation, Option<Allocation>> {
        let left = self.driver.free_on(stream, block)?;
        if left.is_none() && self.side_stream.get() != Some(&stream) {
            self.owe_wait();
        }
        Ok(left)
    }

    /// Call it after the driver may have been given a block in the order of one of this context's streams.
    pub fn owe_wait(&self) {
        let mut wait = self.wait_for_frees.lock();
        *wait = Some(self.ticket());
    }

    /// Whether a wait could bring the driver a block that it has been given, or end the last launch of a destroyed graph.
    pub fn has_frees_under_way(&self) -> bool {
        self.wait_for_frees.lock().is_some_and(|ticket| !self.has_waited_since(ticket))
            || self.graphs.lock().values().any(|graph| !graph.is_released())
    }

    /// Call it after frees on the side stream that the caller does not wait for. The next to need the memory does.
    pub fn note_queued_evictions(&self) {
        self.has_queued_evictions.store(true, SeqCst);
        self.owe_wait();
    }

    /// This makes no driver call.
    pub fn has_queued_evictions(&self) -> bool {
        self.has_queued_evictions.load(SeqCst) && !self.is_known_ended()
    }

    pub fn wait_for_side_stream(&self) -> Result<()> {
        self.has_queued_evictions.store(false, SeqCst);
        self.side_stream.get().map_or(Ok(()), |&stream| self.driver.synchronize_stream(stream))
    }

    pub fn side_stream(&self) -> Result<Stream> {
        let create = || {
            let _current = self.enter_exactly()?;
            self.driver.create_stream()
        };
        self.side_stream.get_or_try_init(create).copied()
    }

    pub fn has_side_stream(&self) -> bool {
        self.side_stream.get().is_some()
    }

    pub fn take_event(&self) -> Result<Event> {
        if let Some(event) = self.unused_events.lock().pop() {
            return Ok(event);
        }
        let _current = self.enter_exactly()?;
        self.driver.create_event()
    }

    /// Without the host memory to list it, the event is left to end with the context.
    pub fn return_event(&self, event: Event) {
        let mut unused = self.unused_events.lock();
        if unused.try_reserve(1).is_ok() {
            unused.push(event);
        }
    }

    /// The context must be current.
    pub fn record(&self, event: &Event, stream: Stream) -> Result<()> {
        self.driver.record_event(event, stream).inspect(|()| self.account.count_event())
    }

    /// The graph that `stream` is capturing. The context must be current.
    pub fn graph(&self, stream: Stream) -> Result<Graph> {
        let id = self.driver.capture_id(stream)?;
        let mut graphs = self.graphs.lock();
        for released in self.released_graphs.take_released() {
            graphs.remove(&released);
        }
        if let Some(known) = graphs.get(&id) {
            return Ok(known.clone());
        }
        let graph = Graph::of_capture(self.driver, stream, id)?;
        self.released_graphs.watch(&graph);
        graphs.insert(id, graph.clone());
        Ok(graph)
    }
}
