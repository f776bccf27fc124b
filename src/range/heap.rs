//! Allocating and freeing within the ranges that a heap owns.

use super::bins::Bins;
use super::live::LiveIndex;
use super::node::{Epoch, Node, NodeId, Nodes};
use crate::units::{ALIGNMENT, Address, MAX_BYTES, Span, aligned};
use std::collections::BTreeMap;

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
            (self.nodes[id].marked, self.nodes[id].epoch) = (requested, Epoch::LIVE);
            self.latest = Latest::Live(id, span);
            self.free_bytes -= span.len;
            self.unsealed_bytes -= span.len;
            return Some(span.start);
        }
        self.allocate_from_bins(requested)
    }

    #[inline(never)]
    fn allocate_from_bins(&mut self, requested: usize) -> Option<Address> {
        self.finish_latest();
        if requested > MAX_BYTES {
            return None;
        }
        let extent = self.bins.find(&self.nodes, aligned(requested))?;
        self.carve(extent, requested)
    }

    /// As `allocate`, but finds room if there is any. Worth its time when the alternative is to grow.
    pub fn allocate_thoroughly(&mut self, requested: usize) -> Option<Address> {
        self.finish_latest();
        let extent = self.bins.find_thoroughly(&self.nodes, aligned(requested))?;
        self.carve(extent, requested)
    }

    /// Makes the low end of a free extent a live block.
    #[inline(always)]
    fn carve(&mut self, extent: NodeId, requested: usize) -> Option<Address> {
        if !self.nodes.reserve() {
            return None;
        }
        let len = aligned(requested);
        let node = &self.nodes[extent];
        let (Span { start, len: whole }, below, marked) = (node.span, node.below, node.marked);
        self.free_bytes -= len;
        self.unsealed_bytes -= if node.epoch == self.open { marked.min(len) } else { 0 };

        let span = Span { start, len };
        let block = if whole == len {
            self.bins.remove(&mut self.nodes, extent);
            (self.nodes[extent].marked, self.nodes[extent].epoch) = (requested, Epoch::LIVE);
            extent
        } else {
            self.bins.resize(&mut self.nodes, extent, Span { start: start + len, len: whole - len });
            self.nodes[extent].marked = marked.saturating_sub(len);
            self.nodes.insert(
                below,
                Node { span, marked: requested, epoch: Epoch::LIVE, ..Node::default() },
                extent,
            )
        };
        self.latest = Latest::Live(block, span);
        self.live.insert(&mut self.nodes, block);
        Some(start)
    }

    /// Frees the block that starts at `address` in the open epoch, and returns the bytes it was asked for.
    #[inline(always)]
    pub fn free(&mut self, address: Address) -> Option<usize> {
        if let Latest::Live(id, span) = self.latest
            && span.start == address
        {
            self.nodes[id].epoch = Epoch::RETURNED;
            self.latest = Latest::Returned(id, span);
            self.free_bytes += span.len;
            self.unsealed_bytes += span.len;
            return Some(self.nodes[id].marked);
        }
        self.free_to_bins(address)
    }

    #[inline(never)]
    fn free_to_bins(&mut self, address: Address) -> Option<usize> {
        self.finish_latest();
        self.merge(address)
    }

    #[inline(always)]
    fn merge(&mut self, address: Address) -> Option<usize> {
        let block = self.live.remove(&mut self.nodes, address)?;
        let (len, requested) = (self.nodes[block].span.len, self.nodes[block].marked);
        self.make_free(block, self.open, len);
        Some(requested)
    }

    /// Completes a free that was put off. Whatever could move, reuse or age its block does this first.
    #[inline(always)]
    pub(super) fn finish_latest(&mut self) {
        #[inline(never)]
        fn finish(heap: &mut Heap, span: Span) {
            heap.free_bytes -= span.len;
            heap.unsealed_bytes -= span.len;
            heap.merge(span.start);
        }
        if let Latest::Returned(_, span) = std::mem::replace(&mut self.latest, Latest::None) {
            finish(self, span);
        }
    }

    /// Turns a node that is in no list into a free extent, merged with its free neighbours.
    #[inline(always)]
    pub(super) fn make_free(&mut self, id: NodeId, epoch: Epoch, marked: usize) {
        let node = &self.nodes[id];
        let (below, above) = (node.below, node.above);
        let mut merged = Piece { span: node.span, epoch, marked };
        self.free_bytes += merged.span.len;
        if self.nodes[below].is_free() {
            merged = self.absorb(below).join(merged);
        }
        // The extent above takes the rest over, since a large one can often stay in its bin.
        let home = if self.nodes[above].is_free() {
            merged = merged.join(self.piece(above));
            self.nodes.remove(id);
            self.bins.resize(&mut self.nodes, above, merged.span);
            above
        } else {
            self.nodes[id].span = merged.span;
            self.bins.insert(&mut self.nodes, id);
            id
        };
        (self.nodes[home].marked, self.nodes[home].epoch) = (merged.marked, merged.epoch);
        self.unsealed_bytes += if merged.epoch == self.open { merged.marked } else { 0 };
    }

    /// A free node's place and age, which the caller is about to replace.
    #[inline(always)]
    fn piece(&mut self, id: NodeId) -> Piece {
        let node = &self.nodes[id];
        let piece = Piece { span: node.span, epoch: node.epoch, marked: node.marked };
        self.unsealed_bytes -= self.unsealed(node);
        piece
    }

    /// Removes a free node whose addresses the caller takes over.
    #[inline(always)]
    fn absorb(&mut self, id: NodeId) -> Piece {
        let piece = self.piece(id);
        self.bins.remove(&mut self.nodes, id);
        self.nodes.remove(id);
        piece
    }

    #[inline]
    pub(super) fn unsealed(&self, node: &Node) -> usize {
        if node.epoch == self.open { node.marked } else { 0 }
    }

    /// The block that starts at `address`.
    pub fn block_at(&self, address: Address) -> Option<Placed> {
        self.live
            .get(&self.nodes, address)
            .filter(|&id| self.nodes[id].epoch == Epoch::LIVE)
            .map(|id| self.placed(id))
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
        self.live.len() - usize::from(matches!(self.latest, Latest::Returned(..)))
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
        self.finish_latest();
        self.unsealed_bytes = 0;
        let sealed = self.open;
        self.open = sealed.next();
        sealed
    }
}

/// The place and age of free memory, as in a `Node`.
#[derive(Clone, Copy)]
struct Piece {
    span: Span,
    epoch: Epoch,
    marked: usize,
}

impl Piece {
    /// This and the piece just above it together. No byte comes out older than it was.
    #[inline(always)]
    fn join(self, high: Self) -> Self {
        let epoch = self.epoch.max(high.epoch);
        let of_low = if self.epoch == epoch { self.marked } else { 0 };
        let marked =
            if high.epoch == epoch && high.marked > 0 { self.span.len + high.marked } else { of_low };
        Self { span: Span { start: self.span.start, len: self.span.len + high.span.len }, epoch, marked }
    }
}
