//! Keeping `fork` from copying a lock that another thread holds.
//!
//! A fork closes a gate and waits for the calls in progress to leave. The stream calls' warm path does not pass the
//! gate, and is used only with CUDA, which does not survive a fork in any case.

use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

/// A call that takes longer than this is waiting for the GPU or is in a callback, and holds no lock in either.
const PATIENCE: Duration = Duration::from_millis(500);

#[repr(align(128))]
struct Count(AtomicIsize);

static CALLS: Count = Count(AtomicIsize::new(0));
static FORKS: Count = Count(AtomicIsize::new(0));
static REGISTERED: AtomicBool = AtomicBool::new(false);

/// A call in progress.
#[must_use]
pub struct Inside(());

pub fn enter() -> Inside {
    if !REGISTERED.load(SeqCst) && !REGISTERED.swap(true, SeqCst) {
        // SAFETY: the handlers touch only atomics, and glibc drops them if this code is unloaded.
        unsafe { libc::pthread_atfork(Some(before), Some(in_parent), Some(in_child)) };
    }
    loop {
        CALLS.0.fetch_add(1, SeqCst);
        if FORKS.0.load(SeqCst) == 0 || IS_FORKING.get() {
            return Inside(());
        }
        CALLS.0.fetch_sub(1, SeqCst);
        while FORKS.0.load(SeqCst) > 0 {
            std::thread::yield_now();
        }
    }
}

thread_local! {
    /// Someone else's fork handler may call the library.
    static IS_FORKING: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

impl Drop for Inside {
    fn drop(&mut self) {
        CALLS.0.fetch_sub(1, SeqCst);
    }
}

extern "C" fn before() {
    IS_FORKING.set(true);
    FORKS.0.fetch_add(1, SeqCst);
    let deadline = Instant::now() + PATIENCE;
    while CALLS.0.load(SeqCst) > 0 && Instant::now() < deadline {
        std::thread::yield_now();
    }
}

extern "C" fn in_parent() {
    IS_FORKING.set(false);
    FORKS.0.fetch_sub(1, SeqCst);
}

extern "C" fn in_child() {
    IS_FORKING.set(false);
    CALLS.0.store(0, SeqCst);
    FORKS.0.store(0, SeqCst);
}
