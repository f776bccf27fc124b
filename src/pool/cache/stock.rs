//! The blocks that a cache has from its source, and their moves between being live, pending, shelved and gone.
//!
//! This decides nothing: `BlockCache` does.

use super::shelf::{Choice, Shelves};
use super::sizing::Sizing;
use super::table::{History, Paging, Record, State, Status, Table};
use crate::device::{Account, Context, Graph};
use crate::driver::{Allocation, Stream};
use crate::error::Result;
use crate::pool::directory::Listing;
use crate::pool::hold::Hold;
use crate::pool::pending::{Effort, PendingFrees};
use crate::source::{Presence, Source};
use crate::sync::{Mutex, yield_now};
use crate::units::{Address, Span, aligned};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed, Ordering::SeqCst};

pub(super) struct Stock {
    pub account: Arc<Account>,
    pub source: Box<dyn Source>,
    pub table: Table,
    pub shelves: Shelves,
    pub sizing: Sizing,
    /// False if every call goes to the source, and the cache only keeps count.
    pub keeps_blocks: bool,
    /// `None` for the user's memory, which may lie inside the library's own.
    listing: Option<Listing>,
    pending: Mutex<PendingFrees>,
    pending_count: AtomicUsize,
    /// Idle blocks that must not be used again, and have had no chance yet to go back to the source.
    unusable: Mutex<Vec<Span>>,
    unusable_count: AtomicUsize,
    /// The threads that may have taken an idle block which the source does not have yet.
    evicting: AtomicUsize,
    /// Those of them that wait for no kernel.
    evicting_quietly: AtomicUsize,
    /// What every block counts as.
    held: AtomicUsize,
    /// The requests of the live blocks, each rounded to the alignment.
    demand: AtomicUsize,
}

impl Stock {
    pub fn new(
        context: &Context,
        account: Arc<Account>,
        source: Box<dyn Source>,
        keeps_blocks: bool,
        listing: Option<Listing>,
    ) -> Self {
        let paging = source
            .shared_page_bytes()
            .map(|page_bytes| Paging { page_bytes, kept: context.sentinel_address() });
        Self {
            table: Table::new(Arc::clone(&account), source.packing(), paging),
            shelves: Shelves::new(),
            sizing: Sizing::new(source.packing()),
            keeps_blocks,
            listing,
            pending: Mutex::new(PendingFrees::new(Arc::clone(&account), paging.is_some())),
            pending_count: AtomicUsize::new(0),
            unusable: Mutex::default(),
            unusable_count: AtomicUsize::new(0),
            evicting: AtomicUsize::new(0),
            evicting_quietly: AtomicUsize::new(0),
            held: AtomicUsize::new(0),
            demand: AtomicUsize::new(0),
            account,
            source,
        }
    }

    #[inline]
    pub fn held(&self) -> usize {
        self.held.load(Relaxed)
    }

    #[inline]
    pub fn demand(&self) -> usize {
        self.demand.load(Relaxed)
    }

    #[inline]
    pub fn has_pending(&self) -> bool {
        self.pending_count.load(Relaxed) > 0
    }

    #[inline]
    pub fn has_unusable(&self) -> bool {
        self.unusable_count.load(Relaxed) > 0
    }

    pub fn idle_blocks(&self) -> usize {
        self.shelves.len() + self.pending_count.load(Relaxed) + self.unusable_count.load(Relaxed)
    }

    pub fn awaited(&self) -> Vec<Arc<Context>> {
        self.pending.lock().awaited()
    }

    #[inline]
    pub fn may_reuse(&self, state: &State) -> bool {
        self.keeps_blocks && state.history == History::Plain
    }

    /// Makes a live block of `len` bytes from what `obtain` gives.
    pub fn add(
        &self,
        len: usize,
        state: State,
        obtain: impl FnOnce() -> Result<Allocation>,
    ) -> Result<Address> {
        let (bytes, requested) = (self.table.charge(len, state.is_exact), state.requested);
        let charge = self.account.charge(bytes)?;
        let allocation = obtain()?;
        let start = allocation.span().start;
        self.list(allocation.span());
        charge.commit(1);
        self.account.count_miss();
        self.held.fetch_add(bytes, Relaxed);
        self.count_allocation(len, requested);
        self.table.insert(allocation, state);
        Ok(start)
    }

