//! The block cache: whole driver allocations, kept after they are freed.
//!
//! A block is never split, so IPC, MPI and pointer queries see what `cudaMalloc` would have given them.
//! No lock is held across a driver call that can block.

mod shelf;
mod sizing;

use super::account::Account;
use super::caps::RecentPeak;
use super::context::Context;
use super::gauge::Tally;
use super::hold::{Hold, Limbo};
use crate::driver::callbacks::Supplier;
use crate::driver::{Allocation, Memory, Refusable, Stream};
use crate::error::{Result, unless_full};
use crate::sync::{Mutex, MutexGuard};
use crate::units::{Address, Span, aligned};
use shelf::Shelf;
use sizing::Sizes;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long a reading of the device's free memory is trusted. Taking one costs 5 µs.
const READING_LIFE: Duration = Duration::from_millis(20);

/// A block in use.
#[derive(Debug)]
pub struct Block {
    allocation: Allocation,
    requested: usize,
}

impl Block {
    /// The bytes that were asked for.
    pub fn span(&self) -> Span {
        self.allocation.span().first(self.requested)
    }

    /// All of the driver's allocation.
    pub fn extent(&self) -> Span {
        self.allocation.span()
    }
}

/// How closely a new block follows the request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// Rounded up for later reuse, if there is room.
    Roomy,
    /// To the byte: the last thing to try before failing.
    Exact,
}

pub struct BlockCache {
    pub context: Arc<Context>,
    pub account: Arc<Account>,
    pub memory: Memory,
    /// False if every call goes to the driver, and the cache only keeps count.
    pub keeps_blocks: bool,
    /// Where blocks come from, if not from the driver.
    supplier: Option<Arc<dyn Supplier>>,
    state: Mutex<State>,
}

struct State {
    shelf: Shelf,
    limbo: Limbo<Allocation>,
    tally: Tally,
    /// Everything from the driver: in use, on the shelf or in limbo.
    held: usize,
    blocks_in_use: usize,
    /// The requests of the blocks in use, each rounded to the alignment.
    demand: usize,
    /// What the blocks in use take beyond the driver's own rounding.
    waste: usize,
    recent: RecentPeak,
    frees_by_size: BTreeMap<usize, u32>,
    /// How much memory the library could get in all, and when that was found out.
    obtainable: Option<(usize, Instant)>,
}

impl State {
    fn new() -> Self {
        Self {
            shelf: Shelf::default(),
            limbo: Limbo::default(),
            tally: Tally::default(),
            held: 0,
            blocks_in_use: 0,
            demand: 0,
            waste: 0,
            recent: RecentPeak::new(Instant::now()),
            frees_by_size: BTreeMap::new(),
            obtainable: None,
        }
    }

    fn idle(&self) -> usize {
        self.shelf.bytes() + self.limbo.idle_bytes()
    }

    fn publish(&mut self) {
        self.tally.set_idle(self.idle());
    }

    fn collect(&mut self) {
        self.limbo.take_ready().into_iter().for_each(|allocation| self.shelf.put(allocation));
        self.publish();
    }
}

impl BlockCache {
    pub fn new(context: Arc<Context>, account: Arc<Account>, memory: Memory, keeps_blocks: bool) -> Self {
        let state = State::new();
        account.open(&state.tally);
        Self { context, account, memory, keeps_blocks, supplier: None, state: Mutex::new(state) }
    }

    /// A cache of the user's blocks. They are sized as pinned ones are, with the least rounding.
    pub fn over(supplier: Arc<dyn Supplier>, context: Arc<Context>, account: Arc<Account>) -> Self {
        Self { supplier: Some(supplier), ..Self::new(context, account, Memory::AnyPinned, true) }
    }

    /// Serves a request from the shelf or the driver. The context must be current.
    pub fn allocate(&self, requested: usize, fit: Fit) -> Result<Block> {
        let exact = requested.max(1);
        let new_block = |len| self.acquire(requested, len, || self.obtain(len));
        if !self.keeps_blocks {
            self.release(usize::MAX)?;
            return self.allocate_new(requested);
        }

        let mut state = self.lock();
        let sizes = Sizes::new(self.memory, requested, self.allowed_waste(&mut state)?)
            .stepped(self.account.caps().size_step);
        let shelved = state.shelf.take_smallest(exact, sizes.largest).or_else(|| {
            state.collect();
            state.shelf.take_smallest(exact, sizes.largest)
        });
        if let Some(allocation) = shelved {
            return Ok(self.issue(&mut state, Block { allocation, requested }));
        }
        let excess = self.excess(&mut state, aligned(requested), sizes.roomy);
        drop(state);

        self.release(excess)?;
        match fit {
            Fit::Exact => self.allocate_new(requested),
            Fit::Roomy => match unless_full(new_block(sizes.roomy))? {
                Some(block) => Ok(block),
                None => new_block(sizes.footprint),
            },
        }
    }

