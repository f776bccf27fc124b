//! Lasting connections that carry numbers and file descriptors, by which processes share mapped memory.

use crate::folder::Folder;
use crate::names::Process;
use crate::socket::{Socket, checked, wait_readable};
use std::io::{self, ErrorKind};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// Where a process takes connections.
pub struct Port {
    socket: Socket,
    path: PathBuf,
}

/// One end of a connection between two processes of the same user.
pub struct Connection(Socket);

/// What is sent at a time.
#[derive(Debug, Default)]
pub struct Message {
    /// From one to `MOST_WORDS`.
    pub words: Vec<u64>,
    /// Up to `MOST_DESCRIPTORS`.
    pub descriptors: Vec<OwnedFd>,
}

impl Message {
    /// No message is longer.
    pub const MOST_WORDS: usize = 1024;
    /// Both processes need this many descriptors to spare.
    pub const MOST_DESCRIPTORS: usize = 16;
}

/// Room for one header and its descriptors, aligned for the header.
type Control = [u64; 2 + Message::MOST_DESCRIPTORS.div_ceil(2)];

impl Port {
    /// The process must have an `Entry`, since that is how a dead process's port is found.
    pub fn open(folder: &Folder, process: Process) -> io::Result<Self> {
        let path = folder.port_path(process);
        Ok(Self { socket: Socket::listen(&path)?, path })
    }

    /// Takes a connection that is waiting. Another user's is hung up on.
    pub fn accept(&self) -> io::Result<Connection> {
        self.socket.accept().map(Connection)
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.path);
    }
}

impl Connection {
    /// Connects to the port of `process`.
    pub fn to(folder: &Folder, process: Process) -> io::Result<Self> {
        Socket::connect(&folder.port_path(process)).map(Self)
    }

    /// Whether a message is waiting, or the peer has gone.
    pub fn is_readable(&self) -> bool {
        self.0.is_readable()
    }

    /// Ends the connection for the peer too, without waiting for its last owner to drop it.
    pub fn hang_up(&self) {
        // SAFETY: the call touches no memory.
        unsafe { libc::shutdown(self.as_fd().as_raw_fd(), libc::SHUT_RDWR) };
    }

    /// Does not wait. A peer that has gone is an error, not a `SIGPIPE`.
    pub fn send(&self, words: &[u64], descriptors: &[OwnedFd]) -> io::Result<()> {
        assert!(
            (1..=Message::MOST_WORDS).contains(&words.len())
                && descriptors.len() <= Message::MOST_DESCRIPTORS
        );
        let mut data =
            libc::iovec { iov_base: words.as_ptr().cast_mut().cast(), iov_len: size_of_val(words) };
        let (mut control, length) = (Control::default(), size_of_val(descriptors) as u32);
        // SAFETY: `control` has room for the header and the descriptors, and the call only reads.
        unsafe {
            let mut message = envelope(&mut data, &mut control);
            let header = libc::CMSG_FIRSTHDR(&message);
            ((*header).cmsg_level, (*header).cmsg_type) = (libc::SOL_SOCKET, libc::SCM_RIGHTS);
            (*header).cmsg_len = libc::CMSG_LEN(length) as _;
            for (index, descriptor) in descriptors.iter().enumerate() {
                libc::CMSG_DATA(header).cast::<RawFd>().add(index).write(descriptor.as_raw_fd());
            }
            message.msg_controllen = if length == 0 { 0 } else { libc::CMSG_SPACE(length) as _ };
            checked(libc::sendmsg(self.as_fd().as_raw_fd(), &message, libc::MSG_NOSIGNAL) as i32).map(drop)
        }
    }

