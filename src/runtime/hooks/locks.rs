//! User locks: a locked block is not recycled until it has been both freed and unlocked.

use super::{FreedOn, manager};
use crate::debug::site::Origin;
use crate::debug::{report_bug, tracker};
use crate::driver::records;
use crate::error::{Result, fail};
use crate::pool::{Account, Context};
use crate::runtime::{Kind, Runtime, inspect, plain};
use crate::units::Address;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::Arc;

static LOCKED: Mutex<BTreeMap<Address, Lock>> = Mutex::new(BTreeMap::new());

struct Lock {
    len: usize,
    kind: Kind,
    context: Arc<Context>,
    state: State,
}

enum State {
    InUse,
    /// With the context of the stream that it was freed on, if any.
    Freed(Option<Arc<Context>>),
}

pub fn lock(address: Address) -> Result<()> {
    let found = inspect::block_around(address)?;
    let Some(context) = found.context.filter(|_| found.span.start == address) else {
        fail!(
            InvalidPointer,
            "{address:?} is not the start of a device, managed or pinned block, so it cannot be locked"
        )
    };
    if !is_locked(address) {
        records::check_room()?;
    }
    Runtime::get()?.divert(address)?;
    LOCKED.lock().entry(address).or_insert(Lock {
        len: found.span.len,
        kind: found.kind,
        context,
        state: State::InUse,
    });
    Ok(())
}

pub fn unlock(address: Address) -> Result<()> {
    let removed = LOCKED.lock().remove(&address);
    let Some(lock) = removed else {
        return match inspect::block_around(address)? {
            found if found.span.start == address && found.context.is_some() => Ok(()),
            _ => fail!(InvalidPointer, "{address:?} is not the start of a device, managed or pinned block"),
        };
    };
    let State::Freed(on) = &lock.state else { return Ok(()) };
    let wait = |context: &Arc<Context>| if context.has_ended()? { Ok(()) } else { context.wait() };
    let free = match lock.kind {
        Kind::Pinned => plain::free_pinned,
        _ if manager::needs_native_free(address) => manager::free_native,
        _ => plain::free,
    };
    on.iter()
        .try_for_each(wait)
        .and_then(|()| free(address))
        .inspect_err(|_| _ = LOCKED.lock().insert(address, lock))
}

pub fn is_locked(address: Address) -> bool {
    LOCKED.lock().contains_key(&address)
}

/// Notes the free of a locked block, which `unlock` carries out. False if the block is not locked.
pub(super) fn put_off_free(address: Address, wanted: fn(Kind) -> bool, on: FreedOn) -> Result<bool> {
    let mut locked = LOCKED.lock();
    let Some(lock) = locked.get_mut(&address).filter(|lock| wanted(lock.kind)) else { return Ok(false) };
    if matches!(lock.state, State::Freed(_)) {
        drop(locked);
        if let Some(record) = tracker::get(address).filter(|record| record.origin.site().is_some()) {
            report_bug(format!(
                "double free of {record}, which is locked; the bad free is at {}",
                Origin::of_this_call(true)
            ));
        }
        fail!(InvalidPointer, "{address:?} has already been freed, and only its lock keeps it");
    }
    if on.is_some_and(|(binding, _)| binding.lane.graph.is_some()) {
        fail!(InvalidValue, "{address:?} is locked, and cannot be freed in a graph capture: unlock it first");
    }
    lock.state = State::Freed(on.map(|(binding, _)| Arc::clone(&binding.lane.context)));
    Ok(true)
}

/// The bytes and the number of the locked blocks of one kind that `account` counts.
pub(in crate::runtime) fn totals(kind: Kind, account: &Arc<Account>) -> (usize, usize) {
    let counted = |lock: &&Lock| {
        lock.kind == kind && (kind != Kind::Device || Arc::ptr_eq(&lock.context.account, account))
    };
    LOCKED
        .lock()
        .values()
        .filter(counted)
        .fold((0, 0), |(bytes, blocks), lock| (bytes + lock.len, blocks + 1))
}

/// Drops the locks on the blocks of a context that has ended.
pub(in crate::runtime) fn forget(context: &Arc<Context>) {
    LOCKED.lock().retain(|_, lock| !Arc::ptr_eq(&lock.context, context));
}
