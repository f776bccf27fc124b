//! What a cache does with a request and with a free.

use super::hold_cap::HoldCap;
use super::shelf::Choice;
use super::stock::Stock;
use super::table::{History, Record, State, Status};
use crate::device::{Account, Context, Graph};
use crate::driver::{Condition, Kind, Stream};
use crate::error::{Result, unless_full};
use crate::pool::directory::{Directory, Listing};
use crate::pool::hold::Hold;
use crate::pool::interface::{Block, Family, Freed, Order, Place, Pool, Victims};
use crate::pool::pending::Effort;
use crate::source::{Presence, Source};
use crate::units::{Address, Span};
use std::sync::{Arc, Weak};

/// How closely a new block follows the request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// Rounded up for later reuse, if there is room.
    Roomy,
    /// To the byte: the last thing to try before failing.
    Exact,
}

/// Where a block may come from.
#[derive(Clone, Copy)]
pub enum Supply<'a> {
    /// A shelf, or else the source. The graph is the one whose capture is asking.
    Any(Option<&'a Graph>),
    /// The source, to which only the native free gives it back.
    Native,
    /// The driver's own stream-ordered allocator.
    DriverOn(Stream),
}

pub struct BlockCache {
    pub(super) context: Arc<Context>,
    pub(super) kind: Kind,
    pub(super) stock: Stock,
    pub(super) hold_cap: HoldCap,
}

impl BlockCache {
    /// Without `keeps_blocks`, every call goes to the source and the cache only keeps count.
    pub fn new(
        context: Arc<Context>,
        account: Arc<Account>,
        source: Box<dyn Source>,
        keeps_blocks: bool,
        directory: Option<&Arc<Directory>>,
    ) -> Arc<Self> {
        Arc::new_cyclic(|cache: &Weak<Self>| {
            let listing =
                directory.map(|directory| Listing { directory: Arc::clone(directory), pool: cache.clone() });
            let kind = source.memory().into();
            let stock = Stock::new(&context, account, source, keeps_blocks, listing);
            Self { context, kind, stock, hold_cap: HoldCap::new() }
        })
    }

    /// This never waits for the device.
    #[inline]
    pub fn allocate(&self, requested: usize, fit: Fit, supply: Supply) -> Result<Address> {
        let stock = &self.stock;
        let wastes_nothing = |len| len <= stock.sizing.packing.rounded(requested);
        if let Supply::Any(graph) = supply
            && let Some(block) = stock.shelves.take_own(requested, wastes_nothing)
            && let Some(block) = stock.reuse(block, requested, graph)
        {
            return self.hand_out_again(block);
        }
        self.search(requested, fit, supply)
    }

    #[inline]
    fn hand_out_again(&self, block: Span) -> Result<Address> {
        self.stock.source.prepare_for_reuse(block).map(|()| block.start).inspect_err(|_| {
            let _ = self.free(block.start, self.kind.into(), Order::Settled);
        })
    }

    fn search(&self, requested: usize, fit: Fit, supply: Supply) -> Result<Address> {
        let (stock, source) = (&self.stock, &*self.stock.source);
        let (history, graph) = match supply {
            Supply::Any(graph) => (History::Plain, graph),
            Supply::Native => (History::Native, None),
            Supply::DriverOn(_) => (History::FromStream, None),
        };
        let new = |is_exact| State {
            status: Status::Live,
            history,
            is_exact,
            resizes: 0,
            requested,
            graph: graph.cloned(),
        };
        let exact = || {
            let (_current, len) = (self.context.enter()?, requested.max(1));
            stock.add(len, new(true), || match supply {
                Supply::DriverOn(stream) => self.context.driver.allocate_on(stream, len),
                Supply::Any(_) | Supply::Native => source.obtain(len),
            })
        };
        if history != History::Plain || !stock.keeps_blocks {
            return exact();
        }

        let sizes = stock.sizing.sizes(requested, &stock.account, source)?;
        let from_shelves = || {
            let mut suitable =
                std::iter::from_fn(|| stock.shelves.take_any(requested, |len| sizes.suits(len)));
            suitable.find_map(|block| stock.reuse(block, requested, graph))
        };
        let from_pending = || {
            stock.has_pending().then(|| stock.collect(Effort::Casual))?;
            from_shelves()
        };
        if let Some(block) = from_shelves().or_else(from_pending) {
            return self.hand_out_again(block);
        }
        if fit == Fit::Exact {
            return exact();
        }

        let _current = self.context.enter()?;
        let from_source = |len| stock.add(len, new(false), || source.obtain_if_likely(len));
        // While processes take turns, a larger block would miss the hole that a neighbour's has left.
        if sizes.roomy > sizes.snug
            && sizes.roomy <= source.most_idle()
            && let Some(address) = unless_full(from_source(sizes.roomy))?
        {
            return Ok(address);
        }
        from_source(sizes.snug)
    }

