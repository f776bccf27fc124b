//! Tells the command where its libraries are, relative to itself, so that the prefix can move.

/// The way from the installed `bin` folder to the library folder. CMake sets it.
const VARIABLE: &str = "BIN_TO_LIB";

fn main() {
    println!("cargo::rerun-if-env-changed={VARIABLE}");
    let way = std::env::var(VARIABLE).unwrap_or_else(|_| "../lib".into());
    println!("cargo::rustc-env={VARIABLE}={way}");
    // In a CMake build tree the command lies among the libraries.
    println!("cargo::rustc-link-arg-bins=-Wl,-rpath,$ORIGIN/{way}:$ORIGIN");
}
