//! What a driver can tell about a device without making a context on it.

/// Who may make a context on a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ComputeMode {
    Shared,
    /// One process at a time.
    Exclusive,
    Prohibited,
}

pub struct DeviceFacts {
    pub name: String,
    /// Major and minor.
    pub capability: (i32, i32),
    pub double_precision: bool,
    pub mode: ComputeMode,
}
