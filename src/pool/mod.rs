//! The block cache and the arena, behind one interface, and the directory that says which has an address.

#![forbid(unsafe_code)]

mod arena;
mod cache;
mod cpu;
mod directory;
mod fences;
mod hold;
mod interface;
mod lane;
mod pending;
mod pools;
mod recent_peak;
pub mod registry;
mod spill;
mod stream_queue;

#[cfg(test)]
pub use arena::Arena;
pub use cache::{BlockCache, Fit, Supply};
pub use cpu::CpuPool;
#[cfg(test)]
pub use directory::Directory;
pub use interface::{Family, Freed, Order, Place, Pool, Victims};
pub use lane::{Lane, LaneFree, LaneKey};
pub use pools::Pools;
