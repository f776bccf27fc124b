//! Reasons why freed memory cannot be used again yet, for the frees that no stream's own order covers.

use super::context::{Context, Ticket};
use crate::driver::{Driver, Event, Stream, records};
use crate::error::Result;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

const PENDING_LOOKS: usize = 16;

/// A captured graph, which may use its blocks whenever it is launched.
#[derive(Clone)]
pub struct Graph(Arc<AtomicBool>);

impl Graph {
    pub(super) fn watch(driver: &dyn Driver, stream: Stream) -> Result<Self> {
        let released = Arc::default();
        driver.watch_graph(stream, Arc::clone(&released)).map(|()| Self(released))
    }

    /// Whether the graph, its executables and their launches are all gone.
    pub fn is_released(&self) -> bool {
        self.0.load(Ordering::Acquire)
    }
}

/// A point in a stream's work. It can be waited for after the stream is gone.
pub(super) struct Marker {
    context: Arc<Context>,
    /// `None` only while dropping.
    event: Option<Event>,
}

impl Marker {
    pub fn record(context: &Arc<Context>, stream: Stream) -> Result<Self> {
        let _current = context.enter()?;
        let marker = Self { context: Arc::clone(context), event: Some(context.take_event()?) };
        marker.event.iter().try_for_each(|event| context.record(event, stream))?;
        Ok(marker)
    }

    pub fn is_passed(&self) -> Result<bool> {
        match &self.event {
            Some(event) if !self.context.has_ended()? => self.context.driver.is_event_done(event),
            _ => Ok(true),
        }
    }

    pub fn wait(&self) -> Result<()> {
        self.event.iter().try_for_each(|event| self.context.driver.synchronize_event(event))
    }
}

impl Drop for Marker {
    fn drop(&mut self) {
        self.event.take().into_iter().for_each(|event| self.context.return_event(event));
    }
}

/// What a freed block waits for. The default waits for nothing.
#[derive(Default)]
pub struct Hold {
    work: Work,
    /// The graph that captured the free, and the one that captured the allocation.
    graphs: Vec<Graph>,
}

#[derive(Default)]
enum Work {
    #[default]
    Done,
    Until(Marker),
    /// No event can mark it, so only a wait for the whole context shows that it is over.
    Unmarked(Arc<Context>, Ticket),
}

impl Hold {
    /// Until the stream has done the work that it has now.
    pub(super) fn behind(context: &Arc<Context>, stream: Stream) -> Result<Self> {
        Ok(Self { work: Work::Until(Marker::record(context, stream)?), graphs: Vec::new() })
    }

    /// Until the graph, if any, is released, and the context has been waited for.
    pub(super) fn unmarked(context: &Arc<Context>, graph: Option<&Graph>) -> Self {
        Self {
            work: Work::Unmarked(Arc::clone(context), context.ticket()),
            graphs: Vec::from_iter(graph.cloned()),
        }
    }

    /// Adds the graph that the block was allocated for.
    pub fn also(mut self, graph: Option<&Graph>) -> Self {
        match graph {
            // Allocated and freed in one capture, so no work outside the graph has used the block.
            Some(graph) if self.graphs.iter().any(|freed_in| Arc::ptr_eq(&freed_in.0, &graph.0)) => {
                self.work = Work::Done
            }
            graph => self.graphs.extend(graph.cloned()),
        }
        self
    }

    /// Whether a graph owns the block. If not, waiting is enough to get it back, so it counts as idle.
    pub(super) fn is_for_graph(&self) -> bool {
        !self.graphs.iter().all(Graph::is_released)
    }

    pub(super) fn is_over(&self) -> bool {
        !self.is_for_graph()
            && match &self.work {
                Work::Done => true,
                Work::Until(marker) => marker.is_passed().unwrap_or(false),
                Work::Unmarked(context, ticket) => {
                    context.has_waited_since(*ticket) || context.is_known_ended()
                }
            }
    }
}

/// Freed memory under holds.
pub(super) struct Limbo<T> {
    /// Each with its size.
    entries: Vec<(T, usize, Hold)>,
    idle: usize,
}

impl<T> Default for Limbo<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), idle: 0 }
    }
}

impl<T> Limbo<T> {
    /// Makes sure that the next `push` needs no host memory. False if there is none to be had.
    #[must_use]
    pub fn make_room(&mut self) -> bool {
        self.entries.try_reserve(1).is_ok()
    }

    pub fn push(&mut self, memory: T, len: usize, hold: Hold) {
        self.idle += if hold.is_for_graph() { 0 } else { len };
        self.entries.push((memory, len, hold));
    }

    /// Takes out what is no longer held. Each event costs a query, so it gives up after some that are pending.
    pub fn take_ready(&mut self) -> Vec<T> {
        let mut pending = 0;
        let mut is_over = |hold: &Hold| match hold.work {
            Work::Until(_) if hold.is_for_graph() || pending == PENDING_LOOKS => false,
            Work::Until(_) => {
                hold.is_over() || {
                    pending += 1;
                    false
                }
            }
            _ => hold.is_over(),
        };
        let over = self.entries.extract_if(.., |(_, _, hold)| is_over(hold));
        let ready = records::collect_some(over.map(|(memory, ..)| memory));
        self.idle =
            self.entries.iter().filter(|(_, _, hold)| !hold.is_for_graph()).map(|(_, len, _)| len).sum();
        ready
    }

    /// The contexts whose work is all that holds something back.
    pub fn awaited(&self) -> Vec<Arc<Context>> {
        let mut contexts = Vec::new();
        for (_, _, hold) in self.entries.iter().filter(|(_, _, hold)| !hold.is_for_graph()) {
            if let Work::Until(Marker { context, .. }) | Work::Unmarked(context, _) = &hold.work
                && !contexts.iter().any(|listed| Arc::ptr_eq(listed, context))
            {
                contexts.push(Arc::clone(context));
            }
        }
        contexts
    }

    /// The bytes that graphs keep.
    pub fn graph_bytes(&self) -> usize {
        self.entries.iter().map(|(_, len, _)| len).sum::<usize>() - self.idle
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.entries.iter().map(|(memory, ..)| memory)
    }

    pub fn idle_bytes(&self) -> usize {
        self.idle
    }
}
