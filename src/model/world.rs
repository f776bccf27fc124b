//! One context's pools on the host backend, called as `alloc` calls them, beside a list of the live blocks.

use crate::config::{Caps, FreeMode};
use crate::device::{Account, Context, Primary};
use crate::driver::{DeviceId, Driver, Host, Stream, StreamId};
use crate::error::{Result, unless_full};
use crate::pool::{
    Arena, BlockCache, Directory, Family, Fit, Freed, Lane, LaneKey, Order, Pool, Supply, Victims,
};
use crate::source::DeviceSource;
use crate::units::{Address, MIB, Span};
use std::sync::Arc;

pub struct World {
    pub arena: Arc<Arena>,
    pub cache: Arc<BlockCache>,
    directory: Arc<Directory>,
    /// The oracle. Its lock is not the model checker's, so it neither adds schedules nor hides any.
    live: parking_lot::Mutex<Vec<Span>>,
}

pub struct Client {
    pub lane: Arc<Lane>,
    pub stream: Stream,
}

impl World {
    pub fn new(caps: Caps) -> Self {
        let (account, directory) = (Arc::new(Account::new(256 * MIB, caps)), Arc::default());
        let handle = Host.primary_context(DeviceId(0)).unwrap();
        let context = Arc::new(
            Context::open(&Host, handle, DeviceId(0), Arc::clone(&account), &Primary::default()).unwrap(),
        );
        let source = Box::new(DeviceSource::new(Arc::clone(&context), FreeMode::Sync));
        let cache = BlockCache::new(Arc::clone(&context), account, source, true, Some(&directory));
        Self { arena: Arena::new(context, &directory), cache, directory, live: parking_lot::Mutex::default() }
    }

    /// Odd streams have an id, and even ones are chained, as on drivers before 12.0.
    pub fn client(&self, number: usize) -> Client {
        // SAFETY: the host backend never reads a handle.
        let stream = unsafe { Stream::from_raw(0x1000 + number) };
        let key = match number % 2 {
            0 => LaneKey::Anonymous(stream, None),
            _ => LaneKey::Running(StreamId(number as u64)),
        };
        Client { lane: self.arena.lane(key, None).unwrap(), stream }
    }

    pub fn allocate(&self, Client { lane, stream }: &Client, bytes: usize) {
        self.admit(self.arena.allocate(lane, bytes, *stream), bytes);
    }

    pub fn allocate_cached(&self, bytes: usize) {
        self.admit(self.cache.allocate(bytes, Fit::Roomy, Supply::Any(None)), bytes);
    }

    /// Frees anyone's block, in the order of the client's stream or else after a wait. False if none is live.
    pub fn free(&self, client: Option<&Client>, choice: usize) -> bool {
        let Some(block) = self.withdraw(choice) else { return false };
        let order = client.map_or(Order::AfterDevice, |client| Order::OnStream(&client.lane, client.stream));
        let owner = self.directory.owner(block.start).expect("a live block has an owner");
        assert_eq!(
            owner.free(block.start, Family::Device, order).unwrap(),
            Freed::Done,
            "{block:?} was lost"
        );
        true
    }

    pub fn trim(&self) {
        self.arena.settle().unwrap();
        self.cache.release(usize::MAX, Victims::Oldest).unwrap();
        self.arena.release(usize::MAX, Victims::Oldest).unwrap();
    }

    /// With the threads gone, the counts must match the oracle, and everything must go back to the driver.
    pub fn wind_up(&self) {
        let account = self.cache.account();
        let now = account.statistics();
        let lengths: Vec<_> = self.live.lock().iter().map(|block| block.len).collect();
        assert_eq!((now.live, now.live_blocks()), (lengths.iter().sum(), lengths.len()));
        assert!(now.peak_held <= account.limit(), "the limit was passed: {now:?}");
        while self.free(None, 0) {}
        self.trim();
        let end = account.statistics();
        assert_eq!((end.live, end.idle, end.held), (0, 0, 0));
    }

    /// Running out of memory is allowed.
    fn admit(&self, allocated: Result<Address>, len: usize) {
        let Some(start) = unless_full(allocated).unwrap() else { return };
        let (block, mut live) = (Span { start, len }, self.live.lock());
        assert_eq!(live.iter().find(|other| other.overlaps(block)), None, "{block:?} overlaps a live block");
        live.push(block);
    }

    fn withdraw(&self, choice: usize) -> Option<Span> {
        let mut live = self.live.lock();
        let index = choice.checked_rem(live.len())?;
        Some(live.swap_remove(index))
    }
}
