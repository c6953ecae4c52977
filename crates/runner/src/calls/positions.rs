//! Lists positions with their truth.

use nim_analysis::arrays::Arrays;
use nim_analysis::space::Region;
use nim_analysis::watch::Watch;
use nim_engine::{Move, Oracle, Outcome, Solution};
use serde::Serialize;

use super::scope::{Scope, scope_settings};
use crate::error::Error;
use crate::text::counted;
use crate::text::json::serialize_moves;

/// The positions of a space, each with its outcome and winning moves: what `runner positions` does.
///
/// ```
/// use nim_runner::{Positions, engine::Outcome};
///
/// let lost: Vec<_> = Positions::new().start(&[2, 3]).outcome(Outcome::P).run()?.map(|lost| lost.heaps).collect();
/// assert_eq!(lost, [[0, 0], [1, 1], [2, 2]]);
/// # Ok::<(), nim_runner::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Positions {
    scope: Scope,
    outcome: Option<Outcome>,
}

/// One of some [`Positions`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LabelledPosition {
    /// The position.
    pub heaps: Vec<u64>,
    /// `N` if the player to move can force a win, and `P` if not.
    pub outcome: &'static str,
    /// Every move to a P position.
    #[serde(serialize_with = "serialize_moves")]
    pub winning_moves: Vec<Move>,
}

impl Positions {
    /// The space that [`Prove`](crate::Prove) has by default.
    pub fn new() -> Positions {
        Positions::default()
    }

    scope_settings!();

    /// Keeps only the positions with this outcome.
    pub fn outcome(self, outcome: Outcome) -> Positions {
        Positions { outcome: Some(outcome), ..self }
    }

    released_verb!(list -> impl Iterator<Item = LabelledPosition> + Send + use<>);

    /// Gives them one at a time. Memory stays constant, except for a sample, linked heaps and rules that split.
    pub fn run(self) -> Result<impl Iterator<Item = LabelledPosition> + Send + use<>, Error> {
        let region = self.scope.region()?;
        let mut oracle = self.scope.oracle(&region)?;
        let positions = self.select(&region, &oracle, &Watch::default())?;
        Ok(positions.map(move |heaps| label(&mut oracle, heaps)))
    }

    /// The same positions, with a number for each move.
    pub(crate) fn arrays(self, watch: &Watch) -> Result<Arrays, Error> {
        let region = self.scope.region()?;
        let oracle = self.scope.oracle(&region)?;
        if self.scope.random.is_none() && self.outcome.is_none() {
            return Arrays::whole(&region, oracle, watch);
        }
        let mut positions = self.select(&region, &oracle, watch)?;
        Arrays::selected(&region, oracle, &mut positions, watch)
    }

    fn select(
        &self,
        region: &Region,
        oracle: &Oracle,
        watch: &Watch,
    ) -> Result<impl Iterator<Item = Vec<u64>> + Send + use<>, Error> {
        let wanted = self.outcome;
        let positions = match self.scope.sampling(region, oracle, wanted) {
            None => region.positions(oracle, watch)?,
            Some(sampling) => {
                let found = region.sample(oracle, sampling, watch)?.positions;
                if (found.len() as u64) < sampling.count {
                    tracing::warn!(
                        "the sample has only {}: no more were found",
                        counted(found.len() as u64, "position")
                    );
                }
                Box::new(found.into_iter())
            }
        };
        let is_sample = self.scope.random.is_some();
        let mut oracle = oracle.clone();
        Ok(positions.filter(move |heaps| {
            // A sample has only positions with a move, even if it is large enough to take them all.
            if is_sample && !oracle.rules().has_move(heaps) {
                return false;
            }
            wanted.is_none_or(|wanted| solve(&mut oracle, heaps).outcome() == wanted)
        }))
    }
}

fn solve<'a>(oracle: &'a mut Oracle, heaps: &'a [u64]) -> Solution<'a> {
    oracle.solve(heaps).expect("the oracle is prepared for the whole space")
}

fn label(oracle: &mut Oracle, heaps: Vec<u64>) -> LabelledPosition {
    let solution = solve(oracle, &heaps);
    let outcome = solution.outcome().as_str();
    let winning_moves = solution.winning_moves().collect();
    LabelledPosition { heaps, outcome, winning_moves }
}
