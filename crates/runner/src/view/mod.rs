//! Results as text for a terminal or a spreadsheet.
//! Other people's text comes in only through [`crate::text::printable`].

pub mod board;
pub mod bracket;
pub mod comparison;
pub mod csv;
pub mod diagnosis;
pub mod exact;
pub mod explain;
pub mod feedback;
pub mod proof;
pub mod standings;
pub mod story;
mod table;
pub mod values;

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use nim_engine::Oracle;
pub use table::table;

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
