//! This process's entries in the user's folder, by which its neighbours find it.

use crate::device::{Account, Backend};
use crate::driver::DeviceId;
use crate::log::warn;
use crate::os::fork;
use crate::pool::registry;
use crate::units::MIB;
use gpumem_neighbours::{Entry, Figures, Folder, Memory, Process};
use parking_lot::Mutex;
use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// Less idle memory than this is not worth a thread, or a neighbour's wait.
pub const WORTH_GIVING: usize = 16 * MIB;

/// A smaller change of the bytes held is not posted, since small blocks cost the driver no more than a post does.
const NOTABLE_CHANGE: usize = 2 * MIB;

/// `None` once the process has left.
static POSTED: Mutex<Option<Vec<Posted>>> = Mutex::new(Some(Vec::new()));

/// This process, in the folder.
pub struct Member {
    pub folder: Folder,
    pub process: Process,
}

struct Posted {
    account: Arc<Account>,
    memory: Memory,
    /// `None` if it could not be made.
    entry: Option<Entry>,
    held: usize,
}

/// `None` if the folder cannot be used.
pub fn member() -> Option<&'static Member> {
    static MEMBER: OnceLock<Option<Member>> = OnceLock::new();
    let join = || {
        let folder = Folder::open().inspect_err(|error| warn_of_no_channel(error)).ok()?;
        // Listing removes what dead processes have left.
        folder.list(|_, _| true);
        Some(Member { folder, process: Process::starting_now() })
    };
    MEMBER.get_or_init(join).as_ref()
}

pub fn warn_of_no_channel(cause: impl Display) {
    static HAS_WARNED: AtomicBool = AtomicBool::new(false);
    if !HAS_WARNED.swap(true, Relaxed) {
        warn(format_args!("idle memory is not shared with other processes: {cause}"));
    }
}

/// The name that every process has for a device's memory.
pub fn memory_of(backend: &Backend, device: DeviceId) -> Option<Memory> {
    backend.driver.uuid(device).map(Memory::Gpu)
}

/// The account that this process has an entry for. This makes no driver call.
pub fn account_of(memory: Memory) -> Option<Arc<Account>> {
    let posted = POSTED.lock();
    posted.iter().flatten().find(|each| each.memory == memory).map(|each| Arc::clone(&each.account))
}

pub fn figures(account: &Account) -> Figures {
    let now = account.statistics();
    Figures { live: now.live, idle: now.idle, held: now.held }
}

/// Makes an entry for each account that holds memory, and posts the figures of those that have changed much.
pub fn refresh(backend: &Backend) {
    let devices = backend.device_accounts().map(|(device, account)| (Some(device), account));
    for (device, account) in devices.chain([(None, &backend.pinned)]) {
        let is_missing =
            |posted: &Vec<Posted>| !posted.iter().any(|each| Arc::ptr_eq(&each.account, account));
        let lacks_entry = || POSTED.lock().as_ref().is_some_and(is_missing);
        // Joining and asking for the name may wait for the loader, so the lock is not held meanwhile.
        // A device's account may hold nothing while managed blocks fill its card.
        let is_used = |device| account.held() > 0 || (backend.managed.held() > 0 && has_pools(device));
        if lacks_entry()
            && device.map_or(account.held() > 0, is_used)
            && let Some(memory) = device.map_or(Some(Memory::Pinned), |device| memory_of(backend, device))
            && let Some(member) = member()
            && let Some(posted) = POSTED.lock().as_mut().filter(|posted| is_missing(posted))
        {
            let entry = fork::between_forks(|| Entry::create(&member.folder, member.process, memory));
            let entry = entry.inspect_err(|error| warn_of_no_channel(format_args!("no entry: {error}"))).ok();
            posted.push(Posted { account: Arc::clone(account), memory, entry, held: usize::MAX });
        }
    }
    post_where(|each| each.held.abs_diff(each.account.held()) >= NOTABLE_CHANGE);
}

fn has_pools(device: DeviceId) -> bool {
    registry::all().iter().any(|pools| pools.context.device == device)
}

pub fn post_all() {
    post_where(|_| true);
}

fn post_where(is_due: impl Fn(&Posted) -> bool) {
    for each in POSTED.lock().iter_mut().flatten().filter(|each| is_due(each)) {
        let now = figures(&each.account);
        each.held = now.held;
        // Old figures do no harm: whoever needs memory asks for it.
        let _ = each.entry.as_ref().map(|entry| entry.post(now));
    }
}

/// For a process that is ending. If it has been sharing, an entry with much device memory stays behind, so that
/// neighbours wait for the driver to take that back.
pub fn leave(has_been_sharing: bool, patience: Duration) {
    let posted = POSTED.try_lock_for(patience).and_then(|mut posted| posted.take());
    for Posted { account, entry, memory, .. } in posted.into_iter().flatten() {
        let stays = has_been_sharing && memory != Memory::Pinned && account.held() >= WORTH_GIVING;
        if let Some(entry) = entry.filter(|_| !stays) {
            entry.remove();
        }
    }
}
