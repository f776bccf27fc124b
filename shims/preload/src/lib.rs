//! `libgpumem_preload.so`: serves an unmodified program's allocations from `libgpumem.so`.
//!
//! nvcc links the runtime statically, so its functions cannot be interposed. Every runtime reaches the driver
//! through `dlsym` and `cuGetProcAddress`, though, and those can: [`lookup`] answers them with the hooks. The hooks are
//! also exported under the driver's names, for programs that link it directly. [`chain`] says where a call goes from a
//! hook, when other libraries hook the driver too.
//!
//! A hook's safety conditions are those of the driver function that it stands for.

#![allow(non_snake_case)]

#[macro_use]
mod hook;

mod abi;
mod bypassed;
mod captures;
mod chain;
mod contexts;
mod coverage;
mod gates;
mod glibc;
mod ipc;
mod late_libraries;
mod loader;
mod lookup;
mod managed;
mod memory;
mod per_thread;
mod queries;
mod references;
mod retry;
mod streams;
mod synchronous;
mod unpooled;
