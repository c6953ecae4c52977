//! What a person sees in the terminal. Other people's text comes in only through [`crate::text::printable`].

pub mod board;
pub mod console;
pub mod csv;
pub mod explain;
pub mod proof;
pub mod standings;
pub mod stepper;
pub mod story;

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use comfy_table::{CellAlignment, Table, presets};
use nim_engine::Oracle;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTABLE: Style = AnsiColor::Yellow.on_default().bold();

pub fn styled(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// `misere nim`
pub fn variant(oracle: &Oracle) -> String {
    format!("{} {}", oracle.play(), oracle.rules())
}

/// Columns aligned by their width on screen, with the first row in bold. Only the first column is text.
pub fn table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).add_rows(rows);
    let widths = table.column_max_content_widths();
    // Columns stand two spaces apart for as long as 80 columns allow, and then one.
    let mut spare = 81usize.saturating_sub(widths.iter().map(|&width| usize::from(width) + 1).sum());
    for (index, column) in table.column_iter_mut().enumerate() {
        let is_roomy = index > 1 && spare > 0;
        spare -= usize::from(is_roomy);
        column.set_padding((u16::from(index > 0) + u16::from(is_roomy), 0));
        column.set_cell_alignment(if index == 0 { CellAlignment::Left } else { CellAlignment::Right });
    }
    let style = |row| if row == 0 { BOLD } else { Style::new() };
    table.lines().enumerate().map(|(row, line)| styled(style(row), line.trim_end()) + "\n").collect()
}
