//! A class's roster: a name a line, or a spreadsheet with the names in its first column.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::limits::{BOTS, NAME_CHARACTERS};
use crate::text::{files, quoted};

/// A first row holds the columns' names if its first cell ends in one of these words.
const HEADINGS: [&str; 12] = [
    "name",
    "student",
    "bot",
    "id",
    "netid",
    "user",
    "userid",
    "username",
    "login",
    "email",
    "submission",
    "folder",
];

const TITLE_ROWS: usize = 5;

#[derive(Clone, Debug, Default)]
pub struct ClassList {
    /// The names of the columns after the first, if the file has a heading.
    pub columns: Vec<String>,
    /// Each student's name, and a cell for each of `columns`.
    pub rows: Vec<(String, Vec<String>)>,
}

impl ClassList {
    pub fn read(path: &Path) -> Result<ClassList> {
        let name = files::shown(path);
        let text = String::from_utf8(files::read_small(path)?)
            .ok()
            .with_context(|| format!("{name} is not UTF-8: save it as \"CSV UTF-8\""))?;
        // Spreadsheets separate cells by a comma, a semicolon or a tab, depending on their locale.
        let unquoted = text.split('"').step_by(2).flat_map(str::bytes);
        let delimiter =
            unquoted.take_while(|&byte| byte != b'\n').find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
        let mut format = csv::ReaderBuilder::new();
        format.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);

        let (mut list, mut names, mut is_cut) = (ClassList::default(), HashSet::new(), false);
        let mut widest = 0;
        for record in format.from_reader(text.as_bytes()).into_records() {
            let record = record?;
            let (line, mut cells) =
                (record.position().map_or(0, csv::Position::line), record.iter().map(String::from));
            let first = cells.next().unwrap_or_default();
            let width = record.iter().filter(|cell| !cell.is_empty()).count();
            if first.starts_with("sep=") || width == 0 {
                continue;
            }
            // A title above the heading fills fewer cells than the heading does.
            let may_be_heading = width > widest && list.columns.is_empty() && names.len() <= TITLE_ROWS;
            widest = widest.max(width);
            if may_be_heading && is_heading(&first) {
                if !names.is_empty() {
                    tracing::info!("{name}: the rows above the heading in line {line} are skipped");
                    (list.rows, names, is_cut) = Default::default();
                }
                list.columns = cells.collect();
                list.columns.truncate(
                    list.columns.iter().rposition(|column| !column.is_empty()).map_or(0, |last| last + 1),
                );
            } else if first.is_empty() || first.chars().count() > NAME_CHARACTERS || names.len() == BOTS {
                bail!(
                    "{name}:{line}: a roster has up to {BOTS} rows, each led by a name of 1 to {NAME_CHARACTERS} characters"
                );
            } else if !names.insert(first.clone()) {
                bail!("{name}:{line}: {} is there twice", quoted(first));
            } else {
                is_cut |= record.iter().skip(1 + list.columns.len()).any(|cell| !cell.is_empty());
                list.rows.push((
                    first,
                    cells.chain(std::iter::repeat(String::new())).take(list.columns.len()).collect(),
                ));
            }
        }
        if list.rows.is_empty() {
            bail!("{name} names nobody: write one submission's name a line");
        }
        if is_cut {
            tracing::warn!("{name}: cells with no heading are left out; begin with a row such as `name,id`");
        }
        Ok(list)
    }
}

fn is_heading(cell: &str) -> bool {
    cell.to_lowercase().rsplit([' ', '_']).next().is_some_and(|word| HEADINGS.contains(&word))
}
