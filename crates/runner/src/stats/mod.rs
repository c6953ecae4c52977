//! Results, from game records alone. A live run and a log feed the same code.

mod accuracy;
mod bands;
mod bracket;
mod clusters;
mod distinct;
mod graded;
mod matrix;
mod ratings;
mod sprt;
mod summary;
mod tally;

pub use accuracy::Accuracy;
pub use bands::{Band, Bands};
pub use bracket::{Bracket, BracketMatch, Matches, Placing};
pub use graded::{Graded, Seat};
pub use sprt::{Hypotheses, Sprt, Stop};
pub use summary::{Guarantee, Shortfall, Standing, Summary, Violation};
pub use tally::Tally;
