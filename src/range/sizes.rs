//! The sizes of small blocks by address, one cache line away. A block whose line is full is simply left out.

use super::live::scatter;
use crate::units::{Address, Span};

const WAYS: usize = 4;

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    /// Zero in an unused entry, since no block starts there.
    start: Address,
    len: u32,
    requested: u32,
}

impl Entry {
    const PARKED: u32 = u32::MAX;

    pub fn new(span: Span, requested: usize) -> Self {
        Self { start: span.start, len: span.len as u32, requested: requested as u32 }
    }

    pub fn span(&self) -> Span {
        Span { start: self.start, len: self.len as usize }
    }

    /// `None` while the block is parked.
    pub fn requested(&self) -> Option<usize> {
        (self.requested != Self::PARKED).then_some(self.requested as usize)
    }

    pub fn park(&mut self) {
        self.requested = Self::PARKED;
    }
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Line([Entry; WAYS]);

pub(super) struct Sizes(Vec<Line>);

impl Sizes {
    /// A table that `blocks` fill by half. `None` without the host memory for it.
    pub fn for_blocks(blocks: usize) -> Option<Self> {
        let (mut lines, len) = (Vec::new(), (2 * blocks / WAYS).next_power_of_two());
        lines.try_reserve_exact(len).ok()?;
        lines.resize(len, Line::default());
        Some(Self(lines))
    }

    /// The count of blocks that fills the table by half.
    pub fn capacity(&self) -> usize {
        self.0.len() * WAYS / 2
    }

    pub fn insert(&mut self, entry: Entry) {
        let line = self.line(entry.start);
        if let Some(way) = self.way(line, Address(0)) {
            self.0[line].0[way] = entry;
        }
    }

    pub fn remove(&mut self, start: Address) {
        if let Some(entry) = self.get_mut(start) {
            *entry = Entry::default();
        }
    }

    pub fn get(&self, start: Address) -> Option<&Entry> {
        self.place(start).map(|(line, way)| &self.0[line].0[way])
    }

    #[inline]
    pub fn get_mut(&mut self, start: Address) -> Option<&mut Entry> {
        self.place(start).map(|(line, way)| &mut self.0[line].0[way])
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.0.iter().flat_map(|line| line.0).filter(|entry| entry.start != Address(0))
    }

    #[inline]
    fn place(&self, start: Address) -> Option<(usize, usize)> {
        let line = self.line(start);
        self.way(line, start).filter(|_| start != Address(0)).map(|way| (line, way))
    }

    #[inline]
    fn line(&self, start: Address) -> usize {
        scatter(start) & (self.0.len() - 1)
    }

    /// Without a branch, which would be mispredicted only once the line had come from memory.
    #[inline]
    fn way(&self, line: usize, start: Address) -> Option<usize> {
        let entries = self.0[line].0.iter().rev();
        let matches = entries.fold(0u32, |bits, entry| bits << 1 | u32::from(entry.start == start));
        (matches != 0).then(|| matches.trailing_zeros() as usize % WAYS)
    }
}
