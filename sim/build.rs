//! Link options that let the cdylib stand in for the real driver.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libcuda.so.1");
    // cuGetProcAddress must give our own functions even when a preloaded library defines the same names.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-Bsymbolic");
}
