//! Looking at a freed block's guards, and its time in the quarantine.
//!
//! The locks here are held across driver calls, and a forked child needs them for CPU memory.

use super::patterns::Painter;
use super::quarantine::{self, Quarantined};
use super::settings::checks;
use super::site::Origin;
use super::trace::{self, Action, Card};
use super::tracker::{self, Record};
use crate::device::{Account, Backend, Context};
use crate::driver::{Kind, Stream};
use crate::error::Result;
use crate::os::fork::{self, Locked};
use crate::pool::{CpuPool, Pool, registry};
use crate::units::Address;
use parking_lot::RwLock;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Held while a block is out of the quarantine, so that a thread short of memory does not overlook it.
static IN_TRANSIT: RwLock<()> = RwLock::new(());

static THREADS_SHORT_OF_MEMORY: AtomicUsize = AtomicUsize::new(0);

/// While one exists, freed blocks go straight back to their pools.
#[must_use]
pub struct Suspension(());

pub fn suspend_quarantine() -> Suspension {
    THREADS_SHORT_OF_MEMORY.fetch_add(1, Relaxed);
    Suspension(())
}

impl Drop for Suspension {
    fn drop(&mut self) {
        THREADS_SHORT_OF_MEMORY.fetch_sub(1, Relaxed);
    }
}

pub(super) fn is_quarantine_open() -> bool {
    THREADS_SHORT_OF_MEMORY.load(Relaxed) == 0
}

fn in_transit() -> impl Sized {
    Locked::new(|| IN_TRANSIT.read())
}

/// False if the memory is gone, with its context or behind the library's back.
pub(super) fn is_intact(record: &Record) -> bool {
    let Some(context) = &record.context else { return true };
    let start = record.whole.start;
    registry::owner(start)
        .is_some_and(|pool| matches!(context.has_ended(), Ok(false)) && pool.is_intact(start))
}

/// Works on a block whose context need not be the caller's, unless the memory is gone.
pub(super) fn if_intact<'a>(record: &'a Record, work: impl FnOnce(&Painter<'a>) -> Result<()>) -> Result<()> {
    match record.context.as_ref().map(|context| context.visit()) {
        Some(None) => Ok(()),
        _visit if is_intact(record) => Painter::with(record, None, work),
        _ => Ok(()),
    }
}

/// Waits for the work that a free is ordered after, then checks the guards, and poisons the block if asked to.
pub(super) fn examine(record: &Record, stream: Option<Stream>, poison: bool) -> Result<()> {
    match (&record.context, stream) {
        (None, _) => {}
        (Some(context), Some(stream)) => context.driver.synchronize_stream(stream)?,
        (Some(_), None) if record.kind == Kind::Pinned => Backend::start()?.wait_everywhere()?,
        (Some(context), None) if record.kind == Kind::Managed => {
            Backend::start()?.wait_as_host_free(context)?
        }
        (Some(context), None) => context.wait()?,
    }
    Painter::with(record, None, |painter| {
        painter.check_guards()?;
        if poison { painter.poison() } else { Ok(()) }
    })
}

/// Puts a poisoned block in the quarantine, and releases what that pushes out.
pub(super) fn quarantine(record: Record, freed_at: Origin) {
    with_account(record.kind, record.context.as_ref(), |account| account.hide(record.span.len, 1));
    let _in_transit = in_transit();
    check_newest();
    put(Quarantined { record, freed_at, checked: false });
    std::iter::from_fn(quarantine::take_surplus).for_each(release);
}

/// Gives the last block to be freed its early check.
pub(super) fn check_newest_quarantined() {
    let _in_transit = in_transit();
    check_newest();
}

pub(super) fn check_all_quarantined() -> Result<()> {
    let _in_transit = in_transit();
    let all = quarantine::take_all();
    let checked = all.iter().try_for_each(check);
    all.into_iter().for_each(put);
    checked
}

/// Gives every quarantined block back to its pool, and returns how many there were.
pub fn release_quarantined() -> usize {
    if checks().is_none() {
        return 0;
    }
    let _alone = Locked::new(|| IN_TRANSIT.write());
    quarantine::take_all().into_iter().map(release).count()
}

/// Gives a block that fills the quarantine alone back to its pool, unread: whoever needs it cannot wait that long.
pub fn release_oversized() {
    if quarantine::has_oversized() {
        let _in_transit = in_transit();
        quarantine::take_oversized().inspect(recycle);
    }
}

