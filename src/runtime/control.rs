//! Steering the pools as a whole: trimming them, and changing their options.

use super::hooks::manager;
use super::pressure::{drain, release};
use super::{Runtime, checked, options};
use crate::driver::DeviceId;
use crate::error::{Result, fail};
use crate::units::Bytes;

/// Gives back idle memory until each device, and the pinned pool, has at most `keep` bytes of it.
pub fn trim(keep: usize) -> Result<()> {
    let runtime = Runtime::get()?;
    manager::trim(keep)?;
    checked::release_resting();
    let all = runtime.living_pools();
    for account in runtime.device_accounts().chain([&runtime.pinned, &runtime.managed]) {
        drain(&all, account)?;
        release(&all, account, account.idle().saturating_sub(keep), None)?;
    }
    Ok(())
}

/// Gives back the idle memory of every stream.
pub fn release_arenas() -> Result<()> {
    let all = Runtime::get()?.living_pools();
    all.iter().try_for_each(|pools| pools.arena.drain())?;
    all.iter().try_for_each(|pools| pools.arena.release(usize::MAX).map(drop))
}

pub fn start(device: Option<DeviceId>) -> Result<()> {
    Runtime::get()?.pools_for(device).map(drop)
}

pub fn shut_down(device: Option<DeviceId>) -> Result<()> {
    let runtime = Runtime::get()?;
    let device = runtime.device_or_current(device);
    checked::release_resting();
    let (account, all) = (runtime.account(device)?, runtime.living_pools());
    drain(&all, account)?;
    release(&all, account, usize::MAX, None)?;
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

pub fn get_option(name: &str) -> Result<String> {
    options::lock().get(name)
}

/// Sets an option. Idle memory that a lower limit no longer allows is given back at once.
pub fn set_option(name: &str, value: &str) -> Result<()> {
    let mut options = options::lock();
    options.set(name, value, Runtime::started().is_some())?;
    let Some(runtime) = Runtime::started() else { return Ok(()) };
    runtime.device_accounts().for_each(|account| account.set_caps(options.device_caps()));
    runtime.pinned.set_caps(options.pinned_caps());
    drop(options);

    let all = runtime.living_pools();
    all.iter().for_each(|pools| pools.arena.review_soon());
    for account in runtime.device_accounts().chain([&runtime.pinned]) {
        if account.idle_excess() > 0 {
            // The option is set whatever comes of this.
            let _ = drain(&all, account).and_then(|()| release(&all, account, account.idle_excess(), None));
        }
    }
    Ok(())
}
