//! Memory from the user's own allocator.

use super::{Allocation, DeviceId, Refusable};
use crate::error::Result;
use crate::units::{Address, Span};

/// An allocator that may call the library, so no lock may be held while it runs.
pub trait Supplier: Send + Sync {
    fn allocate(&self, bytes: usize, device: Option<DeviceId>) -> Result<Address>;
    fn free(&self, span: Span, device: Option<DeviceId>) -> Result<()>;
    fn trim(&self, keep: usize) -> Result<()>;
}

impl dyn Supplier {
    /// As `allocate`, for a cache.
    pub fn supply(&self, len: usize) -> Result<Allocation> {
        self.allocate(len, None).map(|start| Allocation(Span { start, len }, None))
    }

    pub fn take_back(&self, allocation: Allocation) -> Refusable<Allocation> {
        self.free(allocation.span(), None).map_err(|error| (allocation, error))
    }
}
