//! Where the user takes part in managing memory.

pub mod custom;
pub mod locks;
pub mod manager;
pub mod out_of_memory;

use super::stream::Binding;
use super::{Kind, Runtime};
use crate::driver::Stream;
use crate::error::Result;
use crate::units::Address;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A stream that a block is freed on, and where its calls go.
type FreedOn<'a> = Option<(&'a Binding, Stream)>;

/// Whether any block has ever been locked or made by a manager. Until then, frees need not take their tables' locks.
static IN_USE: AtomicBool = AtomicBool::new(false);

/// Whether a lock or a manager would have a free of `address`.
pub(super) fn claims(address: Address) -> bool {
    IN_USE.load(Relaxed) && (locks::is_locked(address) || manager::block_at(address).is_some())
}

impl Runtime {
    /// Lets a lock or a manager have a free. True if one did.
    pub(super) fn intercept_free(
        &self,
        address: Address,
        wanted: fn(Kind) -> bool,
        on: FreedOn,
    ) -> Result<bool> {
        if !IN_USE.load(Relaxed) {
            return Ok(false);
        }
        let is_for_lock = locks::is_locked(address) && !manager::needs_native_free(address);
        Ok((is_for_lock && locks::put_off_free(address, wanted, on)?)
            || (wanted(Kind::Device) && manager::free(self, address, on)?))
    }

    /// Makes a free of the block at `address` miss the warm path, which asks no hook.
    fn divert(&self, address: Address) -> Result<()> {
        IN_USE.store(true, Relaxed);
        self.all_pools().iter().try_for_each(|pools| pools.arena.move_to_commons(address))
    }
}
