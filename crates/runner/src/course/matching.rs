//! Finds each person's row in a roster by what its cells hold, whatever its headings say.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::layout::Person;
use super::sheet::{Row, Sheet};

/// For each person, a row's index.
pub type Rows = Vec<Option<usize>>;

/// The ways to compare an id with a cell, the strictest first.
#[derive(Clone, Copy)]
enum Likeness {
    Exact,
    Loose,
    /// The cell may be `Participant 501` or `ann@example.org`, or may have lost its leading zeros.
    Embedded,
}

/// A name without its letter case, its spacing, and the way in which its accents are encoded.
fn loosely(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase().nfc().collect()
}

impl Likeness {
    fn key_of_id(self, id: &str) -> String {
        match self {
            Likeness::Exact => id.into(),
            Likeness::Embedded if id.bytes().all(|byte| byte.is_ascii_digit()) => {
                id.trim_start_matches('0').into()
            }
            Likeness::Loose | Likeness::Embedded => loosely(id),
        }
    }

    fn keys_of_cell(self, cell: &str) -> Vec<String> {
        let mut forms = vec![cell];
        if let Likeness::Embedded = self {
            forms.extend(cell.split_once('@').map(|(user, _)| user));
            forms.push(cell.trim_end_matches(".0").trim_start_matches(|c: char| !c.is_ascii_digit()));
        }
        forms.into_iter().map(|form| self.key_of_id(form)).collect()
    }
}

/// `oakred` for `Oak, Red`.
fn letters(name: &str) -> String {
    name.nfd().filter(|&c| c.is_alphabetic() && !is_combining_mark(c)).flat_map(char::to_lowercase).collect()
}

/// The names that a row may hold: in one cell or in two neighbours, and with either part first.
fn names_in(row: &Row) -> Vec<String> {
    let is_wordy = |cell: &str| !cell.contains(|c: char| c.is_ascii_digit());
    let halves =
        row.cells.iter().map(|cell| cell.split_once(',').or(cell.rsplit_once(' ')).unwrap_or((cell, "")));
    let neighbours = row.cells.windows(2).map(|pair| (pair[0].as_str(), pair[1].as_str()));
    let pairs = halves.chain(neighbours).filter(|(a, b)| is_wordy(a) && is_wordy(b));
    pairs.flat_map(|(a, b)| [letters(a) + &letters(b), letters(b) + &letters(a)]).collect()
}

/// Pairs a person and a row only if neither could be paired with another.
fn unique_rows(people: impl Iterator<Item = Vec<String>>, rows: impl Iterator<Item = Vec<String>>) -> Rows {
    let mut by_key = HashMap::<String, Vec<usize>>::new();
    for (index, keys) in rows.enumerate() {
        for key in keys.into_iter().filter(|key| !key.is_empty()) {
            by_key.entry(key).or_default().push(index);
        }
    }
    let only_row = |keys: Vec<String>| {
        let mut found = keys.iter().filter_map(|key| by_key.get(key)).flatten().copied();
        let first = found.next()?;
        found.all(|other| other == first).then_some(first)
    };
    let found: Rows = people.map(only_row).collect();
    let mut claims = HashMap::<usize, usize>::new();
    for &row in found.iter().flatten() {
        *claims.entry(row).or_default() += 1;
    }
    found.into_iter().map(|row| row.filter(|row| claims[row] == 1)).collect()
}

/// For how many people two findings give the same row, and for how many different ones.
fn compare(a: &Rows, b: &Rows) -> (usize, usize) {
    let both = || a.iter().zip(b).filter_map(|(&a, &b)| a.zip(b));
    (both().filter(|(a, b)| a == b).count(), both().filter(|(a, b)| a != b).count())
}

fn fill(rows: &mut Rows, person: usize, row: Option<usize>) {
    if rows[person].is_none() && !rows.contains(&row) {
        rows[person] = row;
    }
}

/// Each person's row, and the column that has their ids, if one has.
pub fn find_rows(sheet: &Sheet, people: &[&Person]) -> (Rows, Option<usize>) {
    let own_name = |person: &&Person| {
        // `hw1` and `hw2` have the same letters.
        if person.name.contains(|c: char| c.is_ascii_digit()) {
            Vec::new()
        } else {
            vec![letters(&person.name)]
        }
    };
    let by_name = unique_rows(people.iter().map(own_name), sheet.rows.iter().map(names_in));

    let mut findings = Vec::new();
    for likeness in [Likeness::Exact, Likeness::Loose, Likeness::Embedded] {
        let ids = |person: &&Person| {
            let ids = if person.ids.is_empty() { std::slice::from_ref(&person.name) } else { &person.ids };
            ids.iter().map(|id| likeness.key_of_id(id)).collect()
        };
        for column in 0..sheet.columns() {
            let cells = sheet.rows.iter().map(|row| likeness.keys_of_cell(row.cell(column)));
            let found = unique_rows(people.iter().map(ids), cells);
            // A column of marks may hold the same numbers as some ids, by chance.
            let (agreed, contradicted) = compare(&found, &by_name);
            if found.iter().any(Option::is_some) && agreed >= contradicted {
                findings.push((column, found));
            }
        }
    }
    findings.sort_by_key(|(_, found)| found.iter().filter(|row| row.is_none()).count());

    let id_column = findings.first().map(|&(column, _)| column);
    let mut rows: Rows = vec![None; people.len()];
    for (column, found) in &findings {
        let (agreed, contradicted) = compare(found, &rows);
        if contradicted == 0 && (agreed > 0 || Some(*column) == id_column) {
            found.iter().enumerate().for_each(|(person, &row)| fill(&mut rows, person, row));
        }
    }
    for (person, &row) in by_name.iter().enumerate() {
        // A row with another id is a namesake's.
        let has_an_id =
            row.zip(id_column).is_some_and(|(row, column)| !sheet.rows[row].cell(column).is_empty());
        if !has_an_id || people[person].ids.is_empty() {
            fill(&mut rows, person, row);
        }
    }
    (rows, id_column)
}
