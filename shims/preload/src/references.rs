//! Counting the program's references to each primary context, since the driver does not say which release is the last.
//!
//! A reference that was taken unseen makes a release look like the last, which may then wait for visitors
//! in vain. One that was dropped unseen leaves the last release unguarded.

use crate::abi::{Code, SUCCESS};
use std::cell::Cell;
use std::ffi::c_int;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::{Duration, Instant};

/// On a device with a higher ordinal, every release looks like the last.
const DEVICES: usize = 64;

/// A forked child may have inherited a release that never returns.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

thread_local! {
    /// Another library's wrapper may pass a release on under its other name.
    static IS_RELEASING: Cell<bool> = const { Cell::new(false) };
}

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

/// Makes a `call` that drops a reference, if there is one, and is guarded by its caller.
pub fn drop_one_by(device: c_int, call: impl FnOnce() -> Code) -> Code {
    let before = of(device).map_or(0, References::take_one);
    let code = call();
    if code != SUCCESS && before > 0 {
        add(device);
    }
    code
}

/// Makes `release`, and tells it whether it is the last. The last one reaches the driver after all the others.
pub fn remove(device: c_int, release: impl FnOnce(bool) -> Code) -> Code {
    let Some(references) = of(device) else { return release(true) };
    if IS_RELEASING.replace(true) {
        return release(false);
    }
    let code = references.remove(release);
    IS_RELEASING.set(false);
    code
}

impl References {
    /// Returns the count before.
    fn take_one(&self) -> u32 {
        self.held.fetch_update(SeqCst, SeqCst, |held| held.checked_sub(1)).unwrap_or(0)
    }

    fn remove(&self, release: impl FnOnce(bool) -> Code) -> Code {
        self.leaving.fetch_add(1, SeqCst);
        let before = self.take_one();
        let code = if before > 1 {
            let code = release(false);
            self.leaving.fetch_sub(1, SeqCst);
            code
        } else {
            self.leaving.fetch_sub(1, SeqCst);
            let begun = Instant::now();
            while self.leaving.load(SeqCst) > 0 && begun.elapsed() < LONGEST_WAIT {
                std::thread::sleep(Duration::from_micros(50));
            }
            release(true)
        };
        if code != SUCCESS && before > 0 {
            self.held.fetch_add(1, SeqCst);
        }
        code
    }
}
