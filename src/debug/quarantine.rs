//! Freed blocks that rest, poisoned, before they go back to their pool.

use super::site::Origin;
use super::tracker::Record;
use crate::pool::Context;
use crate::units::MIB;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::sync::Arc;

const MOST_BYTES: usize = 256 * MIB;
const MOST_BLOCKS: usize = 4096;

static RESTING: Mutex<Quarantine> = Mutex::new(Quarantine { blocks: VecDeque::new(), bytes: 0 });

struct Quarantine {
    /// Oldest first.
    blocks: VecDeque<Resting>,
    bytes: usize,
}

/// Whoever has taken one out owns it, and puts it back or releases it.
pub struct Resting {
    pub record: Record,
    pub freed_at: Origin,
    /// Whether it has had its early check, which finds a stray write soon after it is made.
    pub checked: bool,
}

/// Hands the block back if there is no host memory to list it.
#[must_use]
pub fn put(resting: Resting) -> Option<Resting> {
    let quarantine = &mut *RESTING.lock();
    if quarantine.blocks.try_reserve(1).is_err() {
        return Some(resting);
    }
    quarantine.bytes += resting.record.whole.len;
    quarantine.blocks.push_back(resting);
    None
}

fn take(choose: impl FnOnce(&Quarantine) -> Option<usize>) -> Option<Resting> {
    let quarantine = &mut *RESTING.lock();
    let resting = quarantine.blocks.remove(choose(quarantine)?)?;
    quarantine.bytes -= resting.record.whole.len;
    Some(resting)
}

pub fn take_unchecked() -> Option<Resting> {
    take(|all| all.blocks.back().filter(|newest| !newest.checked).map(|_| all.blocks.len() - 1))
}

/// The oldest, if there are too many. The newest always rests, however large.
pub fn take_surplus() -> Option<Resting> {
    take(|all| {
        (all.blocks.len() > MOST_BLOCKS || (all.bytes > MOST_BYTES && all.blocks.len() > 1)).then_some(0)
    })
}

pub fn take_all() -> Vec<Resting> {
    let quarantine = &mut *RESTING.lock();
    quarantine.bytes = 0;
    std::mem::take(&mut quarantine.blocks).into()
}

/// Takes out the blocks of a context that has ended.
pub fn take_all_of(context: &Arc<Context>) -> impl Iterator<Item = Resting> {
    std::iter::from_fn(move || {
        take(|all| all.blocks.iter().position(|resting| resting.record.is_in(context)))
    })
}
