//! Allocating and freeing within the ranges that a heap owns.

use super::bins::Bins;
use super::live::LiveIndex;
use super::node::{Epoch, Node, NodeId, Nodes};
use super::parked::{CROWD, Parked};
use crate::units::{ALIGNMENT, Address, MAX_BYTES, Span, aligned};
use std::collections::BTreeMap;
use std::num::NonZeroUsize;

/// A live block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placed {
    pub span: Span,
    pub requested: usize,
}

/// The block of the last call, if that was an allocation or the free straight after it.
///
/// A workspace is taken and given back again and again. Its free is put off until some other call comes, so the next
/// request of that size gets it with no search, split or merge. Best fit would have chosen the same place.
#[derive(Clone, Copy)]
enum Latest {
    None,
    Live(NodeId, Span),
    Returned(NodeId, Span),
}

/// Nodes tile the whole address space, and both of its ends are foreign, so every block has two neighbours.
/// No two free nodes are neighbours, and no two foreign ones.
pub struct Heap {
    pub(super) nodes: Nodes,
    pub(super) live: LiveIndex,
    latest: Latest,
    pub(super) free_bytes: usize,
    /// The epoch that frees are stamped with.
    pub(super) open: Epoch,
    pub(super) unsealed_bytes: usize,
    pub(super) foreign: BTreeMap<Address, NodeId>,
    pub(super) bins: Bins,
    parked: Parked,
    granule: Option<NonZeroUsize>,
}

impl Default for Heap {
    fn default() -> Self {
        let mut nodes = Nodes::new();
        let everything =
            nodes.insert(NodeId::NONE, Node::foreign(Address(0), Address(usize::MAX)), NodeId::NONE);
        Self {
            nodes,
            live: LiveIndex::new(),
            latest: Latest::None,
            free_bytes: 0,
            open: Epoch::SETTLED.next(),
            unsealed_bytes: 0,
            foreign: BTreeMap::from([(Address(0), everything)]),
            bins: Bins::new(),
            parked: Parked::new(),
            granule: None,
        }
    }
}

impl Heap {
    /// Places a block in constant time.
    #[inline(always)]
    pub fn allocate(&mut self, requested: usize) -> Option<Address> {
        if let Latest::Returned(id, span) = self.latest
            && span.len.wrapping_sub(requested) < ALIGNMENT
        {
            self.latest = Latest::Live(id, span);
            return Some(self.reissue(id, span, requested));
        }
        self.allocate_anew(requested)
    }

    #[inline(always)]
    fn allocate_anew(&mut self, requested: usize) -> Option<Address> {
        self.finish_latest();
        if requested > MAX_BYTES {
            return None;
        }
        if self.parked.len() > 0
            && let Some(address) = self.unpark(requested)
        {
            return Some(address);
        }
        if self.granule.is_some() {
            return self.carve_for_remapping(self.bins.find(&self.nodes, aligned(requested))?, requested);
        }
        if self.reserve() { self.carve_best(requested) } else { None }
    }

    /// As `allocate`, but finds room if there is any. Worth its time when the alternative is to grow.
    pub fn allocate_thoroughly(&mut self, requested: usize) -> Option<Address> {
        self.finish_frees();
        let extent = self.bins.find_thoroughly(&self.nodes, aligned(requested))?;
        self.carve_for_remapping(extent, requested)
    }

    /// With a granule, the heap gives up some speed to leave holes that can be unmapped. It parks nothing, and a block
    /// of whole granules starts where one does, if its extent has room for that.
    pub fn set_granule(&mut self, granule: Option<usize>) {
        self.granule = granule.and_then(NonZeroUsize::new);
    }

    #[inline(never)]
    fn carve_for_remapping(&mut self, extent: NodeId, requested: usize) -> Option<Address> {
        self.reserve().then_some(())?;
        let (whole, len) = (self.nodes[extent].span, aligned(requested));
        let granule = self.granule.filter(|&granule| len % granule == 0).map_or(1, NonZeroUsize::get);
        let skipped = whole.start.0.next_multiple_of(granule) - whole.start.0;
        if skipped == 0 || whole.len < skipped + len {
            return Some(self.carve(extent, requested));
        }
        let span = whole.skip(skipped).first(len);
        self.take_free(&self.extent(extent), span);
        self.add_block(Placed { span, requested });
        Some(span.start)
    }

