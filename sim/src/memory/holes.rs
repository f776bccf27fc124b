//! The free parts of the pages that small blocks share.

use std::collections::{BTreeMap, BTreeSet};

use super::PAGE;

#[derive(Default)]
pub struct Holes {
    by_address: BTreeMap<u64, u64>,
    by_size: BTreeSet<(u64, u64)>,
}

impl Holes {
    /// Takes the start of the smallest hole that fits.
    pub fn take(&mut self, bytes: u64) -> Option<u64> {
        let &(size, address) = self.by_size.range((bytes, 0)..).next()?;
        self.remove(address);
        if size > bytes {
            self.insert(address + bytes, size - bytes);
        }
        Some(address)
    }

    /// Gives a block back. If that empties its page, forgets the page and returns true.
    pub fn give(&mut self, mut address: u64, mut bytes: u64) -> bool {
        if !(address + bytes).is_multiple_of(PAGE) {
            bytes += self.remove(address + bytes);
        }
        if let Some((&before, &size)) = self.by_address.range(address / PAGE * PAGE..address).next_back()
            && before + size == address
        {
            bytes += self.remove(before);
            address = before;
        }
        if bytes < PAGE {
            self.insert(address, bytes);
        }
        bytes == PAGE
    }

    pub fn insert(&mut self, address: u64, bytes: u64) {
        self.by_address.insert(address, bytes);
        self.by_size.insert((bytes, address));
    }

    /// Returns the size of the hole that started here, or 0.
    fn remove(&mut self, address: u64) -> u64 {
        let bytes = self.by_address.remove(&address).unwrap_or(0);
        self.by_size.remove(&(bytes, address));
        bytes
    }
}
