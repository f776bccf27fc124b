//! The slow path of an allocation: finding memory for a lane that has no fit. Nothing here waits on the host.

use super::lane::{Lane, LaneState};
use super::reclaim::{Slabs, shed};
use super::{Arena, Shared, roster};
use crate::driver::{Stream, records};
use crate::error::{Result, fail, unless_full};
use crate::range::{Epoch, Extent, Freshness, Heap};
use crate::units::{Address, Bytes, MIB, Span, aligned};
use std::sync::Arc;

/// A lane borrows at least this much at a time, so that its next small requests are warm.
const LEAST_LOAN: usize = 2 * MIB;

/// A small request gathers other lanes' extents up to this size.
const LARGEST_PIECE: usize = 64 * MIB;

/// How many extents of another lane are looked at while there is room to grow instead.
const CASUAL_LOOKS: usize = 64;

impl Arena {
    /// Allocates on `lane`, with memory from wherever it can be had without blocking.
    pub fn allocate(&self, lane: &Arc<Lane>, bytes: usize, stream: Stream) -> Result<Address> {
        let _current = self.context.enter()?;
        let shared = &mut *self.shared.lock();
        if self.context.is_known_ended() {
            fail!(InvalidValue, "the stream's context has been reset or destroyed");
        }
        shared.roster.enlist(lane);
        shared.collect();
        let mut serve = |lane: &Arc<Lane>, how: fn(&mut Search) -> Result<Address>| {
            let own = &mut *lane.lock();
            lane.follow_chain(own, stream)?;
            let found = how(&mut Search { shared, lane, own, bytes, stream });
            if found.is_ok() {
                own.tally.allocated(bytes, lane.idle(own));
            }
            own.is_trading = true;
            lane.publish(own);
            found
        };
        if lane.graph.is_none() {
            return serve(lane, |search| search.run());
        }
        // A graph keeps whatever its lane has, so the lane gets just the block, by way of the commons. Only when
        // memory is short is it worth extending what the graph has free.
        lane.lock().make_room(1)?;
        match unless_full(serve(&self.commons, |search| search.run()))? {
            Some(address) => {
                roster::move_block(&mut self.commons.lock(), &mut lane.lock(), address);
                Ok(address)
            }
            None => serve(lane, |search| search.grow(false)),
        }
    }
}

struct Search<'a> {
    shared: &'a mut Shared,
    lane: &'a Arc<Lane>,
    own: &'a mut LaneState,
    bytes: usize,
    stream: Stream,
}

