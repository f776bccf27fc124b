//! How the helper thread gives idle memory to the driver, at a time when the program has made no call.
//!
//! Settled device memory goes quietly: by unmapping, or by a free in the order of the library's own stream. The rest
//! needs a wait for the context, and pinned or managed memory a real free. That blocks the program's launches until its kernels
//! end, so it would hang a kernel that waits for a later launch. It is safe only while the context is idle and stays
//! so, and only the preload can keep it so.

use super::reclaim::Donors;
use super::{lifecycle, rest};
use crate::check;
use crate::device::{Account, Backend, Context, Graph, Marker, captures};
use crate::error::Result;
use crate::pool::registry;
use crate::units::MIB;
use gpumem_link::gate::Gates;
use std::sync::Arc;
use std::time::Instant;

/// The bytes that go between two looks at whether to go on.
const SLICE: usize = 1024 * MIB;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    /// The program has stopped calling.
    Unused,
    /// Someone has asked, and would otherwise fail.
    Request,
}

pub enum Progress {
    /// All has gone that is wanted and can go.
    Done,
    /// More could go once this is out of the way.
    Busy(Obstacle),
}

pub enum Obstacle {
    /// The GPU's work up to this point.
    Work(Marker),
    /// A call of the program's that has not returned, or a capture.
    Program,
}

/// One try at giving an account's memory back.
pub struct Effort<'a> {
    pub backend: &'a Backend,
    pub gates: Option<&'a Gates>,
    pub account: &'a Arc<Account>,
    pub reason: Reason,
    /// The program's launches are held back no longer than this, for its work to end.
    pub deadline: Instant,
    /// Counts down as memory goes.
    pub wanted: &'a mut usize,
    pub is_still_wanted: &'a dyn Fn() -> bool,
}

impl Effort<'_> {
    /// A broken context has nothing to give, and tells the program so itself.
    pub fn make(mut self) -> Progress {
        let wanted_before = *self.wanted;
        match self.try_to_make().unwrap_or(Progress::Done) {
            // What has gone may be enough. If not, the neighbour asks again.
            Progress::Done if !self.await_departures() && *self.wanted == wanted_before => {
                Progress::Busy(Obstacle::Program)
            }
            progress => progress,
        }
    }

    /// The program's own threads may be giving back the very memory that is asked for. False if they still are.
    fn await_departures(&self) -> bool {
        let are_over = |account: &Account| account.departures.are_over_by(self.deadline);
        self.reason == Reason::Unused
            || *self.wanted == 0
            || !(self.is_still_wanted)()
            || (are_over(self.account) && are_over(&self.backend.managed))
    }

    fn try_to_make(&mut self) -> Result<Progress> {
        // Without the preload the program may be ending a context, so with nothing idle no driver call is made.
        let graphs_may_have_left_some = Graph::count_released() > 0 && self.account.held() > 0;
        if !self.wants_more() && !graphs_may_have_left_some {
            return Ok(Progress::Done);
        }
        let Some(_permit) = rest::permit(self.backend) else { return Ok(Progress::Done) };
        let _contexts_stay = match self.gates.map(|gates| gates.context_ends.close(self.deadline)) {
            Some(None) => return Ok(Progress::Busy(Obstacle::Program)),
            closed => closed,
        };
        let donors = match self.reason {
            Reason::Request => Donors::on_device(self.account),
            Reason::Unused => Donors::of(self.account),
        };
        if graphs_may_have_left_some {
            donors.collect()?;
        }
        self.in_slices(|bytes| donors.release_quietly(bytes))?;
        if !self.wants_more() {
            return Ok(Progress::Done);
        }

        let can_see_idleness = self.backend.driver.can_order_context() && captures::none_can_be_open();
        match self.gates.filter(|_| can_see_idleness) {
            Some(gates) => {
                // Unasked, a program whose work does not end is not held up to find that out, again and again.
                if self.reason == Reason::Unused {
                    let begun = Instant::now();
                    if let Some(obstacle) = self.wait_for_work()? {
                        return Ok(Progress::Busy(obstacle));
                    }
                    self.deadline += begun.elapsed();
                }
                let Some(_no_launches) = gates.launches.close(self.deadline) else {
                    return Ok(Progress::Busy(Obstacle::Program));
                };
                if let Some(obstacle) = self.wait_for_work()? {
                    return Ok(Progress::Busy(obstacle));
                }
                self.release_with_real_frees(&donors)?;
            }
            None if self.reason == Reason::Request => {
                self.release_with_real_frees(&donors)?;
            }
            // Without the preload, and with the promise of no graphs: the wait blocks no other thread. With peers it
            // would be a real free.
            None if can_see_idleness && !self.account.has_peers() && self.wait_for_work()?.is_none() => {
                donors.drain()?;
                self.in_slices(|bytes| donors.release_quietly(bytes))?;
            }
            None => {}
        }
        Ok(Progress::Done)
    }

    fn release_with_real_frees(&mut self, donors: &Donors) -> Result<()> {
        if self.reason == Reason::Request {
            check::release_oversized();
        }
        self.in_slices(|bytes| donors.drain_and_release(|| bytes))
    }

    fn wants_more(&self) -> bool {
        let has_more_if_asked = || self.backend.managed.idle() > 0 || check::has_oversized();
        let has_more = self.account.idle() > 0
            || self.has_queued_evictions()
            || (self.reason == Reason::Request && has_more_if_asked());
        *self.wanted > 0 && has_more && (self.is_still_wanted)()
    }

    fn has_queued_evictions(&self) -> bool {
        let is_accounts = |context: &Context| Arc::ptr_eq(&context.account, self.account);
        registry::all()
            .iter()
            .any(|pools| is_accounts(&pools.context) && pools.context.has_queued_evictions())
    }

    fn in_slices(&mut self, release: impl Fn(usize) -> Result<usize>) -> Result<()> {
        while self.wants_more() {
            match release(SLICE.min(*self.wanted))? {
                0 => break,
                released => *self.wanted = self.wanted.saturating_sub(released),
            }
        }
        Ok(())
    }

    /// In every context, since a free of pinned memory, or of a block that peers can use, waits for them all. Returns
    /// what is still in the way at the deadline.
    fn wait_for_work(&self) -> Result<Option<Obstacle>> {
        for pools in lifecycle::living_pools() {
            let Some(end) = Marker::record_context(&pools.context)? else {
                return Ok(Some(Obstacle::Program));
            };
            if !end.is_passed_by(self.deadline)? {
                return Ok(Some(Obstacle::Work(end)));
            }
        }
        Ok(None)
    }
}
