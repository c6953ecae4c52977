//! The shortest games that beat a bot, from the answers that it gave.

use nim_engine::{Move, Oracle, Outcome, Play};
use serde::Serialize;

use super::answers::AnswerTable;
use crate::analysis::space::Graph;
use crate::text::json::serialize_optional_moves;

/// The length of a game that does not exist.
const NEVER: u32 = u32::MAX;

/// How a bot fares from one start, in the seat that can force a win.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct StartResult {
    /// The start.
    pub heaps: Vec<u64>,
    /// `N` if that seat moves first, and `P` if it moves second.
    pub outcome: &'static str,
    /// Whether the bot wins against every line of replies. It is absent if too little was asked to tell.
    pub holds: Option<bool>,
    /// A shortest game that beats it. If moves are left at its end, the bot forfeits there.
    #[serde(serialize_with = "serialize_optional_moves")]
    pub refutation: Option<Vec<Move>>,
}

pub struct Refutations<'a> {
    graph: &'a Graph,
    table: &'a AnswerTable,
    oracle: &'a Oracle,
    /// By position, the fewest moves in which the bot can lose: with the opponent to move, and with itself.
    lengths: Vec<[u32; 2]>,
}

impl<'a> Refutations<'a> {
    pub fn new(graph: &'a Graph, table: &'a AnswerTable, oracle: &'a Oracle) -> Self {
        let mut found = Refutations { graph, table, oracle, lengths: vec![[NEVER; 2]; graph.len() as usize] };
        for &id in graph.order() {
            found.lengths[id as usize] =
                [false, true].map(|is_bots_turn| found.best_step(id, is_bots_turn).0);
        }
        found
    }

    /// The length of the shortest loss from here, and the next position unless the game ends here.
    fn best_step(&self, id: u32, is_bots_turn: bool) -> (u32, Option<u32>) {
        if self.graph.successors(id).is_empty() {
            let has_bot_lost = is_bots_turn == (self.oracle.play() == Play::Normal);
            return (if has_bot_lost { 0 } else { NEVER }, None);
        }
        let step = |&next: &u32| match next {
            AnswerTable::FORFEIT => (0, None),
            AnswerTable::UNASKED => (NEVER, None),
            _ => (self.lengths[next as usize][usize::from(!is_bots_turn)].saturating_add(1), Some(next)),
        };
        let options = if is_bots_turn { self.table.at(id) } else { self.graph.successors(id) };
        options.iter().map(step).min_by_key(|&(length, _)| length).unwrap_or((NEVER, None))
    }

    fn begin(&self, start: &[u64]) -> (u32, bool) {
        let node = self.graph.locate(start);
        (node.id, node.outcome(self.oracle.play()) == Outcome::N)
    }

    /// The length of a shortest game that beats the bot from the start's winning seat, if there is one.
    pub fn length(&self, start: &[u64]) -> Option<u32> {
        let (id, is_bots_turn) = self.begin(start);
        Some(self.lengths[id as usize][usize::from(is_bots_turn)]).filter(|&length| length != NEVER)
    }

    /// `is_complete` says whether the bot was asked in every position.
    pub fn of(&self, start: &[u64], is_complete: bool) -> StartResult {
        let (mut id, mut is_bots_turn) = self.begin(start);
        let outcome = Outcome::of(is_bots_turn).as_str();
        let refutation = self.length(start).map(|_| {
            let mut moves = Vec::new();
            while let (_, Some(next)) = self.best_step(id, is_bots_turn) {
                moves.push(self.graph.move_between(self.oracle.rules(), id, next));
                (id, is_bots_turn) = (next, !is_bots_turn);
            }
            moves
        });
        let holds = (is_complete || refutation.is_some()).then_some(refutation.is_none());
        StartResult { heaps: start.to_vec(), outcome, holds, refutation }
    }
}
