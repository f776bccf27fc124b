//! A block cache over the user's own native allocator.

use super::tokens::{Registry, Token};
use crate::alloc::reclaim::{self, Donors, Need};
use crate::check::site;
use crate::config::{Caps, options};
use crate::device::{Account, Context, Primary};
use crate::driver::{DeviceId, Driver, Host};
use crate::error::{Result, fail};
use crate::observe::Overview;
use crate::os::{fork, heap};
use crate::pool::{BlockCache, Family, Fit, Freed, Order, Pool, Supply, Victims};
use crate::source::{CallbackSource, Supplier};
use crate::units::{Address, Bytes, MAX_BYTES};
use once_cell::sync::OnceCell;
use std::sync::Arc;

static POOLS: Registry<Arc<BlockCache>> = Registry::new("a pool");

/// A cache belongs to a context. These share the host's, in which there is never anything to wait for.
fn host_context() -> Result<Arc<Context>> {
    static CONTEXT: OnceCell<Arc<Context>> = OnceCell::new();
    let open = || {
        let (device, account) = (DeviceId(0), Arc::new(Account::new(0, Caps::NONE)));
        Context::open(&Host, Host.primary_context(device)?, device, account, &Primary::default())
            .map(Arc::new)
    };
    CONTEXT.get_or_try_init(open).cloned()
}

pub fn create(native: Arc<dyn Supplier>) -> Result<Token> {
    let _inside = fork::enter();
    let (account, source) = (Arc::new(Account::new(MAX_BYTES, Caps::NONE)), Box::new(CallbackSource(native)));
    Ok(POOLS.insert(BlockCache::new(host_context()?, account, source, true, None)))
}

/// Uses a pool, with the options as they are now. It needs no CUDA, so a forked child may go on using it.
fn with_pool<T>(token: Token, work: impl FnOnce(&Arc<BlockCache>) -> Result<T>) -> Result<T> {
    let _inside = fork::enter();
    site::forget();
    let pool = POOLS.get(token)?;
    let caps = options::lock().custom_caps();
    pool.account().set_caps(caps);
    work(&pool)
}

pub fn allocate(token: Token, bytes: usize) -> Result<Address> {
    with_pool(token, |pool| {
        heap::check_room()?;
        if bytes > MAX_BYTES {
            fail!(OutOfMemory, "out of memory: no allocator has {}", Bytes(bytes));
        }
        let attempt = |fit| pool.allocate(bytes, fit, Supply::Any(None));
        let donors = || Donors::just([Arc::clone(pool) as Arc<dyn Pool>]);
        match attempt(Fit::Roomy) {
            Err(error) if error.is_out_of_memory() => {
                reclaim::climb(&Need { bytes, donors: &donors, lane: None }, attempt)
            }
            result => result,
        }
    })
}

pub fn free(token: Token, address: Address) -> Result<()> {
    if with_pool(token, |pool| pool.free(address, Family::Device, Order::Settled))? == Freed::NotFound {
        fail!(
            InvalidPointer,
            "{address:?} is not the start of a live block of this pool: it has been freed, or is from elsewhere"
        );
    }
    Ok(())
}

pub fn trim(token: Token, keep: usize) -> Result<()> {
    with_pool(token, |pool| {
        pool.release(pool.account().idle().saturating_sub(keep), Victims::Oldest).map(drop)
    })
}

pub fn statistics(token: Token) -> Result<Overview> {
    with_pool(token, |pool| Ok(Overview::of_pool(&**pool)))
}

pub fn destroy(token: Token) -> Result<()> {
    let live = statistics(token)?.counts.live_blocks();
    if live > 0 {
        fail!(InvalidValue, "the pool still has {live} live blocks, which only it can free");
    }
    trim(token, 0)?;
    POOLS.remove(token).map(drop)
}
