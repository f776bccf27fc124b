//! Grouping blocks by who asked for them.

use super::text::{SizeClass, clip};
use std::cmp::Reverse;
use std::collections::HashMap;

/// How many owners a table names. The rest share a row.
const NAMED: usize = 12;

pub struct Block {
    /// An index into the log's pools.
    pub pool: usize,
    /// The number of the call that allocated it.
    pub call: u64,
    pub size: u64,
    pub label: Box<str>,
    pub site: Box<str>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Key<'a> {
    Label(&'a str),
    Site(&'a str),
    Size(SizeClass),
}

impl Block {
    fn key(&self) -> Key<'_> {
        match (&*self.label, &*self.site) {
            ("", "") => Key::Size(SizeClass::of(self.size)),
            ("", site) => Key::Site(site),
            (label, _) => Key::Label(label),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Amount {
    pub blocks: u64,
    pub bytes: u64,
}

impl Amount {
    pub fn add(&mut self, bytes: u64) {
        self.blocks += 1;
        self.bytes = self.bytes.saturating_add(bytes);
    }
}

pub struct Owner {
    pub name: String,
    /// Where the largest block of a label was allocated, or "".
    pub site: String,
    pub amount: Amount,
}

/// The largest owners of a set of blocks, and what is left.
#[derive(Default)]
pub struct Owners {
    pub largest: Vec<Owner>,
    pub other_owners: u64,
    pub others: Amount,
    pub total: Amount,
}

impl Owners {
    pub fn of<'a>(blocks: impl Iterator<Item = &'a Block>) -> Self {
        let mut owners = Self::default();
        let mut groups: HashMap<Key, (Amount, &Block)> = HashMap::new();
        for block in blocks {
            owners.total.add(block.size);
            let (amount, largest) = groups.entry(block.key()).or_insert((Amount::default(), block));
            amount.add(block.size);
            if (block.size, block.call) > (largest.size, largest.call) {
                *largest = block;
            }
        }

        let mut groups: Vec<_> = groups.into_iter().collect();
        let rank = |&(key, (amount, _)): &(Key<'a>, (Amount, &Block))| (Reverse(amount.bytes), key);
        if groups.len() > NAMED {
            groups.select_nth_unstable_by_key(NAMED, rank);
            for (_, (amount, _)) in groups.drain(NAMED..) {
                owners.other_owners += 1;
                owners.others.blocks += amount.blocks;
                owners.others.bytes += amount.bytes;
            }
        }
        groups.sort_unstable_by_key(rank);
        for (key, (amount, block)) in groups {
            let (name, site) = match key {
                Key::Label(label) => (clip(label), clip(&block.site)),
                Key::Site(site) => (clip(site), String::new()),
                Key::Size(class) => (format!("Unlabelled, {class}"), String::new()),
            };
            owners.largest.push(Owner { name, site, amount });
        }
        owners
    }
}
