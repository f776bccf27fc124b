//! Keeping `fork` from copying a lock that another thread holds.
//!
//! A fork closes a gate and waits for the calls in progress to leave. A call that is away, in the driver or in a
//! callback, may be waiting for the thread that forks. So the fork soon goes ahead of it, and keeps it away meanwhile.
//!
//! The stream calls' warm path does not pass the gate, and is used only with CUDA, which does not survive a fork.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, Ordering::SeqCst};
use std::time::{Duration, Instant};

/// Most calls that are away are soon back, and then the child gets the CUDA pools unlocked too.
const PATIENCE_FOR_AWAY: Duration = Duration::from_millis(500);

/// A call can be stuck behind the thread that forks, on a full pipe for instance, and someone else's fork handler can
/// be stuck behind a call at the gate. Then a child that might hang is better than a parent that must.
const PATIENCE: Duration = Duration::from_secs(10);

/// How long the gate stays shut, and then ajar, while a fork tries to catch every call away.
const SPELL: Duration = Duration::from_millis(10);

/// Where a thread is, and what that adds to `HEADCOUNT`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u64)]
enum Place {
    Outside = 0,
    Inside = 1,
    Away = 1 << 32,
}

const OPEN: u8 = 0;
/// New calls wait. Those that are away get back in, because one that is inside may need their locks.
const DRAINING: u8 = 1;
const SHUT: u8 = 2;

#[repr(align(128))]
struct Padded<T>(T);

static HEADCOUNT: Padded<AtomicU64> = Padded(AtomicU64::new(0));
static GATE: Padded<AtomicU8> = Padded(AtomicU8::new(OPEN));
/// Forks take turns at the gate.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);
static FORKS_DONE: AtomicU64 = AtomicU64::new(0);

thread_local! {
    static PLACE: Cell<Place> = const { Cell::new(Place::Outside) };
    static LOCKS_HELD: Cell<u32> = const { Cell::new(0) };
    /// This thread's forks in progress. Someone else's handler may call the library during one, or fork again.
    static FORK_DEPTH: Cell<u32> = const { Cell::new(0) };
}

type Handler = extern "C" fn();

unsafe extern "C" {
    /// With no `library`, the handlers stay through exit. `pthread_atfork`'s go at finalisation, even in mid-fork.
    fn __register_atfork(prepare: Handler, parent: Handler, child: Handler, library: *mut c_void) -> c_int;
}

/// Call it at load. Handlers prepare in reverse order, and ours should follow the program's, which may wait for
/// threads that call us, but precede those of a `malloc`, which registers them on first use.
///
/// # Safety
/// This code must never be unloaded.
pub(super) unsafe fn register() {
    // SAFETY: the block is fresh, and the caller keeps the handlers mapped.
    unsafe {
        libc::free(std::hint::black_box(libc::malloc(1)));
        __register_atfork(before, reopen, in_child, std::ptr::null_mut());
    }
}

/// Puts the thread back where it was.
#[must_use]
pub struct Visit(Place);

impl Drop for Visit {
    fn drop(&mut self) {
        go(self.0);
    }
}

/// Begins a call.
pub fn enter() -> Visit {
    Visit(go(Place::Inside))
}

/// Runs what may take any time: the driver, the user's callback, the loader or a sleep.
#[inline]
pub fn away<T>(work: impl FnOnce() -> T) -> T {
    let _visit = (PLACE.get() == Place::Inside && LOCKS_HELD.get() == 0).then(|| Visit(go(Place::Away)));
    work()
}

/// The guard of a lock that is held across driver calls, yet that a child needs. Meanwhile the thread is never away.
#[must_use]
pub struct Holding<Guard>(Guard);

impl<Guard> Holding<Guard> {
    pub fn new(guard: Guard) -> Self {
        LOCKS_HELD.set(LOCKS_HELD.get() + 1);
        Self(guard)
    }
}

