//! Giving idle memory back to the driver: on request, under pressure, and to stay within the caps.

use super::lane::{Lane, LaneState};
use super::roster::UNFENCED_BUDGET;
use super::space::{Chunk, Space};
use super::supply::{gather_edges, lenders};
use super::{Arena, Shared};
use crate::driver::{Allocation, Memory, Stream};
use crate::error::Result;
use crate::range::Freshness;
use crate::units::{MIB, Span};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// How long a free waits for its own stream when idle memory is over its limit. An endless wait could deadlock
/// with a collective that needs this thread to go on.
const PATIENCE: Duration = Duration::from_secs(1);

/// How often in the life of a recent peak the hold cap is reviewed.
const REVIEWS_PER_PERIOD: u32 = 4;

/// What becomes of idle slabs, which cannot be freed without waiting for the device.
pub(super) enum Slabs<'a> {
    Keep,
    /// They go here, to be freed once the locks are released.
    Take(&'a mut Vec<Allocation>),
}

impl Arena {
    /// Waits for the device, which settles everything freed so far, fenced or not.
    pub fn drain(&self) -> Result<()> {
        let lanes = self.shared.lock().roster.lanes().to_vec();
        let running = lanes.iter().filter(|lane| lane.is_running());
        let sealed: Vec<_> = running.map(|lane| (lane, lane.lock().heap.seal())).collect();
        self.context.wait()?;
        sealed.into_iter().for_each(|(lane, epoch)| lane.lock().fences.pass(epoch));
        self.collect()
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

    /// Keeps the arena within its caps, after a free on `lane` that asked for it.
    pub fn tend(&self, lane: &Lane, stream: Stream) -> Result<()> {
        let (over_limit, over_cap) = self.excess(lane.gauge.is_alarmed());
        if over_limit.max(over_cap) == 0 {
            return Ok(());
        }
        if over_limit > 0 && self.stranded(lane) > UNFENCED_BUDGET {
            self.drain()?;
        }
        let _current = self.context.enter()?;
        let shed = |wanted| self.shed_anywhere(&mut self.shared.lock(), wanted, Slabs::Keep);
        let released = shed(over_limit.max(over_cap))?;
        if released < over_limit && lane.is_running() {
            lane.settle(stream, Some(PATIENCE))?;
            self.release(over_limit - released)?;
        } else if released < over_cap && lane.is_running() {
            // The next review will find it settled.
            lane.fence(&mut lane.lock(), stream, |_| ())?;
        }
        self.context.account.idle_excess();
        Ok(())
    }

    /// As `tend`, for a caller that may wait for the device.
    pub fn tend_patiently(&self) -> Result<()> {
        let account = &self.context.account;
        let (over_limit, over_cap) = self.excess(account.held() > account.idle_limit());
        if over_limit.max(over_cap) > 0 {
            self.drain()?;
            self.release(over_limit.max(over_cap))?;
        }
        Ok(())
    }

    /// The bytes to give back for the device's idle limit and for the arena's hold cap, where a look is due.
    fn excess(&self, alarmed: bool) -> (usize, usize) {
        let (now, account) = (Instant::now(), &self.context.account);
        let clock = (now - self.created).as_micros() as u64;
        let due = clock >= self.next_review.load(Relaxed);
        let over_limit = match if alarmed || due { account.idle_excess() } else { 0 } {
            0 => 0,
            // A little more than needed, or a run of frees would wait and unmap at every one.
            excess => excess + account.idle_limit() / 32,
        };
        if !due {
            return (over_limit, 0);
        }

        let caps = account.caps();
        self.next_review.store(clock + (caps.memory / REVIEWS_PER_PERIOD).as_micros() as u64, Relaxed);
        account.sample();
        let shared = &mut *self.shared.lock();
        let gauges = || shared.roster.lanes().iter().map(|lane| &lane.gauge);
        let high = gauges().map(|gauge| gauge.sampled_high.swap(0, Relaxed)).sum();
        let live = gauges().map(|gauge| gauge.live.get()).sum();
        shared.recent.note(high);
        (over_limit, shared.space.held().saturating_sub(shared.recent.hold_cap(&caps, now, live)))
    }

    /// Makes the next chance review the caps, because they have changed.
    pub fn review_soon(&self) {
        self.next_review.store(0, Relaxed);
    }

    /// The most that any other lane has freed without a fence. Only the first stream can have much.
    fn stranded(&self, lane: &Lane) -> usize {
        let shared = self.shared.lock();
        let others = shared.roster.lanes().iter().filter(|other| other.key != lane.key && other.is_running());
        others.map(|other| other.lock().heap.unsealed_bytes()).max().unwrap_or(0)
    }

    fn shed_anywhere(&self, shared: &mut Shared, wanted: usize, mut slabs: Slabs) -> Result<usize> {
        shared.collect();
        let own = &mut *self.commons.lock();
        let mut released = shed(shared, &self.commons, own, wanted, Span::default(), slabs.reborrow())?;
        if released < wanted {
            // What is left may be chunks that lanes have parts of.
            gather_edges(shared.roster.lanes(), &self.commons, own, 0, usize::MAX);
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
    for extent in state.heap.extents_from(MIB).collect::<Vec<_>>() {
        let mut rest = extent.freed_by(passed);
        let mut run: Option<Span> = None;
        while released < wanted
            && let Some((span, chunk)) = space.last_chunk_within(rest)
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
