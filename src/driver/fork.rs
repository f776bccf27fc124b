//! Keeping `fork` from copying a lock that another thread holds.
//!
//! A fork closes a gate and waits for the calls in progress to leave. A call that is away, in the driver or in a
//! callback, may be waiting for the thread that forks. So the fork soon goes ahead of it, and keeps it away meanwhile.
//!
//! The stream calls' warm path does not pass the gate, and is used only with CUDA, which does not survive a fork.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::time::{Duration, Instant};

/// A call that is away for longer is in a wait or a callback, and holds no lock that a child needs.
const PATIENCE_FOR_AWAY: Duration = Duration::from_millis(500);

/// Even the library's own code can wait for the thread that forks: for the loader's lock, or on a full pipe.
/// Then a child that might hang is better than a parent that must.
const PATIENCE: Duration = Duration::from_secs(10);

const PAUSE: Duration = Duration::from_micros(50);

/// Where a thread is, and what that adds to `HEADCOUNT`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u64)]
enum Place {
    Outside = 0,
    Inside = 1,
    Away = 1 << 32,
}

#[repr(align(128))]
struct Count(AtomicU64);

static HEADCOUNT: Count = Count(AtomicU64::new(0));
/// The forks in progress, which keep new calls out.
static FORKS: Count = Count(AtomicU64::new(0));
/// Those that have stopped waiting, which keep out the calls that are away too. Until then such a call must get back
/// in, because one that is inside may need its lock.
static COPYING: Count = Count(AtomicU64::new(0));
static REGISTERED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static PLACE: Cell<Place> = const { Cell::new(Place::Outside) };
    /// Someone else's fork handler may call the library.
    static IS_FORKING: Cell<bool> = const { Cell::new(false) };
}

/// Puts the thread back where it was.
#[must_use]
pub struct Visit(Place);

/// Begins a call.
pub fn enter() -> Visit {
    // Racing threads each register: waiting for one of them would be a lock that a fork could copy.
    if !REGISTERED.load(SeqCst) {
        // SAFETY: the handlers take no lock, and glibc drops them if this code is unloaded.
        unsafe { libc::pthread_atfork(Some(before), Some(in_parent), Some(in_child)) };
        REGISTERED.store(true, SeqCst);
    }
    Visit(go(Place::Inside))
}

/// Runs what may take any time: the driver, the user's callback or a sleep.
#[inline]
pub fn away<T>(work: impl FnOnce() -> T) -> T {
    let _visit = (PLACE.get() == Place::Inside).then(|| Visit(go(Place::Away)));
    work()
}

impl Drop for Visit {
    fn drop(&mut self) {
        go(self.0);
    }
}

/// Moves this thread, and returns where it was.
#[inline(never)]
fn go(to: Place) -> Place {
    let from = PLACE.get();
    let step = (to as u64).wrapping_sub(from as u64);
    let gate = if from == Place::Outside { &FORKS } else { &COPYING };
    loop {
        HEADCOUNT.0.fetch_add(step, SeqCst);
        if to != Place::Inside || gate.0.load(SeqCst) == 0 || IS_FORKING.get() {
            return PLACE.replace(to);
        }
        HEADCOUNT.0.fetch_sub(step, SeqCst);
        while gate.0.load(SeqCst) > 0 {
            std::thread::sleep(PAUSE);
        }
    }
}

/// Whether a fork may go ahead of the threads in the headcount `others`.
fn has_waited_enough(others: u64, waited: Duration) -> bool {
    let all_are_away = others.is_multiple_of(Place::Away as u64);
    others == 0 || waited >= if all_are_away { PATIENCE_FOR_AWAY } else { PATIENCE }
}

extern "C" fn before() {
    if IS_FORKING.replace(true) {
        return;
    }
    FORKS.0.fetch_add(1, SeqCst);
    let begun = Instant::now();
    loop {
        COPYING.0.fetch_add(1, SeqCst);
        let others = HEADCOUNT.0.load(SeqCst).wrapping_sub(PLACE.get() as u64);
        if has_waited_enough(others, begun.elapsed()) {
            return;
        }
        COPYING.0.fetch_sub(1, SeqCst);
        std::thread::sleep(PAUSE);
    }
}

extern "C" fn in_parent() {
    if IS_FORKING.replace(false) {
        COPYING.0.fetch_sub(1, SeqCst);
        FORKS.0.fetch_sub(1, SeqCst);
    }
}

extern "C" fn in_child() {
    IS_FORKING.set(false);
    HEADCOUNT.0.store(PLACE.get() as u64, SeqCst);
    COPYING.0.store(0, SeqCst);
    FORKS.0.store(0, SeqCst);
}

#[cfg(test)]
mod tests {
    use super::*;

    const INSIDE: u64 = Place::Inside as u64;
    const AWAY: u64 = Place::Away as u64;

    #[test]
    fn only_calls_that_are_away_are_soon_left_behind() {
        assert!(has_waited_enough(0, Duration::ZERO));
        assert!(!has_waited_enough(AWAY, Duration::ZERO));
        assert!(has_waited_enough(3 * AWAY, PATIENCE_FOR_AWAY));
        assert!(!has_waited_enough(3 * AWAY + INSIDE, PATIENCE / 2));
        assert!(has_waited_enough(INSIDE, PATIENCE));
    }

    #[test]
    fn a_callbacks_own_call_returns_to_the_callback() {
        assert!(away(|| PLACE.get()) == Place::Outside);
        let call = enter();
        away(|| {
            let nested = enter();
            assert!(PLACE.get() == Place::Inside);
            drop(nested);
            assert!(PLACE.get() == Place::Away);
        });
        assert!(PLACE.get() == Place::Inside);
        drop(call);
        assert!(PLACE.get() == Place::Outside);
    }
}
