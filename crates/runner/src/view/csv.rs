//! Tables for a spreadsheet.

use anyhow::Result;
use nim_analysis::Gradebook;

use super::gradebook::brief_cause;
use crate::analysis::story::{Story, grade_name};
use crate::config::ClassList;
use crate::stats::Standing;
use crate::text::{as_typed, printable};

/// Someone's text as a cell that no spreadsheet runs as a formula. An apostrophe makes it text.
pub fn inert(text: &str) -> String {
    let guarded = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    // Where the list separator is a semicolon, a spreadsheet begins a new cell after each one.
    printable(text).split_inclusive(';').map(guarded).collect()
}

/// Excel reads a file as UTF-8 only with a byte-order mark. Plain ASCII goes without, to spare other readers.
fn finish(table: csv::Writer<Vec<u8>>) -> Result<Vec<u8>> {
    let bytes = table.into_inner()?;
    Ok(if bytes.is_ascii() { bytes } else { ["\u{feff}".as_bytes(), &bytes].concat() })
}

pub fn standings(standings: &[Standing]) -> Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    for standing in standings {
        table.serialize(Standing { bot: inert(&standing.bot), ..standing.clone() })?;
    }
    finish(table)
}

/// Whether a spreadsheet would show the text as some other number or as a date, as with `007` or `3-4`.
fn would_be_converted(text: &str) -> bool {
    let is_kept = text.len() < 12 && text.parse::<u64>().is_ok_and(|number| number.to_string() == text);
    !is_kept
        && text.starts_with(|c: char| c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_digit() || " .,-/:eE%".contains(c))
}

pub fn gradebook(book: &Gradebook, class_list: &ClassList) -> Result<Vec<u8>> {
    let ClassList { columns, rows } = class_list;
    let mut table = csv::Writer::from_writer(Vec::new());
    let intact = |text: &String| if would_be_converted(text) { format!("'{text}") } else { inert(text) };
    let parts =
        book.grades.iter().take(1).flat_map(|mark| &mark.parts).map(|part| format!("{}_points", part.name));
    let figures = ["mark", "out_of", "verdict", "legal", "accuracy", "held"].map(String::from);
    let header = ["bot".into()].into_iter().chain(columns.iter().map(intact)).chain(figures).chain(parts);
    table.write_record(header.chain(["cause".into()]))?;
    for (place, mark) in book.grades.iter().enumerate() {
        let mut row = vec![intact(&mark.bot)];
        row.extend(rows.get(place).into_iter().flat_map(|(_, cells)| cells).map(intact));
        row.resize(1 + columns.len(), String::new());
        row.extend([mark.mark.to_string(), mark.out_of.to_string(), mark.verdict.as_str().into()]);
        row.extend(
            [mark.legal, mark.accuracy, mark.held]
                .map(|share| share.map_or(String::new(), |share| share.to_string())),
        );
        row.extend(mark.parts.iter().map(|part| part.points.to_string()).chain([inert(&brief_cause(mark))]));
        table.write_record(row)?;
    }
    finish(table)
}

pub const MOVE_COLUMNS: [&str; 7] = ["run", "game", "move", "bot", "heaps", "played", "grade"];

/// A row for each move of a game.
pub fn moves(story: &Story) -> impl Iterator<Item = [String; 7]> + '_ {
    let game = story.game();
    let run = inert(&story.facts.run);
    let names = story.players().map(inert);
    let mut heaps = game.start().to_vec();
    game.moves().iter().zip(game.move_grades()).enumerate().map(move |(index, (&played, &grade))| {
        // `display_position` would shorten a long one.
        let before = heaps.iter().map(u64::to_string).collect::<Vec<_>>().join(" ");
        game.board().rules().apply_legal(&mut heaps, played);
        let name = names[index % 2].clone();
        [
            run.clone(),
            story.facts.game.to_string(),
            index.to_string(),
            name,
            before,
            as_typed(played),
            grade_name(grade).into(),
        ]
    })
}
