//! Counting the program's references to each primary context, since the driver does not say which release is the last.
//!
//! A reference that was taken unseen makes a release look like the last, which at worst makes it wait.

use crate::abi::Code;
use std::ffi::c_int;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::{Duration, Instant};

/// On a device with a higher ordinal, every release looks like the last.
const DEVICES: usize = 64;

/// An earlier release can be one that this thread is itself inside, by way of another library's wrapper.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

struct References {
    held: AtomicU32,
    /// Releases that no longer count in `held`, and that the driver may not have seen yet.
    leaving: AtomicU32,
}

fn of(device: c_int) -> Option<&'static References> {
    static ALL: [References; DEVICES] =
        [const { References { held: AtomicU32::new(0), leaving: AtomicU32::new(0) } }; DEVICES];
    ALL.get(usize::try_from(device).ok()?)
}

pub fn add(device: c_int) {
    if let Some(references) = of(device) {
        references.held.fetch_add(1, SeqCst);
    }
}

/// Makes `release`, and tells it whether it is the last. The last one reaches the driver after all the others.
pub fn remove(device: c_int, release: impl FnOnce(bool) -> Code) -> Code {
    let Some(References { held, leaving }) = of(device) else { return release(true) };
    leaving.fetch_add(1, SeqCst);
    if held.fetch_update(SeqCst, SeqCst, |held| held.checked_sub(1)).is_ok_and(|before| before > 1) {
        let code = release(false);
        leaving.fetch_sub(1, SeqCst);
        return code;
    }
    leaving.fetch_sub(1, SeqCst);
    let begun = Instant::now();
    while leaving.load(SeqCst) > 0 && begun.elapsed() < LONGEST_WAIT {
        std::thread::sleep(Duration::from_micros(50));
    }
    release(true)
}
