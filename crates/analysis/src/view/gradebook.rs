//! A class's marks, as the teacher reads them.

use super::feedback::Feedback;
use super::{BOLD, DIM, advice, styled, table};
use crate::flaws::flaws;
use crate::marks::{Gradebook, Mark, MarkVerdict};
use crate::text::{counted, printable, share};

/// `misere nim: 383 positions with a move`
pub fn heading(book: &Gradebook) -> String {
    let sample = if book.sampled { "a sample of " } else { "" };
    format!("{} {}: {sample}{}", book.play, book.rules, counted(book.positions, "position") + " with a move")
}

/// The first line of a mark's cause.
pub fn brief_cause(mark: &Mark) -> String {
    printable(mark.cause.as_deref().and_then(|cause| cause.lines().next()).unwrap_or_default())
}

pub const REVIEW_TITLE: &str = "Look at these before you hand the marks back";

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

/// Why a mark is not full, in a line. It is empty if nothing is wrong.
pub fn cause(book: &Gradebook, mark: &Mark) -> String {
    let causes = flaws(mark).into_iter().map(|flaw| {
        let summary = advice::summary(flaw.kind, &book.oracle);
        match flaw.example.map(|example| &example.detail) {
            None => brief_cause(mark),
            Some(None) => format!("it {summary}"),
            Some(Some(detail)) => {
                format!("it {summary} ({})", printable(detail.lines().next().unwrap_or_default()))
            }
        }
    });
    causes.collect::<Vec<_>>().join("; ")
}

const VERDICTS: [(MarkVerdict, &str); 5] = [
    (MarkVerdict::Proved, "it wins every game that can be won."),
    (MarkVerdict::Unrefuted, "no answer was wrong, but it may give others than those that were seen."),
    (MarkVerdict::Refuted, "some answer was wrong."),
    (MarkVerdict::Broken, "it never gave a move."),
    (MarkVerdict::Missing, "there is nothing to mark."),
];

/// What the columns and the verdicts mean.
pub fn legend(book: &Gradebook) -> Vec<(&'static str, &'static str)> {
    let held = if book.sampled {
        "left out, since only a sample of the positions was asked."
    } else {
        "the share of winning positions from which it wins against any opponent."
    };
    let mut legend = vec![
        ("Legal", "the share of its answers that were legal moves, in time."),
        ("Accuracy", "the share of its moves that kept the win, where it could force one."),
        ("Held", held),
    ];
    for (verdict, meaning) in VERDICTS {
        if book.grades.iter().any(|mark| mark.verdict == verdict) {
            legend.push((verdict.as_str(), meaning));
        }
    }
    legend
}

pub fn gradebook(book: &Gradebook) -> String {
    // A student who grades one bot wants its feedback.
    if let [mark] = &book.grades[..] {
        return Feedback::new(book, mark).to_text();
    }
    let mut text = format!("{}\n\n", styled(BOLD, heading(book)));
    text += &table([COLUMNS.map(String::from).into()].into_iter().chain(book.grades.iter().map(row)));
    for (column, meaning) in legend(book) {
        text += &format!("{}\n", styled(DIM, format!("{column}: {meaning}")));
    }
    let mut causes = String::new();
    for mark in &book.grades {
        let cause = cause(book, mark);
        if !cause.is_empty() {
            causes += &format!("{}: {cause}\n", styled(BOLD, printable(&mark.bot)));
        }
    }
    if !causes.is_empty() {
        text += &format!("\n{causes}");
    }
    let flagged: Vec<&Mark> = book.grades.iter().filter(|mark| !mark.review.is_empty()).collect();
    if !flagged.is_empty() {
        text += &format!("\n{}\n", styled(BOLD, REVIEW_TITLE));
    }
    for mark in flagged {
        text += &format!("  {}: {}\n", printable(&mark.bot), mark.review.join("; "));
    }
    text
}
