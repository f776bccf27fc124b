//! Asking neighbours, all at once or in turn.

use crate::folder::{Folder, Neighbour};
use crate::message::{Question, Reply, Request};
use crate::names::Process;
use crate::socket::{Socket, wait_readable};
use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::os::fd::AsFd;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Why a neighbour gave no reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoReply {
    /// It has no socket: it has had nothing to give, or may not have a thread.
    NotListening,
    /// It is stopped, hung or busy.
    TooSlow,
    /// It has ended, or is of a version that does not know the request.
    HungUp,
    /// What it said is no reply, or its socket is another user's.
    Nonsense,
}

/// Asks, and remembers who has not answered. A neighbour that is stopped costs one wait, not one for each question.
#[derive(Default)]
pub struct Asker {
    /// The oldest question that each slow neighbour has yet to answer.
    overdue: Mutex<Vec<Asked>>,
    /// Those who did not answer within their last head start.
    slow: Mutex<Vec<Process>>,
}

struct Asked {
    process: Process,
    socket: Socket,
    since: Instant,
}

/// Each neighbour with its answer, as they come. Dropping this withdraws the questions that are left.
pub struct Answers<'a> {
    asker: &'a Asker,
    folder: &'a Folder,
    question: Question,
    patience: Duration,
    /// How long an answer may take before those who have yet to be asked all are.
    head_start: Duration,
    unasked: VecDeque<&'a Neighbour>,
    failed: Vec<(&'a Neighbour, NoReply)>,
    awaited: Vec<(&'a Neighbour, Asked)>,
}

impl Asker {
    /// Puts `question` to each neighbour, about its entry's memory. Each has `patience` to answer, counted from the
    /// oldest question that it has left unanswered.
    pub fn ask<'a>(
        &'a self,
        folder: &'a Folder,
        neighbours: &'a [Neighbour],
        question: Question,
        patience: Duration,
    ) -> Answers<'a> {
        let mut answers = self.ask_in_turn(folder, neighbours, question, patience, Duration::ZERO);
        answers.ask_next(neighbours.len());
        answers
    }

    /// As `ask`, but each is asked only when its answer is wanted, so a caller that stops early spares the others. Once
    /// one has taken longer than `head_start`, all the rest are asked, and from then on it comes last.
    pub fn ask_in_turn<'a>(
        &'a self,
        folder: &'a Folder,
        neighbours: &'a [Neighbour],
        question: Question,
        patience: Duration,
        head_start: Duration,
    ) -> Answers<'a> {
        self.overdue().retain(|asked| !asked.socket.is_readable());
        let mut unasked: VecDeque<_> = neighbours.iter().collect();
        let slow = self.slow();
        unasked.make_contiguous().sort_by_key(|neighbour| slow.contains(&neighbour.process));
        let (failed, awaited) = (Vec::new(), Vec::new());
        Answers { asker: self, folder, question, patience, head_start, unasked, failed, awaited }
    }

    /// Sends each neighbour what needs no reply, unless it has left a question unanswered. This waits for nobody.
    pub fn tell(&self, folder: &Folder, neighbours: &[Neighbour], question: Question) {
        for neighbour in neighbours {
            let _ = self.send(folder, neighbour, question, Duration::ZERO);
        }
    }

    fn send(
        &self,
        folder: &Folder,
        &Neighbour { process, memory, .. }: &Neighbour,
        question: Question,
        patience: Duration,
    ) -> Result<Asked, NoReply> {
        let oldest = self.overdue().iter().find(|asked| asked.process == process).map(|asked| asked.since);
        if oldest.is_some_and(|since| since.elapsed() >= patience) {
            return Err(NoReply::TooSlow);
        }
        let socket = Socket::connect(&folder.socket_path(process))?;
        socket.send(&Request { memory, question }.to_line())?;
        Ok(Asked { process, socket, since: oldest.unwrap_or_else(Instant::now) })
    }

    fn note_overdue(&self, asked: Asked) {
        let mut overdue = self.overdue();
        if overdue.iter().all(|known| known.process != asked.process) {
            overdue.push(asked);
        }
    }

    fn overdue(&self) -> MutexGuard<'_, Vec<Asked>> {
        self.overdue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn slow(&self) -> MutexGuard<'_, Vec<Process>> {
        self.slow.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Answers<'_> {
    fn ask_next(&mut self, count: usize) {
        for neighbour in self.unasked.drain(..count) {
            match self.asker.send(self.folder, neighbour, self.question, self.patience) {
                Ok(asked) => self.awaited.push((neighbour, asked)),
                Err(why) => self.failed.push((neighbour, why)),
            }
        }
    }

    /// Asks the next neighbour, and if that is slow to answer, all the others.
    fn take_turn(&mut self) {
        self.ask_next(1);
        let Some((_, asked)) = self.awaited.first() else { return };
        let (process, is_slow) =
            (asked.process, wait_readable(&[asked.socket.as_fd()], self.head_start).is_none());
        self.asker.slow().retain(|&known| known != process);
        if is_slow {
            self.asker.slow().push(process);
            self.ask_next(self.unasked.len());
        }
    }
}

impl<'a> Iterator for Answers<'a> {
    type Item = (&'a Neighbour, Result<Reply, NoReply>);

    fn next(&mut self) -> Option<Self::Item> {
        if !self.unasked.is_empty() {
            self.take_turn();
        }
        if let Some((neighbour, why)) = self.failed.pop() {
            return Some((neighbour, Err(why)));
        }
        loop {
            let oldest = (0..self.awaited.len()).min_by_key(|&index| self.awaited[index].1.since)?;
            let time_left = self.patience.saturating_sub(self.awaited[oldest].1.since.elapsed());
            let sockets: Vec<_> = self.awaited.iter().map(|(_, asked)| asked.socket.as_fd()).collect();
            if let Some(ready) = wait_readable(&sockets, time_left) {
                let (neighbour, asked) = self.awaited.swap_remove(ready);
                return Some((neighbour, read_reply(&asked.socket)));
            }
            if time_left.is_zero() {
                let (neighbour, asked) = self.awaited.swap_remove(oldest);
                self.asker.note_overdue(asked);
                return Some((neighbour, Err(NoReply::TooSlow)));
            }
        }
    }
}

fn read_reply(socket: &Socket) -> Result<Reply, NoReply> {
    let line = socket.receive()?;
    if line.is_empty() {
        return Err(NoReply::HungUp);
    }
    Reply::parse(&line).ok_or(NoReply::Nonsense)
}

impl From<io::Error> for NoReply {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound => Self::NotListening,
            // Its queue of connections is full.
            ErrorKind::WouldBlock => Self::TooSlow,
            ErrorKind::PermissionDenied => Self::Nonsense,
            _ => Self::HungUp,
        }
    }
}
