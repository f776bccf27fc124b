//! A process's own entry in the folder.

use crate::folder::{Folder, try_lock};
use crate::message::Figures;
use crate::names::{Memory, Process};
use crate::uninherited::{file_of, uninherited};
use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::PathBuf;

/// Lists a process as a holder of one kind of memory, until it is dropped or the process ends.
pub struct Entry {
    file: File,
    /// A program may close descriptors that it does not own, and get the number for a file of its own.
    identity: Option<u64>,
    path: PathBuf,
    program: String,
}

impl Entry {
    /// Makes the entry, with nothing held. A child that is forked meanwhile may keep it locked.
    pub fn create(folder: &Folder, process: Process, memory: Memory) -> io::Result<Self> {
        let path = folder.entry_path(process, memory);
        // Under its own name it must be locked from the start, or it would be taken for a dead process's.
        let draft = path.with_extension(format!("{memory}.new"));
        let file = File::options().write(true).create_new(true).mode(0o600).open(&draft).map(uninherited)?;
        let name = fs::read("/proc/self/comm").unwrap_or_default();
        let entry = Self {
            identity: file_of(file.as_raw_fd()),
            file,
            path,
            program: String::from_utf8_lossy(&name).trim().into(),
        };
        let published = try_lock(&entry.file, libc::LOCK_EX)
            .and_then(|()| entry.post(Figures::default()))
            .and_then(|()| fs::rename(&draft, &entry.path));
        if published.is_err() {
            let _ = fs::remove_file(draft);
        }
        published.map(|()| entry)
    }

    /// Replaces the figures that neighbours can read without asking.
    pub fn post(&self, figures: Figures) -> io::Result<()> {
        if file_of(self.file.as_raw_fd()) != self.identity {
            return Err(io::Error::other("the program has closed the entry"));
        }
        self.file.write_all_at(figures.to_entry(&self.program).as_bytes(), 0)
    }

    /// Removes the entry. One that is only dropped tells neighbours to wait for this process's memory, and the first
    /// to find the process gone removes it.
    pub fn remove(self) {
        let _ = fs::remove_file(&self.path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_not_written_into_a_file_that_has_taken_the_entrys_number() {
        let (place, programs) = (tempfile::tempdir().unwrap(), tempfile::tempfile().unwrap());
        let folder = Folder::at(place.path().join("folder")).unwrap();
        let entry = Entry::create(&folder, Process::starting_now(), Memory::Pinned).unwrap();
        // SAFETY: the call touches no memory, and both stay open.
        unsafe { libc::dup2(programs.as_raw_fd(), entry.file.as_raw_fd()) };
        assert!(entry.post(Figures::default()).is_err());
        assert_eq!(programs.metadata().unwrap().len(), 0);
    }
}
