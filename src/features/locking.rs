//! Locking and unlocking a block.

use crate::alloc::hooks::locks::{self, Lock, State};
use crate::alloc::{self, owner, start};
use crate::check::Found;
use crate::device::Context;
use crate::driver::Kind;
use crate::error::{Result, fail};
use crate::os::heap;
use crate::pool::registry;
use crate::units::Address;
use std::sync::Arc;

pub fn lock(address: Address) -> Result<()> {
    let Found { span, kind, family, context } = owner::expect_block_around(address)?;
    let Some(context) = context.filter(|_| span.start == address) else {
        fail!(
            InvalidPointer,
            "{address:?} is not the start of a device, managed or pinned block, so it cannot be locked"
        )
    };
    if !locks::is_locked(address) {
        heap::check_room()?;
    }
    let account = match kind {
        Kind::Managed => &start::backend()?.managed,
        Kind::Pinned => &start::backend()?.pinned,
        Kind::Device | Kind::Cpu => &context.account,
    };
    // The warm path asks no hook.
    registry::owner(address).map_or(Ok(()), |pool| pool.leave_warm_path(address))?;
    locks::insert(
        address,
        Lock { len: span.len, family, account: Arc::clone(account), context, state: State::InUse },
    );
    Ok(())
}

pub fn unlock(address: Address) -> Result<()> {
    let Some(lock) = locks::remove(address) else {
        let found = owner::expect_block_around(address)?;
        if found.span.start != address || found.context.is_none() {
            fail!(InvalidPointer, "{address:?} is not the start of a device, managed or pinned block");
        }
        return Ok(());
    };
    let State::Freed(freed_in) = &lock.state else { return Ok(()) };
    let waited = freed_in.as_deref().map_or(Ok(()), Context::wait_unless_ended);
    let freed = waited.and_then(|()| alloc::free_plain(address, lock.family));
    freed.inspect_err(|_| locks::insert(address, lock))
}
