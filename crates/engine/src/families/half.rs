//! Take at most half of a heap, or a heap's only stone.

use std::fmt;
use std::iter::successors;

use super::{Family, Lazy, ValueFormula};
use crate::Move;
use crate::moves::Cause;

pub(super) struct Half;

fn most(size: u64) -> u64 {
    if size == 1 { 1 } else { size / 2 }
}

impl fmt::Display for Half {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("half")
    }
}

impl Family for Half {
    fn title(&self) -> String {
        "Take at most half".into()
    }

    fn uses_every_stone(&self) -> bool {
        true
    }

    fn description(&self) -> String {
        "takes at most half of one heap, or a heap's only stone".into()
    }

    fn move_count(&self, heaps: &[u64], heap: usize) -> u64 {
        most(heaps[heap])
    }

    fn nth_move(&self, _: &[u64], heap: usize, index: u64) -> Move {
        Move::new(heap, index + 1)
    }

    fn check(&self, heaps: &[u64], chosen: Move) -> Result<(), Cause> {
        let most = most(heaps[chosen.heap()]);
        if chosen.take() <= most { Ok(()) } else { Err(Cause::AtMost { most }) }
    }

    /// From 2 on, a heap of n and its options have each value from 0 to n/2 once.
    fn follows_misere_nim(&self) -> bool {
        true
    }

    fn value_formula(&self) -> Option<&dyn ValueFormula> {
        Some(self)
    }
}

/// A heap of 2k brings the new value k, and one of 2k+1 takes over the value of k, which has just gone out of
/// reach. Only the heaps of 1 and 2 differ, with values 1 and 0.
impl ValueFormula for Half {
    fn value(&self, size: u64) -> u128 {
        match u128::from(size) >> size.trailing_ones() {
            0 => u128::from(size > 0),
            2 => 0,
            even => even / 2,
        }
    }

    fn moves_to(&self, size: u64, target: u64) -> Lazy<'static, Move> {
        let first = match target {
            0 if size == 1 => Some(0),
            0 => Some(2),
            1 => Some(1),
            _ => target.checked_mul(2),
        };
        let mut same_value = successors(first, |smaller| smaller.checked_mul(2).map(|double| double + 1));
        let left = same_value.find(|&left| left >= size - most(size)).filter(|&left| left < size);
        Box::new(left.map(|left| Move::new(0, size - left)).into_iter())
    }
}
