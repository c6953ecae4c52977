use nim_engine::{Board, Move};

use super::perfect::perfect_move;
use crate::{Definition, Param, Strategy, Turn};

pub(super) fn definition() -> Definition {
    Definition::new("noisy", "Plays perfectly, but now and then at random.", |setup| {
        Ok(Box::new(Noisy { error_rate: setup.param("error_rate")? }))
    })
    .param(Param::number("error_rate", 0.1, 0.0..=1.0, "the chance that a move is random"))
    .plays_linked_heaps()
}

struct Noisy {
    error_rate: f64,
}

impl Strategy for Noisy {
    fn choose(&self, turn: &mut Turn<'_>) -> Move {
        if turn.rng().chance(self.error_rate) { turn.random_move() } else { perfect_move(turn.board()) }
    }

    fn distribution(&self, board: &Board) -> Option<Vec<(Move, f64)>> {
        Some(vec![(perfect_move(board), 1.0 - self.error_rate)])
    }
}
