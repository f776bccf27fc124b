//! The statistics that a program sees: an account's, with what the caches and the locks add.

use super::hooks::locks;
use super::{Kind, Runtime, cpu, pressure};
use crate::driver::DeviceId;
use crate::error::Result;
use crate::pool::{Account, Statistics};
use std::sync::Arc;

pub struct Overview {
    pub counts: Statistics,
    pub held_blocks: usize,
    pub locked: usize,
    pub locked_blocks: usize,
}

impl Overview {
    /// Of memory that has no locks.
    pub(super) fn new(account: &Account, idle_blocks: usize) -> Self {
        let counts = account.statistics();
        Self { counts, held_blocks: counts.live_blocks() + idle_blocks, locked: 0, locked_blocks: 0 }
    }

    pub(super) fn of_cpu() -> Self {
        Self::new(cpu::account(), 0)
    }

    /// Of one kind of memory. `device` matters only for device memory, and defaults to the current one.
    pub fn of(kind: Kind, device: Option<DeviceId>) -> Result<Self> {
        if kind == Kind::Cpu {
            return Ok(Self::of_cpu());
        }
        let runtime = Runtime::get()?;
        let account = match kind {
            Kind::Managed => &runtime.managed,
            Kind::Pinned => &runtime.pinned,
            _ => runtime.account(runtime.device_or_current(device))?,
        };
        // The figures are worth having even from a broken context.
        let _ = pressure::collect(&runtime.living_pools(), account);
        Ok(Self::as_it_stands(runtime, kind, account))
    }

    /// This asks the driver nothing.
    pub(super) fn as_it_stands(runtime: &Runtime, kind: Kind, account: &Arc<Account>) -> Self {
        let all = runtime.all_pools();
        let caches = all.iter().flat_map(|pools| pressure::caches_of(pools, account));
        let idle_blocks = caches.map(|cache| cache.idle_blocks()).sum();
        let (locked, locked_blocks) = locks::totals(kind, account);
        Self { locked, locked_blocks, ..Self::new(account, idle_blocks) }
    }
}
