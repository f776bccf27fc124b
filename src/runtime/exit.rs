//! What is written when the process ends. None of it calls the driver.

use super::overview::Overview;
use super::{Runtime, options, report};
use crate::debug::{self, SETTINGS, files, trace, tracker};
use crate::driver::{Kind, fork, process};
use crate::log::{self, warn};
use crate::units::Bytes;
use std::path::PathBuf;
use std::sync::OnceLock;

static PID: OnceLock<u32> = OnceLock::new();
static SUMMARY: OnceLock<Summary> = OnceLock::new();

/// The option `stats`.
struct Summary {
    as_json: bool,
    /// `None` for stderr.
    path: Option<PathBuf>,
}

/// Has the process's end written up, with the summary that `stats` asks for.
pub(super) fn arm(stats: Option<&str>) {
    if let Some(stats) = stats {
        let lower = stats.to_lowercase();
        let is_word = ["text", "json"].contains(&lower.as_str());
        SUMMARY.get_or_init(|| Summary {
            as_json: lower == "json" || lower.ends_with(".json"),
            path: (!is_word).then(|| files::expand(stats)),
        });
    }
    PID.get_or_init(std::process::id);
    process::at_exit(finish);
}

/// Returns the status to exit with instead, if any.
fn finish(status: i32) -> Option<i32> {
    // A forked child has its parent's figures, and may have its locks held.
    if PID.get() != Some(&std::process::id()) {
        return None;
    }
    let _inside = fork::enter();
    // The callback's owner may have been destroyed by now.
    log::set_sink(None);
    report::finish();
    trace::flush();
    SUMMARY.get().inspect(|summary| summary.write());

    let is_tracking = SETTINGS.get().copied().flatten().is_some_and(|checks| checks.track);
    let leaked = is_tracking && report_leaks();
    let code = options::lock().exit_code;
    (status == 0 && code != 0 && (debug::found_bugs() || leaked)).then_some(code.into())
}

/// False if there are none.
fn report_leaks() -> bool {
    let Ok(records) = tracker::snapshot() else {
        warn("leak: some blocks, which there is no host memory to list");
        return true;
    };
    tracker::owners(&records).iter().for_each(|owner| warn(format_args!("leak: {owner}")));
    !records.is_empty()
}

/// Each kind of memory that was used, with its device or -1.
fn pools() -> Vec<(Kind, i32, Overview)> {
    let mut all = Vec::new();
    if let Some(runtime) = Runtime::started() {
        let devices = runtime
            .devices
            .iter()
            .zip(0..)
            .filter_map(|(slot, ordinal)| Some((Kind::Device, ordinal, slot.get()?)));
        let accounts =
            devices.chain([(Kind::Managed, -1, &runtime.managed), (Kind::Pinned, -1, &runtime.pinned)]);
        all.extend(
            accounts.map(|(kind, device, account)| {
                (kind, device, Overview::as_it_stands(runtime, kind, account))
            }),
        );
    }
    all.push((Kind::Cpu, -1, Overview::of_cpu()));
    all.retain(|(_, _, overview)| overview.counts.allocations > 0);
    all
}

impl Summary {
    fn write(&self) {
        let driver_seconds =
            Runtime::started().map_or(0.0, |runtime| runtime.driver.time_spent().as_secs_f64());
        let text = if self.as_json { json(driver_seconds) } else { text(driver_seconds) };
        match &self.path {
            None if self.as_json => log::raw_to_stderr(&text),
            None => text.lines().for_each(log::report),
            Some(path) => {
                if let Err(error) = std::fs::write(path, text) {
                    warn(format_args!("cannot write the statistics to {}: {error}", path.display()));
                }
            }
        }
    }
}

fn text(driver_seconds: f64) -> String {
    let describe = |(kind, device, Overview { counts: now, .. }): (Kind, i32, Overview)| {
        let name = if kind == Kind::Device { format!("device {device}") } else { kind.to_string() };
        let [peak_live, peak_held, live] = [now.peak_live, now.peak_held, now.live].map(Bytes);
        let (calls, share, blocks) =
            (now.allocations, 100.0 * now.hits() as f64 / now.allocations as f64, now.live_blocks());
        format!(
            "{name}: {calls} allocations, {share:.1}% hits, peak live {peak_live}, peak held {peak_held}, {live} in {blocks} blocks never freed\n"
        )
    };
    pools().into_iter().map(describe).chain([format!("{driver_seconds:.3} s in the driver\n")]).collect()
}

/// Every value is a number or a fixed word, so nothing needs escaping.
fn json(driver_seconds: f64) -> String {
    let object = |(kind, device, overview): (Kind, i32, Overview)| {
        let Overview { counts: now, held_blocks, locked, locked_blocks } = overview;
        let figures = [
            ("live_bytes", now.live),
            ("idle_bytes", now.idle),
            ("held_bytes", now.held),
            ("peak_live_bytes", now.peak_live),
            ("peak_idle_bytes", now.peak_idle),
            ("peak_held_bytes", now.peak_held),
            ("live_blocks", now.live_blocks()),
            ("allocations", now.allocations),
            ("frees", now.frees),
            ("hits", now.hits()),
            ("driver_allocations", now.driver_allocations),
            ("driver_frees", now.driver_frees),
            ("events_recorded", now.events),
            ("held_blocks", held_blocks),
            ("locked_bytes", locked),
            ("locked_blocks", locked_blocks),
        ];
        let figures = figures.map(|(name, value)| format!(r#","{name}":{value}"#)).concat();
        format!(r#"{{"kind":"{}","device":{device}{figures}}}"#, kind.to_string().to_lowercase())
    };
    let (pid, rank) = (std::process::id(), files::rank().map_or("null".into(), |rank| rank.to_string()));
    let pools = pools().into_iter().map(object).collect::<Vec<_>>().join(",");
    format!(
        r#"{{"format":"gpumem-stats","version":1,"pid":{pid},"rank":{rank},"driver_seconds":{driver_seconds:.6},"pools":[{pools}]}}"#
    ) + "\n"
}
