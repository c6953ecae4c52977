//! Pages. Each is one file that works offline.

mod document;
pub mod feedback;
pub mod grades;
pub mod report;
