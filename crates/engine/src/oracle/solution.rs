//! One decided position: its outcome, its winning moves and the reason.

use super::{Balance, Oracle};
use crate::rules::Step;
use crate::{Move, Outcome, Play};

/// The truth about one position. See [`Oracle::solve`].
#[derive(Clone, Copy, Debug)]
pub struct Solution<'a> {
    pub(crate) oracle: &'a Oracle,
    pub(crate) heaps: &'a [u64],
    pub(crate) balance: Balance,
}

/// What decides a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// It is P exactly when the nim-sum is 0.
    NimSum,
    /// Misère, with one value above 1: the mover can choose the parity of the 1s, and so wins.
    MisereLastLargeHeap,
    /// Misère, with no value above 1: it is P exactly when the number of 1s is odd.
    MisereEndgame,
    /// No formula applies, so the game tree was searched.
    Search,
}

impl<'a> Solution<'a> {
    /// The position.
    pub fn heaps(&self) -> &'a [u64] {
        self.heaps
    }

    /// The oracle that decided it, which knows the rules and the play.
    pub fn oracle(&self) -> &'a Oracle {
        self.oracle
    }

    /// Who wins.
    pub fn outcome(&self) -> Outcome {
        self.oracle.outcome(self.heaps, self.balance)
    }

    /// The XOR of the heaps' Sprague-Grundy values.
    pub fn nim_sum(&self) -> u64 {
        self.balance.nim_sum
    }

    /// The Sprague-Grundy value of a heap, counted from 0.
    pub fn value(&self, heap: usize) -> Option<u64> {
        self.heaps.get(heap).map(|&size| self.oracle.value(size))
    }

    /// What decides the outcome.
    pub fn reason(&self) -> Reason {
        match (self.oracle.play, self.balance.large) {
            _ if self.oracle.search.is_some() => Reason::Search,
            (Play::Misere, 0) => Reason::MisereEndgame,
            (Play::Misere, 1) => Reason::MisereLastLargeHeap,
            _ => Reason::NimSum,
        }
    }

    /// Every move to a P position, in order. They are found one by one, since there can be 10^18 of them.
    pub fn winning_moves(&self) -> impl Iterator<Item = Move> + use<'a> {
        let solution = *self;
        let heaps = if self.outcome() == Outcome::N { self.heaps.len() } else { 0 };
        (0..heaps).flat_map(move |heap| -> Box<dyn Iterator<Item = Move> + 'a> {
            match solution.reason() {
                Reason::Search => Box::new(solution.searched_moves(heap)),
                _ => Box::new(solution.balancing_moves(heap, solution.oracle.play)),
            }
        })
    }

    fn searched_moves(self, heap: usize) -> impl Iterator<Item = Move> + use<'a> {
        let rules = &self.oracle.rules;
        rules.heap_moves(heap, self.heaps[heap]).filter(move |&option| {
            let mut after = self.heaps.to_vec();
            rules.apply(&mut after, option).is_ok()
                && self.oracle.outcome(&after, self.oracle.balance(&after)) == Outcome::P
        })
    }

    /// The moves in `heap` after which the formula for `play` says P.
    #[inline]
    pub(crate) fn balancing_moves(self, heap: usize, play: Play) -> impl Iterator<Item = Move> + use<'a> {
        let (oracle, size) = (self.oracle, self.heaps[heap]);
        let value = oracle.value(size);
        let target = self.balance.without(value).completion(play);

        // Under a cap the values count up and wrap around, so at most one take reaches the target.
        let capped = oracle.rules.cap().and_then(|cap| {
            let take = if target < value {
                value - target
            } else {
                (cap.checked_sub(target)? + value).checked_add(1)?
            };
            (target != value && take <= size).then(|| Move::new(heap, take))
        });
        let listed = oracle.rules.steps_within(size).iter().flat_map(move |&step| {
            let rest = size - step.take;
            let plain = step.allows_plain(size) && oracle.value(rest) == target;
            let splits = lefts_reaching(oracle, step, rest, target);
            let plain = plain.then(|| Move::new(heap, step.take));
            plain.into_iter().chain(splits.map(move |left| Move::split(heap, step.take, left)))
        });
        capped.into_iter().chain(listed)
    }
}

/// The ways to split `rest` stones into parts whose values XOR to `target`.
fn lefts_reaching(oracle: &Oracle, step: Step, rest: u64, target: u64) -> impl Iterator<Item = u64> + '_ {
    let end = if step.may_split() { rest } else { 0 };
    let (mut left, mut misses) = (0, 0);
    std::iter::from_fn(move || {
        while left + 1 < end {
            left += 1;
            let reaches = oracle.value(left) ^ oracle.value(rest - left) == target;
            if reaches && step.forbidden_left(rest) != Some(left) {
                misses = 0;
                return Some(left);
            }
            // While both parts are past the preperiod, a whole period of misses means that all miss.
            if let Some(period) = oracle.values.period().filter(|period| left >= period.preperiod()) {
                misses += 1;
                if misses == period.length() {
                    left = left.max(rest.saturating_sub(period.preperiod().max(1)));
                }
            }
        }
        None
    })
}
