//! The calls that behave as `cudaMalloc` and `cudaFree` do.

use super::blocks::{self, Cached, Entry, History};
use super::checked::{self, Order, Request};
use super::contexts::Pools;
use super::hooks::manager;
use super::options::{Free, Pool};
use super::stream::Binding;
use super::{Kind, Runtime, cpu, harmless_at_exit, inspect, report};
use crate::driver::host::Host;
use crate::driver::{DeviceId, Driver, Memory, Refusable, Stream};
use crate::error::{Result, fail};
use crate::pool::{Block, BlockCache, Context, Graph, Hold};
use crate::units::{ALIGNMENT, Address, Span};
use parking_lot::RwLock;
use std::sync::Arc;

/// The graph captures that the preload has seen open. A deferred free would break them.
static OPEN_CAPTURES: RwLock<i32> = RwLock::new(0);

/// Allocates in the current context, or on `device`.
pub fn allocate(memory: Memory, bytes: usize, device: Option<DeviceId>) -> Result<Address> {
    let runtime = Runtime::get()?;
    let pools = runtime.pools_for(device)?;
    match manager::current().filter(|_| memory == Memory::Device) {
        Some(maker) => manager::allocate(runtime, &pools, maker, bytes),
        None => runtime.allocate_in(pools, memory, bytes),
    }
}

pub fn allocate_array(kind: Kind, dims: &[usize], element_bytes: usize) -> Result<Address> {
    let product = || dims.iter().try_fold(element_bytes, |bytes, &extent| bytes.checked_mul(extent));
    let Some(bytes) = (if dims.contains(&0) { Some(0) } else { product() }) else {
        let extents: Vec<_> = dims.iter().map(usize::to_string).collect();
        fail!(SizeOverflow, "the size of {} elements of {element_bytes} bytes overflows", extents.join(" x "))
    };
    match kind {
        Kind::Device => allocate(Memory::Device, bytes, None),
        Kind::Managed => allocate(Memory::Managed, bytes, None),
        Kind::Pinned => allocate(Memory::AnyPinned, bytes, None),
        Kind::Cpu => cpu::allocate(bytes),
    }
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

pub(super) fn register(
    block: Block,
    cache: &Arc<BlockCache>,
    graph: Option<Graph>,
    history: History,
) -> Address {
    blocks::insert(Entry::Cached(Cached { block, cache: Arc::clone(cache), graph, history }))
}

/// Frees a device or managed block, from either pool, after the device's work.
pub fn free(address: Address) -> Result<()> {
    free_with(address, |runtime| runtime.try_free(address))
}

pub fn free_pinned(address: Address) -> Result<()> {
    free_with(address, |runtime| runtime.try_free_pinned(address))
}

/// Notes that a capture is about to begin (+1) or is over (-1), and waits out any deferred free in progress.
pub fn count_captures(change: i32) {
    *OPEN_CAPTURES.write() += change;
}

pub(super) fn is_device_family(kind: Kind) -> bool {
    matches!(kind, Kind::Device | Kind::Managed)
}

fn is_pinned(kind: Kind) -> bool {
    kind == Kind::Pinned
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
            runtime.bury_if_lost(address);
            let buried = inspect::block_at(address).is_none() && blocks::take_buried(address);
            if buried { Ok(()) } else { Err(inspect::bad_free(address)) }
        }
        Err(error) => harmless_at_exit(error),
    }
}

/// Hands the cached block at `address` to `free`, and puts it back if that fails. False if there is none.
pub(super) fn free_cached(
    address: Address,
    wanted: fn(Kind) -> bool,
    free: impl FnOnce(Cached) -> Refusable<Cached>,
) -> Result<bool> {
    free_entry(address, |entry| wanted(entry.kind()) && !entry.is_native(), free)
}

