//! An account, and what it allows the pools to hold.

use crate::config::Caps;
use crate::device::counters::SharedCounters;
use crate::device::departures::Departures;
use crate::device::ledger::Ledger;
use crate::device::reserve::Reserve;
use crate::device::turns::Turns;
use crate::driver::DeviceId;
use crate::error::{Result, fail};
use crate::sync::{Mutex, ReadMostly};
use crate::units::{Bytes, MIB};
use std::sync::atomic::{
    AtomicBool, AtomicU32, AtomicUsize, Ordering::Acquire, Ordering::Relaxed, Ordering::Release,
};

/// A plain call samples the streams' counters to keep the peaks exact, but only up to this many.
pub(super) const MOST_STREAMS_SAMPLED: usize = 8;

static HELD_HAS_CHANGED: AtomicBool = AtomicBool::new(false);

/// Whether any account has had memory from the driver, or given some back, since this was last true.
#[inline]
pub fn take_change_of_held() -> bool {
    HELD_HAS_CHANGED.load(Relaxed) && HELD_HAS_CHANGED.swap(false, Acquire)
}

/// One kind of memory: a device's, or the process's pinned, managed or CPU memory.
pub struct Account {
    capacity: usize,
    reserve: Option<Reserve>,
    caps: ReadMostly<Caps>,
    /// Changes with the caps, so that a pool can tell when what it has worked out from them is stale.
    caps_version: AtomicUsize,
    /// The parts of the caps that every call reads.
    limit: AtomicUsize,
    cache_after: AtomicU32,
    pub(super) held: AtomicUsize,
    pub(super) events: AtomicUsize,
    pub(super) shared: SharedCounters,
    pub(super) peak_live: AtomicUsize,
    pub(super) peak_idle: AtomicUsize,
    /// What debugging keeps, which is live to the pools and not to the program.
    pub(super) hidden: AtomicUsize,
    pub(super) stream_count: AtomicUsize,
    /// The streams' live and idle bytes at the last sample.
    pub(super) live_in_streams: AtomicUsize,
    pub(super) idle_in_streams: AtomicUsize,
    has_peers: AtomicBool,
    pub turns: Turns,
    pub departures: Departures,
    pub(super) ledger: Mutex<Ledger>,
}

/// Bytes set aside for a driver call. Dropping it gives them back.
#[must_use]
pub struct Charge<'a> {
    account: &'a Account,
    bytes: usize,
}

impl Account {
    pub fn new(capacity: usize, caps: Caps) -> Self {
        Self {
            capacity,
            reserve: None,
            caps: ReadMostly::new(caps),
            caps_version: AtomicUsize::default(),
            limit: AtomicUsize::new(caps.limit.of(capacity)),
            cache_after: AtomicU32::new(caps.cache_after),
            held: AtomicUsize::default(),
            events: AtomicUsize::default(),
            shared: SharedCounters::default(),
            peak_live: AtomicUsize::default(),
            peak_idle: AtomicUsize::default(),
            hidden: AtomicUsize::default(),
            stream_count: AtomicUsize::default(),
            live_in_streams: AtomicUsize::default(),
            idle_in_streams: AtomicUsize::default(),
            has_peers: AtomicBool::default(),
            turns: Turns::new(),
            departures: Departures::default(),
            ledger: Mutex::default(),
        }
    }

    pub(in crate::device) fn with_reserve(self, reserve: Option<Reserve>) -> Self {
        Self { reserve, ..self }
    }

    /// How much of what is free is left to the driver.
    pub fn reserved(&self) -> usize {
        self.reserve.map_or(0, |reserve| reserve.bytes)
    }

