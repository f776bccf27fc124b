//! The wrapper that tracks, guards, poisons and traces every allocation and free, when the options ask for it.

pub mod findings;

use super::{Kind, Runtime, blocks, cpu, exit, hooks, options};
use crate::debug::patterns::Painter;
use crate::debug::quarantine::{self, Resting};
use crate::debug::site::{self, Origin};
use crate::debug::trace::{self, Row};
use crate::debug::tracker::{self, Record};
use crate::debug::{Checks, SETTINGS, files};
use crate::driver::fork::Holding;
use crate::driver::{Stream, records};
use crate::error::{Error, Result};
use crate::log::warn;
use crate::pool::{Account, Context};
use crate::units::{ALIGNMENT, Address, Span};
use parking_lot::RwLock;
use std::sync::Arc;

/// Keeps a block from being freed while `findings::check` reads it.
static EXAMINING: RwLock<()> = RwLock::new(());

/// Held while a resting block is out of the quarantine, so that a thread short of memory does not overlook it.
static IN_TRANSIT: RwLock<()> = RwLock::new(());

/// Held, shared, by threads that are short of memory. Freed blocks do not rest meanwhile.
pub(super) static PRESSED: RwLock<()> = RwLock::new(());

/// What a call is ordered by.
#[derive(Clone, Copy)]
pub(super) enum Order {
    Plain,
    Running(Stream),
    /// The stream takes no work of ours, because of a capture.
    Recording(Stream),
}

impl Order {
    fn stream(self) -> Option<Stream> {
        match self {
            Self::Plain => None,
            Self::Running(stream) | Self::Recording(stream) => Some(stream),
        }
    }
}

/// An allocation, apart from its size.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub kind: Kind,
    pub context: Option<&'a Arc<Context>>,
    pub order: Order,
    /// Whether the block must start its driver allocation, for IPC.
    pub exportable: bool,
    /// Whether the pool clears the block, which poison must not undo.
    pub cleared: bool,
}

/// The checks, or `None` if calls go straight to the pools. The first call fixes the answer.
#[inline]
pub(super) fn settings() -> Option<Checks> {
    SETTINGS.get().copied().unwrap_or_else(configure)
}

#[cold]
fn configure() -> Option<Checks> {
    let options = options::lock();
    let settings = *SETTINGS.get_or_init(|| {
        if options.debug.underruns {
            warn("with GPUMEM_DEBUG=underruns, blocks do not start their allocations: IPC and CUDA-aware MPI would read the wrong bytes");
        }
        let traced = options.trace.0.as_deref().is_some_and(|pattern| trace::open(files::expand(pattern)));
        (traced || options.debug.track).then_some(options.debug)
    });
    let stats = options.stats.0.clone();
    drop(options);
    if settings.is_some() || stats.is_some() {
        exit::arm(stats.as_deref());
    }
    settings
}

/// Every allocation from the pools comes here, unless the warm path serves it.
pub(super) fn allocate(
    request: Request,
    bytes: usize,
    from_pool: impl Fn(usize) -> Result<Address>,
) -> Result<Address> {
    records::check_room()?;
    match settings() {
        None => from_pool(bytes),
        Some(checks) => allocate_checked(checks, request, bytes, &from_pool),
    }
}

fn allocate_checked(
    checks: Checks,
    request: Request,
    bytes: usize,
    from_pool: &dyn Fn(usize) -> Result<Address>,
) -> Result<Address> {
    let origin = Origin::of_this_call(checks.track);
    if checks.poison {
        let _in_transit = Holding::new(IN_TRANSIT.read());
        check_newest_resting();
    }
    let Request { kind, context, order, .. } = request;
    let admit = |record: Record| {
        let (span, whole) = (record.span, record.whole);
        let replaced = tracker::admit(record).inspect_err(|_| _ = free_whole(kind, whole))?;
        if checks.paint() {
            account_for(kind, context).hide(whole.len - bytes, 0);
        }
        replaced.inspect(unhide_guards);
        Ok(span)
    };
    let span = take_painted(checks, request, bytes, &origin, from_pool)
        .and_then(admit)
        .map_err(|error| note_failure(checks, request, bytes, &origin, error))?;
    log_call("allocate", span, kind, context, order, &origin);
    Ok(span.start)
}

