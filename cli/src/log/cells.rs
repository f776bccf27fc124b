//! Splitting one line of CSV.

use super::lines::LIMIT;
use csv_core::ReadRecordResult;

pub struct Cells {
    parser: csv_core::Reader,
    text: Vec<u8>,
    ends: Vec<usize>,
    count: usize,
}

impl Cells {
    pub fn new(delimiter: u8) -> Self {
        let parser = csv_core::ReaderBuilder::new().delimiter(delimiter).build();
        // With room for the longest line, the parser never stops for want of it.
        Self { parser, text: vec![0; LIMIT + 2], ends: vec![0; LIMIT + 2], count: 0 }
    }

    /// A cell never spans lines: one stray quote would swallow the rows after it.
    pub fn split(&mut self, line: &[u8]) -> Result<(), String> {
        self.count = 0;
        if line.is_empty() {
            return Ok(());
        }
        let (_, _, bytes, cells) = self.parser.read_record(line, &mut self.text, &mut self.ends);
        match self.parser.read_record(b"\n", &mut self.text[bytes..], &mut self.ends[cells..]) {
            (ReadRecordResult::Record, _, _, last) => {
                self.count = cells + last;
                Ok(())
            }
            _ => {
                self.parser.reset();
                Err("a quote is not closed".into())
            }
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// A cell as it was written. One past the end is empty.
    pub fn raw(&self, index: usize) -> &[u8] {
        match index {
            _ if index >= self.count => &[],
            0 => &self.text[..self.ends[0]],
            _ => &self.text[self.ends[index - 1]..self.ends[index]],
        }
    }

    /// A word or a number, less what may surround it: spaces, no-break spaces, quotes that follow a space, and a
    /// spreadsheet's ways to say "text", `'123` and `="123"`.
    pub fn value(&self, index: usize) -> &[u8] {
        let mut cell = self.raw(index);
        while let [b' ' | b'\t' | b'"' | b'\'' | b'=', rest @ ..] | [0xc2, 0xa0, rest @ ..] = cell {
            cell = rest;
        }
        while let [rest @ .., b' ' | b'\t' | b'"' | b'\'' | b'\x1a'] | [rest @ .., 0xc2, 0xa0] = cell {
            cell = rest;
        }
        cell
    }

    pub fn are_empty_from(&self, first: usize) -> bool {
        (first..self.count).all(|index| self.value(index).is_empty())
    }
}
