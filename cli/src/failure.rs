//! The command's own failures, and their exit statuses.

use std::ffi::OsStr;
use std::io;

pub type Result<T> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub struct Failure {
    pub status: u8,
    pub message: String,
}

impl Failure {
    /// A mistake on the command line. The status is clap's for those that it finds.
    pub fn usage(message: impl Into<String>) -> Self {
        Self { status: 2, message: message.into() }
    }

    /// Something that the command needs is missing. The status is that of `env` and `timeout`.
    pub fn setup(message: impl Into<String>) -> Self {
        Self { status: 125, message: message.into() }
    }

    /// The program did not start. The statuses are a shell's.
    pub fn launch(program: &OsStr, error: &io::Error) -> Self {
        let status = if error.kind() == io::ErrorKind::NotFound { 127 } else { 126 };
        Self { status, message: format!("cannot run '{}': {error}", program.display()) }
    }
}
