//! Devices and contexts.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;

use super::Driver;
use crate::clock::Clock;
use crate::config::ComputeMode;
use crate::error::{Result, Status, require};
use crate::memory::{Owner, os};
use crate::violation;

pub struct Device {
    /// The handle outlives each context that it names.
    pub primary: u64,
    pub retains: u32,
    pub touched: bool,
}

impl Device {
    pub fn new(primary: u64) -> Self {
        Self { primary, retains: 0, touched: false }
    }
}

#[derive(Default)]
pub struct Context {
    pub id: u64,
    pub device: usize,
    /// Set in a green context, whose memory, events and faults are those of this primary context.
    pub(super) primary: Option<u64>,
    pub faulted: bool,
    /// A call that ends it is waiting for its work.
    pub is_ending: bool,
    /// Keeps other processes off an exclusive device while the context lasts.
    _lock: Option<File>,
    /// Contexts whose memory this one's kernels may use.
    pub peers: BTreeSet<u64>,
    /// By thread, and `None` for the legacy stream. Each is made at its first use.
    pub(super) default_streams: BTreeMap<Option<usize>, u64>,
    pub(super) all_work: Clock,
    pub(super) blocking_work: Clock,
    pub(super) legacy_work: Clock,
    /// What `cuCtxWaitEvent` has put before all later work.
    pub(super) barrier: Clock,
}

impl Driver {
    pub fn device_index(&self, device: i32) -> Result<usize> {
        usize::try_from(device).ok().filter(|&index| index < self.devices.len()).ok_or(Status::INVALID_DEVICE)
    }

    pub fn retain_primary(&mut self, device: usize) -> Result<u64> {
        let handle = self.devices[device].primary;
        if !self.contexts.contains_key(&handle) {
            self.start_context(handle, device)?;
        }
        self.devices[device].retains += 1;
        Ok(handle)
    }

    pub fn create_context(&mut self, device: usize) -> Result<u64> {
        let handle = self.context_handles.take();
        self.start_context(handle, device)?;
        self.thread().context_stack.push(handle);
        Ok(handle)
    }

    pub fn create_green_context(&mut self, device: usize) -> Result<u64> {
        let primary = Some(self.retain_primary(device)?);
        let (handle, id) = (self.context_handles.take(), self.unique_handles.take());
        self.contexts.insert(handle, Context { id, device, primary, ..Context::default() });
        Ok(handle)
    }

    pub fn is_green(&self, handle: u64) -> bool {
        self.root_of(handle) != handle
    }

    /// A green context's primary context, and any other context itself.
    pub fn root_of(&self, handle: u64) -> u64 {
        self.contexts.get(&handle).and_then(|context| context.primary).unwrap_or(handle)
    }

    pub(super) fn green_contexts_of(&self, handle: u64) -> Vec<u64> {
        let greens = self.contexts.iter().filter(|(_, context)| context.primary == Some(handle));
        greens.map(|(&green, _)| green).collect()
    }

    /// Ends a context, and all that it owns. Mapped memory is not among that.
    pub fn end_context(&mut self, handle: u64) {
        if self.contexts.remove(&handle).is_none() {
            return;
        }
        self.green_contexts_of(handle).into_iter().for_each(|green| self.end_context(green));
        self.memory.release_context(handle);
        self.events.retain(|_, event| event.context != handle);
        let owned = self.streams.iter().filter(|(_, stream)| stream.context == handle);
        for stream in owned.map(|(&stream, _)| stream).collect::<Vec<_>>() {
            self.remove_stream(stream);
        }
        for context in self.contexts.values_mut() {
            context.peers.remove(&handle);
        }
        if !self.is_primary(handle) {
            self.context_handles.returned.push(handle);
        }
    }

    pub fn is_primary(&self, handle: u64) -> bool {
        self.devices.iter().any(|device| device.primary == handle)
    }

    /// Checks a handle from the caller. A primary context's stays valid while the context is inactive.
    pub fn check_context_handle(&self, handle: u64) -> Result {
        if self.contexts.contains_key(&handle) || self.is_primary(handle) {
            return Ok(());
        }
        let _ = violation::dead_handle("context", handle);
        Err(Status::INVALID_CONTEXT)
    }

    /// The live context that the caller names; 0 names the current one.
    pub fn named_context(&mut self, mut handle: u64) -> Result<u64> {
        match handle {
            0 => handle = *self.thread().context_stack.last().ok_or(Status::INVALID_CONTEXT)?,
            _ => self.check_context_handle(handle)?,
        }
        self.context(handle).map(|_| handle)
    }

    pub fn context(&mut self, handle: u64) -> Result<&mut Context> {
        self.contexts.get_mut(&handle).ok_or(Status::CONTEXT_IS_DESTROYED)
    }

    /// A context in which no kernel has faulted.
    pub fn healthy(&mut self, handle: u64) -> Result<&mut Context> {
        require(!self.context(self.root_of(handle))?.faulted, Status::ILLEGAL_ADDRESS)?;
        self.context(handle)
    }

    pub fn has_current(&mut self) -> bool {
        !self.thread().context_stack.is_empty()
    }

    /// Who owns what is made in the current context, if that is healthy.
    pub fn current(&mut self) -> Result<Owner> {
        let context = self.named_context(0)?;
        self.owner_in(context)
    }

    pub fn owner_in(&mut self, context: u64) -> Result<Owner> {
        Ok(Owner { context: self.root_of(context), device: self.healthy(context)?.device })
    }

    /// All the work given so far to a context and to its green contexts.
    pub fn context_work(&mut self, handle: u64) -> Clock {
        let Some(context) = self.contexts.get_mut(&handle) else { return Clock::default() };
        self.schedule.prune(&mut context.all_work);
        let mut work = context.all_work.clone();
        for green in self.green_contexts_of(handle) {
            work.join(&self.context_work(green));
        }
        work
    }

    fn start_context(&mut self, handle: u64, device: usize) -> Result {
        let mode = self.config.devices[device].compute_mode;
        require(matches!(mode, ComputeMode::Default | ComputeMode::Exclusive), Status::DEVICE_UNAVAILABLE)?;
        let _lock = if mode == ComputeMode::Exclusive { self.lock_device(device)? } else { None };
        self.devices[device].touched = true;
        let id = self.unique_handles.take();
        self.contexts.insert(handle, Context { id, device, _lock, ..Context::default() });
        Ok(())
    }

    fn lock_device(&self, device: usize) -> Result<Option<File>> {
        let Some(folder) = &self.config.lock_folder else { return Ok(None) };
        let file =
            File::create(folder.join(format!("device-{device}"))).map_err(|_| Status::INVALID_VALUE)?;
        require(os::try_lock(&file), Status::DEVICE_UNAVAILABLE).map(|()| Some(file))
    }
}
