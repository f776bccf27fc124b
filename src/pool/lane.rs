//! One stream's share of the arena, and the warm path.
//!
//! Whatever is free in a lane's heap may be reused at once on that lane's stream, because the stream runs its work
//! in order. Anyone else has to go by the lane's fences.

use super::fences::Fences;
use super::hold::{Hold, Work};
use crate::config::FreeMode;
use crate::device::{Backend, Context, Counters, CountersWriter, Graph, Marker};
use crate::driver::{CaptureId, Stream, StreamId};
use crate::error::Result;
use crate::os::heap;
use crate::os::thread::ThreadId;
use crate::range::{Epoch, Heap};
use crate::sync::{TwoSpeedGuard, TwoSpeedMutex, yield_now};
use crate::units::{Address, MIB};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The most that a stream leaves unfenced once there is another stream to use it.
pub(super) const LARGEST_FENCE_THRESHOLD: usize = 16 * MIB;

/// A stream's first frees are all fenced: many streams are short-lived, and we are not told when one ends.
const YOUNG_FREES: usize = 32;

/// The fence threshold while the arena has seen no other stream.
pub(super) const ONLY_STREAM: usize = usize::MAX;

/// The most that a stream leaves unfenced on account of its own live blocks.
const MOST_WORKING_ROOM: usize = 32 * MIB;

/// One free in this many looks at the clock, to see whether the caps are due for review.
const FREES_PER_CHECK: usize = 32;

/// Whose lane it is. The thread is there for the per-thread stream, whose handle is the same in every thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LaneKey {
    /// No stream's. Any stream may use its free memory at once.
    Shared,
    Running(StreamId),
    /// A handle that may stand for a new stream at any call.
    Anonymous(Stream, Option<ThreadId>),
    Capturing(CaptureId, Stream, Option<ThreadId>),
}

/// How a free went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum LaneFree {
    Done,
    /// Done, and the arena should look at its caps.
    CapsAreDue,
    /// The lane has no such block.
    NotHere,
}

/// How far a stream has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Progress {
    PastEveryFree,
    Busy,
}

#[repr(align(128))]
pub struct Lane {
    pub key: LaneKey,
    pub context: Arc<Context>,
    pub graph: Option<Graph>,
    /// Whether the stream's own order cannot be trusted, because the handle has no id. Then each call waits for
    /// the last free's fence, and each free makes a new one.
    chained: bool,
    /// A free that leaves more unfenced bytes than this records a fence.
    pub(super) fence_threshold: AtomicUsize,
    pub counters: Arc<Counters>,
    state: TwoSpeedMutex<LaneState>,
}

#[derive(Default)]
pub(super) struct LaneState {
    pub heap: Heap,
    pub fences: Fences,
    /// A graph's lane counts in the account's shared counters too, and these are only for the arena.
    counters: CountersWriter,
    /// Whether the account reads `counters`, which it does from the lane's first memory on.
    is_counted: bool,
    /// Whether the arena lists the lane. One that it does not list is empty.
    pub is_listed: bool,
    /// The lane's count of calls at the arena's last search for dormant lanes.
    pub calls_seen: usize,
    /// Whether the lane has had memory or a block from elsewhere since it last had no blocks.
    pub is_trading: bool,
    /// An epoch that a bounded wait gave up on.
    stuck_at: Epoch,
}

impl LaneState {
    /// Makes sure that there is the host memory for `moves` more ranges to come, in the heap and in the arena's index.
    pub fn make_room(&mut self, moves: usize) -> Result<()> {
        heap::check_room()?;
        self.heap.make_room(moves).then_some(()).ok_or_else(heap::shortage)
    }
}

impl Lane {
    pub(super) fn new(context: Arc<Context>, key: LaneKey, graph: Option<Graph>) -> Self {
        let mut state = LaneState::default();
        if key == LaneKey::Shared && !defers_frees() {
            // Its frees have all waited, and its epoch never ends.
            state.fences.pass(state.heap.open_epoch());
        }
        Self {
            key,
            context,
            graph,
            chained: matches!(key, LaneKey::Anonymous(..) | LaneKey::Capturing(..)),
            fence_threshold: AtomicUsize::new(ONLY_STREAM),
            counters: Arc::clone(state.counters.counters()),
            state: TwoSpeedMutex::new(state),
        }
    }

    /// Allocates from what the lane already has.
    #[inline(always)]
    pub fn allocate(&self, bytes: usize, stream: Stream) -> Option<Address> {
        if self.chained {
            return self.allocate_chained(bytes, stream);
        }
        let state = &mut *self.state.lock_briefly();
        let address = state.heap.allocate(bytes)?;
        state.counters.allocated(bytes, state.heap.free_bytes());
        Some(address)
    }

    #[cold]
    fn allocate_chained(&self, bytes: usize, stream: Stream) -> Option<Address> {
        let state = &mut *self.lock();
        self.follow_chain(state, stream).ok()?;
        state.heap.allocate(bytes).inspect(|_| self.count_allocation(state, bytes))
    }

