//! The events that tell how far a stream has got.

use crate::device::Context;
use crate::driver::{Event, Stream};
use crate::error::Result;

use crate::range::Epoch;
use std::collections::VecDeque;

/// With only one event, a busy stream would always be seen with a fence ahead of it, and never as past any.
const DEPTH: usize = 8;

#[derive(Default)]
pub(super) struct Fences {
    /// Oldest first. Each event follows every free of its epoch and of earlier ones.
    pending: VecDeque<(Epoch, Event)>,
    unused: Vec<Event>,
    passed: Epoch,
}

impl Fences {
    /// Puts a fence for `epoch` on the stream. The context must be current.
    pub fn record(&mut self, context: &Context, stream: Stream, epoch: Epoch) -> Result<()> {
        if self.pending.len() == DEPTH {
            self.poll(context);
        }
        if self.pending.len() == DEPTH {
            return self.move_latest(context, stream, epoch);
        }
        let event = self.unused.pop().map_or_else(|| context.take_event(), Ok)?;
        let recorded = context.record(&event, stream);
        match recorded {
            Ok(()) => self.pending.push_back((epoch, event)),
            Err(_) => self.unused.push(event),
        }
        recorded
    }

    /// As `record`, but in place of the latest fence, and with no query, which a captured event forbids.
    pub fn move_latest(&mut self, context: &Context, stream: Stream, epoch: Epoch) -> Result<()> {
        match self.pending.back_mut() {
            Some((latest, event)) => context.record(event, stream).map(|()| *latest = epoch),
            None => self.record(context, stream, epoch),
        }
    }

    /// The last epoch whose work is known to be done, after asking the driver.
    pub fn poll(&mut self, context: &Context) -> Epoch {
        while let Some((epoch, event)) = self.pending.front()
            && context.driver.is_event_done(event).unwrap_or(false)
        {
            self.pass(*epoch);
        }
        self.passed
    }

    /// Notes that the work of `epoch` is done.
    pub fn pass(&mut self, epoch: Epoch) {
        self.passed = self.passed.max(epoch);
        let done = self.pending.iter().take_while(|(fenced, _)| *fenced <= epoch).count();
        self.unused.extend(self.pending.drain(..done).map(|(_, event)| event));
    }

    /// As `poll`, without asking.
    pub fn passed(&self) -> Epoch {
        self.passed
    }

    pub fn latest(&self) -> Option<&(Epoch, Event)> {
        self.pending.back()
    }

    pub fn into_events(self) -> impl Iterator<Item = Event> {
        self.pending.into_iter().map(|(_, event)| event).chain(self.unused)
    }
}
