//! One context's pools on the host backend, called as `runtime` calls them, beside a list of the live blocks.

use crate::driver::host::Host;
use crate::driver::{DeviceId, Driver, Memory, Stream, StreamId};
use crate::error::unless_full;
use crate::pool::{
    Account, Adoption, Arena, Block, BlockCache, Caps, Context, Fit, Freed, Hold, Lane, LaneKey,
};
use crate::units::{Address, MIB, Span};
use std::sync::Arc;

pub struct World {
    pub arena: Arena,
    pub cache: BlockCache,
    /// The oracle. Its lock is not the model checker's, so it neither adds schedules nor hides any.
    live: parking_lot::Mutex<Vec<Live>>,
}

struct Live {
    span: Span,
    /// `None` for a block of the arena.
    cached: Option<Block>,
}

pub struct Client {
    pub lane: Arc<Lane>,
    pub stream: Stream,
}

impl World {
    pub fn new(caps: Caps) -> Self {
        let account = Arc::new(Account::new(256 * MIB, caps));
        let handle = Host.primary_context(DeviceId(0)).unwrap();
        let context = Context::open(&Host, handle, DeviceId(0), Arc::clone(&account));
        let context = Arc::new(context.unwrap());
        let cache = BlockCache::new(Arc::clone(&context), account, Memory::Device, true);
        Self { arena: Arena::new(context), cache, live: parking_lot::Mutex::default() }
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

    /// Running out of memory is allowed.
    pub fn allocate(&self, Client { lane, stream }: &Client, bytes: usize) {
        let cold = || unless_full(self.arena.allocate(lane, bytes, *stream)).unwrap();
        if let Some(start) = lane.allocate(bytes, *stream).or_else(cold) {
            self.admit(Live { span: Span { start, len: bytes }, cached: None });
        }
    }

    pub fn allocate_cached(&self, bytes: usize) {
        if let Some(block) = unless_full(self.cache.allocate(bytes, Fit::Roomy)).unwrap() {
            self.admit(Live { span: block.span(), cached: Some(block) });
        }
    }

    /// Frees anyone's block, in the order of the client's stream or else after a wait. False if none is live.
    pub fn free(&self, client: Option<&Client>, choice: usize) -> bool {
        let Some(Live { span, cached }) = self.withdraw(choice) else { return false };
        let context = &self.cache.context;
        let hold = || match client {
            Some(client) => client.lane.hold(client.stream).unwrap(),
            None => {
                context.wait().unwrap();
                Hold::default()
            }
        };
        if let Some(block) = cached {
            self.cache.take_back(block, hold());
            self.cache.enforce_caps().unwrap();
        } else if !client.is_some_and(|client| self.free_in_lane(client, span.start)) {
            assert!(self.arena.free_held(span.start, hold()).unwrap(), "the arena lost a live block");
            self.arena.tend_patiently().unwrap();
        }
        true
    }

    pub fn trim(&self) {
        self.arena.drain().unwrap();
        self.cache.release(usize::MAX).unwrap();
        self.arena.release(usize::MAX).unwrap();
    }

    /// With the threads gone, the counts must match the oracle, and everything must go back to the driver.
    pub fn wind_up(&self) {
        let now = self.cache.account.statistics();
        let lengths: Vec<_> = self.live.lock().iter().map(|live| live.span.len).collect();
        assert_eq!((now.live, now.live_blocks()), (lengths.iter().sum(), lengths.len()));
        assert!(now.peak_held <= self.cache.account.limit(), "the limit was passed: {now:?}");
        while self.free(None, 0) {}
        self.trim();
        let end = self.cache.account.statistics();
        assert_eq!((end.live, end.idle, end.held), (0, 0, 0));
    }

    /// False if the block needs a hold.
    fn free_in_lane(&self, Client { lane, stream }: &Client, address: Address) -> bool {
        loop {
            match lane.free(address, *stream).unwrap() {
                Freed::Done => return true,
                Freed::NeedsTending => {
                    self.arena.tend(lane, *stream).unwrap();
                    return true;
                }
                Freed::NotHere => match self.arena.adopt(lane, address) {
                    Adoption::Moved => {}
                    Adoption::NeedsHold => return false,
                    Adoption::Unknown => panic!("the arena lost the live block at {address:?}"),
                },
            }
        }
    }

    fn admit(&self, block: Live) {
        let mut live = self.live.lock();
        let clash = live.iter().map(|other| other.span).find(|other| other.overlaps(block.span));
        assert_eq!(clash, None, "{:?} overlaps a live block", block.span);
        live.push(block);
    }

    fn withdraw(&self, choice: usize) -> Option<Live> {
        let mut live = self.live.lock();
        let index = choice.checked_rem(live.len())?;
        Some(live.swap_remove(index))
    }
}
