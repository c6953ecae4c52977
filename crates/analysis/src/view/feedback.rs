//! A class's marks and each student's feedback, as text.

use nim_engine::display_position;

use super::proof::{accuracy_by_stones, counterexample, evidence, lost_game_title, pattern};
use super::{BOLD, DIM, story, styled, table};
use crate::marks::{Gradebook, Mark, MarkPart, MarkVerdict, Part};
use crate::text::{counted, percent, printable, printable_lines};

/// `misere nim: 383 positions with a move`
pub fn heading(book: &Gradebook) -> String {
    let sample = if book.sampled { "a sample of " } else { "" };
    format!("{} {}: {sample}{}", book.play, book.rules, counted(book.positions, "position") + " with a move")
}

pub const SAMPLE_NOTE: &str = "A sample cannot show which positions a bot holds, so that part is left out.";

pub fn share(share: Option<f64>) -> String {
    const WHOLE: f64 = 1e15;
    share.map_or("-".into(), |share| percent((share * WHOLE) as u64, WHOLE as u64))
}

/// The first line of a mark's cause.
pub fn brief_cause(mark: &Mark) -> String {
    printable(mark.cause.as_deref().and_then(|cause| cause.lines().next()).unwrap_or_default())
}

pub const COLUMNS: [&str; 7] = ["Bot", "Mark", "Out of", "Verdict", "Legal", "Accuracy", "Held"];

pub fn row(mark: &Mark) -> Vec<String> {
    let cells = [
        printable(&mark.bot),
        format!("{:.2}", mark.mark),
        mark.out_of.to_string(),
        mark.verdict.as_str().into(),
    ];
    cells.into_iter().chain([mark.legal, mark.accuracy, mark.held].map(share)).collect()
}

pub fn gradebook(book: &Gradebook) -> String {
    let mut text = format!("{}\n\n", styled(BOLD, heading(book)));
    text += &table([COLUMNS.map(String::from).into()].into_iter().chain(book.grades.iter().map(row)));
    let held = if book.sampled {
        SAMPLE_NOTE
    } else {
        "Held: the share of winning positions from which it wins against any opponent."
    };
    text += &format!("{}\n", styled(DIM, held));
    // A student who grades one bot wants all that is known about it.
    if let [mark] = &book.grades[..] {
        let parts = mark
            .parts
            .iter()
            .map(|part| format!("  {}: {} of {}\n", explain(part), part.points, part.out_of));
        text += &format!("\n{}\n{}", verdict(mark), parts.collect::<String>());
        text.extend(
            sections(mark).into_iter().map(|(title, body)| format!("\n{}\n{body}", styled(BOLD, title))),
        );
        return text;
    }
    let causes = book.grades.iter().filter(|mark| mark.cause.is_some());
    let causes: String = causes
        .map(|mark| format!("{}: {}\n", styled(BOLD, printable(&mark.bot)), brief_cause(mark)))
        .collect();
    text + if causes.is_empty() { "" } else { "\n" } + &causes
}

pub fn verdict(mark: &Mark) -> &'static str {
    match mark.verdict {
        MarkVerdict::Proved => "Proved: the bot wins every game that can be won, against any opponent.",
        MarkVerdict::Unrefuted => {
            "No answer was wrong. It is not a proof, since the bot may give other answers than those that were seen."
        }
        MarkVerdict::Refuted => "The bot runs, but some of its answers are wrong.",
        MarkVerdict::Broken => "The bot never gave a move.",
        MarkVerdict::Missing => "There is nothing to mark.",
    }
}

/// What a part's points are for.
pub fn explain(part: &MarkPart) -> String {
    let earned = share(Some(part.share));
    match part.part {
        Part::Runs => "It builds, starts and answers".into(),
        Part::Legal => format!("Its answers are legal and in time ({earned})"),
        Part::Accuracy => format!("In a won position, its move keeps the win ({earned})"),
        Part::Held => format!("From a won position, it wins against any opponent ({earned})"),
        Part::Proved => "No answer is wrong".into(),
    }
}

/// The titled blocks of a student's feedback, styled for a terminal.
pub fn sections(mark: &Mark) -> Vec<(String, String)> {
    let findings = &mark.findings;
    let mut sections = Vec::new();
    let mut add = |title: &str, body: String| {
        if !body.is_empty() {
            sections.push((title.to_owned(), body));
        }
    };
    let Some(basis) = &mark.evidence else {
        add("What went wrong", trouble(mark));
        return sections;
    };
    if let Some(found) = &mark.counterexample {
        let title = format!("The smallest position that it gets wrong: {}", display_position(&found.heaps));
        add(&title, counterexample(found, basis, true));
    }
    add("What went wrong", trouble(mark));
    let patterns = findings.patterns().into_iter().map(|found| format!("Pattern: {}", pattern(found)));
    add("What its mistakes have in common", patterns.collect());
    if let Some(game) = &mark.lost_game {
        add(lost_game_title(basis, findings), story::unnumbered(game));
    }
    if findings.wrong_in_won > 0 {
        add("Accuracy by the stones left", accuracy_by_stones(&findings.by_stones));
    }
    add("What the mark rests on", evidence(basis) + "\n");
    sections
}

/// The mark's cause, unless the counterexample shows it already, and why positions were left out.
fn trouble(mark: &Mark) -> String {
    let mut text = String::new();
    let shown = mark.counterexample.as_ref().and_then(|found| found.forfeit.as_ref());
    if let Some(cause) = &mark.cause
        && !shown.is_some_and(|forfeit| cause.ends_with(&forfeit.explained()))
    {
        text += &format!("{}\n", printable_lines(cause));
    }
    if mark.stopped_early {
        let asked = counted(mark.findings.positions(), "position");
        text += &format!("It timed out or crashed so often that it was asked about only {asked}.\n");
        text += "The others count as wrong.\n";
    }
    text
}
