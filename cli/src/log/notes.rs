//! Counting an oddity that may be on millions of lines, to mention it once.

#[derive(Default)]
pub struct Tally {
    count: u64,
    first_line: u64,
}

impl Tally {
    pub fn add(&mut self, line: u64) {
        if self.count == 0 {
            self.first_line = line;
        }
        self.count += 1;
    }

    pub fn note(&self, what: &str) -> Option<String> {
        match self.count {
            0 => None,
            1 => Some(format!("line {}: {what}", self.first_line)),
            count => Some(format!("line {} and {} more: {what}", self.first_line, count - 1)),
        }
    }
}
