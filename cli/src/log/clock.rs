//! From times of day to the time since the first call.

use super::number::digits;

const SECOND: u64 = 1_000_000;
const DAY: u64 = 86_400 * SECOND;

#[derive(Default)]
pub struct Clock {
    latest: Option<u64>,
    elapsed: u64,
}

impl Clock {
    /// Microseconds since the first time given, or `None` if this is not a time of day.
    pub fn advance(&mut self, cell: &[u8]) -> Option<u64> {
        let now = time_of_day(cell)?;
        let step = (now + DAY - *self.latest.get_or_insert(now)) % DAY;
        // Threads write a little out of order, and clocks are put back by an hour: neither is a new day.
        if step < DAY - 2 * 3600 * SECOND {
            self.elapsed = self.elapsed.saturating_add(step);
            self.latest = Some(now);
        } else if step < DAY - 60 * SECOND {
            self.latest = Some(now);
        }
        Some(self.elapsed)
    }
}

/// `H:MM:SS`, with a fraction and AM or PM if any. RMM puts a colon before the fraction.
fn time_of_day(cell: &[u8]) -> Option<u64> {
    let (cell, half_day) = match cell {
        [time @ .., b'A' | b'a', b'M' | b'm'] => (time.trim_ascii_end(), Some(0)),
        [time @ .., b'P' | b'p', b'M' | b'm'] => (time.trim_ascii_end(), Some(12)),
        _ => (cell, None),
    };
    let mut parts = cell.splitn(3, |&byte| byte == b':');
    let (hours, minutes) = (digits(parts.next()?, 10)?, digits(parts.next()?, 10)?);
    let (seconds, fraction) = parts.next()?.split_at_checked(2)?;
    let seconds = digits(seconds, 10)?;
    let micros = match fraction {
        [] => 0,
        [b'.' | b',' | b':', fraction @ ..] => {
            let kept = &fraction[..fraction.len().min(6)];
            digits(kept, 10)? * 10_u64.pow(6 - kept.len() as u32)
        }
        _ => return None,
    };
    (hours < 24 && minutes < 60 && seconds < 60).then(|| {
        let hours = half_day.map_or(hours, |half| hours % 12 + half);
        ((hours * 60 + minutes) * 60 + seconds) * SECOND + micros
    })
}
