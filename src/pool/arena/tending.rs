//! Keeping the arena within its caps. The library has no thread, so this happens in frees.

use super::Arena;
use super::lane::Lane;
use super::reclaim::Slabs;
use super::roster::UNFENCED_BUDGET;
use crate::driver::Stream;
use crate::error::Result;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// How long a free waits for its own stream when idle memory is over its limit. An endless wait could deadlock
/// with a collective that needs this thread to go on.
const PATIENCE: Duration = Duration::from_secs(1);

/// How soon the idle limit is looked at again when that wait was not enough.
const RETRY: Duration = Duration::from_millis(5);

/// How often in the life of a recent peak the hold cap is reviewed.
const REVIEWS_PER_PERIOD: u32 = 4;

/// How many times streams give up their own memory for what another has stranded, before the device is waited for.
const SACRIFICES: usize = 16;

pub(super) struct Schedule {
    origin: Instant,
    /// In microseconds since `origin`.
    next_review: AtomicU64,
    /// Whether the next review was brought forward, to collect what the last one fenced.
    following_up: AtomicBool,
    sacrifices: AtomicUsize,
}

impl Schedule {
    pub fn new(origin: Instant) -> Self {
        let (next_review, following_up, sacrifices) = Default::default();
        Self { origin, next_review, following_up, sacrifices }
    }

    fn is_due(&self) -> bool {
        self.origin.elapsed().as_micros() as u64 >= self.next_review.load(Relaxed)
    }

    fn review_in(&self, delay: Duration) {
        self.next_review.store((self.origin.elapsed() + delay).as_micros() as u64, Relaxed);
    }
}

impl Arena {
    /// Enforces the caps after a free on `lane` that asked for it.
    pub fn tend(&self, lane: &Lane, stream: Stream) -> Result<()> {
        let (over_limit, over_cap) = self.excess(if lane.is_running() {
            lane.gauge.is_alarmed()
        } else {
            self.context.account.is_past_a_cap()
        });
        if over_limit.max(over_cap) == 0 {
            return Ok(());
        }
        let stranded = over_limit > 0 && self.stranded(lane) > UNFENCED_BUDGET;
        if stranded && self.schedule.sacrifices.fetch_add(1, Relaxed) >= SACRIFICES {
            self.drain()?;
        } else if stranded {
            self.schedule.review_in(RETRY);
        }
        let _current = self.context.enter()?;
        let released = self.shed_anywhere(&mut self.shared.lock(), over_limit.max(over_cap), Slabs::Keep)?;
        if released < over_limit && lane.is_running() {
            if lane.settle(stream, Some(PATIENCE))? {
                self.release(over_limit - released)?;
            } else {
                self.schedule.review_in(RETRY);
            }
        } else if released < over_cap && lane.is_running() && !self.schedule.following_up.fetch_not(Relaxed) {
            lane.fence(&mut lane.lock(), stream, |_| ())?;
            self.review_soon();
        } else {
            self.schedule.following_up.store(false, Relaxed);
        }
        self.context.account.idle_excess();
        Ok(())
    }

    /// As `tend`, for a caller that may wait for the device.
    pub fn tend_patiently(&self) -> Result<()> {
        let (over_limit, over_cap) = self.excess(self.context.account.is_past_a_cap());
        if over_limit.max(over_cap) > 0 {
            self.drain()?;
            self.release(over_limit.max(over_cap))?;
        }
        Ok(())
    }

    /// Makes the next chance review the caps.
    pub fn review_soon(&self) {
        self.schedule.review_in(Duration::ZERO);
    }

    /// The bytes to give back for the device's limits and for the arena's hold cap, where a look is due.
    fn excess(&self, alarmed: bool) -> (usize, usize) {
        let (due, account) = (self.schedule.is_due(), &self.context.account);
        if due {
            let _ = self.collect();
        }
        let over_limit = match if alarmed || due { account.idle_excess() } else { 0 } {
            0 => 0,
            // A little more than needed, or a run of frees would wait and unmap at every one.
            excess => excess + account.idle_limit().min(account.ceiling()) / 32,
        };
        if !due {
            return (over_limit, 0);
        }

        let caps = account.caps();
        self.schedule.review_in(caps.memory / REVIEWS_PER_PERIOD);
        account.sample();
        let shared = &mut *self.shared.lock();
        let gauges = || shared.roster.lanes().iter().map(|lane| &lane.gauge);
        let high = gauges().map(|gauge| gauge.sampled_high.swap(0, Relaxed)).sum();
        let live = gauges().map(|gauge| gauge.live.get()).sum();
        let graph_lanes = shared.roster.lanes().iter().filter(|lane| lane.graph.is_some());
        let of_graphs =
            graph_lanes.map(|lane| lane.lock().heap.free_bytes()).sum::<usize>() + shared.limbo.graph_bytes();
        shared.recent.note(high);
        (
            over_limit,
            (shared.space.held() - of_graphs).saturating_sub(shared.recent.hold_cap(
                &caps,
                Instant::now(),
                live,
            )),
        )
    }

    /// The idle memory that `lane`'s stream cannot settle: what is in limbo, or another lane has not fenced.
    fn stranded(&self, lane: &Lane) -> usize {
        let shared = self.shared.lock();
        let others = shared.roster.lanes().iter().filter(|other| other.key != lane.key && other.is_running());
        others.map(|other| other.lock().heap.unsealed_bytes()).max().unwrap_or(0) + shared.limbo.idle_bytes()
    }
}
