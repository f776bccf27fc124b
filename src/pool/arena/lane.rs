//! One stream's share of the arena, and the warm path.
//!
//! Whatever is free in a lane's heap may be reused at once on that lane's stream, because the stream runs its work
//! in order. Anyone else has to go by the lane's fences.

use super::fences::Fences;
use super::roster::LARGEST_FENCE_THRESHOLD;
use crate::driver::process::ThreadId;
use crate::driver::{CaptureId, Stream, StreamId, records};
use crate::error::Result;
use crate::pool::context::Context;
use crate::pool::gauge::{Gauge, Tally};
use crate::pool::hold::{Graph, Hold, Marker};
use crate::range::{Epoch, Heap};
use crate::sync::{SpinMutex, SpinMutexGuard, yield_now};
use crate::units::{Address, MIB};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A stream's first frees are all fenced: many streams are short-lived, and we are not told when one ends.
const YOUNG_FREES: usize = 32;

/// The fence threshold while the arena has seen no other stream.
const ONLY_STREAM: usize = usize::MAX;

/// The most that a stream leaves unfenced on account of its own live blocks.
const MOST_WORKING_ROOM: usize = 32 * MIB;

/// One free in this many looks at the clock, to see whether the caps are due for review.
const FREES_PER_CHECK: usize = 32;

/// Whose lane it is. The thread is there for the per-thread stream, whose handle is the same in every thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaneKey {
    /// No stream's. All of its free memory is settled.
    Commons,
    Running(StreamId),
    /// A handle that may stand for a new stream at any call.
    Anonymous(Stream, Option<ThreadId>),
    Capturing(CaptureId, Stream, Option<ThreadId>),
}

/// How a free went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Freed {
    Done,
    /// Done, and the caller should let the arena `tend` its caps.
    NeedsTending,
    /// The lane has no such block.
    NotHere,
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
    pub(super) gauge: Arc<Gauge>,
    state: SpinMutex<LaneState>,
}

#[derive(Default)]
pub(super) struct LaneState {
    pub heap: Heap,
    pub fences: Fences,
    pub tally: Tally,
    /// Whether the arena lists the lane. One that it does not list is empty.
    pub enlisted: bool,
    /// The lane's count of calls at the arena's last search for dormant lanes.
    pub calls_seen: usize,
    /// Whether the lane has had memory or a block from elsewhere since it last had no blocks.
    pub is_trading: bool,
    /// An epoch that a bounded wait gave up on.
    stuck_at: Epoch,
}

impl LaneState {
    /// As `Heap::make_room`, for a step that cannot be left out.
    pub fn make_room(&mut self, moves: usize) -> Result<()> {
        self.heap.make_room(moves).then_some(()).ok_or_else(records::shortage)
    }
}

impl Lane {
    pub(super) fn new(context: Arc<Context>, key: LaneKey, graph: Option<Graph>) -> Self {
        let state = LaneState::default();
        Self {
            key,
            context,
            graph,
            chained: matches!(key, LaneKey::Anonymous(..) | LaneKey::Capturing(..)),
            fence_threshold: AtomicUsize::new(ONLY_STREAM),
            gauge: Arc::clone(state.tally.gauge()),
            state: SpinMutex::new(state),
        }
    }

    /// Allocates from what the lane already has.
    #[inline(always)]
    pub fn allocate(&self, bytes: usize, stream: Stream) -> Option<Address> {
        let state = &mut *self.state.lock();
        if self.chained {
            return self.allocate_chained(state, bytes, stream);
        }
        let address = state.heap.allocate(bytes)?;
        state.tally.allocated(bytes, state.heap.free_bytes());
        Some(address)
    }

    #[cold]
    fn allocate_chained(&self, state: &mut LaneState, bytes: usize, stream: Stream) -> Option<Address> {
        self.follow_chain(state, stream).ok()?;
        state.heap.allocate(bytes).inspect(|_| state.tally.allocated(bytes, self.idle(state)))
    }

    /// Frees one of the lane's own blocks in the order of its stream. Not for the commons, which has no stream.
    #[inline(always)]
    pub fn free(&self, address: Address, stream: Stream) -> Result<Freed> {
        debug_assert!(self.key != LaneKey::Commons);
        let state = &mut *self.state.lock();
        if self.chained {
            return self.free_chained(state, address, stream);
        }
        let Some(requested) = state.heap.free(address) else { return Ok(Freed::NotHere) };
        let frees = state.tally.freed(requested, state.heap.free_bytes());

        if wants_fence(state, frees, self.fence_threshold.load(Relaxed)) {
            // Without its fence the memory is still safe. It just stays with this stream.
            let _ = self.fence(state, stream, |_| ());
        }
        Ok(after_free(state, frees))
    }

