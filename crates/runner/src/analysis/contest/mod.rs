//! Tests a contest solution on cases that are made for it.

pub mod check;
pub mod generator;
mod shrink;

pub use nim_analysis::contest::{Cases, End, Layout};
