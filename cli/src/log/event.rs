//! One call of a log.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Allocate,
    Free,
    /// An allocation that failed when the log was made.
    Failure,
}

/// The family of the function that was called. A free of device memory may be of either `Plain` or `Stream`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Call {
    Plain,
    /// Also every call of a log with no `Call` column, as RMM's are ordered on a stream.
    Stream,
    Managed,
    Pinned,
    Cpu,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    /// The line of the file, from 1.
    pub line: u64,
    pub thread: u64,
    /// Microseconds since the first event. It never goes back, and means nothing unless `Reader::has_times`.
    pub micros: u64,
    pub action: Action,
    pub pointer: u64,
    /// On a free, trust the allocation's instead. Below 2^63.
    pub size: u64,
    pub stream: u64,
    pub call: Call,
    /// 0 if the log does not say, and -1 for CPU memory.
    pub device: i32,
    /// What the call's pool held at the time, if the log says.
    pub held: Option<u64>,
}
