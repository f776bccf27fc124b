//! Remembers the last work on each physical byte, to find pairs that nothing orders.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::clock::{Clock, Stamp};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

#[derive(Clone, Default)]
struct Segment {
    end: u64,
    writer: Option<Stamp>,
    /// Those since the write.
    readers: Clock,
}

/// Disjoint segments, by their start.
#[derive(Default)]
pub struct History(BTreeMap<u64, Segment>);

impl History {
    /// Records an access, and returns earlier work that conflicts with it and is not `ordered` before it.
    pub fn record(
        &mut self,
        range: Range<u64>,
        access: Access,
        stamp: Stamp,
        ordered: impl Fn(Stamp) -> bool,
    ) -> Option<Stamp> {
        self.split(range.start);
        self.split(range.end);
        let rival = self.0.range(range.clone()).find_map(|(_, segment)| {
            let readers = segment.readers.stamps().filter(|_| access == Access::Write);
            segment.writer.into_iter().chain(readers).find(|&earlier| !ordered(earlier))
        });
        match access {
            Access::Read => self.add_reader(range, stamp),
            Access::Write => {
                self.clear(range.clone());
                let segment = Segment { end: range.end, writer: Some(stamp), readers: Clock::default() };
                self.0.insert(range.start, segment);
            }
        }
        rival
    }

    pub fn clear(&mut self, range: Range<u64>) {
        self.split(range.start);
        self.split(range.end);
        while let Some((&start, _)) = self.0.range(range.clone()).next() {
            self.0.remove(&start);
        }
    }

    fn add_reader(&mut self, mut range: Range<u64>, stamp: Stamp) {
        while !range.is_empty() {
            let end = self.0.range(range.clone()).next().map_or(range.end, |(&start, _)| start);
            let segment = self.0.entry(range.start).or_insert(Segment { end, ..Segment::default() });
            segment.readers.add(stamp);
            range.start = segment.end;
        }
    }

    fn split(&mut self, at: u64) {
        if let Some((_, segment)) = self.0.range_mut(..at).next_back()
            && segment.end > at
        {
            let tail = segment.clone();
            segment.end = at;
            self.0.insert(at, tail);
        }
    }
}
