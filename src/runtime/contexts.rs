//! The pools of each context, from the context's first use to its end.

use super::hooks::{locks, manager};
use super::options::Pool;
use super::{Runtime, blocks, checked, inspect, pressure, selection};
use crate::debug::tracker;
use crate::driver::{ContextHandle, DeviceId, Memory, Stream};
use crate::error::{Cause, Result, fail};
use crate::log::{Level, log};
use crate::pool::{Account, Arena, BlockCache, Context};
use crate::units::Address;
use parking_lot::{Mutex, RwLock};
use std::sync::Arc;

pub struct Pools {
    pub context: Arc<Context>,
    pub arena: Arena,
    device: Arc<BlockCache>,
    managed: Arc<BlockCache>,
    any_pinned: Arc<BlockCache>,
    /// By their flags.
    pinned: Vec<Arc<BlockCache>>,
}

impl Pools {
    pub fn cache(&self, memory: Memory) -> &Arc<BlockCache> {
        match memory {
            Memory::Device => &self.device,
            Memory::Managed => &self.managed,
            Memory::AnyPinned => &self.any_pinned,
            Memory::Pinned(flags) => &self.pinned[flags as usize],
        }
    }

    pub fn caches(&self) -> impl Iterator<Item = &Arc<BlockCache>> {
        [&self.device, &self.managed, &self.any_pinned].into_iter().chain(&self.pinned)
    }

    /// The arena, if it draws on `account`.
    pub fn arena_of(&self, account: &Arc<Account>) -> Option<&Arena> {
        Arc::ptr_eq(&self.context.account, account).then_some(&self.arena)
    }
}

#[derive(Default)]
pub(super) struct Contexts {
    all: RwLock<Vec<Arc<Pools>>>,
    /// Held while pools are made or retired.
    changing: Mutex<()>,
    /// The device of the last context seen on each. After a reset, the driver may no longer say.
    last_seen: Mutex<Vec<(DeviceId, ContextHandle)>>,
}

impl Runtime {
    /// The pools of the calling thread's context. A thread without one gets the selected device's, or device 0's.
    pub(super) fn current(&self) -> Result<Arc<Pools>> {
        self.pools_in(self.context_handle(Stream::LEGACY)?)
    }

    /// As `current`, but `None` where that would make or restart a context.
    pub(super) fn active(&self) -> Result<Option<Arc<Pools>>> {
        let Ok(Some(handle)) = self.driver.current_context() else { return Ok(None) };
        match self.known(handle) {
            Some(pools) if !pools.context.has_ended()? => Ok(Some(pools)),
            _ if self.driver.free_bytes().is_err_and(|error| self.driver.is_inactive_context(&error)) => {
                Ok(None)
            }
            _ => self.pools_in(handle).map(Some),
        }
    }

    /// The context that a stream's work runs in.
    pub fn context_of(&self, stream: Stream) -> Result<Arc<Context>> {
        Ok(Arc::clone(&self.pools_in(self.context_handle(stream)?)?.context))
    }

    pub(super) fn context_handle(&self, stream: Stream) -> Result<ContextHandle> {
        if !stream.is_default() {
            return self.driver.stream_context(stream);
        }
        if let Some(current) = self.driver.current_context()? {
            return Ok(current);
        }
        let primary = self.driver.primary_context(selection::default_device())?;
        self.driver.bind_context(primary).map(|()| primary)
    }

    /// The pools for `device`: the current context's if that is on the device, or else its primary context's.
    pub(super) fn pools_on(&self, device: DeviceId) -> Result<Arc<Pools>> {
        self.account(device)?;
        match self.driver.current_context()? {
            Some(handle) if self.driver.current_device().ok() == Some(device) => self.pools_in(handle),
            _ => self.pools_in(self.driver.primary_context(device)?),
        }
    }

    /// As `pools_on`, or without a device as `current`.
    pub(super) fn pools_for(&self, device: Option<DeviceId>) -> Result<Arc<Pools>> {
        device.map_or_else(|| self.current(), |device| self.pools_on(device))
    }

    pub(super) fn pools_in(&self, handle: ContextHandle) -> Result<Arc<Pools>> {
        if let Some(pools) = self.known(handle)
            && !pools.context.has_ended()?
        {
            return Ok(pools);
        }
        let living = self.living_pools();
        match self.add(handle) {
            // Even the two tiny blocks need a page, which another context on the device may have idle.
            Err(error) if error.is_out_of_memory() => {
                let _current = Context::enter_handle(self.driver, handle)?;
                let device = self.driver.current_device()?;
                let account = self.account(device)?;
                pressure::drain(&living, account)?;
                if pressure::release(&living, account, usize::MAX, None)? == 0 {
                    fail!(
                        OutOfMemory,
                        "out of memory: device {} is full, with nothing idle in libgpumem",
                        device.0
                    );
                }
                self.add(handle)
            }
            result => result,
        }
    }

    fn add(&self, handle: ContextHandle) -> Result<Arc<Pools>> {
        let _changing = self.contexts.changing.lock();
        if let Some(pools) = self.known(handle) {
            return Ok(pools);
        }
        let pools = Arc::new(self.open(handle)?);
        log(Level::Info, format_args!("started the pools of a context on device {}", pools.context.device.0));
        self.contexts.all.write().push(Arc::clone(&pools));
        Ok(pools)
    }

    /// The pools of every context that has not been seen to end. This asks the driver nothing.
    pub(super) fn all_pools(&self) -> Vec<Arc<Pools>> {
        self.contexts.all.read().clone()
    }

