//! Giving idle memory back to the driver.

use super::lane::{Lane, LaneState};
use super::space::{Chunk, Space};
use super::supply::{Gather, gather_edges, lenders};
use super::{Arena, Shared};
use crate::driver::{Allocation, Memory, records};
use crate::error::Result;
use crate::pool::context::Context;
use crate::pool::hold::Hold;
use crate::range::{Epoch, Freshness};
use crate::units::{MIB, Span};
use std::sync::Arc;

/// What becomes of idle slabs, which cannot be freed without waiting for the device.
pub(super) enum Slabs<'a> {
    Keep,
    /// They go here, to be freed once the locks are released.
    Take(&'a mut Vec<Allocation>),
}

impl Arena {
    /// Waits for the device, which settles everything freed so far, fenced or not.
    pub fn drain(&self) -> Result<()> {
        let sealed = self.shared.lock().seal_all(&self.context);
        self.context.wait()?;
        sealed.into_iter().for_each(|(lane, epoch)| lane.lock().fences.pass(epoch));
        self.collect()
    }

    /// The contexts that must be waited for before `collect` gets all the idle memory.
    pub fn awaited(&self) -> Vec<Arc<Context>> {
        self.shared.lock().limbo.awaited()
    }

    /// Takes back what graphs and holds have let go of.
    pub fn collect(&self) -> Result<()> {
        let _current = self.context.enter()?;
        self.shared.lock().collect();
        Ok(())
    }

    /// Gives back settled memory until `wanted` bytes are gone or none is left, and returns how many went.
    pub fn release(&self, wanted: usize) -> Result<usize> {
        self.with_slabs(|shared, slabs| self.shed_anywhere(shared, wanted, slabs))
    }

    /// Gives back all the settled memory of one stream.
    pub fn release_lane(&self, lane: &Lane) -> Result<usize> {
        self.with_slabs(|shared, mut slabs| {
            let same_stream = shared.roster.lanes().iter().filter(|other| other.key == lane.key);
            let mut shed = |lane: &Arc<Lane>| {
                shed_lane(&mut shared.space, lane, &mut lane.lock(), usize::MAX, Span::default(), &mut slabs)
            };
            same_stream.map(&mut shed).sum()
        })
    }

    pub(super) fn shed_anywhere(
        &self,
        shared: &mut Shared,
        wanted: usize,
        mut slabs: Slabs,
    ) -> Result<usize> {
        shared.collect();
        let own = &mut *self.commons.lock();
        let mut released = shed(shared, &self.commons, own, wanted, Span::default(), slabs.reborrow())?;
        if released < wanted {
            // What is left may be chunks that lanes have parts of.
            gather_edges(shared.roster.lanes(), &self.commons, own, Gather::All);
            released += shed_lane(
                &mut shared.space,
                &self.commons,
                own,
                wanted - released,
                Span::default(),
                &mut slabs,
            )?;
        }
        shared.space.unreserve_vacant();
        Ok(released)
    }

    /// Runs `work` under the arena's lock, then frees the slabs that it took.
    fn with_slabs(&self, work: impl FnOnce(&mut Shared, Slabs) -> Result<usize>) -> Result<usize> {
        let _current = self.context.enter()?;
        let mut slabs = Vec::new();
        let mut result = work(&mut self.shared.lock(), Slabs::Take(&mut slabs));
        for slab in slabs {
            let len = slab.span().len;
            match self.context.driver.free(Memory::Device, slab) {
                Ok(()) => self.context.account.refund(len, 1),
                Err((slab, error)) => {
                    let shared = &mut *self.shared.lock();
                    shared.roster.bequeath([shared.space.restore_slab(slab)]);
                    result = Err(error);
                }
            }
        }
        result
    }
}

impl Shared {
    /// Ends every stream's epoch before a wait. The large extents go to limbo, or a stream that goes on working
    /// during the wait would stamp them again, and they would never be seen settled.
    fn seal_all(&mut self, context: &Arc<Context>) -> Vec<(Arc<Lane>, Epoch)> {
        let mut sealed = Vec::new();
        for lane in self.roster.lanes().iter().filter(|lane| lane.is_running()) {
            let state = &mut *lane.lock();
            sealed.push((Arc::clone(lane), state.heap.seal()));
            for extent in records::collect_some(state.heap.extents_from(MIB)) {
                if !self.limbo.make_room() {
                    break;
                }
                state.heap.take_free(&extent, extent.span);
                self.limbo.push(extent.span, extent.span.len, Hold::unmarked(context, None));
            }
            lane.publish(state);
        }
        self.limbo_tally.set_idle(self.limbo.idle_bytes());
        sealed
    }
}

impl Slabs<'_> {
    fn reborrow(&mut self) -> Slabs<'_> {
        match self {
            Self::Keep => Slabs::Keep,
            Self::Take(slabs) => Slabs::Take(slabs),
        }
    }
}

/// Gives back settled chunks outside `spared`, from other lanes and then from `lane`, which the caller has locked.
pub(super) fn shed(
    shared: &mut Shared,
    lane: &Arc<Lane>,
    own: &mut LaneState,
    wanted: usize,
    spared: Span,
    mut slabs: Slabs,
) -> Result<usize> {
    let mut released = 0;
    for other in lenders(shared.roster.lanes(), lane, MIB) {
        let left = wanted.saturating_sub(released);
        released += shed_lane(&mut shared.space, other, &mut other.lock(), left, spared, &mut slabs)?;
    }
    Ok(released
        + shed_lane(&mut shared.space, lane, own, wanted.saturating_sub(released), spared, &mut slabs)?)
}

/// Small extents go first, since large ones can serve more requests, and each goes from its high end.
fn shed_lane(
    space: &mut Space,
    lane: &Lane,
    state: &mut LaneState,
    wanted: usize,
    spared: Span,
    slabs: &mut Slabs,
) -> Result<usize> {
    let passed = if wanted > 0 { state.fences.poll(&lane.context) } else { return Ok(0) };
    let mut chunks = Vec::new();
    let mut released = 0;
    for extent in records::collect_some(state.heap.extents_from(MIB)) {
        if !state.heap.make_room(1) {
            break;
        }
        let mut rest = extent.freed_by(passed);
        let mut run: Option<Span> = None;
        while released < wanted
            && let Some((span, chunk)) = space.last_chunk_within(rest)
            && chunks.try_reserve(1).is_ok()
        {
            rest = Span::between(rest.start, span.start);
            if span.overlaps(spared) || matches!((chunk, &slabs), (Chunk::Slab(_), Slabs::Keep)) {
                match run {
                    Some(_) => break,
                    None => continue,
                }
            }
            run = Some(Span::between(span.start, run.map_or(span.end(), Span::end)));
            released += span.len;
            chunks.push(span);
        }
        run.inspect(|&run| state.heap.take_free(&extent, run));
    }

    let mut result = Ok(released);
    for span in chunks {
        match (space.remove(span.start), &mut *slabs) {
            (Ok(slab), Slabs::Take(slabs)) => slabs.extend(slab),
            (Ok(_), Slabs::Keep) => {}
            (Err(error), _) => {
                state.heap.add_free(span, Freshness::Settled);
                result = Err(error);
            }
        }
    }
    lane.publish(state);
    result
}
