//! A simulated `libcuda.so.1` that runs on the CPU and reports misuse that a real driver lets pass.
//!
//! `include/` declares what it exports, and `docs/simulator.md` says how it behaves. A layer uses only
//! those below it:
//!
//! - `abi`: the exported functions, and the one lock that they take.
//! - `model`: contexts, streams, events, captures and graphs, and the order of their work.
//! - `memory`: what lies at each address, and the host pages behind it.

mod abi;
mod clock;
mod config;
mod error;
mod memory;
mod model;
mod violation;

pub use abi::exports::*;
pub use error::Status;
