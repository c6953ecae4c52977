use nim_engine::Move;

use crate::{Definition, Strategy, Turn};

pub(super) fn definition() -> Definition {
    let description = "Wins whenever it can. When lost, takes the least it can from the largest heap.";
    Definition::new("perfect", description, |_| Ok(Box::new(Perfect))).deterministic()
}

pub(super) struct Perfect;

impl Strategy for Perfect {
    fn choose(&self, turn: &mut Turn<'_>) -> Move {
        turn.or_stall(turn.board().winning_move())
    }
}
