//! Subtraction games with too many amounts to list, kept as ranges.

use std::fmt;
use std::ops::RangeInclusive;

use super::{Family, Lazy};
use crate::Move;
use crate::moves::Cause;

pub(super) struct Ranges {
    /// In order, with a gap between each and the next.
    ranges: Vec<RangeInclusive<u64>>,
    /// For each range, how many amounts come before it.
    before: Vec<u64>,
}

impl Ranges {
    /// No range is empty or has the amount 0.
    pub fn merged(mut given: Vec<RangeInclusive<u64>>) -> Ranges {
        given.sort_unstable_by_key(|range| *range.start());
        let mut ranges: Vec<RangeInclusive<u64>> = Vec::new();
        for range in given {
            match ranges.last_mut() {
                Some(last) if range.start() - 1 <= *last.end() => {
                    *last = *last.start()..=*range.end().max(last.end());
                }
                _ => ranges.push(range),
            }
        }
        let mut before = Vec::new();
        let mut count = 0;
        for range in &ranges {
            before.push(count);
            count += range.end() - range.start() + 1;
        }
        Ranges { ranges, before }
    }

    pub fn count_up_to(&self, size: u64) -> u64 {
        let begun = self.ranges.partition_point(|range| *range.start() <= size);
        let Some(last) = begun.checked_sub(1) else { return 0 };
        let range = &self.ranges[last];
        self.before[last] + (size.min(*range.end()) - range.start()) + 1
    }

    fn spelled(&self, separator: &str) -> String {
        let spell = |range: &RangeInclusive<u64>| match range.start() == range.end() {
            true => range.start().to_string(),
            false => format!("{}-{}", range.start(), range.end()),
        };
        self.ranges.iter().map(spell).collect::<Vec<_>>().join(separator)
    }
}

impl fmt::Display for Ranges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "subtraction:{}", self.spelled(","))
    }
}

impl Family for Ranges {
    fn uses_every_stone(&self) -> bool {
        self.takes().next() == Some(1)
    }

    fn description(&self) -> String {
        format!("takes one of these amounts from one heap: {}", self.spelled(", "))
    }

    fn move_count(&self, heaps: &[u64], heap: usize) -> u64 {
        self.count_up_to(heaps[heap])
    }

    fn nth_move(&self, _: &[u64], heap: usize, index: u64) -> Move {
        let range = self.before.partition_point(|&before| before <= index) - 1;
        Move::new(heap, self.ranges[range].start() + (index - self.before[range]))
    }

    fn check(&self, _: &[u64], chosen: Move) -> Result<(), Cause> {
        let take = chosen.take();
        match take.checked_sub(1) {
            None => Err(Cause::TakesNothing),
            Some(less) if self.count_up_to(less) == self.count_up_to(take) => Err(Cause::Amount { take }),
            Some(_) => Ok(()),
        }
    }

    fn takes(&self) -> Lazy<'_, u64> {
        Box::new(self.ranges.iter().cloned().flatten())
    }

    fn ranges(&self) -> &[RangeInclusive<u64>] {
        &self.ranges
    }

    fn has_period_theorem(&self) -> bool {
        true
    }

    fn follows_misere_nim(&self) -> bool {
        true
    }
}
