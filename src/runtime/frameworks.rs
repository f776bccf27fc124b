//! Stream calls for frameworks, which name a device and may free from any thread with any device current.

use super::{Runtime, plain, stream};
use crate::driver::{DeviceId, Stream};
use crate::error::Result;
use crate::units::Address;
use parking_lot::Mutex;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Blocks that have been used on a second stream, whose frees must wait.
static SHARED: Mutex<BTreeSet<Address>> = Mutex::new(BTreeSet::new());

/// Spares a program that never shares a block the lock. The framework orders a block's sharing before its free.
static ANY_SHARED: AtomicBool = AtomicBool::new(false);

pub fn allocate(bytes: usize, device: DeviceId, stream: Stream) -> Result<Address> {
    on_device(Runtime::get()?, device, stream, || stream::allocate(bytes, stream))
}

/// Notes a use on a second stream. The stream itself is not kept, since it may be gone by the time of the free.
pub fn share(address: Address) {
    ANY_SHARED.store(true, Relaxed);
    SHARED.lock().insert(address);
}

/// Frees after the device's work, and uses no stream.
pub fn free(address: Address) -> Result<()> {
    if take_shared(address) { free_shared(address) } else { plain::free(address) }
}

/// Frees in the order of the stream that allocated the block, where that is enough.
pub fn free_on(address: Address, device: DeviceId, stream: Stream) -> Result<()> {
    if take_shared(address) {
        return free_shared(address);
    }
    // Another thread may have allocated the block, and to that one this handle meant another stream.
    if stream == Stream::PER_THREAD {
        return plain::free(address);
    }
    plain::free_with(address, |runtime| {
        on_device(runtime, device, stream, || {
            Ok(stream::free_warm(address, stream) || runtime.try_free_on(address, stream)?)
        })
    })
}

fn take_shared(address: Address) -> bool {
    ANY_SHARED.load(Relaxed) && SHARED.lock().remove(&address)
}

fn free_shared(address: Address) -> Result<()> {
    plain::free_with(address, |runtime| {
        // The second stream may be a peer's, which the free itself does not wait for.
        if runtime.driver.device_count() > 1 {
            runtime.wait_everywhere()?;
        }
        runtime.try_free(address)
    })
}

/// Runs `call` where a default stream means `device`'s. Any other stream brings its own device.
fn on_device<T>(
    runtime: &Runtime,
    device: DeviceId,
    stream: Stream,
    call: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let driver = runtime.driver;
    if !stream.is_default()
        || (driver.current_context()?.is_some() && driver.current_device().ok() == Some(device))
    {
        return call();
    }
    let _current = runtime.pools_on(device)?.context.enter()?;
    call()
}
