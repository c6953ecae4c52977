use std::cmp::Reverse;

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
    let unpaired = unpaired_heaps(board.heaps());
    let &(Reverse(size), heap) = unpaired.first()?;
    let size_of = |rank: usize| unpaired.get(rank).map_or(0, |&(Reverse(size), _)| size);
    let (second, third) = (size_of(1), size_of(2));

    let copied_split = |left| Some(Move::split(heap, size.checked_sub(second + third)?, left));
    let equal_halves = |take| Move::split(heap, take, (size - take) / 2);
    let legal = |candidate: &Move| board.rules().check(board.heaps(), *candidate).is_ok();
    let evening = [copied_split(second), Some(Move::new(heap, size - second))].into_iter().flatten().find(legal);
    evening.or_else(|| {
        let may_halve = second == 0 && board.rules().splits();
        let takes = board.rules().takes().take_while(|&take| may_halve && take < size);
        takes.filter(|take| (size - take) % 2 == 0).map(equal_halves).find(legal)
    })
}

/// One heap for each size that occurs an odd number of times, largest first.
fn unpaired_heaps(heaps: &[u64]) -> Vec<(Reverse<u64>, usize)> {
    let mut sorted: Vec<_> = heaps.iter().map(|&size| Reverse(size)).zip(0..).filter(|(size, _)| size.0 > 0).collect();
    sorted.sort_unstable();
    sorted.chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() % 2 == 1).map(|same| same[0]).collect()
}
