//! The lanes of an arena: finding them, and keeping their number bounded.

use super::lane::{Lane, LaneKey, LaneState};
use crate::pool::hold::Graph;
use crate::range::Freshness;
use crate::units::{Address, MIB, Span};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// Unfenced memory is lost to other streams if its own goes quiet. The streams share this much of it.
pub(super) const UNFENCED_BUDGET: usize = 64 * MIB;
pub(super) const LARGEST_FENCE_THRESHOLD: usize = 16 * MIB;

/// Dormant lanes are looked for each time this many new ones have come.
const ARRIVALS_PER_SWEEP: usize = 64;

/// With more streams than this after a sweep, the arena waits for the device so that the next can retire them.
const MOST_STREAMS: usize = 1024;

pub(super) struct Roster {
    /// The commons comes first.
    lanes: Vec<Arc<Lane>>,
    /// How many streams have ever come.
    streams_seen: usize,
    arrivals: usize,
    /// The index where the last search for an owner ended, which is where the next most likely will.
    last_owner: usize,
}

impl Roster {
    pub fn new(commons: &Arc<Lane>) -> Self {
        let mut roster = Self { lanes: Vec::new(), streams_seen: 0, arrivals: 0, last_owner: 0 };
        roster.enlist(commons);
        roster
    }

    pub fn lanes(&self) -> &[Arc<Lane>] {
        &self.lanes
    }

    pub fn commons(&self) -> &Arc<Lane> {
        &self.lanes[0]
    }

    pub fn find(&self, key: LaneKey) -> Option<Arc<Lane>> {
        self.lanes.iter().rfind(|lane| lane.key == key).cloned()
    }

    /// The lane with a block at `address`.
    pub fn owner(&mut self, address: Address) -> Option<Arc<Lane>> {
        let mut indices = std::iter::once(self.last_owner).chain((0..self.lanes.len()).rev());
        let owns = |lane: &Arc<Lane>| lane.lock().heap.block_at(address).is_some();
        self.last_owner = indices.find(|&index| self.lanes.get(index).is_some_and(owns))?;
        Some(Arc::clone(&self.lanes[self.last_owner]))
    }

    /// Lists a lane that is new, or that was retired and whose stream has come back.
    pub fn enlist(&mut self, lane: &Arc<Lane>) {
        let mut state = lane.lock();
        if std::mem::replace(&mut state.enlisted, true) {
            return;
        }
        lane.context.account.open(&state.tally);
        self.lanes.push(Arc::clone(lane));
        self.streams_seen += usize::from(lane.is_running());
        self.share_fence_budget();
    }

    /// Prepares for one more lane, by retiring dormant ones now and then. True if there are still too many.
    pub fn make_way(&mut self) -> bool {
        self.arrivals += 1;
        if !self.arrivals.is_multiple_of(ARRIVALS_PER_SWEEP) {
            return false;
        }
        self.retire_released_graphs();
        self.retire_if(Lane::is_running, |lane, state| {
            let calls = lane.gauge.allocations.load(Relaxed) + lane.gauge.frees.load(Relaxed);
            std::mem::replace(&mut state.calls_seen, calls) == calls && state.heap.unsealed_bytes() == 0 && {
                let passed = state.fences.poll(&lane.context);
                state.heap.extents_from(0).all(|extent| extent.freed_by(passed) == extent.span)
            }
        });
        self.streams() > MOST_STREAMS
    }

    pub fn retire_released_graphs(&mut self) {
        self.retire_if(|lane| lane.graph.as_ref().is_some_and(Graph::is_released), |_, _| true);
    }

    /// Gives settled memory to the commons.
    pub fn bequeath(&self, spans: impl IntoIterator<Item = Span>) {
        let commons = self.commons();
        let state = &mut *commons.lock();
        spans.into_iter().for_each(|span| state.heap.add_free(span, Freshness::Settled));
        commons.publish(state);
    }

    /// Empties every lane, and returns where the live blocks were. The events ended with the context.
    pub fn abandon(&mut self) -> Vec<Address> {
        let mut addresses = Vec::new();
        for lane in &self.lanes {
            let state = &mut *lane.lock();
            addresses.extend(state.heap.blocks().map(|block| block.span.start));
            lane.context.account.close(&mut state.tally, state.heap.block_count());
            (state.heap, state.fences) = Default::default();
        }
        addresses
    }

    fn streams(&self) -> usize {
        self.lanes.iter().filter(|lane| lane.is_running()).count()
    }

    /// A program with one stream has nobody to pass memory to, and its warm calls record no events.
    fn share_fence_budget(&self) {
        if self.streams_seen > 1 {
            let threshold = (UNFENCED_BUDGET / self.streams().max(1)).min(LARGEST_FENCE_THRESHOLD);
            self.lanes.iter().for_each(|lane| lane.fence_threshold.store(threshold, Relaxed));
        }
    }

    /// Hands the commons the blocks and the free memory of each candidate that is `settled`.
    fn retire_if(
        &mut self,
        candidate: impl Fn(&Lane) -> bool,
        settled: impl Fn(&Lane, &mut LaneState) -> bool,
    ) {
        let before = self.lanes.len();
        let commons = Arc::clone(self.commons());
        self.lanes.retain(|lane| {
            let Some(mut state) = candidate(lane).then(|| lane.lock()) else { return true };
            if settled(lane, &mut state) {
                retire(lane, &mut state, &commons);
            }
            state.enlisted
        });
        if self.lanes.len() < before {
            self.share_fence_budget();
        }
    }
}

/// Leaves the lane as it is if the commons has no host memory for its records.
fn retire(lane: &Lane, state: &mut LaneState, commons: &Lane) {
    let heir = &mut *commons.lock();
    if !heir.heap.make_room(state.heap.block_count() + state.heap.extents_from(0).count()) {
        return;
    }
    // The heap is emptied and not replaced: a wait in progress will report on one of its epochs.
    while let Some(extent) = { state.heap.extents_from(0).next() } {
        state.heap.take_free(&extent, extent.span);
        heir.heap.add_free(extent.span, Freshness::Settled);
    }
    while let Some(block) = { state.heap.blocks().next() } {
        move_block(state, heir, block.span.start);
    }
    for event in std::mem::take(&mut state.fences).into_events() {
        match lane.graph {
            None => lane.context.return_event(event),
            Some(_) => lane.context.driver.destroy_event(event),
        }
    }
    lane.context.account.close(&mut state.tally, 0);
    commons.publish(heir);
    state.enlisted = false;
}

pub(super) fn move_block(from: &mut LaneState, to: &mut LaneState, address: Address) {
    if let Some(block) = from.heap.take_block(address) {
        from.tally.lost(block.requested);
        to.heap.add_block(block);
        to.tally.gained(block.requested);
    }
}
