//! `gpumem report`: one self-contained page about one or more logs.
//!
//! `profile` reads a log once and keeps only what the page shows, with the help of `timeline` and `owners`.
//! `page` lays the profiles out, with `chart`, `tables` and `text`.

mod chart;
mod owners;
mod page;
mod profile;
mod tables;
mod text;
mod timeline;

use crate::failure::{Failure, Result};
use page::Page;
use profile::Profile;
use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
    /// Logs from GPUMEM_TRACE or RMM, plain or xz: one for each rank
    #[arg(value_name = "LOG", required = true)]
    logs: Vec<PathBuf>,
    /// The page to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub fn main(arguments: &Arguments) -> Result<ExitCode> {
    let cannot_write =
        |error: io::Error| Failure::usage(format!("cannot write {}: {error}", arguments.output.display()));
    // Before the logs are read, which can take minutes.
    let output = destination(&arguments.output, &arguments.logs).map_err(cannot_write)?;

    let mut logs: Vec<&Path> = arguments.logs.iter().map(PathBuf::as_path).collect();
    // The shell sorts rank 10 before rank 2.
    logs.sort_by_cached_key(|log| text::natural_key(&log.to_string_lossy()));
    let mut profiles = Vec::new();
    for (log, name) in logs.iter().zip(short_names(&logs)) {
        let profile = Profile::read(log, name)?;
        for note in &profile.notes {
            crate::say(&format!("{}: {note}", log.display()));
        }
        profiles.push(profile);
    }
    replace(&output, &Page::new(&profiles).to_string()).map_err(cannot_write)?;
    Ok(ExitCode::SUCCESS)
}

/// The file that `output` names, past any symbolic link, if it is safe to replace.
fn destination(output: &Path, logs: &[PathBuf]) -> io::Result<PathBuf> {
    let existing = match fs::metadata(output) {
        Ok(existing) => existing,
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let output = std::path::absolute(output)?;
            return fs::metadata(folder_of(&output)).map(|_| output);
        }
        Err(error) => return Err(error),
    };
    let is_output = |log: fs::Metadata| (log.dev(), log.ino()) == (existing.dev(), existing.ino());
    if logs.iter().flat_map(fs::metadata).any(is_output) {
        return Err(io::Error::other("it is one of the logs"));
    }
    if !existing.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    // `-o trace.*.csv` makes the first log the output, and not an input.
    if crate::log::Reader::open(output).is_ok() {
        return Err(io::Error::other("it holds a log"));
    }
    output.canonicalize()
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// Leaves either the old file or the whole new one.
fn replace(file: &Path, contents: &str) -> io::Result<()> {
    let mut draft =
        tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder_of(file))?;
    draft.write_all(contents.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist(file)?;
    Ok(())
}

/// The paths, less the folders that they all share.
fn short_names(logs: &[&Path]) -> Vec<String> {
    let is_shared = |folder: &&Path| logs.iter().all(|log| log.starts_with(folder));
    let shared = logs[0].ancestors().skip(1).find(is_shared).unwrap_or(Path::new(""));
    logs.iter().map(|log| log.strip_prefix(shared).unwrap_or(log).display().to_string()).collect()
}
