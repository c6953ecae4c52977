use nim_engine::{Layout, Move};

use crate::{Definition, Refusal, Strategy, Turn};

pub(super) fn definition() -> Definition {
    let description = "Makes the nim-sum 0 whatever the play: the classic misère bug.";
    Definition::new("xor", description, |setup| match setup.rules().layout() {
        Layout::Heaps | Layout::Stairs => Ok(Box::new(Xor)),
        _ => Err(Refusal::new("this game has no nim-sum")),
    })
    .deterministic()
    .plays_linked_heaps()
}

struct Xor;

impl Strategy for Xor {
    fn choose(&self, turn: &mut Turn<'_>) -> Move {
        turn.or_stall(turn.board().zeroing_move())
    }
}
