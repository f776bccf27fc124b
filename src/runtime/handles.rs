//! Arena handles: a stream that has been looked up once, so that its calls ask the driver nothing.

use super::recent::Recent;
use super::stream::Binding;
use super::{Runtime, plain};
use crate::driver::Stream;
use crate::error::{Result, fail};
use crate::units::Address;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread::ThreadId;

/// A handle is a number and not an address, so a stale or wild one is an error and never a crash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Token(pub u64);

#[derive(Clone)]
struct Handle {
    binding: Binding,
    stream: Stream,
    /// The only thread that may use the handle, if its stream is that thread's own.
    thread: Option<ThreadId>,
    open: Arc<AtomicBool>,
}

static OPEN: Mutex<BTreeMap<Token, Handle>> = Mutex::new(BTreeMap::new());

thread_local! {
    static RECENT: Recent<Handle> = const { Recent::new() };
}

pub fn create(stream: Stream) -> Result<Token> {
    // Far from NULL, from small integers and from any address.
    static NEXT: AtomicU64 = AtomicU64::new(0x6770 << 48);
    let binding = Runtime::get()?.bind_running(stream)?;
    let thread = (stream == Stream::PER_THREAD).then(|| std::thread::current().id());
    let token = Token(NEXT.fetch_add(1, Relaxed));
    OPEN.lock().insert(token, Handle { binding, stream, thread, open: Arc::new(AtomicBool::new(true)) });
    Ok(token)
}

pub fn destroy(token: Token) -> Result<()> {
    let Some(handle) = OPEN.lock().remove(&token) else { return unknown(token) };
    handle.open.store(false, Relaxed);
    Ok(())
}

#[inline(always)]
fn warm<T>(token: Token, work: impl FnOnce(&Handle) -> Option<T>) -> Option<T> {
    Recent::with(&RECENT, token.0, |handle| if handle.open.load(Relaxed) { work(handle) } else { None })
}

#[inline(always)]
pub fn allocate_warm(token: Token, bytes: usize) -> Option<Address> {
    warm(token, |handle| handle.binding.lane.allocate(bytes, handle.stream))
}

#[cold]
pub fn allocate(token: Token, bytes: usize) -> Result<Address> {
    let Handle { binding, stream, .. } = find(token)?;
    if binding.pools.context.has_ended()? {
        fail!(InvalidValue, "the arena's context has been reset or destroyed");
    }
    binding.allocate(Runtime::get()?, bytes, stream)
}

/// False if `free` is needed.
#[inline(always)]
pub fn free_warm(token: Token, address: Address) -> bool {
    warm(token, |handle| handle.binding.free_own(address, handle.stream).ok()) == Some(true)
}

#[cold]
pub fn free(token: Token, address: Address) -> Result<()> {
    let Handle { binding, stream, .. } = find(token)?;
    plain::free_with(address, |runtime| {
        Ok(!binding.pools.context.has_ended()? && binding.free(runtime, address, stream)?)
    })
}

fn find(token: Token) -> Result<Handle> {
    if let Some(handle) = warm(token, |handle| Some(handle.clone())) {
        return Ok(handle);
    }
    let Some(handle) = OPEN.lock().get(&token).cloned() else { return unknown(token) };
    if handle.thread.is_some_and(|owner| owner != std::thread::current().id()) {
        fail!(InvalidValue, "the arena is on another thread's per-thread stream");
    }
    Recent::put(&RECENT, token.0, handle.clone());
    Ok(handle)
}

fn unknown<T>(token: Token) -> Result<T> {
    fail!(InvalidValue, "{:#x} is not an arena handle, or has been destroyed", token.0)
}
