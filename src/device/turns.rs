//! Whether processes are taking turns with a device's memory.
//!
//! The driver clears freed memory before it hands it out again, which takes 140 ms for 56 GiB. After a free at the end of
//! one turn, that goes on beside the next. After a free at a neighbour's request, the neighbour waits for it. So while
//! memory passes to and fro, keeping much of it is slower than having no pool.

use crate::units::MIB;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Nobody asks while nobody keeps memory, so only keeping it again shows whether the turns have ended.
const TURNS_LAST: Duration = Duration::from_secs(10);

/// Turns that are further apart than this lose little to the driver's clearing.
const GIFT_IS_REMEMBERED: Duration = Duration::from_secs(60);

/// The driver clears this much in under a millisecond.
const MOST_IDLE: usize = 256 * MIB;

pub struct Turns {
    origin: Instant,
    /// Milliseconds from the origin, or 0 for never.
    taken_until: AtomicU64,
    suspected_until: AtomicU64,
}

impl Turns {
    pub fn new() -> Self {
        Self { origin: Instant::now(), taken_until: AtomicU64::new(0), suspected_until: AtomicU64::new(0) }
    }

    /// Notes that a neighbour has been given memory.
    pub fn note_gift(&self, now: Instant) {
        self.suspected_until.fetch_max(self.millis(now + GIFT_IS_REMEMBERED), Relaxed);
    }

    /// Whether memory that a neighbour gives now would be memory that comes back.
    pub fn are_suspected(&self, now: Instant) -> bool {
        self.millis(now) < self.suspected_until.load(Relaxed)
    }

    pub fn begin(&self, now: Instant) {
        self.note_gift(now);
        self.taken_until.fetch_max(self.millis(now + TURNS_LAST), Relaxed);
    }

    /// How many bytes may be idle. Most processes never take turns, and do not read the clock here.
    #[inline]
    pub fn most_idle(&self, now: impl FnOnce() -> Instant) -> usize {
        let until = self.taken_until.load(Relaxed);
        if until > 0 && self.millis(now()) < until { MOST_IDLE } else { usize::MAX }
    }

    fn millis(&self, time: Instant) -> u64 {
        (time - self.origin).as_millis() as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gift_is_remembered_for_a_while_and_limits_nothing() {
        let (turns, now) = (Turns::new(), Instant::now());
        assert!(!turns.are_suspected(now));
        turns.note_gift(now);
        assert_eq!(turns.most_idle(|| now), usize::MAX);
        assert!(turns.are_suspected(now + GIFT_IS_REMEMBERED / 2));
        assert!(!turns.are_suspected(now + GIFT_IS_REMEMBERED));
    }

    #[test]
    fn turns_limit_idle_memory_until_they_lapse_and_are_then_still_suspected() {
        let (turns, now) = (Turns::new(), Instant::now());
        turns.begin(now);
        assert_eq!(turns.most_idle(|| now + TURNS_LAST / 2), MOST_IDLE);
        assert_eq!(turns.most_idle(|| now + TURNS_LAST), usize::MAX);
        assert!(turns.are_suspected(now + TURNS_LAST));
    }
}
