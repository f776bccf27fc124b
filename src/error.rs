//! The one error type.

use gpumem_link::shortage::Shortage;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The result of anything that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong, as far as a caller can act on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    InvalidValue,
    OutOfMemory,
    InvalidPointer,
    WrongFamily,
    SizeOverflow,
    NoGpu,
    InvalidDevice,
    Driver,
    /// The driver has shut down, because the process is exiting.
    Exiting,
    ContextBroken,
    OptionFixed,
    Internal,
    ScratchLimit,
    Corruption,
    /// One of the user's callbacks returned this status.
    Callback(i32),
}

/// A failure and its message. Boxed, so that a `Result` stays in registers on the warm path.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    cause: Cause,
    message: String,
    driver_code: Option<i32>,
    shortage: Option<Shortage>,
}

impl Error {
    #[cold]
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self(Box::new(Details { cause, message: message.into(), driver_code: None, shortage: None }))
    }

    /// Keeps the `CUresult` behind the failure.
    pub fn with_driver_code(mut self, code: i32) -> Self {
        self.0.driver_code = Some(code);
        self
    }

    /// Keeps how the card was divided when it ran out.
    pub fn with_shortage(mut self, shortage: Shortage) -> Self {
        self.0.shortage = Some(shortage);
        self
    }

    pub fn shortage(&self) -> Option<Shortage> {
        self.0.shortage
    }

    /// Adds to the end of the message.
    pub fn with_clause(mut self, clause: impl fmt::Display) -> Self {
        self.0.message = format!("{}; {clause}", self.0.message);
        self
    }

    pub fn cause(&self) -> Cause {
        self.0.cause
    }

    pub fn driver_code(&self) -> Option<i32> {
        self.0.driver_code
    }

    pub fn is_out_of_memory(&self) -> bool {
        self.cause() == Cause::OutOfMemory
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

/// Returns an `Error` with a formatted message from the enclosing function.
macro_rules! fail {
    ($cause:ident $(($detail:expr))?, $($message:tt)+) => {
        return Err($crate::error::Error::new($crate::error::Cause::$cause $(($detail))?, format!($($message)+)))
    };
}
pub(crate) use fail;

pub fn has_run_out<T>(result: &Result<T>) -> bool {
    result.as_ref().is_err_and(Error::is_out_of_memory)
}

/// Turns running out of memory into `None`, for callers that have something else to try.
pub fn unless_full<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.is_out_of_memory() => Ok(None),
        Err(error) => Err(error),
    }
}

/// A panic may have left a heap half updated, and using that could hand one block to two owners.
static HAS_PANICKED: AtomicBool = AtomicBool::new(false);

#[inline(always)]
pub fn has_panicked() -> bool {
    HAS_PANICKED.load(Relaxed)
}

pub fn note_panic() {
    HAS_PANICKED.store(true, Relaxed);
}
