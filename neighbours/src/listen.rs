//! Taking requests.

use crate::folder::Folder;
use crate::message::{Question, Reply, Request};
use crate::names::Process;
use crate::socket::{Socket, wait_readable};
use std::io::{self, ErrorKind};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// The connections that may wait for their request. Each takes one of the program's descriptors.
const MOST_CALLERS: usize = 16;

/// How long a connection may stay without a request.
const LONGEST_SILENCE: Duration = Duration::from_secs(5);

/// The pause after a connection could not be taken, as when the process has no descriptor left.
const PAUSE: Duration = Duration::from_millis(50);

/// A process's socket. Its `Entry` must be made first, since that is how a dead process's socket is found.
pub struct Listener {
    socket: Socket,
    path: PathBuf,
    /// The oldest first.
    callers: Vec<(Socket, Instant)>,
}

/// A request that awaits its reply.
pub struct Call {
    /// What is asked.
    pub request: Request,
    caller: Socket,
}

impl Listener {
    /// From now on, requests queue up for `next`.
    pub fn open(folder: &Folder, process: Process) -> io::Result<Self> {
        let path = folder.socket_path(process);
        Ok(Self { socket: Socket::listen(&path)?, path, callers: Vec::new() })
    }

    /// The next request, or `None` after `timeout` or once `interruption` can be read. Whoever is another user or
    /// says anything else is hung up on.
    pub fn next(&mut self, interruption: BorrowedFd, timeout: Duration) -> Option<Call> {
        let begun = Instant::now();
        loop {
            self.callers.retain(|(_, arrival)| arrival.elapsed() < LONGEST_SILENCE);
            let mut watched = vec![interruption];
            watched.extend(self.callers.iter().map(|(caller, _)| caller.as_fd()));
            watched.push(self.socket.as_fd());
            match wait_readable(&watched, timeout.saturating_sub(begun.elapsed()))? {
                0 => return None,
                last if last > self.callers.len() => self.accept(),
                index => {
                    if let Some(call) = Call::read(self.callers.remove(index - 1).0) {
                        return Some(call);
                    }
                }
            }
            if begun.elapsed() > timeout {
                return None;
            }
        }
    }

    fn accept(&mut self) {
        match self.socket.accept() {
            Ok(caller) => {
                if self.callers.len() == MOST_CALLERS {
                    self.callers.remove(0);
                }
                self.callers.push((caller, Instant::now()));
            }
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {}
            Err(_) => std::thread::sleep(PAUSE),
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.path);
    }
}

impl Call {
    fn read(caller: Socket) -> Option<Self> {
        let call = Self { request: Request::parse(&caller.receive().ok()?)?, caller };
        (call.request.question == Question::TakeTurns || call.is_awaited()).then_some(call)
    }

    /// False once the caller has hung up, as it does when another neighbour has given it enough.
    pub fn is_awaited(&self) -> bool {
        !self.caller.is_readable()
    }

    /// A caller that has gone misses it.
    pub fn reply(self, reply: Reply) {
        let _ = self.caller.send(&reply.to_line());
    }
}
