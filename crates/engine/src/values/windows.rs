//! The next value of a subtraction game with long ranges.
//!
//! The heaps that one range of amounts reaches are a window, which slides on by one heap at each step. So each step
//! counts one value in and one out for each range, however long that is.

use std::ops::RangeInclusive;

#[derive(Clone)]
pub(super) struct Windows {
    /// Indexed by value: how many moves reach it.
    counts: Vec<u32>,
    /// A bit for each value whose count is not 0.
    reached: Vec<u64>,
    pub work: u64,
}

impl Windows {
    pub fn new() -> Windows {
        Windows { counts: vec![0; 1 << 16], reached: vec![0; 1 << 10], work: 0 }
    }

    /// The value of the heap after `values`, or `None` if it does not fit 16 bits.
    pub fn next(&mut self, ranges: &[RangeInclusive<u64>], values: &[u16]) -> Option<u16> {
        let size = values.len() as u64;
        for range in ranges.iter().take_while(|range| *range.start() <= size) {
            let entering = usize::from(values[(size - range.start()) as usize]);
            self.counts[entering] += 1;
            self.reached[entering / 64] |= 1 << (entering % 64);
            if size > *range.end() {
                let leaving = usize::from(values[(size - range.end() - 1) as usize]);
                self.counts[leaving] -= 1;
                self.reached[leaving / 64] &= !(u64::from(self.counts[leaving] == 0) << (leaving % 64));
            }
            self.work += 2;
        }
        let word = self.reached.iter().position(|&bits| bits != u64::MAX)?;
        self.work += word as u64;
        Some((64 * word) as u16 + self.reached[word].trailing_ones() as u16)
    }
}
