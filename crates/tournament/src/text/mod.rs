//! Text in and out: reading files, and the wording that the analysis has no use for.

pub mod files;

pub use nim_analysis::text::*;

/// What to write instead of `word`: the nearest of `known` if one is near, or else all of them.
pub fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let word: String = word.to_lowercase().chars().take(crate::limits::NAME_CHARACTERS).collect();
    let likeness = |candidate: &str| strsim::jaro_winkler(&word, &candidate.to_lowercase());
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) > 0.8 => format!("did you mean {}?", quoted(nearest)),
        Some(_) => format!("write {}", listed(known.iter().map(quoted), "or")),
        None => "there are none to choose from".into(),
    }
}

/// Someone's text as a cell that no spreadsheet runs as a formula. An apostrophe makes it text.
pub fn inert_cell(text: &str) -> String {
    let guarded = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    // Where the list separator is a semicolon, a spreadsheet begins a new cell after each one.
    printable(text).split_inclusive(';').map(guarded).collect()
}

pub fn no_such_bot<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    format!("no bot is named {}: {}", quoted(name), suggestion(name, known))
}

/// Words as a command that a POSIX shell, or on Windows PowerShell, reads back as the same words.
pub fn shell_command(words: impl IntoIterator<Item: AsRef<str>>) -> String {
    let is_plain =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || r"-_.:/\=".contains(c));
    let quote = |word: &str| match cfg!(windows) {
        true if is_plain(word) => word.to_owned(),
        // PowerShell takes curly quotes for straight ones, and doubling escapes either.
        true => format!(
            "'{}'",
            "'‘’‚‛".chars().fold(word.to_owned(), |word, c| word.replace(c, &format!("{c}{c}")))
        ),
        false => shlex::try_quote(word).map_or_else(|_| word.to_owned(), String::from),
    };
    printable(&words.into_iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" "))
}

#[cfg(all(test, windows))]
mod tests {
    use super::*;

    #[test]
    fn powershell_reads_a_quote_back_as_itself() {
        assert_eq!(shell_command([r"logs\a.jsonl", "Bob’s o'clock"]), r"logs\a.jsonl 'Bob’’s o''clock'");
    }
}