    /// Gets the host memory for one more block. False if there is none to be had.
    #[inline(always)]
    fn reserve(&mut self) -> bool {
        self.live.reserve(&mut self.nodes);
        self.nodes.reserve()
    }

    /// This and `merge` call nothing, which lets the compiler keep the tables' addresses in registers.
    #[inline(never)]
    fn carve_best(&mut self, requested: usize) -> Option<Address> {
        let extent = self.bins.find(&self.nodes, aligned(requested))?;
        Some(self.carve(extent, requested))
    }

    /// Makes the low end of a free extent a live block. Call `reserve` first.
    #[inline(always)]
    fn carve(&mut self, extent: NodeId, requested: usize) -> Address {
        let len = aligned(requested);
        let node = &mut self.nodes[extent];
        let (Span { start, len: whole }, below, marked) = (node.span, node.below, node.marked);
        self.free_bytes -= len;
        self.unsealed_bytes -= if node.epoch == self.open { marked.min(len) } else { 0 };

        let span = Span { start, len };
        let block = if whole == len {
            (node.marked, node.epoch) = (requested, Epoch::LIVE);
            self.bins.remove(&mut self.nodes, extent);
            extent
        } else {
            node.marked = marked.saturating_sub(len);
            self.bins.resize(&mut self.nodes, extent, Span { start: start + len, len: whole - len });
            self.nodes.insert_reserved(
                below,
                Node { span, marked: requested, epoch: Epoch::LIVE, ..Node::default() },
                extent,
            )
        };
        self.latest = Latest::Live(block, span);
        self.live.insert(&mut self.nodes, block, start);
        start
    }

    #[inline(never)]
    fn unpark(&mut self, requested: usize) -> Option<Address> {
        self.parked
            .pop(&self.nodes, aligned(requested))
            .map(|id| self.reissue(id, self.nodes[id].span, requested))
    }

    /// Frees the block that starts at `address` in the open epoch, and returns the bytes it was asked for.
    #[inline(always)]
    pub fn free(&mut self, address: Address) -> Option<usize> {
        if let Latest::Live(id, span) = self.latest
            && span.start == address
        {
            self.latest = Latest::Returned(id, span);
            return Some(self.put_off(id, span));
        }
        self.finish_latest();
        if self.live.len() >= CROWD { self.park(address) } else { self.merge(address, Epoch::LIVE) }
    }

    #[inline(never)]
    fn park(&mut self, address: Address) -> Option<usize> {
        let id = self.live_node(address)?;
        if self.granule.is_none() && self.parked.push(&mut self.nodes, id) {
            Some(self.put_off(id, self.nodes[id].span))
        } else {
            self.merge(address, Epoch::LIVE)
        }
    }

    /// Makes the block at `address` a free extent, if it is in the given state.
    #[inline(never)]
    fn merge(&mut self, address: Address, state: Epoch) -> Option<usize> {
        let block = self.live.remove(&mut self.nodes, address, state)?;
        let requested = self.nodes[block].marked;
        self.make_free(block);
        Some(requested)
    }

    /// Counts a block as free without merging it, and returns the bytes it was asked for.
    #[inline(always)]
    fn put_off(&mut self, id: NodeId, span: Span) -> usize {
        let node = &mut self.nodes[id];
        node.epoch = Epoch::RETURNED;
        self.free_bytes += span.len;
        self.unsealed_bytes += span.len;
        node.marked
    }

    /// Undoes `put_off`.
    #[inline(always)]
    fn reissue(&mut self, id: NodeId, span: Span, requested: usize) -> Address {
        let node = &mut self.nodes[id];
        (node.marked, node.epoch) = (requested, Epoch::LIVE);
        self.free_bytes -= span.len;
        self.unsealed_bytes -= span.len;
        span.start
    }

    /// Completes a free that was put off.
    #[inline(always)]
    fn finish(&mut self, span: Span) {
        self.free_bytes -= span.len;
        self.unsealed_bytes -= span.len;
        self.merge(span.start, Epoch::RETURNED);
    }

