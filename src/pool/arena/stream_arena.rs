//! The arena, as its callers see it.

use super::index::LockedLane;
use super::search;
use super::shed::Shedding;
use super::state::State;
use super::store::{Adoption, Store};
use super::trim::Trimmer;
use crate::device::{Account, Context, Graph};
use crate::driver::{DeviceId, Kind, Stream};
use crate::error::{Result, fail};
use crate::pool::directory::{Directory, Listing};
use crate::pool::hold::Hold;
use crate::pool::interface::{Block, Family, Freed, Order, Place, Pool, Victims};
use crate::pool::lane::{Lane, LaneFree, LaneKey, defers_frees};
use crate::pool::pending::Effort;
use crate::range::Placed;
use crate::source::ChunkName;
use crate::units::{Address, Span};
use std::sync::{Arc, Weak};
use std::time::Duration;

/// With more streams than this after a sweep, the arena waits for the device so that the next can retire them.
const MOST_STREAMS: usize = 1024;

pub struct Arena {
    store: Store,
    trimmer: Trimmer,
}

impl Arena {
    pub fn new(context: Arc<Context>, directory: &Arc<Directory>) -> Arc<Self> {
        Arc::new_cyclic(|arena: &Weak<Self>| {
            let listing = Listing { directory: Arc::clone(directory), pool: arena.clone() };
            Self { store: Store::new(context, listing), trimmer: Trimmer::new() }
        })
    }

    /// The lane of no stream, whose memory is safe on every stream.
    pub fn shared_lane(&self) -> &Arc<Lane> {
        &self.store.shared_lane
    }

    /// The lane for `key`, made if need be. With too many lanes that cannot be retired, this waits for the device.
    pub fn lane(&self, key: LaneKey, graph: Option<Graph>) -> Result<Arc<Lane>> {
        let mut guard = self.store.state.lock();
        let arena = &mut *guard;
        if let Some(lane) = arena.lanes.find(key) {
            return Ok(lane);
        }
        let lane = Arc::new(Lane::new(Arc::clone(&self.store.context), key, graph));
        let streams_left = if lane.is_running() { arena.lanes.make_way(&mut arena.index) } else { None };
        let are_too_many =
            streams_left.is_some_and(|streams| streams > MOST_STREAMS) && arena.chunks.held() > 0;
        arena.lanes.list(&lane);
        drop(guard);
        if are_too_many {
            self.store.drain()?;
        }
        Ok(lane)
    }

    /// Allocates on `lane`, with memory from wherever it can be had without blocking.
    pub fn allocate(&self, lane: &Arc<Lane>, bytes: usize, stream: Stream) -> Result<Address> {
        if let Some(address) = lane.allocate(bytes, stream) {
            return Ok(address);
        }
        self.search(lane, bytes, |arena| search::allocate(arena, lane, bytes, stream))
    }

    /// The last resort: allocates on `lane` in any hole, whatever the sizes of the blocks around it.
    pub fn squeeze_in(&self, lane: &Arc<Lane>, bytes: usize, stream: Stream) -> Result<Address> {
        self.search(lane, bytes, |arena| search::squeeze_in(arena, lane, bytes, stream))
    }

    fn search(
        &self,
        lane: &Arc<Lane>,
        bytes: usize,
        how: impl FnOnce(&mut State) -> Result<Address>,
    ) -> Result<Address> {
        let context = &self.store.context;
        let _current = context.enter()?;
        let arena = &mut *self.store.state.lock();
        if context.is_known_ended() {
            fail!(InvalidValue, "the stream's context has been reset or destroyed");
        }
        context.account.sample_before(bytes);
        arena.lanes.list(lane);
        arena.collect(Effort::Casual);
        how(arena)
    }

    /// Follows a free in `lane` that found its caps due. The block is free whatever comes of this.
    pub fn trim_after_stream_free(&self, lane: &Lane, stream: Stream) {
        let _ = self.trimmer.after_stream_free(&self.store, lane, stream);
    }

    /// Gives back what the caps do not allow, after another pool's free that may wait for the device.
    pub fn trim_patiently(&self) {
        let _ = self.trimmer.patiently(&self.store, self.store.context.account.is_alarmed());
    }

    /// Makes the next chance review the caps.
    pub fn review_soon(&self) {
        self.trimmer.review_in(Duration::ZERO);
    }

    /// Waits for one stream, and gives back all its idle memory.
    pub fn release_stream(&self, lane: &Lane, stream: Stream) -> Result<usize> {
        lane.settle(stream)?;
        self.store.shed(Shedding::of_anything(usize::MAX), None, |shedding, arena| {
            let own: Vec<_> =
                arena.lanes.running().iter().filter(|other| other.key == lane.key).cloned().collect();
            own.iter()
                .try_for_each(|lane| shedding.in_lane(arena, &mut LockedLane::new(lane, &mut lane.lock())))
        })
    }

