//! The stream-ordered calls.

use super::blocks::{Cached, History};
use super::checked::{self, Order, Request};
use super::contexts::Pools;
use super::options::Pool;
use super::recent::Recent;
use super::{Kind, Runtime, plain};
use crate::driver::cuda::Cuda;
use crate::driver::process::ThreadId;
use crate::driver::{Memory, Refusable, Stream, StreamState};
use crate::error::{Result, fail};
use crate::pool::{Adoption, Fit, Freed, Lane, LaneKey};
use crate::units::{ALIGNMENT, Address};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::rc::Rc;
use std::sync::{Arc, OnceLock};

/// The driver, once it is known that calls are not checked. The warm path has to test for a started library anyway.
pub(super) static UNCHECKED: OnceLock<&'static Cuda> = OnceLock::new();

thread_local! {
    /// By stream id. An id is never reused, so an entry cannot go stale: it just stops being asked for.
    static RUNNING: Recent<Rc<Binding>> = const { Recent::new() };
    /// By a hash of the context's and the stream's handles, for drivers without ids.
    static ANONYMOUS: Recent<Rc<Binding>> = const { Recent::new() };
}

/// Where a stream's calls go.
#[derive(Clone)]
pub(super) struct Binding {
    pub lane: Arc<Lane>,
    pub pools: Arc<Pools>,
}

/// A stream that a handle keeps beyond the call that brought it, which its user has promised is safe.
#[derive(Clone, Copy)]
pub(super) struct KeptStream {
    pub stream: Stream,
    /// The thread whose own stream it is, if so. To any other, the same handle means another stream.
    thread: Option<ThreadId>,
}

impl KeptStream {
    pub fn new(stream: Stream) -> Self {
        Self { stream, thread: owning_thread(stream) }
    }

    /// The stream, if this thread can use it.
    pub fn here(self) -> Result<Stream> {
        if self.thread != owning_thread(self.stream) {
            fail!(InvalidValue, "the handle is on another thread's per-thread stream");
        }
        Ok(self.stream)
    }
}

fn owning_thread(stream: Stream) -> Option<ThreadId> {
    (stream == Stream::PER_THREAD).then(ThreadId::current)
}

/// Uses the binding of a running stream, if this thread knows it.
#[inline(always)]
fn warm<T>(stream: Stream, work: impl FnOnce(&Rc<Binding>) -> Option<T>) -> Option<T> {
    let cuda = UNCHECKED.get()?;
    Recent::with_key_from(&RUNNING, || cuda.running_stream_id(stream).map(|id| id.0), work)
}

/// The warm path: two questions to the driver, a thread-local look-up, and the lane's own lock.
///
/// With one copy of this, the compiler folds the look-up into it and keeps the arguments in registers.
#[inline(never)]
pub fn allocate_warm(bytes: usize, stream: Stream) -> Option<Address> {
    warm(stream, |binding| binding.lane.allocate(bytes, stream))
}

/// The warm path and then the rest, for callers that need not keep the two apart.
pub fn allocate(bytes: usize, stream: Stream) -> Result<Address> {
    allocate_warm(bytes, stream).map_or_else(|| allocate_cold(bytes, stream), Ok)
}

#[cold]
pub fn allocate_cold(bytes: usize, stream: Stream) -> Result<Address> {
    let runtime = Runtime::get()?;
    runtime.bind(stream)?.allocate(runtime, bytes, stream)
}

/// The warm path, for a block of the stream's own. False if `free` is needed.
#[inline(never)]
pub fn free_warm(address: Address, stream: Stream) -> bool {
    warm(stream, |binding| binding.free_own(address, stream).ok()) == Some(true)
}

#[cold]
pub fn free(address: Address, stream: Stream) -> Result<()> {
    plain::free_with(address, |runtime| runtime.try_free_on(address, stream))
}

