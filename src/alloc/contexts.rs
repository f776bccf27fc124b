//! Finding the pools that a call belongs to, and making them at a context's first use.

use super::lifecycle;
use super::reclaim::{self, Donors, Need};
use crate::device::{Backend, Context, Entered};
use crate::driver::{ContextHandle, DeviceId, Stream};
use crate::error::{Result, fail};
use crate::log::{Level, log};
use crate::os::thread_cache::ThreadCache;
use crate::pool::{Pools, registry};
use crate::share::{mapped, neighbours};
use crate::units::ALIGNMENT;
use parking_lot::Mutex;
use std::rc::Rc;
use std::sync::Arc;

/// The device of the last context seen on each. After a reset, the driver may no longer say.
static LAST_SEEN: Mutex<Vec<(DeviceId, ContextHandle)>> = Mutex::new(Vec::new());

/// A thread's own reference to a context's pools, so that a warm call changes no shared count.
pub struct Current {
    pub pools: Arc<Pools>,
}

thread_local! {
    /// By context id. An id is never reused, so an entry cannot go stale: it just stops being asked for.
    static BY_ID: ThreadCache<Rc<Current>> = const { ThreadCache::new() };
}

/// The pools of the calling thread's context. A thread without one gets the selected device's, or device 0's.
#[inline]
pub fn current(backend: &'static Backend) -> Result<Rc<Current>> {
    let found = find_current(backend, || of_stream(backend, Stream::LEGACY).map(Some))?;
    Ok(found.expect("a context has been made"))
}

/// As `current`, but `None` where that would make or restart a context.
#[inline]
pub fn active(backend: &'static Backend) -> Result<Option<Rc<Current>>> {
    find_current(backend, || {
        let Ok(Some(_)) = backend.driver.current_context() else { return Ok(None) };
        let handle = handle_of(backend, Stream::LEGACY)?;
        if let Some(pools) = living(handle)? {
            return Ok(Some(pools));
        }
        if backend.driver.free_bytes().is_err_and(|error| backend.driver.is_inactive_context(&error)) {
            return Ok(None);
        }
        of_handle(backend, handle).map(Some)
    })
}

/// The warm path: one question to the driver, and a thread-local look-up.
#[inline]
fn find_current(
    backend: &Backend,
    slowly: impl FnOnce() -> Result<Option<Arc<Pools>>>,
) -> Result<Option<Rc<Current>>> {
    let id = backend.cuda.map_or(Ok(None), |cuda| cuda.context_id())?;
    if let Some(known) = id.and_then(|id| ThreadCache::with(&BY_ID, id.0, |known| Some(Rc::clone(known)))) {
        return Ok(Some(known));
    }
    let found = slowly()?.map(|pools| Rc::new(Current { pools }));
    if let Some((id, found)) = id.zip(found.as_ref()) {
        ThreadCache::put(&BY_ID, id.0, Rc::clone(found));
    }
    Ok(found)
}

/// The pools of the context that a stream's work runs in.
pub fn of_stream(backend: &'static Backend, stream: Stream) -> Result<Arc<Pools>> {
    of_handle(backend, handle_of(backend, stream)?)
}

/// The pools for `device`: the current context's if that is on the device, or else its primary context's. Without a
/// device, as `current`.
pub fn on_device(backend: &'static Backend, device: Option<DeviceId>) -> Result<Arc<Pools>> {
    if let Some(device) = device {
        backend.account(device)?;
        if !is_current(backend, device)? {
            return of_handle(backend, neighbours::primary_context(backend.driver, device)?);
        }
    }
    Ok(Arc::clone(&current(backend)?.pools))
}

/// Whether the thread has a context on `device`.
pub fn is_current(backend: &Backend, device: DeviceId) -> Result<bool> {
    Ok(backend.driver.current_context()?.is_some() && backend.driver.current_device().ok() == Some(device))
}

