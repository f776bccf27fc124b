//! Unix sockets that keep each message whole, never block, and reach only the same user.

use crate::message::LONGEST_LINE;
use crate::uninherited::uninherited;
use std::io::{self, ErrorKind};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

const FLAGS: i32 = libc::SOCK_CLOEXEC | libc::SOCK_NONBLOCK;

pub(crate) struct Socket(OwnedFd);

impl Socket {
    pub fn listen(path: &Path) -> io::Result<Self> {
        let socket = Self::at(path, libc::bind)?;
        // SAFETY: the call touches no memory.
        checked(unsafe { libc::listen(socket.0.as_raw_fd(), libc::SOMAXCONN) })?;
        Ok(socket)
    }

    pub fn connect(path: &Path) -> io::Result<Self> {
        Self::at(path, libc::connect)?.if_same_user()
    }

    pub fn accept(&self) -> io::Result<Self> {
        let nowhere = std::ptr::null_mut();
        // SAFETY: no address is asked for, and the new descriptor has no other owner.
        let accepted = unsafe {
            OwnedFd::from_raw_fd(checked(libc::accept4(self.0.as_raw_fd(), nowhere, nowhere.cast(), FLAGS))?)
        };
        Self(uninherited(accepted)).if_same_user()
    }

    /// A peer that has gone is an error, not a `SIGPIPE`.
    pub fn send(&self, line: &str) -> io::Result<()> {
        // SAFETY: the call reads the line's bytes.
        let sent =
            unsafe { libc::send(self.0.as_raw_fd(), line.as_ptr().cast(), line.len(), libc::MSG_NOSIGNAL) };
        checked(sent as i32).map(drop)
    }

    /// One message, cut to the longest line. It is empty if the peer has gone.
    pub fn receive(&self) -> io::Result<Vec<u8>> {
        let mut line = [0; LONGEST_LINE];
        // SAFETY: the call writes no more than the buffer's length.
        let length = unsafe { libc::recv(self.0.as_raw_fd(), line.as_mut_ptr().cast(), line.len(), 0) };
        Ok(line[..checked(length as i32)? as usize].to_vec())
    }

    /// Whether `receive` has a message, or the peer's end, to report.
    pub fn is_readable(&self) -> bool {
        wait_readable(&[self.as_fd()], Duration::ZERO).is_some()
    }

    /// A new socket, bound or connected to `path` by `attach`.
    fn at(
        path: &Path,
        attach: unsafe extern "C" fn(i32, *const libc::sockaddr, libc::socklen_t) -> i32,
    ) -> io::Result<Self> {
        let mut address = libc::sockaddr_un { sun_family: libc::AF_UNIX as _, sun_path: [0; 108] };
        let name = path.as_os_str().as_bytes();
        if name.len() >= address.sun_path.len() {
            return Err(io::Error::new(ErrorKind::InvalidInput, "the path is too long for a socket"));
        }
        address.sun_path.iter_mut().zip(name).for_each(|(to, &from)| *to = from as _);
        // SAFETY: the new descriptor has no other owner, and `attach` reads an address of the length given.
        unsafe {
            let socket = checked(libc::socket(libc::AF_UNIX, libc::SOCK_SEQPACKET | FLAGS, 0))?;
            let socket = uninherited(OwnedFd::from_raw_fd(socket));
            checked(attach(socket.as_raw_fd(), (&raw const address).cast(), size_of_val(&address) as _))?;
            Ok(Self(socket))
        }
    }

    /// The folder's permissions keep other users out, but not root.
    fn if_same_user(self) -> io::Result<Self> {
        let mut peer = libc::ucred { pid: 0, uid: 0, gid: 0 };
        let (socket, mut length) = (self.0.as_raw_fd(), size_of_val(&peer) as libc::socklen_t);
        // SAFETY: the call writes no more than `length` bytes.
        checked(unsafe {
            libc::getsockopt(socket, libc::SOL_SOCKET, libc::SO_PEERCRED, (&raw mut peer).cast(), &mut length)
        })?;
        if peer.uid == user() { Ok(self) } else { Err(ErrorKind::PermissionDenied.into()) }
    }
}

impl AsFd for Socket {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// The index of the first descriptor that can be read, or has been closed at its other end. `None` after `timeout`,
/// or after a signal.
pub fn wait_readable(descriptors: &[BorrowedFd], timeout: Duration) -> Option<usize> {
    let watch = |fd: &BorrowedFd| libc::pollfd { fd: fd.as_raw_fd(), events: libc::POLLIN, revents: 0 };
    let mut watched: Vec<_> = descriptors.iter().map(watch).collect();
    let milliseconds = timeout.as_micros().div_ceil(1000).try_into().unwrap_or(i32::MAX);
    // SAFETY: the call writes only within the list.
    unsafe { libc::poll(watched.as_mut_ptr(), watched.len() as _, milliseconds) };
    watched.iter().position(|each| each.revents != 0)
}

pub(crate) fn user() -> u32 {
    // SAFETY: the call has no preconditions.
    unsafe { libc::geteuid() }
}

pub(crate) fn checked(result: i32) -> io::Result<i32> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}
