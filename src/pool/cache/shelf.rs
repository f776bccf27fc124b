//! Idle blocks, by size for reuse and by age for eviction.
//!
//! Each thread frees onto a shelf of its own and looks there first, so threads seldom meet.

use crate::os::thread::{self, SHARDS};
use crate::source::Packing;
use crate::sync::TwoSpeedMutex;
use crate::units::{Address, Span};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

/// Which block to evict.
#[derive(Clone, Copy)]
pub(super) enum Choice {
    Oldest,
    Largest,
    /// The largest, unless it is small enough to share a page.
    LargestOnOwnPages,
    /// The smallest of at least this size, or else the largest.
    Covering(usize),
}

/// A block's size, and when it was shelved.
type Key = (usize, Reverse<u64>);

#[derive(Default)]
struct Shelf {
    /// The block that came last, and its age. It is often wanted next, so it stays out of the maps.
    latest: Option<(Span, u64)>,
    /// Among equal sizes the newest comes first, so that the ones not needed grow old and are evicted.
    by_size: BTreeMap<Key, Address>,
    size_by_age: BTreeMap<u64, usize>,
}

#[repr(align(128))]
struct Shard(TwoSpeedMutex<Shelf>);

pub(super) struct Shelves {
    shards: [Shard; SHARDS],
    /// No block has been put on a shard from this one on.
    shards_used: AtomicUsize,
    clock: AtomicU64,
}

impl Shelf {
    /// Puts the latest block with the others. `smallest_from`, `candidate` and `take` see only those.
    #[inline]
    fn file_latest(&mut self) -> &mut Self {
        if let Some((block, age)) = self.latest.take() {
            self.size_by_age.insert(age, block.len);
            self.by_size.insert((block.len, Reverse(age)), block.start);
        }
        self
    }

    #[inline]
    fn smallest_from(&self, least: usize) -> Option<Key> {
        self.by_size.range((least, Reverse(u64::MAX))..).next().map(|(&key, _)| key)
    }

    fn candidate(&self, choice: Choice) -> Option<Key> {
        let largest = || self.by_size.last_key_value().map(|(&key, _)| key);
        match choice {
            Choice::Oldest => self.size_by_age.first_key_value().map(|(&age, &len)| (len, Reverse(age))),
            Choice::Largest => largest(),
            Choice::LargestOnOwnPages => largest().filter(|&(len, _)| !Packing::is_small(len)),
            Choice::Covering(least) => self.smallest_from(least).or_else(largest),
        }
    }

    #[inline]
    fn take(&mut self, key: Key) -> Option<Span> {
        let (len, Reverse(age)) = key;
        let start = self.by_size.remove(&key)?;
        self.size_by_age.remove(&age);
        Some(Span { start, len })
    }

    #[inline]
    fn take_smallest(&mut self, least: usize, suits: impl Fn(usize) -> bool) -> Option<Span> {
        let latest = self.latest.map(|(block, _)| block.len).filter(|&len| len >= least);
        // Nothing can fit better than a block of the very size.
        let filed = if latest == Some(least) { None } else { self.smallest_from(least) };
        match latest.filter(|&len| filed.is_none_or(|(smallest, _)| len <= smallest)) {
            Some(len) => self.latest.take_if(|_| suits(len)).map(|(block, _)| block),
            None => self.take(filed.filter(|&(len, _)| suits(len))?),
        }
    }
}

impl Shelves {
    pub fn new() -> Self {
        Self {
            shards: std::array::from_fn(|_| Shard(TwoSpeedMutex::new(Shelf::default()))),
            shards_used: AtomicUsize::new(0),
            clock: AtomicU64::new(0),
        }
    }

    #[inline]
    pub fn put(&self, block: Span) {
        let (index, age) = (thread::shard(), self.clock.fetch_add(1, Relaxed));
        if index >= self.shards_used.load(Relaxed) {
            self.shards_used.fetch_max(index + 1, Relaxed);
        }
        self.shards[index].0.lock_briefly().file_latest().latest = Some((block, age));
    }

    /// The smallest block of at least `least` bytes on this thread's shelf, if its size `suits`.
    #[inline]
    pub fn take_own(&self, least: usize, suits: impl Fn(usize) -> bool) -> Option<Span> {
        self.shards[thread::shard()].0.lock_briefly().take_smallest(least, suits)
    }

    /// As `take_own`, and then from the other threads' shelves.
    pub fn take_any(&self, least: usize, suits: impl Fn(usize) -> bool) -> Option<Span> {
        self.take_own(least, &suits)
            .or_else(|| self.in_use().find_map(|shelf| shelf.lock_briefly().take_smallest(least, &suits)))
    }

    pub fn take_victim(&self, choice: Choice) -> Option<Span> {
        // The lowest rank goes.
        let rank = |(len, Reverse(age)): Key| match choice {
            Choice::Oldest => (0, age as usize),
            Choice::Covering(least) if len >= least => (0, len),
            Choice::Covering(_) | Choice::Largest | Choice::LargestOnOwnPages => (1, usize::MAX - len),
        };
        loop {
            let candidates = self
                .in_use()
                .filter_map(|shelf| Some((shelf, shelf.lock_briefly().file_latest().candidate(choice)?)));
            let (shelf, key) = candidates.min_by_key(|&(_, key)| rank(key))?;
            if let Some(block) = shelf.lock_briefly().take(key) {
                return Some(block);
            }
        }
    }

    pub fn len(&self) -> usize {
        self.in_use().map(|shelf| shelf.lock_briefly().file_latest().by_size.len()).sum()
    }

    pub fn clear(&self) {
        self.in_use().for_each(|shelf| *shelf.lock() = Shelf::default());
    }

    fn in_use(&self) -> impl Iterator<Item = &TwoSpeedMutex<Shelf>> {
        self.shards[..self.shards_used.load(Relaxed)].iter().map(|shard| &shard.0)
    }
}
