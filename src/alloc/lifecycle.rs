//! The end of a context: its pools are retired, and its blocks are *lost*.
//!
//! Destructors that run after a `cudaDeviceReset` free lost blocks, so each may be freed once.

use super::hooks::{locks, manager};
use crate::check::{self, tracker};
use crate::device::{Backend, Context, Visits};
use crate::driver::DeviceId;
use crate::pool::{Pools, registry};
use crate::share::mapped::{self, Recall};
use crate::units::Address;
use gpumem_link::Ending;
use parking_lot::{Mutex, MutexGuard};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Its lock is also held while pools are made or retired.
static LOST: Mutex<BTreeSet<Address>> = Mutex::new(BTreeSet::new());

/// Keeps other threads from making or retiring pools.
pub(super) fn exclusively() -> MutexGuard<'static, impl Sized> {
    LOST.lock()
}

/// The pools of every context that still exists, after retiring the others. This does not start the library.
pub fn living_pools() -> Vec<Arc<Pools>> {
    let mut living = registry::all();
    // A context that cannot even be asked is broken, not ended, and says so when it is used.
    for ended in living.extract_if(.., |pools| pools.context.has_ended().unwrap_or(false)) {
        mapped::recalling_unmapped(Recall::Awaited, || retire(&ended.context, &mut LOST.lock()));
    }
    living
}

pub fn retire_ended() {
    living_pools();
}

/// As `retire_ended`, and waits for another thread that is halfway through it: mapped memory outlives its context.
pub fn finish_retiring() {
    if Backend::started().is_some() {
        retire_ended();
        drop(exclusively());
    }
}

/// The visits to the context that a call of the program's may end. A primary context has them even without pools.
pub fn visits_of(ending: Ending) -> Option<Arc<Visits>> {
    match ending {
        Ending::Context(_) => context_of(ending).map(|context| Arc::clone(&context.visits)),
        Ending::Primary(device) => {
            let (backend, device) = (Backend::started()?, DeviceId(device));
            let primary = backend.primary(device).ok()?;
            let _ = primary.handle(backend.driver, device);
            Some(Arc::clone(&primary.visits))
        }
    }
}

/// The context that a call of the program's may end, if it has pools.
pub fn context_of(ending: Ending) -> Option<Arc<Context>> {
    let is_named = |context: &Context| match ending {
        Ending::Context(handle) => context.handle.to_raw() == handle,
        Ending::Primary(device) => context.is_primary && context.device.0 == device,
    };
    registry::all().into_iter().map(|pools| Arc::clone(&pools.context)).find(|context| is_named(context))
}

/// For a free that has missed: sees to it that the block at `address` counts as lost, if its context has ended.
pub fn notice_loss(address: Address) {
    if Backend::started().is_none() {
        return;
    }
    retire_ended();
    // Another thread may be halfway through retiring the context.
    let lost = &mut *LOST.lock();
    // Or it may have done so while the caller had the block out of its table.
    let owner =
        tracker::get(address).map_or_else(|| manager::block_at(address)?.context, |record| record.context);
    if let Some(ended) = owner.filter(|context| context.is_known_ended()) {
        retire(&ended, lost);
    }
}

/// Whether `address` was a lost block, which it no longer is.
pub(super) fn take_lost(address: Address) -> bool {
    Backend::started().is_some() && LOST.lock().remove(&address)
}

fn retire(context: &Arc<Context>, lost: &mut BTreeSet<Address>) {
    let Some(backend) = Backend::started() else { return };
    locks::forget(context);
    mapped::forget_imports(context);
    mapped::identity::forget(context);
    let forgotten = check::forget(context);
    lost.extend(forgotten.addresses());
    lost.extend(manager::forget(context));
    if let Some(pools) = registry::remove(backend, context) {
        pools.all().for_each(|pool| lost.extend(pool.abandon()));
        backend.driver.clean_up_after_context();
    }
}
