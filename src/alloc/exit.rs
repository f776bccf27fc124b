//! What is written when the process ends, and earlier in case it is killed. None of it calls the driver.

use crate::check::{self, findings, leaks, trace};
use crate::config::options;
use crate::log;
use crate::observe::{Summary, failures, report, unpooled};
use crate::os::{fork, process};
use gpumem_link::Unpooled;
use std::fmt::Display;
use std::sync::OnceLock;

/// Unpooled calls refresh the report this many times, and then at one call in this many.
const CALLS_PER_REFRESH: u64 = 64;

static OWNER: OnceLock<fork::Identity> = OnceLock::new();
static SUMMARY: OnceLock<Summary> = OnceLock::new();

/// Has the process's end written up, with the summary that `stats` asks for.
pub(super) fn arm(stats: Option<&str>) {
    if let Some(stats) = stats {
        SUMMARY.get_or_init(|| Summary::new(stats));
    }
    OWNER.get_or_init(fork::identity);
    process::at_exit(finish);
}

/// Notes a request that ran out of memory. The program may abort next, so the report is written at once.
#[cold]
pub fn note_failure(message: impl Display) {
    failures::add(message.to_string());
    arm_without_pools();
    report::write_now();
}

/// Notes a call that the driver has served by itself.
pub fn note_unpooled(function: Unpooled, bytes: usize) {
    let earlier = unpooled::count(function, bytes);
    if earlier == 0 {
        arm_without_pools();
    }
    if earlier < CALLS_PER_REFRESH || earlier.is_multiple_of(CALLS_PER_REFRESH) {
        report::refresh();
    }
}

/// For a process that may never use the pools. This neither starts the backend nor fixes an option.
fn arm_without_pools() {
    report::begin();
    let stats = options::lock().stats.0.clone();
    if report::is_wanted() || stats.is_some() {
        arm(stats.as_deref());
    }
}

/// Returns the status to exit with instead, if any.
fn finish(status: i32) -> Option<i32> {
    // A forked child has its parent's figures, and may have its locks held.
    if OWNER.get() != Some(&fork::identity()) {
        return None;
    }
    let _inside = fork::enter();
    // The callback's owner may have been destroyed by now.
    log::set_sink(None);
    report::finish();
    trace::finish(status);
    SUMMARY.get().inspect(|summary| summary.write());

    let leaked = findings::is_tracking() && leaks::report_all();
    let code = options::lock().exit_code;
    (status == 0 && code != 0 && (check::found_bugs() || leaked)).then_some(code.into())
}
