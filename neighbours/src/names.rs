//! The names of processes and of memory. Files are named after them, in the same way in every version.

use std::fmt::{self, Display, Formatter};
use std::time::SystemTime;

/// One user of the library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Process {
    /// As the process itself sees it.
    pub pid: u32,
    /// A process id alone can be reused, or be another container's as well.
    started: u64,
}

impl Process {
    /// A new name for the calling process.
    pub fn starting_now() -> Self {
        let started = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64;
        Self { pid: std::process::id(), started }
    }

    /// The name as numbers.
    pub fn to_words(self) -> [u64; 2] {
        [self.pid.into(), self.started]
    }

    /// Undoes `to_words`.
    pub fn from_words([pid, started]: [u64; 2]) -> Option<Self> {
        Some(Self { pid: pid.try_into().ok()?, started })
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (pid, started) = text.split_once('-')?;
        Some(Self { pid: pid.parse().ok()?, started: started.parse().ok()? })
    }
}

impl Display for Process {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}-{}", self.pid, self.started)
    }
}

/// What processes compete for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Memory {
    /// That of the GPU with this UUID. Its ordinal may differ from process to process.
    Gpu([u8; 16]),
    /// Pinned host memory.
    Pinned,
}

impl Memory {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        if text == "pinned" {
            return Some(Self::Pinned);
        }
        let digits = text.strip_prefix("GPU-")?.replace('-', "");
        Some(Self::Gpu(u128::from_str_radix(&digits, 16).ok()?.to_be_bytes()))
    }
}

/// A GPU is written as `nvidia-smi -L` writes it.
impl Display for Memory {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self::Gpu(uuid) = self else { return f.write_str("pinned") };
        let hex = format!("{:032x}", u128::from_be_bytes(*uuid));
        write!(f, "GPU-{}-{}-{}-{}-{}", &hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gpu_is_written_as_nvidia_smi_writes_it() {
        let gpu = Memory::Gpu(std::array::from_fn(|index| index as u8 * 17));
        assert_eq!(gpu.to_string(), "GPU-00112233-4455-6677-8899-aabbccddeeff");
        assert_eq!(Memory::parse(&gpu.to_string()), Some(gpu));
    }
}
