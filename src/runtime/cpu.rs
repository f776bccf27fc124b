//! Ordinary host memory. The C allocator does the pooling, and no driver is needed.

use super::blocks::{self, Entry};
use super::{Kind, inspect};
use crate::driver::host;
use crate::error::Result;
use crate::pool::{Account, Caps, Tally};
use crate::units::Address;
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
    let Some(Entry::Cpu(allocation)) = blocks::take(address, |kind| kind == Kind::Cpu) else {
        return Err(inspect::bad_free(address));
    };
    let (account, tally) = &*BOOKS;
    tally.lock().freed(allocation.span().len, 0);
    account.refund(allocation.span().len, 1);
    host::free(allocation);
    Ok(())
}