    /// Makes a block live that has been taken from a shelf. `None` if it has been written off since it was put there.
    #[inline]
    pub fn reuse(&self, block: Span, requested: usize, graph: Option<&Graph>) -> Option<Span> {
        self.table.change(block.start, |state, len| {
            (state.status == Status::Shelved && len == block.len && self.may_reuse(state)).then(|| {
                let resizes = state.resizes.wrapping_add((requested != state.requested).into());
                *state = State { status: Status::Live, resizes, requested, graph: graph.cloned(), ..*state };
            })
        })?;
        self.count_allocation(block.len, requested);
        Some(block)
    }

    /// Ends the life of a block that is being freed, and keeps it for when `hold` is over.
    #[inline]
    pub fn keep(&self, block: &Record, hold: Hold) -> Result<()> {
        if hold.is_over() {
            self.shelve(block.span.start, Status::BeingFreed);
            return Ok(());
        }
        let counted =
            Span { start: block.span.start, len: self.table.charge(block.span.len, block.state.is_exact) };
        let mut pending = self.pending.lock();
        if pending.is_due_for_a_look() {
            pending.collect(Effort::Casual, |block| self.shelve(block.start, Status::Pending));
        }
        let pushed = pending.push(counted, hold);
        self.pending_count.store(pending.len(), Relaxed);
        pushed?;
        if self.table.advance(block.span.start, Status::BeingFreed, Status::Pending).is_some() {
            self.count_free(block.span.len, block.state.requested);
        }
        Ok(())
    }

    /// Shelves the pending frees that are over. A casual look leaves that to another thread that is at it.
    pub fn collect(&self, effort: Effort) {
        let pending =
            if effort == Effort::Casual { self.pending.try_lock() } else { Some(self.pending.lock()) };
        if let Some(mut pending) = pending {
            pending.collect(effort, |block| self.shelve(block.start, Status::Pending));
            self.pending_count.store(pending.len(), Relaxed);
        }
    }

    /// Gives a block that is being freed or evicted to the source: in the order of `stream`, or else at once. Returns
    /// what it counted as. After a failure it is as it was.
    pub fn give_back(&self, start: Address, stream: Option<Stream>) -> Result<usize> {
        let is_leaving = |state: &State| matches!(state.status, Status::BeingFreed | Status::BeingEvicted);
        let Some((allocation, state)) = self.table.remove(start, is_leaving) else { return Ok(0) };
        let span = allocation.span();
        self.unlist(span);

        let left = match stream {
            Some(stream) => self.source.give_back_on(stream, allocation),
            None => Ok(Some(allocation)),
        };
        match left.and_then(|left| left.map_or(Ok(()), |allocation| self.source.give_back(allocation))) {
            Ok(()) => Ok(self.count_departure(span.len, &state, 1)),
            Err((allocation, error)) => {
                self.list(span);
                self.table.insert(allocation, state);
                Err(error)
            }
        }
    }

    /// Gives one idle block to the source, an unusable one for preference. Returns what it counted as, or `None` if
    /// there is none.
    pub fn evict(&self, choice: Choice, stream: Option<Stream>) -> Result<Option<usize>> {
        let _departure = self.account.departures.begin();
        counted_in(&self.evicting, || self.evict_one(choice, stream))
    }

    /// Runs `work`, which waits for no kernel, and has both ways of awaiting evictions wait for it.
    pub fn as_quiet_eviction<T>(&self, work: impl FnOnce() -> T) -> T {
        let _departure = self.account.departures.begin();
        counted_in(&self.evicting, || counted_in(&self.evicting_quietly, work))
    }

    pub fn await_quiet_evictions(&self) {
        while self.evicting_quietly.load(SeqCst) > 0 {
            yield_now();
        }
    }

    /// Waits until the source has the blocks that other threads are evicting. A user's source is not waited for, since
    /// its callback may be the caller.
    pub fn await_evictions(&self) {
        while self.listing.is_some() && self.evicting.load(SeqCst) > 0 {
            yield_now();
        }
    }