/// A block from the pool, with the guards and the poison that the checks ask for.
fn take_painted(
    checks: Checks,
    request: Request,
    bytes: usize,
    origin: &Origin,
    from_pool: &dyn Fn(usize) -> Result<Address>,
) -> Result<Record> {
    let Request { kind, context, order, exportable, cleared } = request;
    let painted = checks.paint() && !matches!(order, Order::Recording(_));
    let guard = if checks.guards && painted { guard_bytes(kind) } else { 0 };
    let front = if exportable && !checks.underruns { 0 } else { guard };
    let len = bytes.saturating_add(front + guard);
    let whole = Span { start: from_pool(len)?, len };

    let (span, stream) = (Span { start: whole.start + front, len: bytes }, order.stream());
    let record =
        Record { span, whole, kind, context: context.cloned(), stream, painted, origin: origin.clone() };
    if painted {
        let paint = |painter: &Painter| {
            painter.paint_guards()?;
            if checks.poison && !cleared { painter.poison() } else { Ok(()) }
        };
        Painter::with(&record, stream, paint).inspect_err(|_| _ = free_whole(kind, whole))?;
    }
    Ok(record)
}

/// Traces a failed allocation, and adds to its error what tracking knows.
fn note_failure(checks: Checks, request: Request, bytes: usize, origin: &Origin, error: Error) -> Error {
    let (Request { kind, context, order, .. }, span) = (request, Span { start: Address(0), len: bytes });
    log_call("allocate failure", span, kind, context, order, origin);
    if checks.track && error.is_out_of_memory() {
        findings::with_owners(error, kind, tracker::device_of(context))
    } else {
        error
    }
}

/// Frees through `to_pool`, which says whether it found the block. So does this.
pub(super) fn free(
    address: Address,
    wanted: fn(Kind) -> bool,
    order: Order,
    to_pool: impl Fn(Address) -> Result<bool>,
) -> Result<bool> {
    match settings() {
        Some(checks) if !hooks::claims(address) => free_checked(checks, address, wanted, order, &to_pool),
        Some(_) => to_pool(address).inspect(|_| site::forget()),
        None => to_pool(address),
    }
}

fn free_checked(
    checks: Checks,
    address: Address,
    wanted: fn(Kind) -> bool,
    order: Order,
    to_pool: &dyn Fn(Address) -> Result<bool>,
) -> Result<bool> {
    // Every block of the pools has a record, so anything else is not theirs to see: it could be a resting block.
    let not_checking = checks.guards.then(|| EXAMINING.read());
    let Some(record) = tracker::take(address, wanted) else { return Ok(false) };
    drop(not_checking);
    let origin = Origin::of_this_call(checks.track);
    // Written first, or another thread could log the address's next allocation ahead of it.
    log_row("free", &record, order, &origin);

    let examined = record.painted && !matches!(order, Order::Recording(_)) && is_intact(&record);
    let rests = examined && checks.poison && !PRESSED.is_locked();
    let outcome = if examined { examine(&record, order, rests) } else { Ok(()) };
    match outcome.and_then(|()| if rests { Ok(true) } else { to_pool(record.whole.start) }) {
        Ok(true) if rests => {
            account_of(&record).hide(record.span.len, 1);
            tracker::remember_free(record.clone(), origin.clone());
            let _in_transit = Holding::new(IN_TRANSIT.read());
            check_newest_resting();
            rest(Resting { record, freed_at: origin, checked: false });
            std::iter::from_fn(quarantine::take_surplus).for_each(release);
            Ok(true)
        }
        Ok(true) => {
            unhide_guards(&record);
            if checks.track {
                tracker::remember_free(record, origin);
            }
            Ok(true)
        }
        // It was freed behind the library's back.
        Ok(false) if !record.context.as_ref().is_some_and(|context| context.is_known_ended()) => {
            unhide_guards(&record);
            Ok(false)
        }
        // It is still live, or about to be buried with its context.
        outcome => {
            log_row("allocate", &record, record.stream.map_or(Order::Plain, Order::Running), &record.origin);
            tracker::insert(record);
            outcome
        }
    }
}

/// One unit of alignment, so that a front guard keeps the block aligned.
fn guard_bytes(kind: Kind) -> usize {
    if kind == Kind::Cpu { cpu::ALIGNMENT } else { ALIGNMENT }
}

/// The record of the block that the pools know as `whole`.
pub(super) fn record_of(whole: Span, kind: Kind) -> Option<Record> {
    [0, guard_bytes(kind)]
        .into_iter()
        .find_map(|front| tracker::get(whole.start + front).filter(|record| record.whole == whole))
}

/// False if the memory is gone, with its context or behind the library's back.
fn is_intact(record: &Record) -> bool {
    let in_context =
        || record.context.as_ref().is_none_or(|context| matches!(context.has_ended(), Ok(false)));
    in_context() && blocks::around(record.whole.start, |entry| entry.is_intact()) != Some(false)
}

