//! Ordinary host memory. The C allocator does the pooling, and no driver is needed.

use super::blocks::{self, Entry};
use super::{Kind, inspect};
use crate::driver::host;
use crate::error::Result;
use crate::pool::{Account, Caps, Tally};
use crate::units::{Address, Span};
use parking_lot::Mutex;
use std::sync::LazyLock;

/// A cache line, and the widest vector load.
const ALIGNMENT: usize = 64;

static BOOKS: LazyLock<(Account, Mutex<Tally>)> = LazyLock::new(|| {
    let (account, tally) = (Account::new(host::physical_bytes(), Caps::NONE), Tally::default());
    account.open(&tally);
    (account, Mutex::new(tally))
});

pub(super) fn account() -> &'static Account {
    &BOOKS.0
}

pub fn allocate(bytes: usize) -> Result<Address> {
    let (account, tally) = &*BOOKS;
    let allocation = host::allocate(bytes, ALIGNMENT)?;
    account.charge(bytes)?.commit(1);
    account.count_miss();
    tally.lock().allocated(bytes, 0);
    Ok(blocks::insert(Entry::Cpu(allocation)))
}

pub fn free(address: Address) -> Result<()> {
    if try_free(address) { Ok(()) } else { Err(inspect::bad_free(address)) }
}

pub(super) fn try_free(address: Address) -> bool {
    let Some(Entry::Cpu(allocation)) = blocks::take(address, |kind| kind == Kind::Cpu) else { return false };
    write_off(allocation.span());
    host::free(allocation);
    true
}

pub(super) fn write_off(block: Span) {
    let (account, tally) = &*BOOKS;
    tally.lock().freed(block.len, 0);
    account.refund(block.len, 1);
}