pub(super) fn free_entry(
    address: Address,
    wanted: impl FnOnce(&Entry) -> bool,
    free: impl FnOnce(Cached) -> Refusable<Cached>,
) -> Result<bool> {
    let Some(Entry::Cached(cached)) = blocks::take(address, wanted) else { return Ok(false) };
    let check = |cached: &Cached| match cached.cache.is_intact(&cached.block)? {
        true if cached.history != History::OnStream => Ok((true, false)),
        intact => Ok((intact, cached.cache.context.has_ended()?)),
    };
    let (cached, outcome) = match check(&cached) {
        Ok((true, false)) => match free(cached.judged()) {
            Ok(()) => return Ok(true),
            Err((cached, error)) => (cached, Err(error)),
        },
        Ok((false, false)) => {
            cached.cache.write_off(cached.block);
            return Ok(false);
        }
        // The context has ended, and the block is buried with the rest.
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
    let freed = pools.arena.free_held(address, Hold::default())?;
    // The block is free whatever comes of this.
    let _ = pools.arena.tend_patiently();
    Ok(freed)
}

impl Cached {
    /// Gives the block straight to the driver.
    pub(super) fn discard(self, stream: Option<Stream>) -> Refusable<Self> {
        let Self { block, cache, graph, history } = self;
        cache.discard(block, stream).map_err(|(block, error)| (Self { block, cache, graph, history }, error))
    }

    /// Marks a block of a size that has not yet earned a place in the cache.
    fn judged(mut self) -> Self {
        if self.history == History::Plain && !self.cache.wants(&self.block) {
            self.history = History::Unwanted;
        }
        self
    }

    /// Whether a free gives the block to the driver at once.
    pub(super) fn goes_to_driver(&self) -> bool {
        (!self.cache.keeps_blocks
            || matches!(self.history, History::Exported | History::Unwanted | History::Native))
            && self.graph.as_ref().is_none_or(Graph::is_released)
    }
}

impl Runtime {
    pub(super) fn allocate_in(&self, pools: Arc<Pools>, memory: Memory, bytes: usize) -> Result<Address> {
        let _current = pools.context.enter()?;
        let (cache, context) = (pools.cache(memory), &pools.context);
        let in_arena = memory == Memory::Device && self.pool == Pool::Arena;
        let exportable = memory == Memory::Device && !in_arena;
        let request = Request {
            kind: memory.into(),
            context: Some(context),
            order: Order::Plain,
            exportable,
            cleared: self.zero,
        };
        let block = checked::allocate(request, bytes, |len| {
            let start = if in_arena {
                Binding::commons(Arc::clone(&pools)).allocate_from_pool(self, len, Stream::LEGACY)?
            } else {
                register(
                    self.with_relief(cache, len, None, |fit| cache.allocate(len, fit))?,
                    cache,
                    None,
                    History::Plain,
                )
            };
            self.clear_if_asked(context, memory, Span { start, len })
                .inspect_err(|_| _ = self.free_to_pool(start))?;
            Ok(start)
        });
        report::refresh();
        block
    }

    /// The context must be current.
    #[expect(
        clippy::disallowed_methods,
        reason = "the span is a new block, which the program does not have yet"
    )]
    pub(super) fn clear_if_asked(&self, context: &Context, memory: Memory, span: Span) -> Result<()> {
        match memory {
            Memory::Device if self.zero => self.driver.paint(span, 0, context.side_stream()?),
            Memory::Pinned(_) | Memory::AnyPinned if self.zero => Host.paint(span, 0, Stream::LEGACY),
            // A managed block is never a reused one.
            _ => Ok(()),
        }
    }

    /// False if there is no such block.
    pub(super) fn try_free(&self, address: Address) -> Result<bool> {
        checked::free(address, is_device_family, Order::Plain, |address| {
            Ok(self.intercept_free(address, is_device_family, None)? || self.free_to_pool(address)?)
        })
    }

    pub(super) fn try_free_pinned(&self, address: Address) -> Result<bool> {
        checked::free(address, is_pinned, Order::Plain, |address| {
            Ok(self.intercept_free(address, is_pinned, None)? || self.free_pinned_to_pool(address)?)
        })
    }

    pub(super) fn free_to_pool(&self, address: Address) -> Result<bool> {
        Ok(free_cached(address, is_device_family, |cached| self.free_after_work(cached))?
            || free_in_arena(self, address)?)
    }

    pub(super) fn free_pinned_to_pool(&self, address: Address) -> Result<bool> {
        free_cached(address, is_pinned, |cached| self.free_after_work(cached))
    }

    pub(super) fn free_after_work(&self, cached: Cached) -> Refusable<Cached> {
        let cache = Arc::clone(&cached.cache);
        let waited = match cache.memory {
            Memory::AnyPinned => self.wait_everywhere(),
            // The driver's own free waits.
            _ if cached.goes_to_driver() && cached.history != History::OnStream => Ok(()),
            Memory::Pinned(_) => self.wait_everywhere(),
            Memory::Device if cache.keeps_blocks && self.defer(&cache.context) => Ok(()),
            _ => cache.context.wait(),
        };
        if let Err(error) = waited {
            return Err((cached, error));
        }
        if cached.goes_to_driver() {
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

    /// Orders later work after a free in place of waiting, if that is wanted and can be done.
    fn defer(&self, context: &Context) -> bool {
        self.free == Free::Deferred && {
            let captures = OPEN_CAPTURES.read();
            *captures == 0 && context.order().unwrap_or(false)
        }
    }
}
