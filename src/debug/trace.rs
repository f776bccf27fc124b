//! The log of every call. `docs/traces.md` defines the format.
//!
//! Rows are put together by hand, since `format!` alone would take most of the time that a traced call may cost.

use super::site::Origin;
use crate::driver::Stream;
use crate::log::warn;
use crate::units::Span;
use parking_lot::Mutex;
use std::cell::Cell;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::SystemTime;

const HEADER: &[u8] = b"Thread,Time,Action,Pointer,Size,Stream,Call,Device,Held,Label,Site\n";

/// Rows are written once there are this many bytes of them, or once the last write is this long ago. A crash loses
/// what is waiting.
const BUFFER_BYTES: usize = 256 << 10;
const BUFFER_MICROSECONDS: u64 = 10_000;

const DAY_MICROSECONDS: u64 = 86_400_000_000;

static LOG: OnceLock<Log> = OnceLock::new();

struct Log {
    path: PathBuf,
    pid: u32,
    writer: Mutex<Writer>,
}

struct Writer {
    /// `None` after a failure.
    file: Option<File>,
    rows: Vec<u8>,
    written_at: u64,
}

pub struct Row<'a> {
    pub action: &'static str,
    pub span: Span,
    pub stream: Option<Stream>,
    pub call: &'static str,
    pub device: i32,
    pub held: usize,
    pub origin: &'a Origin,
}

/// Starts the log. False, with a warning, if it cannot be written.
pub fn open(path: PathBuf) -> bool {
    match File::create(&path).and_then(|mut file| file.write_all(HEADER).map(|()| file)) {
        Ok(file) => {
            let writer = Mutex::new(Writer { file: Some(file), rows: Vec::new(), written_at: 0 });
            LOG.set(Log { path, pid: std::process::id(), writer }).is_ok()
        }
        Err(error) => {
            warn(format_args!(
                "cannot write the trace {}: {error}; the program goes on without it",
                path.display()
            ));
            false
        }
    }
}

pub fn record(row: Row) {
    let Some(log) = LOG.get() else { return };
    let (thread, site) = (thread_number(), row.origin.site());
    let writer = &mut *log.writer.lock();
    // Read under the lock, so that times never go back from row to row.
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64;
    let (seconds, line) = (now % DAY_MICROSECONDS / 1_000_000, &mut writer.rows);
    number::<10>(line, thread, 1, b',');
    number::<10>(line, seconds / 3600, 2, b':');
    number::<10>(line, seconds / 60 % 60, 2, b':');
    number::<10>(line, seconds % 60, 2, b'.');
    number::<10>(line, now % 1_000_000, 6, b',');
    line.extend_from_slice(row.action.as_bytes());
    line.extend_from_slice(b",0x");
    number::<16>(line, row.span.start.0 as u64, 1, b',');
    number::<10>(line, row.span.len as u64, 1, b',');
    line.extend_from_slice(b"0x");
    number::<16>(line, row.stream.map_or(0, Stream::to_raw) as u64, 1, b',');
    line.extend_from_slice(row.call.as_bytes());
    line.extend_from_slice(if row.device < 0 { b",-" } else { b"," });
    number::<10>(line, row.device.unsigned_abs().into(), 1, b',');
    number::<10>(line, row.held as u64, 1, b',');
    text(line, row.origin.label.as_deref(), b',');
    text(line, site, b'\n');

    if line.len() >= BUFFER_BYTES || now.abs_diff(writer.written_at) >= BUFFER_MICROSECONDS {
        writer.written_at = now;
        log.write(writer);
    }
}

pub fn flush() {
    LOG.get().inspect(|log| log.write(&mut log.writer.lock()));
}

impl Log {
    fn write(&self, writer: &mut Writer) {
        // A forked child has its parent's file, and a copy of its waiting rows.
        let file = writer.file.as_mut().filter(|_| std::process::id() == self.pid);
        if let Some(Err(error)) = file.map(|file| file.write_all(&writer.rows)) {
            warn(format_args!("cannot write the trace {}: {error}; it ends here", self.path.display()));
            writer.file = None;
        }
        writer.rows.clear();
    }
}

fn thread_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    thread_local! {
        static NUMBER: Cell<u64> = Cell::new(NEXT.fetch_add(1, Relaxed));
    }
    NUMBER.get()
}

#[inline(always)]
fn number<const BASE: u64>(line: &mut Vec<u8>, mut value: u64, least_digits: usize, end: u8) {
    const LAST: usize = 20;
    let (mut digits, mut first) = ([end; LAST + 1], LAST);
    while value > 0 || LAST - first < least_digits {
        first -= 1;
        digits[first] = b"0123456789abcdef"[(value % BASE) as usize];
        value /= BASE;
    }
    line.extend_from_slice(&digits[first..]);
}

/// Quotes a field, keeps it on one line, and keeps a spreadsheet from taking it for a formula.
fn text(line: &mut Vec<u8>, field: Option<&str>, end: u8) {
    if let Some(field) = field.filter(|field| !field.is_empty()) {
        let is_risky = field
            .trim_start_matches(|c: char| c.is_whitespace() || c.is_control())
            .starts_with(['=', '+', '-', '@']);
        line.extend_from_slice(if is_risky || field.starts_with('\'') { b"\"'" } else { b"\"" });
        for &byte in field.as_bytes() {
            match byte {
                b'"' => line.extend_from_slice(b"\"\""),
                _ => line.push(if byte.is_ascii_control() { b' ' } else { byte }),
            }
        }
        line.push(b'"');
    }
    line.push(end);
}
