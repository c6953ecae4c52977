//! Which moves are legal. Every family is a cap on the take or a list of [`Step`]s.

mod spelling;
mod step;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use step::Step;

use crate::moves::{Cause, IllegalMove, Move};

/// Which moves are legal: `nim`, `take:3`, `subtraction:2,5,7`, `octal:0.77`, `kayles`, `dawson` or `grundy`.
///
/// In all of these a move stays within one heap, and what is said here of a single heap relies on that. A
/// later family that moves in several will be offered only to strategies that ask for it.
///
/// Parse one from text; it displays in the one spelling that logs use. The default is `nim`.
///
/// ```
/// let kayles: nim_engine::Rules = "Kayles".parse()?;
/// assert_eq!(kayles.to_string(), "octal:0.77");
/// assert_eq!(kayles.move_count(4), 5);
/// # Ok::<(), nim_engine::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    family: Family,
    /// Any take from 1 to this is legal. It is 0 where `steps` lists the takes instead.
    cap: u64,
    /// In order of take.
    steps: Arc<[Step]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Family {
    Nim,
    Take,
    Subtraction,
    Octal,
    Grundy,
}

impl Default for Rules {
    fn default() -> Rules {
        Rules { family: Family::Nim, cap: u64::MAX, steps: Arc::new([]) }
    }
}

impl Rules {
    /// Whether some move makes two heaps of one.
    pub fn splits(&self) -> bool {
        self.steps.iter().any(|step| step.may_split())
    }

    /// The amounts that some move takes, smallest first. Under `nim` they do not end.
    pub fn takes(&self) -> impl Iterator<Item = u64> + '_ {
        (1..=self.cap).chain(self.steps.iter().map(|step| step.take))
    }

    /// How many moves a heap of `size` offers, or `u64::MAX` if there are more.
    #[inline]
    pub fn move_count(&self, size: u64) -> u64 {
        if self.cap != 0 { size.min(self.cap) } else { self.step_move_count(size) }
    }

    fn step_move_count(&self, size: u64) -> u64 {
        let steps = self.steps_within(size);
        if self.family == Family::Subtraction {
            return steps.len() as u64;
        }
        steps.iter().fold(0, |count, step| step.move_count(size).saturating_add(count))
    }

    /// Whether the player to move has a move.
    #[inline]
    pub fn has_move(&self, heaps: &[u64]) -> bool {
        heaps.iter().any(|&size| self.move_count(size) > 0)
    }

    /// Legal move number `index`, in order.
    #[inline]
    pub fn nth_move(&self, heaps: &[u64], index: u64) -> Option<Move> {
        self.nth_move_within(heaps, 0..heaps.len(), index)
    }

    #[inline(always)]
    pub(crate) fn nth_move_within(&self, heaps: &[u64], within: Range<usize>, index: u64) -> Option<Move> {
        // Counting the heaps that end before the move has no branch for a random index to mispredict.
        let (mut heap, mut before, mut through) = (within.start, 0, 0u64);
        for &size in &heaps[within] {
            through = through.saturating_add(self.move_count(size));
            let ends_before = through <= index;
            heap += usize::from(ends_before);
            before = std::hint::select_unpredictable(ends_before, through, before);
        }
        self.nth_heap_move(heap, *heaps.get(heap)?, index - before)
    }

    #[inline(always)]
    pub(crate) fn nth_heap_move(&self, heap: usize, size: u64, index: u64) -> Option<Move> {
        if self.cap != 0 {
            (index < size.min(self.cap)).then(|| Move::new(heap, index + 1))
        } else {
            self.nth_step_move(heap, size, index)
        }
    }

    fn nth_step_move(&self, heap: usize, size: u64, mut index: u64) -> Option<Move> {
        let steps = self.steps_within(size);
        if self.family == Family::Subtraction {
            return steps.get(usize::try_from(index).ok()?).map(|step| Move::new(heap, step.take));
        }
        for step in steps {
            match index.checked_sub(step.move_count(size)) {
                Some(rest) => index = rest,
                None => return Some(step.nth_move(heap, size, index)),
            }
        }
        None
    }

    /// The moves in `heap`, which holds `size` stones, in order and without listing them first.
    pub fn heap_moves(&self, heap: usize, size: u64) -> impl DoubleEndedIterator<Item = Move> + '_ {
        (0..self.move_count(size)).filter_map(move |index| self.nth_heap_move(heap, size, index))
    }

    /// Every legal move, in order and without listing them first.
    pub fn moves<'a>(&'a self, heaps: &'a [u64]) -> impl DoubleEndedIterator<Item = Move> + 'a {
        heaps.iter().enumerate().flat_map(|(heap, &size)| self.heap_moves(heap, size))
    }

    /// The first of the moves in `heap`, which holds `size` stones, that take the most.
    #[inline]
    pub(crate) fn largest_take(&self, heap: usize, size: u64) -> Option<Move> {
        if self.cap != 0 {
            return (size > 0).then(|| Move::new(heap, size.min(self.cap)));
        }
        let step = self.steps_within(size).iter().rfind(|step| step.move_count(size) > 0)?;
        Some(step.nth_move(heap, size, 0))
    }

    /// Whether `chosen` is legal in `heaps`, and if not, why.
    #[inline(always)]
    pub fn check(&self, heaps: &[u64], chosen: Move) -> Result<(), IllegalMove> {
        let Some(&size) = heaps.get(chosen.heap()) else {
            return Err(IllegalMove(Cause::NoSuchHeap { heaps: heaps.len() }));
        };
        if chosen.left().is_none() && chosen.take().wrapping_sub(1) < size.min(self.cap) {
            return Ok(());
        }
        self.check_step(size, chosen).map_err(IllegalMove)
    }

    fn check_step(&self, size: u64, chosen: Move) -> Result<(), Cause> {
        let take = chosen.take();
        if size == 0 {
            return Err(Cause::EmptyHeap);
        }
        if take > size {
            return Err(Cause::TakesTooMany { size });
        }
        match self.steps.binary_search_by_key(&take, |step| step.take) {
            Ok(found) => self.steps[found].check(size, chosen.left()),
            Err(_) if take == 0 => Err(Cause::TakesNothing),
            Err(_) if take <= self.cap => Err(Cause::MayNotSplit { take }),
            Err(_) => Err(Cause::Amount { take }),
        }
    }

    /// Plays `chosen` in `heaps`. An illegal move leaves them alone.
    #[inline]
    pub fn apply(&self, heaps: &mut Vec<u64>, chosen: Move) -> Result<(), IllegalMove> {
        self.check(heaps, chosen)?;
        chosen.apply_to(heaps);
        Ok(())
    }

    /// The largest take, if every smaller one is legal too and nothing else is.
    #[inline]
    pub(crate) fn cap(&self) -> Option<u64> {
        (self.cap != 0).then_some(self.cap)
    }

    pub(crate) fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub(crate) fn steps_within(&self, size: u64) -> &[Step] {
        &self.steps[..self.steps.partition_point(|step| step.take <= size)]
    }

    /// Whether a move is just "take one of these amounts", however the rules were spelled.
    pub(crate) fn is_subtraction(&self) -> bool {
        self.steps.iter().all(|step| step.is_subtraction())
    }
}
