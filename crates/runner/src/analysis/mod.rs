//! What the oracle and the games say about a position, a game or a bot. Its layout on a screen is left to `view`.

pub mod comparison;
pub mod contest;
pub mod diagnosis;
pub mod exact;
pub mod highlights;
pub mod marking;
pub mod marks;
pub mod proof;
mod selection;

pub use nim_analysis::{space, story};
