//! The trace of every call. `docs/traces.md` defines the format.
//!
//! Rows are put together by hand, since `format!` alone would take most of the time that a traced call may cost.

use super::site::{LONGEST_TRACED_SITE, Origin};
use crate::device::Account;
use crate::driver::Stream;
use crate::log::warn;
use crate::observe::output::{Destination, Output};
use crate::observe::report;
use crate::os::fork::{self, Mutex};
use crate::os::thread::ThreadId;
use crate::units::Span;
use std::sync::OnceLock;
use std::time::SystemTime;

const HEADER: &str =
    "Thread,Time,Action,Pointer,Size,Stream,Call,Device,Held,Label,Site,Capacity,Limit,Free,Spilled";

/// Rows are written once there are this many bytes of them, or once the last write is this long ago. A crash loses
/// what is waiting.
const BUFFER_BYTES: usize = 256 << 10;
const BUFFER_MICROSECONDS: u64 = 10_000;

/// More than any row takes, even with a label and a site that are all quotes.
const ROW_BYTES: usize = 4 * LONGEST_TRACED_SITE;

static LOG: OnceLock<Log> = OnceLock::new();

struct Log {
    destination: Destination,
    /// A file's last row is left open, so that the exit can put its mark in its last column. A stream has no such
    /// column, since it must get whole lines.
    marks_the_end: bool,
    owner: fork::Identity,
    writer: Mutex<Writer>,
}

struct Writer {
    /// `None` after a failure.
    output: Option<Output>,
    rows: Vec<u8>,
    is_row_open: bool,
    /// The devices whose card a row has given.
    described: Vec<i32>,
    written_at: u64,
    /// A second, and its "HH:MM:SS.".
    clock: (u64, [u8; 9]),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Allocate,
    Free,
    /// With the bytes that the driver had left, if that is known.
    Failure(Option<u64>),
}

/// A device's memory, in bytes.
#[derive(Clone, Copy)]
pub struct Card {
    pub capacity: u64,
    pub limit: Option<u64>,
}

impl Card {
    pub fn of(account: &Account) -> Self {
        let limit = Some(account.limit() as u64).filter(|&limit| limit < u64::MAX);
        Self { capacity: account.capacity() as u64, limit }
    }
}

pub struct Row<'a> {
    pub action: Action,
    pub span: Span,
    pub stream: Option<Stream>,
    pub call: &'static str,
    pub device: i32,
    pub held: usize,
    /// How much of a new block is in host memory.
    pub spilled: usize,
    pub origin: &'a Origin,
    /// For device memory. It is written on a device's first row, and on its failures.
    pub card: Option<Card>,
}

/// Starts the log. False, with a warning, if it cannot be written.
pub fn open(name: &str) -> bool {
    let destination = Destination::named(name, "csv");
    let marks_the_end = !destination.is_stream();
    let header = format!("{HEADER}{}\n", if marks_the_end { ",Mark" } else { "" });
    match destination.open().and_then(|mut output| output.write(header.as_bytes()).map(|()| output)) {
        Ok(output) => {
            report::note_trace(output.inode());
            let writer = Mutex::new(Writer {
                output: Some(output),
                rows: Vec::new(),
                is_row_open: false,
                described: Vec::new(),
                written_at: 0,
                clock: Default::default(),
            });
            LOG.set(Log { destination, marks_the_end, owner: fork::identity(), writer }).is_ok()
        }
        Err(error) => {
            warn(format_args!(
                "cannot write the trace {destination}: {error}; the program goes on without it"
            ));
            false
        }
    }
}

pub fn is_open() -> bool {
    LOG.get().is_some()
}

