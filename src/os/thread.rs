//! Threads: their numbers, and their end.

use super::fork;
use std::cell::Cell;
use std::ffi::c_void;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

/// What many threads would contend for is split into this many shards.
pub const SHARDS: usize = 16;

/// The shard that this thread uses. Threads get them in turn.
#[inline]
pub fn shard() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    thread_local! {
        static SHARD: usize = NEXT.fetch_add(1, Relaxed);
    }
    SHARD.with(|shard| shard % SHARDS)
}

/// Something that each thread keeps, and that is emptied when the thread ends.
pub trait ThreadData {
    fn clear(&'static self);
}

thread_local! {
    static KEPT: Cell<[Option<&'static dyn ThreadData>; 6]> = const { Cell::new([None; 6]) };
}

/// Has `data` cleared when this thread ends. A destructor of `thread_local!` would do that too, but glibc aborts if
/// it has no memory to register one, and every access would have to check that it has not run yet.
pub fn at_thread_exit(data: &'static dyn ThreadData) {
    static KEY: OnceLock<Option<libc::pthread_key_t>> = OnceLock::new();
    unsafe extern "C" fn clear_all(_: *mut c_void) {
        let _inside = fork::enter();
        KEPT.take().into_iter().flatten().for_each(ThreadData::clear);
    }

    // A child must not find the key half made.
    let _inside = KEY.get().is_none().then(fork::enter);
    let mut kept = KEPT.get();
    let slot = kept.iter_mut().find(|slot| slot.is_none_or(|known| std::ptr::addr_eq(known, data)));
    *slot.expect("there is a slot for each kind of thread data") = Some(data);
    KEPT.set(kept);
    // SAFETY: `key` is writable, and the value is never read. This code stays loaded.
    unsafe {
        let mut key = 0;
        let key =
            KEY.get_or_init(|| (libc::pthread_key_create(&mut key, Some(clear_all)) == 0).then_some(key));
        key.map(|key| libc::pthread_setspecific(key, std::ptr::dangling()));
    }
}

/// Names a thread for the life of the process. Unlike `std`'s id, it can still be had while the thread exits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ThreadId(pub u64);

impl ThreadId {
    /// Threads are numbered from 0, in the order in which they first ask.
    #[inline]
    pub fn current() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        thread_local! {
            static NUMBER: u64 = NEXT.fetch_add(1, Relaxed);
        }
        Self(NUMBER.with(|number| *number))
    }
}
