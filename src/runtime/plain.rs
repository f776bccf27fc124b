//! The calls that behave as `cudaMalloc` and `cudaFree` do.

use super::blocks::{self, Cached, Entry};
use super::options::Pool;
use super::stream::Binding;
use super::{Kind, Runtime, harmless_at_exit, inspect};
use crate::driver::{DeviceId, Memory, Refusable, Stream};
use crate::error::{Result, fail};
use crate::pool::{Block, BlockCache, Graph, Hold};
use crate::units::{ALIGNMENT, Address};
use std::sync::Arc;

/// Allocates in the current context, or on `device`.
pub fn allocate(memory: Memory, bytes: usize, device: Option<DeviceId>) -> Result<Address> {
    let runtime = Runtime::get()?;
    let pools = device.map_or_else(|| runtime.current(), |device| runtime.pools_on(device))?;
    if memory == Memory::Device && runtime.pool == Pool::Arena {
        return Binding::commons(pools).allocate(runtime, bytes, Stream::LEGACY);
    }
    let cache = pools.cache(memory);
    let _current = pools.context.enter()?;
    let block = runtime.with_relief(cache, bytes, None, |fit| cache.allocate(bytes, fit))?;
    Ok(register(block, cache, None))
}

/// The pitch for rows of `row_bytes`, and the bytes for `rows` of them.
pub fn pitched(row_bytes: usize, rows: usize) -> Result<(usize, usize)> {
    match row_bytes
        .checked_next_multiple_of(ALIGNMENT)
        .and_then(|pitch| Some((pitch, pitch.checked_mul(rows)?)))
    {
        Some(layout) => Ok(layout),
        None => fail!(SizeOverflow, "the size of {rows} rows of {row_bytes} bytes overflows"),
    }
}

pub(super) fn register(block: Block, cache: &Arc<BlockCache>, graph: Option<Graph>) -> Address {
    blocks::insert(Entry::Cached(Cached { block, cache: Arc::clone(cache), graph }))
}

/// Frees a device or managed block, from either pool, after the device's work.
pub fn free(address: Address) -> Result<()> {
    free_with(address, |runtime| {
        Ok(free_cached(address, is_device_family, |cached| runtime.free_after_wait(cached))?
            || free_in_arena(runtime, address)?)
    })
}

pub fn free_pinned(address: Address) -> Result<()> {
    free_with(address, |runtime| {
        free_cached(address, |kind| kind == Kind::Pinned, |cached| runtime.free_after_wait(cached))
    })
}

pub(super) fn is_device_family(kind: Kind) -> bool {
    matches!(kind, Kind::Device | Kind::Managed)
}

/// Runs a way of freeing, which says whether it found the block, and deals with every case where it did not.
pub(super) fn free_with(
    address: Address,
    attempt: impl FnOnce(&'static Runtime) -> Result<bool>,
) -> Result<()> {
    let Some(runtime) = Runtime::started() else { return Err(inspect::bad_free(address)) };
    match attempt(runtime) {
        Ok(true) => Ok(()),
        Ok(false) => {
            runtime.living_pools();
            let buried = inspect::block_at(address).is_none() && blocks::take_buried(address);
            if buried { Ok(()) } else { Err(inspect::bad_free(address)) }
        }
        Err(error) => harmless_at_exit(error),
    }
}

/// Hands the cached block at `address` to `free`, and puts it back if that fails. False if there is none.
pub(super) fn free_cached(
    address: Address,
    wanted: impl FnOnce(Kind) -> bool,
    free: impl FnOnce(Cached) -> Refusable<Cached>,
) -> Result<bool> {
    let Some(Entry::Cached(cached)) = blocks::take(address, wanted) else { return Ok(false) };
    let (cached, outcome) = match cached.cache.context.has_ended() {
        Ok(false) => match free(cached) {
            Ok(()) => return Ok(true),
            Err((cached, error)) => (cached, Err(error)),
        },
        ended => (cached, ended.map(|_| false)),
    };
    blocks::insert(Entry::Cached(cached));
    outcome
}

fn free_in_arena(runtime: &Runtime, address: Address) -> Result<bool> {
    let Some(pools) = runtime.all_pools().into_iter().find(|pools| pools.arena.block_at(address).is_some())
    else {
        return Ok(false);
    };
    if pools.context.has_ended()? {
        return Ok(false);
    }
    pools.context.wait()?;
    let freed = pools.arena.free_held(address, Hold::default()).is_some();
    // The block is free whatever comes of this.
    let _ = pools.arena.tend_patiently();
    Ok(freed)
}

impl Cached {
    /// Gives the block straight to the driver.
    pub(super) fn discard(self, stream: Option<Stream>) -> Refusable<Self> {
        let Self { block, cache, graph } = self;
        cache.discard(block, stream).map_err(|(block, error)| (Self { block, cache, graph }, error))
    }

    pub(super) fn is_in_graph(&self) -> bool {
        self.graph.as_ref().is_some_and(|graph| !graph.is_released())
    }
}

impl Runtime {
    pub(super) fn free_after_wait(&self, cached: Cached) -> Refusable<Cached> {
        let cache = Arc::clone(&cached.cache);
        let waited = match cache.memory {
            // The driver's own free waits.
            Memory::Managed | Memory::Pinned if !cache.keeps_blocks => Ok(()),
            Memory::Pinned => self.wait_everywhere(),
            _ => cache.context.wait(),
        };
        if let Err(error) = waited {
            return Err((cached, error));
        }
        if !cache.keeps_blocks && !cached.is_in_graph() {
            return cached.discard(None);
        }
        cache.take_back(cached.block, Hold::default().also(cached.graph.as_ref()));

        // The block is free whatever comes of these.
        let _ = cache.enforce_caps();
        if let Some(pools) = self.known(cache.context.handle) {
            let _ = pools.arena.tend_patiently();
        }
        Ok(())
    }
}
