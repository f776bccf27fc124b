//! The two threads of IPC. They are not the helper thread, which may be waiting for the GPU when a peer needs a block.

use crate::config::options;
use crate::error::note_panic;
use crate::os::background::Thread;
use crate::os::{fork, process};
use parking_lot::Mutex;
use std::ffi::{CStr, c_int, c_void};
use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

const EXIT_PATIENCE: Duration = Duration::from_secs(5);

/// Each with the process that started it, since a forked child inherits the list.
static RUNNING: Mutex<Vec<(fork::Identity, Thread, UnixStream)>> = Mutex::new(Vec::new());

static WILL_STOP_AT_EXIT: AtomicBool = AtomicBool::new(false);

/// The way to wake a running thread.
pub(super) struct Service(UnixStream);

/// What the thread watches. It can be read when the thread has been woken, or is to stop.
pub(super) struct Bell(UnixStream);

pub fn may_have_threads() -> bool {
    options::lock().background
}

/// Call it once a context exists. The threads then stop before the driver does, but after the exit handlers that the
/// program registers from here on, which may still share blocks.
pub fn stop_threads_at_exit() {
    if !WILL_STOP_AT_EXIT.swap(true, Relaxed) {
        process::first_at_exit(stop_all);
    }
}

impl Service {
    pub fn start(name: &CStr, body: impl FnOnce(Bell) + Send + 'static) -> io::Result<Self> {
        if !may_have_threads() {
            return Err(io::Error::other("GPUMEM_BACKGROUND=no allows no thread"));
        }
        let (near, far) = UnixStream::pair()?;
        // Whoever rings may have a lock that the thread needs.
        near.set_nonblocking(true)?;
        let stop = near.try_clone()?;
        let thread = Thread::spawn(name, move || {
            if catch_unwind(AssertUnwindSafe(|| body(Bell(far)))).is_err() {
                note_panic();
            }
        })?;
        RUNNING.lock().push((fork::identity(), thread, stop));
        stop_threads_at_exit();
        Ok(Self(near))
    }

    pub fn wake(&self) {
        let _ = (&self.0).write(&[0]);
    }
}

impl Bell {
    /// Takes the rings that have come. False if it means stop.
    pub fn answer(&self) -> bool {
        (&self.0).read(&mut [0; 256]).is_ok_and(|length| length > 0)
    }
}

impl AsFd for Bell {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// A process crashes if it ends while one of its threads is in the driver.
extern "C" fn stop_all(_: *mut c_void, _: c_int) {
    WILL_STOP_AT_EXIT.store(false, Relaxed);
    let Some(running) = RUNNING.try_lock().map(|mut running| std::mem::take(&mut *running)) else { return };
    for (_, thread, stop) in running.into_iter().filter(|(starter, ..)| *starter == fork::identity()) {
        let _ = stop.shutdown(Shutdown::Write);
        thread.join_within(EXIT_PATIENCE);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::mpsc::channel;

    #[test]
    fn waking_a_thread_that_is_held_up_never_waits() {
        let ((go_on, held_up), (report, outcome)) = (channel(), channel());
        let body = move |bell: Bell| {
            let was_let_go = held_up.recv_timeout(Duration::from_secs(30)).is_ok();
            let _ = report.send(was_let_go && bell.answer());
        };
        let service = Service::start(c"test", body).unwrap();
        (0..10_000).for_each(|_| service.wake());
        go_on.send(()).unwrap();
        assert!(outcome.recv().unwrap());
    }
}
