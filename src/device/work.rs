//! Watching for the end of a context's work, without holding up any thread or any work.

use super::captures;
use super::context::Context;
use crate::driver::Event;
use crate::error::Result;
use std::sync::Arc;
use std::time::{Duration, Instant};

const PAUSE: Duration = Duration::from_micros(50);

/// All the work that a context had at one moment.
pub struct Work {
    context: Arc<Context>,
    /// It is there until this is dropped.
    end: Option<Event>,
}

impl Work {
    /// `None` if a capture may be open.
    pub fn so_far(context: &Arc<Context>) -> Result<Option<Self>> {
        let _current = context.enter_exactly()?;
        let mut work = Self { context: Arc::clone(context), end: None };
        let end = work.end.insert(context.take_event()?);
        let recorded = captures::if_none_can_be_open(|| context.driver.record_context(context.handle, end));
        Ok(recorded.transpose()?.map(|()| work))
    }

    /// The caller must keep the context from ending.
    pub fn ends_by(&self, deadline: Instant) -> Result<bool> {
        let Some(end) = &self.end else { return Ok(true) };
        let _current = self.context.enter_exactly()?;
        loop {
            let is_done = self.context.driver.is_event_done(end)?;
            if is_done || Instant::now() >= deadline {
                return Ok(is_done);
            }
            std::thread::sleep(PAUSE);
        }
    }

    /// Also if the context has ended or is broken. While the context is ending, the work may still be running.
    pub fn is_over(&self) -> bool {
        let Some(_visit) = self.context.try_visit() else { return self.context.is_known_ended() };
        self.context.has_ended().unwrap_or(true) || self.ends_by(Instant::now()).unwrap_or(true)
    }
}

impl Drop for Work {
    fn drop(&mut self) {
        if let Some(end) = self.end.take() {
            self.context.return_event(end);
        }
    }
}