    /// A new block of exactly the size requested. The context must be current.
    pub fn allocate_new(&self, requested: usize) -> Result<Block> {
        self.acquire(requested, requested.max(1), || self.obtain(requested.max(1)))
    }

    /// Counts a free of this size, and tells whether the size has been freed often enough to be worth keeping.
    pub fn wants(&self, block: &Block) -> bool {
        const SIZES_REMEMBERED: usize = 1 << 16;
        let threshold = self.account.caps().cache_after;
        threshold == 0 || {
            let counts = &mut self.state.lock().frees_by_size;
            if counts.len() == SIZES_REMEMBERED {
                counts.clear();
            }
            let count = counts.entry(block.extent().len).or_default();
            *count = count.saturating_add(1);
            *count > threshold
        }
    }

    pub fn idle_blocks(&self) -> usize {
        let state = self.state.lock();
        state.shelf.sizes().len() + state.limbo.len()
    }

    pub fn idle_sizes(&self) -> Vec<usize> {
        let state = self.state.lock();
        state.shelf.sizes().chain(state.limbo.iter().map(|allocation| allocation.span().len)).collect()
    }

    /// A block from the driver's own stream-ordered allocator. The context must be current.
    pub fn allocate_on(&self, stream: Stream, requested: usize) -> Result<Block> {
        self.acquire(requested, requested.max(1), || {
            self.context.driver.allocate_on(stream, requested.max(1))
        })
    }

    /// Takes back a block, to be reused once `hold` is over. This never blocks: `enforce_caps` does.
    pub fn take_back(&self, block: Block, hold: Hold) {
        let mut state = self.lock();
        let (len, requested) = (block.allocation.span().len, block.requested);
        match hold.is_over() {
            true => state.shelf.put(block.allocation),
            false => state.limbo.push(block.allocation, len, hold),
        }
        self.retire(&mut state, len, requested);
    }

    /// Gives a block straight to the driver: in the order of `stream`, or else after the driver's own wait.
    pub fn discard(&self, block: Block, stream: Option<Stream>) -> Refusable<Block> {
        let Block { allocation, requested } = block;
        let len = allocation.span().len;
        self.give_back(allocation, stream)
            .map_err(|(allocation, error)| (Block { allocation, requested }, error))?;
        self.retire(&mut self.lock(), len, requested);
        Ok(())
    }

    /// False if the block has been freed behind the library's back, or has ended with its context.
    pub fn is_intact(&self, block: &Block) -> Result<bool> {
        Ok(self.context.driver.is_intact(&block.allocation)? && !self.context.is_known_ended())
    }

    /// Forgets a block that someone else has freed.
    pub fn write_off(&self, block: Block) {
        let (mut state, len) = (self.lock(), block.extent().len);
        state.held -= len;
        self.retire(&mut state, len, block.requested);
        self.account.refund(len, 0);
    }

    /// Whether `address` is in a block that has been freed and is still held.
    pub fn is_idle(&self, address: Address) -> bool {
        let state = self.state.lock();
        state.shelf.contains(address)
            || state.limbo.iter().any(|allocation| allocation.span().contains(address))
    }

    /// Evicts what the caps do not allow. Each eviction waits for the device.
    pub fn enforce_caps(&self) -> Result<()> {
        let over_hold_cap =
            if self.keeps_blocks { self.excess(&mut self.state.lock(), 0, 0) } else { usize::MAX };
        let over_idle_limit = if self.account.is_past_a_cap() { self.account.idle_excess() } else { 0 };
        self.release(over_hold_cap.max(over_idle_limit)).map(drop)
    }

