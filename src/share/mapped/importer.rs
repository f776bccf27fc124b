//! Opening and closing other processes' blocks, and giving up their chunks afterwards.

use super::identity::{self, Role};
use super::protocol::{self, DONE, Handle, NO_SUCH_BLOCK, Question, RECALL, Request, WATCH, refusal};
use super::service::{Bell, Service};
use super::view::View;
use crate::device::Context;
use crate::driver::Cuda;
use crate::error::{Error, Result};
use crate::share::entries;
use crate::source::ChunkName;
use crate::units::{Address, Span};
use gpumem_link::mapped::IpcHandle;
use gpumem_neighbours::{Connection, Folder, Message, Process, wait_readable};
use parking_lot::{Mutex, RwLock};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::os::fd::AsFd;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// How long an exporter has to answer. Its thread waits for nothing but the driver.
const PATIENCE: Duration = Duration::from_secs(20);

/// How long a chunk stays mapped without an open block, unless its exporter wants it back or ends.
const KEPT_FOR: Duration = Duration::from_secs(2);

/// An open has the lock for as long as its exporter is silent, and the thread must not miss its bell meanwhile.
const LOCK_PATIENCE: Duration = Duration::from_millis(100);

/// The `CUresult` of opening a process's own handle.
const INVALID_CONTEXT: i32 = 201;

static IMPORTER: Mutex<Importer> = Mutex::new(Importer {
    links: BTreeMap::new(),
    watched: BTreeMap::new(),
    views: Vec::new(),
    service: None,
});

/// The views' addresses, for queries, which must not wait for an open.
static SPANS: RwLock<Vec<Span>> = RwLock::new(Vec::new());
static HAS_VIEWS: AtomicBool = AtomicBool::new(false);

struct Importer {
    links: BTreeMap<Process, Connection>,
    /// The exporters that can recall their chunks. Nobody else's are kept after a close.
    watched: BTreeMap<Process, Arc<Connection>>,
    views: Vec<View>,
    service: Option<Service>,
}

/// Opens a block in `context`, which is current. Opening it again gives the same address.
pub fn open(cuda: &Cuda, context: &Arc<Context>, handle: &IpcHandle) -> Result<Address> {
    let handle = Handle::decode(handle).ok_or_else(|| refusal("the handle is damaged"))?;
    let member = entries::member().ok_or_else(|| refusal("the user's processes have no folder"))?;
    if handle.exporter == member.process {
        return Err(refusal("the handle is this process's own").with_driver_code(INVALID_CONTEXT));
    }
    let importer = &mut *IMPORTER.lock();
    let had_views = !importer.views.is_empty();
    let opened = importer.open(cuda, &member.folder, context, handle);
    if opened.is_err() {
        // A late reply must not be taken for the answer to the next question.
        importer.links.remove(&handle.exporter);
        importer.unmap_closed(|exporter| exporter == handle.exporter, Duration::ZERO);
    }
    importer.tidy();
    if let Some(service) = importer.service.as_ref().filter(|_| !had_views) {
        service.wake();
    }
    let block = opened?;
    identity::update(block, context, |record| record.role = Role::Imported);
    Ok(block.start)
}

/// Undoes one open of the block that starts at `address`. The last waits for the context, as the driver's does.
pub fn close(address: Address) -> Result<()> {
    let mut has_waited = false;
    loop {
        let mut importer = IMPORTER.lock();
        let Some(view) = importer.views.iter_mut().find(|view| view.opens(address) > 0) else {
            return Err(refusal(format!("no open block starts at {address:?}")));
        };
        let (is_last, exporter) = (view.opens(address) == 1, view.exporter);
        if is_last && !has_waited {
            let context = Arc::clone(&view.context);
            drop(importer);
            context.wait()?;
            has_waited = true;
            continue;
        }
        let has_recalled = view.close(address);
        if is_last {
            identity::end(address);
            let time = if importer.watched.contains_key(&exporter) { KEPT_FOR } else { Duration::ZERO };
            if time.is_zero() || has_recalled {
                importer.unmap_closed(|other| other == exporter, time);
            }
        }
        return Ok(());
    }
}

