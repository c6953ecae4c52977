//! What can be said about a position, a game or a bot: explanations, tables, proofs, exact scores and marks, each with
//! its text.
//!
//! This crate has no file, thread, clock or process, so it builds for WebAssembly. Use it through `nim-runner`, which
//! has the calls and re-exports the results. The hidden modules are for the crates that are released with this one.

#[doc(hidden)]
pub mod accuracy;
#[doc(hidden)]
pub mod arrays;
#[doc(hidden)]
pub mod bands;
#[doc(hidden)]
pub mod conjectures;
#[doc(hidden)]
pub mod contest;
#[doc(hidden)]
pub mod error;
#[doc(hidden)]
pub mod exact;
#[doc(hidden)]
pub mod examination;
#[doc(hidden)]
pub mod explanation;
mod flaws;
#[doc(hidden)]
pub mod forfeit;
#[doc(hidden)]
pub mod language;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod listing;
#[doc(hidden)]
pub mod marking;
#[doc(hidden)]
pub mod marks;
#[doc(hidden)]
pub mod obstacles;
mod proof;
#[doc(hidden)]
pub mod protocol;
mod reading;
#[doc(hidden)]
pub mod request;
pub mod solver;
#[doc(hidden)]
pub mod space;
#[doc(hidden)]
pub mod starts;
#[doc(hidden)]
pub mod story;
#[doc(hidden)]
pub mod survey;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod values;
#[doc(hidden)]
pub mod view;
#[doc(hidden)]
pub mod watch;

pub use bands::Band;
pub use conjectures::Conjecture;
pub use error::{Error, ErrorKind};
pub use exact::{ExactMeeting, ExactScores, ExactStanding};
pub use examination::{Counterexample, Method};
pub use explanation::Explanation;
pub use forfeit::BrokenBot;
pub use listing::LabelledPosition;
pub use marks::{Gradebook, Mark, MarkPart, MarkVerdict, Pending};
pub use proof::{Proof, StartResult};
pub use story::Story;
pub use values::ValueTable;
pub use watch::{Cancel, Progress};
