//! Results as text for a terminal. Other people's text comes in only through [`crate::text::printable`].

mod advice;
pub mod board;
pub mod diagnosis;
pub mod exact;
pub mod explain;
pub mod feedback;
pub mod gradebook;
pub mod packed;
pub mod proof;
pub mod scores;
pub mod story;
mod table;
pub mod values;
pub mod wording;

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use nim_engine::Oracle;
pub use table::table;

use crate::{ExactScores, Explanation, Gradebook, Proof, Story, ValueTable};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTABLE: Style = AnsiColor::Yellow.on_default().bold();

pub fn styled(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn unstyled(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// `misere nim`
pub fn variant(oracle: &Oracle) -> String {
    format!("{} {}", oracle.play(), oracle.rules())
}

/// Has each result display as its command prints it, without colours.
#[doc(hidden)]
#[macro_export]
macro_rules! display {
    ($($result:ty: $view:expr,)*) => {$(
        impl std::fmt::Display for $result {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let view: fn(&Self) -> String = $view;
                f.write_str($crate::view::unstyled(&view(self)).trim_end())
            }
        }
    )*};
}

display! {
    crate::language::AnswerScore: |score| format!("{}: {}", score.grade, score.reason),
    Explanation: |explanation| explain::explain(explanation, true),
    ExactScores: exact::exact,
    crate::arrays::PolicyScores: exact::policy_scores,
    Gradebook: |book| gradebook::gradebook(book, ""),
    crate::survey::PairTable: values::pair_table,
    Proof: proof::proof,
    Story: story::unnumbered,
    ValueTable: values::value_table,
}
