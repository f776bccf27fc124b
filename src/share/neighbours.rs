//! The user's other libgpumem processes on a GPU: what they hold, what they would give back, and asking for it.

use super::entries::{self, Member};
use crate::device::Backend;
use crate::driver::{ContextHandle, DeviceId, Driver};
use crate::error::{Result, has_run_out};
use crate::units::MIB;
use gpumem_neighbours::{Asker, Listing, Memory, Neighbour, Question};
use parking_lot::Mutex;
use std::cell::Cell;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// How long a neighbour has to give memory back. It may have to wait for its kernels.
pub const RELEASE_PATIENCE: Duration = Duration::from_secs(5);

/// How long one neighbour is asked alone. The driver frees 32 GiB in 20 ms.
const HEAD_START: Duration = Duration::from_millis(100);

const OFFER_PATIENCE: Duration = Duration::from_secs(1);

/// How often busy neighbours are asked for one request. A round does not count if they gave enough and another took it.
const ROUNDS: usize = 8;

/// Neighbours are asked for this much more than is lacking, for the driver's rounding and page tables.
const MARGIN: usize = 32 * MIB;

/// The least that can be lacking, whatever the driver calls free.
const PAGE: usize = 2 * MIB;

/// Between two looks at a process that is ending.
const PAUSE: Duration = Duration::from_millis(5);

/// How long a process believes that it is alone on a GPU, if the driver's figures agree.
const ALONE_FOR: Duration = Duration::from_millis(100);

static ASKER: LazyLock<Asker> = LazyLock::new(Asker::default);

thread_local! {
    /// The sum of the neighbours' activity when this thread last asked them all.
    static LAST_ACTIVITY: Cell<usize> = const { Cell::new(0) };
}

/// One GPU's processes.
struct Card {
    member: &'static Member,
    memory: Memory,
}

/// What came of asking.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Asked {
    /// So many bytes have come free. A process that is ending may soon free more.
    Gained(usize),
    /// Nothing came, but they have been calling since they were last asked, so a block may be idle a moment later.
    Busy,
    InVain,
    Nobody,
}

/// The neighbours that have an entry for `device`, with the figures that they last posted, the largest holder first.
/// This waits for nobody.
pub fn holders(device: DeviceId) -> Vec<Neighbour> {
    let mut all = Card::of_backend(device).map(|card| card.list().neighbours).unwrap_or_default();
    all.sort_by_key(|neighbour| std::cmp::Reverse(neighbour.figures.map(|now| now.held)));
    all
}

/// What the neighbours would give back. `taken_by_others` is the device's memory that is neither free nor in this
/// process's pools: no neighbour can arrive without changing it.
pub fn offered(device: DeviceId, taken_by_others: usize) -> usize {
    static LAST_ALONE: Mutex<Option<(DeviceId, usize, Instant)>> = Mutex::new(None);
    let still_holds = |(then_device, then_taken, when): (_, _, Instant)| {
        (then_device, then_taken) == (device, taken_by_others) && when.elapsed() < ALONE_FOR
    };
    if LAST_ALONE.lock().is_some_and(still_holds) {
        return 0;
    }
    let Some(card) = Card::of_backend(device) else { return 0 };
    let neighbours = card.list().neighbours;
    *LAST_ALONE.lock() = neighbours.is_empty().then(|| (device, taken_by_others, Instant::now()));
    let answers = ASKER.ask(&card.member.folder, &neighbours, Question::Offer, OFFER_PATIENCE);
    let offers = answers.filter_map(|(_, answer)| answer.ok()).map(|reply| reply.bytes);
    offers.fold(0, usize::saturating_add).min(taken_by_others)
}

/// Asks for all the idle memory on `device`. True if any came, or if asking again may bring some.
pub fn ask_for_all(device: DeviceId) -> bool {
    let asked = Card::of_backend(device).map(|card| card.ask(|| usize::MAX, || false));
    matches!(asked, Some(Asked::Gained(_) | Asked::Busy))
}

