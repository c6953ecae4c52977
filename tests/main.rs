//! End-to-end tests of the real binary.
//!
//! Tests that need more than Rust and a POSIX shell are marked `#[ignore]`, and `.ci/run` runs them.

mod analysis;
mod bad_input;
mod brackets;
mod clocks;
mod compatibility;
mod config_errors;
mod coverage;
mod data_out;
mod dialogue;
mod docs;
mod exact;
mod example_bots;
mod families;
mod faulty_bots;
mod grade;
mod interactive;
mod layers;
mod library;
mod long_runs;
mod processes;
mod prove;
mod prove_from;
mod python_bots;
mod real_files;
mod recursion;
mod replay;
mod report;
mod submissions;
mod support;
mod tournament;
mod update;
mod writing_a_bot;
