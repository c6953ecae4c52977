use nim_engine::Move;

use crate::{Definition, Strategy, Turn};

pub(super) fn definition() -> Definition {
    let description = "Takes the most it can, from the lowest heap on ties.";
    Definition::new("greedy", description, |_| Ok(Box::new(Greedy))).deterministic().plays_linked_heaps()
}

struct Greedy;

impl Strategy for Greedy {
    fn choose(&self, turn: &mut Turn<'_>) -> Move {
        turn.or_stall(turn.board().largest_take())
    }
}
