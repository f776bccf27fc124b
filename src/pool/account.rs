//! The budget and the statistics that the pools of one device share.

use super::caps::Caps;
use super::gauge::{Gauge, Level, Tally};
use crate::driver::DeviceId;
use crate::error::{Result, fail};
use crate::sync::Mutex;
use crate::units::{Bytes, MIB};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// What an account has seen.
#[derive(Clone, Copy, Debug, Default)]
pub struct Statistics {
    pub live: usize,
    pub idle: usize,
    pub held: usize,
    pub peak_live: usize,
    pub peak_idle: usize,
    pub peak_held: usize,
    pub allocations: usize,
    pub frees: usize,
    pub misses: usize,
    pub driver_allocations: usize,
    pub driver_frees: usize,
    pub events: usize,
}

impl Statistics {
    pub fn hits(&self) -> usize {
        self.allocations.saturating_sub(self.misses)
    }

    pub fn live_blocks(&self) -> usize {
        self.allocations.saturating_sub(self.frees)
    }
}

/// One kind of memory: a device's, or the process's pinned, managed or CPU memory.
pub struct Account {
    capacity: usize,
    caps: Mutex<Caps>,
    held: AtomicUsize,
    events: AtomicUsize,
    ledger: Mutex<Ledger>,
}

#[derive(Default)]
struct Ledger {
    gauges: Vec<Arc<Gauge>>,
    /// `held` without the charges that the driver may yet refuse.
    committed: usize,
    /// What debugging keeps, which is live to the pools and not to the program.
    hidden_bytes: usize,
    hidden_blocks: usize,
    /// The other devices that may use this one's memory.
    peers: Vec<DeviceId>,
    /// The peaks, the driver's calls, and the calls of gauges that have been closed.
    past: Statistics,
}

/// Bytes set aside for a driver call. Dropping it gives them back.
#[must_use]
pub struct Charge<'a> {
    account: &'a Account,
    bytes: usize,
}

impl Account {
    pub fn new(capacity: usize, caps: Caps) -> Self {
        let (held, events) = Default::default();
        Self { capacity, caps: Mutex::new(caps), held, events, ledger: Mutex::default() }
    }

