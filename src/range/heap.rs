//! Allocating and freeing within the ranges that a heap owns.

use super::bins::Bins;
use super::live::LiveIndex;
use super::node::{Epoch, Node, NodeId, Nodes};
use crate::units::{Address, MAX_BYTES, Span, aligned};
use std::collections::BTreeMap;

/// A live block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placed {
    pub span: Span,
    pub requested: usize,
}

/// Nodes tile the whole address space, and both of its ends are foreign, so every block has two neighbours.
/// No two free nodes are neighbours, and no two foreign ones.
pub struct Heap {
    pub(super) nodes: Nodes,
    pub(super) live: LiveIndex,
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
    pub fn allocate(&mut self, requested: usize) -> Option<Address> {
        if requested > MAX_BYTES {
            return None;
        }
        let extent = self.bins.find(&self.nodes, aligned(requested))?;
        self.carve(extent, requested)
    }

    /// As `allocate`, but finds room if there is any. Worth its time when the alternative is to grow.
    pub fn allocate_thoroughly(&mut self, requested: usize) -> Option<Address> {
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
        self.bins.remove(&mut self.nodes, extent);
        let node = &mut self.nodes[extent];
        let (start, below) = (node.span.start, node.below);
        self.free_bytes -= len;
        self.unsealed_bytes -= if node.epoch == self.open { node.marked.min(len) } else { 0 };

        let block = if node.span.len == len {
            (node.marked, node.epoch) = (requested, Epoch::LIVE);
            extent
        } else {
            node.span = Span { start: start + len, len: node.span.len - len };
            node.marked = node.marked.saturating_sub(len);
            self.bins.insert(&mut self.nodes, extent);
            let block =
                Node { span: Span { start, len }, marked: requested, epoch: Epoch::LIVE, ..Node::default() };
            self.nodes.insert(below, block, extent)
        };
        self.live.insert(&mut self.nodes, block);
        Some(start)
    }

    /// Frees the block that starts at `address` in the open epoch, and returns the bytes it was asked for.
    pub fn free(&mut self, address: Address) -> Option<usize> {
        let block = self.live.remove(&mut self.nodes, address)?;
        let (len, requested) = (self.nodes[block].span.len, self.nodes[block].marked);
        self.make_free(block, self.open, len);
        Some(requested)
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
        if self.nodes[above].is_free() {
            merged = merged.join(self.absorb(above));
        }
        let node = &mut self.nodes[id];
        (node.span, node.marked, node.epoch) = (merged.span, merged.marked, merged.epoch);
        self.unsealed_bytes += self.unsealed(&self.nodes[id]);
        self.bins.insert(&mut self.nodes, id);
    }

    /// Removes a free node whose addresses the caller takes over.
    #[inline(always)]
    fn absorb(&mut self, id: NodeId) -> Piece {
        let node = &self.nodes[id];
        let piece = Piece { span: node.span, epoch: node.epoch, marked: node.marked };
        self.unsealed_bytes -= self.unsealed(node);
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
        self.live.get(&self.nodes, address).map(|id| self.placed(id))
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

    pub fn block_count(&self) -> usize {
        self.live.len()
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
