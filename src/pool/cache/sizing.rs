//! Which block sizes may serve a request.

use crate::driver::Memory;
use crate::units::{ALIGNMENT, MIB, aligned};

/// The sizes that bear on one request.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sizes {
    /// What the driver would take for it.
    pub footprint: usize,
    /// What a new block gets, so that it can serve slightly larger requests later.
    pub roomy: usize,
    /// The largest idle block worth using.
    pub largest: usize,
}

impl Sizes {
    /// The sizes for `requested` bytes, wasting no more than `allowed_waste` beyond the driver's rounding.
    pub fn new(memory: Memory, requested: usize, allowed_waste: usize) -> Self {
        let class = footprint(memory, eighth_of_octave(aligned(requested)));
        let footprint = footprint(memory, requested);
        // Pinning costs time for every page and takes it from the system, so pinned blocks get no extra.
        let class = if memory.is_pinned() { footprint } else { class };
        let most = footprint.saturating_add(allowed_waste);
        let roomy = if class <= most { class } else { footprint };
        Self { footprint, roomy, largest: roomy.max(2 * aligned(requested)).min(most) }
    }

    /// Rounds up to the user's step, whatever that wastes.
    pub fn stepped(self, step: usize) -> Self {
        let [footprint, roomy] = [self.footprint, self.roomy].map(|len| len.next_multiple_of(step));
        Self { footprint, roomy, largest: self.largest.max(roomy) }
    }
}

/// The driver gives a device block over 1 MiB whole pages, and packs smaller ones into shared pages. What is left
/// of a page after as many as fit is shared out among them, or 700 KiB blocks would take 46% more than is counted.
pub(super) fn footprint(memory: Memory, requested: usize) -> usize {
    const PAGE: usize = 2 * MIB;
    match memory {
        Memory::Pinned(_) | Memory::AnyPinned if requested > MIB => requested.next_multiple_of(4096),
        Memory::Device | Memory::Managed if requested > MIB => requested.next_multiple_of(PAGE),
        Memory::Device if requested > PAGE / 32 => PAGE / (PAGE / aligned(requested)) / ALIGNMENT * ALIGNMENT,
        _ => aligned(requested),
    }
}

fn eighth_of_octave(len: usize) -> usize {
    len.next_multiple_of(1 << (len.ilog2() - 3))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_ordered_and_respect_the_waste_allowed() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..100_000 {
            let [requested, waste] = [(); 2].map(|()| rng.usize(..1 << 36) >> rng.u32(..36));
            for memory in [Memory::Device, Memory::AnyPinned] {
                let sizes = Sizes::new(memory, requested, waste);
                assert!(
                    requested <= sizes.footprint
                        && sizes.footprint <= sizes.roomy
                        && sizes.roomy <= sizes.largest
                );
                assert!(sizes.largest - sizes.footprint <= waste);
                assert!(sizes.roomy <= footprint(memory, aligned(requested) + aligned(requested) / 8));
                assert_eq!(
                    footprint(memory, sizes.roomy),
                    sizes.roomy,
                    "the driver would round {sizes:?} again"
                );
            }
        }
    }
}