    /// Frees one of the lane's own blocks in the order of its stream. Not for the shared lane, which has no stream.
    #[inline(always)]
    pub fn free(&self, address: Address, stream: Stream) -> Result<LaneFree> {
        debug_assert!(self.key != LaneKey::Shared);
        if self.chained {
            return self.free_chained(address, stream);
        }
        let mut guard = self.state.lock_briefly();
        let state = &mut *guard;
        let Some(requested) = state.heap.free(address) else { return Ok(LaneFree::NotHere) };
        let frees = state.counters.freed(requested, state.heap.free_bytes());
        let wants_fence = wants_fence(state, frees, self.fence_threshold.load(Relaxed));
        let outcome = after_free(state, frees);
        drop(guard);

        if wants_fence {
            self.fence_now(stream);
        }
        Ok(outcome)
    }

    #[cold]
    fn free_chained(&self, address: Address, stream: Stream) -> Result<LaneFree> {
        let state = &mut *self.lock();
        let Some(block) = state.heap.block_at(address) else { return Ok(LaneFree::NotHere) };
        self.fence(state, stream, |state| _ = state.heap.free(address))?;
        let frees = self.count_free(state, block.requested);
        Ok(after_free(state, frees))
    }

    /// The size that the lane's block at `address` was asked for with.
    pub(super) fn size_of(&self, address: Address) -> Option<usize> {
        self.state.lock_briefly().heap.block_at(address).map(|block| block.requested)
    }

    /// Frees a block of the shared lane, once all later work is sure to follow the work that uses it. False if the
    /// lane has no such block.
    pub(super) fn free_ordered(&self, address: Address) -> bool {
        debug_assert!(self.key == LaneKey::Shared);
        let state = &mut *self.state.lock_briefly();
        state.heap.free_and_merge(address).map(|requested| self.count_free(state, requested)).is_some()
    }

    /// What a block from elsewhere has to wait for, if it is freed on this lane's stream now.
    pub(super) fn hold(&self, stream: Stream) -> Hold<'_> {
        let work = match self.key {
            LaneKey::Running(id) => Work::OnStream(&self.context, stream, Some(id)),
            LaneKey::Anonymous(..) => Work::OnStream(&self.context, stream, None),
            LaneKey::Shared | LaneKey::Capturing(..) => Work::Unmarked(&self.context),
        };
        Hold { work, freed_in: self.graph.as_ref(), allocated_in: None }
    }

    /// Whether the lane has a stream that runs its work, as opposed to recording it.
    pub fn is_running(&self) -> bool {
        matches!(self.key, LaneKey::Running(_) | LaneKey::Anonymous(..))
    }

    /// Whether the lane has enough idle memory that some of it might be a whole chunk.
    pub fn could_remap(&self) -> bool {
        self.counters.idle() >= MIB
    }

    /// Waits until the stream is past every free so far.
    pub fn settle(&self, stream: Stream) -> Result<()> {
        self.settle_within(stream, None).map(drop)
    }

    /// As `settle`, for at most `patience`.
    pub(super) fn settle_within(&self, stream: Stream, patience: Option<Duration>) -> Result<Progress> {
        debug_assert!(self.is_running());
        let mut state = self.lock();
        let epoch = state.heap.open_epoch();
        self.fence(&mut state, stream, |_| ())?;
        if patience.is_some() && state.fences.poll(&self.context) < state.stuck_at {
            return Ok(Progress::Busy);
        }
        drop(state);

        // The lane's own events may be recorded again meanwhile, so the wait needs one of its own.
        let marker = Marker::record(&self.context, stream)?;
        match patience.map(|patience| Instant::now() + patience) {
            None => marker.wait()?,
            Some(deadline) => {
                while !marker.is_passed()? {
                    if Instant::now() > deadline {
                        self.lock().stuck_at = epoch;
                        return Ok(Progress::Busy);
                    }
                    std::thread::yield_now();
                }
            }
        }
        self.lock().fences.pass(epoch);
        Ok(Progress::PastEveryFree)
    }

    /// Without its fence the memory is still safe. It just stays with this stream.
    #[cold]
    pub(super) fn fence_now(&self, stream: Stream) {
        let state = &mut *self.lock();
        // The lane may have been retired since the caller looked, and must then take no events.
        if state.is_listed {
            let _ = self.fence(state, stream, |_| ());
        }
    }

    /// Ends the open epoch with a fence. `last` runs just before, once nothing can fail any more.
    #[cold]
    pub(super) fn fence(
        &self,
        state: &mut LaneState,
        stream: Stream,
        last: impl FnOnce(&mut LaneState),
    ) -> Result<()> {
        let _current = self.context.enter()?;
        self.follow_chain(state, stream)?;
        match self.graph {
            None => state.fences.record(&self.context, stream, state.heap.open_epoch())?,
            Some(_) => state.fences.move_latest(&self.context, stream, state.heap.open_epoch())?,
        }
        last(state);
        state.heap.seal();
        Ok(())
    }

    #[cold]
    pub(super) fn follow_chain(&self, state: &LaneState, stream: Stream) -> Result<()> {
        match state.fences.latest() {
            Some((_, event)) if self.chained => {
                let _current = self.context.enter()?;
                self.context.driver.wait_for_event(stream, event)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn lock(&self) -> TwoSpeedGuard<'_, LaneState> {
        self.state.lock()
    }

    /// Locks, unless the holder is stuck, as it can be when its stream's queue is full.
    pub(super) fn try_lock(&self) -> Option<TwoSpeedGuard<'_, LaneState>> {
        const TRIES: usize = 200;
        for _ in 0..TRIES {
            if let Some(state) = self.state.try_lock() {
                return Some(state);
            }
            yield_now();
        }
        None
    }
}

