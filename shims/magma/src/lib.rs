//! A shim.
