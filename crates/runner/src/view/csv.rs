//! Tables for a spreadsheet.

use anyhow::Result;

use crate::analysis::story::{Story, grade_name};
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

pub const MOVE_COLUMNS: [&str; 7] = ["run", "game", "move", "bot", "heaps", "played", "grade"];

/// A row for each move of a game.
pub fn moves(story: &Story) -> impl Iterator<Item = [String; 7]> + '_ {
    let (game, (run, number)) = (story.game(), story.identity());
    let (run, names, mut heaps) = (inert(run), story.players().map(inert), game.start().to_vec());
    game.moves().iter().zip(game.move_grades()).enumerate().map(move |(index, (&played, &grade))| {
        // `display_position` would shorten a long one.
        let before = heaps.iter().map(u64::to_string).collect::<Vec<_>>().join(" ");
        played.apply_to(&mut heaps);
        let name = names[index % 2].clone();
        [
            run.clone(),
            number.to_string(),
            index.to_string(),
            name,
            before,
            as_typed(played),
            grade_name(grade).into(),
        ]
    })
}