    /// Visits every live block, under the arena's locks.
    pub fn for_each_block(&self, mut visit: impl FnMut(Placed)) {
        for lane in self.store.state.lock().lanes.all() {
            lane.lock().heap.blocks().for_each(&mut visit);
        }
    }

    /// The chunks that a live block lies on. `None` if it is not in mapped memory.
    pub fn chunks_under(&self, block: Span) -> Option<Vec<ChunkName>> {
        self.store.state.lock().chunks.under(block)
    }

    /// Lets another device use the memory that the arena has now.
    pub fn open_to(&self, peer: DeviceId) -> Result<()> {
        let _current = self.store.context.enter()?;
        self.store.state.lock().chunks.open_to(peer)
    }

    fn free_on_stream(&self, address: Address, lane: &Arc<Lane>, stream: Stream) -> Result<Freed> {
        let is_own_context = Arc::ptr_eq(&lane.context, &self.store.context);
        if !is_own_context && self.store.context.has_ended()? {
            return Ok(Freed::NotFound);
        }
        // A block that has just been adopted goes to the shared lane if its lane is retired, hence the loop.
        loop {
            if is_own_context && lane.key != LaneKey::Shared {
                let outcome = lane.free(address, stream)?;
                if outcome == LaneFree::CapsAreDue {
                    self.trim_after_stream_free(lane, stream);
                }
                if outcome != LaneFree::NotHere {
                    return Ok(Freed::Done);
                }
            }
            match self.store.adopt(lane, address) {
                Adoption::Moved => {}
                Adoption::Unknown => return Ok(Freed::NotFound),
                Adoption::NeedsHold => {
                    let freed = self.store.free_held(address, lane.hold(stream))?;
                    self.trim_after_stream_free(self.shared_lane(), stream);
                    return Ok(freed);
                }
            }
        }
    }

    /// A plain call's own block is in the shared lane, and its free takes only that lane's lock.
    fn free_after_device(&self, address: Address) -> Result<Freed> {
        let (context, shared) = (&self.store.context, self.shared_lane());
        let plain_size = shared.size_of(address);
        let is_unknown = plain_size.is_none() && self.store.state.lock().index.owner(address).is_none();
        if is_unknown || context.has_ended()? {
            return Ok(Freed::NotFound);
        }
        let Some(len) = plain_size else {
            context.wait()?;
            return self.free_settled(address);
        };
        if defers_frees() { context.order_or_wait() } else { context.wait_to_free(len) }?;
        let freed = if shared.free_ordered(address) { Freed::Done } else { Freed::NotFound };
        self.trim_after_plain_free();
        Ok(freed)
    }

    fn free_settled(&self, address: Address) -> Result<Freed> {
        let freed = self.store.free_held(address, Hold::default())?;
        self.trim_after_plain_free();
        Ok(freed)
    }

    /// The block is free whatever comes of this.
    fn trim_after_plain_free(&self) {
        let _ = self.trimmer.patiently(&self.store, self.store.context.account.is_past_a_cap());
    }
}

impl Pool for Arena {
    fn kind(&self) -> Kind {
        Kind::Device
    }

    fn context(&self) -> Option<&Arc<Context>> {
        Some(&self.store.context)
    }

    fn account(&self) -> &Arc<Account> {
        &self.store.context.account
    }

    fn place(&self, address: Address) -> Place {
        let arena = self.store.state.lock();
        let Some(lane) = arena.index.lane_at(address) else { return Place::Foreign };
        let found = lane.lock().heap.block_around(address).map(|block| block.span.first(block.requested));
        match found {
            Some(span) if span.start == address || span.contains(address) => Place::Live(Block {
                span,
                family: Family::Device,
                resizes: 0,
                is_for_graph: lane.graph.is_some(),
            }),
            _ => Place::Unused,
        }
    }

    fn free(&self, address: Address, family: Family, order: Order) -> Result<Freed> {
        match order {
            _ if family != Family::Device => Ok(Freed::NotFound),
            Order::OnStream(lane, stream) => self.free_on_stream(address, lane, stream),
            Order::AfterDevice => self.free_after_device(address),
            Order::Settled => self.free_settled(address),
        }
    }

    fn has_whole_blocks(&self) -> bool {
        false
    }

    fn leave_warm_path(&self, address: Address) -> Result<()> {
        self.store.move_to_shared_lane(address)
    }

    fn awaited(&self) -> Vec<Arc<Context>> {
        self.store.state.lock().pending.awaited()
    }

    fn is_worth_settling(&self) -> bool {
        self.store.is_worth_draining()
    }

    fn settle(&self) -> Result<()> {
        self.store.drain()
    }

    fn collect(&self) -> Result<()> {
        self.store.collect(Effort::Thorough)
    }

    fn release(&self, wanted: usize, _: Victims) -> Result<usize> {
        self.store.release(wanted, None)
    }

    fn release_quietly(&self, wanted: usize) -> Result<usize> {
        self.store.release_mappings(wanted)
    }

    fn abandon(&self) -> Vec<Address> {
        self.store.state.lock().abandon()
    }
}