fn check(block: &Quarantined) -> Result<()> {
    if_intact(&block.record, |painter| {
        painter.check_poison(&block.freed_at)?;
        painter.check_guards()
    })
}

fn check_newest() {
    if let Some(block) = quarantine::take_unchecked() {
        // An allocation waits for no context that is ending, and the block is checked again when it leaves.
        match block.record.context.as_ref().map(|context| context.try_visit()) {
            Some(None) => {}
            _visit => _ = check(&block),
        }
        put(Quarantined { checked: true, ..block });
    }
}

fn put(block: Quarantined) {
    if let Some(refused) = quarantine::put(block) {
        release(refused);
    }
}

/// The program's free has succeeded already, so there is no one to tell of a failure here.
fn release(block: Quarantined) {
    let _ = check(&block);
    recycle(&block);
}

fn recycle(block: &Quarantined) {
    let _visit = block.record.context.as_ref().map(|context| context.visit());
    let _ = registry::recycle(block.record.whole.start, block.record.kind);
    unhide_quarantined(block);
}

/// The blocks of a context that has ended. What is hidden of them stays so until this is dropped, which should be
/// after the pools have written them off, or it would show in the peak.
pub struct Forgotten {
    live: Vec<Record>,
    quarantined: Vec<Quarantined>,
}

impl Forgotten {
    /// The addresses that the program knows its blocks by.
    pub fn addresses(&self) -> Vec<Address> {
        self.live.iter().map(|record| record.span.start).collect()
    }
}

impl Drop for Forgotten {
    fn drop(&mut self) {
        self.live.iter().for_each(unhide_guards);
        self.quarantined.iter().for_each(unhide_quarantined);
    }
}

/// Takes out the records of a context that has ended.
pub fn forget(context: &Arc<Context>) -> Forgotten {
    let quarantined = quarantine::take_all_of(context).collect();
    let live = tracker::take_all_of(context);
    live.iter().for_each(|record| trace_call(Action::Free, record, None, &Origin::default()));
    Forgotten { live, quarantined }
}

fn unhide_quarantined(Quarantined { record, .. }: &Quarantined) {
    with_account(record.kind, record.context.as_ref(), |account| account.unhide(record.whole.len, 1));
}

pub(super) fn unhide_guards(record: &Record) {
    if record.whole != record.span {
        with_account(record.kind, record.context.as_ref(), |account| {
            account.unhide(record.whole.len - record.span.len, 0)
        });
    }
}

/// Uses the account that counts such blocks. A forked child has none for CUDA's memory.
pub(super) fn with_account<T: Default>(
    kind: Kind,
    context: Option<&Arc<Context>>,
    work: impl FnOnce(&Account) -> T,
) -> T {
    match (kind, context, Backend::started()) {
        (Kind::Cpu, ..) => {
            let _inside = fork::enter();
            work(CpuPool::get().account())
        }
        (Kind::Device, Some(context), Some(_)) => work(&context.account),
        (Kind::Managed, _, Some(backend)) => work(&backend.managed),
        (Kind::Pinned, _, Some(backend)) => work(&backend.pinned),
        _ => T::default(),
    }
}

fn spilled_bytes(record: &Record) -> usize {
    if record.kind != Kind::Device || Backend::started().is_none_or(|backend| backend.spilled.held() == 0) {
        return 0;
    }
    let start = record.span.start;
    registry::owner(start).map_or(0, |pool| pool.spilled_bytes(start).min(record.span.len))
}

/// Writes a row of the trace for a call on `stream`, or a plain one.
pub(super) fn trace_call(action: Action, record: &Record, stream: Option<Stream>, origin: &Origin) {
    let call = match record.kind {
        Kind::Device if stream.is_none() => "plain",
        Kind::Device => "stream",
        Kind::Managed => "managed",
        Kind::Pinned => "pinned",
        Kind::Cpu => "cpu",
    };
    // The quick figure includes other threads' requests that the driver has yet to grant, which would skew a cause.
    let held = with_account(record.kind, record.context.as_ref(), |account| match action {
        Action::Failure(_) => account.statistics().held,
        Action::Allocate | Action::Free => account.held(),
    });
    let card = record
        .context
        .as_ref()
        .filter(|_| record.kind == Kind::Device)
        .map(|context| Card::of(&context.account));
    trace::record(trace::Row {
        action,
        span: record.span,
        stream,
        call,
        device: record.device(),
        held,
        spilled: if action == Action::Allocate { spilled_bytes(record) } else { 0 },
        origin,
        card,
    });
}
