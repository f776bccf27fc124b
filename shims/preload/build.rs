//! Linker flags for `libgpumem_preload.so`.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libgpumem_preload.so");
    // Where `dlopen` finds the `libgpumem.so` that was installed with it.
    println!("cargo::rustc-link-arg-cdylib=-Wl,-rpath,$ORIGIN");
}
