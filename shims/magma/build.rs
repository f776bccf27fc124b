//! Linker flags for `libgpumem_magma.so`.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libgpumem_magma.so");
    // Where `dlopen` finds the `libgpumem.so` that was installed with it.
    println!("cargo::rustc-link-arg-cdylib=-Wl,-rpath,$ORIGIN");
}
