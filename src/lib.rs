//! libgpumem.
