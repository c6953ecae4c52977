//! A class's marks and each student's feedback, as text and for Gradescope.

use nim_engine::display_position;
use serde_json::{Value, json};

use super::proof::{accuracy_by_stones, counterexample, pattern};
use super::{BOLD, DIM, story, styled, table, unstyled};
use crate::analysis::marks::{Gradebook, Mark, MarkPart, MarkVerdict};
use crate::text::{counted, percent, printable, printable_lines};

/// `misere nim: 383 positions`
pub fn heading(book: &Gradebook) -> String {
    let sample = if book.sampled { "a sample of " } else { "" };
    format!("{} {}: {sample}{}", book.play, book.rules, counted(book.positions, "position"))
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

const ASKED_ALONE: &str =
    "  Each position is asked by itself, as if a game began there or one move before it.\n";

pub fn gradebook(book: &Gradebook) -> String {
    let mut text = format!("{}\n\n", styled(BOLD, heading(book)));
    text += &table([COLUMNS.map(String::from).into()].into_iter().chain(book.grades.iter().map(row)));
    let held = if book.sampled {
        SAMPLE_NOTE
    } else {
        "Held: N positions from which it beats every line of replies."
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
        MarkVerdict::Proved => {
            "Proved: the bot wins from every position that can be won, against any opponent."
        }
        MarkVerdict::Unrefuted => {
            "No answer was wrong. It is not a proof, since the answers may vary or the positions are a sample."
        }
        MarkVerdict::Refuted => "The bot runs, but some of its answers are wrong.",
        MarkVerdict::Broken => "The bot never gave a move.",
        MarkVerdict::Missing => "There is nothing to mark.",
    }
}

/// What a part's points are for.
pub fn explain(part: &MarkPart) -> String {
    let earned = share(Some(part.share));
    match part.name {
        "runs" => "It builds, starts and answers".into(),
        "legal" => format!("Its answers are legal and in time ({earned})"),
        "accuracy" => format!("In a won position, its move keeps the win ({earned})"),
        "held" => format!("From a won position, it beats every line of replies ({earned})"),
        _ => "No answer is wrong".into(),
    }
}

/// The titled blocks of a student's feedback, styled for a terminal.
pub fn sections(mark: &Mark) -> Vec<(String, String)> {
    let (mut sections, findings) = (Vec::new(), &mark.findings);
    if let Some(found) = &mark.counterexample {
        sections.push((
            format!("The smallest position that it gets wrong: {}", display_position(&found.heaps)),
            counterexample(found, true) + ASKED_ALONE,
        ));
    }
    let is_cause_shown = mark
        .counterexample
        .as_ref()
        .is_some_and(|found| found.played.is_none() || findings.first_forfeit.is_none());
    let cause = mark.cause.as_ref().filter(|_| !is_cause_shown).map(|cause| printable_lines(cause) + "\n");
    let stop = mark.stopped_early.then(|| {
        let asked = counted(findings.positions(), "position");
        format!("It timed out or crashed so often that it was asked about only {asked}.\nThe others count as wrong.\n")
    });
    let trouble: String = cause.into_iter().chain(stop).collect();
    let patterns =
        findings.patterns().into_iter().map(|found| format!("Pattern: {}", pattern(found))).collect();
    let game = mark.lost_game.as_ref().map(story::unnumbered).unwrap_or_default();
    let by_stones =
        if findings.wrong_in_won > 0 { accuracy_by_stones(&findings.by_stones) } else { String::new() };
    let others = [
        ("What went wrong", trouble),
        ("What its mistakes have in common", patterns),
        ("A shortest game that beats it", game),
        ("Accuracy by the stones left", by_stones),
    ];
    sections.extend(
        others.into_iter().filter(|(_, body)| !body.is_empty()).map(|(title, body)| (title.into(), body)),
    );
    sections
}

/// The `results.json` of a Gradescope autograder.
pub fn gradescope(book: &Gradebook, mark: &Mark) -> Value {
    let details: String =
        sections(mark).into_iter().map(|(title, body)| format!("\n{title}\n{}", unstyled(&body))).collect();
    let test = |part: &MarkPart| json!({ "name": part.name, "score": part.points, "max_score": part.out_of, "output": explain(part), "output_format": "text" });
    json!({
        "score": mark.mark,
        "output": format!("{}\n{}\n{details}", heading(book), verdict(mark)),
        "output_format": "text",
        "tests": mark.parts.iter().map(test).collect::<Vec<_>>(),
    })
}
