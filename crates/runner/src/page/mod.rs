//! Pages. Each is one file that works offline.

mod document;
mod game;
pub mod grades;
pub mod report;
