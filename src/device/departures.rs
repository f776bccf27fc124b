//! The threads that are giving idle memory to the driver.
//!
//! On its way, such memory is neither idle nor free. A neighbour that is told that there is none would run out.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst, fence};
use std::time::{Duration, Instant};

/// The driver takes about this long over one free.
const PAUSE: Duration = Duration::from_micros(100);

/// Departures are counted in two groups. New ones join the open group, so the other empties even in a busy process.
#[derive(Default)]
pub struct Departures {
    open_group: AtomicUsize,
    under_way: [AtomicUsize; 2],
}

#[must_use]
pub struct Departure<'a>(&'a AtomicUsize);

impl Departures {
    /// Call it before the memory stops counting as idle, and keep the result until the driver has that memory.
    pub fn begin(&self) -> Departure<'_> {
        let group = &self.under_way[self.open_group.load(SeqCst)];
        group.fetch_add(1, SeqCst);
        // With the fence in `are_over_by`: whoever sees fewer idle bytes also sees this departure.
        fence(SeqCst);
        Departure(group)
    }

    /// Waits for the departures that have begun so far. False if one is still under way at the deadline.
    pub fn are_over_by(&self, deadline: Instant) -> bool {
        fence(SeqCst);
        for _ in &self.under_way {
            let closed = &self.under_way[self.open_group.fetch_xor(1, SeqCst)];
            while closed.load(SeqCst) > 0 {
                if Instant::now() >= deadline {
                    return false;
                }
                std::thread::sleep(PAUSE);
            }
        }
        true
    }
}

impl Drop for Departure<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, SeqCst);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::thread;

    #[test]
    fn a_departure_is_waited_for_at_every_try() {
        let departures = Departures::default();
        let departure = departures.begin();
        for _ in 0..3 {
            assert!(!departures.are_over_by(Instant::now()));
        }
        drop(departure);
        assert!(departures.are_over_by(Instant::now()));
    }

    #[test]
    fn the_wait_ends_although_one_departure_always_overlaps_the_next() {
        let departures = Departures::default();
        let mut latest = departures.begin();
        thread::scope(|scope| {
            let waiter = scope.spawn(|| departures.are_over_by(Instant::now() + Duration::from_secs(30)));
            while !waiter.is_finished() {
                drop(std::mem::replace(&mut latest, departures.begin()));
            }
            assert!(waiter.join().unwrap());
        });
    }
}
