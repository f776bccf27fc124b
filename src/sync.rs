//! The pools' locks. In the crate's own tests they are the model checker's, so there a pool runs only in `model`.

#[cfg(test)]
pub use crate::model::locks::{
    Mutex, Mutex as SpinMutex, MutexGuard, MutexGuard as SpinMutexGuard, yield_now,
};
#[cfg(not(test))]
pub use real::*;

#[cfg(not(test))]
mod real {
    pub use parking_lot::{Mutex, MutexGuard};
    pub use spin::mutex::SpinMutexGuard;
    pub use std::thread::yield_now;

    /// For a lock that is almost never contended. It takes one atomic instruction where a lock that can sleep
    /// takes two, which is a fifth of a warm call.
    pub type SpinMutex<T> = spin::mutex::SpinMutex<T, Yield>;

    pub struct Yield;

    impl spin::RelaxStrategy for Yield {
        fn relax() {
            yield_now();
        }
    }
}