    #[cold]
    fn free_chained(&self, state: &mut LaneState, address: Address, stream: Stream) -> Result<Freed> {
        let Some(block) = state.heap.block_at(address) else { return Ok(Freed::NotHere) };
        self.fence(state, stream, |heap| _ = heap.free(address))?;
        let frees = state.tally.freed(block.requested, self.idle(state));
        Ok(after_free(state, frees))
    }

    /// What a block from elsewhere has to wait for, if it is freed on this lane's stream now.
    pub fn hold(&self, stream: Stream) -> Result<Hold> {
        match self.is_running() {
            true => Hold::behind(&self.context, stream),
            false => Ok(Hold::unmarked(&self.context, self.graph.as_ref())),
        }
    }

    /// Whether the lane has a stream that runs its work, as opposed to recording it.
    pub fn is_running(&self) -> bool {
        matches!(self.key, LaneKey::Running(_) | LaneKey::Anonymous(..))
    }

    /// Whether the lane has enough idle memory that some of it might be a whole chunk.
    pub fn could_remap(&self) -> bool {
        self.gauge.idle.get() >= MIB
    }

    /// Waits, for at most `patience`, until the stream is past every free so far. False if it is not.
    pub fn settle(&self, stream: Stream, patience: Option<Duration>) -> Result<bool> {
        debug_assert!(self.is_running());
        let mut state = self.lock();
        let epoch = state.heap.open_epoch();
        self.fence(&mut state, stream, |_| ())?;
        if patience.is_some() && state.fences.poll(&self.context) < state.stuck_at {
            return Ok(false);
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
                        return Ok(false);
                    }
                    std::thread::sleep(Duration::from_micros(50));
                }
            }
        }
        self.lock().fences.pass(epoch);
        Ok(true)
    }

    /// Ends the open epoch with a fence. `last` gets the heap just before, once nothing can fail any more.
    #[cold]
    pub(super) fn fence(
        &self,
        state: &mut LaneState,
        stream: Stream,
        last: impl FnOnce(&mut Heap),
    ) -> Result<()> {
        let _current = self.context.enter()?;
        self.follow_chain(state, stream)?;
        match self.graph {
            None => state.fences.record(&self.context, stream, state.heap.open_epoch())?,
            Some(_) => state.fences.move_latest(&self.context, stream, state.heap.open_epoch())?,
        }
        last(&mut state.heap);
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

    /// What a graph's lane has free is the graph's, and so not idle.
    #[inline]
    pub(super) fn idle(&self, state: &LaneState) -> usize {
        if self.graph.is_some() { 0 } else { state.heap.free_bytes() }
    }

    /// Brings the gauge up to date after memory came or went.
    pub(super) fn publish(&self, state: &mut LaneState) {
        state.tally.set_idle(self.idle(state));
    }

    pub(super) fn lock(&self) -> SpinMutexGuard<'_, LaneState> {
        self.state.lock()
    }

    /// Locks, unless the holder is stuck, as it can be when its stream's queue is full.
    pub(super) fn try_lock(&self) -> Option<SpinMutexGuard<'_, LaneState>> {
        const TRIES: usize = 200;
        (0..TRIES).find_map(|_| {
            self.state.try_lock().or_else(|| {
                yield_now();
                None
            })
        })
    }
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
    let working_room = (4 * state.tally.gauge().live.get()).min(MOST_WORKING_ROOM);
    state.heap.unsealed_bytes() > threshold.max(working_room)
}

/// Whether the lane got memory from elsewhere and has now stopped using it all. This may be its stream's last call.
#[inline]
fn has_wound_down(state: &mut LaneState) -> bool {
    state.heap.block_count() == 0 && std::mem::take(&mut state.is_trading)
}

#[inline]
fn after_free(state: &LaneState, frees: usize) -> Freed {
    if frees.is_multiple_of(FREES_PER_CHECK) || state.tally.gauge().is_alarmed() {
        Freed::NeedsTending
    } else {
        Freed::Done
    }
}
