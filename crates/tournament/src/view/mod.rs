//! Standings and moves as text. Other people's text comes in only through [`crate::text::printable`].

pub mod bracket;
pub mod moves;
pub mod standings;

pub use nim_analysis::view::*;

use crate::stats::Summary;

nim_analysis::display! {
    Summary: |summary| standings::with_verdict(summary, ""),
}
