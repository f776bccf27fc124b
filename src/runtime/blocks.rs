//! Who owns each live block that is not in an arena.

use super::Kind;
use crate::driver::fork::Holding;
use crate::driver::host::CpuBlock;
use crate::pool::{Block, BlockCache, Context, Graph};
use crate::units::{Address, Span};
use parking_lot::{Mutex, MutexGuard};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A visitor may ask the driver about a block, and a forked child needs the table for CPU memory.
fn live() -> Holding<MutexGuard<'static, BTreeMap<Address, Entry>>> {
    static LIVE: Mutex<BTreeMap<Address, Entry>> = Mutex::new(BTreeMap::new());
    Holding::new(LIVE.lock())
}

/// Blocks that were live when their context ended. Destructors that run after a `cudaDeviceReset` free these.
static BURIED: Mutex<BTreeSet<Address>> = Mutex::new(BTreeSet::new());

pub enum Entry {
    Cached(Cached),
    Cpu(CpuBlock),
}

pub struct Cached {
    pub block: Block,
    pub cache: Arc<BlockCache>,
    /// The graph whose capture allocated the block.
    pub graph: Option<Graph>,
    pub history: History,
}

/// What about a block's life changes how it is freed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum History {
    Plain,
    /// From the driver's stream-ordered allocator, whose blocks its plain free does not wait for.
    OnStream,
    /// Another process has a handle to it, which must not come to name the block's next owner.
    Exported,
    /// Its size has not yet earned a place in the cache.
    Unwanted,
    /// From `gpumem_native_malloc`. A manager may hand out its start, so only the native free takes it.
    Native,
}

impl Entry {
    /// The bytes that were asked for.
    pub fn span(&self) -> Span {
        match self {
            Self::Cached(cached) => cached.block.span(),
            Self::Cpu(allocation) => allocation.span(),
        }
    }

    pub fn context(&self) -> Option<&Arc<Context>> {
        match self {
            Self::Cached(cached) => Some(&cached.cache.context),
            Self::Cpu(_) => None,
        }
    }

    pub fn is_in(&self, context: &Arc<Context>) -> bool {
        self.context().is_some_and(|own| Arc::ptr_eq(own, context))
    }

    pub fn is_native(&self) -> bool {
        matches!(self, Self::Cached(cached) if cached.history == History::Native)
    }

    fn write_off(self) {
        match self {
            Self::Cached(Cached { block, cache, .. }) => cache.write_off(block),
            Self::Cpu(allocation) => super::cpu::write_off(allocation.span()),
        }
    }

    fn extent(&self) -> Span {
        match self {
            Self::Cached(cached) => cached.block.extent(),
            Self::Cpu(allocation) => allocation.span(),
        }
    }

    /// False if the driver says that the block is gone.
    pub fn is_intact(&self) -> bool {
        let Self::Cached(cached) = self else { return true };
        cached.cache.is_intact(&cached.block).unwrap_or(true)
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Cached(cached) => cached.cache.memory.into(),
            Self::Cpu(_) => Kind::Cpu,
        }
    }
}

pub fn insert(entry: Entry) -> Address {
    let address = entry.span().start;
    let displaced = live().insert(address, entry);
    // An address that is handed out again was freed behind the library's back.
    displaced.into_iter().for_each(Entry::write_off);
    address
}

/// Takes out the block that starts at `address`, if it is `wanted`. Of two racing frees, only one gets it.
pub fn take(address: Address, wanted: impl FnOnce(&Entry) -> bool) -> Option<Entry> {
    match live().entry(address) {
        std::collections::btree_map::Entry::Occupied(found) if wanted(found.get()) => Some(found.remove()),
        _ => None,
    }
}

/// Visits the block that starts at or contains `address`.
pub fn around<T>(address: Address, visit: impl FnOnce(&mut Entry) -> T) -> Option<T> {
    let mut live = live();
    let (&start, entry) = live.range_mut(..=address).next_back()?;
    (start == address || entry.span().contains(address)).then(|| visit(entry))
}

pub fn is_native(address: Address) -> bool {
    around(address, |entry| entry.is_native()) == Some(true)
}

pub fn for_each(visit: impl FnMut(&Entry)) {
    live().values().for_each(visit);
}

/// Whether `address` is in a live block's allocation, even beyond the bytes that were asked for.
pub fn covers(address: Address) -> bool {
    live().range(..=address).next_back().is_some_and(|(_, entry)| entry.extent().contains(address))
}

/// Writes off the block that covers `address`, if it has been freed behind the library's back.
pub fn forget_if_gone(address: Address) {
    let mut live = live();
    let nearest = live.range(..=address).next_back();
    let gone = nearest
        .filter(|(_, entry)| entry.extent().contains(address) && !entry.is_intact())
        .map(|(&start, _)| start);
    let entry = gone.and_then(|start| live.remove(&start));
    drop(live);
    entry.into_iter().for_each(Entry::write_off);
}

/// Forgets the blocks of a context that has ended, except to let each be freed once.
pub fn bury(context: &Arc<Context>, mut addresses: Vec<Address>) {
    live().retain(|&address, entry| {
        let ended = entry.is_in(context);
        addresses.extend(ended.then_some(address));
        !ended
    });
    BURIED.lock().extend(addresses);
}

/// Whether `address` was a buried block, which it no longer is.
pub fn take_buried(address: Address) -> bool {
    BURIED.lock().remove(&address)
}
