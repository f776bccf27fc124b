//! Things that wait, in order, for the work that one stream had when each was added.

use crate::device::{Context, Marker, Ticket};
use crate::driver::Stream;
use crate::error::Result;
use crate::os::heap;
use std::collections::VecDeque;
use std::sync::Arc;

/// With this many events pending, the program is far ahead of the stream. Further items join the last event, which is
/// moved on.
const MOST_EVENTS: usize = 64;

/// From then on, recording and querying would cost more than the frees, so each is done only once in this many times.
const STRIDE: usize = 16;

/// What a caller knows about an item.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sharing {
    /// The stream's handle may have stood for several streams, so a later event says nothing of this item.
    OwnEvent,
    /// A later event may stand for it.
    LaterEvent,
    /// It may even go without an event for now, since little is lost if that keeps it until the context is waited for.
    NoEventYet,
}

struct Batch<T> {
    marker: Marker,
    items: Vec<T>,
}

pub(super) struct StreamQueue<T> {
    context: Arc<Context>,
    batches: VecDeque<Batch<T>>,
    /// What was added since the last event was recorded, and a ticket from after the last of it.
    unmarked: Vec<T>,
    ticket: Option<Ticket>,
    casual_looks: usize,
}

impl<T> StreamQueue<T> {
    pub fn new(context: &Arc<Context>) -> Self {
        let context = Arc::clone(context);
        Self { context, batches: VecDeque::new(), unmarked: Vec::new(), ticket: None, casual_looks: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.batches.is_empty() && self.unmarked.is_empty()
    }

    /// After a failure the item is dropped, and nothing has changed.
    pub fn push(&mut self, item: T, context: &Arc<Context>, stream: Stream, sharing: Sharing) -> Result<()> {
        self.unmarked.try_reserve(1).map_err(|_| heap::shortage())?;
        let is_far_behind = self.batches.len() >= MOST_EVENTS;
        match self.batches.back_mut() {
            _ if is_far_behind && sharing == Sharing::NoEventYet && self.unmarked.len() + 1 < STRIDE => {
                self.unmarked.push(item);
                self.ticket = Some(context.ticket());
            }
            Some(last) if is_far_behind && sharing != Sharing::OwnEvent => {
                last.items.try_reserve(self.unmarked.len() + 1).map_err(|_| heap::shortage())?;
                last.marker.move_to_end_of(stream)?;
                last.items.extend(self.unmarked.drain(..).chain([item]));
            }
            _ => {
                self.batches.try_reserve(1).map_err(|_| heap::shortage())?;
                let marker = Marker::record(context, stream)?;
                self.unmarked.push(item);
                self.batches.push_back(Batch { marker, items: std::mem::take(&mut self.unmarked) });
            }
        }
        Ok(())
    }

    /// Whether a caller that is in no need should look now.
    pub fn is_worth_a_look(&mut self) -> bool {
        self.casual_looks += 1;
        self.batches.len() < MOST_EVENTS || self.casual_looks.is_multiple_of(STRIDE)
    }

    /// The oldest items, if their wait is over.
    pub fn pop_passed(&mut self) -> Option<Vec<T>> {
        match self.batches.front() {
            Some(first) if first.marker.is_passed().unwrap_or(false) => {
                self.batches.pop_front().map(|batch| batch.items)
            }
            Some(_) => None,
            None => (self.ticket.take_if(|ticket| self.context.has_waited_since(*ticket)))
                .map(|_| std::mem::take(&mut self.unmarked)),
        }
    }

    /// The contexts whose work the items wait for. One may come several times.
    pub fn awaited(&self) -> impl Iterator<Item = &Arc<Context>> {
        let of_unmarked = (!self.unmarked.is_empty()).then_some(&self.context);
        self.batches.iter().map(|batch| &batch.marker.context).chain(of_unmarked)
    }

    pub fn into_items(self) -> impl Iterator<Item = T> {
        self.batches.into_iter().flat_map(|batch| batch.items).chain(self.unmarked)
    }
}
