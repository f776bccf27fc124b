//! The user's own manager behind the plain device calls, and the native allocator that it can draw on.

use super::{FreedOn, locks};
use crate::debug::site;
use crate::driver::callbacks::Supplier;
use crate::driver::{Memory, records};
use crate::error::{Result, fail};
use crate::pool::Context;
use crate::runtime::blocks::{self, Entry, History};
use crate::runtime::contexts::Pools;
use crate::runtime::inspect::Found;
use crate::runtime::{Kind, Runtime, inspect, plain};
use crate::units::{Address, Span};
use parking_lot::{Mutex, RwLock};
use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;

static MANAGER: RwLock<Option<Arc<dyn Supplier>>> = RwLock::new(None);

/// The live blocks that managers made. They are kept apart from the library's own, which they may be parts of.
static MADE: Mutex<BTreeMap<Address, Made>> = Mutex::new(BTreeMap::new());

thread_local! {
    static IN_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

struct Made {
    len: usize,
    context: Arc<Context>,
    maker: Arc<dyn Supplier>,
}

pub fn install(manager: Option<Arc<dyn Supplier>>) {
    *MANAGER.write() = manager;
}

/// The manager, unless it is the one calling.
pub(in crate::runtime) fn current() -> Option<Arc<dyn Supplier>> {
    MANAGER.read().clone().filter(|_| !IN_CALLBACK.get())
}

fn call<T>(callback: impl FnOnce() -> T) -> T {
    site::forget();
    let outer = IN_CALLBACK.replace(true);
    let result = callback();
    IN_CALLBACK.set(outer);
    result
}

pub(in crate::runtime) fn allocate(
    runtime: &Runtime,
    pools: &Pools,
    maker: Arc<dyn Supplier>,
    bytes: usize,
) -> Result<Address> {
    records::check_room()?;
    let context = Arc::clone(&pools.context);
    let _current = context.enter()?;
    let len = bytes.max(1);
    let address = runtime.with_relief(pools.cache(Memory::Device), len, None, |_| {
        call(|| maker.allocate(len, Some(context.device)))
    })?;
    let span = Span { start: address, len };
    if let Err(error) =
        runtime.clear_if_asked(&context, Memory::Device, span).and_then(|()| runtime.divert(address))
    {
        let _ = call(|| maker.free(span, Some(context.device)));
        return Err(error);
    }
    MADE.lock().insert(address, Made { len: bytes, context, maker });
    Ok(address)
}

/// Gives a block back to the manager that made it. False if none did.
pub(super) fn free(runtime: &Runtime, address: Address, on: FreedOn) -> Result<bool> {
    let Some(made) = MADE.lock().remove(&address) else { return refuse_slab(address).map(|()| false) };
    let give_back = || {
        match on {
            Some((binding, stream)) if binding.lane.is_running() => {
                runtime.driver.synchronize_stream(stream)?
            }
            Some(_) => fail!(
                InvalidValue,
                "{address:?} is a manager's block, and cannot be freed in a graph capture"
            ),
            None => {}
        }
        let _current = if made.context.has_ended()? { None } else { Some(made.context.enter()?) };
        call(|| made.maker.free(Span { start: address, len: made.len.max(1) }, Some(made.context.device)))
    };
    give_back().map(|()| true).inspect_err(|_| _ = MADE.lock().insert(address, made))
}

/// A second free of the block at the start of a manager's slab must not free the slab under the others.
fn refuse_slab(address: Address) -> Result<()> {
    let slab = (!IN_CALLBACK.get())
        .then(|| inspect::block_at(address))
        .flatten()
        .filter(|slab| slab.span.start == address);
    if slab.is_some_and(|slab| MADE.lock().range(address..slab.span.end()).next().is_some()) {
        fail!(
            InvalidPointer,
            "{address:?} has already been freed: it starts memory that a manager still has blocks in"
        );
    }
    Ok(())
}

/// Drops the blocks of a context that has ended, and returns where they were.
pub(in crate::runtime) fn forget(context: &Arc<Context>) -> Vec<Address> {
    let mut addresses = Vec::new();
    MADE.lock().retain(|&address, made| {
        addresses.extend(Arc::ptr_eq(&made.context, context).then_some(address));
        !Arc::ptr_eq(&made.context, context)
    });
    addresses
}

pub(in crate::runtime) fn trim(keep: usize) -> Result<()> {
    current().map_or(Ok(()), |manager| call(|| manager.trim(keep)))
}

pub(in crate::runtime) fn block_at(start: Address) -> Option<Found> {
    let describe = |made: &Made| Found {
        span: Span { start, len: made.len },
        kind: Kind::Device,
        context: Some(Arc::clone(&made.context)),
    };
    MADE.lock().get(&start).map(describe)
}

/// Whether only `free_native` takes the block at `address`: it is native, and no manager has handed out its start.
pub(super) fn needs_native_free(address: Address) -> bool {
    blocks::is_native(address) && block_at(address).is_none()
}

/// Device memory that is new from the backend and goes straight back to it.
pub fn allocate_native(bytes: usize) -> Result<Address> {
    site::forget();
    records::check_room()?;
    let runtime = Runtime::get()?;
    let cache = Arc::clone(runtime.current()?.cache(Memory::Device));
    let block = runtime.with_relief(&cache, bytes, None, |_| cache.allocate_new(bytes))?;
    Ok(plain::register(block, &cache, None, History::Native))
}

pub fn free_native(address: Address) -> Result<()> {
    site::forget();
    plain::free_with(address, |runtime| {
        Ok((blocks::is_native(address) && locks::put_off_free(address, plain::is_device_family, None)?)
            || plain::free_entry(address, Entry::is_native, |cached| runtime.free_after_work(cached))?)
    })
}
