//! What a bot's answers show, gathered a stretch of positions at a time.

use nim_engine::{Layout, Move, Rules};
use serde::Serialize;

use super::answers::Answer;
use crate::forfeit::{Fault, Forfeit};
use crate::parallel::Piece;
use crate::stats::{Accuracy, Bands};
use crate::text::json::{serialize_moves, serialize_optional_move};

/// What a timeout counts for against a test's patience, where a restart counts for 1.
pub(super) const TIMEOUT_COST: u32 = 34;

/// The smallest position in which a bot is wrong: the one of least [depth](Rules::depth), which is usually its
/// stones, and then the first in order.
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
    #[serde(skip)]
    pub(crate) layout: Layout,
    #[serde(skip)]
    depth: u64,
}

impl Counterexample {
    pub(super) fn new(
        rules: &Rules,
        heaps: Vec<u64>,
        played: Option<Move>,
        winning_moves: Vec<Move>,
        forfeit: Option<Box<Forfeit>>,
    ) -> Counterexample {
        let (end, detail) =
            forfeit.as_ref().map(|forfeit| (forfeit.fault.as_str(), forfeit.detail.clone())).unzip();
        Counterexample {
            layout: rules.layout(),
            depth: rules.depth(&heaps),
            heaps,
            played,
            winning_moves,
            end,
            detail,
            forfeit,
        }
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
    pub counterexample: Option<Counterexample>,
    /// The first N position with two different answers. What a bot does when lost is no part of the proof.
    pub variation: Option<(Vec<u64>, [Move; 2])>,
    /// The first N position in which the bot drew random numbers. Another seed may give another move there.
    pub random_draw: Option<Vec<u64>>,
    pub(super) errs_in_other_play: bool,
    pub(super) errs_outside_endgame: bool,
    pub(super) is_right_outside_endgame: bool,
    /// In N and P positions alike.
    pub legal_answers: u64,
    /// Whether it ever replied with a move, legal or not.
    pub has_answered: bool,
    /// Whether the bot drew random numbers anywhere.
    pub has_drawn: bool,
    /// The first answer that never came, with its position in the detail.
    pub first_forfeit: Option<Box<Forfeit>>,
    pub has_given_up: bool,
    pub(super) fault_cost: u32,
    /// How many of the last positions had a timeout.
    pub(super) timeouts_in_a_row: u64,
    /// Those that are still to be recorded, in order of their positions.
    pub(super) answers: Vec<Answer>,
}

impl Findings {
    /// Adds the findings for other positions.
    pub fn merge(&mut self, later: &mut Findings) {
        let were_all_timeouts = later.timeouts_in_a_row == later.positions();
        self.timeouts_in_a_row =
            later.timeouts_in_a_row + if were_all_timeouts { self.timeouts_in_a_row } else { 0 };
        self.legal_answers += later.legal_answers;
        self.has_answered |= later.has_answered;
        self.has_drawn |= later.has_drawn;
        self.has_given_up |= later.has_given_up;
        self.first_forfeit = self.first_forfeit.take().or(later.first_forfeit.take());
        self.won_positions += later.won_positions;
        self.wrong_in_won += later.wrong_in_won;
        self.lost_positions += later.lost_positions;
        self.wrong_in_lost += later.wrong_in_lost;
        self.accuracy += later.accuracy;
        self.by_stones.merge(&later.by_stones);
        let found = self.counterexample.take().into_iter().chain(later.counterexample.take());
        self.counterexample = found.min_by_key(|found| (found.depth, found.heaps.clone()));
        self.variation = self.variation.take().or(later.variation.take());
        self.random_draw = self.random_draw.take().or(later.random_draw.take());
        self.errs_in_other_play |= later.errs_in_other_play;
        self.errs_outside_endgame |= later.errs_outside_endgame;
        self.is_right_outside_endgame |= later.is_right_outside_endgame;
        self.fault_cost += later.fault_cost;
    }

    /// Takes a position's first forfeit, or the lack of one.
    #[inline]
    pub(super) fn count_forfeit(&mut self, heaps: &[u64], forfeit: Option<&Forfeit>) {
        let has_timed_out = forfeit.is_some_and(|forfeit| forfeit.fault == Fault::Timeout);
        self.timeouts_in_a_row = if has_timed_out { self.timeouts_in_a_row + 1 } else { 0 };
        if let Some(forfeit) = forfeit {
            self.fault_cost += if has_timed_out { TIMEOUT_COST } else { u32::from(!forfeit.is_survived) };
            self.first_forfeit.get_or_insert_with(|| Box::new(forfeit.clone()).at(heaps));
        }
    }

    /// Those that were asked about.
    pub fn positions(&self) -> u64 {
        self.won_positions + self.lost_positions
    }

    pub fn is_proved(&self) -> bool {
        self.counterexample.is_none() && self.variation.is_none() && self.random_draw.is_none()
    }

    pub fn patterns(&self) -> Vec<Pattern> {
        let fits = [
            (Pattern::OtherConvention, !self.errs_in_other_play),
            (Pattern::MisereEndgame, !self.errs_outside_endgame && self.is_right_outside_endgame),
        ];
        let has_failures = self.counterexample.is_some() && !self.has_given_up;
        fits.into_iter().filter(|&(_, fits)| fits && has_failures).map(|(pattern, _)| pattern).collect()
    }
}

impl Piece for Findings {
    fn bytes(&self) -> usize {
        size_of::<Findings>() + 2_048 + size_of_val(&self.answers[..])
    }

    fn clear(&mut self) {
        self.answers.clear();
        *self = Findings { answers: std::mem::take(&mut self.answers), ..Findings::default() };
    }
}
