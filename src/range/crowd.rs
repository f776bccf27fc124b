//! A front for a heap of many blocks, whose records are no longer in the cache.
//!
//! There a merge and a split wait for memory four times. A block that is parked whole and taken again waits once, for
//! its entry in [`Sizes`]. Its node stays live throughout, and while it has an entry, that has the last word.

use super::heap::{Heap, Placed};
use super::parked::{LARGEST, Parked};
use super::sizes::{Entry, Sizes};
use crate::units::{Address, aligned};

/// With fewer blocks there is little to gain, and merging at once packs up to 4% better.
pub(super) const CROWD: usize = 32 * 1024;

pub(super) struct Crowd {
    sizes: Sizes,
    parked: Parked,
}

impl Crowd {
    pub fn parked_blocks(&self) -> usize {
        self.parked.len()
    }

    /// Corrects what a live node says. `None` if the block is parked.
    pub fn amend(&self, block: Placed) -> Option<Placed> {
        let requested = self.sizes.get(block.span.start).map_or(Some(block.requested), Entry::requested)?;
        Some(Placed { requested, ..block })
    }

    /// Takes note of a block that has just come from the heap.
    pub fn admit(&mut self, block: Placed) {
        if block.span.len <= LARGEST {
            self.sizes.insert(Entry::new(block.span, block.requested));
        }
    }

    /// Forgets a block that is about to leave the heap's live ones.
    pub fn dismiss(&mut self, start: Address) {
        self.sizes.remove(start);
    }
}

impl Heap {
    /// Puts up the front or enlarges it, if the count of blocks calls for that and there is the host memory.
    pub(super) fn make_room_in_crowd(&mut self) {
        let (blocks, capacity) = (self.live.len(), self.crowd.as_ref().map(|crowd| crowd.sizes.capacity()));
        if blocks < capacity.unwrap_or(CROWD) {
            return;
        }
        let Some(mut sizes) = Sizes::for_blocks(blocks + 2) else { return };
        if let Some(crowd) = &mut self.crowd {
            // The entries of one new line all come from one old line, so none is lost.
            crowd.sizes.entries().for_each(|entry| sizes.insert(entry));
            crowd.sizes = sizes;
        } else {
            let mut crowd = Crowd { sizes, parked: Parked::new() };
            self.blocks().for_each(|block| crowd.admit(block));
            self.crowd = Some(crowd);
        }
    }

    /// Takes the front down, and leaves the nodes up to date.
    pub(super) fn disperse_crowd(&mut self) {
        self.merge_parked();
        for entry in self.crowd.take().iter().flat_map(|crowd| crowd.sizes.entries()) {
            let id = self.live.get(&self.nodes, entry.span().start).expect("an entry has a live node");
            self.nodes[id].marked = entry.requested().expect("nothing is parked");
        }
    }

    /// For after a block has left the live ones.
    #[inline]
    pub(super) fn disperse_if_thin(&mut self) {
        if self.crowd.is_some() && self.live.len() < CROWD / 2 {
            self.disperse_crowd();
        }
    }

    #[inline]
    pub(super) fn unpark(&mut self, requested: usize) -> Option<Address> {
        let crowd = self.crowd.as_mut()?;
        let span = crowd.parked.pop(aligned(requested))?;
        *crowd.sizes.get_mut(span.start).expect("a parked block has an entry") = Entry::new(span, requested);
        self.count_as_live(span);
        Some(span.start)
    }

    #[inline(never)]
    pub(super) fn free_in_crowd(&mut self, address: Address) -> Option<usize> {
        let crowd = self.crowd.as_mut()?;
        let mut requested = None;
        if let Some(entry) = crowd.sizes.get_mut(address) {
            requested = Some(entry.requested()?);
            let span = entry.span();
            if crowd.parked.push(span) {
                entry.park();
                self.count_as_free(span);
                return requested;
            }
            *entry = Entry::default();
        }
        let in_node = self.merge(address)?;
        self.disperse_if_thin();
        requested.or(Some(in_node))
    }

    pub(super) fn merge_parked(&mut self) {
        let Some(mut crowd) = self.crowd.take() else { return };
        for span in crowd.parked.drain() {
            crowd.sizes.remove(span.start);
            self.count_as_live(span);
            self.merge(span.start);
        }
        self.crowd = Some(crowd);
    }
}
