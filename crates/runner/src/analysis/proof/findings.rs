//! What a bot's answers show, gathered a stretch of positions at a time.

use nim_engine::Move;
use serde::Serialize;

use crate::forfeit::{Fault, Forfeit};
use crate::parallel::Piece;
use crate::stats::{Accuracy, Bands};
use crate::text::json::{serialize_moves, serialize_optional_move};

/// Faults cost a restart, and timeouts cost seconds. The test gives up once they add up to this.
const FAULT_BUDGET: u32 = 100;
const TIMEOUT_COST: u32 = 34;

/// The smallest position in which a bot is wrong: the one with the fewest stones, and then the first in order.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Counterexample {
    /// The position.
    pub heaps: Vec<u64>,
    /// The bot's move, if it gave one.
    #[serde(serialize_with = "serialize_optional_move")]
    pub played: Option<Move>,
    /// The first thousand moves that would have won.
    #[serde(serialize_with = "serialize_moves")]
    pub winning_moves: Vec<Move>,
    /// If the answer was illegal or never came, the kind of forfeit, as a log's `end` names it.
    pub end: Option<&'static str>,
    /// What went wrong in that forfeit.
    pub detail: Option<String>,
    #[serde(skip)]
    pub(crate) forfeit: Option<Box<Forfeit>>,
}

impl Counterexample {
    pub(super) fn new(
        heaps: Vec<u64>,
        played: Option<Move>,
        winning_moves: Vec<Move>,
        forfeit: Option<Box<Forfeit>>,
    ) -> Counterexample {
        let (end, detail) =
            forfeit.as_ref().map(|forfeit| (forfeit.fault.as_str(), forfeit.detail.clone())).unzip();
        Counterexample { heaps, played, winning_moves, end, detail, forfeit }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pattern {
    OtherConvention,
    MisereEndgame,
}

impl Pattern {
    pub fn name(self) -> &'static str {
        match self {
            Pattern::OtherConvention => "plays the other convention",
            Pattern::MisereEndgame => "fails only in the misère endgame",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// N positions that have a move.
    pub won_positions: u64,
    pub wrong_in_won: u64,
    /// P positions that have a move.
    pub lost_positions: u64,
    pub wrong_in_lost: u64,
    pub accuracy: Accuracy,
    pub by_stones: Bands,
    /// Positions are asked smallest first, so the first one found is kept.
    pub counterexample: Option<Counterexample>,
    /// The first N position with two different answers. What a bot does when lost is no part of the proof.
    pub variation: Option<(Vec<u64>, [Move; 2])>,
    /// The first N position in which a strategy drew random numbers. Another seed may give another move there.
    pub random_draw: Option<Vec<u64>>,
    pub(super) errs_in_other_play: bool,
    pub(super) errs_outside_endgame: bool,
    pub(super) is_right_outside_endgame: bool,
    fault_cost: u32,
}

impl Findings {
    /// Adds the findings for the positions that follow.
    pub(super) fn merge(&mut self, later: &mut Findings) {
        self.won_positions += later.won_positions;
        self.wrong_in_won += later.wrong_in_won;
        self.lost_positions += later.lost_positions;
        self.wrong_in_lost += later.wrong_in_lost;
        self.accuracy += later.accuracy;
        self.by_stones.merge(&later.by_stones);
        self.counterexample = self.counterexample.take().or(later.counterexample.take());
        self.variation = self.variation.take().or(later.variation.take());
        self.random_draw = self.random_draw.take().or(later.random_draw.take());
        self.errs_in_other_play |= later.errs_in_other_play;
        self.errs_outside_endgame |= later.errs_outside_endgame;
        self.is_right_outside_endgame |= later.is_right_outside_endgame;
        self.fault_cost += later.fault_cost;
    }

    pub(super) fn count_forfeit(&mut self, fault: Fault) {
        self.fault_cost += if fault == Fault::Timeout { TIMEOUT_COST } else { 1 };
    }

    pub fn has_given_up(&self) -> bool {
        self.fault_cost >= FAULT_BUDGET
    }

    pub fn is_proved(&self) -> bool {
        self.counterexample.is_none() && self.variation.is_none() && self.random_draw.is_none()
    }

    pub fn patterns(&self) -> Vec<Pattern> {
        let fits = [
            (Pattern::OtherConvention, !self.errs_in_other_play),
            (Pattern::MisereEndgame, !self.errs_outside_endgame && self.is_right_outside_endgame),
        ];
        let has_failures = self.counterexample.is_some() && !self.has_given_up();
        fits.into_iter().filter(|&(_, fits)| fits && has_failures).map(|(pattern, _)| pattern).collect()
    }
}

impl Piece for Findings {
    fn bytes(&self) -> usize {
        size_of::<Findings>() + 2_048
    }

    fn clear(&mut self) {
        *self = Findings::default();
    }
}
