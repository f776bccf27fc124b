//! What the arena's lock guards.

use super::index::{LaneIndex, LockedLane};
use super::lanes::Lanes;
use crate::device::Context;
use crate::os::heap;
use crate::pool::directory::Listing;
use crate::pool::hold::{Hold, Work};
use crate::pool::lane::Lane;
use crate::pool::pending::{Effort, PendingFrees};
use crate::range::{Epoch, Freshness};
use crate::source::Chunks;
use crate::units::{Address, MIB, Span};
use std::sync::Arc;

pub(super) struct State {
    pub lanes: Lanes,
    pub index: LaneIndex,
    pub chunks: Chunks,
    pub listing: Listing,
    pub pending: PendingFrees,
}

impl State {
    pub fn new(context: &Arc<Context>, shared_lane: &Arc<Lane>, listing: Listing) -> Self {
        Self {
            lanes: Lanes::new(shared_lane),
            index: LaneIndex::default(),
            chunks: Chunks::new(Arc::clone(context)),
            listing,
            pending: PendingFrees::new(Arc::clone(&context.account), false),
        }
    }

    /// Gives a lane memory that is new from the driver.
    pub fn add_new(&mut self, to: &mut LockedLane, span: Span) {
        self.listing.add(span);
        self.index.add_free(to, span, self.chunks.zone_at(span.start), Freshness::Settled);
    }

    /// Moves to the shared lane whatever graphs and holds have let go of.
    pub fn collect(&mut self, effort: Effort) {
        self.lanes.retire_released_graphs(&mut self.index);
        if self.pending.len() == 0 {
            return;
        }
        let mut state = self.lanes.shared().lock();
        let shared = &mut LockedLane::new(self.lanes.shared(), &mut state);
        if shared.state.make_room(self.pending.len()).is_ok() {
            self.pending.collect(effort, |span| {
                self.index.add_free(shared, span, self.chunks.zone_at(span.start), Freshness::Settled);
            });
            shared.count_idle();
        }
    }

    /// Ends every lane's epoch before a wait. The large extents become pending frees, or a stream that goes on
    /// working during the wait would stamp them again, and they would never be seen settled.
    pub fn seal_all(&mut self, context: &Arc<Context>) -> Vec<(Arc<Lane>, Epoch)> {
        let until_the_wait = Hold { work: Work::Unmarked(context), ..Hold::default() };
        let mut sealed = Vec::new();
        for lane in self.lanes.with_epochs() {
            let state = &mut *lane.lock();
            sealed.push((Arc::clone(lane), state.heap.seal()));
            for extent in heap::collect_some(state.heap.extents_from(MIB)) {
                state.heap.take_free(&extent, extent.span);
                lane.count_idle(state);
                // The peak of idle bytes must not count them in both places.
                context.account.sample_if_cheap();
                if self.pending.push(extent.span, until_the_wait).is_err() {
                    state.heap.add_free(extent.span, extent.zone, Freshness::Open);
                    lane.count_idle(state);
                    break;
                }
            }
        }
        sealed
    }

    /// Gives up everything, because the context has ended. Returns where the live blocks were.
    pub fn abandon(&mut self) -> Vec<Address> {
        self.pending.abandon();
        let blocks = self.lanes.abandon();
        self.index = LaneIndex::default();
        self.chunks.spans().for_each(|span| self.listing.remove(span));
        self.chunks.abandon();
        blocks
    }
}