/// Where parts of these sizes go in one block, and the size of the block.
pub fn layout(sizes: &[usize], alignment: usize) -> Result<(impl Iterator<Item = usize>, usize)> {
    let alignment = if alignment == 0 { ALIGNMENT } else { alignment };
    if !alignment.is_power_of_two() || alignment > ALIGNMENT {
        fail!(
            InvalidValue,
            "the alignment is {alignment}, and must be 0 or a power of two up to {ALIGNMENT}"
        );
    }
    // An empty part takes a byte, which makes its address unique.
    let end = move |offset: usize, size: usize| {
        offset.checked_add(size.max(1))?.checked_next_multiple_of(alignment)
    };
    let Some(total) = sizes.iter().try_fold(0, |offset, &size| end(offset, size)) else {
        fail!(SizeOverflow, "the sum of the {} sizes overflows", sizes.len())
    };
    Ok((
        sizes.iter().scan(0, move |offset, &size| Some(std::mem::replace(offset, end(*offset, size)?))),
        total,
    ))
}

/// Waits for one stream, and gives its idle memory to the driver.
pub fn release(stream: Stream) -> Result<()> {
    let Binding { lane, pools } = &*Runtime::get()?.bind_running(stream)?;
    lane.settle(stream, None)?;
    pools.arena.release_lane(lane).map(drop)
}

impl Runtime {
    /// False if there is no such block.
    pub(super) fn try_free_on(&self, address: Address, stream: Stream) -> Result<bool> {
        // A thread without a context has no default stream, and making one could touch another GPU.
        if stream.is_default() && self.driver.current_context()?.is_none() {
            return self.try_free(address);
        }
        self.bind(stream)?.free(self, address, stream)
    }

    pub(super) fn bind_running(&self, stream: Stream) -> Result<Rc<Binding>> {
        match self.bind(stream)? {
            binding if binding.lane.is_running() => Ok(binding),
            _ => fail!(InvalidValue, "the stream is being captured into a graph, or is held up by a capture"),
        }
    }

    fn bind(&self, stream: Stream) -> Result<Rc<Binding>> {
        let state = match self.driver.stream_state(stream) {
            Err(error) if self.driver.is_inactive_context(&error) => {
                self.current().and_then(|_| self.driver.stream_state(stream))?
            }
            result => result?,
        };
        let context = || self.context_handle(stream);
        let thread = || owning_thread(stream);
        let to_lane = |pools: Arc<Pools>, key, graph| {
            pools.arena.lane(key, graph).map(|lane| Rc::new(Binding { lane, pools }))
        };

        match state {
            StreamState::Running(id) => match Recent::with(&RUNNING, id.0, |known| Some(known.clone())) {
                Some(known) => Ok(known),
                None => to_lane(self.pools_in(context()?)?, LaneKey::Running(id), None)
                    .inspect(|binding| Recent::put(&RUNNING, id.0, binding.clone())),
            },
            StreamState::Anonymous => {
                let (handle, key) = (context()?, LaneKey::Anonymous(stream, thread()));
                let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((handle, stream));
                let matches = |known: &Binding| known.lane.key == key && known.pools.context.handle == handle;
                match Recent::with(&ANONYMOUS, hash, |known| matches(known).then(|| known.clone())) {
                    Some(known) if !known.lane.context.has_ended()? => Ok(known),
                    _ => to_lane(self.pools_in(handle)?, key, None)
                        .inspect(|binding| Recent::put(&ANONYMOUS, hash, binding.clone())),
                }
            }
            StreamState::Capturing => {
                let pools = self.pools_in(context()?)?;
                let _current = pools.context.enter()?;
                let (capture, graph) = pools.context.graph(stream)?;
                to_lane(pools, LaneKey::Capturing(capture, stream, thread()), Some(graph))
            }
            StreamState::Unusable => Ok(Rc::new(Binding::commons(self.pools_in(context()?)?))),
        }
    }
}

impl Binding {
    /// A binding that never uses its stream, and hands out only memory that is safe on every stream.
    pub fn commons(pools: Arc<Pools>) -> Self {
        Self { lane: Arc::clone(&pools.arena.commons), pools }
    }

    fn order(&self, stream: Stream) -> Order {
        if self.lane.is_running() { Order::Running(stream) } else { Order::Recording(stream) }
    }

    pub fn allocate(&self, runtime: &Runtime, bytes: usize, stream: Stream) -> Result<Address> {
        let (context, order) = (Some(&self.pools.context), self.order(stream));
        let request = Request { kind: Kind::Device, context, order, exportable: false, cleared: false };
        checked::allocate(request, bytes, |bytes| self.allocate_from_pool(runtime, bytes, stream))
    }

