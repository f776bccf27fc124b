//! What the page shows of one log, found in a single pass.

use super::owners::{Amount, Block, Owners};
use super::text::{SizeClass, clip};
use super::timeline::{Level, Timeline};
use crate::failure::{Failure, Result};
use crate::log::{Action, Call, Event, Live, Reader};
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

/// A device's plain and stream calls share a budget, and so a chart.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Space {
    Device(i32),
    Managed,
    Pinned,
    Cpu,
}

impl Space {
    fn of(event: &Event) -> Self {
        match event.call {
            Call::Plain | Call::Stream => Self::Device(event.device),
            Call::Managed => Self::Managed,
            Call::Pinned => Self::Pinned,
            Call::Cpu => Self::Cpu,
        }
    }

    pub fn kind(self) -> &'static str {
        match self {
            Self::Device(_) => "Device",
            Self::Managed => "Managed",
            Self::Pinned => "Pinned",
            Self::Cpu => "CPU",
        }
    }
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Device(ordinal) => write!(f, "Device {ordinal}"),
            other => f.write_str(other.kind()),
        }
    }
}

/// A point of a log, on either axis that a chart may have.
#[derive(Clone, Copy, Default)]
pub struct Moment {
    pub call: u64,
    pub micros: u64,
}

#[derive(Default)]
pub struct Pool {
    level: Level,
    pub peak_live: u64,
    /// When `peak_live` was first reached.
    pub peak_at: Moment,
    pub peak_held: Option<u64>,
    /// Both are kept, since a log may turn out to have no usable times.
    pub by_time: Timeline,
    pub by_call: Timeline,
    pub sizes: BTreeMap<SizeClass, Amount>,
    pub failures: u64,
    pub first_failure: Option<(Moment, u64)>,
    pub at_peak: Owners,
    pub leaks: Owners,
    /// With the older blocks that are still live, these are the blocks of the peak. Keeping them spares a copy
    /// of the live blocks at each new peak, which would take quadratic time.
    freed_since_peak: Vec<Block>,
}

impl Pool {
    /// `None` if the total overflows.
    fn allocate(&mut self, size: u64, now: Moment) -> Option<()> {
        self.level.live = self.level.live.checked_add(size)?;
        self.sizes.entry(SizeClass::of(size)).or_default().add(size);
        if self.level.live > self.peak_live {
            (self.peak_live, self.peak_at) = (self.level.live, now);
            self.freed_since_peak.clear();
        }
        Some(())
    }

    fn free(&mut self, block: Block) {
        self.level.live -= block.size;
        if block.call <= self.peak_at.call {
            self.freed_since_peak.push(block);
        }
    }

    fn fail(&mut self, size: u64, now: Moment) {
        self.failures += 1;
        self.first_failure.get_or_insert((now, size));
    }

    fn record(&mut self, held: Option<u64>, now: Moment) {
        self.level.held = held.unwrap_or(self.level.held);
        self.peak_held = self.peak_held.max(held);
        self.by_time.record(now.micros, self.level);
        self.by_call.record(now.call, self.level);
    }

    fn finish(&mut self, live: &[&Block]) {
        let freed = std::mem::take(&mut self.freed_since_peak);
        let older = live.iter().copied().filter(|block| block.call <= self.peak_at.call);
        self.at_peak = Owners::of(older.chain(&freed));
        self.leaks = Owners::of(live.iter().copied());
    }
}

#[derive(Default)]
pub struct Profile {
    pub name: String,
    /// The last call. Calls count from 1.
    pub end: Moment,
    pub has_times: bool,
    pub pools: Vec<(Space, Pool)>,
    pub notes: Vec<String>,
}

impl Profile {
    pub fn read(log: &Path, name: String) -> Result<Self> {
        let mut profile = Self { name: clip(&name), ..Self::default() };
        let mut reader = Reader::open(log)?;
        let mut live = Live::default();
        while let Some(event) = reader.next().transpose()? {
            profile.apply(&event, &reader, &mut live).ok_or_else(|| {
                Failure::usage(format!(
                    "{}: line {}: more than 2^64 bytes are live",
                    log.display(),
                    event.line
                ))
            })?;
        }

        let mut left = vec![Vec::new(); profile.pools.len()];
        live.blocks().for_each(|block| left[block.pool].push(block));
        profile.pools.iter_mut().zip(left).for_each(|((_, pool), blocks)| pool.finish(&blocks));
        profile.pools.sort_by_key(|&(space, _)| space);
        profile.has_times = reader.has_times();
        profile.notes = reader.notes().chain(live.notes()).collect();
        Ok(profile)
    }

    fn apply(&mut self, event: &Event, reader: &Reader, live: &mut Live<Block>) -> Option<()> {
        let now = Moment { call: self.end.call + 1, micros: event.micros };
        self.end = now;
        let pool = match event.action {
            Action::Allocate => {
                let pool = self.pool_of(event);
                let (label, site) = (reader.label().into(), reader.site().into());
                let block = Block { pool, call: now.call, size: event.size, label, site };
                if let Some(stale) = live.allocate(event, block) {
                    let pool = self.free(stale);
                    self.pools[pool].1.record(None, now);
                }
                self.pools[pool].1.allocate(event.size, now)?;
                pool
            }
            Action::Free => match live.free(event) {
                Some(block) => self.free(block),
                None => return Some(()),
            },
            Action::Failure => {
                let pool = self.pool_of(event);
                self.pools[pool].1.fail(event.size, now);
                pool
            }
        };
        self.pools[pool].1.record(event.held, now);
        Some(())
    }

    /// Returns the block's pool.
    fn free(&mut self, block: Block) -> usize {
        let pool = block.pool;
        self.pools[pool].1.free(block);
        pool
    }

    fn pool_of(&mut self, event: &Event) -> usize {
        let space = Space::of(event);
        self.pools.iter().position(|&(known, _)| known == space).unwrap_or_else(|| {
            self.pools.push((space, Pool::default()));
            self.pools.len() - 1
        })
    }
}
