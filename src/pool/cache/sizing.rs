//! Which block sizes may serve a request.
//!
//! A block larger than its request wastes memory that `cudaMalloc` would have left free, so all of a cache's live
//! blocks share one small budget for that. A new block is rounded up only if its size has been seen to recur.

use crate::device::Account;
use crate::error::Result;
use crate::source::{Packing, Source};
use crate::sync::Mutex;
use crate::units::{MIB, aligned};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// How long a reading of the device's free memory is trusted. Taking one costs 5 µs.
const READING_LIFE: Duration = Duration::from_millis(20);

const CLASSES_PER_OCTAVE: usize = 8;

/// On a small card, a quarter of the waste limit is too few pages to cover this.
const PAGES_LOST_TO_SCATTER: usize = 8 * MIB;

/// The sizes that bear on one request.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sizes {
    packing: Packing,
    requested: usize,
    allowed_waste: usize,
    /// The request, rounded as the driver or the user's step rounds it.
    pub snug: usize,
    /// What a new block gets, so that it can serve slightly larger requests later.
    pub roomy: usize,
}

impl Sizes {
    fn new(packing: Packing, requested: usize, allowed_waste: usize, recurs: bool, step: usize) -> Self {
        let rounded = packing.rounded(requested);
        if packing == Packing::Exact {
            return Self { packing, requested, allowed_waste: 0, snug: rounded, roomy: rounded };
        }
        let class = packing.rounded(class_of(requested).1);
        let is_worth_it =
            recurs && packing != Packing::Users && packing.waste(class, requested) <= allowed_waste;
        let roomy = if is_worth_it { class } else { rounded };
        Self {
            packing,
            requested,
            allowed_waste,
            snug: rounded.next_multiple_of(step),
            roomy: roomy.next_multiple_of(step),
        }
    }

    /// Whether an idle block of `len` bytes, no fewer than the request, is worth using.
    pub fn suits(&self, len: usize) -> bool {
        len <= self.roomy
            || (len <= 2 * aligned(self.requested)
                && self.packing.waste(len, self.requested) <= self.allowed_waste)
    }
}

/// The part of the waste limit that larger blocks may use up. The rest is for waste that cannot be counted: the page of
/// the context's own tiny blocks, and small blocks that lie further apart than they would without idle ones between.
fn for_rounding(waste_limit: usize) -> usize {
    (waste_limit - uncounted_share(waste_limit)).saturating_sub(2 * MIB)
}

fn uncounted_share(waste_limit: usize) -> usize {
    waste_limit / 4
}

/// The number of a size's class, and the largest size in it.
#[inline]
fn class_of(len: usize) -> (usize, usize) {
    let last_byte = aligned(len) - 1;
    let shift = last_byte.ilog2() - CLASSES_PER_OCTAVE.ilog2();
    let steps = last_byte >> shift;
    (shift as usize * CLASSES_PER_OCTAVE + steps % CLASSES_PER_OCTAVE, (steps + 1) << shift)
}

/// What a cache knows for choosing sizes.
pub(super) struct Sizing {
    pub packing: Packing,
    /// What the live blocks take beyond the driver's own rounding.
    waste: AtomicUsize,
    /// A bit for each class of which a block has been freed.
    freed_classes: [AtomicU64; CLASSES_PER_OCTAVE],
    frees_by_size: Mutex<BTreeMap<usize, u32>>,
    origin: Instant,
    /// How much memory the library could get in all, and until when that is trusted.
    obtainable: AtomicUsize,
    trusted_until_micros: AtomicU64,
}

impl Sizing {
    pub fn new(packing: Packing) -> Self {
        Self {
            packing,
            waste: AtomicUsize::new(0),
            freed_classes: Default::default(),
            frees_by_size: Mutex::default(),
            origin: Instant::now(),
            obtainable: AtomicUsize::new(0),
            trusted_until_micros: AtomicU64::new(0),
        }
    }

    pub fn sizes(&self, requested: usize, account: &Account, source: &dyn Source) -> Result<Sizes> {
        let caps = account.caps();
        let obtainable = self.obtainable(account, source)?.min(account.limit());
        let budget = for_rounding(caps.waste_limit.of(obtainable));
        // Small blocks scatter most on a full card, where each page that they keep is missed.
        let budget = if account.held() > obtainable / 2 {
            budget.saturating_sub(PAGES_LOST_TO_SCATTER)
        } else {
            budget
        };
        let (word, bit) = self.class_bit(requested);
        let (allowed_waste, recurs) =
            (budget.saturating_sub(self.waste.load(Relaxed)), word.load(Relaxed) & bit != 0);
        Ok(Sizes::new(self.packing, requested, allowed_waste, recurs, caps.size_step))
    }