/// Whether `address` is one of those that other processes' blocks are opened at.
#[inline]
pub fn has_address(address: Address) -> bool {
    HAS_VIEWS.load(Relaxed) && SPANS.read().iter().any(|span| span.contains(address))
}

/// Closes everything that a context had open, because it has ended.
pub fn forget_imports(context: &Arc<Context>) {
    let importer = &mut *IMPORTER.lock();
    let ended: Vec<_> = importer.views.extract_if(.., |view| Arc::ptr_eq(&view.context, context)).collect();
    importer.tidy();
    ended.into_iter().for_each(View::discard);
}

pub(super) fn unmap_closed() {
    if HAS_VIEWS.load(Relaxed) {
        IMPORTER.lock().unmap_closed(|_| true, Duration::ZERO);
    }
}

impl Importer {
    fn open(&mut self, cuda: &Cuda, folder: &Folder, context: &Arc<Context>, handle: Handle) -> Result<Span> {
        let exporter = handle.exporter;
        // An exporter's thread stops at exit, and starts again if a later handler exports.
        if self.links.get(&exporter).is_some_and(Connection::is_readable) {
            self.links.remove(&exporter);
        }
        if let Entry::Vacant(place) = self.links.entry(exporter) {
            let link =
                Connection::to(folder, exporter).map_err(|error| unreachable_exporter(handle, &error))?;
            place.insert(link);
        }
        // Even a block that is open may have been freed, and its bytes be another's.
        let chunks = chunks_under(&self.links[&exporter], handle)?;
        let mut views = self.views.iter_mut().filter(|view| Arc::ptr_eq(&view.context, context));
        if let Some(block) = views.find_map(|view| view.open_again(handle)) {
            return Ok(block);
        }
        // Without it the block opens all the same.
        let _ = self.watch(folder, exporter);

        let candidates = self
            .views
            .iter()
            .enumerate()
            .filter(|(_, view)| view.exporter == exporter && Arc::ptr_eq(&view.context, context));
        let cheapest =
            candidates.filter_map(|(index, view)| Some((view.cost(handle, &chunks)?, index))).min();
        let index = match cheapest {
            Some((_, index)) => index,
            None => {
                self.views.push(View::new(exporter, context, &chunks)?);
                self.views.len() - 1
            }
        };
        let link = &self.links[&exporter];
        self.views[index].open(cuda, handle, &chunks, |batch| {
            let descriptors = ask(link, handle, Question::Descriptors, batch.clone())?.descriptors;
            if descriptors.len() == batch.len() { Ok(descriptors) } else { Err(nonsense(handle)) }
        })
    }

    fn watch(&mut self, folder: &Folder, exporter: Process) -> io::Result<()> {
        if self.watched.contains_key(&exporter) {
            return Ok(());
        }
        let service = match &mut self.service {
            Some(service) => service,
            none => none.insert(Service::start(c"gpumem-import", |bell| run(&bell))?),
        };
        let connection = Connection::to(folder, exporter)?;
        connection.send(&[WATCH], &[])?;
        connection.receive(PATIENCE)?;
        self.watched.insert(exporter, Arc::new(connection));
        service.wake();
        Ok(())
    }

    fn unmap_closed(&mut self, is_chosen: impl Fn(Process) -> bool, time: Duration) {
        self.views
            .iter_mut()
            .filter(|view| is_chosen(view.exporter))
            .for_each(|view| view.unmap_closed(time));
        self.tidy();
    }

    /// Drops the empty views, and tells queries of the others.
    fn tidy(&mut self) {
        let empty: Vec<_> = self.views.extract_if(.., |view| view.is_empty()).collect();
        *SPANS.write() = self.views.iter().map(View::span).collect();
        HAS_VIEWS.store(!self.views.is_empty(), Relaxed);
        empty.into_iter().for_each(View::discard);
    }
}

