//! The host pages behind simulated memory.
//!
//! Physical memory is one sparse file, and a physical address is an offset in it. So untouched memory is
//! free, one handle can be mapped twice, and another process can open a block.

use std::ffi::c_void;
use std::fs::File;
use std::os::fd::{AsRawFd, FromRawFd};

use crate::error::{Result, Status, require};

const UNBACKED: i32 = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;

pub struct PhysicalMemory {
    pub file: File,
    /// Offsets are never reused, so fresh memory reads as zeros.
    next: u64,
}

impl PhysicalMemory {
    pub fn new() -> Self {
        // SAFETY: the name is a C string.
        let descriptor = unsafe { libc::memfd_create(c"cuda-sim".as_ptr(), libc::MFD_CLOEXEC) };
        assert!(descriptor >= 0, "memfd_create: {}", std::io::Error::last_os_error());
        // SAFETY: the descriptor is open, and nothing else owns it.
        let file = unsafe { File::from_raw_fd(descriptor) };
        file.set_len(1 << 62).expect("the simulator needs an unlimited file size (ulimit -f)");
        Self { file, next: 0 }
    }

    pub fn take(&mut self, bytes: u64) -> u64 {
        self.next += bytes;
        self.next - bytes
    }

    pub fn discard(&self, offset: u64, bytes: u64) {
        let mode = libc::FALLOC_FL_PUNCH_HOLE | libc::FALLOC_FL_KEEP_SIZE;
        // SAFETY: only the file's contents change, and no Rust reference points into them.
        unsafe { libc::fallocate(self.file.as_raw_fd(), mode, offset as i64, bytes as i64) };
    }
}

/// A range of host addresses, inaccessible except where a file is mapped into it.
pub struct Window {
    pub start: u64,
    pub bytes: u64,
}

impl Window {
    /// `bytes` and `alignment` are multiples of the host's page size.
    pub fn reserve(bytes: u64, alignment: u64) -> Result<Self> {
        let padded = bytes.checked_add(alignment).ok_or(Status::OUT_OF_MEMORY)?;
        // SAFETY: the kernel picks addresses that are not in use.
        let raw = unsafe { libc::mmap(std::ptr::null_mut(), padded as usize, 0, UNBACKED, -1, 0) };
        require(raw != libc::MAP_FAILED, Status::OUT_OF_MEMORY)?;
        let raw = raw as u64;
        let start = (raw + alignment) / alignment * alignment;
        drop(Self { start: raw, bytes: start - raw });
        drop(Self { start: start + bytes, bytes: raw + padded - (start + bytes) });
        Ok(Self { start, bytes })
    }

    pub fn map(&self, address: u64, bytes: u64, file: &File, offset: u64) -> Result {
        let access = libc::PROT_READ | libc::PROT_WRITE;
        self.replace(address, bytes, access, libc::MAP_SHARED, file.as_raw_fd(), offset)
    }

    pub fn unmap(&self, address: u64, bytes: u64) -> Result {
        self.replace(address, bytes, libc::PROT_NONE, UNBACKED, -1, 0)
    }

    pub fn contains(&self, address: u64, bytes: u64) -> bool {
        address >= self.start && address.saturating_add(bytes) <= self.start + self.bytes
    }

    fn replace(&self, address: u64, bytes: u64, access: i32, flags: i32, file: i32, offset: u64) -> Result {
        assert!(self.contains(address, bytes));
        let (address, flags) = (address as *mut c_void, flags | libc::MAP_FIXED);
        // SAFETY: the range lies in this window, which owns it.
        let mapped = unsafe { libc::mmap(address, bytes as usize, access, flags, file, offset as i64) };
        require(mapped != libc::MAP_FAILED, Status::OUT_OF_MEMORY)
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        // SAFETY: this window owns the range. An empty one is refused, harmlessly.
        unsafe { libc::munmap(self.start as *mut c_void, self.bytes as usize) };
    }
}

/// Tells pageable memory from the address of a freed block, without touching either.
pub fn is_mapped(address: u64, bytes: u64) -> bool {
    // SAFETY: sysconf has no preconditions.
    let slack = address % unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
    let (start, Some(_)) = ((address - slack) as *mut c_void, address.checked_add(bytes)) else {
        return false;
    };
    // SAFETY: an asynchronous msync only looks the range up.
    unsafe { libc::msync(start, (bytes + slack) as usize, libc::MS_ASYNC) == 0 }
}

/// Takes a file's advisory lock, unless someone has it. Closing the file gives it back.
pub fn try_lock(file: &File) -> bool {
    // SAFETY: the descriptor is open, and the call touches no memory.
    unsafe { libc::flock(file.as_raw_fd(), libc::LOCK_EX | libc::LOCK_NB) == 0 }
}
