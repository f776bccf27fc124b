//! Running out of memory: what is given up, in which order, and what the caller is told in the end.

use super::contexts::Pools;
use super::hooks::out_of_memory;
use super::{Runtime, checked};
use crate::driver::Memory;
use crate::error::{Cause, Error, Result, unless_full};
use crate::log::{Level, log};
use crate::pool::{Account, Arena, BlockCache, Context, Fit};
use crate::units::Bytes;
use std::sync::Arc;

/// How often everything is given up before a request fails, while other threads keep taking what comes free.
const ROUNDS: usize = 8;

impl Runtime {
    /// Runs `attempt` for `bytes` of `cache`'s kind, giving up more idle memory each time it runs out.
    ///
    /// `own` is the arena that the attempt draws on. That one is emptied last, since it can remap by itself.
    pub(super) fn with_relief<T>(
        &self,
        cache: &BlockCache,
        bytes: usize,
        own: Option<&Arena>,
        mut attempt: impl FnMut(Fit) -> Result<T>,
    ) -> Result<T> {
        if bytes > cache.account.ceiling() {
            return Err(self.out_of_memory(cache, bytes));
        }
        let mut attempt = |fit| unless_full(attempt(fit));
        for number in 1.. {
            if let Some(done) = attempt(Fit::Roomy)? {
                return Ok(done);
            }
            let device = cache.context.device;
            log(
                Level::Info,
                format_args!("giving up idle memory for {} on device {}", Bytes(bytes), device.0),
            );
            if let Some(done) = self.relieve(cache, bytes, own, &mut attempt)? {
                return Ok(done);
            }
            if !out_of_memory::wants_retry(bytes, cache.memory.into(), device, number) {
                break;
            }
        }
        Err(self.out_of_memory(cache, bytes))
    }

    fn relieve<T>(
        &self,
        cache: &BlockCache,
        bytes: usize,
        own: Option<&Arena>,
        mut attempt: impl FnMut(Fit) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let account = if cache.memory.is_pinned() { &cache.account } else { &cache.context.account };
        let _pressed = checked::PRESSED.read();
        let all = self.living_pools();
        for wait in [false, true] {
            if wait {
                checked::release_resting();
                drain(&all, account)?;
            }
            let released = release(&all, account, bytes.max(1), own)?;
            if (wait || released > 0)
                && let Some(done) = attempt(Fit::Roomy)?
            {
                return Ok(Some(done));
            }
        }
        for _ in 0..ROUNDS {
            let rested = checked::release_resting();
            drain(&all, account)?;
            let released = release(&all, account, usize::MAX, None)?;
            for fit in [Fit::Roomy, Fit::Exact] {
                if let Some(done) = attempt(fit)? {
                    return Ok(Some(done));
                }
            }
            if released == 0 && !rested {
                break;
            }
        }
        Ok(None)
    }

    /// The context must be current.
    fn out_of_memory(&self, cache: &BlockCache, bytes: usize) -> Error {
        let (account, device) = (&cache.account, cache.context.device.0);
        let now = account.statistics();
        let request = format!("cannot allocate {} ({bytes} bytes)", Bytes(bytes));
        let ours = format!("{} live, {} idle, {} held", Bytes(now.live), Bytes(now.idle), Bytes(now.held));
        let total = Bytes(account.capacity());
        let message = match cache.memory {
            Memory::Managed => format!("{request} of managed memory for device {device}: {ours}"),
            Memory::Pinned(_) | Memory::AnyPinned => {
                format!("{request} of pinned memory: {ours}, of {total} on the host")
            }
            Memory::Device => {
                let limit = Some(account.limit()).filter(|&limit| limit < usize::MAX);
                let limit = limit.map_or("none".into(), |limit| Bytes(limit).to_string());
                let others =
                    self.driver.free_bytes().map(|free| account.capacity().saturating_sub(free + now.held));
                let others = others.map_or("an unknown amount".into(), |others| Bytes(others).to_string());
                format!(
                    "{request} on device {device}: {ours}, limit {limit}, {others} held by others, of {total}"
                )
            }
        };
        let scattered = now.idle > 0 && bytes <= account.ceiling();
        let why =
            if scattered { "; the idle memory lies between live blocks of the stream arena" } else { "" };
        Error::new(Cause::OutOfMemory, format!("out of memory: {message}{why}"))
    }
}

/// Waits for every pending free of `account`'s memory.
pub(super) fn drain(all: &[Arc<Pools>], account: &Arc<Account>) -> Result<()> {
    // A block can be freed on the stream of a context other than its own.
    let mut others: Vec<Arc<Context>> = Vec::new();
    for pools in all {
        let arena = pools.arena_of(account).map(Arena::awaited);
        others.extend(
            arena.into_iter().chain(caches_of(pools, account).map(|cache| cache.awaited())).flatten(),
        );
    }
    others.sort_by_key(Arc::as_ptr);
    others.dedup_by_key(|context| Arc::as_ptr(context));
    others.iter().filter(|context| !context.is_known_ended()).try_for_each(|context| context.wait())?;
    all.iter().filter_map(|pools| pools.arena_of(account)).try_for_each(Arena::drain)?;
    collect(all, account)
}

/// Takes back whatever of `account`'s memory graphs and pending frees have let go of.
pub(super) fn collect(all: &[Arc<Pools>], account: &Arc<Account>) -> Result<()> {
    for pools in all {
        pools.arena_of(account).map(Arena::collect).transpose()?;
        caches_of(pools, account).for_each(|cache| cache.collect());
    }
    Ok(())
}

/// Gives the driver up to `wanted` bytes of `account`'s settled memory, and returns how many it got.
pub(super) fn release(
    all: &[Arc<Pools>],
    account: &Arc<Account>,
    wanted: usize,
    spared: Option<&Arena>,
) -> Result<usize> {
    let mut released = 0;
    for pools in all {
        for cache in caches_of(pools, account) {
            released += cache.release(wanted.saturating_sub(released))?;
        }
        if let Some(arena) =
            pools.arena_of(account).filter(|&arena| spared.is_none_or(|spared| !std::ptr::eq(arena, spared)))
        {
            released += arena.release(wanted.saturating_sub(released))?;
        }
    }
    Ok(released)
}

pub(super) fn caches_of<'a>(
    pools: &'a Pools,
    account: &'a Arc<Account>,
) -> impl Iterator<Item = &'a Arc<BlockCache>> {
    pools.caches().filter(|cache| Arc::ptr_eq(&cache.account, account))
}