    /// How much of this memory exists.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    pub fn caps(&self) -> Caps {
        *self.caps.read()
    }

    #[inline]
    pub fn caps_version(&self) -> usize {
        self.caps_version.load(Relaxed)
    }

    pub fn set_caps(&self, caps: Caps) {
        let ledger = self.ledger.lock();
        if std::mem::replace(&mut *self.caps.write(), caps) != caps {
            self.limit.store(caps.limit.of(self.capacity), Relaxed);
            self.cache_after.store(caps.cache_after, Relaxed);
            self.caps_version.fetch_add(1, Relaxed);
            self.sound_alarms(&ledger);
        }
    }

    #[inline]
    pub fn limit(&self) -> usize {
        self.limit.load(Relaxed)
    }

    #[inline]
    pub fn cache_after(&self) -> u32 {
        self.cache_after.load(Relaxed)
    }

    /// The largest request that could ever succeed.
    pub fn ceiling(&self) -> usize {
        self.limit().min(self.capacity)
    }

    pub fn idle_limit(&self) -> usize {
        self.caps().idle_limit.of(self.capacity)
    }

    pub fn held(&self) -> usize {
        self.held.load(Relaxed)
    }

    pub fn idle(&self) -> usize {
        self.shared.idle.load(Relaxed) + self.ledger.lock().idle_in_streams()
    }

    /// As `idle`, without the streams' part and without a lock.
    #[inline]
    pub fn idle_in_caches(&self) -> usize {
        self.shared.idle.load(Relaxed)
    }

    /// Whether at least `bytes` may be idle. This waits for no lock, and walks no more than a few streams.
    #[inline]
    pub fn has_idle(&self, bytes: usize) -> bool {
        self.held() >= bytes
            && self
                .recent(&self.idle_in_streams)
                .is_none_or(|idle| self.shared.idle_with_pages() + idle >= bytes)
    }

    /// As `has_idle`, for all that is held and not live.
    pub fn has_unused(&self, bytes: usize) -> bool {
        let unused = |in_streams| self.held().saturating_sub(self.shared.live.load(Relaxed) + in_streams);
        self.held() >= bytes && self.recent(&self.live_in_streams).is_none_or(|live| unused(live) >= bytes)
    }

    /// One of the sums over the streams, unless there are too many to add up at each call.
    fn recent(&self, sum: &AtomicUsize) -> Option<usize> {
        self.sample_if_cheap();
        (self.stream_count.load(Relaxed) <= MOST_STREAMS_SAMPLED).then(|| sum.load(Relaxed))
    }

    /// What the driver would gain if all idle memory went back to it.
    pub fn reclaimable(&self) -> usize {
        self.idle().saturating_add_signed(self.shared.page_correction.load(Relaxed))
    }

    /// How much more the limit allows, if the driver has `free` bytes.
    pub fn room(&self, free: usize) -> usize {
        free.saturating_sub(self.reserved()).min(self.limit().saturating_sub(self.held()))
    }

    /// For a device's account, a context on that device must be current.
    pub fn charge(&self, bytes: usize) -> Result<Charge<'_>> {
        self.reserve.map_or(Ok(()), |reserve| reserve.check(bytes))?;
        let limit = self.limit();
        let within_limit = |held: usize| held.checked_add(bytes).filter(|&sum| sum <= limit);
        match self.held.fetch_update(Relaxed, Relaxed, within_limit) {
            Ok(_) => Ok(Charge { account: self, bytes }),
            Err(_) => fail!(OutOfMemory, "{} more would pass the limit", Bytes(bytes)),
        }
    }

    /// Notes that the driver has `bytes` back, through `calls` calls.
    pub fn refund(&self, bytes: usize, calls: usize) {
        let mut ledger = self.ledger.lock();
        ledger.committed -= bytes;
        ledger.totals.driver_frees += calls;
        self.held.fetch_sub(bytes, Relaxed);
        HELD_HAS_CHANGED.store(true, Release);
    }

    /// Whether the idle memory outside the streams has grown enough that `idle_excess` is worth asking.
    #[inline]
    pub fn is_alarmed(&self) -> bool {
        self.would_alarm(0)
    }

    /// Whether `bytes` more would be too much idle memory.
    pub fn would_pass_idle_limit(&self, bytes: usize) -> bool {
        self.would_alarm(bytes) && (self.idle_excess() > 0 || self.idle() + bytes > self.idle_limit())
    }

    #[inline]
    fn would_alarm(&self, bytes: usize) -> bool {
        self.shared.idle_with_pages() + bytes > self.shared.idle_alarm.load(Relaxed)
    }

    /// How much idle memory has to go, for the idle limit or for a limit that was lowered. Also shares out what is
    /// still allowed among the alarms, so that no free needs to look again until one of them sounds.
    pub fn idle_excess(&self) -> usize {
        let ledger = self.ledger.lock();
        let shared_idle = self.shared.idle_with_pages();
        let idle = shared_idle + ledger.idle_in_streams();
        let allowed = match self.held().saturating_sub(self.limit()) {
            0 => self.idle_limit(),
            over => self.idle_limit().min(idle.saturating_sub(over)),
        };
        let spare_each = allowed.checked_sub(idle).map(|spare| spare / (ledger.streams.len() + 1));
        self.shared
            .idle_alarm
            .store(spare_each.map_or(0, |spare| shared_idle.saturating_add(spare)), Relaxed);

        let for_stream = match spare_each {
            _ if !self.is_past_a_cap() => usize::MAX,
            Some(spare) => spare,
            // What cannot be given back, because live blocks share its granules, must not alarm every free.
            None => 2 * MIB,
        };
        for stream in &ledger.streams {
            stream.idle_alarm.store(stream.idle().saturating_add(for_stream), Relaxed);
        }
        idle.saturating_sub(allowed)
    }

    /// Whether more is held than the limit or the idle limit.
    pub fn is_past_a_cap(&self) -> bool {
        self.held() > self.limit().min(self.idle_limit())
    }

    fn sound_alarms(&self, ledger: &Ledger) {
        self.shared.idle_alarm.store(0, Relaxed);
        ledger.streams.iter().for_each(|stream| stream.idle_alarm.store(0, Relaxed));
    }

    pub fn peers(&self) -> Vec<DeviceId> {
        self.ledger.lock().peers.clone()
    }

    #[inline]
    pub fn has_peers(&self) -> bool {
        self.has_peers.load(Relaxed)
    }

    pub fn add_peer(&self, peer: DeviceId) {
        self.has_peers.store(true, Relaxed);
        let peers = &mut self.ledger.lock().peers;
        if !peers.contains(&peer) {
            peers.push(peer);
        }
    }
}

impl Charge<'_> {
    /// Keeps the bytes: the driver gave them, through `calls` calls.
    pub fn commit(mut self, calls: usize) {
        let mut ledger = self.account.ledger.lock();
        ledger.committed += std::mem::take(&mut self.bytes);
        ledger.totals.driver_allocations += calls;
        ledger.totals.peak_held = ledger.totals.peak_held.max(ledger.committed);
        HELD_HAS_CHANGED.store(true, Release);
        if self.account.is_past_a_cap() {
            self.account.sound_alarms(&ledger);
        }
    }
}

impl Drop for Charge<'_> {
    fn drop(&mut self) {
        self.account.held.fetch_sub(self.bytes, Relaxed);
    }
}
