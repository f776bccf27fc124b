//! Freed blocks that are kept whole, for the next request of about their size.

use super::bins::bin_of;
use crate::units::{ALIGNMENT, MIB, Span};

pub(super) const LARGEST: usize = MIB;

/// A block is reused for a request that is smaller by up to this fraction.
pub(super) const SLACK: usize = 32;

/// How many blocks of one bin are kept, and how many bytes. With `n` kept, one call in `n` finds none or no room.
const MOST_BLOCKS: usize = 32;
const MOST_BYTES: usize = 2 * MIB;

/// A stack for each bin.
pub(super) struct Parked {
    stacks: Vec<Vec<Span>>,
    len: usize,
}

fn stack_of(len: usize) -> usize {
    bin_of(len) - bin_of(ALIGNMENT)
}

impl Parked {
    pub fn new() -> Self {
        Self { stacks: (0..=stack_of(LARGEST)).map(|_| Vec::new()).collect(), len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// False if there is no room for it.
    #[inline]
    pub fn push(&mut self, block: Span) -> bool {
        let stack = &mut self.stacks[stack_of(block.len)];
        let has_room = stack.len() < MOST_BLOCKS && stack.len() * block.len < MOST_BYTES;
        if has_room {
            stack.push(block);
            self.len += 1;
        }
        has_room
    }

    /// A block of `len` bytes or slightly more.
    #[inline]
    pub fn pop(&mut self, len: usize) -> Option<Span> {
        let mut stacks = self.stacks.iter_mut().skip(stack_of(len)).take(2);
        let block = stacks.find_map(|stack| stack.pop_if(|top| top.len.wrapping_sub(len) <= len / SLACK))?;
        self.len -= 1;
        Some(block)
    }

    pub fn drain(&mut self) -> impl Iterator<Item = Span> {
        let stacks = if std::mem::take(&mut self.len) == 0 { &mut [] } else { &mut self.stacks[..] };
        stacks.iter_mut().flat_map(|stack| stack.drain(..))
    }
}
