//! What the helper thread does: it answers other processes, and gives back memory that the program has stopped using.

use super::give_back::{Effort, Obstacle, Progress, Reason};
use super::lifecycle;
use super::rest::{self, activity};
use crate::device::{Account, Backend};
use crate::error::has_panicked;
use crate::os::preload;
use crate::share::entries;
use crate::share::neighbours::RELEASE_PATIENCE;
use gpumem_link::gate::Gates;
use gpumem_neighbours::{Call, Listener, Question, Reply, wait_readable};
use std::collections::VecDeque;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How often in `idle_seconds` the thread looks for calls, and the bounds on the time between two looks.
const LOOKS: u32 = 4;
const SHORTEST_SLEEP: Duration = Duration::from_millis(20);
const LONGEST_SLEEP: Duration = Duration::from_secs(1);

/// How long launches are held back, for the work in front of them to end. Only a request is worth more than the least.
const LEAST_HOLD: Duration = Duration::from_millis(10);
const MOST_HOLD: Duration = Duration::from_secs(1);

/// Between two tries for a request, so that the launches that were held back get through.
const BREAK: Duration = Duration::from_millis(2);

/// A request is answered by then, so that the reply arrives before the caller gives up.
const LONGEST_EFFORT: Duration = RELEASE_PATIENCE.saturating_sub(Duration::from_secs(1));

struct Duties {
    backend: &'static Backend,
    gates: Option<&'static Gates>,
    /// It becomes readable when the thread is to stop.
    stop: UnixStream,
    /// The oldest first.
    releases: VecDeque<Release>,
    watches: Vec<Watch>,
    waited_in_vain: Option<VainWait>,
}

/// A request for memory that has yet to be answered.
struct Release {
    call: Call,
    account: Arc<Account>,
    arrival: Instant,
    asked_for: usize,
    wanted: usize,
}

/// What a request has waited for until its last moment. For as long again, no other waits for the same, or an
/// allocation that cannot be served would pay in each of its rounds.
struct VainWait {
    obstacle: Obstacle,
    end: Instant,
}

/// When an account was last used.
struct Watch {
    account: Arc<Account>,
    calls: usize,
    quiet_since: Instant,
    /// What could not go is tried again ever more seldom.
    next_try: Instant,
}

/// The thread's body. Without a listener, it only gives memory back with time.
pub fn run(backend: &'static Backend, mut listener: Option<Listener>, stop: UnixStream) {
    let mut duties = Duties {
        backend,
        gates: preload::gates(),
        stop,
        releases: VecDeque::new(),
        watches: Vec::new(),
        waited_in_vain: None,
    };
    let mut next_look = Instant::now();
    while !duties.must_stop() {
        if Instant::now() >= next_look {
            duties.give_back_unused();
            duties.give_back_spilled();
            entries::post_all();
            let idle_time = backend.pinned.caps().peak_life;
            next_look = Instant::now() + (idle_time / LOOKS).clamp(SHORTEST_SLEEP, LONGEST_SLEEP);
        }
        let sleep = if duties.releases.is_empty() { next_look - Instant::now() } else { BREAK };
        match &mut listener {
            Some(listener) => {
                let mut sleep = sleep;
                while let Some(call) = listener.next(duties.stop.as_fd(), sleep) {
                    duties.take(call);
                    sleep = Duration::ZERO;
                }
            }
            None => _ = wait_readable(&[duties.stop.as_fd()], sleep),
        }
        duties.work_on_releases();
    }
}

impl VainWait {
    fn covers(&self, obstacle: &Obstacle) -> bool {
        self.end.elapsed() < LONGEST_EFFORT
            && match &self.obstacle {
                Obstacle::Work(end) => matches!(end.is_passed(), Ok(false)),
                Obstacle::Program => matches!(obstacle, Obstacle::Program),
            }
    }
}

impl Duties {
    fn must_stop(&self) -> bool {
        has_panicked() || wait_readable(&[self.stop.as_fd()], Duration::ZERO).is_some()
    }

    /// Each kind of request has an arm here. None may wait for the GPU.
    fn take(&mut self, call: Call) {
        let Some(account) = entries::account_of(call.request.memory) else { return };
        match call.request.question {
            Question::Offer => {
                let activity = activity(&account);
                call.reply(Reply {
                    bytes: account.reclaimable(),
                    figures: entries::figures(&account),
                    activity,
                })
            }
            Question::Release(wanted) => {
                let arrival = Instant::now();
                self.releases.push_back(Release { call, account, arrival, asked_for: wanted, wanted });
            }
            Question::TakeTurns => account.turns.begin(Instant::now()),
        }
    }

    /// Answers requests until one has to wait. Each try holds launches back about twice as long as the last.
    fn work_on_releases(&mut self) {
        while let Some(mut release) = self.releases.pop_front() {
            let (hold, last_moment) =
                (release.arrival.elapsed().clamp(LEAST_HOLD, MOST_HOLD), release.arrival + LONGEST_EFFORT);
            let activity = activity(&release.account);
            let effort = Effort {
                backend: self.backend,
                gates: self.gates,
                account: &release.account,
                reason: Reason::Request,
                deadline: last_moment.min(Instant::now() + hold),
                wanted: &mut release.wanted,
                is_still_wanted: &|| release.call.is_awaited() && !self.must_stop(),
            };
            if let Progress::Busy(obstacle) = effort.make()
                && !self.waited_in_vain.as_ref().is_some_and(|wait| wait.covers(&obstacle))
            {
                if Instant::now() < last_moment {
                    return self.releases.push_front(release);
                }
                self.waited_in_vain = Some(VainWait { obstacle, end: Instant::now() });
            }
            entries::post_all();
            let bytes = release.asked_for - release.wanted;
            if bytes > 0 {
                release.account.turns.note_gift(Instant::now());
            }
            release.call.reply(Reply { bytes, figures: entries::figures(&release.account), activity });
        }
    }

    fn give_back_unused(&mut self) {
        let idle_time = self.backend.pinned.caps().peak_life;
        let mut watches = std::mem::take(&mut self.watches);
        for (_, account) in
            self.backend.accounts().filter(|(_, each)| !Arc::ptr_eq(each, &self.backend.spilled))
        {
            let (calls, now) = (activity(account), Instant::now());
            watches.retain(|watch| !Arc::ptr_eq(&watch.account, account) || watch.calls == calls);
            let Some(watch) = watches.iter_mut().find(|watch| Arc::ptr_eq(&watch.account, account)) else {
                watches.push(Watch { account: Arc::clone(account), calls, quiet_since: now, next_try: now });
                continue;
            };
            let quiet_time = now - watch.quiet_since;
            if quiet_time < idle_time || now < watch.next_try {
                continue;
            }
            let effort = Effort {
                backend: self.backend,
                gates: self.gates,
                account,
                reason: Reason::Unused,
                deadline: now + LEAST_HOLD,
                wanted: &mut { usize::MAX },
                is_still_wanted: &|| activity(account) == calls && !self.must_stop(),
            };
            if let Progress::Done = effort.make() {
                watch.next_try = now + quiet_time / 2;
            }
        }
        self.watches = watches;
    }

    /// The spill pools know how long each host chunk has been idle.
    fn give_back_spilled(&self) {
        if self.backend.spilled.held() == 0 {
            return;
        }
        let Some(_permit) = rest::permit(self.backend) else { return };
        let contexts_stay = self.gates.map(|gates| gates.context_ends.close(Instant::now() + LEAST_HOLD));
        if !matches!(contexts_stay, Some(None)) {
            lifecycle::living_pools().iter().for_each(|pools| pools.spill.release_stale());
        }
    }
}
