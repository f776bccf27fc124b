//! Keeping `fork` from copying a lock that another thread holds.
//!
//! Code that a forked child may run again is *inside* a gate. A fork shuts the gate and waits until nobody is inside.
//!
//! CUDA does not work in a child, so its pools are never inside, and a fork does not wait for the GPU. What a child
//! needs is inside: every call on the host backend, CPU memory, and whoever holds one of this module's `Mutex`es.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed, Ordering::SeqCst};
use std::time::{Duration, Instant};

/// A call can be stuck behind the thread that forks, on a full pipe for instance, and someone else's fork handler can
/// be stuck behind a call at the gate. Then a child that might hang is better than a parent that must.
const TIME_LIMIT: Duration = Duration::from_secs(10);

/// How long a fork first keeps the gate shut. Each further try is twice as long.
const FIRST_TRY: Duration = Duration::from_millis(10);

/// A fork has copied the descriptors by then, unless it is waiting for something else.
const TIME_TO_COPY: Duration = Duration::from_millis(100);

#[repr(align(128))]
struct Padded<T>(T);

static THREADS_INSIDE: Padded<AtomicUsize> = Padded(AtomicUsize::new(0));
static THREADS_AT_GATE: AtomicUsize = AtomicUsize::new(0);
static IS_SHUT: AtomicBool = AtomicBool::new(false);
/// Forks take turns at the gate.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);
/// Changes whenever a fork opens the gate, which shows that the fork is not stuck.
static OPENINGS: AtomicU64 = AtomicU64::new(0);
static GENERATION: AtomicU64 = AtomicU64::new(0);

thread_local! {
    /// The thread is inside while it has any.
    static VISITS: Cell<u32> = const { Cell::new(0) };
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
        __register_atfork(before_fork, after_fork, in_child, std::ptr::null_mut());
    }
}

/// How many forks lie between this process and the one that loaded the library.
#[inline]
pub fn generation() -> u64 {
    GENERATION.load(Relaxed)
}

/// Tells a process from its forked children. In a namespace of its own, a child may have its parent's id.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Identity {
    pid: u32,
    generation: u64,
}

pub fn identity() -> Identity {
    Identity { pid: std::process::id(), generation: generation() }
}

/// Keeps the thread inside. Visits may end in any order.
#[must_use]
pub struct Visit(());

impl Drop for Visit {
    fn drop(&mut self) {
        set_visits(VISITS.get() - 1);
    }
}

/// Goes inside, until the result is dropped.
pub fn enter() -> Visit {
    set_visits(VISITS.get() + 1);
    Visit(())
}

/// Runs `open` inside, so that no child is forked with a descriptor that it does not know to let go of. A fork may be
/// waiting for this thread, so `open` runs all the same if the gate stays shut.
pub fn between_forks<T>(open: impl FnOnce() -> T) -> T {
    let _inside = enter_within(TIME_TO_COPY);
    open()
}

fn enter_within(patience: Duration) -> Option<Visit> {
    if is_inside() || FORK_DEPTH.get() > 0 {
        return Some(enter());
    }
    let step_inside = || {
        THREADS_INSIDE.0.fetch_add(1, SeqCst);
        let is_shut = IS_SHUT.load(SeqCst);
        THREADS_INSIDE.0.fetch_sub(is_shut.into(), SeqCst);
        !is_shut
    };
    THREADS_AT_GATE.fetch_add(1, SeqCst);
    let visit = wait_until(step_inside, patience).then(|| {
        VISITS.set(1);
        Visit(())
    });
    THREADS_AT_GATE.fetch_sub(1, SeqCst);
    visit
}

/// Runs what may be waiting for the thread that forks: the user's callback, the loader or a sleep.
pub fn outside<T>(work: impl FnOnce() -> T) -> T {
    struct Suspended(u32);
    impl Drop for Suspended {
        fn drop(&mut self) {
            set_visits(VISITS.get() + self.0);
        }
    }
    let _suspended = (LOCKS_HELD.get() == 0).then(|| Suspended(set_visits(0)));
    work()
}

/// The guard of a lock that a child needs. The thread stays inside for as long as it has this.
#[must_use]
pub struct Locked<Guard> {
    // Dropped in this order.
    guard: Guard,
    _visit: Visit,
}

impl<Guard> Locked<Guard> {
    pub fn new(lock: impl FnOnce() -> Guard) -> Self {
        let _visit = enter();
        LOCKS_HELD.set(LOCKS_HELD.get() + 1);
        Self { guard: lock(), _visit }
    }
}

impl<Guard: Deref> Deref for Locked<Guard> {
    type Target = Guard::Target;

    fn deref(&self) -> &Self::Target {
        &self.guard
    }
}

impl<Guard: DerefMut> DerefMut for Locked<Guard> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.guard
    }
}

impl<Guard> Drop for Locked<Guard> {
    fn drop(&mut self) {
        LOCKS_HELD.set(LOCKS_HELD.get() - 1);
    }
}

/// A lock that a forked child always finds unlocked. It is not for holding across a driver call or a callback.
#[derive(Default)]
pub struct Mutex<T>(parking_lot::Mutex<T>);

pub type MutexGuard<'a, T> = Locked<parking_lot::MutexGuard<'a, T>>;

