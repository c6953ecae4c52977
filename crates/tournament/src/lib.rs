//! The part of `nim-runner` that works on every move, game or line of a log: the schedule, the referee, bots' processes,
//! logs and statistics.
//!
//! It is a crate of its own so that a first build can optimise it and leave the rest unoptimised. A generic or inlined
//! function is compiled with its caller, so a loop that must be quick has to be reached through one that is neither.
//!
//! Use it through `nim-runner`, which has the calls and re-exports the results. The hidden modules are for that crate.

#[doc(hidden)]
pub mod error;
#[doc(hidden)]
pub mod external;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
#[path = "../../../tests/fuzz/properties.rs"]
pub mod fuzz;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod log;
#[doc(hidden)]
pub mod parallel;
#[doc(hidden)]
pub mod schedule;
#[doc(hidden)]
pub mod stats;
#[doc(hidden)]
pub mod sys;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod tournament;
#[doc(hidden)]
pub mod view;

use nim_analysis::forfeit;
pub use stats::{Bracket, BracketMatch, Guarantee, Placing, Standing, Summary, Violation};
