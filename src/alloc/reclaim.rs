//! The one ladder of things to give up when memory runs out, from the cheapest to the dearest.

use super::lifecycle;
use crate::check;
use crate::device::{Account, Context};
use crate::driver::{Kind, Stream};
use crate::error::{Result, has_run_out};
use crate::pool::{Fit, Lane, Pool, Victims, registry};
use crate::share::mapped::{self, Recall};
use crate::share::neighbours;
use std::sync::Arc;

/// How often everything is given up before a request fails, while other threads keep taking what comes free.
const ROUNDS: usize = 32;

/// Pools whose idle memory is to be given up.
pub struct Donors(Vec<Arc<dyn Pool>>);

/// What ran out.
pub struct Need<'a> {
    pub bytes: usize,
    pub donors: &'a dyn Fn() -> Donors,
    /// The arena lane that the request is for. The arena can remap by itself, so it is emptied last.
    pub lane: Option<(&'a Lane, Stream)>,
}

#[derive(Clone, Copy)]
enum Rung {
    /// Wait for the request's own stream, whose holes can then be remapped.
    OwnStream,
    /// Give up as many cached blocks as are needed, if the driver takes them without waiting for the program's kernels.
    EnoughQuietly,
    /// Give up all of those, since small ones may have left their pages in use.
    AllQuietly,
    /// Give up as much as is needed of what is settled.
    Settled,
    /// Wait for every pending free, and give up as much as is needed.
    Pending,
    /// Wait again, and give up all idle memory.
    Everything,
}

/// Whether to wait for a context that another thread is ending.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Patience {
    None,
    /// If that can give the driver anything.
    ForMemory,
}

/// What came of a rung.
#[derive(PartialEq, Eq)]
enum Gain {
    Some,
    None,
}

/// Climbs until `attempt`, which has just run out of memory, succeeds or fails for another reason. At the top, the
/// result is the last attempt's.
pub fn climb<T>(need: &Need, mut attempt: impl FnMut(Fit) -> Result<T>) -> Result<T> {
    let _no_quarantine = check::suspend_quarantine();
    let donors = (need.donors)();

    for rung in [Rung::OwnStream, Rung::EnoughQuietly, Rung::AllQuietly, Rung::Settled, Rung::Pending] {
        if take_step(rung, need, &donors)? == Gain::Some {
            let result = attempt(Fit::Roomy);
            if !has_run_out(&result) {
                return result;
            }
        }
    }
    // A free counts before the driver has its memory, so the count is read ahead of the step that waits for that.
    let mut frees_before = donors.driver_frees();
    take_step(Rung::Everything, need, &donors)?;
    // This is repeated after each neighbour's reply, since the process's other threads go on freeing meanwhile.
    let mut use_up_own_memory = || {
        let mut rounds_left = ROUNDS;
        loop {
            let mut result = attempt(Fit::Roomy);
            if has_run_out(&result) {
                result = attempt(Fit::Exact);
            }
            rounds_left -= 1;
            if !has_run_out(&result) || rounds_left == 0 {
                return result;
            }
            // A failure is final only if no thread had freed anything that the driver did not have yet.
            let frees = std::mem::replace(&mut frees_before, donors.driver_frees());
            if take_step(Rung::Everything, need, &donors)? == Gain::None && donors.driver_frees() == frees {
                return result;
            }
        }
    };
    let result = use_up_own_memory();
    ask_neighbours(need.bytes, &donors, result, use_up_own_memory)
}

/// The rung above this process's own memory. `result` is that of the last attempt.
fn ask_neighbours<T>(
    bytes: usize,
    donors: &Donors,
    result: Result<T>,
    attempt: impl FnMut() -> Result<T>,
) -> Result<T> {
    let context = donors.0.iter().find(|pool| pool.kind() == Kind::Device).and_then(|pool| pool.context());
    // No neighbour can help with the limit.
    let Some(context) = context.filter(|context| context.account.room(usize::MAX) >= bytes) else {
        return result;
    };
    let shortfall = || {
        let free_bytes = |_visit| context.enter().and_then(|_current| context.driver.free_bytes()).ok();
        bytes.saturating_sub(context.account.room(context.try_visit().and_then(free_bytes).unwrap_or(0)))
    };
    neighbours::retry(context.driver, context.device, shortfall, result, attempt)
}

fn take_step(rung: Rung, need: &Need, donors: &Donors) -> Result<Gain> {
    let release_needed = || {
        let is_spared = |pool: &dyn Pool| {
            let is_lanes =
                |(lane, _): (&Lane, _)| pool.context().is_some_and(|own| Arc::ptr_eq(own, &lane.context));
            !pool.has_whole_blocks() && !pool.is_spill() && need.lane.is_some_and(is_lanes)
        };
        let others = Donors(donors.0.iter().filter(|pool| !is_spared(&***pool)).cloned().collect());
        others.release(need.bytes.max(1), Victims::Largest)
    };
    let gain_if = |gained| if gained { Gain::Some } else { Gain::None };
    match rung {
        Rung::OwnStream => match need.lane.filter(|(lane, _)| lane.is_running() && lane.could_remap()) {
            Some((lane, stream)) => lane.settle(stream).map(|()| Gain::Some),
            None => Ok(Gain::None),
        },
        Rung::EnoughQuietly => Ok(gain_if(donors.make_room_quietly(need.bytes.max(1)) > 0)),
        // Another thread may have made the room, and the later rungs can wait for kernels.
        Rung::AllQuietly => {
            donors.make_room_quietly(usize::MAX);
            Ok(gain_if(donors.0.iter().any(|pool| pool.kind() == Kind::Device)))
        }
        Rung::Settled => Ok(gain_if(release_needed()? > 0)),
        Rung::Pending => {
            check::release_quarantined();
            donors.drain()?;
            release_needed().map(|_| Gain::Some)
        }
        Rung::Everything => {
            let quarantined = check::release_quarantined();
            Ok(gain_if(donors.drain_and_release(|| usize::MAX)? > 0 || quarantined > 0))
        }
    }
}