impl<T> Mutex<T> {
    pub const fn new(value: T) -> Self {
        Self(parking_lot::Mutex::new(value))
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        Locked::new(|| self.0.lock())
    }
}

fn is_inside() -> bool {
    VISITS.get() > 0
}

/// Takes this thread through the gate if need be, and returns how many visits it had.
#[inline]
fn set_visits(visits: u32) -> u32 {
    let before = VISITS.replace(visits);
    if before == 0 && visits > 0 {
        THREADS_INSIDE.0.fetch_add(1, SeqCst);
        if IS_SHUT.load(SeqCst) && FORK_DEPTH.get() == 0 {
            wait_at_gate();
        }
    } else if before > 0 && visits == 0 {
        THREADS_INSIDE.0.fetch_sub(1, SeqCst);
    }
    before
}

#[cold]
fn wait_at_gate() {
    THREADS_AT_GATE.fetch_add(1, SeqCst);
    while IS_SHUT.load(SeqCst) {
        THREADS_INSIDE.0.fetch_sub(1, SeqCst);
        if !wait_behind_forks(|| !IS_SHUT.load(SeqCst)) {
            IS_SHUT.store(false, SeqCst);
        }
        THREADS_INSIDE.0.fetch_add(1, SeqCst);
    }
    THREADS_AT_GATE.fetch_sub(1, SeqCst);
}

/// Waits until `is_over`. False if a fork has kept the gate shut for too long instead.
fn wait_behind_forks(is_over: impl Fn() -> bool) -> bool {
    loop {
        let openings = OPENINGS.load(SeqCst);
        if wait_until(&is_over, TIME_LIMIT) {
            return true;
        }
        if OPENINGS.load(SeqCst) == openings {
            return false;
        }
    }
}

/// False if `limit` ran out first.
fn wait_until(is_over: impl Fn() -> bool, limit: Duration) -> bool {
    let begun = Instant::now();
    while !is_over() {
        if begun.elapsed() >= limit {
            return false;
        }
        let time = libc::timespec { tv_sec: 0, tv_nsec: 50_000 };
        // SAFETY: the call only reads `time`. Unlike the C library's sleeps, it is no cancellation point.
        unsafe {
            libc::syscall(libc::SYS_nanosleep, &raw const time, std::ptr::null_mut::<libc::timespec>())
        };
    }
    true
}

fn open_gate() {
    OPENINGS.fetch_add(1, SeqCst);
    IS_SHUT.store(false, SeqCst);
}

extern "C" fn before_fork() {
    if FORK_DEPTH.replace(FORK_DEPTH.get() + 1) > 0 {
        return;
    }
    // A fork that is stuck in someone else's handler loses its turn.
    outside(|| wait_behind_forks(|| !IS_TAKEN.swap(true, SeqCst)));

    let nobody_else_is_inside = || THREADS_INSIDE.0.load(SeqCst) == usize::from(is_inside());
    let (begun, mut this_try) = (Instant::now(), FIRST_TRY);
    loop {
        // The threads that the last try or the last fork held up go first. One may have a lock that is needed inside.
        wait_until(|| THREADS_AT_GATE.load(SeqCst) == 0, FIRST_TRY);
        IS_SHUT.store(true, SeqCst);
        let left = TIME_LIMIT.saturating_sub(begun.elapsed());
        if wait_until(nobody_else_is_inside, this_try.min(left)) || left <= this_try {
            return;
        }
        open_gate();
        this_try *= 2;
    }
}

extern "C" fn after_fork() {
    if FORK_DEPTH.get() == 1 {
        open_gate();
        IS_TAKEN.store(false, SeqCst);
    }
    FORK_DEPTH.set(FORK_DEPTH.get().saturating_sub(1));
}

extern "C" fn in_child() {
    GENERATION.fetch_add(1, Relaxed);
    gpumem_neighbours::let_go_in_child();
    THREADS_INSIDE.0.store(usize::from(is_inside()), SeqCst);
    THREADS_AT_GATE.store(0, SeqCst);
    after_fork();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fork_within_a_fork_leaves_the_gate_to_the_outer_one() {
        before_fork();
        let openings = OPENINGS.load(SeqCst);
        before_fork();
        after_fork();
        let after_inner = (IS_SHUT.load(SeqCst), OPENINGS.load(SeqCst));
        after_fork();
        assert_eq!(after_inner, (true, openings));
        assert!(OPENINGS.load(SeqCst) > openings);
    }

    #[test]
    fn a_thread_stays_inside_while_it_holds_a_lock_that_a_child_needs() {
        let mutex = Mutex::new(());
        let lock = mutex.lock();
        assert!(outside(is_inside));
        drop(lock);
        assert!(!is_inside());
    }

    #[test]
    fn a_lock_may_outlive_the_visit_in_which_it_was_taken() {
        let mutex = Mutex::new(());
        let visit = enter();
        let lock = mutex.lock();
        drop(visit);
        assert!(is_inside());
        drop(lock);
        assert!(!is_inside());
    }

    #[test]
    fn a_callbacks_own_call_returns_to_the_callback() {
        let call = enter();
        outside(|| {
            let nested = enter();
            assert!(is_inside());
            drop(nested);
            assert!(!is_inside());
        });
        assert!(is_inside());
        drop(call);
        assert!(!is_inside());
    }
}
