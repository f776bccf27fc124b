//! Large pinned blocks made of huge pages, which take the driver a fraction of the time to pin.

use super::Cuda;
use crate::driver::fork::away;
use crate::driver::pages::HugePages;
use crate::driver::{Allocation, BufferId, DeviceId, Driver};
use crate::error::Result;
use crate::units::{Address, MIB};
use cudarc::driver::sys::{self, CUdevice_attribute::*};
use parking_lot::Mutex;
use std::collections::BTreeMap;

/// Below this, the rounding to a huge page would be a noticeable share.
const SMALLEST: usize = 32 * MIB;

static REGISTERED: Mutex<BTreeMap<Address, (HugePages, Option<BufferId>)>> = Mutex::new(BTreeMap::new());

impl Cuda {
    /// A block that behaves as `cuMemHostAlloc`'s do. `None` if there is any doubt, or any failure.
    pub(super) fn register_new(&self, bytes: usize) -> Option<Allocation> {
        let device = (bytes >= SMALLEST).then(|| self.current_device().ok())??;
        // Portable memory is used by its host address on every device.
        let same_address = |ordinal| {
            self.has(DeviceId(ordinal), CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM)
                .unwrap_or(false)
        };
        let pages = (0..self.device_count)
            .all(same_address)
            .then(|| HugePages::new(bytes, self.numa_node(device)))??;
        let (span, flags) =
            (pages.span(), sys::CU_MEMHOSTREGISTER_PORTABLE | sys::CU_MEMHOSTREGISTER_DEVICEMAP);
        call!(self, cuMemHostRegister_v2(span.start.0 as _, span.len, flags)).ok()?;
        let Ok(id @ Some(_)) = self.buffer_id(span.start) else {
            undo!(call!(self, cuMemHostUnregister(span.start.0 as _)));
            return None;
        };
        REGISTERED.lock().insert(span.start, (pages, id));
        Some(Allocation(span.first(bytes), id))
    }

    /// Frees a block of `register_new`, which no work may be using. False if it is not one.
    pub(super) fn unregister(&self, start: Address) -> Result<bool> {
        let Some(entry) = REGISTERED.lock().remove(&start) else { return Ok(false) };
        call!(self, cuMemHostUnregister(start.0 as _))
            .map(|()| true)
            .inspect_err(|_| _ = REGISTERED.lock().insert(start, entry))
    }

    /// Unmaps the blocks whose registration ended with a context.
    pub(super) fn unmap_unregistered(&self) {
        REGISTERED.lock().retain(|&start, (_, id)| self.buffer_id(start).map_or(true, |now| now == *id));
    }

    fn numa_node(&self, device: DeviceId) -> Option<u32> {
        let [domain, bus, slot] = [
            CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID,
            CU_DEVICE_ATTRIBUTE_PCI_BUS_ID,
            CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID,
        ]
        .map(|attribute| self.attribute(device, attribute).ok());
        let path = format!("/sys/bus/pci/devices/{:04x}:{:02x}:{:02x}.0/numa_node", domain?, bus?, slot?);
        std::fs::read_to_string(path).ok()?.trim().parse().ok()
    }
}
