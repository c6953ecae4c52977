//! The values of single heaps, as text.

use std::fmt::Write;

use super::{BOLD, styled};
use crate::analysis::values::ValueTable;
use crate::text::{counted, grouped};

pub fn value_table(table: &ValueTable) -> String {
    const P_HEAPS_SHOWN: usize = 200;
    let (ValueTable { rules, play, values, p_heaps, .. }, upto) = (table, table.values.len() as u64 - 1);
    let mut text = styled(BOLD, format!("{play} {rules}, heaps 0 to {}", grouped(upto)))
        + "\n\nSprague-Grundy values:\n";
    let digits = values.iter().max().map_or(1, |largest| largest.to_string().len());
    grid(&mut text, values, digits);
    text += &match table.period.zip(table.preperiod) {
        Some((period, preperiod)) => {
            format!("\nProved: the values have period {period} and preperiod {preperiod}.\n")
        }
        None => "\nThese values prove no period.\n".into(),
    };
    if let Some(outcomes) = &table.outcomes {
        text += "\nOutcomes of single heaps in misère play:\n";
        grid(&mut text, outcomes, digits);
    }
    let _ = write!(text, "\n{}, where the player to move loses:", counted(p_heaps.len() as u64, "P heap"));
    let per_line = 78 / (upto.to_string().len() + 1);
    for line in p_heaps[..p_heaps.len().min(P_HEAPS_SHOWN)].chunks(per_line) {
        text = line.iter().fold(text + "\n ", |text, size| format!("{text} {size}"));
    }
    text + if p_heaps.len() > P_HEAPS_SHOWN { "\n  … and more; --json has them all\n" } else { "\n" }
}

/// Rows of ten or twenty, each led by its first heap.
fn grid(text: &mut String, cells: &[impl std::fmt::Display], width: usize) {
    let (per_row, lead) = (if width <= 2 { 20 } else { 10 }, cells.len().to_string().len() + 2);
    for (row, cells) in cells.chunks(per_row).enumerate() {
        let _ = write!(text, "{:>lead$}:", row * per_row);
        let _ = cells.iter().try_for_each(|cell| write!(text, " {cell:>width$}"));
        text.push('\n');
    }
}
