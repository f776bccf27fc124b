//! What is said: short lines of text, each starting with the protocol's version.

use crate::names::Memory;

/// Changes whenever a line changes its meaning. A new kind of request needs no new version: it is just not answered.
const VERSION: &str = "gpumem/1";

/// No line is longer.
pub(crate) const LONGEST_LINE: usize = 256;

/// One process's bytes of one kind of memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Figures {
    /// In the program's hands.
    pub live: usize,
    /// Freed by the program and kept by the pools.
    pub idle: usize,
    /// All that the pools have from the driver.
    pub held: usize,
}

/// What a neighbour is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// How much would you give back?
    Offer,
    /// Give back this many idle bytes, or as many as you can.
    Release(usize),
    /// Keep little for a while, since we are taking turns with this memory. It gets no reply.
    TakeTurns,
}

/// A question about one kind of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    /// What it is about.
    pub memory: Memory,
    /// What is wanted.
    pub question: Question,
}

/// The answer to `Offer` or `Release`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reply {
    /// The bytes that are offered, or that were released.
    pub bytes: usize,
    /// As they are afterwards.
    pub figures: Figures,
    /// A count of the process's allocations and frees beforehand. While it stays the same, nothing more has become idle.
    pub activity: usize,
}

impl Request {
    pub(crate) fn to_line(self) -> String {
        match self.question {
            Question::Offer => format!("{VERSION} offer {}", self.memory),
            Question::Release(bytes) => format!("{VERSION} release {} {bytes}", self.memory),
            Question::TakeTurns => format!("{VERSION} turns {}", self.memory),
        }
    }

    pub(crate) fn parse(line: &[u8]) -> Option<Self> {
        let (memory, question) = match words(line)?[..] {
            ["offer", memory] => (memory, Question::Offer),
            ["release", memory, bytes] => (memory, Question::Release(bytes.parse().ok()?)),
            ["turns", memory] => (memory, Question::TakeTurns),
            _ => return None,
        };
        Some(Self { memory: Memory::parse(memory)?, question })
    }
}

impl Reply {
    pub(crate) fn to_line(self) -> String {
        let Figures { live, idle, held } = self.figures;
        format!("{VERSION} reply {} {live} {idle} {held} {}", self.bytes, self.activity)
    }

    pub(crate) fn parse(line: &[u8]) -> Option<Self> {
        let ["reply", bytes, live, idle, held, activity] = words(line)?[..] else { return None };
        let figures = Figures::parse(live, idle, held)?;
        Some(Self { bytes: bytes.parse().ok()?, figures, activity: activity.parse().ok()? })
    }
}

impl Figures {
    /// An entry's contents. They always have the same length, so one write replaces them.
    pub(crate) fn to_entry(self, program: &str) -> String {
        let Self { live, idle, held } = self;
        format!("{VERSION} entry {live:20} {idle:20} {held:20} {program}\n")
    }

    /// The figures and the program's name, without anything that could steer a terminal.
    pub(crate) fn parse_entry(line: &[u8]) -> Option<(Self, String)> {
        let ["entry", live, idle, held, ref program @ ..] = words(line)?[..] else { return None };
        Some((Self::parse(live, idle, held)?, program.join(" ").replace(char::is_control, "?")))
    }

    fn parse(live: &str, idle: &str, held: &str) -> Option<Self> {
        Some(Self { live: live.parse().ok()?, idle: idle.parse().ok()?, held: held.parse().ok()? })
    }
}

/// The words after the version, if that is ours.
fn words(line: &[u8]) -> Option<Vec<&str>> {
    let mut words = str::from_utf8(line).ok()?.split_ascii_whitespace();
    (words.next()? == VERSION).then(|| words.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    const MOST: Figures = Figures { live: usize::MAX, idle: usize::MAX - 1, held: usize::MAX - 2 };

    #[test]
    fn the_longest_lines_fit_and_read_back() {
        let request = Request { memory: Memory::Gpu([255; 16]), question: Question::Release(usize::MAX) };
        let reply = Reply { bytes: usize::MAX, figures: MOST, activity: usize::MAX - 3 };
        let lines = [request.to_line(), reply.to_line(), MOST.to_entry("my app")];
        assert!(lines.iter().all(|line| line.len() < LONGEST_LINE));
        assert_eq!(Request::parse(lines[0].as_bytes()), Some(request));
        assert_eq!(Reply::parse(lines[1].as_bytes()), Some(reply));
        assert_eq!(Figures::parse_entry(lines[2].as_bytes()), Some((MOST, "my app".into())));
        assert_eq!(lines[2].len(), Figures::default().to_entry("my app").len());
    }

    #[test]
    fn a_programs_name_cannot_steer_a_terminal() {
        assert_eq!(Figures::parse_entry(MOST.to_entry("a\x1b[2J").as_bytes()).unwrap().1, "a?[2J");
    }

    #[test]
    fn a_damaged_request_is_refused_or_means_what_it_says() {
        let mut random = fastrand::Rng::with_seed(1);
        let whole = Request { memory: Memory::Gpu([7; 16]), question: Question::Release(1 << 30) }.to_line();
        let mut refused = 0;
        for _ in 0..5000 {
            let mut line = whole.clone().into_bytes();
            line[random.usize(..whole.len())] = random.u8(..);
            line.truncate(random.usize(..2 * whole.len()));
            match Request::parse(&line) {
                Some(request) => {
                    assert!(line.starts_with(VERSION.as_bytes()));
                    assert_eq!(Request::parse(request.to_line().as_bytes()), Some(request));
                }
                None => refused += 1,
            }
        }
        assert!(refused > 4000);
    }
}
