//! A point in a stream's work.

use crate::device::Context;
use crate::driver::{Event, Stream};
use crate::error::Result;
use std::sync::Arc;

/// It can be waited for after the stream is gone.
pub(super) struct Marker {
    pub context: Arc<Context>,
    /// `None` only while dropping.
    event: Option<Event>,
}

impl Marker {
    pub fn record(context: &Arc<Context>, stream: Stream) -> Result<Self> {
        let marker = Self { context: Arc::clone(context), event: Some(context.take_event()?) };
        marker.move_to_end_of(stream)?;
        Ok(marker)
    }

    pub fn move_to_end_of(&self, stream: Stream) -> Result<()> {
        let _current = self.context.enter()?;
        self.context.record(self.event(), stream)
    }

    pub fn is_passed(&self) -> Result<bool> {
        // The event of a context that has ended is a dangling handle.
        let Some(_visit) = self.context.try_visit() else { return Ok(self.context.is_known_ended()) };
        Ok(self.context.has_ended()? || self.context.driver.is_event_done(self.event())?)
    }

    pub fn wait(&self) -> Result<()> {
        self.context.driver.synchronize_event(self.event())
    }

    fn event(&self) -> &Event {
        self.event.as_ref().expect("a marker has its event until it is dropped")
    }
}

impl Drop for Marker {
    fn drop(&mut self) {
        if let Some(event) = self.event.take() {
            self.context.return_event(event);
        }
    }
}