    #[inline(always)]
    pub(super) fn finish_latest(&mut self) {
        if let Latest::Returned(_, span) = std::mem::replace(&mut self.latest, Latest::None) {
            self.finish(span);
        }
    }

    /// Completes every free that was put off. Whatever ages free memory, or needs all of it, does this first.
    pub(super) fn finish_frees(&mut self) {
        self.finish_latest();
        if self.parked.len() > 0 {
            for mut id in self.parked.take_all() {
                while id != NodeId::NONE {
                    let Node { span, prev, .. } = self.nodes[id];
                    self.finish(span);
                    id = prev;
                }
            }
        }
    }

    /// Turns a node that is in no list into a free extent of the open epoch, merged with its free neighbours.
    /// Returns the merged extent.
    #[inline(always)]
    pub(super) fn make_free(&mut self, id: NodeId) -> NodeId {
        let Node { mut span, mut below, above, .. } = self.nodes[id];
        self.free_bytes += span.len;
        self.unsealed_bytes += span.len;
        let (low, high) = (&self.nodes[below], self.nodes[above]);
        if low.is_free() {
            // Only an extent's low end can be newer than the rest, so all of this one becomes new.
            self.unsealed_bytes += low.span.len - self.unsealed(low);
            span = Span { start: low.span.start, len: low.span.len + span.len };
            let absorbed = std::mem::replace(&mut below, low.below);
            self.bins.remove(&mut self.nodes, absorbed);
            self.nodes.recycle(absorbed);
        }
        // The extent above takes the rest over, since a large one can often stay in its bin.
        let (home, marked) = if high.is_free() {
            self.nodes.recycle(id);
            self.bins.resize(&mut self.nodes, above, Span { len: span.len + high.span.len, ..span });
            (above, span.len + self.unsealed(&high))
        } else {
            self.bins.insert(&mut self.nodes, id, span);
            (id, span.len)
        };
        let node = &mut self.nodes[home];
        (node.marked, node.epoch, node.below) = (marked, self.open, below);
        self.nodes[below].above = home;
        home
    }

    #[inline]
    pub(super) fn unsealed(&self, node: &Node) -> usize {
        if node.epoch == self.open { node.marked } else { 0 }
    }

    /// The block that starts at `address`.
    pub fn block_at(&self, address: Address) -> Option<Placed> {
        self.live_node(address).map(|id| self.placed(id))
    }

    #[inline]
    fn live_node(&self, address: Address) -> Option<NodeId> {
        self.live.get(&self.nodes, address).filter(|&id| self.nodes[id].epoch == Epoch::LIVE)
    }

    /// The block that contains `address`. This walks the heap.
    pub fn block_around(&self, address: Address) -> Option<Placed> {
        let (_, &gap) = self.foreign.range(..=address).next_back()?;
        let id = self.nodes.upwards(gap).find(|&id| self.nodes[id].span.contains(address))?;
        (self.nodes[id].epoch == Epoch::LIVE).then(|| self.placed(id))
    }

    /// Every live block, by address.
    pub fn blocks(&self) -> impl Iterator<Item = Placed> {
        let all = self.nodes.upwards(self.foreign[&Address(0)]);
        all.filter(|&id| self.nodes[id].epoch == Epoch::LIVE).map(|id| self.placed(id))
    }

    pub(super) fn placed(&self, id: NodeId) -> Placed {
        Placed { span: self.nodes[id].span, requested: self.nodes[id].marked }
    }

    #[inline]
    pub fn block_count(&self) -> usize {
        self.live.len() - self.parked.len() - usize::from(matches!(self.latest, Latest::Returned(..)))
    }

    #[inline]
    pub fn free_bytes(&self) -> usize {
        self.free_bytes
    }

    /// The free bytes that belong to the open epoch.
    #[inline]
    pub fn unsealed_bytes(&self) -> usize {
        self.unsealed_bytes
    }

    pub fn open_epoch(&self) -> Epoch {
        self.open
    }

    /// Ends the open epoch and returns it.
    pub fn seal(&mut self) -> Epoch {
        self.finish_frees();
        self.unsealed_bytes = 0;
        let sealed = self.open;
        self.open = sealed.next();
        sealed
    }
}
