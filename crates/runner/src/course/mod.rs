//! What a course system hands out and takes back: a download of submissions, and a roster.

mod code;
mod download;
mod enrolment;
mod layout;
mod matching;
mod script;
mod sheet;
mod unpacking;

pub use code::{Code, is_source};
pub use enrolment::Enrolment;
pub use layout::{Person, is_of_a_course_system};
pub use script::Wanted;
pub use sheet::Sheet;
pub use unpacking::{Work, unpack};
