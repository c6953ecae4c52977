//! Results as text for a terminal or a spreadsheet.
//! Other people's text comes in only through [`crate::text::printable`].

pub mod comparison;
pub mod contest;
pub mod csv;
pub mod diagnosis;
pub mod gradescope;

pub use nim_tournament::view::*;