    /// Visits the size of every block, with whether it is live.
    pub fn for_each_size(&self, mut visit: impl FnMut(usize, bool)) {
        self.stock.table.for_each(|block| match block.state.status {
            Status::Live | Status::BeingFreed => visit(block.state.requested, true),
            Status::Pending | Status::Shelved | Status::BeingEvicted => visit(block.span.len, false),
        });
    }

    /// What the live blocks take beyond the driver's own rounding.
    pub fn waste(&self) -> usize {
        self.stock.sizing.waste()
    }

    #[inline]
    fn family_of(&self, state: &State) -> Family {
        if state.history == History::Native { Family::Native } else { self.kind.into() }
    }

    /// Frees a block that this thread has marked as being freed.
    #[inline]
    fn finish_free(&self, block: &Record, order: Order) -> Result<Freed> {
        let (stock, state) = (&self.stock, &block.state);
        // The driver's stream-ordered blocks have no id to tell by.
        let is_gone = stock.source.renew(block.identity)? == Presence::Gone
            || self.context.is_known_ended()
            || (state.history == History::FromStream && self.context.has_ended()?);
        if is_gone {
            // A block that ended with its context may be freed once. One that someone else has freed is not ours.
            let outcome = if self.context.has_ended()? { Freed::Done } else { Freed::NotFound };
            stock.write_off(block.span);
            return Ok(outcome);
        }

        let demand = stock.demand();
        let would_scatter = stock.table.is_in_the_way(block.span)
            && stock.table.bytes_in_the_way() + block.span.len > stock.sizing.most_in_the_way(&stock.account);
        let is_wanted = stock.may_reuse(state)
            && !would_scatter
            && stock.source.is_worth_keeping(block.span)
            && stock.sizing.has_earned_its_place(block.span.len, stock.account.cache_after());
        let is_for_graph = state.graph.as_ref().is_some_and(|graph| !graph.is_released());
        let keep = |hold: Hold| stock.keep(block, hold.for_block_of(state.graph.as_ref()));
        let give_back = |stream| stock.give_back(block.span.start, stream).map(drop);

        // The block is free whatever comes of the evictions.
        match order {
            Order::OnStream(lane, stream) => {
                let can_leave = lane.is_running() && !is_for_graph;
                let is_surplus = || {
                    stock.account.would_pass_idle_limit(block.span.len) && stock.source.gives_back_in_order()
                };
                if can_leave && (!is_wanted || is_surplus()) {
                    give_back(Some(stream))?;
                    // The stream need not be of the block's context.
                    lane.context.owe_wait();
                } else {
                    keep(lane.hold(stream))?
                }
                // Work that a deferred free has ordered is in front of this context's streams only.
                if lane.is_running() && Arc::ptr_eq(&lane.context, &self.context) {
                    let _ = self.evict_excess(demand, Some(stream));
                }
            }
            Order::AfterDevice => {
                let most_idle = stock.source.most_idle();
                if is_for_graph || (is_wanted && block.span.len <= most_idle) {
                    stock.source.order_after_users(block.span)?;
                    self.shed_beyond(most_idle.saturating_sub(block.span.len));
                    keep(Hold::default())?;
                } else {
                    self.give_back_after_users(block)?;
                    self.shed_beyond(most_idle);
                }
                let _ = self.evict_excess(demand, None);
            }
            Order::Settled => {
                if is_wanted || is_for_graph {
                    keep(Hold::default())?
                } else {
                    give_back(None)?
                }
                let _ = self.evict_excess(demand, None);
            }
        }
        Ok(Freed::Done)
    }

