//! The helper thread's life: it starts once there is idle memory worth giving, and stops before the driver does.

use super::duties;
use crate::check;
use crate::config::options;
use crate::device::{self, Backend, Graph};
use crate::error::note_panic;
use crate::log::warn;
use crate::os::background::Thread;
use crate::os::{fork, process};
use crate::pool::Lane;
use crate::share::entries::{self, WORTH_GIVING};
use gpumem_neighbours::Listener;
use parking_lot::Mutex;
use std::ffi::{c_int, c_void};
use std::io;
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

/// How long an exit waits for the thread. It can only be held up by a free behind a kernel that does not end.
const EXIT_PATIENCE: Duration = Duration::from_secs(5);

static STATE: Mutex<State> = Mutex::new(State::NotStarted);

/// Whether the state is `NotStarted`, for the calls that take no lock.
static MAY_START: AtomicBool = AtomicBool::new(true);

/// The idle bytes with which one lane has its share of what is worth giving.
static LANE_SHARE: AtomicUsize = AtomicUsize::new(usize::MAX);

/// The process that has registered the exit handler. Its forked children inherit that.
static OWNER: OnceLock<fork::Identity> = OnceLock::new();

enum State {
    NotStarted,
    Running {
        thread: Thread,
        stop: UnixStream,
        is_listening: bool,
    },
    /// It is turned off, could not start, or has been stopped.
    Over,
}

/// Follows each call that may have taken memory from the driver or given some back. No lock may be held.
#[inline]
pub fn after_call() {
    if device::take_change_of_held()
        && let Some(backend) = on_gpu()
    {
        held_has_changed(backend);
    }
}

/// As `after_call`, for a free that is not a warm stream call.
#[inline]
pub fn after_free() {
    after_call();
    if MAY_START.load(Relaxed) && on_gpu().is_some_and(has_enough_to_give) {
        start();
    }
}

/// Some memory can go without another call although it is not idle yet: a graph's once that is destroyed, spilled
/// memory once a stream has reached its free, and a large block in the quarantine.
#[inline]
fn has_enough_to_give(backend: &Backend) -> bool {
    backend.accounts().any(|(_, account)| account.has_idle(WORTH_GIVING))
        || backend.spilled.held() >= WORTH_GIVING
        || (Graph::one_was_captured()
            && backend.device_accounts().any(|(_, account)| account.has_unused(WORTH_GIVING)))
        || check::has_oversized()
}

/// Follows a warm stream free.
#[inline(always)]
pub fn after_free_in(lane: &Lane) {
    if lane.counters.idle() >= LANE_SHARE.load(Relaxed) {
        start();
    }
}

/// Starts the thread, unless that has been done or is turned off. True if it takes requests from now on. No lock may
/// be held.
#[cold]
pub fn start() -> bool {
    let Some(backend) = on_gpu() else { return false };
    let mut state = STATE.lock();
    if matches!(*state, State::NotStarted) {
        let is_allowed = options::lock().background;
        *state = match is_allowed.then(|| spawn(backend)) {
            Some(Ok(running)) => running,
            Some(Err(error)) => {
                warn(format_args!("idle memory stays in the pools, since no thread could start: {error}"));
                State::Over
            }
            None => State::Over,
        };
    }
    stop_watching();
    matches!(*state, State::Running { is_listening: true, .. })
}

#[inline]
fn on_gpu() -> Option<&'static Backend> {
    Backend::started().filter(|backend| backend.cuda.is_some())
}

#[cold]
fn held_has_changed(backend: &Backend) {
    OWNER.get_or_init(|| {
        process::first_at_exit(finish);
        fork::identity()
    });
    entries::refresh(backend);
    if MAY_START.load(Relaxed) {
        let holders = backend.device_accounts().filter(|(_, account)| account.held() >= WORTH_GIVING);
        let share = holders.map(|(_, account)| WORTH_GIVING / account.stream_count().max(1)).min();
        LANE_SHARE.store(share.unwrap_or(usize::MAX), Relaxed);
    }
}

fn stop_watching() {
    MAY_START.store(false, Relaxed);
    LANE_SHARE.store(usize::MAX, Relaxed);
}

/// The socket is made here, so that a neighbour can ask as soon as the free that started the thread has returned.
fn spawn(backend: &'static Backend) -> io::Result<State> {
    held_has_changed(backend);
    let listener = entries::member().and_then(|member| {
        let opened = fork::between_forks(|| Listener::open(&member.folder, member.process));
        opened.inspect_err(|error| entries::warn_of_no_channel(format_args!("no socket: {error}"))).ok()
    });
    let (is_listening, (stop, stopped)) = (listener.is_some(), UnixStream::pair()?);
    let thread = Thread::spawn(c"gpumem", move || {
        if catch_unwind(AssertUnwindSafe(|| duties::run(backend, listener, stopped))).is_err() {
            note_panic();
        }
    })?;
    // Again, to come ahead of a CUDA runtime that has started since the first time.
    process::first_at_exit(finish);
    Ok(State::Running { thread, stop, is_listening })
}

extern "C" fn finish(_: *mut c_void, _: c_int) {
    if OWNER.get() != Some(&fork::identity()) {
        return;
    }
    // A signal handler may call `exit` on the thread that has a lock.
    let Some(mut state) = STATE.try_lock_for(EXIT_PATIENCE) else { return };
    entries::leave(matches!(*state, State::Running { .. }), EXIT_PATIENCE);
    stop_watching();
    if let State::Running { thread, stop, .. } = std::mem::replace(&mut *state, State::Over) {
        let _ = stop.shutdown(Shutdown::Both);
        thread.join_within(EXIT_PATIENCE);
    }
}
