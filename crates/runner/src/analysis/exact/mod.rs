//! Scores without sampling: the chance of winning from each position follows from those after it.

mod policy;

use nim_engine::Play;
pub use policy::Policy;
use serde::Serialize;

use super::space::Graph;
use crate::tournament::BrokenBot;

/// The result of [`Exact`](crate::Exact).
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ExactScores {
    /// The rules, as a log spells them.
    pub rules: String,
    /// `normal` or `misere`.
    pub play: &'static str,
    /// The seed of the random starts, the training and the requests.
    pub seed: u64,
    /// How many starts the scores are averaged over.
    pub starts: u64,
    /// How many positions can be reached from them.
    pub positions: u64,
    /// A row for each bot, the highest score first.
    pub standings: Vec<ExactStanding>,
    /// A row for each bot against each of its opponents.
    pub cross_table: Vec<ExactMeeting>,
    /// The submissions that could not be built or started. They forfeit at their first turn.
    pub broken: Vec<BrokenBot>,
}

/// One bot's row of [`ExactScores`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ExactStanding {
    /// Its name.
    pub bot: String,
    /// Its chance of winning, averaged over its opponents, if it has any.
    pub score: Option<f64>,
    /// Its chance against an opponent who knows its policy and exploits it. Perfect play gets 0.5.
    pub against_best: f64,
    /// False if a figure in this row is an estimate, because of this bot or of an opponent.
    pub exact: bool,
    /// If its own policy is an estimate, how many answers in each position that rests on.
    pub samples: Option<u32>,
}

/// One cell of [`ExactScores`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ExactMeeting {
    /// The bot whose score it is.
    pub bot: String,
    /// The other.
    pub opponent: String,
    /// Its chance of winning, averaged over the starts and both seats.
    pub score: f64,
    /// False if that is an estimate.
    pub exact: bool,
}

/// The first policy's chance of beating the second, averaged over the starts and both seats.
pub fn score(graph: &Graph, play: Play, starts: &[u32], policies: [&Policy; 2]) -> f64 {
    // By position and player: the chance that this player wins if it is to move there.
    let mut chances = vec![[f64::from(play == Play::Misere); 2]; graph.len() as usize];
    for &id in graph.order().iter().filter(|&&id| !graph.successors(id).is_empty()) {
        chances[id as usize] = [0, 1].map(|mover| {
            policies[mover].expected(id, graph.successors(id), |next| 1.0 - chances[next as usize][1 - mover])
        });
    }
    let in_both_seats = |&start: &u32| chances[start as usize][0] + (1.0 - chances[start as usize][1]);
    starts.iter().map(in_both_seats).sum::<f64>() / (2 * starts.len()) as f64
}