    /// The most bytes of idle blocks that may lie on shared pages. The live blocks that they push apart stay so, which
    /// matters once memory is getting short.
    pub fn most_in_the_way(&self, account: &Account) -> usize {
        let obtainable = self.obtainable.load(Relaxed);
        if account.held() <= obtainable / 2 {
            usize::MAX
        } else {
            uncounted_share(account.caps().waste_limit.of(obtainable))
        }
    }

    /// Whether the waste limit has a page for a stream, beside that of the context's own tiny blocks.
    pub fn has_page_to_spare(&self, account: &Account) -> bool {
        account.caps().waste_limit.of(self.obtainable.load(Relaxed)) >= 4 * MIB
    }

    pub fn waste(&self) -> usize {
        self.waste.load(Relaxed)
    }

    #[inline]
    pub fn note_allocation(&self, len: usize, requested: usize) {
        let waste = self.packing.waste(len, requested);
        if waste > 0 {
            self.waste.fetch_add(waste, Relaxed);
        }
    }

    #[inline]
    pub fn note_free(&self, len: usize, requested: usize) {
        let waste = self.packing.waste(len, requested);
        if waste > 0 {
            self.waste.fetch_sub(waste, Relaxed);
        }
        let (word, bit) = self.class_bit(requested);
        if word.load(Relaxed) & bit == 0 {
            word.fetch_or(bit, Relaxed);
        }
    }

    /// Counts a free of this size, and tells whether more than `threshold` have been counted.
    #[inline]
    pub fn has_earned_its_place(&self, len: usize, threshold: u32) -> bool {
        const SIZES_REMEMBERED: usize = 1 << 16;
        if threshold == 0 {
            return true;
        }
        let mut counts = self.frees_by_size.lock();
        if counts.len() == SIZES_REMEMBERED {
            counts.clear();
        }
        let count = counts.entry(len).or_default();
        *count = count.saturating_add(1);
        *count > threshold
    }

    #[inline]
    fn class_bit(&self, requested: usize) -> (&AtomicU64, u64) {
        let (class, _) = class_of(requested);
        (&self.freed_classes[class / 64], 1 << (class % 64))
    }

    fn obtainable(&self, account: &Account, source: &dyn Source) -> Result<usize> {
        let now = self.origin.elapsed();
        if now.as_micros() as u64 >= self.trusted_until_micros.load(Relaxed) {
            let obtainable = source.free_bytes()?.map_or(account.capacity(), |free| free + account.held());
            self.obtainable.store(obtainable, Relaxed);
            self.trusted_until_micros.store((now + READING_LIFE).as_micros() as u64, Relaxed);
        }
        Ok(self.obtainable.load(Relaxed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_ordered_and_respect_the_waste_allowed() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..100_000 {
            let [requested, waste] = [(); 2].map(|()| rng.usize(..1 << 36) >> rng.u32(..36));
            for packing in [Packing::DevicePages, Packing::HostPages, Packing::Users] {
                let sizes = Sizes::new(packing, requested, waste, true, 1);
                assert!(requested <= sizes.snug && sizes.snug <= sizes.roomy && sizes.suits(sizes.roomy));
                assert_eq!(packing.waste(sizes.snug, requested), 0);
                assert!(packing.waste(sizes.roomy, requested) <= waste);
                assert!(sizes.roomy <= packing.rounded(aligned(requested) + aligned(requested) / 8));
                assert_eq!(
                    packing.rounded(sizes.roomy),
                    sizes.roomy,
                    "the driver would round {sizes:?} again"
                );

                let idle = packing.rounded(requested + rng.usize(..=2 * requested));
                assert!(!sizes.suits(idle) || packing.waste(idle, requested) <= waste);
                let first = Sizes::new(packing, requested, waste, false, 1);
                assert_eq!(first.roomy, first.snug, "a size that has not recurred is not rounded up");
            }
        }
    }

    #[test]
    fn a_class_ends_at_its_largest_size() {
        for len in (0..36).flat_map(|shift| [4096 << shift, 5000 << shift, 7777 << shift]) {
            let (class, largest) = class_of(len);
            assert_eq!(class_of(largest), (class, largest));
            assert_eq!(class_of(largest + 1).0, class + 1);
        }
    }
}
