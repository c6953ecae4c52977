use nim_engine::Move;

use crate::{Definition, Strategy, Turn};

pub(super) fn definition() -> Definition {
    let description = "Makes the nim-sum 0 whatever the play: the classic misère bug.";
    Definition::new("xor", description, |_| Ok(Box::new(Xor))).deterministic()
}

struct Xor;

impl Strategy for Xor {
    fn choose(&self, turn: &mut Turn<'_>) -> Move {
        turn.or_stall(turn.board().zeroing_move())
    }
}
