//! Freed blocks that are kept, poisoned, for a while before they go back to their pool.

use super::settings::checks;
use super::site::Origin;
use super::tracker::Record;
use crate::device::Context;
use crate::os::fork::Mutex;
use crate::units::MIB;
use std::collections::VecDeque;
use std::sync::Arc;

const MOST_BYTES: usize = 256 * MIB;
const MOST_BLOCKS: usize = 4096;

/// Its lock waits for a fork, so it is left alone while the checks are off.
static QUARANTINE: Mutex<Quarantine> = Mutex::new(Quarantine { blocks: VecDeque::new(), bytes: 0 });

struct Quarantine {
    /// Oldest first.
    blocks: VecDeque<Quarantined>,
    bytes: usize,
}

/// Whoever has taken one out owns it, and puts it back or releases it.
pub(super) struct Quarantined {
    pub record: Record,
    pub freed_at: Origin,
    /// Whether it has had its early check, which finds a stray write soon after it is made.
    pub checked: bool,
}

/// Hands the block back if there is no host memory to list it.
#[must_use]
pub(super) fn put(block: Quarantined) -> Option<Quarantined> {
    let quarantine = &mut *QUARANTINE.lock();
    if quarantine.blocks.try_reserve(1).is_err() {
        return Some(block);
    }
    quarantine.bytes += block.record.whole.len;
    quarantine.blocks.push_back(block);
    None
}

fn take(choose: impl FnOnce(&Quarantine) -> Option<usize>) -> Option<Quarantined> {
    let quarantine = &mut *QUARANTINE.lock();
    let block = quarantine.blocks.remove(choose(quarantine)?)?;
    quarantine.bytes -= block.record.whole.len;
    Some(block)
}

pub(super) fn take_unchecked() -> Option<Quarantined> {
    take(|all| all.blocks.back().filter(|newest| !newest.checked).map(|_| all.blocks.len() - 1))
}

/// The oldest, if there are too many. The newest always stays, however large.
pub(super) fn take_surplus() -> Option<Quarantined> {
    take(|all| {
        (all.blocks.len() > MOST_BLOCKS || (all.bytes > MOST_BYTES && all.blocks.len() > 1)).then_some(0)
    })
}

/// Whether the newest block is too large to share the quarantine.
pub fn has_oversized() -> bool {
    checks().is_some() && QUARANTINE.lock().bytes > MOST_BYTES
}

pub(super) fn take_oversized() -> Option<Quarantined> {
    take(|all| (all.bytes > MOST_BYTES && all.blocks.len() == 1).then_some(0))
}

pub(super) fn take_all() -> Vec<Quarantined> {
    let quarantine = &mut *QUARANTINE.lock();
    quarantine.bytes = 0;
    std::mem::take(&mut quarantine.blocks).into()
}

/// Takes out the blocks of a context that has ended.
pub(super) fn take_all_of(context: &Arc<Context>) -> impl Iterator<Item = Quarantined> {
    std::iter::from_fn(move || take(|all| all.blocks.iter().position(|block| block.record.is_in(context))))
}