    /// How much of this memory exists.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    pub fn caps(&self) -> Caps {
        *self.caps.lock()
    }

    pub fn set_caps(&self, caps: Caps) {
        *self.caps.lock() = caps;
        self.ledger.lock().sound_alarms();
    }

    pub fn limit(&self) -> usize {
        self.caps().limit.of(self.capacity)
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
        self.ledger.lock().idle()
    }

    /// How much more the limit allows, if the driver has `free` bytes.
    pub fn room(&self, free: usize) -> usize {
        free.min(self.limit().saturating_sub(self.held()))
    }

    pub fn charge(&self, bytes: usize) -> Result<Charge<'_>> {
        let limit = self.limit();
        match self
            .held
            .fetch_update(Relaxed, Relaxed, |held| held.checked_add(bytes).filter(|&sum| sum <= limit))
        {
            Ok(_) => Ok(Charge { account: self, bytes }),
            Err(_) => fail!(OutOfMemory, "{} more would pass the limit", Bytes(bytes)),
        }
    }

    /// Notes that the driver has `bytes` back, through `calls` calls.
    pub fn refund(&self, bytes: usize, calls: usize) {
        let mut ledger = self.ledger.lock();
        ledger.committed -= bytes;
        ledger.past.driver_frees += calls;
        self.held.fetch_sub(bytes, Relaxed);
    }

    /// Notes an allocation that needed the driver.
    pub fn count_miss(&self) {
        self.ledger.lock().past.misses += 1;
    }

    pub fn count_event(&self) {
        self.events.fetch_add(1, Relaxed);
    }

    pub fn peers(&self) -> Vec<DeviceId> {
        self.ledger.lock().peers.clone()
    }

    pub fn add_peer(&self, peer: DeviceId) {
        let peers = &mut self.ledger.lock().peers;
        peers.extend((!peers.contains(&peer)).then_some(peer));
    }

    /// Leaves live memory out of the statistics. The sample fixes the peak before any more is hidden.
    pub fn hide(&self, bytes: usize, blocks: usize) {
        let mut ledger = self.ledger.lock();
        ledger.hidden_bytes = ledger.hidden_bytes.wrapping_add(bytes);
        ledger.hidden_blocks = ledger.hidden_blocks.wrapping_add(blocks);
        ledger.sample();
    }

    /// Undoes `hide`, once the pool has the memory back. The sample uses up the gauges' highs, which still include it.
    pub fn unhide(&self, bytes: usize, blocks: usize) {
        let mut ledger = self.ledger.lock();
        ledger.sample();
        ledger.hidden_bytes = ledger.hidden_bytes.wrapping_sub(bytes);
        ledger.hidden_blocks = ledger.hidden_blocks.wrapping_sub(blocks);
    }

    /// Starts to count what `tally` counts.
    pub fn open(&self, tally: &Tally) {
        self.ledger.lock().gauges.push(Arc::clone(tally.gauge()));
    }

    /// Stops counting `tally` and zeroes it. Its `abandoned` live blocks count as freed.
    pub fn close(&self, tally: &mut Tally, abandoned: usize) {
        let mut ledger = self.ledger.lock();
        ledger.sample();
        let gauge = Arc::clone(tally.gauge());
        ledger.gauges.retain(|open| !Arc::ptr_eq(open, &gauge));
        ledger.past.allocations += gauge.allocations.swap(0, Relaxed);
        ledger.past.frees += gauge.frees.swap(0, Relaxed) + abandoned;
        tally.lost(gauge.live.get());
        tally.set_idle(0);
        gauge.idle_alarm.store(0, Relaxed);
    }

    /// Brings the peaks up to date. They are exact if no two gauges change between samples.
    pub fn sample(&self) {
        self.ledger.lock().sample();
    }

    /// Whether more is held than the limit or the idle limit. If not, `idle_excess` is not worth asking.
    pub fn is_past_a_cap(&self) -> bool {
        let caps = self.caps();
        self.held() > caps.limit.of(self.capacity).min(caps.idle_limit.of(self.capacity))
    }

    /// How much idle memory has to go, for the idle limit or for a limit that was lowered. Also shares out what is
    /// still allowed among the gauges' alarms, so that no free needs to look again until one of them sounds.
    pub fn idle_excess(&self) -> usize {
        let (limit, idle_limit, past_a_cap) = (self.limit(), self.idle_limit(), self.is_past_a_cap());
        let ledger = self.ledger.lock();
        let idle = ledger.idle();
        let allowed = match self.held().saturating_sub(limit) {
            0 => idle_limit,
            over => idle_limit.min(idle.saturating_sub(over)),
        };
        let share = match allowed.checked_sub(idle) {
            _ if !past_a_cap => usize::MAX,
            Some(spare) => spare / ledger.gauges.len().max(1),
            // What cannot be given back, because live blocks share its granules, must not alarm every free.
            None => 2 * MIB,
        };
        for gauge in &ledger.gauges {
            gauge.idle_alarm.store(gauge.idle.get().saturating_add(share), Relaxed);
        }
        idle.saturating_sub(allowed)
    }

    pub fn statistics(&self) -> Statistics {
        let mut ledger = self.ledger.lock();
        ledger.sample();
        let mut all = Statistics { held: self.held(), events: self.events.load(Relaxed), ..ledger.past };
        for gauge in &ledger.gauges {
            all.live += gauge.live.get();
            all.idle += gauge.idle.get();
            all.allocations += gauge.allocations.load(Relaxed);
            all.frees += gauge.frees.load(Relaxed);
        }
        all.live = all.live.saturating_sub(ledger.hidden_bytes);
        all.frees += ledger.hidden_blocks;
        all
    }
}

impl Ledger {
    fn idle(&self) -> usize {
        self.gauges.iter().map(|gauge| gauge.idle.get()).sum()
    }

    fn sound_alarms(&self) {
        self.gauges.iter().for_each(|gauge| gauge.idle_alarm.store(0, Relaxed));
    }

    fn sample(&mut self) {
        /// The sum now, and how much higher the furthest-fallen level has been.
        #[derive(Default)]
        struct Peak(usize, usize);
        impl Peak {
            fn add(&mut self, level: &Level) -> usize {
                let (now, high) = level.sample();
                *self = Self(self.0 + now, self.1.max(high - now));
                high
            }
        }

        let (mut live, mut idle) = (Peak::default(), Peak::default());
        for gauge in &self.gauges {
            let high = live.add(&gauge.live);
            if high > gauge.sampled_high.load(Relaxed) {
                gauge.sampled_high.store(high, Relaxed);
            }
            idle.add(&gauge.idle);
        }
        let (past, shown) = (&mut self.past, (live.0 + live.1).saturating_sub(self.hidden_bytes));
        past.peak_live = past.peak_live.max(shown.min(past.peak_held));
        past.peak_idle = past.peak_idle.max((idle.0 + idle.1).min(past.peak_held));
    }
}

impl Charge<'_> {
    /// Keeps the bytes: the driver gave them, through `calls` calls.
    pub fn commit(mut self, calls: usize) {
        let past_a_cap = self.account.is_past_a_cap();
        let mut ledger = self.account.ledger.lock();
        ledger.committed += std::mem::take(&mut self.bytes);
        ledger.past.driver_allocations += calls;
        ledger.past.peak_held = ledger.past.peak_held.max(ledger.committed);
        if past_a_cap {
            ledger.sound_alarms();
        }
    }
}

impl Drop for Charge<'_> {
    fn drop(&mut self) {
        self.account.held.fetch_sub(self.bytes, Relaxed);
    }
}
