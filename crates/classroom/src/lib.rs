//! What each student of a class gets, from bytes to bytes. This crate has no file, thread, clock or process, and is
//! used through `nim-runner`.
//!
//! A roster is parsed as a [`Sheet`], and an [`Enrolment`] joins its rows to the [`Person`]s who handed work in.

#![allow(missing_docs, reason = "only the crates that are released with this one use it")]

mod enrolment;
mod groups;
mod matching;
mod person;
mod sheet;
mod system;

pub use enrolment::Enrolment;
pub use person::{Person, Source, bot_name, bot_names};
pub use sheet::Sheet;
