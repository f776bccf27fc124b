//! What each process tells `gpumem run`.
//!
//! A process that uses the library writes one file in the folder that `FOLDER_VARIABLE` names: at its first call, now
//! and then afterwards, and at exit. So one that is killed still leaves a recent report.

/// Set by `gpumem run`.
pub const FOLDER_VARIABLE: &str = "GPUMEM_INTERNAL_REPORTS";

/// A file with this extension is still being written.
pub const PARTIAL_EXTENSION: &str = "partial";

macro_rules! report {
    ($($(#[$doc:meta])+ $field:ident,)+) => {
        /// One process's figures. Counts cover device, managed and pinned memory.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct Report {
            $($(#[$doc])+ pub $field: u64,)+
        }

        impl Report {
            /// The file's text.
            pub fn to_text(&self) -> String {
                [$(format!("{}={}\n", stringify!($field), self.$field)),+].concat()
            }

            /// Reads a file's text. `None` if a figure is missing.
            pub fn parse(text: &str) -> Option<Self> {
                let find = |name| text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('=')?.parse().ok());
                Some(Self { $($field: find(stringify!($field))?,)+ })
            }
        }
    };
}

report! {
    /// The process's id.
    pid,
    /// 1 if this was written at exit, 0 if earlier.
    finished,
    /// Allocations served.
    allocations,
    /// Frees served.
    frees,
    /// Allocations that needed no new memory from the driver.
    hits,
    /// The highest of any device's peak of live bytes.
    peak_live_bytes,
    /// The highest of any device's peak of held bytes.
    peak_held_bytes,
    /// The peak of live pinned bytes.
    pinned_peak_live_bytes,
    /// The peak of held pinned bytes.
    pinned_peak_held_bytes,
    /// Time in the driver's allocating and freeing calls, with the frees' waits for the device, over all threads.
    driver_nanoseconds,
    /// Blocks that have not been freed.
    live_blocks,
    /// Their bytes.
    live_bytes,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_reads_back_and_a_cut_one_does_not() {
        let report = Report { pid: 7, live_bytes: 9, peak_live_bytes: 11, ..Report::default() };
        assert_eq!(Report::parse(&report.to_text()), Some(report));
        assert_eq!(Report::parse(&report.to_text()[..40]), None);
    }
}
