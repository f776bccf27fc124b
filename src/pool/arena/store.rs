//! The arena's memory behind its lock: the moves of blocks between lanes, and of idle memory to the driver.

use super::index::LockedLane;
use super::shed::Shedding;
use super::state::State;
use crate::device::Context;
use crate::driver::{Allocation, Memory, Refusable, Stream};
use crate::error::Result;
use crate::pool::directory::Listing;
use crate::pool::hold::Hold;
use crate::pool::interface::Freed;
use crate::pool::lane::{Lane, LaneKey};
use crate::pool::pending::Effort;
use crate::range::{Freshness, Placed, Zone};
use crate::sync::Mutex;
use crate::units::{Address, MIB, Span};
use std::sync::Arc;

pub(super) struct Store {
    pub context: Arc<Context>,
    /// The lane of no stream: it serves plain calls, and inherits from lanes that are retired.
    pub shared_lane: Arc<Lane>,
    pub state: Mutex<State>,
}

/// What came of asking for another lane's block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Adoption {
    /// The lane has it now, and can free it as its own.
    Moved,
    /// It cannot join the lane, or should not: use `free_held`.
    NeedsHold,
    Unknown,
}

impl Store {
    pub fn new(context: Arc<Context>, listing: Listing) -> Self {
        let shared_lane = Arc::new(Lane::new(Arc::clone(&context), LaneKey::Shared, None));
        let state = Mutex::new(State::new(&context, &shared_lane, listing));
        Self { context, shared_lane, state }
    }

    /// Moves the block at `address` to `lane`, whose stream is about to free it.
    pub fn adopt(&self, lane: &Arc<Lane>, address: Address) -> Adoption {
        let arena = &mut *self.state.lock();
        let Some(owner) = arena.index.owner(address) else { return Adoption::Unknown };
        let in_graph = owner.graph.as_ref().is_some_and(|graph| !graph.is_released());
        if in_graph || !lane.is_running() || !Arc::ptr_eq(&lane.context, &self.context) {
            return Adoption::NeedsHold;
        }
        arena.lanes.list(lane);
        if !Arc::ptr_eq(&owner, lane) {
            let (from, to) = (&mut *owner.lock(), &mut *lane.lock());
            // A consumer frees neighbour after neighbour. Were they all merged, each would make the whole run look
            // new, and the producer would never see any of it settled.
            let hides_much = |block: Placed| to.heap.sealed_bytes_beside(block.span) >= MIB;
            if from.heap.block_at(address).is_some_and(hides_much) || to.make_room(1).is_err() {
                return Adoption::NeedsHold;
            }
            arena.index.move_block(
                &mut LockedLane::new(&owner, from),
                &mut LockedLane::new(lane, to),
                address,
            );
            to.is_trading = true;
        }
        Adoption::Moved
    }

    /// Takes the block at `address` out of its stream's lane, if it is in one.
    pub fn move_to_shared_lane(&self, address: Address) -> Result<()> {
        let arena = &mut *self.state.lock();
        if let Some(owner) = arena.index.owner(address).filter(|owner| owner.is_running()) {
            let (from, to) = (&mut *owner.lock(), &mut *self.shared_lane.lock());
            to.make_room(1)?;
            arena.index.move_block(
                &mut LockedLane::new(&owner, from),
                &mut LockedLane::new(&self.shared_lane, to),
                address,
            );
        }
        Ok(())
    }

    /// Frees the block at `address`, for reuse by anyone once `hold` is over.
    pub fn free_held(&self, address: Address, hold: Hold) -> Result<Freed> {
        let arena = &mut *self.state.lock();
        if arena.pending.is_due_for_a_look() {
            arena.collect(Effort::Casual);
        }
        let Some(owner) = arena.index.lane_at(address) else { return Ok(Freed::NotFound) };
        let state = &mut *owner.lock();
        let Some(block) = state.heap.block_at(address) else { return Ok(Freed::NotFound) };
        let hold = hold.for_block_of(owner.graph.as_ref());
        let is_settled = owner.graph.is_none() && hold.is_over();
        if !is_settled {
            arena.pending.push(block.span, hold)?;
        }
        state.heap.take_block(address);
        if is_settled {
            state.heap.add_free(block.span, block.zone, Freshness::Settled);
        }
        owner.count_free(state, block.requested);
        Ok(Freed::Done)
    }

    /// Whether `drain` could bring any memory that pending frees do not account for.
    pub fn is_worth_draining(&self) -> bool {
        let could_gain = |lane: &Arc<Lane>| {
            let state = lane.lock();
            let is_settled =
                state.heap.unsealed_bytes() == 0 && state.fences.passed().next() == state.heap.open_epoch();
            // Draining also joins the streams' settled memory, so that whole chunks can go.
            state.heap.free_bytes() > 0 && (lane.is_running() || !is_settled)
        };
        self.state.lock().lanes.with_epochs().iter().any(could_gain) || self.context.has_frees_under_way()
    }

    /// Waits for the device, which settles everything freed so far, fenced or not.
    pub fn drain(&self) -> Result<()> {
        let sealed = self.state.lock().seal_all(&self.context);
        self.context.wait()?;
        sealed.into_iter().for_each(|(lane, epoch)| lane.lock().fences.pass(epoch));
        self.collect(Effort::Thorough)
    }

    pub fn collect(&self, effort: Effort) -> Result<()> {
        let _current = self.context.enter()?;
        self.state.lock().collect(effort);
        Ok(())
    }

    /// Gives back settled memory until `wanted` bytes are gone or none is left, and returns how many went. Slabs go in
    /// the order of `stream` if there is one, and otherwise after a wait for the device.
    pub fn release(&self, wanted: usize, stream: Option<Stream>) -> Result<usize> {
        self.shed(Shedding::of_anything(wanted), stream, Shedding::anywhere)
    }

    /// As `release`, leaving the slabs.
    pub fn release_mappings(&self, wanted: usize) -> Result<usize> {
        self.shed(Shedding::of_mappings(wanted, Span::default()), None, Shedding::anywhere)
    }

    /// Runs `how` under the arena's lock, then frees the slabs that it took.
    pub fn shed(
        &self,
        mut shedding: Shedding,
        stream: Option<Stream>,
        how: impl FnOnce(&mut Shedding, &mut State) -> Result<()>,
    ) -> Result<usize> {
        let _current = self.context.enter()?;
        let _departure = self.context.account.departures.begin();
        let mut result = how(&mut shedding, &mut self.state.lock());
        for (zone, slab) in shedding.slabs.unwrap_or_default() {
            let len = slab.span().len;
            match self.free_slab(slab, stream) {
                Ok(()) => self.context.account.refund(len, 1),
                Err((slab, error)) => {
                    self.restore(zone, slab);
                    result = Err(error);
                }
            }
        }
        result.map(|()| shedding.released)
    }

    fn free_slab(&self, slab: Allocation, stream: Option<Stream>) -> Refusable<Allocation> {
        let left = match stream {
            Some(stream) => self.context.free_on(stream, slab)?,
            None => Some(slab),
        };
        left.map_or(Ok(()), |slab| self.context.driver.free(Memory::Device, slab))
    }

    fn restore(&self, zone: Zone, slab: Allocation) {
        let arena = &mut *self.state.lock();
        let span = arena.chunks.restore_slab(zone, slab);
        let mut state = self.shared_lane.lock();
        let shared = &mut LockedLane::new(&self.shared_lane, &mut state);
        arena.add_new(shared, span);
        shared.count_idle();
    }
}