/// Counting, off the warm path. A program can have thousands of graphs, so the account does not list their lanes.
impl Lane {
    /// Prepares for the lane to get memory.
    pub(super) fn start_counting(&self, state: &mut LaneState) {
        if self.graph.is_none() && !std::mem::replace(&mut state.is_counted, true) {
            self.context.account.add_stream(&state.counters);
        }
    }

    /// Takes the lane out of the account. Blocks that it still has count as freed.
    pub(super) fn stop_counting(&self, state: &mut LaneState) {
        let abandoned = state.heap.block_count();
        if std::mem::take(&mut state.is_counted) {
            self.context.account.remove_stream(&mut state.counters, abandoned);
        } else if self.graph.is_some() {
            let live = self.counters.live();
            self.context.account.count_frees(abandoned, live);
            state.counters.lost(live);
        }
    }

    pub(super) fn count_allocation(&self, state: &mut LaneState, bytes: usize) {
        state.counters.allocated(bytes, self.idle(state));
        if self.graph.is_some() {
            self.context.account.count_allocation(bytes);
        }
    }

    /// Returns how many frees there have been.
    pub(super) fn count_free(&self, state: &mut LaneState, bytes: usize) -> usize {
        if self.graph.is_some() {
            self.context.account.count_frees(1, bytes);
        }
        state.counters.freed(bytes, self.idle(state))
    }

    /// Counts a live block that came from another lane.
    pub(super) fn count_arrival(&self, state: &mut LaneState, bytes: usize) {
        state.counters.gained(bytes);
        if self.graph.is_some() {
            self.context.account.add_live(bytes);
        }
    }

    pub(super) fn count_departure(&self, state: &mut LaneState, bytes: usize) {
        state.counters.lost(bytes);
        if self.graph.is_some() {
            self.context.account.remove_live(bytes);
        }
    }

    /// Brings the count up to date after free memory came or went.
    pub(super) fn count_idle(&self, state: &mut LaneState) {
        state.counters.set_idle(self.idle(state));
    }

    /// What a graph's lane has free is the graph's, and so not idle.
    fn idle(&self, state: &LaneState) -> usize {
        if self.graph.is_some() { 0 } else { state.heap.free_bytes() }
    }
}

/// Whether plain frees only order later work, and do not wait. The shared lane then has epochs too: what was freed in
/// it may be reused at once, but not unmapped before the next wait for the device.
pub(super) fn defers_frees() -> bool {
    Backend::started().is_some_and(|backend| backend.free == FreeMode::Deferred)
}

/// Whether the lane's `frees`th free should record an event.
#[inline(always)]
fn wants_fence(state: &mut LaneState, frees: usize, threshold: usize) -> bool {
    let is_young = frees <= YOUNG_FREES;
    if threshold == ONLY_STREAM {
        // It may turn out to be the first of many short-lived ones, and what it leaves would be lost to them all.
        return is_young && has_wound_down(state) && state.heap.unsealed_bytes() > LARGEST_FENCE_THRESHOLD;
    }
    has_surplus(state, threshold) || is_young || has_wound_down(state)
}

/// Whether enough is unfenced to be worth an event. A busy stream's free memory comes and goes with its blocks, and
/// offering that to others would only have the streams take it from each other in turn.
#[inline]
fn has_surplus(state: &LaneState, threshold: usize) -> bool {
    let working_room = (4 * state.counters.counters().live()).min(MOST_WORKING_ROOM);
    state.heap.unsealed_bytes() > threshold.max(working_room)
}

/// Whether the lane got memory from elsewhere and has now stopped using it all. This may be its stream's last call.
#[inline]
fn has_wound_down(state: &mut LaneState) -> bool {
    state.heap.block_count() == 0 && std::mem::take(&mut state.is_trading)
}

#[inline]
fn after_free(state: &LaneState, frees: usize) -> LaneFree {
    if frees.is_multiple_of(FREES_PER_CHECK) || state.counters.counters().is_alarmed() {
        LaneFree::CapsAreDue
    } else {
        LaneFree::Done
    }
}
