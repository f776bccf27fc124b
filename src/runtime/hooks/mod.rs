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

/// A stream that a block is freed on, and where its calls go.
type FreedOn<'a> = Option<(&'a Binding, Stream)>;

impl Runtime {
    /// Lets a lock or a manager have a free. True if one did.
    pub(super) fn intercept_free(
        &self,
        address: Address,
        wanted: fn(Kind) -> bool,
        on: FreedOn,
    ) -> Result<bool> {
        Ok(locks::put_off_free(address, wanted, on)?
            || (wanted(Kind::Device) && manager::free(self, address, on)?))
    }

    /// Makes a free of the block at `address` miss the warm path, which asks no hook.
    fn divert(&self, address: Address) {
        self.all_pools().iter().for_each(|pools| pools.arena.move_to_commons(address));
    }
}