    /// Frees the oldest idle blocks until `wanted` bytes are gone or none is left, and returns how many went.
    pub fn release(&self, wanted: usize) -> Result<usize> {
        if wanted > 0 {
            self.collect();
        }
        let mut released = 0;
        while released < wanted {
            let mut state = self.state.lock();
            let Some(allocation) = state.shelf.take_oldest() else { break };
            state.publish();
            drop(state);

            released += allocation.span().len;
            if let Err((allocation, error)) = self.give_back(allocation, None) {
                let mut state = self.state.lock();
                state.shelf.put(allocation);
                state.publish();
                return Err(error);
            }
        }
        Ok(released)
    }

    /// Shelves the blocks whose holds are over.
    pub fn collect(&self) {
        self.lock().collect();
    }

    /// The contexts that must be waited for before `collect` gets all the idle blocks.
    pub fn awaited(&self) -> Vec<Arc<Context>> {
        self.state.lock().limbo.awaited()
    }

    /// Writes everything off, because the context has ended and took the memory with it.
    pub fn abandon(&self) {
        let mut state = std::mem::replace(&mut *self.state.lock(), State::new());
        self.account.close(&mut state.tally, state.blocks_in_use);
        self.account.refund(state.held, 0);
    }

    /// Locks for a change of the counts. Sampling first is what keeps the account's peaks exact.
    fn lock(&self) -> MutexGuard<'_, State> {
        self.account.sample();
        self.state.lock()
    }

    fn acquire(
        &self,
        requested: usize,
        len: usize,
        from_driver: impl FnOnce() -> Result<Allocation>,
    ) -> Result<Block> {
        let charge = self.account.charge(len)?;
        let allocation = from_driver()?;
        charge.commit(1);
        self.account.count_miss();
        let mut state = self.lock();
        state.held += len;
        Ok(self.issue(&mut state, Block { allocation, requested }))
    }

    fn obtain(&self, len: usize) -> Result<Allocation> {
        match &self.supplier {
            Some(supplier) => supplier.supply(len),
            None => self.context.driver.allocate(self.memory, len),
        }
    }

    fn give_back(&self, allocation: Allocation, stream: Option<Stream>) -> Refusable<Allocation> {
        let len = allocation.span().len;
        let free = |allocation| match self.context.enter() {
            Ok(_current) => self.context.driver.free(self.memory, allocation),
            Err(error) => Err((allocation, error)),
        };
        match (&self.supplier, stream) {
            (Some(supplier), _) => supplier.take_back(allocation)?,
            // Not in the block's context, where a default stream's handle could mean another stream.
            (None, Some(stream)) => self.context.driver.free_on(stream, allocation)?.map_or(Ok(()), free)?,
            (None, None) => free(allocation)?,
        }
        self.state.lock().held -= len;
        self.account.refund(len, 1);
        Ok(())
    }

    fn issue(&self, state: &mut State, block: Block) -> Block {
        state.blocks_in_use += 1;
        state.demand += aligned(block.requested);
        state.waste += self.waste(block.allocation.span().len, block.requested);
        state.recent.note(state.demand);
        state.tally.allocated(block.requested, state.idle());
        block
    }

    fn retire(&self, state: &mut State, len: usize, requested: usize) {
        state.blocks_in_use -= 1;
        state.demand -= aligned(requested);
        state.waste -= self.waste(len, requested);
        state.tally.freed(requested, state.idle());
    }

    fn waste(&self, len: usize, requested: usize) -> usize {
        len.saturating_sub(sizing::footprint(self.memory, requested))
    }

    /// How far over its hold cap the cache would be with `demand` more in use and `len` more held.
    fn excess(&self, state: &mut State, demand: usize, len: usize) -> usize {
        let cap = state.recent.hold_cap(&self.account.caps(), Instant::now(), state.demand + demand);
        (state.held + len).saturating_sub(cap)
    }

    fn allowed_waste(&self, state: &mut State) -> Result<usize> {
        let now = Instant::now();
        let obtainable = match state.obtainable {
            _ if self.memory != Memory::Device => self.account.capacity(),
            Some((bytes, read)) if now - read < READING_LIFE => bytes,
            _ => state.obtainable.insert((self.context.driver.free_bytes()? + self.account.held(), now)).0,
        };
        Ok(self
            .account
            .caps()
            .waste_limit
            .of(obtainable.min(self.account.limit()))
            .saturating_sub(state.waste))
    }
}
