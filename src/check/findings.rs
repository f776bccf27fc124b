//! What tracking can tell the user.

use super::examine::{check_all_quarantined, if_intact};
use super::patterns::{self, Painter};
use super::settings::{are_fixed, checks, report_bug};
use super::site::Origin;
use super::tracker::{self, Record};
use super::visible;
use crate::driver::Kind;
use crate::error::{Cause, Error, Result, fail};
use crate::log::{report, warn};
use crate::os::fork::Locked;
use crate::os::heap;
use crate::pool::{Family, registry};
use crate::units::{Address, Bytes};
use parking_lot::RwLock;

/// Keeps a block from being freed while `check` reads it.
static READING: RwLock<()> = RwLock::new(());

/// How many owners an out-of-memory message names.
const OWNERS_NAMED: usize = 3;

/// Whether annotations could be of use. Asking does not fix the options.
pub fn is_wanted() -> bool {
    !are_fixed() || checks().is_some()
}

pub(super) fn outside_a_check() -> impl Sized {
    Locked::new(|| READING.read())
}

pub fn is_tracking() -> bool {
    checks().is_some_and(|checks| checks.track)
}

/// The live blocks, by address.
pub fn blocks() -> Result<Vec<Record>> {
    if !is_tracking() {
        fail!(InvalidValue, "blocks are not tracked: set GPUMEM_DEBUG=track before the first allocation");
    }
    tracker::snapshot()
}

pub fn print_blocks() -> Result<()> {
    let records = blocks()?;
    report(format_args!(
        "{} live blocks, {} in all",
        records.len(),
        Bytes(records.iter().map(|record| record.span.len).sum())
    ));
    tracker::owners(&records).into_iter().for_each(report);
    Ok(())
}

/// Checks every guard and every quarantined block.
pub fn check() -> Result<()> {
    let records = blocks()?;
    registry::all().iter().try_for_each(|pools| pools.context.wait_unless_ended())?;
    for listed in records.iter().filter(|record| record.whole != record.span) {
        // Naming the site takes the loader's lock, so it comes first.
        listed.origin.site().ok_or_else(heap::shortage)?;
        // Another thread may have freed the block since, and must not while it is read.
        let _no_frees = Locked::new(|| READING.write());
        if let Some(record) = tracker::get(listed.span.start).filter(|record| record.painted) {
            if_intact(&record, Painter::check_guards)?;
        }
    }
    check_all_quarantined()?;
    if patterns::take_damage_seen() {
        fail!(Corruption, "memory was written outside a block or after its free: the log has the details");
    }
    Ok(())
}

/// Adds to an out-of-memory error who has the memory that was wanted.
pub(super) fn with_owners(error: Error, kind: Kind, device: i32) -> Error {
    let Ok(records) = tracker::snapshot() else { return error };
    let competes =
        |record: &&Record| record.kind == kind && (kind != Kind::Device || record.device() == device);
    let owners: Vec<_> = tracker::owners(records.iter().filter(competes))
        .iter()
        .take(OWNERS_NAMED)
        .map(ToString::to_string)
        .collect();
    if owners.is_empty() {
        return error;
    }
    let message = format!("{error}; the largest owners: {}", owners.join("; "));
    // A preloaded program never sees the error's text.
    warn(&message);
    Error::new(Cause::OutOfMemory, message)
}

/// Reports a free that found no block, with the sites involved. `None` if blocks are not tracked.
pub fn explain_bad_free(address: Address) -> Option<Error> {
    let here = is_tracking().then(|| Origin::of_this_call(true))?;
    let live = visible::block_around(address).and_then(|found| tracker::get(found.span.start));
    let (cause, what) = match (live, tracker::last_free(address)) {
        (Some(record), _) if record.span.start == address => (
            Cause::WrongFamily,
            format!(
                "wrong-family free of {record}: free it with {}",
                Family::from(record.kind).freeing_function()
            ),
        ),
        (None, Some((record, freed))) => {
            (Cause::InvalidPointer, format!("double free of {record}, first freed at {freed}"))
        }
        (Some(record), _) => (
            Cause::InvalidPointer,
            format!("free of an interior pointer, at offset {} of {record}", address - record.span.start),
        ),
        (None, None) => (
            Cause::InvalidPointer,
            format!("foreign free: {address:?} did not come from libgpumem, or was freed long ago"),
        ),
    };
    let message = format!("{what}; the bad free is at {here}");
    report_bug(&message);
    Some(Error::new(cause, message))
}
