//! Graphs, their launches, and the user objects that they keep alive.

use std::ffi::c_void;

use super::Driver;
use super::work::Work;
use crate::clock::Clock;
use crate::error::{Result, Status, require, valid};
use crate::violation;

/// A `CUhostFn`.
pub type Destructor = extern "C" fn(*mut c_void);

#[derive(Clone)]
pub struct Node {
    /// Which of the capture's streams it came from. Lanes run side by side, so they can race.
    pub lane: usize,
    pub after: Vec<usize>,
    pub work: Work,
}

#[derive(Clone, Default)]
pub struct Graph {
    /// Each comes after those that it depends on.
    pub nodes: Vec<Node>,
    /// One entry for each reference held.
    objects: Vec<u64>,
}

impl Graph {
    pub fn all_lead_to(&self, mut tips: Vec<usize>) -> bool {
        let mut reached = vec![false; self.nodes.len()];
        while let Some(node) = tips.pop() {
            if !std::mem::replace(&mut reached[node], true) {
                tips.extend(&self.nodes[node].after);
            }
        }
        !reached.contains(&false)
    }
}

pub struct Executable {
    graph: Graph,
    /// By lane. Sharing them between launches is sound, since each launch follows the last.
    timelines: Vec<usize>,
    last_launch: Clock,
}

pub enum Finalizer {
    /// A destructor and its argument.
    Call(Destructor, u64),
    /// Work that needs no stream.
    Run(Work),
}

pub struct UserObject {
    finalizer: Finalizer,
    caller_references: u32,
    /// Those of graphs, executables and pending launches.
    graph_references: u32,
    launches: Clock,
}

impl Driver {
    pub fn destroy_graph(&mut self, handle: u64) -> Result {
        require(!self.captures.contains_key(&handle), Status::ILLEGAL_STATE)?;
        let objects = std::mem::take(&mut self.graph(handle)?.objects);
        self.graphs.remove(&handle);
        self.drop_references(&objects);
        Ok(())
    }

    pub fn instantiate(&mut self, graph: u64) -> Result<u64> {
        require(!self.captures.contains_key(&graph), Status::ILLEGAL_STATE)?;
        let graph = self.graph(graph)?.clone();
        self.add_references(&graph.objects, &Clock::default());
        let lanes = graph.nodes.iter().map(|node| node.lane + 1).max().unwrap_or(0);
        let timelines = (0..lanes).map(|_| self.schedule.add_timeline()).collect();
        let handle = self.unique_handles.take();
        self.executables.insert(handle, Executable { graph, timelines, last_launch: Clock::default() });
        Ok(handle)
    }

    pub fn destroy_executable(&mut self, handle: u64) -> Result {
        let objects = std::mem::take(&mut self.executable(handle)?.graph.objects);
        self.executables.remove(&handle);
        self.drop_references(&objects);
        Ok(())
    }

    pub fn launch(&mut self, handle: u64, stream: u64) -> Result {
        let stream = self.use_stream(stream)?;
        self.check_not_capturing(stream)?;
        let context = self.stream(stream).context;
        let Executable { graph, timelines, last_launch } = self.executable(handle)?;
        let (graph, timelines, last_launch) = (graph.clone(), timelines.clone(), last_launch.clone());

        let start = self.enqueue(stream, &last_launch, Work::Nothing)?;
        let (mut node_ends, mut end, mut outcome) = (Vec::new(), start.clone(), Ok(()));
        for node in graph.nodes {
            let mut clock = start.clone();
            node.after.iter().for_each(|&earlier| clock.join(&node_ends[earlier]));
            outcome = outcome.and(self.issue(context, timelines[node.lane], &mut clock, node.work));
            end.join(&clock);
            node_ends.push(clock);
        }
        self.add_references(&graph.objects, &end);
        self.executable(handle)?.last_launch =
            self.enqueue(stream, &end, Work::DropReferences(graph.objects))?;
        outcome
    }

    pub fn create_object(&mut self, finalizer: Finalizer, references: u32) -> u64 {
        let handle = self.unique_handles.take();
        let object = UserObject {
            finalizer,
            caller_references: references,
            graph_references: 0,
            launches: Clock::default(),
        };
        self.user_objects.insert(handle, object);
        handle
    }

    pub fn release_object(&mut self, handle: u64, count: u32) -> Result {
        let object = self.object(handle)?;
        valid(count > 0 && count <= object.caller_references)?;
        object.caller_references -= count;
        self.finalize_if_unused(handle);
        Ok(())
    }

    /// With `moved`, the graph takes over the caller's references instead of making new ones.
    pub fn retain_object(&mut self, graph: u64, handle: u64, count: u32, moved: bool) -> Result {
        let held = self.object(handle)?.caller_references;
        valid(count > 0 && (!moved || count <= held))?;
        let references = vec![handle; count as usize];
        self.graph(graph)?.objects.extend(&references);
        self.add_references(&references, &Clock::default());
        if moved { self.release_object(handle, count) } else { Ok(()) }
    }

    pub(super) fn drop_references(&mut self, objects: &[u64]) {
        for &handle in objects {
            self.user_objects.entry(handle).and_modify(|object| object.graph_references -= 1);
            self.finalize_if_unused(handle);
        }
    }

    pub(super) fn graph(&mut self, handle: u64) -> Result<&mut Graph> {
        self.graphs.get_mut(&handle).ok_or_else(|| violation::dead_handle("graph", handle))
    }

    fn add_references(&mut self, objects: &[u64], launch: &Clock) {
        for &handle in objects {
            self.user_objects.entry(handle).and_modify(|object| {
                object.graph_references += 1;
                object.launches.join(launch);
            });
        }
    }

    fn finalize_if_unused(&mut self, handle: u64) {
        if let UserObject { caller_references: 0, graph_references: 0, .. } = self.user_objects[&handle]
            && let Some(object) = self.user_objects.remove(&handle)
        {
            // The destructor's call is the host's proof that the launches have finished.
            self.schedule.observe(&object.launches);
            match object.finalizer {
                Finalizer::Call(destructor, data) => self.due_destructors.push((destructor, data)),
                Finalizer::Run(work) => self.perform(work),
            }
        }
    }

    fn executable(&mut self, handle: u64) -> Result<&mut Executable> {
        self.executables.get_mut(&handle).ok_or_else(|| violation::dead_handle("executable graph", handle))
    }

    fn object(&mut self, handle: u64) -> Result<&mut UserObject> {
        self.user_objects.get_mut(&handle).ok_or_else(|| violation::dead_handle("user object", handle))
    }
}
