//! A device's pools as a table for people.

use super::overview::Overview;
use super::{Kind, Runtime, blocks};
use crate::driver::{DeviceId, Memory};
use crate::error::Result;
use crate::log::report;
use crate::units::Bytes;
use std::collections::BTreeMap;

const COLUMNS: [&str; 3] = ["cache, live", "cache, idle", "arena, live"];

/// For each power of two, the number and the bytes of the blocks up to that size, in each column.
#[derive(Default)]
struct Histogram(BTreeMap<usize, [(usize, usize); COLUMNS.len()]>);

impl Histogram {
    fn add(&mut self, column: usize, len: usize) {
        let (blocks, bytes) = &mut self.0.entry(len.next_power_of_two().max(512)).or_default()[column];
        (*blocks, *bytes) = (*blocks + 1, *bytes + len);
    }
}

pub fn print(device: Option<DeviceId>) -> Result<()> {
    let runtime = Runtime::get()?;
    let device = runtime.device_or_current(device);
    let Overview { counts: now, locked, locked_blocks, .. } = Overview::of(Kind::Device, Some(device))?;
    let mut histogram = Histogram::default();
    for pools in runtime.living_pools().iter().filter(|pools| pools.context.device == device) {
        blocks::for_each(|entry| {
            if entry.kind() == Kind::Device && entry.is_in(&pools.context) {
                histogram.add(0, entry.span().len);
            }
        });
        pools.cache(Memory::Device).idle_sizes().into_iter().for_each(|len| histogram.add(1, len));
        pools.arena.for_each_block(|block| histogram.add(2, block.requested));
    }

    let [live, idle, held, peak, locked] = [now.live, now.idle, now.held, now.peak_held, locked].map(Bytes);
    report(format_args!(
        "device {}: {live} live in {} blocks, {idle} idle, {held} held (peak {peak})",
        device.0,
        now.live_blocks()
    ));
    report(format_args!(
        "{} allocations, {} hits, {locked} locked in {locked_blocks} blocks",
        now.allocations,
        now.hits()
    ));
    let row = |first: String, cells: [String; 3]| {
        report(format_args!("{first:>12}{}", cells.map(|cell| format!("{cell:>24}")).concat()))
    };
    row("size up to".into(), COLUMNS.map(String::from));
    for (size, cells) in histogram.0 {
        row(
            Bytes(size).to_string(),
            cells.map(
                |(blocks, bytes)| {
                    if blocks == 0 { "-".into() } else { format!("{blocks} / {}", Bytes(bytes)) }
                },
            ),
        );
    }
    Ok(())
}