impl Donors {
    /// The pools that draw on `account`.
    pub fn of(account: &Arc<Account>) -> Self {
        lifecycle::retire_ended();
        Self(registry::of_account(account))
    }

    /// As `of` for a device's account, with the device's idle managed memory too.
    pub fn on_device(account: &Arc<Account>) -> Self {
        lifecycle::retire_ended();
        Self(registry::on_device(account))
    }

    /// The pools whose idle memory may take room on the host: spilled, pinned and managed memory, for any device.
    pub fn on_host() -> Self {
        let pools = lifecycle::living_pools().into_iter().flat_map(|pools| pools.all());
        let mut on_host: Vec<_> = pools.filter(|pool| pool.kind() != Kind::Device).collect();
        // The others need a real free, which holds up launches.
        on_host.sort_by_key(|pool| pool.has_whole_blocks());
        Self(on_host)
    }

    pub fn just(pools: impl IntoIterator<Item = Arc<dyn Pool>>) -> Self {
        Self(pools.into_iter().collect())
    }

    /// Takes back the pending frees that are over. This does not wait.
    pub fn collect(&self) -> Result<()> {
        self.visit_each(Patience::None, |pool| pool.collect())
    }

    /// Waits for every pending free, then gives up as many bytes as `wanted` says, and returns how many went.
    pub fn drain_and_release(&self, wanted: impl FnOnce() -> usize) -> Result<usize> {
        self.drain()?;
        self.release(wanted(), Victims::Oldest)
    }

    /// As `drain_and_release`, for the calls that promise to wait for the device even if nothing is pending.
    pub fn wait_and_release(&self, wanted: impl FnOnce() -> usize) -> Result<usize> {
        self.drain_and_settle(|_| true)?;
        self.release(wanted(), Victims::Oldest)
    }

    /// Grows whenever any thread gives the driver memory of these pools' accounts.
    fn driver_frees(&self) -> usize {
        self.0.iter().map(|pool| pool.account().statistics().driver_frees).sum()
    }

    /// Gives up as many as `wanted` of the bytes that can go without a wait, and returns how many went.
    pub fn release_quietly(&self, wanted: usize) -> Result<usize> {
        mapped::recalling_unmapped(Recall::Awaited, || {
            let (released, result) =
                self.release_each(Patience::None, wanted, |pool, rest| pool.release_quietly(rest));
            result.map(|()| released)
        })
    }

    /// Waits for every pending free, and for the contexts that are ending. With nothing to gain it waits for no kernel,
    /// which may itself be waiting for the caller.
    pub fn drain(&self) -> Result<()> {
        self.drain_and_settle(|pool| pool.is_worth_settling())
    }

    fn drain_and_settle(&self, is_to_settle: impl Fn(&dyn Pool) -> bool) -> Result<()> {
        mapped::recall();
        // A block can be freed on the stream of a context other than its own.
        let mut awaited: Vec<Arc<Context>> = self.0.iter().flat_map(|pool| pool.awaited()).collect();
        awaited.sort_by_key(Arc::as_ptr);
        awaited.dedup_by_key(|context| Arc::as_ptr(context));
        awaited.iter().try_for_each(|context| context.wait_unless_ended())?;
        self.visit_each(Patience::ForMemory, |pool| if is_to_settle(pool) { pool.settle() } else { Ok(()) })?;
        lifecycle::finish_retiring();
        self.collect()
    }

    /// What fails here is left to the later rungs.
    pub fn make_room_quietly(&self, wanted: usize) -> usize {
        self.release_each(Patience::None, wanted, |pool, rest| pool.make_room_quietly(rest)).0
    }

    fn release(&self, wanted: usize, victims: Victims) -> Result<usize> {
        let (released, result) =
            self.release_each(Patience::ForMemory, wanted, |pool, rest| pool.release(rest, victims));
        result.map(|()| released)
    }

    /// Asks each pool for the rest of `wanted`. Returns the bytes that went, also before a failure.
    fn release_each(
        &self,
        patience: Patience,
        wanted: usize,
        release: impl Fn(&dyn Pool, usize) -> Result<usize>,
    ) -> (usize, Result<()>) {
        let mut released = 0;
        let result = self.visit_each(patience, |pool| {
            release(pool, wanted.saturating_sub(released)).map(|bytes| released += bytes)
        });
        (released, result)
    }

    /// Leaves out the pools of a context that cannot be visited.
    fn visit_each(&self, patience: Patience, mut work: impl FnMut(&dyn Pool) -> Result<()>) -> Result<()> {
        self.0.iter().try_for_each(|pool| {
            let is_worth_a_wait = || patience == Patience::ForMemory && pool.account().reclaimable() > 0;
            match pool
                .context()
                .map(|context| if is_worth_a_wait() { context.visit() } else { context.try_visit() })
            {
                Some(None) => Ok(()),
                _visit => work(&**pool),
            }
        })
    }
}
