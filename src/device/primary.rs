//! Telling a device's primary context from the others, also while another thread is ending it.

use super::visits::Visits;
use crate::driver::{ContextHandle, DeviceId, Driver};
use crate::error::Result;
use std::sync::{Arc, OnceLock};

/// What outlasts the lives of a device's primary context.
#[derive(Default)]
pub struct Primary {
    /// Begin one before asking the driver for the context, if that need not be the caller's.
    pub visits: Arc<Visits>,
    /// It is the same in every life.
    handle: OnceLock<ContextHandle>,
}

impl Primary {
    /// `None` if the context has not been seen active. Call it before the visits are closed too: another thread may
    /// start the next life before they open again.
    pub fn handle(&self, driver: &dyn Driver, device: DeviceId) -> Result<Option<ContextHandle>> {
        if self.handle.get().is_none()
            && let Some(_visit) = self.visits.try_begin()
            && let Some(handle) = driver.active_primary_context(device)?
        {
            self.handle.get_or_init(|| handle);
        }
        Ok(self.handle.get().copied())
    }
}
