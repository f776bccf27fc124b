//! The summary of a run, from the reports that its processes left.

use bytesize::ByteSize;
use gpumem_link::report::{PARTIAL_EXTENSION, Report};
use std::path::Path;
use std::time::Duration;

const NOTHING_CAUGHT: &str = "\
no allocation was caught. The likely reasons:
  - the program made no CUDA allocation, or found no GPU (see `gpumem info`)
  - it has a pool of its own, or allocates with cudaMallocAsync
  - it is a static or setuid executable, or loads CUDA with RTLD_DEEPBIND
  - something on the way cleared the environment, as sudo and containers do
  - its ranks ran on other machines: use `mpirun gpumem run -- app`";

/// The reports of the processes that allocated.
pub struct Summary(Vec<Report>);

impl Summary {
    pub fn read(folder: &Path) -> Self {
        let files = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let whole =
            files.filter(|path| path.extension().is_none_or(|extension| extension != PARTIAL_EXTENSION));
        let reports = whole.filter_map(|path| Report::parse(&std::fs::read_to_string(path).ok()?));
        // A process that was killed may have allocated after its only report.
        Self(reports.filter(|report| report.allocations > 0 || report.finished == 0).collect())
    }

    pub fn describe(&self, wall_time: Duration, observing: bool) -> String {
        if self.0.is_empty() {
            return NOTHING_CAUGHT.into();
        }
        let mut lines = vec![self.calls(observing)];
        lines.extend(self.peaks("device", |report| report.peak_live_bytes, |report| report.peak_held_bytes));
        lines.extend(self.peaks(
            "pinned",
            |report| report.pinned_peak_live_bytes,
            |report| report.pinned_peak_held_bytes,
        ));
        lines.push(self.driver_time(wall_time));
        lines.extend(self.leftovers());
        lines.extend(self.caveat());
        lines.join("\n")
    }

    fn calls(&self, observing: bool) -> String {
        let allocations = self.total(|report| report.allocations);
        let caught = format!(
            "caught {} and {} in {}",
            count(allocations, "allocation", "allocations"),
            count(self.total(|report| report.frees), "free", "frees"),
            processes(self.0.len()),
        );
        if observing {
            return format!("{caught}; nothing was pooled");
        }
        format!("{caught}; hit rate {:.1}%", percent(self.total(|report| report.hits), allocations))
    }

    /// The highest peaks, not their sum: the processes need not have run at one time or on one device.
    fn peaks(&self, kind: &str, live: fn(&Report) -> u64, held: fn(&Report) -> u64) -> Option<String> {
        let [live, held] = [live, held].map(|figure| self.0.iter().map(figure).max().unwrap_or(0));
        let scope = if self.0.len() > 1 { " (the most of any process)" } else { "" };
        (held > 0)
            .then(|| format!("peak {kind} memory: {} live, {} held{scope}", ByteSize(live), ByteSize(held)))
    }

    fn driver_time(&self, wall_time: Duration) -> String {
        let each = self.0.iter().map(|report| report.driver_nanoseconds);
        let share = percent(each.max().unwrap_or(0), wall_time.as_nanos() as u64);
        let total = Duration::from_nanos(self.total(|report| report.driver_nanoseconds));
        let scope = if self.0.len() > 1 { " in all; in one process up to" } else { "," };
        format!("time in the driver: {total:.1?}{scope} {share:.1}% of the run's {wall_time:.1?}")
    }

    /// A process that had not ended may yet have freed its blocks, so it does not count.
    fn leftovers(&self) -> Option<String> {
        let ended = self.0.iter().filter(|report| report.finished != 0);
        let each = ended.map(|report| (report.live_blocks, report.live_bytes));
        Some(match each.reduce(|(blocks, bytes), more| (blocks + more.0, bytes + more.1))? {
            (0, _) => "never freed: nothing".into(),
            (blocks, bytes) => {
                format!("never freed: {}, {}", count(blocks, "block", "blocks"), ByteSize(bytes))
            }
        })
    }

    fn caveat(&self) -> Option<String> {
        let early = self.0.iter().filter(|report| report.finished == 0).count();
        let reasons = "killed, left by _exit or exec, or still running";
        (early > 0)
            .then(|| format!("the figures of {} are from before the end ({reasons})", processes(early)))
    }

    fn total(&self, figure: fn(&Report) -> u64) -> u64 {
        self.0.iter().map(figure).sum()
    }
}

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

fn count(number: u64, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}

fn processes(number: usize) -> String {
    count(number as u64, "process", "processes")
}

#[cfg(test)]
mod tests {
    use super::*;

    const ENDED: Report = Report {
        pid: 1,
        finished: 1,
        allocations: 10,
        frees: 9,
        hits: 8,
        peak_live_bytes: 1 << 20,
        peak_held_bytes: 2 << 20,
        pinned_peak_live_bytes: 0,
        pinned_peak_held_bytes: 0,
        driver_nanoseconds: 500_000_000,
        live_blocks: 1,
        live_bytes: 100,
    };

    #[test]
    fn counts_add_up_but_peaks_and_shares_do_not() {
        let killed = Report { finished: 0, hits: 2, peak_held_bytes: 4 << 20, live_blocks: 7, ..ENDED };
        assert_eq!(
            Summary(vec![ENDED, killed]).describe(Duration::from_secs(2), false),
            "caught 20 allocations and 18 frees in 2 processes; hit rate 50.0%\n\
             peak device memory: 1.0 MiB live, 4.0 MiB held (the most of any process)\n\
             time in the driver: 1.0s in all; in one process up to 25.0% of the run's 2.0s\n\
             never freed: 1 block, 100 B\n\
             the figures of 1 process are from before the end (killed, left by _exit or exec, or still running)"
        );
    }

    #[test]
    fn only_whole_reports_of_processes_that_allocated_are_read() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
        write("1", &ENDED.to_text());
        write(&format!("1.{PARTIAL_EXTENSION}"), &ENDED.to_text());
        write("2", "pid=2\n");
        write("3", &Report { finished: 1, ..Report::default() }.to_text());
        assert_eq!(Summary::read(folder.path()).0, [ENDED]);
    }
}
