//! Where to grow: the place for a block that needs the least new memory behind it.

use crate::units::Span;

/// A stretch of addresses that a growing heap could use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment {
    pub span: Span,
    /// True for the heap's own free extents, false for addresses with no memory behind them.
    pub backed: bool,
}

/// Adjacent segments that together hold a block.
#[derive(Debug, PartialEq, Eq)]
pub struct Window {
    pub span: Span,
    /// The parts that have to be backed, in whole granules.
    pub missing: Vec<Span>,
}

impl Window {
    /// The window of `len` bytes with the fewest missing, and the lowest of those.
    ///
    /// `segments` ascend, and the unbacked ones are made of whole granules. Some best window starts or ends
    /// where a segment does, so those are the only ones tried.
    pub fn cheapest(segments: &[Segment], len: usize, granule: usize) -> Option<Self> {
        let walk = |anchor: usize, upwards: bool| {
            let mut left = len;
            let mut index = Some(anchor);
            std::iter::from_fn(move || {
                let at = index.filter(|_| left > 0)?;
                let Segment { span, backed } = segments[at];
                let used = span.len.min(if backed { left } else { left.next_multiple_of(granule) });
                left = left.saturating_sub(used);
                let touches = |low: usize| {
                    segments.get(low + 1).is_some_and(|high| segments[low].span.end() == high.span.start)
                };
                index = if upwards {
                    touches(at).then_some(at + 1)
                } else {
                    at.checked_sub(1).filter(|&low| touches(low))
                };
                Some(Segment {
                    span: if upwards { span.first(used) } else { span.skip(span.len - used) },
                    backed,
                })
            })
        };
        let cost = |anchor, upwards| {
            let (covered, missing) = walk(anchor, upwards).fold((0, 0), |(covered, missing), part| {
                (covered + part.span.len, missing + if part.backed { 0 } else { part.span.len })
            });
            (covered >= len).then_some(missing)
        };

        let candidates = (0..segments.len()).flat_map(|anchor| [(anchor, true), (anchor, false)]);
        let costed =
            candidates.filter_map(|(anchor, upwards)| Some((cost(anchor, upwards)?, anchor, upwards)));
        let (_, anchor, upwards) = costed.min_by_key(|&(missing, ..)| missing)?;

        let mut parts: Vec<Segment> = walk(anchor, upwards).collect();
        parts.sort_by_key(|part| part.span.start);
        let span = Span::between(parts.first()?.span.start, parts.last()?.span.end());
        Some(Self { span, missing: parts.iter().filter(|part| !part.backed).map(|part| part.span).collect() })
    }

    pub fn missing_bytes(&self) -> usize {
        self.missing.iter().map(|span| span.len).sum()
    }
}
