//! The records that tile the address space, and their storage.

use super::zone::Zone;
use crate::units::{Address, Span};
use std::ops::{Index, IndexMut};

/// A period between two fences of a stream. Later periods are larger.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Epoch(pub(super) u64);

impl Epoch {
    /// Before any work: memory of this epoch is safe on every stream.
    pub const SETTLED: Self = Self(0);
    // A node's epoch doubles as its state.
    pub(super) const FOREIGN: Self = Self(u64::MAX - 2);
    pub(super) const RETURNED: Self = Self(u64::MAX - 1);
    pub(super) const LIVE: Self = Self(u64::MAX);

    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct NodeId(u32);

impl NodeId {
    /// Ends every list. It names a real scratch node, so that unlinking needs no test for it.
    pub const NONE: Self = Self(0);
}

/// A live block, a free extent, or a stretch that the heap does not own.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Node {
    pub span: Span,
    /// Live: the bytes asked for. Free: how many leading bytes may have been freed as late as `epoch`; the rest
    /// are older. Without this, a tiny free beside a huge old extent would make all of it look new.
    pub marked: usize,
    pub epoch: Epoch,
    /// Neighbours by address.
    pub below: NodeId,
    pub above: NodeId,
    /// Neighbours in a size bin, a hash chain or the spare list.
    pub prev: NodeId,
    pub next: NodeId,
    /// The bin that lists it, while it is free.
    pub bin: u16,
    pub zone: Zone,
}

impl Node {
    #[inline]
    pub fn is_free(&self) -> bool {
        self.epoch < Epoch::FOREIGN
    }

    pub fn foreign(start: Address, end: Address) -> Self {
        Self { span: Span::between(start, end), epoch: Epoch::FOREIGN, ..Self::default() }
    }
}

pub(super) struct Nodes {
    all: Vec<Node>,
    spare: NodeId,
}

impl Nodes {
    pub fn new() -> Self {
        Self { all: vec![Node::foreign(Address(0), Address(0))], spare: NodeId::NONE }
    }

    /// Makes sure that the next insertion needs no host memory. False if there is none to be had.
    pub fn reserve(&mut self) -> bool {
        self.has_spare() || self.grow()
    }

    #[inline]
    pub fn has_spare(&self) -> bool {
        self.spare != NodeId::NONE
    }

    /// As `reserve`, for `count` insertions.
    pub fn reserve_many(&mut self, count: usize) -> bool {
        let spares = self.chain(self.spare).take(count).count();
        self.all.try_reserve(count - spares).is_ok()
    }

    /// The margin is for undoing a step that the driver has refused, which inserts without asking.
    #[cold]
    fn grow(&mut self) -> bool {
        let room = self.all.len() < u32::MAX as usize && self.all.try_reserve(self.all.len() / 8 + 1).is_ok();
        room.then(|| self.add_spare()).is_some()
    }

    /// Makes sure of a spare node, for which `reserve_many` has made room.
    pub fn ready_spare(&mut self) {
        if !self.has_spare() {
            self.add_spare();
        }
    }

    fn add_spare(&mut self) {
        self.all.push(Node::default());
        self.recycle(NodeId(self.all.len() as u32 - 1));
    }

    /// Stores `node` between two nodes that are neighbours by address.
    pub fn insert(&mut self, below: NodeId, node: Node, above: NodeId) -> NodeId {
        self.ready_spare();
        let id = self.link_spare(below, above);
        self[id] = Node { below, above, ..node };
        id
    }

    /// Puts a spare node between two neighbours, for the caller to fill in.
    #[inline(always)]
    pub fn link_spare(&mut self, below: NodeId, above: NodeId) -> NodeId {
        debug_assert!(self.has_spare());
        let id = self.spare;
        let node = &mut self[id];
        (node.below, node.above) = (below, above);
        self.spare = node.next;
        self[below].above = id;
        self[above].below = id;
        id
    }

    /// Drops a node whose addresses a neighbour has taken over.
    pub fn remove(&mut self, id: NodeId) {
        let (below, above) = (self[id].below, self[id].above);
        self[below].above = above;
        self[above].below = below;
        self.recycle(id);
    }

    /// As `remove`, for a caller that links the neighbours itself.
    #[inline(always)]
    pub fn recycle(&mut self, id: NodeId) {
        self[id].next = std::mem::replace(&mut self.spare, id);
    }

    /// Follows `next` from `first`.
    #[inline]
    pub fn chain(&self, first: NodeId) -> impl Iterator<Item = NodeId> {
        self.walk(first, |node| node.next)
    }

    /// Follows `above` from `first`.
    pub fn upwards(&self, first: NodeId) -> impl Iterator<Item = NodeId> {
        self.walk(first, |node| node.above)
    }

    #[inline]
    fn walk(&self, mut id: NodeId, step: impl Fn(&Node) -> NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::from_fn(move || {
            (id != NodeId::NONE).then(|| {
                let following = step(&self[id]);
                std::mem::replace(&mut id, following)
            })
        })
    }
}

impl Index<NodeId> for Nodes {
    type Output = Node;

    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        &self.all[id.0 as usize]
    }
}

impl IndexMut<NodeId> for Nodes {
    #[inline]
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.all[id.0 as usize]
    }
}
