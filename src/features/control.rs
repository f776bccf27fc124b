//! Steering the pools as a whole: starting and trimming them, and changing their options.

use crate::alloc::hooks::manager;
use crate::alloc::reclaim::Donors;
use crate::alloc::{self, contexts, helper, lifecycle, rest, start};
use crate::check;
use crate::config::options;
use crate::device::Backend;
use crate::driver::{DeviceId, Stream};
use crate::error::{Result, fail};
use crate::pool::Pool;
use crate::share::mapped::{Recall, recalling_unmapped};
use crate::share::peers;
use crate::units::Bytes;
use std::sync::Arc;

/// Gives back idle memory until each device, and the pinned pool, has at most `keep` bytes of it.
pub fn trim(keep: usize) -> Result<()> {
    let backend = start::backend()?;
    manager::trim(keep)?;
    check::release_quarantined();
    let release = || {
        backend.accounts().try_for_each(|(_, account)| {
            Donors::of(account).wait_and_release(|| account.idle().saturating_sub(keep)).map(drop)
        })
    };
    if keep == 0 {
        rest::begin_with(backend, release)?
    } else {
        release()?
    }
    helper::after_call();
    Ok(())
}

/// Waits for one stream, and gives its idle memory to the driver.
pub fn release_stream(stream: Stream) -> Result<()> {
    let binding = alloc::bind_running(start::backend()?, stream)?;
    recalling_unmapped(Recall::Awaited, || binding.pools.arena.release_stream(&binding.lane, stream))
        .map(drop)
}

/// Gives back the idle memory of every stream.
pub fn release_arenas() -> Result<()> {
    start::backend()?;
    let arenas = lifecycle::living_pools().into_iter().map(|pools| Arc::clone(&pools.arena) as Arc<dyn Pool>);
    Donors::just(arenas).wait_and_release(|| usize::MAX).map(drop)
}

pub fn start_device(device: Option<DeviceId>) -> Result<()> {
    contexts::on_device(start::backend()?, device).map(drop)
}

pub fn shut_down(device: Option<DeviceId>) -> Result<()> {
    let backend = start::backend()?;
    let device = backend.device_or_current(device);
    check::release_quarantined();
    let account = backend.account(device)?;
    Donors::on_device(account).wait_and_release(|| usize::MAX)?;
    let now = account.statistics();
    if now.live_blocks() > 0 {
        fail!(
            InvalidValue,
            "device {} still has {} live blocks of {} in all",
            device.0,
            now.live_blocks(),
            Bytes(now.live)
        );
    }
    Ok(())
}

/// Lets the current device use all of `owner`'s memory.
pub fn enable_peer_access(owner: DeviceId) -> Result<()> {
    let backend = start::backend()?;
    let user = contexts::current(backend)?.pools.context.device;
    peers::enable(backend, user, &*contexts::on_device(backend, Some(owner))?)
}

pub fn get_option(name: &str) -> Result<String> {
    options::lock().get(name)
}

/// Sets an option. Idle memory that a lower limit no longer allows is given back at once.
pub fn set_option(name: &str, value: &str) -> Result<()> {
    let mut options = options::lock();
    options.set(name, value, start::stage())?;
    let Some(backend) = Backend::started() else { return Ok(()) };
    backend.device_accounts().for_each(|(_, account)| account.set_caps(options.device_caps()));
    backend.pinned.set_caps(options.pinned_caps());
    backend.managed.set_caps(options.managed_caps(backend.first_card));
    drop(options);

    lifecycle::living_pools().iter().for_each(|pools| pools.arena.review_soon());
    for (_, account) in backend.accounts() {
        if account.idle_excess() > 0 {
            // The option is set whatever comes of this.
            let _ = Donors::of(account).drain_and_release(|| account.idle_excess());
        }
    }
    Ok(())
}
