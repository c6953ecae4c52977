//! A tournament engine for Nim and its family of heap games: the `runner` command as a library.
//!
//! Hand [`main`] a registry with your own strategies in it, and your program has the whole command line.
//!
//! ```
//! use nim_runner::engine::Move;
//! use nim_runner::strategy::{Definition, Registry, Strategy, Turn};
//!
//! struct LastMove;
//!
//! impl Strategy for LastMove {
//!     fn choose(&self, turn: &mut Turn<'_>) -> Move {
//!         turn.nth_move(turn.board().move_count() - 1)
//!     }
//! }
//!
//! let mut registry = Registry::builtin();
//! registry.add(Definition::new("last", "Plays the last legal move.", |_| Ok(Box::new(LastMove))));
//!
//! // A program would call `nim_runner::main(&registry)`. On one heap of normal Nim, taking it all is perfect.
//! let status = nim_runner::main_with_args(&registry, ["runner", "prove", "--bot", "last", "--heaps", "1"]);
//! assert_eq!(status, std::process::ExitCode::SUCCESS);
//! ```

mod cli;
mod config;
mod contest;
mod external;
mod forfeit;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzz;
mod limits;
mod log;
mod page;
mod panics;
mod parallel;
mod proof;
mod referee;
mod roster;
mod schedule;
mod stats;
mod sys;
mod text;
mod tournament;
mod view;

use std::ffi::OsString;
use std::process::ExitCode;

pub use nim_engine as engine;
pub use nim_strategy as strategy;

/// Runs the command line of this process with the strategies in `registry`, and returns its exit status.
///
/// It takes over the process's handling of SIGINT, SIGTERM and SIGHUP.
pub fn main(registry: &strategy::Registry) -> ExitCode {
    main_with_args(registry, std::env::args_os())
}

/// As [`main`], with the given arguments. The first is the program's name.
pub fn main_with_args(
    registry: &strategy::Registry,
    args: impl IntoIterator<Item: Into<OsString>>,
) -> ExitCode {
    cli::main(registry, args.into_iter().map(Into::into).collect())
}
