//! Proofs: a bot's answers in every position of a space, against the truth.

mod answers;
mod examination;
mod examiner;
mod findings;
mod refutation;
mod result;

pub use answers::{AnswerTable, Record};
pub use examination::{Examination, LONG_JOB_POSITIONS, Patience};
pub use findings::{Counterexample, Findings, Pattern};
pub use refutation::{Refutations, StartResult};
pub use result::Proof;
