//! The block cache: whole driver allocations, kept after they are freed.
//!
//! A block is never split, so IPC, MPI and pointer queries see what `cudaMalloc` would have given them. A warm call
//! takes no lock that all threads take, and no lock is held across a driver call that can block.

mod block_cache;
mod eviction;
mod hold_cap;
mod shelf;
mod sizing;
mod stock;
mod table;

pub use block_cache::{BlockCache, Fit, Supply};