/// Repeats `attempt`, which has just given `result`, for as long as it runs out of memory and the neighbours have
/// more. They are first asked for `shortfall` bytes, and then for everything.
///
/// One fruitless round proves nothing: a neighbour may free a block just after its reply, and a third process take the
/// room that was free. The failure is final if the next round shows that nobody made a call meanwhile.
pub fn retry<T>(
    driver: &dyn Driver,
    device: DeviceId,
    shortfall: impl Fn() -> usize,
    mut result: Result<T>,
    mut attempt: impl FnMut() -> Result<T>,
) -> Result<T> {
    let Some(card) = has_run_out(&result).then(|| Card::of(driver, device)).flatten() else { return result };
    let (begun, mut rounds_left, mut lacking) = (Instant::now(), ROUNDS, PAGE);
    for round in 0.. {
        let wanted = || {
            lacking = shortfall().max(lacking);
            if round == 0 { lacking.saturating_add(MARGIN) } else { usize::MAX }
        };
        let asked = card.ask(wanted, || {
            result = attempt();
            !has_run_out(&result)
        });
        // A neighbour with nothing left may just have given it to another process, which took only a part.
        if asked != Asked::Nobody && has_run_out(&result) {
            result = attempt();
        }
        match asked {
            Asked::Nobody => break,
            Asked::InVain if round > 0 => break,
            Asked::Gained(bytes) if bytes >= lacking && begun.elapsed() < RELEASE_PATIENCE => {}
            _ => rounds_left -= 1,
        }
        if rounds_left == 0 || !has_run_out(&result) {
            break;
        }
    }
    result
}

/// As `Driver::primary_context`. A new context takes hundreds of megabytes, which the neighbours may have idle.
pub fn primary_context(driver: &dyn Driver, device: DeviceId) -> Result<ContextHandle> {
    let attempt = || driver.primary_context(device);
    retry(driver, device, || usize::MAX, attempt(), attempt)
}

impl Card {
    fn of_backend(device: DeviceId) -> Option<Self> {
        Self::of(Backend::started()?.driver, device)
    }

    fn of(driver: &dyn Driver, device: DeviceId) -> Option<Self> {
        let memory = Memory::Gpu(driver.uuid(device)?);
        Some(Self { member: entries::member()?, memory })
    }

    fn list(&self) -> Listing {
        self.member.folder.list(|process, memory| memory == self.memory && process != self.member.process)
    }

    /// If this process has lately been the one to give, the memory is passing to and fro. All must hear of that: one
    /// that went on keeping its block would leave the others no clean memory to alternate with.
    fn note_gain(&self, neighbours: &[Neighbour]) {
        let now = Instant::now();
        if let Some(account) = entries::account_of(self.memory).filter(|own| own.turns.are_suspected(now)) {
            account.turns.begin(now);
            ASKER.tell(&self.member.folder, neighbours, Question::TakeTurns);
        }
    }

    /// Stops once what has come `is_enough`. Those who were not asked by then keep their memory, and need not wait for
    /// the driver to clear it when they next want it.
    fn ask(&self, wanted: impl FnOnce() -> usize, mut is_enough: impl FnMut() -> bool) -> Asked {
        let Listing { neighbours, mut one_is_ending, one_has_ended } = self.list();
        if neighbours.is_empty() && !one_is_ending && !one_has_ended {
            return Asked::Nobody;
        }
        let (folder, wanted, begun) = (&self.member.folder, wanted(), Instant::now());
        let question = Question::Release(wanted);
        let answers = if wanted == usize::MAX {
            ASKER.ask(folder, &neighbours, question, RELEASE_PATIENCE)
        } else {
            ASKER.ask_in_turn(folder, &neighbours, question, RELEASE_PATIENCE, HEAD_START)
        };
        let (mut given, mut activity) = (0, 0);
        for reply in answers.filter_map(|(_, answer)| answer.ok()) {
            given = reply.bytes.saturating_add(given);
            activity = reply.activity.wrapping_add(activity);
            if reply.bytes > 0 && is_enough() {
                self.note_gain(&neighbours);
                return Asked::Gained(given);
            }
        }
        if given > 0 {
            self.note_gain(&neighbours);
        }
        // Slow rounds are not worth repeating on a hope.
        let is_busy = LAST_ACTIVITY.replace(activity) != activity && begun.elapsed() < OFFER_PATIENCE;
        let mut asked = if given > 0 || one_has_ended {
            Asked::Gained(given)
        } else if is_busy {
            Asked::Busy
        } else {
            Asked::InVain
        };
        // One that gave no answer may have begun to end since it was listed.
        let now = self.list();
        one_is_ending |= now.one_is_ending || now.one_has_ended;
        let begun = Instant::now();
        while one_is_ending && begun.elapsed() < RELEASE_PATIENCE {
            asked = Asked::Gained(given);
            std::thread::sleep(PAUSE);
            one_is_ending = !is_enough() && self.list().one_is_ending;
        }
        asked
    }
}
