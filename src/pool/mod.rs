//! The pools, and what they share: a context to call the driver in, and an account to draw on.

#![forbid(unsafe_code)]

mod account;
mod arena;
mod cache;
mod caps;
mod context;
mod gauge;
mod hold;

pub use account::{Account, Statistics};
pub use arena::{Adoption, Arena, Freed, Lane, LaneKey};
pub use cache::{Block, BlockCache, Fit};
pub use caps::{Amount, Caps};
pub use context::Context;
pub use gauge::Tally;
pub use hold::{Graph, Hold};