/// The context whose memory a stream's work uses. A green context can be destroyed while its blocks live on, so its
/// handle is never kept: the memory is the primary context's.
pub(super) fn handle_of(backend: &Backend, stream: Stream) -> Result<ContextHandle> {
    let driver = backend.driver;
    let named =
        if stream.is_default() { driver.current_context()? } else { Some(driver.stream_context(stream)?) };
    let Some(handle) = named else {
        let primary = neighbours::primary_context(backend.driver, Backend::default_device())?;
        return driver.bind_context(primary).map(|()| primary);
    };
    if !driver.is_green(stream) {
        return Ok(handle);
    }
    let device = Entered::new(driver, handle).and_then(|_current| driver.current_device())?;
    driver.active_primary_context(device)?.map_or_else(|| driver.primary_context(device), Ok)
}

pub(super) fn of_handle(backend: &'static Backend, handle: ContextHandle) -> Result<Arc<Pools>> {
    if let Some(pools) = living(handle)? {
        return Ok(pools);
    }
    lifecycle::retire_ended();
    match add(backend, handle) {
        Err(error) if error.is_out_of_memory() => add_on_full_device(backend, handle),
        result => result,
    }
}

fn living(handle: ContextHandle) -> Result<Option<Arc<Pools>>> {
    match registry::of_context(handle) {
        Some(pools) if !pools.context.has_ended()? => Ok(Some(pools)),
        _ => Ok(None),
    }
}

fn add(backend: &'static Backend, handle: ContextHandle) -> Result<Arc<Pools>> {
    let _alone = lifecycle::exclusively();
    if let Some(pools) = registry::of_context(handle) {
        return Ok(pools);
    }
    let context = match open(backend, handle) {
        Err(error) if backend.driver.is_inactive_context(&error) => {
            restart(backend, handle)?;
            open(backend, handle)?
        }
        result => result?,
    };
    mapped::stop_threads_at_exit();
    let mut last_seen = LAST_SEEN.lock();
    last_seen.retain(|&(device, seen)| device != context.device && seen != handle);
    last_seen.push((context.device, handle));
    log(Level::Info, format_args!("started the pools of a context on device {}", context.device.0));
    Ok(registry::add(backend, Arc::new(context)))
}

/// Even a context's two tiny blocks need a page, which another context on the device may have idle.
#[cold]
fn add_on_full_device(backend: &'static Backend, handle: ContextHandle) -> Result<Arc<Pools>> {
    let device = Entered::new(backend.driver, handle).and_then(|_current| backend.driver.current_device())?;
    let account = backend.account(device)?;
    let need = Need { bytes: 2 * ALIGNMENT, donors: &|| Donors::on_device(account), lane: None };
    let result = reclaim::climb(&need, |_| add(backend, handle));
    // With no pools on the device yet, the ladder does not know whose neighbours to ask.
    match neighbours::retry(backend.driver, device, || usize::MAX, result, || add(backend, handle)) {
        Err(error) if error.is_out_of_memory() => {
            fail!(OutOfMemory, "out of memory: device {} is full, with nothing idle in libgpumem", device.0)
        }
        result => result,
    }
}

fn open(backend: &Backend, handle: ContextHandle) -> Result<Context> {
    let _current = Entered::new(backend.driver, handle)?;
    let device = backend.driver.current_device()?;
    let account = Arc::clone(backend.account(device)?);
    Context::open(backend.driver, handle, device, account, backend.primary(device)?)
}

/// Starts the primary context that is current but has been reset, as the runtime's next call would.
fn restart(backend: &Backend, handle: ContextHandle) -> Result<()> {
    let driver = backend.driver;
    let remembered = || LAST_SEEN.lock().iter().find(|(_, seen)| *seen == handle).map(|seen| seen.0);
    let only_one = || (driver.device_count() == 1).then_some(DeviceId(0));
    if let Some(device) = driver.current_device().ok().or_else(remembered).or_else(only_one) {
        if neighbours::primary_context(backend.driver, device)? == handle {
            return Ok(());
        }
        driver.release_primary_context(device);
    }
    fail!(Driver, "the current context has been destroyed: select a device or make another context current")
}
