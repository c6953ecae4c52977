//! What the oracle and the games say about a position, a game or a bot. Its layout on a screen is left to `view`.

pub mod class_marking;
pub mod comparison;
pub mod contest;
pub mod diagnosis;
pub mod stored_marks;
pub mod submission;

pub use nim_analysis::{space, story};
