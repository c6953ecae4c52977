//! Work on many threads whose result does not depend on their number.

mod control;
mod pace;
mod pipeline;

pub use control::{Cancel, Control, Progress};
pub use pace::Pace;
pub use pipeline::{Piece, Pipeline};
