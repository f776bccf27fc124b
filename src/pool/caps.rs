//! How much the pools may hold.

use crate::units::MIB;
use std::time::{Duration, Instant};

/// What a pool may hold however little is in use.
const ALLOWANCE: usize = 64 * MIB;

/// A number of bytes, or a share of some whole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    Unlimited,
    Bytes(usize),
    Percent(f64),
}

impl Amount {
    pub fn of(self, whole: usize) -> usize {
        match self {
            Self::Unlimited => usize::MAX,
            Self::Bytes(bytes) => bytes,
            Self::Percent(percent) => (whole as f64 * percent / 100.0) as usize,
        }
    }
}

/// The bounds on one account.
#[derive(Clone, Copy, Debug)]
pub struct Caps {
    /// The most held. A share is of the account's capacity.
    pub limit: Amount,
    /// The most idle. A share is of the account's capacity.
    pub idle_limit: Amount,
    /// The most that cached blocks in use may exceed their requests by. A share is of what could be had.
    pub waste_limit: Amount,
    /// A pool holds at most this many times its recent peak of live bytes, plus a small allowance.
    pub hold_factor: f64,
    /// How long a peak stays recent, at least. It is forgotten within twice that.
    pub memory: Duration,
    /// New cached blocks are a multiple of this.
    pub size_step: usize,
    /// How many frees of a size go to the driver before the cache keeps any.
    pub cache_after: u32,
}

impl Caps {
    pub const NONE: Self = Self {
        limit: Amount::Unlimited,
        idle_limit: Amount::Unlimited,
        waste_limit: Amount::Unlimited,
        hold_factor: f64::MAX,
        memory: Duration::ZERO,
        size_step: 1,
        cache_after: 0,
    };
}

/// A pool's peak of live bytes over the last one or two periods.
pub struct RecentPeak {
    since: Instant,
    current: usize,
    previous: usize,
}

impl RecentPeak {
    pub fn new(now: Instant) -> Self {
        Self { since: now, current: 0, previous: 0 }
    }

    /// Notes a level that was reached at some time since the last call of `hold_cap`.
    pub fn note(&mut self, level: usize) {
        self.current = self.current.max(level);
    }

    /// The most that the pool may hold, with `live` bytes in use now.
    pub fn hold_cap(&mut self, caps: &Caps, now: Instant, live: usize) -> usize {
        let age = now.saturating_duration_since(self.since);
        if age >= caps.memory {
            let previous = if age / 2 < caps.memory { self.current } else { 0 };
            *self = Self { since: now, current: 0, previous };
        }
        self.note(live);
        ((self.current.max(self.previous) as f64 * caps.hold_factor) as usize).saturating_add(ALLOWANCE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_peak_is_remembered_for_one_period_and_forgotten_after_two() {
        let caps = Caps { hold_factor: 2.0, memory: Duration::from_secs(10), ..Caps::NONE };
        let start = Instant::now();
        let cap_after = |visits: &[u64]| {
            let mut peak = RecentPeak::new(start);
            peak.note(1000);
            visits.iter().map(|&at| peak.hold_cap(&caps, start + Duration::from_secs(at), 5)).last().unwrap()
        };
        assert_eq!(cap_after(&[9, 11, 19]), 2000 + ALLOWANCE);
        assert_eq!(cap_after(&[9, 11, 21]), 10 + ALLOWANCE);
        assert_eq!(cap_after(&[20]), 10 + ALLOWANCE);
    }
}
