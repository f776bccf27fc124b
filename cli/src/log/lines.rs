//! Cutting text into lines of bounded length, and telling how the last one ends.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

/// The longest line, in bytes. The library's own stay under 5,000.
pub const LIMIT: usize = 65_536;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Newline,
    /// The text ends here, so the line may be whole, cut or empty.
    EndOfText,
    /// The compressed data breaks off here.
    Truncated,
}

pub struct Lines {
    text: BufReader<Box<dyn Read>>,
    line: Vec<u8>,
    number: u64,
    after_return: bool,
}

impl Lines {
    pub fn new(text: Box<dyn Read>) -> Self {
        Self { text: BufReader::new(text), line: Vec::new(), number: 0, after_return: false }
    }

    pub fn line(&self) -> &[u8] {
        &self.line
    }

    pub fn number(&self) -> u64 {
        self.number
    }

    /// Moves to the next line, which LF, CRLF or CR may end.
    pub fn advance(&mut self) -> Result<Ending, String> {
        self.line.clear();
        self.number += 1;
        match self.read_line() {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => Ok(Ending::Truncated),
            Err(error) => Err(format!("cannot be read: {error}")),
            Ok(ending) => Ok(ending),
        }
    }

    fn read_line(&mut self) -> io::Result<Ending> {
        if std::mem::take(&mut self.after_return) && self.text.fill_buf()?.starts_with(b"\n") {
            self.text.consume(1);
        }
        loop {
            let buffer = self.text.fill_buf()?;
            if buffer.is_empty() {
                return Ok(Ending::EndOfText);
            }
            let length = memchr::memchr3(b'\n', b'\r', 0, buffer).unwrap_or(buffer.len());
            if self.line.len() + length > LIMIT {
                return Err(io::Error::other(format!("it is longer than the limit of {LIMIT} bytes")));
            }
            self.line.extend_from_slice(&buffer[..length]);
            match buffer.get(length).copied() {
                None => self.text.consume(length),
                Some(0) => {
                    self.text.consume(length);
                    return self.skip_zeros();
                }
                Some(end) => {
                    self.text.consume(length + 1);
                    self.after_return = end == b'\r';
                    return Ok(Ending::Newline);
                }
            }
        }
    }

    /// A crash can leave zeros where the end of a file was never written. Anywhere else they are not text.
    fn skip_zeros(&mut self) -> io::Result<Ending> {
        let follows_header = self.number > 1;
        if follows_header
            && self.text.by_ref().bytes().find(|byte| !matches!(byte, Ok(0))).transpose()?.is_none()
        {
            return Ok(Ending::EndOfText);
        }
        Err(io::Error::other("it has a zero byte, so it is not UTF-8, or UTF-16 with a byte-order mark"))
    }
}