/// Waits for the work that a free is ordered after, then checks the guards, and poisons the block if it is to rest.
fn examine(record: &Record, order: Order, poison: bool) -> Result<()> {
    match (&record.context, order.stream()) {
        (None, _) => {}
        (Some(context), Some(stream)) => context.driver.synchronize_stream(stream)?,
        (Some(_), None) if record.kind == Kind::Pinned => Runtime::get()?.wait_everywhere()?,
        (Some(context), None) => context.wait()?,
    }
    Painter::with(record, None, |painter| {
        painter.check_guards().and_then(|()| if poison { painter.poison() } else { Ok(()) })
    })
}

fn check_resting(resting: &Resting) -> Result<()> {
    let check =
        |painter: &Painter| painter.check_poison(&resting.freed_at).and_then(|()| painter.check_guards());
    if is_intact(&resting.record) { Painter::with(&resting.record, None, check) } else { Ok(()) }
}

fn check_newest_resting() {
    if let Some(resting) = quarantine::take_unchecked() {
        let _ = check_resting(&resting);
        rest(Resting { checked: true, ..resting });
    }
}

fn check_all_resting() -> Result<()> {
    let _in_transit = Holding::new(IN_TRANSIT.read());
    let resting = quarantine::take_all();
    let checked = resting.iter().try_for_each(check_resting);
    resting.into_iter().for_each(rest);
    checked
}

fn rest(resting: Resting) {
    quarantine::put(resting).into_iter().for_each(release);
}

/// The program's free has succeeded already, so there is no one to tell of a failure here.
fn release(resting: Resting) {
    let _ = check_resting(&resting);
    let _ = free_whole(resting.record.kind, resting.record.whole);
    unhide_resting(&resting);
}

/// Gives every resting block back to its pool. False if there was none.
pub(super) fn release_resting() -> bool {
    let _alone = Holding::new(IN_TRANSIT.write());
    quarantine::take_all().into_iter().map(release).count() > 0
}

fn free_whole(kind: Kind, whole: Span) -> Result<bool> {
    match kind {
        Kind::Cpu => Ok(cpu::free_to_system(whole.start)),
        Kind::Pinned => Runtime::get()?.free_pinned_to_pool(whole.start),
        Kind::Device | Kind::Managed => Runtime::get()?.free_to_pool(whole.start),
    }
}

/// The blocks of a context that has ended. What is hidden of them stays so until this is dropped, which should be
/// after the pools have written them off, or it would show in the peak.
pub(super) struct Forgotten {
    live: Vec<Record>,
    resting: Vec<Resting>,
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
        self.resting.iter().for_each(unhide_resting);
    }
}

/// Takes out the records of a context that has ended.
pub(super) fn forget(context: &Arc<Context>) -> Forgotten {
    let resting = quarantine::take_all_of(context).collect();
    let live = tracker::take_all_of(context);
    live.iter().for_each(|record| log_row("free", record, Order::Plain, &Origin::default()));
    Forgotten { live, resting }
}

fn unhide_resting(resting: &Resting) {
    account_of(&resting.record).unhide(resting.record.whole.len, 1);
}

fn unhide_guards(record: &Record) {
    if record.whole != record.span {
        account_of(record).unhide(record.whole.len - record.span.len, 0);
    }
}

fn account_of(record: &Record) -> &Account {
    account_for(record.kind, record.context.as_ref())
}

fn account_for(kind: Kind, context: Option<&Arc<Context>>) -> &Account {
    match (kind, context, Runtime::started()) {
        (Kind::Device, Some(context), _) => &context.account,
        (Kind::Managed, _, Some(runtime)) => &runtime.managed,
        (Kind::Pinned, _, Some(runtime)) => &runtime.pinned,
        _ => cpu::account(),
    }
}

fn log_row(action: &'static str, record: &Record, order: Order, origin: &Origin) {
    log_call(action, record.span, record.kind, record.context.as_ref(), order, origin);
}

fn log_call(
    action: &'static str,
    span: Span,
    kind: Kind,
    context: Option<&Arc<Context>>,
    order: Order,
    origin: &Origin,
) {
    let call = match (kind, order) {
        (Kind::Device, Order::Plain) => "plain",
        (Kind::Device, _) => "stream",
        (Kind::Managed, _) => "managed",
        (Kind::Pinned, _) => "pinned",
        (Kind::Cpu, _) => "cpu",
    };
    let (device, held) = (tracker::device_of(context), account_for(kind, context).held());
    trace::record(Row { action, span, stream: order.stream(), call, device, held, origin });
}