impl<Guard: Deref> Deref for Holding<Guard> {
    type Target = Guard::Target;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<Guard: DerefMut> DerefMut for Holding<Guard> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<Guard> Drop for Holding<Guard> {
    fn drop(&mut self) {
        LOCKS_HELD.set(LOCKS_HELD.get() - 1);
    }
}

/// Moves this thread, and returns where it was.
#[inline(never)]
fn go(to: Place) -> Place {
    let from = PLACE.get();
    let step = (to as u64).wrapping_sub(from as u64);
    HEADCOUNT.0.fetch_add(step, SeqCst);
    if GATE.0.load(SeqCst) != OPEN && to == Place::Inside && from != to && FORK_DEPTH.get() == 0 {
        wait_at_gate(from, step);
    }
    PLACE.replace(to)
}

/// Takes `step` back until the thread may go inside.
#[cold]
fn wait_at_gate(from: Place, step: u64) {
    let arrival = FORKS_DONE.load(SeqCst);
    let may_pass = || match GATE.0.load(SeqCst) {
        // One fork after another must not keep a call out for good.
        DRAINING => from == Place::Away || FORKS_DONE.load(SeqCst) != arrival,
        gate => gate == OPEN,
    };
    while !may_pass() {
        HEADCOUNT.0.fetch_sub(step, SeqCst);
        if !wait_behind_forks(may_pass) {
            let _ = GATE.0.compare_exchange(SHUT, OPEN, SeqCst, SeqCst);
        }
        HEADCOUNT.0.fetch_add(step, SeqCst);
    }
}

/// Waits until `is_over`. False if one fork has kept the gate shut for too long instead.
fn wait_behind_forks(is_over: impl Fn() -> bool) -> bool {
    let now = || (FORKS_DONE.load(SeqCst), Instant::now());
    let (mut fork, mut shut_since) = now();
    while !is_over() {
        pause();
        if GATE.0.load(SeqCst) == DRAINING || FORKS_DONE.load(SeqCst) != fork {
            (fork, shut_since) = now();
        } else if shut_since.elapsed() >= PATIENCE {
            return false;
        }
    }
    true
}

/// Unlike the C library's sleeps, this is no cancellation point.
fn pause() {
    let time = libc::timespec { tv_sec: 0, tv_nsec: 50_000 };
    // SAFETY: the call only reads `time`.
    unsafe { libc::syscall(libc::SYS_nanosleep, &raw const time, std::ptr::null_mut::<libc::timespec>()) };
}

/// Whether a fork may go ahead of the threads in the headcount `others`.
fn has_waited_enough(others: u64, waited: Duration) -> bool {
    let all_are_away = others.is_multiple_of(Place::Away as u64);
    others == 0 || waited >= if all_are_away { PATIENCE_FOR_AWAY } else { PATIENCE }
}

extern "C" fn before() {
    if FORK_DEPTH.replace(FORK_DEPTH.get() + 1) > 0 {
        return;
    }
    // A fork that is stuck in someone else's handler loses its turn.
    away(|| wait_behind_forks(|| !IS_TAKEN.swap(true, SeqCst)));
    let begun = Instant::now();
    loop {
        GATE.0.store(SHUT, SeqCst);
        let others = HEADCOUNT.0.load(SeqCst).wrapping_sub(PLACE.get() as u64);
        let waited = begun.elapsed();
        if has_waited_enough(others, waited) {
            return;
        }
        if waited < PATIENCE_FOR_AWAY || (waited.as_millis() / SPELL.as_millis()).is_multiple_of(2) {
            GATE.0.store(DRAINING, SeqCst);
        }
        pause();
    }
}

extern "C" fn reopen() {
    if FORK_DEPTH.get() == 1 {
        FORKS_DONE.fetch_add(1, SeqCst);
        GATE.0.store(OPEN, SeqCst);
        IS_TAKEN.store(false, SeqCst);
    }
    FORK_DEPTH.set(FORK_DEPTH.get().saturating_sub(1));
}

extern "C" fn in_child() {
    HEADCOUNT.0.store(PLACE.get() as u64, SeqCst);
    reopen();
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
    fn a_fork_within_a_fork_leaves_the_gate_to_the_outer_one() {
        before();
        let forks_done = FORKS_DONE.load(SeqCst);
        before();
        reopen();
        let after_inner = (GATE.0.load(SeqCst), FORKS_DONE.load(SeqCst));
        reopen();
        assert_eq!(after_inner, (SHUT, forks_done));
        assert!(FORKS_DONE.load(SeqCst) > forks_done);
    }

    #[test]
    fn a_thread_is_not_away_while_it_holds_a_lock_that_a_child_needs() {
        let _call = enter();
        let lock = Holding::new(());
        assert!(away(|| PLACE.get()) == Place::Inside);
        drop(lock);
        assert!(away(|| PLACE.get()) == Place::Away);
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