    /// The next message. The error is `TimedOut` after `patience`, and `UnexpectedEof` if the peer has gone.
    pub fn receive(&self, patience: Duration) -> io::Result<Message> {
        let begun = Instant::now();
        while wait_readable(&[self.as_fd()], patience.saturating_sub(begun.elapsed())).is_none() {
            if begun.elapsed() >= patience {
                return Err(ErrorKind::TimedOut.into());
            }
        }
        let (mut words, mut control) = (vec![0; Message::MOST_WORDS], Control::default());
        let mut data = libc::iovec { iov_base: words.as_mut_ptr().cast(), iov_len: size_of_val(&words[..]) };
        let mut message = envelope(&mut data, &mut control);
        // SAFETY: the call writes within the two buffers, and the descriptors that it reports have no other owner.
        let (length, descriptors) = unsafe {
            let length = libc::recvmsg(self.as_fd().as_raw_fd(), &mut message, libc::MSG_CMSG_CLOEXEC);
            (checked(length as i32)? as usize, take_descriptors(&message))
        };
        words.truncate(length / size_of::<u64>());
        if message.msg_flags & libc::MSG_CTRUNC != 0 {
            Err(io::Error::from_raw_os_error(libc::EMFILE))
        } else if words.is_empty() {
            Err(ErrorKind::UnexpectedEof.into())
        } else {
            Ok(Message { words, descriptors })
        }
    }
}

fn envelope(data: &mut libc::iovec, control: &mut Control) -> libc::msghdr {
    // SAFETY: the struct is plain data.
    let mut message: libc::msghdr = unsafe { std::mem::zeroed() };
    (message.msg_iov, message.msg_iovlen) = (data, 1);
    (message.msg_control, message.msg_controllen) = (control.as_mut_ptr().cast(), size_of::<Control>() as _);
    message
}

/// # Safety
/// `recvmsg` has just filled in `message`.
unsafe fn take_descriptors(message: &libc::msghdr) -> Vec<OwnedFd> {
    // SAFETY: the kernel wrote the header, and as many descriptors as its length says.
    unsafe {
        let header = libc::CMSG_FIRSTHDR(message);
        if header.is_null()
            || ((*header).cmsg_level, (*header).cmsg_type) != (libc::SOL_SOCKET, libc::SCM_RIGHTS)
        {
            return Vec::new();
        }
        let count = ((*header).cmsg_len - libc::CMSG_LEN(0) as usize) / size_of::<RawFd>();
        let first = libc::CMSG_DATA(header).cast::<RawFd>();
        (0..count).map(|index| OwnedFd::from_raw_fd(first.add(index).read())).collect()
    }
}

impl AsFd for Port {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

impl AsFd for Connection {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs::File;
    use std::os::unix::fs::FileExt;

    #[test]
    fn the_largest_message_arrives_whole_and_an_ended_peer_is_an_error() {
        let place = tempfile::tempdir().unwrap();
        let (folder, process) = (Folder::at(place.path().join("folder")).unwrap(), Process::starting_now());
        let port = Port::open(&folder, process).unwrap();
        let (near, far) = (Connection::to(&folder, process).unwrap(), port.accept().unwrap());
        assert_eq!(far.receive(Duration::ZERO).unwrap_err().kind(), ErrorKind::TimedOut);

        let file_with = |byte| {
            let file = tempfile::tempfile().unwrap();
            file.write_all_at(&[byte], 0).unwrap();
            OwnedFd::from(file)
        };
        let words: Vec<_> = (0..Message::MOST_WORDS as u64).collect();
        near.send(&words, &(0..Message::MOST_DESCRIPTORS as u8).map(file_with).collect::<Vec<_>>()).unwrap();
        let message = far.receive(Duration::ZERO).unwrap();
        assert_eq!((message.words, message.descriptors.len()), (words, Message::MOST_DESCRIPTORS));
        for (expected, descriptor) in message.descriptors.into_iter().enumerate() {
            let mut byte = [0];
            File::from(descriptor).read_exact_at(&mut byte, 0).unwrap();
            assert_eq!(usize::from(byte[0]), expected);
        }

        drop((near, port));
        // Another test's child may have a copy for a moment.
        assert_eq!(far.receive(Duration::from_secs(30)).unwrap_err().kind(), ErrorKind::UnexpectedEof);
        assert!(Connection::to(&folder, process).is_err());
    }
}
