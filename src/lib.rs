//! libgpumem: a GPU memory allocator with the speed of a pool, and the safety and capacity of `cudaMalloc`.
//!
//! The public interface is the C ABI in `include/gpumem.h`. Each layer below uses only those after it:
//! `ffi`, `runtime`, `debug`, `pool`, `range`, `driver`. `docs/architecture.md` walks through them.

mod debug;
mod driver;
mod error;
mod ffi;
mod log;
#[cfg(test)]
mod model;
mod pool;
mod range;
mod runtime;
mod sync;
mod units;
