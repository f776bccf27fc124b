//! Making handles, and answering those who open them.

use super::identity::{self, Record, Role};
use super::importer;
use super::protocol::{
    self, DONE, FAILED, Handle, MOST_CHUNKS_LISTED, NO_SUCH_BLOCK, Question, RECALL, Request, WATCH, refusal,
};
use super::service::{Bell, Service};
use crate::driver::Cuda;
use crate::error::Result;
use crate::log::warn;
use crate::os::fork;
use crate::os::ucx::Ucx;
use crate::pool::Pools;
use crate::share::entries;
use crate::source::Chunks;
use crate::units::Span;
use gpumem_link::mapped::IpcHandle;
use gpumem_neighbours::{Connection, Message, Port, Process, wait_readable};
use parking_lot::Mutex;
use std::io::{self, ErrorKind};
use std::os::fd::AsFd;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

/// How long importers have to unmap what they no longer use.
const RECALL_PATIENCE: Duration = Duration::from_secs(2);

/// The pause after a connection could not be taken, as when the process has no descriptor left.
const PAUSE: Duration = Duration::from_millis(50);

static WATCHERS: Mutex<Vec<Watcher>> = Mutex::new(Vec::new());

/// An importer that keeps chunks mapped after it has closed their blocks.
struct Watcher {
    connection: Connection,
    /// Until when its answer to a recall is waited for, if it has yet to give one. So one that is stopped costs one wait.
    answer_due: Option<Instant>,
}

/// Whether the caller goes on only once the importers have let go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Recall {
    Awaited,
    /// For a call that is ordered by a stream, and must not wait.
    OnlySent,
}

/// A handle for a live block of the arena, whose free must not take the warm path.
pub fn export(cuda: &'static Cuda, pools: &Pools, block: Span) -> Result<IpcHandle> {
    let Some(chunks) = pools.arena.chunks_under(block).filter(|_| cuda.shares_chunks(pools.context.device))
    else {
        return Err(refusal("this device's arena cannot be shared: do not set GPUMEM_POOL=arena"));
    };
    let exporter = serve(cuda).map_err(|error| refusal(format!("the arena cannot be shared: {error}")))?;
    let role = Role::Exported(chunks.into(), find_ucx());
    let id = identity::update(block, &pools.context, |record| {
        record.role = role;
        record.id
    });
    Ok(Handle { exporter, id, span: block }.encode())
}

fn find_ucx() -> Option<Ucx> {
    static FOUND: OnceLock<Ucx> = OnceLock::new();
    FOUND.get().copied().or_else(|| Ucx::find().inspect(|&ucx| _ = FOUND.set(ucx)))
}

/// Has importers unmap the chunks that they keep only in case they are opened again, here and in the processes that
/// import from this one. The driver gets a chunk back only when nobody has it mapped.
pub fn recall() {
    importer::unmap_closed();
    recall_exports(Recall::Awaited);
}

/// Runs `work`, and sees to it that the chunks which it unmaps do not stay on the card for an importer's convenience.
#[inline]
pub fn recalling_unmapped<T>(how: Recall, work: impl FnOnce() -> T) -> T {
    let before = Chunks::unmapped_so_far();
    let result = work();
    if Chunks::unmapped_so_far() != before {
        recall_exports(how);
    }
    result
}

#[cold]
fn recall_exports(how: Recall) {
    let watchers = if how == Recall::Awaited { Some(WATCHERS.lock()) } else { WATCHERS.try_lock() };
    // Whoever has the lock is recalling already, or adding a watcher.
    let Some(mut watchers) = watchers else { return };
    watchers.retain_mut(Watcher::recall);
    if how == Recall::Awaited {
        watchers.retain_mut(|watcher| {
            let time_left = watcher.answer_due.map(|due| due.saturating_duration_since(Instant::now()));
            watcher.hear(time_left.unwrap_or_default())
        });
    }
}

/// Each of these is false if the importer has gone.
impl Watcher {
    /// Sends a recall, unless the last one is still unanswered.
    fn recall(&mut self) -> bool {
        if self.answer_due.is_some() && !self.hear(Duration::ZERO) {
            return false;
        }
        if self.answer_due.is_some() {
            return true;
        }
        self.answer_due = Some(Instant::now() + RECALL_PATIENCE);
        self.connection.send(&[RECALL], &[]).is_ok()
    }

