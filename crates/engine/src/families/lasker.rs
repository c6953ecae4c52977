//! Lasker's Nim: take any number from a heap, or split it in two.

use std::fmt;
use std::iter::{from_fn, successors};

use super::{Family, Lazy, ValueFormula};
use crate::Move;
use crate::moves::Cause;

pub(super) struct Lasker;

/// The one heap above 0 that has the value 4x + r holds 4x + `OFFSETS[r]` stones.
const OFFSETS: [i128; 4] = [-1, 1, 2, 4];

impl fmt::Display for Lasker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("lasker")
    }
}

impl Family for Lasker {
    fn title(&self) -> String {
        "Lasker's Nim".into()
    }

    fn uses_every_stone(&self) -> bool {
        true
    }

    fn description(&self) -> String {
        "takes any number of stones from one heap, or splits a heap in two".into()
    }

    fn move_count(&self, heaps: &[u64], heap: usize) -> u64 {
        heaps[heap].saturating_add(heaps[heap].saturating_sub(1))
    }

    fn nth_move(&self, heaps: &[u64], heap: usize, index: u64) -> Move {
        match index.checked_sub(heaps[heap] - 1) {
            None => Move::split(heap, 0, index + 1),
            Some(past_splits) => Move::new(heap, past_splits + 1),
        }
    }

    fn check(&self, heaps: &[u64], chosen: Move) -> Result<(), Cause> {
        match (chosen.take(), chosen.left()) {
            (0, None) => Err(Cause::TakesNothing),
            (0, Some(left)) if !(1..heaps[chosen.heap()]).contains(&left) => Err(Cause::EmptyPart),
            (take @ 1.., Some(_)) => Err(Cause::MayNotSplit { take }),
            _ => Ok(()),
        }
    }

    fn takes(&self) -> Lazy<'_, u64> {
        Box::new(0..=u64::MAX)
    }

    /// A heap of 15 leads to too many positions.
    fn usual_size(&self) -> u64 {
        12
    }

    fn splits(&self) -> bool {
        true
    }

    fn value_formula(&self) -> Option<&dyn ValueFormula> {
        Some(self)
    }
}

/// Sprague's solution: each heap is worth its size, except that 4k+3 and 4k+4 swap values.
impl ValueFormula for Lasker {
    fn value(&self, size: u64) -> u128 {
        match (u128::from(size), size % 4) {
            (size @ 1.., 0) => size - 1,
            (size, 3) => size + 1,
            (size, _) => size,
        }
    }

    fn moves_to(&self, size: u64, target: u64) -> Lazy<'static, Move> {
        let mut kinds = [0, 1, 2, 3].map(|residue| lefts_reaching(size, target, residue).peekable());
        let splits = from_fn(move || {
            let firsts = kinds.iter_mut().filter_map(|lefts| Some((*lefts.peek()?, lefts)));
            firsts.min_by_key(|&(left, _)| left)?.1.next()
        });
        // The swap is its own inverse.
        let left = u64::try_from(self.value(target)).ok().filter(|&left| left < size);
        Box::new(splits.map(|left| Move::split(0, 0, left)).chain(left.map(|left| Move::new(0, size - left))))
    }
}

/// In order, the first parts whose value is `residue` modulo 4, among the splits of `size` that reach `target`.
///
/// With the parts' values written 4x + r and 4y + s, the size fixes x + y and the target fixes x XOR y. Those two
/// fix x AND y, and x is that with any of the XOR's bits.
fn lefts_reaching(size: u64, target: u64, residue: usize) -> impl Iterator<Item = u64> {
    let size = i128::from(size);
    let xor = i128::from(target >> 2);
    let eight_ands = size - OFFSETS[residue] - OFFSETS[residue ^ (target & 3) as usize] - 4 * xor;
    let and = eight_ands / 8;
    let is_possible = eight_ands >= 0 && eight_ands % 8 == 0 && and & xor == 0;
    let subsets =
        successors(is_possible.then_some(0), move |&bits| (bits != xor).then(|| (bits - xor) & xor));
    let lefts = subsets.map(move |bits| 4 * (and | bits) + OFFSETS[residue]);
    lefts.filter(move |left| (1..size).contains(left)).map(|left| left as u64)
}
