//! Whole blocks of device memory, as `cudaMalloc` gives.

use super::interface::{Presence, Source, clear_flags, free_in};
use super::packing::Packing;
use crate::config::FreeMode;
use crate::device::Context;
use crate::driver::{Allocation, Identity, Memory, Refusable, Stream};
use crate::error::{Result, fail};
use crate::units::{Bytes, Span};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

pub struct DeviceSource {
    context: Arc<Context>,
    free: FreeMode,
    /// Whether the driver has ever run out. Until then it may have more than it calls free, in pools of its own.
    has_run_out: AtomicBool,
}

impl DeviceSource {
    pub fn new(context: Arc<Context>, free: FreeMode) -> Self {
        Self { context, free, has_run_out: AtomicBool::new(false) }
    }
}

impl Source for DeviceSource {
    fn memory(&self) -> Memory {
        Memory::Device
    }

    fn packing(&self) -> Packing {
        Packing::DevicePages
    }

    fn shared_page_bytes(&self) -> Option<usize> {
        self.context.driver.shared_page_bytes()
    }

    fn free_bytes(&self) -> Result<Option<usize>> {
        let _current = self.context.enter()?;
        self.context.driver.free_bytes().map(Some)
    }

    fn obtain(&self, len: usize) -> Result<Allocation> {
        self.context.driver.allocate(Memory::Device, len).inspect_err(|error| {
            self.has_run_out.fetch_or(error.is_out_of_memory(), Relaxed);
        })
    }

    /// A refusal takes the driver 200 µs, and asking what is free takes 5.
    fn obtain_if_likely(&self, len: usize) -> Result<Allocation> {
        if self.has_run_out.load(Relaxed) && !Packing::is_small(len) {
            let free = self.context.driver.free_bytes()?;
            if free < len {
                fail!(OutOfMemory, "{} are needed and {} are free", Bytes(len), Bytes(free));
            }
        }
        self.obtain(len)
    }

    fn give_back(&self, allocation: Allocation) -> Refusable<Allocation> {
        free_in(&self.context, Memory::Device, allocation)
    }

    fn give_back_is_context_wait(&self) -> bool {
        true
    }

    /// Not in the block's context, where the handle of a default stream could mean another stream.
    fn give_back_on(
        &self,
        stream: Stream,
        allocation: Allocation,
    ) -> Refusable<Allocation, Option<Allocation>> {
        self.context.free_on(stream, allocation)
    }

    fn gives_back_in_order(&self) -> bool {
        self.context.driver.can_free_in_order(self.context.device)
    }

    fn wait_for_users(&self) -> Result<()> {
        self.context.wait()
    }

    fn order_after_users(&self, block: Span) -> Result<()> {
        match self.free {
            FreeMode::Sync => self.context.wait_to_free(block.len),
            FreeMode::Deferred => self.context.order_or_wait(),
        }
    }

    fn renew(&self, block: Identity) -> Result<Presence> {
        clear_flags(&self.context, block)
    }

    fn most_idle(&self) -> usize {
        match self.free {
            FreeMode::Sync => self.context.account.turns.most_idle(Instant::now),
            FreeMode::Deferred => usize::MAX,
        }
    }
}