    fn hear(&mut self, patience: Duration) -> bool {
        let answer = self.connection.receive(patience);
        self.answer_due.take_if(|_| answer.is_ok());
        answer.err().is_none_or(|error| error.kind() == ErrorKind::TimedOut)
    }
}

/// Starts the thread that answers importers, unless it is running.
fn serve(cuda: &'static Cuda) -> io::Result<Process> {
    static SERVICE: Mutex<Option<Service>> = Mutex::new(None);
    let member = entries::member().ok_or_else(|| io::Error::other("the user's processes have no folder"))?;
    let mut service = SERVICE.lock();
    if service.is_none() {
        let port = fork::between_forks(|| Port::open(&member.folder, member.process))?;
        *service = Some(Service::start(c"gpumem-export", move |bell| {
            run(cuda, &port, &bell);
            drop(port);
            // An exit handler that runs later may export again.
            SERVICE.lock().take();
        })?);
    }
    Ok(member.process)
}

fn run(cuda: &Cuda, port: &Port, bell: &Bell) {
    let mut callers: Vec<Connection> = Vec::new();
    loop {
        let watched: Vec<_> =
            [bell.as_fd(), port.as_fd()].into_iter().chain(callers.iter().map(AsFd::as_fd)).collect();
        match wait_readable(&watched, Duration::MAX) {
            None => {}
            Some(0) => return,
            Some(1) => match fork::between_forks(|| port.accept()) {
                Ok(caller) => callers.push(caller),
                Err(_) => std::thread::sleep(PAUSE),
            },
            // It goes to the back of the line, so that one importer of a huge block keeps no other waiting.
            Some(index) => {
                let caller = callers.remove(index - 2);
                callers.extend(attend(cuda, caller));
            }
        }
    }
}

/// Answers one message, and returns the caller if more may come.
fn attend(cuda: &Cuda, caller: Connection) -> Option<Connection> {
    let words = caller.receive(Duration::ZERO).ok()?.words;
    if words == [WATCH] {
        add_watcher(caller);
        return None;
    }
    let request = Request::decode(&words)?;
    let reply = identity::read(request.block.start, |record| answer(cuda, request, record)).flatten();
    let Message { words, descriptors } = reply.unwrap_or_else(|| bare(NO_SUCH_BLOCK));
    caller.send(&words, &descriptors).ok().map(|()| caller)
}

fn add_watcher(connection: Connection) {
    // A recall holds the lock while it waits for an importer, which may be waiting for this thread. So a busy lock
    // turns the newcomer away, and it tries again at its next open.
    if let Some(mut watchers) = WATCHERS.try_lock()
        && connection.send(&[DONE], &[]).is_ok()
    {
        watchers.retain(|known| known.answer_due.is_some() || !known.connection.is_readable());
        watchers.push(Watcher { connection, answer_due: None });
    }
}

/// `None` if the record is not that of the block asked about.
fn answer(cuda: &Cuda, request: Request, record: &Record) -> Option<Message> {
    let Role::Exported(chunks, _) = &record.role else { return None };
    let rest =
        chunks.get(request.first..).filter(|_| (record.id, record.span) == (request.id, request.block))?;
    let up_to = |most: usize| &rest[..rest.len().min(request.count).min(most)];
    let mut reply = bare(DONE);
    match request.question {
        Question::Names => reply.words.extend(protocol::encode_names(up_to(MOST_CHUNKS_LISTED))),
        Question::Descriptors => {
            let exported =
                up_to(Message::MOST_DESCRIPTORS).iter().map(|chunk| cuda.export_chunk(chunk.span.start));
            match exported.collect() {
                Ok(descriptors) => reply.descriptors = descriptors,
                Err(error) => {
                    warn(format_args!("a block could not be passed to another process: {error}"));
                    reply = bare(FAILED);
                }
            }
        }
    }
    Some(reply)
}

fn bare(status: u64) -> Message {
    Message { words: vec![status], descriptors: Vec::new() }
}
