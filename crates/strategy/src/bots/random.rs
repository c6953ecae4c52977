use nim_engine::{Board, Move};

use crate::{Definition, Strategy, Turn};

pub(super) fn definition() -> Definition {
    let description = "Picks uniformly among all legal moves.";
    Definition::new("random", description, |_| Ok(Box::new(Random))).plays_linked_heaps()
}

struct Random;

impl Strategy for Random {
    fn choose(&self, turn: &mut Turn<'_>) -> Move {
        turn.random_move()
    }

    fn distribution(&self, _board: &Board) -> Option<Vec<(Move, f64)>> {
        Some(Vec::new())
    }
}
