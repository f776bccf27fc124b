//! Arena handles: a stream that has been looked up once, so that its calls ask the driver nothing.

use super::recent::Recent;
use super::stream::{Binding, KeptStream, UNCHECKED};
use super::tokens::{Registry, Token};
use super::{Runtime, plain};
use crate::driver::Stream;
use crate::error::{Result, fail};
use crate::units::Address;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[derive(Clone)]
struct Handle {
    binding: Binding,
    kept: KeptStream,
    open: Arc<AtomicBool>,
}

static OPEN: Registry<Handle> = Registry::new("an arena handle");

thread_local! {
    static RECENT: Recent<Handle> = const { Recent::new() };
}

pub fn create(stream: Stream) -> Result<Token> {
    let binding = Binding::clone(&*Runtime::get()?.bind_running(stream)?);
    Ok(OPEN.insert(Handle { binding, kept: KeptStream::new(stream), open: Arc::new(AtomicBool::new(true)) }))
}

pub fn destroy(token: Token) -> Result<()> {
    OPEN.remove(token).map(|handle| handle.open.store(false, Relaxed))
}

#[inline(always)]
fn warm<T>(token: Token, work: impl FnOnce(&Handle) -> Option<T>) -> Option<T> {
    Recent::with(&RECENT, token.0, |handle| if handle.open.load(Relaxed) { work(handle) } else { None })
}

#[inline(always)]
pub fn allocate_warm(token: Token, bytes: usize) -> Option<Address> {
    warm(token, |handle| handle.binding.lane.allocate(bytes, handle.kept.stream))
}

#[cold]
pub fn allocate(token: Token, bytes: usize) -> Result<Address> {
    let Handle { binding, kept: KeptStream { stream, .. }, .. } = find(token)?;
    if binding.pools.context.has_ended()? {
        fail!(InvalidValue, "the arena's context has been reset or destroyed");
    }
    binding.allocate(Runtime::get()?, bytes, stream)
}

/// False if `free` is needed.
#[inline(always)]
pub fn free_warm(token: Token, address: Address) -> bool {
    warm(token, |handle| handle.binding.free_own(address, handle.kept.stream).ok()) == Some(true)
}

#[cold]
pub fn free(token: Token, address: Address) -> Result<()> {
    let Handle { binding, kept: KeptStream { stream, .. }, .. } = find(token)?;
    plain::free_with(address, |runtime| {
        Ok(!binding.pools.context.has_ended()? && binding.free(runtime, address, stream)?)
    })
}

fn find(token: Token) -> Result<Handle> {
    if let Some(handle) = warm(token, |handle| Some(handle.clone())) {
        return Ok(handle);
    }
    let handle = OPEN.get(token)?;
    handle.kept.here()?;
    if UNCHECKED.get().is_some() {
        Recent::put(&RECENT, token.0, handle.clone());
    }
    Ok(handle)
}
