//! The truth about a position.

mod search;
mod solution;

use std::sync::Arc;

use search::MisereSearch;
pub use solution::{Reason, Solution};

use crate::limits::MISERE_SEARCH_STONES;
use crate::values::Limit;
use crate::{OutOfReach, Outcome, Play, Rules, Values};

/// Decides positions exactly for one rule set and play, or refuses. It never guesses.
///
/// Its tables grow on demand. Clones share what is known, so [`prepare`](Oracle::prepare) it once and give
/// each thread a clone.
///
/// ```
/// use nim_engine::{Oracle, Outcome, Play};
///
/// let mut oracle = Oracle::new("take:3".parse()?, Play::Misere);
/// assert_eq!(oracle.solve(&[21])?.outcome(), Outcome::P);
/// assert_eq!(oracle.solve(&[20])?.winning_moves().next().map(|best| best.take()), Some(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Oracle {
    rules: Rules,
    play: Play,
    values: Values,
    /// Present where the values do not decide the misère game.
    search: Option<Arc<MisereSearch>>,
}

/// All that the formulas need to know about a set of heaps.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Balance {
    pub nim_sum: u64,
    /// How many heaps have a value above 1.
    pub large: u64,
}

impl Balance {
    #[inline]
    pub fn with(self, value: u64) -> Balance {
        Balance { nim_sum: self.nim_sum ^ value, large: self.large + u64::from(value > 1) }
    }

    #[inline]
    pub fn without(self, value: u64) -> Balance {
        Balance { nim_sum: self.nim_sum ^ value, large: self.large - u64::from(value > 1) }
    }

    /// The value of the one more heap that would make these heaps a P position.
    #[inline]
    pub fn completion(self, play: Play) -> u64 {
        self.nim_sum ^ u64::from((play == Play::Misere) & (self.large == 0))
    }

    /// The outcome, where the values decide it.
    #[inline]
    pub fn outcome(self, play: Play) -> Outcome {
        Outcome::of(self.completion(play) != 0)
    }
}

impl Oracle {
    /// An oracle that has computed nothing yet.
    pub fn new(rules: Rules, play: Play) -> Oracle {
        // Ferguson showed that the misère Nim rule carries over to subtraction games. It fails for others.
        let needs_search = play == Play::Misere && !rules.is_subtraction();
        let search = needs_search.then(|| Arc::new(MisereSearch::new(&rules)));
        Oracle { values: Values::new(&rules), rules, play, search }
    }

    /// The rules.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The winning convention.
    #[inline]
    pub fn play(&self) -> Play {
        self.play
    }

    /// Gets ready for every position with no heap above `largest_heap` and no more than `stones` in all.
    #[inline]
    pub fn prepare(&mut self, largest_heap: u64, stones: u64) -> Result<(), OutOfReach> {
        if self.search.is_some() && stones > MISERE_SEARCH_STONES {
            return Err(Limit::Search { rules: self.rules.clone() }.into());
        }
        self.values.cover(largest_heap)
    }

    /// Who wins `heaps`, how and why.
    pub fn solve<'a>(&'a mut self, heaps: &'a [u64]) -> Result<Solution<'a>, OutOfReach> {
        let (largest, stones) = extent(heaps);
        self.prepare(largest, stones)?;
        Ok(Solution { oracle: self, heaps, balance: self.balance(heaps) })
    }

    /// Decides a position that arrives one heap at a time, in constant memory.
    pub fn running_sum(&mut self) -> RunningSum<'_> {
        RunningSum { oracle: self, balance: Balance::default(), stones: 0, searched: Vec::new() }
    }

    /// The Sprague-Grundy value of a heap size that [`prepare`](Oracle::prepare) has covered.
    #[inline]
    pub(crate) fn value(&self, size: u64) -> u64 {
        self.values.covered(size)
    }

    #[inline]
    pub(crate) fn balance(&self, heaps: &[u64]) -> Balance {
        heaps.iter().fold(Balance::default(), |balance, &size| balance.with(self.value(size)))
    }

    #[inline]
    pub(crate) fn outcome(&self, heaps: &[u64], balance: Balance) -> Outcome {
        match &self.search {
            None => balance.outcome(self.play),
            Some(search) => search.outcome(heaps),
        }
    }
}

/// The largest heap, and the stones in all or `u64::MAX` if there are more.
#[inline]
pub(crate) fn extent(heaps: &[u64]) -> (u64, u64) {
    heaps.iter().fold((0, 0), |(largest, stones), &size| (size.max(largest), size.saturating_add(stones)))
}

/// A position being read heap by heap. See [`Oracle::running_sum`].
#[derive(Debug)]
pub struct RunningSum<'a> {
    oracle: &'a mut Oracle,
    balance: Balance,
    stones: u64,
    /// Only a search needs the heaps themselves, and its limit keeps them few.
    searched: Vec<u64>,
}

impl RunningSum<'_> {
    /// Adds a heap to the position.
    #[inline]
    pub fn add(&mut self, size: u64) -> Result<(), OutOfReach> {
        let stones = self.stones.saturating_add(size);
        self.oracle.prepare(size, stones)?;
        self.stones = stones;
        self.balance = self.balance.with(self.oracle.value(size));
        if self.oracle.search.is_some() && size > 0 {
            self.searched.push(size);
        }
        Ok(())
    }

    /// The outcome of the heaps added so far.
    pub fn outcome(&self) -> Outcome {
        self.oracle.outcome(&self.searched, self.balance)
    }
}