pub fn record(row: Row) {
    let Some(log) = LOG.get() else { return };
    let thread = ThreadId::current().0;
    let site = if row.action == Action::Free { row.origin.site() } else { row.origin.traced_site() };
    let writer = &mut *log.writer.lock();
    if writer.rows.try_reserve(ROW_BYTES).is_err() {
        log.write(writer);
    }
    // Read under the lock, so that times never go back from row to row.
    let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let (seconds, micros) = (since_epoch.as_secs(), u64::from(since_epoch.subsec_micros()));
    if writer.clock.0 != seconds {
        let clock = format!("{:02}:{:02}:{:02}.", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
        writer.clock = (seconds, clock.as_bytes().try_into().unwrap_or_default());
    }

    let mut fields = Fields { bytes: [0; 256], len: 0 };
    fields.decimal(thread);
    fields.put(&writer.clock.1);
    fields.digits(micros, 6);
    fields.word(match row.action {
        Action::Allocate => "allocate",
        Action::Free => "free",
        Action::Failure(_) => "allocate failure",
    });
    fields.hexadecimal(row.span.start.0);
    fields.decimal(row.span.len as u64);
    fields.hexadecimal(row.stream.map_or(0, Stream::to_raw));
    fields.word(row.call);
    if row.device < 0 {
        fields.put(b"-");
    }
    fields.decimal(row.device.unsigned_abs().into());
    fields.decimal(row.held as u64);
    let (line, now) = (&mut writer.rows, seconds * 1_000_000 + micros);
    if writer.is_row_open {
        line.push(b'\n');
    }
    line.extend_from_slice(&fields.bytes[..fields.len.into()]);
    text(line, row.origin.label.as_deref());
    text(line, site);
    let (has_failed, free) = match row.action {
        Action::Failure(free) => (true, free),
        Action::Allocate | Action::Free => (false, None),
    };
    match row.card.filter(|_| has_failed || !writer.described.contains(&row.device)) {
        Some(Card { capacity, limit }) => {
            let cell = |bytes: Option<u64>| bytes.map(|bytes| bytes.to_string()).unwrap_or_default();
            line.extend_from_slice(format!("{capacity},{},{},", cell(limit), cell(free)).as_bytes());
            if !writer.described.contains(&row.device) {
                writer.described.push(row.device);
            }
        }
        None => line.extend_from_slice(b",,,"),
    }
    if row.spilled > 0 {
        line.extend_from_slice(row.spilled.to_string().as_bytes());
    }
    line.push(if log.marks_the_end { b',' } else { b'\n' });
    writer.is_row_open = log.marks_the_end;

    // A program often aborts on a failure.
    if has_failed || line.len() >= BUFFER_BYTES || now.abs_diff(writer.written_at) >= BUFFER_MICROSECONDS {
        writer.written_at = now;
        log.write(writer);
    }
}

/// Writes what is waiting, and marks the trace as whole, for a process that exits with `status`.
pub fn finish(status: i32) {
    let Some(log) = LOG.get() else { return };
    let writer = &mut *log.writer.lock();
    if std::mem::take(&mut writer.is_row_open) {
        writer.rows.extend_from_slice(if status as u8 == 0 { b"end\n" } else { b"error\n" });
    }
    log.write(writer);
}

impl Log {
    fn write(&self, writer: &mut Writer) {
        // A forked child has its parent's file, and a copy of its waiting rows.
        let output = writer.output.as_mut().filter(|_| fork::identity() == self.owner);
        if let Some(Err(error)) = output.map(|output| output.write(&writer.rows)) {
            warn(format_args!("cannot write the trace {}: {error}; it ends here", self.destination));
            writer.output = None;
        }
        writer.rows.clear();
    }
}

/// "00" to "99". Two digits at a time halves the chain of divisions.
const PAIRS: [[u8; 2]; 100] = {
    let (mut pairs, mut value) = ([[0; 2]; 100], 0);
    while value < 100 {
        pairs[value as usize] = [b'0' + value / 10, b'0' + value % 10];
        value += 1;
    }
    pairs
};

/// The fields before the label, each with its comma. They are far shorter than a byte can count, and an index of
/// that type needs no bounds check.
struct Fields {
    bytes: [u8; 256],
    len: u8,
}

impl Fields {
    #[inline(always)]
    fn put<const N: usize>(&mut self, bytes: &[u8; N]) {
        self.bytes[self.len.into()..][..N].copy_from_slice(bytes);
        self.len += N as u8;
    }

    fn word(&mut self, word: &str) {
        self.bytes[self.len.into()..][..word.len()].copy_from_slice(word.as_bytes());
        self.len += word.len() as u8;
        self.put(b",");
    }

    #[inline(always)]
    fn decimal(&mut self, value: u64) {
        self.digits(value, (value | 1).ilog10() as u8 + 1);
    }

    #[inline(always)]
    fn digits(&mut self, mut value: u64, count: u8) {
        let (first, mut end) = (self.len, self.len + count);
        while end >= first + 2 {
            end -= 2;
            let [tens, ones] = PAIRS[(value % 100) as usize];
            (self.bytes[usize::from(end)], self.bytes[usize::from(end + 1)]) = (tens, ones);
            value /= 100;
        }
        if end > first {
            self.bytes[usize::from(first)] = b'0' + value as u8;
        }
        self.len += count;
        self.put(b",");
    }

    #[inline(always)]
    fn hexadecimal(&mut self, value: usize) {
        let count = (value | 1).ilog2() as u8 / 4 + 1;
        let first_on_top = value << (64 - 4 * count);
        self.put(b"0x");
        // All sixteen at once is quicker than a loop that stops in time. The surplus is written over.
        self.put::<16>(&std::array::from_fn(|index| {
            b"0123456789abcdef"[first_on_top >> (60 - 4 * index) & 15]
        }));
        self.len -= 16 - count;
        self.put(b",");
    }
}

/// Quotes a field, keeps it on one line, and keeps a spreadsheet from taking it for a formula.
fn text(line: &mut Vec<u8>, field: Option<&str>) {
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
    line.push(b',');
}
