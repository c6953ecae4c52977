//! A class's roster: a name a line, or a spreadsheet with a column of names.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, bail};
use csv::StringRecord;
use unicode_normalization::UnicodeNormalization;

use crate::limits::{BOTS, NAME_CHARACTERS};
use crate::text::{files, quoted};

/// A row holds the headings if its first cell, or that above the names, ends in one of these words.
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
    /// The headings of the other columns, if the file has a heading.
    pub columns: Vec<String>,
    /// Each student's name, and a cell for each of `columns`.
    pub rows: Vec<(String, Vec<String>)>,
}

impl ClassList {
    /// The students' names are in the column with the most of `submissions`, or the first.
    pub fn read(path: &Path, submissions: &[String]) -> Result<ClassList> {
        let name = files::shown(path);
        let text = String::from_utf8(files::read_small(path)?)
            .ok()
            .with_context(|| format!("{name} is not UTF-8: save it as \"CSV UTF-8\""))?;
        // Spreadsheets separate cells by a comma, a semicolon or a tab, depending on their locale.
        let unquoted = text.split('"').step_by(2).flat_map(str::bytes);
        // In a text file, a comma is part of a name.
        let is_text = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("txt"));
        let known: &[u8] = if is_text { b"\t" } else { b",;\t" };
        let delimiter =
            unquoted.take_while(|&byte| byte != b'\n').find(|byte| known.contains(byte)).unwrap_or(known[0]);
        let mut format = csv::ReaderBuilder::new();
        format.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);

        let mut list = ClassList::default();
        let mut names = HashSet::new();
        let mut is_cut = false;
        let mut widest = 0;
        let records: Vec<StringRecord> =
            format.from_reader(text.as_bytes()).into_records().collect::<Result<_, _>>()?;
        let column = column_of_names(&records, submissions);
        for record in records {
            let line = record.position().map_or(0, csv::Position::line);
            let student = record.get(column).unwrap_or_default();
            let others = record.iter().enumerate().filter(|&(place, _)| place != column);
            let cells = others.map(|(_, cell)| String::from(cell));
            let width = record.iter().filter(|cell| !cell.is_empty()).count();
            if width == 0 || record[0].starts_with("sep=") {
                continue;
            }
            // A title above the heading fills fewer cells than the heading does.
            let may_be_heading = width > widest && list.columns.is_empty() && names.len() <= TITLE_ROWS;
            widest = widest.max(width);
            if may_be_heading && (is_heading(student) || is_heading(&record[0])) {
                if !names.is_empty() {
                    tracing::info!("{name}: the rows above the heading in line {line} are skipped");
                    (list.rows, names, is_cut) = Default::default();
                }
                list.columns = cells.collect();
                list.columns.truncate(
                    list.columns.iter().rposition(|column| !column.is_empty()).map_or(0, |last| last + 1),
                );
            } else if student.is_empty() && list.columns.is_empty() && column > 0 {
                tracing::info!("{name}: line {line} has no name, and is skipped");
            } else if student.is_empty() || student.chars().count() > NAME_CHARACTERS || names.len() == BOTS {
                bail!(
                    "{name}:{line}: a roster has up to {BOTS} rows, each with a name of 1 to {NAME_CHARACTERS} characters"
                );
            } else if !names.insert(student.to_owned()) {
                bail!("{name}:{line}: {} is there twice", quoted(student));
            } else {
                is_cut |= cells.clone().skip(list.columns.len()).any(|cell| !cell.is_empty());
                list.rows.push((
                    student.into(),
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

/// A name without its letter case, its spacing, and the way in which its accents are encoded.
pub fn loosely(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase().nfc().collect()
}

/// Between columns that match as many, such as `Ann` and `ann`, the one with more exact matches wins.
fn column_of_names(records: &[StringRecord], submissions: &[String]) -> usize {
    let matches = |key: fn(&str) -> String| {
        let wanted: HashSet<String> = submissions.iter().map(|name| key(name)).collect();
        let cells = records.iter().flat_map(|record| record.iter().map(key).enumerate());
        let mut counts = BTreeMap::<usize, usize>::new();
        for (column, _) in cells.filter(|(_, cell)| wanted.contains(cell)).collect::<HashSet<_>>() {
            *counts.entry(column).or_default() += 1;
        }
        counts
    };
    let exact = matches(str::to_owned);
    let best = matches(loosely).into_iter().rev().max_by_key(|&(column, count)| (count, exact.get(&column)));
    best.map_or(0, |(column, _)| column)
}

fn is_heading(cell: &str) -> bool {
    cell.to_lowercase().rsplit([' ', '_']).next().is_some_and(|word| HEADINGS.contains(&word))
}
