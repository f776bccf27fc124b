//! A point in the work of a stream, or of a whole context.

use super::captures;
use super::context::Context;
use crate::driver::{Event, Stream};
use crate::error::Result;
use std::sync::Arc;
use std::time::{Duration, Instant};

const PAUSE: Duration = Duration::from_micros(50);

/// It can be waited for after the stream is gone.
pub struct Marker {
    pub context: Arc<Context>,
    /// `None` only while dropping.
    event: Option<Event>,
}

impl Marker {
    fn new(context: &Arc<Context>) -> Result<Self> {
        Ok(Self { context: Arc::clone(context), event: Some(context.take_event()?) })
    }

    pub fn record(context: &Arc<Context>, stream: Stream) -> Result<Self> {
        let marker = Self::new(context)?;
        marker.move_to_end_of(stream)?;
        Ok(marker)
    }

    /// After all the context's work so far. This holds up no thread and no work, and is `None` if a capture may be open.
    pub fn record_context(context: &Arc<Context>) -> Result<Option<Self>> {
        let _current = context.enter_exactly()?;
        let marker = Self::new(context)?;
        let record = || context.driver.record_context(context.handle, marker.event());
        Ok(captures::if_none_can_be_open(record).transpose()?.map(|()| marker))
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

    /// The caller must keep the context from ending.
    pub fn is_passed_by(&self, deadline: Instant) -> Result<bool> {
        let _current = self.context.enter_exactly()?;
        loop {
            let is_done = self.context.driver.is_event_done(self.event())?;
            if is_done || Instant::now() >= deadline {
                return Ok(is_done);
            }
            std::thread::sleep(PAUSE);
        }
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