impl Search<'_> {
    /// Tries each source in order of what it costs the program.
    fn run(&mut self) -> Result<Address> {
        if let Some(address) = self.place().or_else(|| self.borrow_pieces()).or_else(|| self.borrow_fit()) {
            return Ok(address);
        }
        if let Some(address) = unless_full(self.grow(false))? {
            return Ok(address);
        }
        gather_edges(self.shared.roster.lanes(), self.lane, self.own, Gather::All);
        if let Some(address) = unless_full(self.grow(true))? {
            return Ok(address);
        }
        self.borrow_busy()?;
        self.grow(true)
    }

    fn place(&mut self) -> Option<Address> {
        if let Some(granule) = self.shared.space.granule_if_short() {
            self.own.heap.pack_for(granule);
        }
        self.own.heap.allocate_thoroughly(self.bytes)
    }

    /// Takes settled extents that are large enough by themselves.
    fn borrow_fit(&mut self) -> Option<Address> {
        let len = aligned(self.bytes);
        for other in lenders(self.shared.roster.lanes(), self.lane, len) {
            let Some(mut state) = other.try_lock() else { continue };
            let passed = state.fences.poll(&other.context);
            let mut wanted = len.max(LEAST_LOAN);
            let loans = state.heap.extents_from(len).take(CASUAL_LOOKS).filter_map(|extent| {
                let part = Some(extent.freed_by(passed).first(wanted)).filter(|part| part.len >= len)?;
                wanted -= part.len;
                Some((extent, part))
            });
            let loans = loans.collect();
            if lend(other, &mut state, loans, &mut self.own.heap, Freshness::Settled) {
                return self.own.heap.allocate_thoroughly(self.bytes);
            }
        }
        None
    }

    /// Takes settled extents that may merge with each other or with new memory. Even a sliver is worth taking, since
    /// one left in another lane keeps its neighbours apart. A far larger extent stays: this lane's next frees beside
    /// it could hide all of it from the others.
    fn borrow_pieces(&mut self) -> Option<Address> {
        let largest = LARGEST_PIECE.max(4 * aligned(self.bytes));
        gather_edges(self.shared.roster.lanes(), self.lane, self.own, Gather::Casually { largest });
        self.place()
    }

    /// Takes memory that other streams may still be using, and makes this stream wait for them on the GPU.
    ///
    /// That ties unrelated streams together, which is why growing comes first.
    fn borrow_busy(&mut self) -> Result<()> {
        if !self.lane.is_running() {
            return Ok(());
        }
        let len = aligned(self.bytes);
        for other in lenders(self.shared.roster.lanes(), self.lane, 1) {
            let mut state = other.lock();
            let Some((fenced, event)) = state.fences.latest() else { continue };
            let useful = |extent: &Extent| extent.at_edge || extent.span.len >= len;
            let loans = parts_freed_by(*fenced, state.heap.extents_from(0).filter(useful));
            if loans.is_empty() {
                continue;
            }
            self.lane.context.driver.wait_for_event(self.stream, event)?;
            self.lane.fence(self.own, self.stream, |heap| {
                lend(other, &mut state, loans, heap, Freshness::Open);
            })?;
            if self.own.heap.extents_from(len).any(|extent| extent.span.len >= len) {
                break;
            }
        }
        Ok(())
    }

    /// Places the block, backing new addresses if need be. With `remap`, idle memory elsewhere pays for them.
    fn grow(&mut self, remap: bool) -> Result<Address> {
        if let Some(address) = self.place() {
            return Ok(address);
        }
        let (context, len) = (&self.lane.context, aligned(self.bytes));
        match self.shared.space.plan(&self.own.heap, len)? {
            None => {
                self.own.make_room(1)?;
                self.own.heap.add_free(self.shared.space.add_slab(len)?, Freshness::Settled);
            }
            Some(window) => {
                let missing = window.missing_bytes();
                let mut room = context.account.room(context.driver.free_bytes()?);
                if remap && room < missing {
                    self.shared.space.note_shortage();
                    room += shed(self.shared, self.lane, self.own, missing - room, window.span, Slabs::Keep)?;
                }
                if room < missing {
                    fail!(OutOfMemory, "{} more are needed and {} can be had", Bytes(missing), Bytes(room));
                }
                self.own.make_room(window.missing.len())?;
                let overshoot_room = if window.missing.len() == 1 { room } else { 0 };
                for span in window.missing {
                    self.own.heap.add_free(self.shared.space.back(span, overshoot_room)?, Freshness::Settled);
                }
            }
        }
        context.account.count_miss();
        self.place().ok_or_else(records::shortage)
    }
}

/// The lanes other than `lane` with at least `len` idle bytes. That leaves out graphs' lanes.
pub(super) fn lenders<'a>(
    lanes: &'a [Arc<Lane>],
    lane: &'a Arc<Lane>,
    len: usize,
) -> impl Iterator<Item = &'a Arc<Lane>> {
    lanes.iter().filter(move |other| !Arc::ptr_eq(other, lane) && other.gauge.idle.get() >= len.max(1))
}

#[derive(Clone, Copy)]
pub(super) enum Gather {
    All,
    /// Without waiting for a lane, and looking at only a few of its extents.
    Casually {
        largest: usize,
    },
}

/// Brings into `own` the settled extents that may continue in another lane, so that they merge.
pub(super) fn gather_edges(lanes: &[Arc<Lane>], lane: &Arc<Lane>, own: &mut LaneState, how: Gather) {
    for other in lenders(lanes, lane, 1) {
        let (state, looks, largest) = match how {
            Gather::All => (Some(other.lock()), usize::MAX, usize::MAX),
            Gather::Casually { largest } => (other.try_lock(), CASUAL_LOOKS, largest),
        };
        let Some(mut state) = state else { continue };
        let passed = state.fences.poll(&other.context);
        let wanted = |extent: &Extent| extent.at_edge && extent.freed_by(passed).len <= largest;
        let loans = parts_freed_by(passed, state.heap.extents_from(0).take(looks).filter(wanted));
        lend(other, &mut state, loans, &mut own.heap, Freshness::Settled);
    }
}

fn parts_freed_by(epoch: Epoch, extents: impl Iterator<Item = Extent>) -> Vec<(Extent, Span)> {
    let parts = extents.map(|extent| (extent, extent.freed_by(epoch)));
    records::collect_some(parts.filter(|(_, part)| part.len > 0))
}

/// Takes parts of extents out of a lane and gives them to `borrower`, while there is host memory. False if none went.
fn lend(
    lane: &Lane,
    state: &mut LaneState,
    loans: Vec<(Extent, Span)>,
    borrower: &mut Heap,
    freshness: Freshness,
) -> bool {
    let before = state.heap.free_bytes();
    for (extent, part) in loans {
        if !state.heap.make_room(1) || !borrower.make_room(1) {
            break;
        }
        state.heap.take_free(&extent, part);
        borrower.add_free(part, freshness);
    }
    lane.publish(state);
    state.heap.free_bytes() < before
}
