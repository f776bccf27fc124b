//! Idle blocks, by size for reuse and by age for eviction.

use crate::driver::Allocation;
use crate::units::{Address, Span};
use std::cmp::Reverse;
use std::collections::BTreeMap;

#[derive(Default)]
pub(super) struct Shelf {
    /// Among equal sizes the newest comes first, so that the ones not needed grow old and are evicted.
    by_size: BTreeMap<(usize, Reverse<u64>), Allocation>,
    size_by_age: BTreeMap<u64, usize>,
    size_by_address: BTreeMap<Address, usize>,
    clock: u64,
    bytes: usize,
}

impl Shelf {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn sizes(&self) -> impl ExactSizeIterator<Item = usize> {
        self.size_by_age.values().copied()
    }

    pub fn contains(&self, address: Address) -> bool {
        self.size_by_address
            .range(..=address)
            .next_back()
            .is_some_and(|(&start, &len)| Span { start, len }.contains(address))
    }

    pub fn put(&mut self, allocation: Allocation) {
        let len = allocation.span().len;
        self.clock += 1;
        self.bytes += len;
        self.size_by_age.insert(self.clock, len);
        self.size_by_address.insert(allocation.span().start, len);
        self.by_size.insert((len, Reverse(self.clock)), allocation);
    }

    /// The smallest block of `least` to `most` bytes.
    pub fn take_smallest(&mut self, least: usize, most: usize) -> Option<Allocation> {
        let (&(len, Reverse(age)), _) = self.by_size.range((least, Reverse(u64::MAX))..).next()?;
        if len > most { None } else { self.take(len, age) }
    }

    pub fn take_oldest(&mut self) -> Option<Allocation> {
        let (&age, &len) = self.size_by_age.first_key_value()?;
        self.take(len, age)
    }

    fn take(&mut self, len: usize, age: u64) -> Option<Allocation> {
        self.size_by_age.remove(&age);
        self.bytes -= len;
        self.by_size
            .remove(&(len, Reverse(age)))
            .inspect(|taken| _ = self.size_by_address.remove(&taken.span().start))
    }
}