    pub fn allocate_from_pool(&self, runtime: &Runtime, bytes: usize, stream: Stream) -> Result<Address> {
        let Self { lane, pools } = self;
        if let Some(address) = lane.allocate(bytes, stream) {
            return Ok(address);
        }
        let _current = pools.context.enter()?;
        let (arena, cache) = (&pools.arena, pools.cache(Memory::Device));
        let whole = |history| move |block| plain::register(block, cache, lane.graph.clone(), history);
        let mut settled = !lane.is_running();
        runtime.with_relief(cache, bytes, Some(arena), |fit| match (runtime.pool, fit) {
            (Pool::Off, _) if lane.is_running() => {
                cache.allocate_on(stream, bytes).map(whole(History::OnStream))
            }
            // The arena rounds up to granules, so the last few bytes can only be had as a whole block.
            (Pool::Off, _) | (_, Fit::Exact) => cache.allocate(bytes, fit).map(whole(History::Plain)),
            _ if std::mem::replace(&mut settled, true) => arena.allocate(lane, bytes, stream),
            // The stream's own holes can be remapped once it has caught up, which spares waiting for the others.
            _ => match arena.allocate(lane, bytes, stream) {
                Err(error) if error.is_out_of_memory() && lane.could_remap() => {
                    lane.settle(stream, None).and_then(|_| arena.allocate(lane, bytes, stream))
                }
                result => result,
            },
        })
    }

    /// Frees a block of the lane's own. False if it has no such block.
    #[inline(always)]
    pub fn free_own(&self, address: Address, stream: Stream) -> Result<bool> {
        let freed = self.lane.free(address, stream)?;
        if freed == Freed::NeedsTending {
            // The block is free whatever comes of this.
            let _ = self.pools.arena.tend(&self.lane, stream);
        }
        Ok(freed != Freed::NotHere)
    }

    /// Frees any device or managed block in the order of the stream. False if there is no such block.
    pub fn free(&self, runtime: &Runtime, address: Address, stream: Stream) -> Result<bool> {
        checked::free(address, plain::is_device_family, self.order(stream), |address| {
            self.free_to_pool(runtime, address, stream)
        })
    }

    fn free_to_pool(&self, runtime: &Runtime, address: Address, stream: Stream) -> Result<bool> {
        Ok(runtime.intercept_free(address, plain::is_device_family, Some((self, stream)))?
            || (self.lane.key != LaneKey::Commons && self.free_own(address, stream)?)
            || self.free_in(&self.pools, address, stream)?
            || plain::free_cached(address, plain::is_device_family, |cached| {
                self.free_cached(runtime, cached, stream)
            })?
            || runtime
                .living_pools()
                .iter()
                .try_fold(false, |freed, pools| Ok(freed || self.free_in(pools, address, stream)?))?)
    }

    fn free_in(&self, pools: &Pools, address: Address, stream: Stream) -> Result<bool> {
        loop {
            match pools.arena.adopt(&self.lane, address) {
                Adoption::Unknown => return Ok(false),
                Adoption::NeedsHold => {
                    let freed = pools.arena.free_held(address, self.lane.hold(stream)?)?;
                    let _ = pools.arena.tend(&pools.arena.commons, stream);
                    return Ok(freed);
                }
                Adoption::Moved if self.free_own(address, stream)? => return Ok(true),
                // The lane was retired in between, and the commons has the block.
                Adoption::Moved => {}
            }
        }
    }

    fn free_cached(&self, runtime: &Runtime, cached: Cached, stream: Stream) -> Refusable<Cached> {
        if cached.goes_to_driver() && self.lane.is_running() {
            return match cached.cache.memory {
                Memory::Device if cached.history != History::Exported => cached.discard(Some(stream)),
                // The stream may be of another context than the one that the free waits for.
                _ => match runtime.driver.synchronize_stream(stream) {
                    Ok(()) => runtime.free_after_work(cached),
                    Err(error) => Err((cached, error)),
                },
            };
        }
        let hold = match self.lane.hold(stream) {
            Ok(hold) => hold.also(cached.graph.as_ref()),
            Err(error) => return Err((cached, error)),
        };
        let Cached { block, cache, .. } = cached;
        cache.take_back(block, hold);
        // Evicting waits for the device, which a stream call may do only past the idle limit.
        if cache.account.is_past_a_cap() && cache.account.idle_excess() > 0 {
            let _ = cache.context.wait().and_then(|()| cache.enforce_caps());
        }
        Ok(())
    }
}
