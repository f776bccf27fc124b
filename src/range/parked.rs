//! Freed blocks that are kept whole, for the next request of about their size.
//!
//! In a heap of many blocks, a merge and a split touch some ten records that are not in the cache. A block that is
//! parked and taken again touches only its own.

use super::bins::bin_of;
use super::node::{NodeId, Nodes};
use crate::units::MIB;

/// With fewer live blocks the records stay in the cache, and merging at once packs up to 3% better.
pub(super) const CROWD: usize = 32 * 1024;

/// How many blocks of one bin are kept. About one call in this many finds the stack empty or full.
const DEPTH: u32 = 8;

const LARGEST: usize = MIB;

/// A block is reused for a request that is smaller by up to this fraction.
pub(super) const SLACK: usize = 32;

/// A stack for each bin. The blocks stay in the live index.
pub(super) struct Parked {
    stacks: [Stack; STACKS],
    len: usize,
}

const STACKS: usize = bin_of(LARGEST) + 1;

/// Linked through `prev`, since the live index uses `next`.
#[derive(Clone, Copy, Default)]
struct Stack {
    top: NodeId,
    depth: u32,
}

impl Parked {
    pub fn new() -> Self {
        Self { stacks: [Stack::default(); STACKS], len: 0 }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// False if the block should be merged instead.
    #[inline]
    pub fn push(&mut self, nodes: &mut Nodes, id: NodeId) -> bool {
        let node = &mut nodes[id];
        let Some(stack) = self.stacks.get_mut(bin_of(node.span.len)).filter(|stack| stack.depth < DEPTH)
        else {
            return false;
        };
        node.prev = std::mem::replace(&mut stack.top, id);
        stack.depth += 1;
        self.len += 1;
        true
    }

    /// A block of `len` bytes or slightly more.
    #[inline]
    pub fn pop(&mut self, nodes: &Nodes, len: usize) -> Option<NodeId> {
        let fits = |stack: &&mut Stack| nodes[stack.top].span.len.wrapping_sub(len) <= len / SLACK;
        let stack = self.stacks.iter_mut().skip(bin_of(len)).take(2).find(fits)?;
        let id = stack.top;
        *stack = Stack { top: nodes[id].prev, depth: stack.depth - 1 };
        self.len -= 1;
        Some(id)
    }

    /// Empties the stacks, and returns the top of each.
    pub fn take_all(&mut self) -> impl Iterator<Item = NodeId> + use<> {
        std::mem::replace(self, Self::new()).stacks.into_iter().map(|stack| stack.top)
    }
}
