//! Moves as JSON, in the form that a log has.

use nim_engine::Move;
use serde::{Serialize, Serializer};

pub fn as_lists(moves: &[Move]) -> Vec<Vec<u64>> {
    moves.iter().copied().map(Move::to_numbers).collect()
}

pub fn serialize_moves<S: Serializer>(moves: &[Move], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(moves.iter().copied().map(Move::to_numbers))
}

pub fn serialize_optional_moves<S: Serializer>(
    moves: &Option<Vec<Move>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    moves.as_deref().map(as_lists).serialize(serializer)
}

pub fn serialize_optional_move<S: Serializer>(
    played: &Option<Move>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    played.map(Move::to_numbers).serialize(serializer)
}
