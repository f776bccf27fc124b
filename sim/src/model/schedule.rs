//! Which work has run, and which the host has seen finish.
//!
//! The two differ on purpose. Work runs as early as it can, but only a wait or a query proves that to the
//! host, so a missing wait is found even in a test that stalls nothing. All threads share what any has
//! seen, because their own synchronisation is invisible from here.

use std::collections::{BTreeMap, VecDeque};

use super::work::Task;
use crate::clock::{Clock, Stamp};

#[derive(Default)]
struct Timeline {
    issued: u64,
    done: u64,
    seen: u64,
}

#[derive(Default)]
pub struct Schedule {
    timelines: Vec<Timeline>,
    /// By timeline; no queue is empty. Each task comes with what it waits for.
    queues: BTreeMap<usize, VecDeque<(Clock, Task)>>,
}

impl Schedule {
    pub fn add_timeline(&mut self) -> usize {
        self.timelines.push(Timeline::default());
        self.timelines.len() - 1
    }

    /// The stamp of the task that will next be pushed on a timeline.
    pub fn next_stamp(&self, timeline: usize) -> Stamp {
        Stamp { timeline, tick: self.timelines[timeline].issued + 1 }
    }

    pub fn push(&mut self, timeline: usize, after: Clock, task: Task) {
        self.timelines[timeline].issued += 1;
        self.queues.entry(timeline).or_default().push_back((after, task));
    }

    /// Takes a task that can run now, and counts it as done.
    pub fn pop(&mut self, is_held: impl Fn(&Task) -> bool) -> Option<Task> {
        let (&timeline, _) =
            self.queues.iter().find(|(_, queue)| !is_held(&queue[0].1) && self.is_done(&queue[0].0))?;
        let queue = self.queues.get_mut(&timeline)?;
        let (_, task) = queue.pop_front()?;
        if queue.is_empty() {
            self.queues.remove(&timeline);
        }
        self.timelines[timeline].done += 1;
        Some(task)
    }

    pub fn is_done(&self, clock: &Clock) -> bool {
        clock.stamps().all(|stamp| stamp.tick <= self.timelines[stamp.timeline].done)
    }

    pub fn is_seen(&self, stamp: Stamp) -> bool {
        stamp.tick <= self.timelines[stamp.timeline].seen
    }

    /// If the work is done, the host now knows it.
    pub fn observe(&mut self, clock: &Clock) -> bool {
        let done = self.is_done(clock);
        for stamp in clock.stamps().filter(|_| done) {
            let seen = &mut self.timelines[stamp.timeline].seen;
            *seen = stamp.tick.max(*seen);
        }
        done
    }

    /// Keeps a clock short: what the host has seen comes before all later work anyway.
    pub fn prune(&self, clock: &mut Clock) {
        clock.forget(|stamp| self.is_seen(stamp));
    }
}
