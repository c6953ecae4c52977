use nim_engine::{Board, Move};

use crate::{Definition, Strategy, Turn};

pub(super) fn definition() -> Definition {
    let description = "Wins whenever it can. When lost, takes the least it can from the largest heap.";
    Definition::new("perfect", description, |_| Ok(Box::new(Perfect))).deterministic().plays_linked_heaps()
}

#[inline]
pub(super) fn perfect_move(board: &Board) -> Move {
    board.winning_move().or_else(|| board.stalling_move()).expect("a turn has a move")
}

struct Perfect;

impl Strategy for Perfect {
    fn choose(&self, turn: &mut Turn<'_>) -> Move {
        perfect_move(turn.board())
    }
}
