//! Counters with one writer and any number of readers.
//!
//! Each stream and each cache counts for itself, with plain loads and stores, so that a warm call shares no
//! cache line with other streams. The account adds the gauges up when it is asked.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A byte count, and its highest value since it was last sampled.
#[derive(Default)]
pub(super) struct Level {
    now: AtomicUsize,
    high: AtomicUsize,
}

impl Level {
    #[inline]
    pub fn get(&self) -> usize {
        self.now.load(Relaxed)
    }

    #[inline]
    fn lower_to(&self, value: usize) {
        self.now.store(value, Relaxed);
    }

    #[inline]
    fn set(&self, value: usize) {
        self.now.store(value, Relaxed);
        self.high.store(self.high.load(Relaxed).max(value), Relaxed);
    }

    /// The value now and the highest since the last sample.
    pub fn sample(&self) -> (usize, usize) {
        let (now, high) = (self.get(), self.high.load(Relaxed));
        if high > now {
            self.high.store(now, Relaxed);
        }
        (now, high.max(now))
    }
}

/// The readers' side.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Gauge {
    pub live: Level,
    pub idle: Level,
    pub allocations: AtomicUsize,
    pub frees: AtomicUsize,
    /// With more idle bytes than this, the writer must check the account's idle limit.
    pub idle_alarm: AtomicUsize,
    /// The highest sample of `live` since the arena last took this.
    pub sampled_high: AtomicUsize,
}

impl Gauge {
    #[inline]
    pub fn is_alarmed(&self) -> bool {
        self.idle.get() > self.idle_alarm.load(Relaxed)
    }
}

/// The writer's side. It lives behind the lock of whatever it counts.
#[derive(Default)]
pub struct Tally(Arc<Gauge>);

impl Tally {
    pub(super) fn gauge(&self) -> &Arc<Gauge> {
        &self.0
    }

    /// Counts an allocation that leaves `idle` bytes, no more than before.
    #[inline]
    pub fn allocated(&mut self, bytes: usize, idle: usize) {
        self.0.allocations.store(self.0.allocations.load(Relaxed) + 1, Relaxed);
        self.gained(bytes);
        self.0.idle.lower_to(idle);
    }

    /// Counts a free that leaves `idle` bytes, and returns how many frees there have been.
    #[inline]
    pub fn freed(&mut self, bytes: usize, idle: usize) -> usize {
        let frees = self.0.frees.load(Relaxed) + 1;
        self.0.frees.store(frees, Relaxed);
        self.lost(bytes);
        self.set_idle(idle);
        frees
    }

    /// Takes over live bytes from another tally.
    #[inline]
    pub(super) fn gained(&mut self, bytes: usize) {
        self.0.live.set(self.0.live.get() + bytes);
    }

    #[inline]
    pub(super) fn lost(&mut self, bytes: usize) {
        self.0.live.lower_to(self.0.live.get() - bytes);
    }

    #[inline]
    pub(super) fn set_idle(&mut self, idle: usize) {
        self.0.idle.set(idle);
    }
}
