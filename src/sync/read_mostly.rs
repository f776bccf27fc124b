//! A lock for what is read at every call and seldom changed.
//!
//! A reader locks only its own thread's shard, so readers on different threads share no cache line. A writer locks
//! every shard that has ever been read through.

use crate::os::thread::{self, SHARDS};
use parking_lot::{RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicUsize, Ordering};

#[derive(Default)]
#[repr(align(128))]
struct Shard(RwLock<()>);

#[derive(Default)]
pub struct ReadMostly<T> {
    shards: [Shard; SHARDS],
    /// No reader uses a shard after this one. It changes only while shard 0 is locked for writing.
    last_shard: AtomicUsize,
    value: UnsafeCell<T>,
}

// SAFETY: as for `RwLock`. A writer has every shard that a reader can have.
unsafe impl<T: Send + Sync> Sync for ReadMostly<T> {}

pub struct ReadGuard<'a, T> {
    lock: &'a ReadMostly<T>,
    _shard: RwLockReadGuard<'a, ()>,
}

pub struct WriteGuard<'a, T> {
    lock: &'a ReadMostly<T>,
    _value: PhantomData<&'a mut T>,
    _shards: [Option<RwLockWriteGuard<'a, ()>>; SHARDS],
}

impl<T> ReadMostly<T> {
    pub fn new(value: T) -> Self {
        Self { shards: Default::default(), last_shard: AtomicUsize::new(0), value: UnsafeCell::new(value) }
    }

    /// The thread must not have the lock already.
    #[inline]
    pub fn read(&self) -> ReadGuard<'_, T> {
        let index = thread::shard();
        if index > self.last_shard.load(Ordering::Acquire) {
            let _no_writer = self.shards[0].0.write();
            // Not `fetch_max`, whose order ThreadSanitizer does not see.
            self.last_shard.store(index.max(self.last_shard.load(Ordering::Relaxed)), Ordering::Release);
        }
        ReadGuard { lock: self, _shard: self.shards[index].0.read() }
    }

    pub fn write(&self) -> WriteGuard<'_, T> {
        let mut shards = [const { None }; SHARDS];
        shards[0] = Some(self.shards[0].0.write());
        let last = self.last_shard.load(Ordering::Acquire);
        for (guard, shard) in shards.iter_mut().zip(&self.shards).take(last + 1).skip(1) {
            *guard = Some(shard.0.write());
        }
        WriteGuard { lock: self, _value: PhantomData, _shards: shards }
    }
}

impl<T> Deref for ReadGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: no writer can have this guard's shard.
        unsafe { &*self.lock.value.get() }
    }
}

impl<T> Deref for WriteGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: the guard has every shard in use.
        unsafe { &*self.lock.value.get() }
    }
}

impl<T> DerefMut for WriteGuard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the guard has every shard in use.
        unsafe { &mut *self.lock.value.get() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn readers_on_every_shard_never_see_half_a_write() {
        const STEPS: usize = 2000;
        let pair = ReadMostly::<(usize, usize)>::default();
        std::thread::scope(|scope| {
            for _ in 0..SHARDS + 2 {
                scope.spawn(|| {
                    for step in 0..STEPS {
                        if step % 10 == 9 {
                            let mut both = pair.write();
                            both.0 += 1;
                            std::hint::black_box(&mut *both).1 += 1;
                        } else {
                            let both = pair.read();
                            assert_eq!(both.0, std::hint::black_box(&*both).1);
                        }
                    }
                });
            }
        });
        assert_eq!(pair.read().0, (SHARDS + 2) * STEPS / 10);
    }
}
