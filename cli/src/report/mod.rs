//! `gpumem report`.

use crate::failure::Result;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn main(_: &Arguments) -> Result<ExitCode> {
    Err(crate::failure::Failure::usage("report is not implemented"))
}