    /// The pools of every context that still exists, after retiring the others.
    pub(super) fn living_pools(&self) -> Vec<Arc<Pools>> {
        let mut living = self.all_pools();
        // A context that cannot even be asked is broken, not ended, and says so when it is used.
        for ended in living.extract_if(.., |pools| pools.context.has_ended().unwrap_or(false)) {
            self.retire(&ended);
        }
        living
    }

    pub(super) fn known(&self, handle: ContextHandle) -> Option<Arc<Pools>> {
        self.contexts.all.read().iter().find(|pools| pools.context.handle == handle).cloned()
    }

    fn open(&self, handle: ContextHandle) -> Result<Pools> {
        let open = || {
            let _current = Context::enter_handle(self.driver, handle)?;
            let device = self.driver.current_device()?;
            Context::open(self.driver, handle, device, Arc::clone(self.account(device)?))
        };
        let context = Arc::new(match open() {
            Err(error) if self.driver.is_inactive_context(&error) => {
                self.restart(handle).and_then(|()| open())?
            }
            result => result?,
        });
        let mut last_seen = self.contexts.last_seen.lock();
        last_seen.retain(|&(device, seen)| device != context.device && seen != handle);
        last_seen.push((context.device, handle));

        let pooling = self.pool != Pool::Off;
        let cache = |account: &Arc<Account>, memory, keeps_blocks| {
            Arc::new(BlockCache::new(Arc::clone(&context), Arc::clone(account), memory, keeps_blocks))
        };
        Ok(Pools {
            device: cache(&context.account, Memory::Device, pooling),
            // A managed block carries advice, residency and a stream attachment that no call resets together.
            managed: cache(&self.managed, Memory::Managed, false),
            pinned: (0..Memory::PINNED_VARIANTS)
                .map(|flags| cache(&self.pinned, Memory::Pinned(flags), pooling))
                .collect(),
            any_pinned: cache(&self.pinned, Memory::AnyPinned, pooling),
            arena: Arena::new(Arc::clone(&context)),
            context,
        })
    }

    /// Waits for every context that could be using a pinned block, which is portable. None is made for this.
    pub(super) fn wait_everywhere(&self) -> Result<()> {
        let mut handles: Vec<_> = self.living_pools().iter().map(|pools| pools.context.handle).collect();
        let mut others = Vec::from_iter(self.driver.current_context()?);
        for device in (0..self.driver.device_count()).map(DeviceId) {
            others.extend(self.driver.active_primary_context(device)?);
        }
        for handle in others {
            handles.extend((!handles.contains(&handle)).then_some(handle));
        }
        handles.into_iter().try_for_each(|handle| {
            match self.pools_in(handle).and_then(|pools| pools.context.wait()) {
                // No work runs in a context that is broken, or has just ended.
                Err(error)
                    if error.cause() == Cause::ContextBroken || self.driver.is_inactive_context(&error) =>
                {
                    Ok(())
                }
                Err(error) if error.is_out_of_memory() => {
                    let _current = Context::enter_handle(self.driver, handle)?;
                    self.driver.synchronize_context()
                }
                result => result,
            }
        })
    }

    /// Starts the primary context that is current but has been reset, as the runtime's next call would.
    fn restart(&self, handle: ContextHandle) -> Result<()> {
        let remembered =
            || self.contexts.last_seen.lock().iter().find(|(_, seen)| *seen == handle).map(|seen| seen.0);
        let only_one = || (self.devices.len() == 1).then_some(DeviceId(0));
        match self.driver.current_device().ok().or_else(remembered).or_else(only_one) {
            Some(device) if self.starts_as(device, handle)? => Ok(()),
            _ => fail!(
                Driver,
                "the current context has been destroyed: select a device or make another context current"
            ),
        }
    }

    /// Starts the device's primary context, and lets go of it again unless that is `handle`.
    fn starts_as(&self, device: DeviceId, handle: ContextHandle) -> Result<bool> {
        let is_it = self.driver.primary_context(device)? == handle;
        if !is_it {
            self.driver.release_primary_context(device);
        }
        Ok(is_it)
    }

    fn retire(&self, pools: &Arc<Pools>) {
        let _changing = self.contexts.changing.lock();
        if self.contexts.all.write().extract_if(.., |listed| Arc::ptr_eq(listed, pools)).count() > 0 {
            let _forgotten = bury(&pools.context, pools.arena.abandon());
            pools.caches().for_each(|cache| cache.abandon());
            self.driver.clean_up_after_context();
        }
    }

    /// For a free that has missed: sees to it that the block at `address` is buried, if its context has ended.
    pub(super) fn bury_if_lost(&self, address: Address) {
        self.living_pools();
        // Another thread may be halfway through retiring the context.
        let _changing = self.contexts.changing.lock();
        // Or it may have done so while the caller had the block out of its table.
        let owner = tracker::get(address)
            .map_or_else(|| inspect::block_at(address)?.context, |record| record.context);
        if let Some(ended) = owner.filter(|context| context.is_known_ended()) {
            bury(&ended, Vec::new());
        }
    }
}

/// Retires the pools of the contexts that have ended. This does not start the library.
pub fn retire_ended() {
    Runtime::started().map(Runtime::living_pools);
}

/// Takes the blocks of a context that has ended out of every table. `in_arena` are those that its arena had.
fn bury(context: &Arc<Context>, in_arena: Vec<Address>) -> checked::Forgotten {
    locks::forget(context);
    let forgotten = checked::forget(context);
    blocks::bury(context, [forgotten.addresses(), manager::forget(context), in_arena].concat());
    forgotten
}
