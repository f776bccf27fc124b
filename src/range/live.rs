//! Live blocks by address: a hash table chained through the nodes, so that it costs only its buckets.

use super::node::{NodeId, Nodes};
use crate::units::Address;

const FIRST_BUCKETS: usize = 64;

/// Buckets for each block, at least. A collision costs a mispredicted branch and maybe a cache miss.
const SPARSENESS: usize = 4;

pub(super) struct LiveIndex {
    buckets: Vec<NodeId>,
    len: usize,
}

impl LiveIndex {
    pub fn new() -> Self {
        Self { buckets: vec![NodeId::NONE; FIRST_BUCKETS], len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    fn bucket(&self, address: Address) -> usize {
        const GOLDEN_RATIO: usize = 0x9e37_79b9_7f4a_7c15;
        ((address.0 >> 9).wrapping_mul(GOLDEN_RATIO) >> 32) & (self.buckets.len() - 1)
    }

    #[inline]
    pub fn insert(&mut self, nodes: &mut Nodes, id: NodeId) {
        self.len += 1;
        if self.len * SPARSENESS > self.buckets.len() {
            self.grow(nodes);
        }
        self.link(nodes, id);
    }

    #[inline]
    fn link(&mut self, nodes: &mut Nodes, id: NodeId) {
        let bucket = self.bucket(nodes[id].span.start);
        nodes[id].next = std::mem::replace(&mut self.buckets[bucket], id);
    }

    pub fn get(&self, nodes: &Nodes, address: Address) -> Option<NodeId> {
        nodes.chain(self.buckets[self.bucket(address)]).find(|&id| nodes[id].span.start == address)
    }

    #[inline]
    pub fn remove(&mut self, nodes: &mut Nodes, address: Address) -> Option<NodeId> {
        let bucket = self.bucket(address);
        let (mut prev, mut id) = (NodeId::NONE, self.buckets[bucket]);
        while id != NodeId::NONE && nodes[id].span.start != address {
            (prev, id) = (id, nodes[id].next);
        }
        if id == NodeId::NONE {
            return None;
        }
        let next = nodes[id].next;
        match prev {
            NodeId::NONE => self.buckets[bucket] = next,
            _ => nodes[prev].next = next,
        }
        self.len -= 1;
        Some(id)
    }

    /// Doubles the table. Without the host memory for that, chains just get longer.
    #[cold]
    fn grow(&mut self, nodes: &mut Nodes) {
        let mut larger = Vec::new();
        if larger.try_reserve_exact(self.buckets.len() * 2).is_err() {
            return;
        }
        larger.resize(self.buckets.len() * 2, NodeId::NONE);
        for mut id in std::mem::replace(&mut self.buckets, larger) {
            while id != NodeId::NONE {
                let next = nodes[id].next;
                self.link(nodes, id);
                id = next;
            }
        }
    }
}
