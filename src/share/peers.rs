//! Peer access. The driver's own switch covers whole allocations; mapped memory must be opened to each peer.

use crate::device::{Backend, Entered};
use crate::driver::{ContextHandle, DeviceId};
use crate::error::Result;
use crate::log::warn;
use crate::os::fork::Mutex;
use crate::pool::{Pools, registry};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};

/// Lets the current context, which is on `user`, use all the memory of `owner`'s device.
pub fn enable(backend: &Backend, user: DeviceId, owner: &Pools) -> Result<()> {
    if user == owner.context.device {
        return Ok(());
    }
    backend.driver.enable_peer_access(owner.context.handle)?;
    open_arenas(backend, owner.context.device, user)
}

/// Follows the program's own enabling of the current device's access to `context`.
pub fn follow(backend: &Backend, context: ContextHandle) -> Result<()> {
    let user = backend.driver.current_device()?;
    let owner = Entered::new(backend.driver, context).and_then(|_current| backend.driver.current_device())?;
    open_arenas(backend, owner, user)
}

/// Opens the arenas of `device` and of the devices that were given before to each other, where the hardware allows.
///
/// A framework enables peers with the driver's switch alone, unseen. A device that it never allocates on is left alone.
#[inline]
pub fn join_framework(backend: &Backend, device: DeviceId) {
    /// A bit for each device that has joined. One with a higher ordinal takes the lock at every call.
    static JOINED_BITS: AtomicU64 = AtomicU64::new(0);
    let bit = 1u64.checked_shl(device.0.cast_unsigned()).unwrap_or(0);
    if JOINED_BITS.load(Acquire) & bit == 0 {
        join(backend, device);
        JOINED_BITS.fetch_or(bit, Release);
    }
}

#[cold]
fn join(backend: &Backend, device: DeviceId) {
    static JOINED: Mutex<Vec<DeviceId>> = Mutex::new(Vec::new());
    let mut joined = JOINED.lock();
    if joined.contains(&device) {
        return;
    }
    for (user, owner) in joined.iter().flat_map(|&other| [(device, other), (other, device)]) {
        let open = |can| if can { open_arenas(backend, owner, user) } else { Ok(()) };
        if let Err(error) = backend.driver.can_access_peer(user, owner).and_then(open) {
            warn(format_args!("device {} may not reach the memory of device {}: {error}", user.0, owner.0));
        }
    }
    joined.push(device);
}

fn open_arenas(backend: &Backend, owner: DeviceId, user: DeviceId) -> Result<()> {
    // Listed first, so that an arena that grows meanwhile opens its new memory itself.
    backend.account(owner)?.add_peer(user);
    for pools in registry::all() {
        if pools.context.device == owner
            && let Some(_visit) = pools.context.visit()
            && !pools.context.has_ended()?
        {
            pools.arena.open_to(user)?;
            pools.spill.open_to(user)?;
        }
    }
    Ok(())
}
