//! Finding memory bugs, and recording calls.
//!
//! These are the parts; `runtime::checked` wraps the pools in them. With all of it off, the stream calls' warm path
//! has no branch for it at all, since with any of it on, that path finds the library not started.

#![forbid(unsafe_code)]

pub mod files;
pub mod patterns;
pub mod quarantine;
pub mod site;
pub mod trace;
pub mod tracker;

use crate::log::warn;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The option `debug`. Each check turns on those that it needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Checks {
    pub track: bool,
    pub guards: bool,
    pub poison: bool,
    /// A front guard even on blocks that could be exported.
    pub underruns: bool,
}

impl Checks {
    pub const NONE: Self = Self { track: false, guards: false, poison: false, underruns: false };

    /// Whether blocks are painted, and so must be waited for.
    pub fn paint(self) -> bool {
        self.guards || self.poison
    }
}

/// `None` within if nothing is checked or traced. It is fixed at the first allocation.
pub static SETTINGS: OnceLock<Option<Checks>> = OnceLock::new();

static FOUND_BUGS: AtomicBool = AtomicBool::new(false);

pub fn report_bug(message: impl std::fmt::Display) {
    FOUND_BUGS.store(true, Relaxed);
    warn(message);
}

pub fn found_bugs() -> bool {
    FOUND_BUGS.load(Relaxed)
}
