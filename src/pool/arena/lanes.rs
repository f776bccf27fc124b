//! The lanes of an arena: finding them, and keeping their number bounded.

use super::index::{LaneIndex, LockedLane};
use crate::device::Inbox;
use crate::driver::CaptureId;
use crate::pool::lane::{LARGEST_FENCE_THRESHOLD, Lane, LaneKey, LaneState, ONLY_STREAM, defers_frees};
use crate::range::Freshness;
use crate::units::{Address, MIB};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// Unfenced memory is lost to other streams if its own goes quiet. The streams share this much of it.
pub(super) const UNFENCED_BUDGET: usize = 64 * MIB;

/// Dormant lanes are looked for each time this many new streams have come.
const ARRIVALS_PER_SWEEP: usize = 64;

pub(super) struct Lanes {
    /// The shared lane, and then the running streams'.
    lending: Vec<Arc<Lane>>,
    /// A stream can have two lanes, if one was retired and then came back. This has one of them.
    by_key: BTreeMap<LaneKey, Arc<Lane>>,
    of_graphs: BTreeMap<CaptureId, Vec<Arc<Lane>>>,
    released_graphs: Inbox,
    /// How many streams have ever been listed.
    streams_seen: usize,
    arrivals: usize,
    fence_threshold: usize,
}

impl Lanes {
    pub fn new(shared: &Arc<Lane>) -> Self {
        shared.lock().is_listed = true;
        Self {
            lending: vec![Arc::clone(shared)],
            by_key: BTreeMap::new(),
            of_graphs: BTreeMap::new(),
            released_graphs: Inbox::default(),
            streams_seen: 0,
            arrivals: 0,
            fence_threshold: ONLY_STREAM,
        }
    }

    pub fn shared(&self) -> &Arc<Lane> {
        &self.lending[0]
    }

    /// The lanes whose free memory others may have: all but the graphs'.
    pub fn lending(&self) -> &[Arc<Lane>] {
        &self.lending
    }

    pub fn running(&self) -> &[Arc<Lane>] {
        &self.lending[1..]
    }

    /// Those whose free memory may still be in use.
    pub fn with_epochs(&self) -> &[Arc<Lane>] {
        if defers_frees() { self.lending() } else { self.running() }
    }

    pub fn of_graphs(&self) -> impl Iterator<Item = &Arc<Lane>> {
        self.of_graphs.values().flatten()
    }

    pub fn all(&self) -> impl Iterator<Item = &Arc<Lane>> {
        self.lending.iter().chain(self.of_graphs())
    }

    pub fn find(&self, key: LaneKey) -> Option<Arc<Lane>> {
        self.by_key.get(&key).cloned()
    }

    /// Lists a lane that is new, or that was retired and whose stream has come back.
    pub fn list(&mut self, lane: &Arc<Lane>) {
        if std::mem::replace(&mut lane.lock().is_listed, true) {
            return;
        }
        self.by_key.entry(lane.key).or_insert_with(|| Arc::clone(lane));
        if let Some(graph) = &lane.graph {
            self.released_graphs.watch(graph);
            self.of_graphs.entry(graph.id()).or_default().push(Arc::clone(lane));
        } else {
            self.lending.push(Arc::clone(lane));
            self.streams_seen += 1;
            lane.fence_threshold.store(self.fence_threshold, Relaxed);
            self.share_fence_budget();
        }
    }

    /// Prepares for one more stream, by retiring dormant ones now and then. Returns how many a sweep has left.
    pub fn make_way(&mut self, index: &mut LaneIndex) -> Option<usize> {
        self.arrivals += 1;
        if !self.arrivals.is_multiple_of(ARRIVALS_PER_SWEEP) {
            return None;
        }
        for lane in self.lending.split_off(1) {
            let state = &mut *lane.lock();
            if is_dormant(&lane, state) {
                self.retire(&mut LockedLane::new(&lane, state), index);
            }
            if state.is_listed {
                self.lending.push(Arc::clone(&lane));
            }
        }
        self.share_fence_budget();
        Some(self.running().len())
    }

    pub fn retire_released_graphs(&mut self, index: &mut LaneIndex) {
        for graph in self.released_graphs.take_released() {
            for lane in self.of_graphs.remove(&graph).unwrap_or_default() {
                let mut state = lane.lock();
                self.retire(&mut LockedLane::new(&lane, &mut state), index);
                // Listing it afresh brings it here again.
                if std::mem::take(&mut state.is_listed) {
                    drop(state);
                    self.list(&lane);
                }
            }
        }
    }

    /// Empties every lane, and returns where the live blocks were. The events ended with the context.
    pub fn abandon(&mut self) -> Vec<Address> {
        let mut addresses = Vec::new();
        for lane in self.all() {
            let state = &mut *lane.lock();
            addresses.extend(state.heap.blocks().map(|block| block.span.start));
            lane.stop_counting(state);
            (state.heap, state.fences) = Default::default();
        }
        addresses
    }

    /// A program with one stream has nobody to pass memory to, and its warm calls record no events. The share moves in
    /// powers of two, so that few new streams mean a visit to all the others.
    fn share_fence_budget(&mut self) {
        let share = (UNFENCED_BUDGET / self.running().len().next_power_of_two()).min(LARGEST_FENCE_THRESHOLD);
        if self.streams_seen > 1 && std::mem::replace(&mut self.fence_threshold, share) != share {
            self.running().iter().for_each(|lane| lane.fence_threshold.store(share, Relaxed));
        }
    }

    /// Hands the shared lane the blocks and the free memory of a settled lane. That stays listed if there is no host
    /// memory for the records.
    fn retire(&mut self, old: &mut LockedLane, index: &mut LaneIndex) {
        let shared = Arc::clone(self.shared());
        let mut shared_state = shared.lock();
        let heir = &mut LockedLane::new(&shared, &mut shared_state);
        if !heir.state.heap.make_room(old.state.heap.block_count() + old.state.heap.extents_from(0).count()) {
            return;
        }
        // A graph that never ran says nothing of the deferred frees that its memory came from.
        let freshness = if old.lane.graph.is_some() { Freshness::Open } else { Freshness::Settled };
        // The heap is emptied and not replaced: a wait in progress will report on one of its epochs.
        while let Some(extent) = { old.state.heap.extents_from(0).next() } {
            old.state.heap.take_free(&extent, extent.span);
            index.hand_over_range(extent.span.start, heir);
            index.add_free(heir, extent.span, extent.zone, freshness);
        }
        while let Some(block) = { old.state.heap.blocks().next() } {
            index.hand_over_range(block.span.start, heir);
            index.move_block(old, heir, block.span.start);
        }
        for event in std::mem::take(&mut old.state.fences).into_events() {
            match old.lane.graph {
                None => old.lane.context.return_event(event),
                Some(_) => old.lane.context.driver.destroy_event(event),
            }
        }
        old.lane.stop_counting(old.state);
        heir.count_idle();
        old.state.is_listed = false;
        if self.by_key.get(&old.lane.key).is_some_and(|listed| Arc::ptr_eq(listed, old.lane)) {
            self.by_key.remove(&old.lane.key);
        }
    }
}

/// Whether the lane has made no call since the last sweep, and all its free memory is settled.
fn is_dormant(lane: &Lane, state: &mut LaneState) -> bool {
    let calls = lane.counters.calls();
    if std::mem::replace(&mut state.calls_seen, calls) != calls || state.heap.unsealed_bytes() > 0 {
        return false;
    }
    let passed = state.fences.poll(&lane.context);
    state.heap.extents_from(0).all(|extent| extent.freed_by(passed) == extent.span)
}
