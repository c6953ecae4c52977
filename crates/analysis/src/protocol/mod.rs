//! The parts of talking to a bot that need no process: spelling its requests, and reading its lines.

pub mod python;
pub mod reply;
pub mod reserve;
pub mod tail;
