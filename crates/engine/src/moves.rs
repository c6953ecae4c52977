//! A move, and the ways in which one can be illegal.

use std::fmt;

/// Takes stones from one heap, and perhaps splits the rest.
///
/// Any move can be built; [`Rules::check`](crate::Rules::check) says whether it is legal. Moves are ordered
/// by heap, then take, then left. A move displays as in a log: `[2,11]` or `[0,1,3]`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    heap: u32,
    take: u64,
    splits: bool,
    left: u64,
}

impl Move {
    /// Takes `take` stones from `heap`, counted from 0.
    #[inline]
    pub fn new(heap: usize, take: u64) -> Move {
        Move { heap: u32::try_from(heap).unwrap_or(u32::MAX), take, splits: false, left: 0 }
    }

    /// Takes `take` stones from `heap` and leaves `left` there. The rest becomes a new last heap.
    #[inline]
    pub fn split(heap: usize, take: u64, left: u64) -> Move {
        Move { splits: true, left, ..Move::new(heap, take) }
    }

    /// The move written as `[heap, take]` or `[heap, take, left]`.
    pub fn from_numbers(numbers: &[u64]) -> Option<Move> {
        let index = |heap| usize::try_from(heap).unwrap_or(usize::MAX);
        match *numbers {
            [heap, take] => Some(Move::new(index(heap), take)),
            [heap, take, left] => Some(Move::split(index(heap), take, left)),
            _ => None,
        }
    }

    /// The move as `[heap, take]` or `[heap, take, left]`.
    pub fn to_numbers(self) -> Vec<u64> {
        [u64::from(self.heap), self.take].into_iter().chain(self.left()).collect()
    }

    /// The heap moved in, counted from 0.
    #[inline]
    pub fn heap(self) -> usize {
        self.heap as usize
    }

    /// How many stones leave the game.
    #[inline]
    pub fn take(self) -> u64 {
        self.take
    }

    /// For a split, how many stones stay at the heap.
    #[inline]
    pub fn left(self) -> Option<u64> {
        self.splits.then_some(self.left)
    }

    /// What this move, if legal, leaves of a heap of `size`: the heap in place, and the new heap or 0.
    #[inline]
    pub fn parts(self, size: u64) -> (u64, u64) {
        let rest = size.saturating_sub(self.take);
        if self.splits { (self.left, rest.saturating_sub(self.left)) } else { (rest, 0) }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.left() {
            None => write!(f, "[{},{}]", self.heap, self.take),
            Some(left) => write!(f, "[{},{},{left}]", self.heap, self.take),
        }
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Why the rules do not allow a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct IllegalMove(pub(crate) Offence);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Offence {
    #[error("there is no such heap: the heaps are numbered 0 to {}", .heaps.saturating_sub(1))]
    NoSuchHeap { heaps: usize },
    #[error("a move must take at least one stone")]
    TakesNothing,
    #[error("that heap is empty")]
    EmptyHeap,
    #[error("that heap holds only {size}")]
    TakesTooMany { size: u64 },
    #[error("the rules do not allow taking {take}")]
    Amount { take: u64 },
    #[error("the rules do not allow a split after taking {take}")]
    MayNotSplit { take: u64 },
    #[error("a move that takes {take} must split the heap")]
    MustSplit { take: u64 },
    #[error("the rules do not allow taking {take} from a heap of {size}")]
    AmountAtSize { take: u64, size: u64 },
    #[error("both parts of a split must hold at least one stone")]
    EmptyPart,
    #[error("the two parts must differ in size")]
    EqualParts,
}
