//! Linker flags for `libgpumem.so`. The static library and the tests do not get them.
//!
//! Cargo also applies these flags to any cdylib that depends on this crate, so another shared library must
//! link `libgpumem.so` instead. It has to anyway, or the process would have two sets of pools.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // The ABI only grows within a major version, so that is all a client records.
    println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libgpumem.so.{}", env!("CARGO_PKG_VERSION_MAJOR"));
    // The driver's callbacks and threads' destructors point into the library: `dlclose` must not unmap it.
    println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
}
