//! Ordinary host memory. The C allocator does the pooling, and no driver is needed.

use super::blocks::{self, Entry};
use super::checked::{self, Order, Request};
use super::hooks::out_of_memory;
use super::{Kind, inspect};
use crate::driver::{DeviceId, host};
use crate::error::Result;
use crate::pool::{Account, Caps, Tally};
use crate::units::{Address, MAX_BYTES, Span};
use parking_lot::Mutex;
use std::sync::LazyLock;

/// A cache line, and the widest vector load.
pub(super) const ALIGNMENT: usize = 64;

static BOOKS: LazyLock<(Account, Mutex<Tally>)> = LazyLock::new(|| {
    let (account, tally) = (Account::new(host::physical_bytes(), Caps::NONE), Tally::default());
    account.open(&tally);
    (account, Mutex::new(tally))
});

pub(super) fn account() -> &'static Account {
    &BOOKS.0
}

pub fn allocate(bytes: usize) -> Result<Address> {
    let request =
        Request { kind: Kind::Cpu, context: None, order: Order::Plain, exportable: false, cleared: false };
    checked::allocate(request, bytes, allocate_from_system)
}

fn allocate_from_system(bytes: usize) -> Result<Address> {
    let (account, tally) = &*BOOKS;
    let mut attempt = 0;
    let allocation = loop {
        attempt += 1;
        match host::CpuBlock::new(bytes, ALIGNMENT) {
            Err(_) if checked::release_resting() => attempt -= 1,
            Err(_)
                if bytes <= MAX_BYTES
                    && out_of_memory::wants_retry(bytes, Kind::Cpu, DeviceId(-1), attempt) => {}
            result => break result?,
        }
    };
    account.charge(bytes)?.commit(1);
    account.count_miss();
    tally.lock().allocated(bytes, 0);
    Ok(blocks::insert(Entry::Cpu(allocation)))
}

pub fn free(address: Address) -> Result<()> {
    if try_free(address) { Ok(()) } else { Err(inspect::bad_free(address)) }
}

pub(super) fn try_free(address: Address) -> bool {
    checked::free(address, |kind| kind == Kind::Cpu, Order::Plain, |address| Ok(free_to_system(address)))
        .unwrap_or(false)
}

pub(super) fn free_to_system(address: Address) -> bool {
    let Some(Entry::Cpu(allocation)) = blocks::take(address, |entry| entry.kind() == Kind::Cpu) else {
        return false;
    };
    write_off(allocation.span());
    allocation.free();
    true
}

pub(super) fn write_off(block: Span) {
    let (account, tally) = &*BOOKS;
    tally.lock().freed(block.len, 0);
    account.refund(block.len, 1);
}