/// The neighbouring chunks that cover the block, if it is still live.
fn chunks_under(link: &Connection, handle: Handle) -> Result<Vec<ChunkName>> {
    let mut chunks: Vec<ChunkName> = Vec::new();
    while chunks.last().is_none_or(|last| last.span.end() < handle.span.end()) {
        let reply = ask(link, handle, Question::Names, chunks.len()..usize::MAX)?;
        let more = protocol::decode_names(&reply.words[1..]).filter(|more| !more.is_empty());
        chunks.extend(more.ok_or_else(|| nonsense(handle))?);
    }
    let are_neighbours = chunks.windows(2).all(|pair| pair[0].span.end() == pair[1].span.start);
    if are_neighbours && chunks[0].span.contains(handle.span.start) {
        Ok(chunks)
    } else {
        Err(nonsense(handle))
    }
}

fn ask(link: &Connection, handle: Handle, question: Question, chunks: Range<usize>) -> Result<Message> {
    let request =
        Request { question, id: handle.id, block: handle.span, first: chunks.start, count: chunks.len() };
    let reply = link.send(&request.encode(), &[]).and_then(|()| link.receive(PATIENCE));
    let (reply, pid) = (reply.map_err(|error| unreachable_exporter(handle, &error))?, handle.exporter.pid);
    match reply.words[0] {
        DONE => Ok(reply),
        NO_SUCH_BLOCK => Err(refusal(format!("process {pid} has freed the block"))),
        _ => Err(refusal(format!("process {pid} could not pass the block on"))),
    }
}

fn unreachable_exporter(handle: Handle, error: &io::Error) -> Error {
    let pid = handle.exporter.pid;
    refusal(match error.kind() {
        ErrorKind::NotFound | ErrorKind::ConnectionRefused => {
            format!("process {pid} has ended, is another user's, or has another /dev/shm")
        }
        ErrorKind::BrokenPipe | ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset => {
            format!("process {pid} has ended")
        }
        _ => format!("process {pid} could not be asked for the block: {error}"),
    })
}

fn nonsense(handle: Handle) -> Error {
    refusal(format!("process {} gave an answer that makes no sense", handle.exporter.pid))
}

/// The thread that unmaps closed chunks: after a time, at a recall, and when their exporter ends.
fn run(bell: &Bell) {
    let mut watched = Vec::new();
    loop {
        let timeout = match IMPORTER.try_lock_for(LOCK_PATIENCE) {
            Some(mut importer) => {
                importer.unmap_closed(|_| true, KEPT_FOR);
                watched = Vec::from_iter(importer.watched.clone());
                if importer.views.is_empty() { Duration::MAX } else { KEPT_FOR / 2 }
            }
            None => Duration::ZERO,
        };
        let sockets: Vec<_> =
            [bell.as_fd()].into_iter().chain(watched.iter().map(|(_, each)| each.as_fd())).collect();
        match wait_readable(&sockets, timeout) {
            None => {}
            Some(0) if bell.answer() => {}
            Some(0) => return stop_keeping(&watched),
            Some(index) => obey(watched[index - 1].0, &watched[index - 1].1),
        }
    }
}

/// For when the thread ends, at exit. Exporters would otherwise wait for it to answer their recalls.
fn stop_keeping(watched: &[(Process, Arc<Connection>)]) {
    if let Some(mut importer) = IMPORTER.try_lock_for(LOCK_PATIENCE) {
        importer.unmap_closed(|_| true, Duration::ZERO);
        importer.watched.clear();
        importer.service = None;
    }
    watched.iter().for_each(|(_, connection)| connection.hang_up());
}

fn obey(exporter: Process, connection: &Connection) {
    // The message stays in its socket for the next round.
    let Some(importer) = &mut IMPORTER.try_lock_for(LOCK_PATIENCE) else { return };
    let is_recall = connection.receive(Duration::ZERO).is_ok_and(|message| message.words == [RECALL]);
    importer.views.iter_mut().filter(|view| view.exporter == exporter).for_each(View::recall);
    importer.unmap_closed(|other| other == exporter, Duration::ZERO);
    if !is_recall || connection.send(&[RECALL], &[]).is_err() {
        importer.watched.remove(&exporter);
        importer.links.remove(&exporter);
    }
}