    fn evict_one(&self, choice: Choice, stream: Option<Stream>) -> Result<Option<usize>> {
        let Some(block) = self.take_unusable().or_else(|| self.shelves.take_victim(choice)) else {
            return Ok(None);
        };
        let Some(victim) = self.table.advance(block.start, Status::Shelved, Status::BeingEvicted) else {
            return Ok(Some(0));
        };
        // It may have ended with its context a moment ago, and its address be someone else's by now.
        if matches!(self.source.renew(victim.identity), Ok(Presence::Gone)) {
            self.forget(block.start, |state| state.status == Status::BeingEvicted);
            return Ok(Some(0));
        }
        self.give_back(block.start, stream)
            .map(Some)
            .inspect_err(|_| self.shelve(block.start, Status::BeingEvicted))
    }

    /// Forgets the blocks that overlap `span`, which the source no longer has. Returns where the live ones were.
    pub fn write_off(&self, span: Span) -> Vec<Address> {
        let mut live = Vec::new();
        while let Some(start) = self.table.last_overlapping(span) {
            if matches!(self.forget(start, |_| true), Some(Status::Live | Status::BeingFreed)) {
                live.push(start);
            }
        }
        live
    }

    /// Writes off the block at `start` if it is `wanted`, and returns what it was.
    fn forget(&self, start: Address, wanted: impl FnOnce(&State) -> bool) -> Option<Status> {
        let (allocation, state) = self.table.remove(start, wanted)?;
        self.unlist(allocation.span());
        self.count_departure(allocation.span().len, &state, 0);
        Some(state.status)
    }

    /// As `write_off`, for everything.
    pub fn abandon(&self) -> Vec<Address> {
        self.pending.lock().abandon();
        self.pending_count.store(0, Relaxed);
        self.shelves.clear();
        while self.take_unusable().is_some() {}
        self.write_off(Span { start: Address(0), len: usize::MAX })
    }

    #[inline]
    fn shelve(&self, start: Address, from: Status) {
        let Some(block) = self.table.advance(start, from, Status::Shelved) else { return };
        if from == Status::BeingFreed {
            self.count_free(block.span.len, block.state.requested);
        }
        if self.may_reuse(&block.state) {
            self.shelves.put(block.span);
        } else {
            let mut unusable = self.unusable.lock();
            unusable.push(block.span);
            self.unusable_count.store(unusable.len(), Relaxed);
        }
    }

    fn take_unusable(&self) -> Option<Span> {
        let mut unusable = self.has_unusable().then(|| self.unusable.lock())?;
        let block = unusable.pop();
        self.unusable_count.store(unusable.len(), Relaxed);
        block
    }

    fn list(&self, block: Span) {
        match &self.listing {
            Some(listing) => listing.add(block),
            None => drop(self.write_off(block)),
        }
    }

    fn unlist(&self, block: Span) {
        if let Some(listing) = &self.listing {
            listing.remove(block);
        }
    }

    #[inline]
    fn count_allocation(&self, len: usize, requested: usize) {
        self.demand.fetch_add(aligned(requested), Relaxed);
        self.sizing.note_allocation(len, requested);
        self.account.count_allocation(requested);
    }

    #[inline]
    fn count_free(&self, len: usize, requested: usize) {
        self.demand.fetch_sub(aligned(requested), Relaxed);
        self.sizing.note_free(len, requested);
        self.account.count_frees(1, requested);
    }

    /// Counts a block that has left the table for good, through `calls` calls of the source.
    fn count_departure(&self, len: usize, state: &State, calls: usize) -> usize {
        if matches!(state.status, Status::Live | Status::BeingFreed) {
            self.count_free(len, state.requested);
        }
        let bytes = self.table.charge(len, state.is_exact);
        self.held.fetch_sub(bytes, Relaxed);
        self.account.refund(bytes, calls);
        bytes
    }
}

fn counted_in<T>(threads: &AtomicUsize, work: impl FnOnce() -> T) -> T {
    threads.fetch_add(1, SeqCst);
    let result = work();
    threads.fetch_sub(1, SeqCst);
    result
}
