use nim_engine::{Board, Move};

use crate::{Definition, Strategy, Turn};

pub(super) fn definition() -> Definition {
    let description = "Evens up two heaps, then copies. Perfect on two heaps in normal Nim.";
    Definition::new("mirror", description, |_| Ok(Box::new(Mirror))).deterministic()
}

struct Mirror;

impl Strategy for Mirror {
    fn choose(&self, turn: &mut Turn<'_>) -> Move {
        turn.or_stall(evening_move(turn.board()))
    }
}

/// Cuts the largest heap that has no twin down to the next such heaps. After a move in a symmetric
/// position, that is the same move in the twin heap.
fn evening_move(board: &Board) -> Option<Move> {
    let mut unpaired = board.unpaired_heaps();
    let heap = unpaired.next()?;
    let mut next_size = || unpaired.next().map_or(0, |heap| board.heaps()[heap]);
    let size = board.heaps()[heap];
    let second = next_size();
    let third = next_size();

    let copied_split = |left| Some(Move::split(heap, size.checked_sub(second + third)?, left));
    let equal_halves = |take| Move::split(heap, take, (size - take) / 2);
    let legal = |candidate: &Move| board.rules().check(board.heaps(), *candidate).is_ok();
    let evening = [copied_split(second), Some(Move::new(heap, size - second))].into_iter().flatten().find(legal);
    evening.or_else(|| {
        let may_halve = second == 0 && board.rules().splits();
        let takes = board.rules().takes().take_while(|&take| may_halve && take < size);
        takes.filter(|take| (size - take).is_multiple_of(2)).map(equal_halves).find(legal)
    })
}
