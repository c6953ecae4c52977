//! Finds, in the errors of a marked bot, those that may be no fault of its author's.
//!
//! Every language reports them only in words, so the words are what is searched.

use crate::marks::{Mark, Pending};

/// What comes before and after the name of a package that is not installed: in Python, Node, Java, and C or C++.
const MISSING_PACKAGE: [(&str, &str); 6] = [
    ("No module named '", "'"),
    ("Cannot find module '", "'"),
    ("Cannot find package '", "'"),
    ("error: package ", " does not exist"),
    ("fatal error: ", ": No such file"),
    ("fatal error: '", "' file not found"),
];

/// The runner's own words for a limit that was reached before the first move, each with its reason and its remedy.
const LIMITS: [(&str, &str, &str); 2] = [
    ("did not load in time", "it ran out of time while it loaded", "raise `startup_time`"),
    ("did not finish within its `build_time`", "its build ran out of time", "raise `build_time`"),
];

/// How the line about a statement ends if the statement is sound, and only the runner could not run it.
const NOT_RUN_HERE: [&str; 3] = ["asks for input", "needs Jupyter", "needs Jupyter, and so does its cell"];

/// The errors that follow when a statement has been left out.
const KNOCK_ON_ERRORS: [&str; 2] = ["NameError", "FileNotFoundError"];

/// There are none for a bot with full marks, since nothing stood in its way.
pub fn find(mark: &Mark) -> Vec<Pending> {
    if mark.is_full() {
        return Vec::new();
    }
    let mut found = Vec::new();
    let mut add = |reason: String, remedy: String| {
        let obstacle = Pending::new(reason, remedy);
        if !found.contains(&obstacle) {
            found.push(obstacle);
        }
    };
    for text in mark.left_out.iter().chain(errors(mark)) {
        for package in text.lines().filter_map(missing_package) {
            add(format!("it needs `{package}`, which is not installed"), format!("install {package}"));
        }
        for (_, reason, remedy) in LIMITS.iter().filter(|(words, ..)| text.contains(words)) {
            add(reason.to_string(), remedy.to_string());
        }
    }
    if let Some(part) = left_out_behind_error(mark)
        && NOT_RUN_HERE.iter().any(|ending| part.ends_with(ending))
    {
        add(format!("it depends on a line that cannot be run here ({part})"), "run it by hand".into());
    }
    found
}

fn errors(mark: &Mark) -> impl Iterator<Item = &String> {
    mark.cause.iter().chain(&mark.diagnosis.errors)
}

fn missing_package(line: &str) -> Option<&str> {
    // A path is a file of the student's own. The remedy may be pasted into a shell, so the name must be plain.
    let is_package = |name: &&str| {
        name.starts_with(|c: char| c.is_alphanumeric() || "_@".contains(c))
            && name.len() <= 60
            && name.chars().all(|c| c.is_alphanumeric() || "_-.@/".contains(c))
    };
    let names = MISSING_PACKAGE
        .iter()
        .filter_map(|(before, after)| Some(line.split_once(before)?.1.split_once(after)?.0));
    names.into_iter().find(is_package)
}

fn is_knock_on(error: &str) -> bool {
    KNOCK_ON_ERRORS.iter().any(|kind| error.contains(kind))
}

/// Whether the bot failed for want of a name, a file or a package.
pub fn has_knock_on_error(mark: &Mark) -> bool {
    errors(mark).any(|error| is_knock_on(error) || error.lines().any(|line| missing_package(line).is_some()))
}

/// The part that was left out of a bot which then failed for want of a name or a file.
pub fn left_out_behind_error(mark: &Mark) -> Option<&String> {
    let error = errors(mark).find(|error| is_knock_on(error))?;
    let wanted = error.split('\'').nth(1)?;
    let mentions_it = |part: &&String| {
        part.split(|c: char| !c.is_alphanumeric() && !"_./".contains(c)).any(|word| word == wanted)
    };
    let first = mark.left_out.iter().position(|part| mentions_it(&part))?;
    // That part may itself have failed only for want of an earlier one.
    mark.left_out[..=first].iter().rfind(|part| !is_knock_on(part)).or(mark.left_out.get(first))
}
