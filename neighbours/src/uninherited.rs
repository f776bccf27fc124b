//! Descriptors that a forked child lets go of. With a copy of an entry or a socket, it would make its parent seem alive.
//!
//! There is no lock, since a fork may come while any thread is anywhere, and must hold none of them up.

use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, RawFd};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::SeqCst};

/// A child keeps those with higher numbers.
const MOST_DESCRIPTORS: usize = 1 << 16;

/// What each number stood for when it was last marked, or 0. By now it may be one of the program's.
static FILES: [AtomicU64; MOST_DESCRIPTORS] = [const { AtomicU64::new(0) }; MOST_DESCRIPTORS];
static NUMBERS_USED: AtomicUsize = AtomicUsize::new(0);

/// Marks what has just been opened. A child that was forked between the opening and this keeps its copy.
pub(crate) fn uninherited<T: AsRawFd>(opened: T) -> T {
    let number = opened.as_raw_fd();
    if let Some((mark, file)) = FILES.get(number as usize).zip(file_of(number)) {
        NUMBERS_USED.fetch_max(number as usize + 1, SeqCst);
        mark.store(file, SeqCst);
    }
    opened
}

/// For a forked child. Each marked descriptor becomes one that leads nowhere, so its owner may still use and close it.
/// This takes no lock and frees no memory, since `malloc` may still be locked.
pub fn let_go_in_child() {
    for (number, mark) in (0..).zip(&FILES[..NUMBERS_USED.load(SeqCst)]) {
        let marked = mark.load(SeqCst);
        if marked != 0 && file_of(number) == Some(marked) {
            // SAFETY: the calls touch no memory, and `number` stays open. The last, unlike `close`, is no
            // cancellation point.
            unsafe {
                let blank = libc::eventfd(0, libc::EFD_CLOEXEC);
                libc::dup3(blank, number, libc::O_CLOEXEC);
                libc::syscall(libc::SYS_close, blank);
            }
        }
    }
}

/// Tells one open file from another.
pub(crate) fn file_of(number: RawFd) -> Option<u64> {
    let mut status = MaybeUninit::uninit();
    // SAFETY: the call fills in `status` if it succeeds.
    let status = unsafe { (libc::fstat(number, status.as_mut_ptr()) == 0).then(|| status.assume_init()) }?;
    Some(status.st_ino ^ status.st_dev.rotate_left(40))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn a_child_keeps(number: RawFd) -> bool {
        let (file, mut status) = (file_of(number), -1);
        // SAFETY: the child makes only system calls.
        unsafe {
            let child = libc::fork();
            if child == 0 {
                let_go_in_child();
                libc::_exit(file_of(number).map_or(2, |now| (Some(now) == file).into()));
            }
            libc::waitpid(child, &mut status, 0);
        }
        assert!(libc::WIFEXITED(status) && libc::WEXITSTATUS(status) < 2, "the number must stay open");
        libc::WEXITSTATUS(status) == 1
    }

    #[test]
    fn a_child_lets_go_of_ours_but_keeps_the_programs_file_that_has_taken_its_number() {
        let (ours, programs) = (uninherited(tempfile::tempfile().unwrap()), tempfile::tempfile().unwrap());
        assert!(!a_child_keeps(ours.as_raw_fd()) && a_child_keeps(programs.as_raw_fd()));
        // SAFETY: the call touches no memory, and both stay open.
        unsafe { libc::dup2(programs.as_raw_fd(), ours.as_raw_fd()) };
        assert!(a_child_keeps(ours.as_raw_fd()));
    }
}
