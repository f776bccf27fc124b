//! A block cache over the user's own native allocator.

use crate::driver::callbacks::Supplier;
use crate::driver::host::Host;
use crate::driver::{DeviceId, Driver, records};
use crate::error::{Result, fail, unless_full};
use crate::pool::{Account, Block, BlockCache, Caps, Context, Fit, Hold};
use crate::runtime::options;
use crate::runtime::overview::Overview;
use crate::runtime::tokens::{Registry, Token};
use crate::units::{Address, Bytes, MAX_BYTES};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::Arc;

static POOLS: Registry<Arc<Pool>> = Registry::new("a pool");

struct Pool {
    cache: BlockCache,
    live: Mutex<BTreeMap<Address, Block>>,
}

/// A cache belongs to a context. These share the host's, in which there is never anything to wait for.
fn host_context() -> Result<Arc<Context>> {
    static CONTEXT: Mutex<Option<Arc<Context>>> = Mutex::new(None);
    let mut context = CONTEXT.lock();
    if let Some(context) = &*context {
        return Ok(Arc::clone(context));
    }
    let (device, account) = (DeviceId(0), Arc::new(Account::new(0, Caps::NONE)));
    Ok(Arc::clone(context.insert(Arc::new(Context::open(
        &Host,
        Host.primary_context(device)?,
        device,
        account,
    )?))))
}

pub fn create(native: Arc<dyn Supplier>) -> Result<Token> {
    let cache = BlockCache::over(native, host_context()?, Arc::new(Account::new(MAX_BYTES, Caps::NONE)));
    Ok(POOLS.insert(Arc::new(Pool { cache, live: Mutex::default() })))
}

/// The pool, with the options as they are now.
fn find(token: Token) -> Result<Arc<Pool>> {
    crate::debug::site::forget();
    POOLS.get(token).inspect(|pool| pool.cache.account.set_caps(options::lock().custom_caps()))
}

pub fn allocate(token: Token, bytes: usize) -> Result<Address> {
    let pool = find(token)?;
    records::check_room()?;
    if bytes > MAX_BYTES {
        fail!(OutOfMemory, "out of memory: no allocator has {}", Bytes(bytes));
    }
    let block = match unless_full(pool.cache.allocate(bytes, Fit::Roomy))? {
        Some(block) => block,
        None => pool.cache.release(usize::MAX).and_then(|_| pool.cache.allocate(bytes, Fit::Exact))?,
    };
    let address = block.span().start;
    pool.live.lock().insert(address, block);
    Ok(address)
}

pub fn free(token: Token, address: Address) -> Result<()> {
    let pool = find(token)?;
    let Some(block) = pool.live.lock().remove(&address) else {
        fail!(
            InvalidPointer,
            "{address:?} is not the start of a live block of this pool: it has been freed, or is from elsewhere"
        )
    };
    if !pool.cache.wants(&block) {
        return pool.cache.discard(block, None).map_err(|(block, error)| {
            pool.live.lock().insert(address, block);
            error
        });
    }
    pool.cache.take_back(block, Hold::default());
    // The block is free whatever comes of this.
    let _ = pool.cache.enforce_caps();
    Ok(())
}

pub fn trim(token: Token, keep: usize) -> Result<()> {
    let cache = &find(token)?.cache;
    cache.release(cache.account.idle().saturating_sub(keep)).map(drop)
}

pub fn statistics(token: Token) -> Result<Overview> {
    let cache = &find(token)?.cache;
    Ok(Overview::new(&cache.account, cache.idle_blocks()))
}

pub fn destroy(token: Token) -> Result<()> {
    let live = find(token)?.live.lock().len();
    if live > 0 {
        fail!(InvalidValue, "the pool still has {live} live blocks, which only it can free");
    }
    trim(token, 0)?;
    POOLS.remove(token).map(drop)
}
