//! Vector clocks: which work is known to come before a given point.

/// Names one piece of work: the `tick`th on a timeline. A timeline's index is its stream's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub timeline: usize,
    pub tick: u64,
}

/// The latest stamp of each timeline, sorted by timeline. Sparse, since tests make thousands of streams.
#[derive(Clone, Default)]
pub struct Clock(Vec<Stamp>);

impl Clock {
    pub fn add(&mut self, stamp: Stamp) {
        match self.position(stamp) {
            Ok(index) => self.0[index].tick = self.0[index].tick.max(stamp.tick),
            Err(index) => self.0.insert(index, stamp),
        }
    }

    pub fn join(&mut self, other: &Self) {
        other.stamps().for_each(|stamp| self.add(stamp));
    }

    pub fn includes(&self, stamp: Stamp) -> bool {
        self.position(stamp).is_ok_and(|index| self.0[index].tick >= stamp.tick)
    }

    pub fn stamps(&self) -> impl Iterator<Item = Stamp> {
        self.0.iter().copied()
    }

    pub fn forget(&mut self, unwanted: impl Fn(Stamp) -> bool) {
        self.0.retain(|&stamp| !unwanted(stamp));
    }

    fn position(&self, stamp: Stamp) -> Result<usize, usize> {
        self.0.binary_search_by_key(&stamp.timeline, |known| known.timeline)
    }
}
