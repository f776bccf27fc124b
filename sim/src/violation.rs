//! Reports misuse of the driver.

use std::cell::Cell;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::error::Status;

pub struct Log {
    pub count_only: bool,
    pub count: u64,
    pub latest: String,
}

thread_local! {
    /// The exported function that this thread is in.
    pub static CALL: Cell<&'static str> = const { Cell::new("") };
}

pub fn log() -> MutexGuard<'static, Log> {
    static LOG: Mutex<Log> = Mutex::new(Log { count_only: false, count: 0, latest: String::new() });
    LOG.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Aborts, unless the test asked for violations to be counted.
pub fn report(what: impl std::fmt::Display) {
    let mut log = log();
    log.count += 1;
    log.latest = format!("{}: {what}", CALL.get());
    if !log.count_only {
        eprintln!("cuda-sim: violation in {}", log.latest);
        std::process::abort();
    }
}

/// Reports a violation after which the call cannot go on, and gives the status for it to return.
pub fn refuse(status: Status, what: impl std::fmt::Display) -> Status {
    report(what);
    status
}

pub fn dead_handle(kind: &str, handle: u64) -> Status {
    refuse(Status::INVALID_HANDLE, format_args!("{kind} {handle:#x} was destroyed, or never existed"))
}
