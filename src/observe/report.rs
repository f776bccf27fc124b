//! Telling `gpumem run` how the process is doing.

use super::{failures, unpooled};
use crate::device::{Backend, Statistics};
use crate::os::fork;
use gpumem_link::Unpooled;
use gpumem_link::report::{FOLDER_VARIABLE, PARTIAL_EXTENSION, Report};
use parking_lot::Mutex;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant, SystemTime};

/// A process that is killed leaves its last report. The first ones come soon, and then they thin out to this.
const LONGEST_INTERVAL: Duration = Duration::from_secs(1);

static REPORTER: OnceLock<Reporter> = OnceLock::new();

static TRACE_INODE: OnceLock<u64> = OnceLock::new();

struct Reporter {
    path: PathBuf,
    owner: fork::Identity,
    begun: Instant,
    /// In microseconds since `begun`.
    due: AtomicU64,
    /// The moment of the latest report. Its lock is held while one is written.
    written: Mutex<Moment>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Moment {
    Running,
    Exit,
}

/// Starts reporting, if the process runs under `gpumem run`.
pub fn begin() {
    if is_wanted() {
        return;
    }
    let Some(folder) = std::env::var_os(FOLDER_VARIABLE) else { return };
    // A process id alone is shared by the programs that `exec` one another.
    let (pid, time) = (std::process::id(), SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos());
    let (path, begun) = (PathBuf::from(folder).join(format!("{pid}-{time}")), Instant::now());
    REPORTER
        .get_or_init(|| Reporter {
            path,
            owner: fork::identity(),
            begun,
            due: AtomicU64::new(0),
            written: Mutex::new(Moment::Running),
        })
        .write_in_turn(Moment::Running);
}

pub fn is_wanted() -> bool {
    REPORTER.get().is_some()
}

pub fn note_trace(inode: u64) {
    TRACE_INODE.get_or_init(|| inode);
}

/// Whether a file is the trace of a process of this run that ran out of memory.
pub(super) fn is_trace_of_failure(inode: u64) -> bool {
    let folder = std::env::var_os(FOLDER_VARIABLE).and_then(|folder| std::fs::read_dir(folder).ok());
    let files = folder.into_iter().flatten().flatten();
    let mut reports = files.filter_map(|file| Report::parse(&std::fs::read_to_string(file.path()).ok()?));
    reports.any(|report| report.failures > 0 && report.trace_inode == inode)
}

pub fn finish() {
    REPORTER.get().inspect(|reporter| reporter.write_in_turn(Moment::Exit));
}

pub fn write_now() {
    REPORTER.get().inspect(|reporter| reporter.write_in_turn(Moment::Running));
}

/// Writes the report again, if it is time.
#[inline]
pub fn refresh() {
    let Some(reporter) = REPORTER.get() else { return };
    let age = reporter.begun.elapsed();
    if age.as_micros() as u64 >= reporter.due.load(Relaxed)
        && let Some(written) = reporter.written.try_lock()
    {
        reporter.due.store((age + age.min(LONGEST_INTERVAL)).as_micros() as u64, Relaxed);
        reporter.write(*written);
    }
}

impl Reporter {
    /// A forked child has its parent's figures, and may have its locks held.
    fn is_own(&self) -> bool {
        fork::identity() == self.owner
    }

    fn write_in_turn(&self, moment: Moment) {
        if !self.is_own() {
            return;
        }
        let mut written = self.written.lock();
        // Other threads can go on after the exit has been reported.
        if moment == Moment::Exit {
            *written = moment;
        }
        self.write(*written);
    }

    fn write(&self, moment: Moment) {
        if !self.is_own() {
            return;
        }
        let failures = failures::so_far();
        let (asynchronous, created) = (unpooled::totals(Unpooled::Async), unpooled::totals(Unpooled::Create));
        let report = Report {
            pid: std::process::id().into(),
            finished: (moment == Moment::Exit).into(),
            failures: failures.count,
            last_failure: failures.latest,
            trace_inode: TRACE_INODE.get().copied().unwrap_or(0),
            async_calls: asynchronous.calls,
            async_bytes: asynchronous.bytes,
            create_calls: created.calls,
            create_bytes: created.bytes,
            ..Backend::started().map(figures_of_pools).unwrap_or_default()
        };
        // The command says so if a report is missing, and the program should not suffer for it.
        let partial = self.path.with_extension(PARTIAL_EXTENSION);
        let _ =
            std::fs::write(&partial, report.to_text()).and_then(|()| std::fs::rename(&partial, &self.path));
    }
}

fn figures_of_pools(backend: &Backend) -> Report {
    let devices: Vec<_> = backend.device_accounts().map(|(_, account)| account.whole_run()).collect();
    let (pinned, managed) = (backend.pinned.whole_run(), backend.managed.whole_run());
    let sum = |figure: fn(&Statistics) -> usize| {
        devices.iter().chain([&pinned, &managed]).map(figure).sum::<usize>() as u64
    };
    let highest = |figure: fn(&Statistics) -> usize| devices.iter().map(figure).max().unwrap_or(0) as u64;
    Report {
        allocations: sum(|all| all.allocations),
        frees: sum(|all| all.frees),
        hits: sum(Statistics::hits),
        evictions: devices.iter().map(|all| all.driver_frees as u64).sum(),
        peak_live_bytes: highest(|all| all.peak_live),
        peak_held_bytes: highest(|all| all.peak_held),
        peak_spilled: backend.spilled.whole_run().peak_live as u64,
        pinned_peak_live_bytes: pinned.peak_live as u64,
        pinned_peak_held_bytes: pinned.peak_held as u64,
        driver_nanoseconds: backend.driver.time_spent().as_nanos() as u64,
        live_blocks: sum(Statistics::live_blocks),
        live_bytes: sum(|all| all.live),
        ..Report::default()
    }
}
