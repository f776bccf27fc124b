//! The devices and streams that stand in for a log's.

use super::library::Stream;
use crate::driver::{Driver, Handle, Result};
use crate::log::Event;
use std::collections::hash_map::{Entry, HashMap};

pub const LEGACY: Stream = Stream(1);
const PER_THREAD: u64 = 2;

/// What the driver makes here lasts until the process ends.
pub struct Machine {
    /// `None` on the host backend, where any number serves as a stream.
    driver: Option<Driver>,
    pub device_count: i32,
    current: Option<i32>,
    /// Each device's context, and an event with which to order its streams.
    contexts: HashMap<i32, (Handle, Handle)>,
    /// By the log's device, handle and, for a per-thread stream, thread.
    streams: HashMap<(i32, u64, u64), Stream, rustc_hash::FxBuildHasher>,
}

impl Machine {
    pub fn new(on_host: bool) -> Result<Self> {
        let driver = (!on_host).then(Driver::load).transpose()?;
        let device_count = driver.as_ref().map_or(Ok(1), Driver::start)?.max(1);
        Ok(Self {
            driver,
            device_count,
            current: None,
            contexts: HashMap::new(),
            streams: HashMap::default(),
        })
    }

    pub fn name(&self) -> String {
        match &self.driver {
            Some(driver) => driver.device(0).map_or_else(|cause| cause, |device| device.name),
            None => "the host backend".into(),
        }
    }

    /// The device that plays the part of one in the log.
    pub fn device_for(&self, logged: i32) -> i32 {
        logged.max(0) % self.device_count
    }

    pub fn is_current(&self, device: i32) -> bool {
        self.current == Some(device)
    }

    pub fn make_current(&mut self, device: i32) -> Result<()> {
        if let Some(driver) = &self.driver {
            match self.contexts.entry(device) {
                Entry::Occupied(known) => driver.set_context(known.get().0)?,
                Entry::Vacant(new) => {
                    let context = driver.primary_context(device)?;
                    driver.set_context(context)?;
                    new.insert((context, driver.create_event()?));
                }
            }
        }
        self.current = Some(device);
        Ok(())
    }

    /// The stream that plays the part of the event's, made at its first use.
    pub fn stream_for(&mut self, event: &Event) -> Result<Stream> {
        let key = (event.device, event.stream, if event.stream == PER_THREAD { event.thread } else { 0 });
        let stream = match self.streams.get(&key) {
            Some(&known) => return Ok(known),
            None if event.stream < PER_THREAD => return Ok(LEGACY),
            None => {
                self.make_current(self.device_for(event.device))?;
                let number = PER_THREAD as usize + 1 + self.streams.len();
                self.driver.as_ref().map_or(Ok(number), Driver::create_stream)?
            }
        };
        Ok(*self.streams.entry(key).insert_entry(Stream(stream)).get())
    }

    /// Makes `later` wait for `earlier`, of the current device. The program must have done so to free on one
    /// stream what it allocated on another, but its log does not show it.
    pub fn order(&self, earlier: Stream, later: Stream) -> Result<()> {
        match (&self.driver, self.current) {
            // SAFETY: the streams are the legacy one or from `stream_for`, and none is ever destroyed.
            (Some(driver), Some(device)) => unsafe {
                driver.order(earlier.0, later.0, self.contexts[&device].1)
            },
            _ => Ok(()),
        }
    }
}
