//! The driver's state. Nothing here blocks: a call that must wait gets a `Clock` to wait for.

pub mod capture;
mod context;
mod event;
mod graph;
mod schedule;
mod stream;
pub mod work;

use std::collections::{BTreeMap, BTreeSet};

pub use graph::{Destructor, Finalizer};

use crate::config::Config;
use crate::memory::Memory;

/// Who is making the present call.
#[derive(Clone, Copy, Default)]
pub struct Caller {
    /// An index into `Driver::threads`.
    pub thread: usize,
    /// It came through a `_ptsz` function.
    pub per_thread_default: bool,
}

#[derive(Default)]
pub struct Thread {
    pub context_stack: Vec<u64>,
    pub capture_mode: capture::Mode,
}

/// Hands out handles, the most recently returned first, as the real driver's heap does.
struct HandlePool {
    next: u64,
    returned: Vec<u64>,
}

impl HandlePool {
    /// Each pool has its own range, so that a handle of the wrong type is never valid.
    fn new(range: u64) -> Self {
        Self { next: range << 40, returned: Vec::new() }
    }

    fn take(&mut self) -> u64 {
        self.returned.pop().unwrap_or_else(|| {
            self.next += 16;
            self.next
        })
    }
}

pub struct Driver {
    pub config: Config,
    pub caller: Caller,
    pub threads: Vec<Thread>,
    pub memory: Memory,
    pub schedule: schedule::Schedule,
    pub devices: Vec<context::Device>,
    pub contexts: BTreeMap<u64, context::Context>,
    pub streams: BTreeMap<u64, stream::Stream>,
    pub events: BTreeMap<u64, event::Event>,
    pub user_objects: BTreeMap<u64, graph::UserObject>,
    /// To be called once the lock is released.
    pub due_destructors: Vec<(Destructor, u64)>,
    closed_gates: BTreeSet<u64>,
    /// Keyed by the handle of the graph that each builds, which is also its id.
    captures: BTreeMap<u64, capture::Capture>,
    graphs: BTreeMap<u64, graph::Graph>,
    executables: BTreeMap<u64, graph::Executable>,
    context_handles: HandlePool,
    stream_handles: HandlePool,
    /// Never returned, so that every use after destruction shows.
    unique_handles: HandlePool,
}

impl Driver {
    pub fn new(config: Config) -> Self {
        let mut context_handles = HandlePool::new(1);
        Self {
            caller: Caller::default(),
            threads: Vec::new(),
            memory: Memory::new(&config),
            schedule: schedule::Schedule::default(),
            devices: config.devices.iter().map(|_| context::Device::new(context_handles.take())).collect(),
            contexts: BTreeMap::new(),
            streams: BTreeMap::new(),
            events: BTreeMap::new(),
            user_objects: BTreeMap::new(),
            due_destructors: Vec::new(),
            closed_gates: BTreeSet::new(),
            captures: BTreeMap::new(),
            graphs: BTreeMap::new(),
            executables: BTreeMap::new(),
            context_handles,
            stream_handles: HandlePool::new(2),
            unique_handles: HandlePool::new(3),
            config,
        }
    }

    pub fn thread(&mut self) -> &mut Thread {
        &mut self.threads[self.caller.thread]
    }
}