    /// Where it can, this leaves the wait to the source. A second one would catch what other threads launch meanwhile.
    fn give_back_after_users(&self, block: &Record) -> Result<()> {
        let (stock, source) = (&self.stock, &self.stock.source);
        if !source.give_back_waits() || block.state.history == History::FromStream {
            source.wait_for_users()?;
            return stock.give_back(block.span.start, None).map(drop);
        }
        let ticket = self.context.ticket();
        // Uncounted, the wait would be made again on a full card, for frees that it has already covered.
        if stock.give_back(block.span.start, None)? > 0 && source.give_back_is_context_wait() {
            self.context.note_wait_since(ticket);
        }
        Ok(())
    }
}

impl Pool for BlockCache {
    fn kind(&self) -> Kind {
        self.kind
    }

    fn context(&self) -> Option<&Arc<Context>> {
        Some(&self.context)
    }

    fn account(&self) -> &Arc<Account> {
        &self.stock.account
    }

    fn place(&self, address: Address) -> Place {
        let Some(Record { span, state, .. }) = self.stock.table.around(address) else {
            return Place::Foreign;
        };
        let span = span.first(state.requested);
        if state.status != Status::Live || !(span.start == address || span.contains(address)) {
            return Place::Unused;
        }
        Place::Live(Block {
            span,
            family: self.family_of(&state),
            resizes: state.resizes,
            is_for_graph: state.graph.is_some(),
        })
    }

    fn free(&self, address: Address, family: Family, order: Order) -> Result<Freed> {
        // Of two racing frees, only one gets the block.
        let claimed = self.stock.table.change(address, |state, _| {
            (state.status == Status::Live && self.family_of(state) == family)
                .then(|| state.status = Status::BeingFreed)
        });
        let Some(block) = claimed else { return Ok(Freed::NotFound) };
        self.finish_free(&block, order).inspect_err(|_| {
            self.stock.table.advance(address, Status::BeingFreed, Status::Live);
        })
    }

    fn pinned_flags(&self) -> Option<u32> {
        self.stock.source.memory().pinned_flags()
    }

    fn is_intact(&self, address: Address) -> bool {
        let Some(block) = self.stock.table.around(address) else { return true };
        !self.context.is_known_ended()
            && !matches!(self.context.driver.condition(block.identity), Ok(Condition::Gone))
    }

    fn write_off(&self, span: Span) {
        self.stock.write_off(span);
    }

    fn note_export(&self, address: Address) {
        if let Some(block) = self.stock.table.around(address) {
            // The driver gets the others back in any case, and their history says how.
            self.stock.table.change(block.span.start, |state, _| {
                (state.status == Status::Live && state.history == History::Plain)
                    .then(|| state.history = History::Exported)
            });
        }
    }

    fn idle_blocks(&self) -> usize {
        self.stock.idle_blocks()
    }

    fn awaited(&self) -> Vec<Arc<Context>> {
        self.stock.awaited()
    }

    fn collect(&self) -> Result<()> {
        if self.stock.has_pending() {
            self.stock.collect(Effort::Thorough);
        }
        Ok(())
    }

    fn release(&self, wanted: usize, victims: Victims) -> Result<usize> {
        self.evict_now(wanted, victims)
    }

    fn release_quietly(&self, wanted: usize) -> Result<usize> {
        self.evict_quietly(wanted, Choice::Largest, 0)
    }

    fn make_room_quietly(&self, wanted: usize) -> Result<usize> {
        self.evict_for_request(wanted)
    }

    fn abandon(&self) -> Vec<Address> {
        self.stock.abandon()
    }
}
