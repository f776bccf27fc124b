//! The stream arena: one range of addresses for a context, dealt out to a lane for each stream.
//!
//! A warm call touches only its own [`Lane`]. Everything that involves two lanes, or the driver's memory, happens
//! under the arena's lock, which is taken before any lane's and is never held while waiting for the GPU.

mod fences;
mod lane;
mod reclaim;
mod roster;
mod space;
mod supply;
mod tending;

pub use lane::{Freed, Lane, LaneKey};

use super::caps::RecentPeak;
use super::context::Context;
use super::gauge::Tally;
use super::hold::{Graph, Hold, Limbo};
use crate::driver::{DeviceId, records};
use crate::error::Result;
use crate::range::{Freshness, Placed};
use crate::sync::Mutex;
use crate::units::{Address, MIB, Span};
use roster::Roster;
use space::Space;
use std::sync::Arc;
use std::time::Instant;
use tending::Schedule;

pub struct Arena {
    context: Arc<Context>,
    /// The lane of no stream: it serves plain calls, and inherits from lanes that are retired.
    pub commons: Arc<Lane>,
    schedule: Schedule,
    shared: Mutex<Shared>,
}

struct Shared {
    roster: Roster,
    space: Space,
    limbo: Limbo<Span>,
    limbo_tally: Tally,
    recent: RecentPeak,
}

/// What came of asking for another lane's block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Adoption {
    /// The lane has it now, and can free it as its own.
    Moved,
    /// It cannot join the lane, or should not: use `free_held`.
    NeedsHold,
    Unknown,
}

impl Arena {
    pub fn new(context: Arc<Context>) -> Self {
        let commons = Arc::new(Lane::new(Arc::clone(&context), LaneKey::Commons, None));
        let created = Instant::now();
        let shared = Shared {
            roster: Roster::new(&commons),
            space: Space::new(Arc::clone(&context)),
            limbo: Limbo::default(),
            limbo_tally: Tally::default(),
            recent: RecentPeak::new(created),
        };
        context.account.open(&shared.limbo_tally);
        Self { context, commons, schedule: Schedule::new(created), shared: Mutex::new(shared) }
    }

    /// The lane for `key`, made if need be. With too many lanes that cannot be retired, this waits for the device.
    pub fn lane(&self, key: LaneKey, graph: Option<Graph>) -> Result<Arc<Lane>> {
        let mut shared = self.shared.lock();
        if let Some(lane) = shared.roster.find(key) {
            return Ok(lane);
        }
        let lane = Arc::new(Lane::new(Arc::clone(&self.context), key, graph));
        let too_many = shared.roster.make_way();
        shared.roster.enlist(&lane);
        drop(shared);
        if too_many {
            self.drain()?;
        }
        Ok(lane)
    }

    /// Moves the block at `address` to `lane`, whose stream is about to free it.
    pub fn adopt(&self, lane: &Arc<Lane>, address: Address) -> Adoption {
        let mut shared = self.shared.lock();
        let Some(owner) = shared.owner(address) else { return Adoption::Unknown };
        let in_graph = owner.graph.as_ref().is_some_and(|graph| !graph.is_released());
        if in_graph || !lane.is_running() || !Arc::ptr_eq(&lane.context, &self.context) {
            return Adoption::NeedsHold;
        }
        shared.roster.enlist(lane);
        if !Arc::ptr_eq(&owner, lane) {
            let (from, to) = (&mut *owner.lock(), &mut *lane.lock());
            // A consumer frees neighbour after neighbour. Were they all merged, each would make the whole run look
            // new, and the producer would never see any of it settled.
            let hides_much = |block: Placed| to.heap.sealed_bytes_beside(block.span) >= MIB;
            if from.heap.block_at(address).is_some_and(hides_much) || !to.heap.make_room(1) {
                return Adoption::NeedsHold;
            }
            roster::move_block(from, to, address);
            to.is_trading = true;
        }
        Adoption::Moved
    }

    /// Takes the block at `address` out of its stream's lane, if it is in one.
    pub fn move_to_commons(&self, address: Address) -> Result<()> {
        let mut shared = self.shared.lock();
        if let Some(owner) = shared.owner(address).filter(|owner| owner.is_running()) {
            let (from, to) = (&mut *owner.lock(), &mut *self.commons.lock());
            to.make_room(1)?;
            roster::move_block(from, to, address);
        }
        Ok(())
    }

    /// Visits every live block, under the arena's locks.
    pub fn for_each_block(&self, mut visit: impl FnMut(Placed)) {
        self.shared
            .lock()
            .roster
            .lanes()
            .iter()
            .for_each(|lane| lane.lock().heap.blocks().for_each(&mut visit));
    }

    /// Frees the block at `address`, for reuse by anyone once `hold` is over. False if there is no such block.
    pub fn free_held(&self, address: Address, hold: Hold) -> Result<bool> {
        let shared = &mut *self.shared.lock();
        let Some(owner) = shared.owner(address) else { return Ok(false) };
        let state = &mut *owner.lock();
        let hold = hold.also(owner.graph.as_ref());
        let is_settled = owner.graph.is_none() && hold.is_over();
        if !is_settled && !shared.limbo.make_room() {
            return Err(records::shortage());
        }
        let Some(block) = state.heap.take_block(address) else { return Ok(false) };
        if is_settled {
            state.heap.add_free(block.span, Freshness::Settled);
        } else {
            shared.limbo.push(block.span, block.span.len, hold);
            shared.limbo_tally.set_idle(shared.limbo.idle_bytes());
        }
        state.tally.freed(block.requested, owner.idle(state));
        Ok(true)
    }

    /// The block that starts at `address`.
    pub fn block_at(&self, address: Address) -> Option<Placed> {
        let mut shared = self.shared.lock();
        shared.owner(address)?.lock().heap.block_at(address)
    }

    /// The block that contains `address`. This can take time in proportion to the number of blocks.
    pub fn block_around(&self, address: Address) -> Option<Placed> {
        let shared = self.shared.lock();
        let lanes = shared.space.contains(address).then(|| shared.roster.lanes())?;
        lanes.iter().find_map(|lane| lane.lock().heap.block_around(address))
    }

    /// Lets another device use the memory that the arena has now.
    pub fn open_to(&self, peer: DeviceId) -> Result<()> {
        let _current = self.context.enter()?;
        self.shared.lock().space.open_to(peer)
    }

    /// Whether the arena has memory at `address`, in use or not.
    pub fn contains(&self, address: Address) -> bool {
        self.shared.lock().space.contains(address)
    }

    /// Gives up everything, because the context has ended. Returns where the live blocks were.
    pub fn abandon(&self) -> Vec<Address> {
        let shared = &mut *self.shared.lock();
        shared.limbo = Limbo::default();
        self.context.account.close(&mut shared.limbo_tally, 0);
        let blocks = shared.roster.abandon();
        shared.space.abandon();
        blocks
    }
}

impl Shared {
    fn owner(&mut self, address: Address) -> Option<Arc<Lane>> {
        if self.space.contains(address) { self.roster.owner(address) } else { None }
    }

    /// Moves to the commons whatever graphs and holds have let go of.
    fn collect(&mut self) {
        self.roster.retire_released_graphs();
        if self.limbo.len() > 0 && self.roster.commons().lock().heap.make_room(self.limbo.len()) {
            self.roster.bequeath(self.limbo.take_ready());
        }
        self.limbo_tally.set_idle(self.limbo.idle_bytes());
    }
}
