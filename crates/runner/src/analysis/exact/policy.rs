//! How likely a bot is to make each move, in every position of a graph.

use anyhow::{Result, bail};
use nim_engine::{Board, Move, Oracle, display_position};
use nim_strategy::Strategy;

use crate::analysis::proof::AnswerTable;
use crate::analysis::space::Graph;
use crate::parallel::Control;
use crate::tournament::contain;

/// Chances that add up to this much more than 1 are put down to rounding.
const ROUNDING: f64 = 1e-9;

pub enum Policy {
    /// Each of the answers that it gave in a position is equally likely.
    Asked(AnswerTable),
    Declared {
        /// Where each position's moves begin in the two lists, and where the last position's end.
        bounds: Vec<u32>,
        /// The positions that they lead to. An illegal move leads to [`AnswerTable::FORFEIT`].
        targets: Vec<u32>,
        chances: Vec<f64>,
    },
    /// Plays whatever gives it the best chance against the policy that it faces.
    Exploiter,
}

impl Policy {
    /// `None` unless the strategy declares its distribution in every position.
    pub fn declared(
        strategy: &dyn Strategy,
        graph: &Graph,
        oracle: &Oracle,
        control: &Control,
    ) -> Result<Option<Policy>> {
        let (mut bounds, mut targets, mut chances) = (vec![0], Vec::new(), Vec::new());
        let (mut board, mut heaps, mut after) = (Board::new(oracle.clone()), Vec::new(), Vec::new());
        for id in 0..graph.len() as u32 {
            control.check_cancelled()?;
            graph.position(id, &mut heaps);
            if board.set_reached(&heaps).is_ok() {
                let Ok(Some(moves)) = contain(|| strategy.distribution(&board)) else { return Ok(None) };
                if !is_distribution(&moves) {
                    bail!(
                        "at {} it declares chances that are negative or add up to more than 1",
                        display_position(&heaps)
                    );
                }
                for (option, chance) in moves {
                    after.clone_from(&heaps);
                    let applied = oracle.rules().apply(&mut after, option);
                    targets.push(applied.map_or(AnswerTable::FORFEIT, |()| graph.locate(&after).id));
                    chances.push(chance);
                }
            }
            bounds.push(targets.len() as u32);
        }
        Ok(Some(Policy::Declared { bounds, targets, chances }))
    }

    /// The mean `worth` of where it moves from position `id`. A forfeit is worth nothing.
    #[inline]
    pub(super) fn expected(&self, id: u32, successors: &[u32], worth: impl Fn(u32) -> f64) -> f64 {
        let worth = |&next: &u32| if next >= AnswerTable::UNASKED { 0.0 } else { worth(next) };
        let mean = |options: &[u32]| options.iter().map(worth).sum::<f64>() / options.len() as f64;
        match self {
            Policy::Asked(table) => mean(table.at(id)),
            Policy::Exploiter => successors.iter().map(worth).fold(0.0, f64::max),
            Policy::Declared { bounds, targets, chances } => {
                let listed = bounds[id as usize] as usize..bounds[id as usize + 1] as usize;
                let (targets, chances) = (&targets[listed.clone()], &chances[listed]);
                let weighed: f64 =
                    targets.iter().zip(chances).map(|(next, chance)| chance * worth(next)).sum();
                let rest = 1.0 - chances.iter().sum::<f64>();
                weighed + if rest > 0.0 { rest * mean(successors) } else { 0.0 }
            }
        }
    }
}

fn is_distribution(moves: &[(Move, f64)]) -> bool {
    let chances = || moves.iter().map(|&(_, chance)| chance);
    chances().all(|chance| chance >= 0.0) && chances().sum::<f64>() <= 1.0 + ROUNDING
}
