//! The next value of a subtraction game with many amounts and few values.
//!
//! Each value has a bit set of the heaps that have it. A move reaches the value if that set meets the set of heaps
//! that are one amount away, which tests 64 moves at a time.

use crate::families::Step;

/// How many words are tested without an early exit, so that the compiler vectorises the test.
const WORDS_AT_ONCE: usize = 64;

#[derive(Clone)]
pub(super) struct BitSets {
    /// The amount `a` is bit `top - a`. So from bit `top - size` on, these are the heaps that `size` can move to.
    amounts: Vec<u64>,
    top: usize,
    heaps_by_value: Vec<Vec<u64>>,
}

impl BitSets {
    /// No heap is larger than `largest_heap`, and no amount.
    pub fn new(steps: &[Step], largest_heap: u64) -> BitSets {
        let top = largest_heap as usize;
        let mut amounts = vec![0; top / 64 + 3];
        for step in steps {
            let bit = top - step.take as usize;
            amounts[bit / 64] |= 1 << (bit % 64);
        }
        BitSets { amounts, top, heaps_by_value: Vec::new() }
    }

    /// The value of the heap `size`, which is the first that has none yet, or `None` if it does not fit 16 bits.
    pub fn next(&mut self, size: usize) -> Option<u16> {
        let first_bit = self.top - size;
        let amounts = &self.amounts[first_bit / 64..];
        let is_reached = |heaps: &&Vec<u64>| meet(heaps, amounts, first_bit % 64);
        let value = self.heaps_by_value.iter().take_while(is_reached).count();
        if value == self.heaps_by_value.len() {
            self.heaps_by_value.push(Vec::new());
        }
        let heaps = &mut self.heaps_by_value[value];
        heaps.resize(size / 64 + 1, 0);
        heaps[size / 64] |= 1 << (size % 64);
        u16::try_from(value).ok()
    }
}

/// Whether `heaps` has a bit in common with `amounts` less its first `shift` bits.
fn meet(heaps: &[u64], amounts: &[u64], shift: usize) -> bool {
    let lows = amounts.chunks(WORDS_AT_ONCE);
    let highs = amounts[1..].chunks(WORDS_AT_ONCE);
    heaps.chunks(WORDS_AT_ONCE).zip(lows.zip(highs)).any(|(heaps, (lows, highs))| {
        let mut common = 0;
        for (heaps, (low, high)) in heaps.iter().zip(lows.iter().zip(highs)) {
            // In two steps, since a shift by 64 is not allowed.
            common |= heaps & (low >> shift | high << 1 << (63 - shift));
        }
        common != 0
    })
}
