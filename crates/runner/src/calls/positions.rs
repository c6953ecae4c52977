//! Lists positions with their truth.

use nim_engine::{Move, Oracle, Outcome};
use serde::Serialize;

use super::scope::{Scope, scope_settings};
use crate::error::Error;
use crate::parallel::Control;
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
        let Positions { scope, outcome } = self;
        let control = &Control::default();
        let region = scope.region()?;
        let mut oracle = scope.oracle(&region)?;
        let positions = match scope.sampling(&region, &oracle, outcome) {
            None => region.positions(&oracle, control)?,
            Some(sampling) => {
                let found = region.sample(&oracle, sampling, control)?.positions;
                if (found.len() as u64) < sampling.count {
                    tracing::warn!(
                        "the sample has only {}: no more were found",
                        counted(found.len() as u64, "position")
                    );
                }
                Box::new(found.into_iter())
            }
        };
        // A sample has only positions with a move, even if it is large enough to take them all.
        let is_sample = scope.random.is_some();
        let rules = oracle.rules().clone();
        let positions = positions.filter(move |heaps| !is_sample || rules.has_move(heaps));
        Ok(positions.filter_map(move |heaps| label(&mut oracle, heaps, outcome)))
    }
}

fn label(oracle: &mut Oracle, heaps: Vec<u64>, wanted: Option<Outcome>) -> Option<LabelledPosition> {
    let solution = oracle.solve(&heaps).expect("the oracle is prepared for the whole space");
    let outcome =
        Some(solution.outcome()).filter(|&outcome| wanted.is_none_or(|wanted| wanted == outcome))?;
    let winning_moves = solution.winning_moves().collect();
    Some(LabelledPosition { heaps, outcome: outcome.as_str(), winning_moves })
}
