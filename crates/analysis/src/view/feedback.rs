//! One student's feedback. The terminal, the page and Gradescope all show these same words.

use nim_engine::{Grade, Layout, Oracle, Outcome, display_position};

use super::board::draw;
use super::proof::evidence;
use super::{BOLD, advice, styled, table, wording};
use crate::bands::Bands;
use crate::examination::{Counterexample, Method};
use crate::flaws::{Flaw, flaws};
use crate::marks::{Gradebook, Mark, MarkPart, MarkVerdict, Part};
use crate::story::Story;
use crate::text::{as_typed, counted, grouped, listed, percent, printable_lines, quoted, share};

const LISTED_WINNING_MOVES: usize = 4;

/// As text, a longer game is told only around the bot's first mistake.
const TOLD_MOVES: usize = 40;

pub struct Feedback<'a> {
    /// `51.81 out of 100.`
    pub mark: String,
    /// The one thing to mend, and how.
    pub headline: String,
    /// The rules, and the terms that the rest uses.
    pub rules: Vec<String>,
    pub sections: Vec<Section<'a>>,
}

pub struct Section<'a> {
    pub title: String,
    pub blocks: Vec<Block<'a>>,
}

pub enum Block<'a> {
    Paragraph(String),
    /// What a program printed, line for line.
    Printed(String),
    Position(&'a Counterexample),
    Game(&'a Story),
    /// Its first row is the headings.
    Table(Vec<Vec<String>>),
}

impl<'a> Feedback<'a> {
    pub fn new(book: &Gradebook, mark: &'a Mark) -> Feedback<'a> {
        let oracle = &book.oracle;
        let flaws = flaws(mark);
        let mut sections = Vec::from_iter(flaws.first().map(|first| evidence_of(first, mark)));
        sections.extend(mark.lost_game.as_ref().map(lost_game));
        for flaw in flaws.iter().skip(1) {
            let mut section = evidence_of(flaw, mark);
            section.blocks.insert(0, Block::Paragraph(diagnosis(flaw, oracle)));
            sections.push(Section { title: "Then mend this".into(), ..section });
        }
        if !mark.left_out.is_empty() {
            sections.push(left_out(mark));
        }
        sections.push(points(book, mark));
        if mark.findings.lapses.mistake.is_some() {
            sections.push(wrong_by_stones(&mark.findings.by_stones));
        }
        if !mark.files.is_empty() {
            sections.push(marked_files(mark));
        }
        let headline = match flaws.first() {
            Some(first) => diagnosis(first, oracle),
            None if mark.verdict == MarkVerdict::Proved => {
                "Your bot wins every game that can be won, against any opponent. There is nothing to mend."
                    .into()
            }
            None => {
                "Your bot gave no wrong answer, in all that it was asked. There is nothing to mend.".into()
            }
        };
        let mark = format!("{} out of {}.", mark.mark, mark.out_of);
        Feedback { mark, headline, rules: rules(oracle), sections }
    }

    /// Styled for a terminal.
    pub fn to_text(&self) -> String {
        let mut text =
            format!("{} {}\n\n{}\n", styled(BOLD, &self.mark), self.headline, self.rules.join("\n"));
        for section in &self.sections {
            text += &format!("\n{}\n", styled(BOLD, &section.title));
            text.extend(section.blocks.iter().map(Block::to_text));
        }
        text
    }
}

impl Block<'_> {
    pub fn to_text(&self) -> String {
        match self {
            Block::Paragraph(text) => format!("{text}\n"),
            Block::Printed(text) => text.lines().map(|line| format!("  | {line}\n")).collect(),
            Block::Position(found) => draw(found.layout, &found.heaps, found.legal_move(), 30),
            Block::Game(story) => told(story),
            Block::Table(rows) => table(rows.clone()),
        }
    }
}

fn diagnosis(flaw: &Flaw<'_>, oracle: &Oracle) -> String {
    format!("Your bot {}. {}", advice::summary(flaw.kind, oracle), advice::remedy(flaw.kind, oracle))
}

fn rules(oracle: &Oracle) -> Vec<String> {
    let rules = oracle.rules();
    let numbering = match rules.layout() {
        Layout::Stairs => "Stairs are numbered from 0.",
        Layout::HeapAndLimit => "A position is the stones that are left, and the most that may be taken.",
        _ => "Heaps are numbered from 0.",
    };
    vec![
        format!("The rules: {} {} {numbering}", rules.description(), wording::goal(rules, oracle.play())),
        "In a winning position, the player to move can win whatever the opponent does. Any other is a losing position.".into(),
    ]
}

/// What shows a flaw: a position and the bot's answer there, or else the error.
fn evidence_of<'a>(flaw: &Flaw<'a>, mark: &Mark) -> Section<'a> {
    let Some(found) = flaw.example else {
        let cause = printable_lines(mark.cause.as_deref().unwrap_or_default());
        let (first_line, printed) = cause.split_once('\n').unwrap_or((&cause, ""));
        let mut blocks = vec![Block::Paragraph(format!("The cause: {first_line}"))];
        if !printed.is_empty() {
            let lines: Vec<_> =
                printed.lines().map(|line| line.strip_prefix("  | ").unwrap_or(line.trim_start())).collect();
            blocks.push(Block::Printed(lines.join("\n")));
        }
        return Section { title: "What went wrong".into(), blocks };
    };
    let position = display_position(&found.heaps);
    let outlook = if found.winning_moves.is_empty() { "losing" } else { "winning" };
    let mut lead = format!("Your bot is to move at {position}, a {outlook} position.");
    if let Some(last) = found.last
        && mark.method != Some(Method::Positions)
    {
        lead += &format!(" The opponent's last move was `{}`.", as_typed(last));
    }
    let mut blocks = vec![Block::Paragraph(lead), Block::Position(found)];
    if let Some(played) = found.legal_move() {
        let played = played.in_words(found.layout, &found.heaps);
        let hollow =
            if found.played.is_some_and(|chosen| chosen.take() > 0) { " (the hollow stones)" } else { "" };
        blocks.push(Block::Paragraph(format!(
            "It plays: {played}{hollow}. That leaves the opponent a winning position."
        )));
    }
    if let Some(forfeit) = &found.forfeit {
        blocks.push(Block::Paragraph(format!(
            "{} That loses the game at once.",
            wording::sentence(&forfeit.detail)
        )));
        if !forfeit.stderr.is_empty() {
            blocks.push(Block::Printed(printable_lines(&forfeit.stderr)));
        }
    }
    blocks.extend(winning_moves(found).map(Block::Paragraph));
    Section { title: "The smallest position that shows it".into(), blocks }
}

fn winning_moves(found: &Counterexample) -> Option<String> {
    let first_few = found.winning_moves.iter().take(LISTED_WINNING_MOVES);
    let mut moves: Vec<_> = first_few.map(|option| option.in_words(found.layout, &found.heaps)).collect();
    if found.winning_moves.len() > moves.len() {
        moves.push("and more".into());
    }
    let subject = match moves.len() {
        0 => return None,
        1 => "This",
        _ => "These",
    };
    Some(format!("{subject} would have won: {}.", moves.join("; ")))
}

fn lost_game(story: &Story) -> Section<'_> {
    let game = story.game();
    let seat = if game.start_outcome() == Outcome::N { "first" } else { "second" };
    let start = display_position(game.start());
    let lead = format!("From {start} your bot moves {seat}, and could win against any opponent.");
    Section {
        title: "A game that beats your bot".into(),
        blocks: vec![Block::Paragraph(lead), Block::Game(story)],
    }
}

/// A line for each move.
fn told(story: &Story) -> String {
    let length = story.game().moves().len();
    let first_mistake = story.mistakes().next().unwrap_or(length);
    let end = length.min(first_mistake.max(TOLD_MOVES / 2) + TOLD_MOVES / 2);
    let first = if length > TOLD_MOVES { end - TOLD_MOVES } else { 0 };
    let mut cursor = story.cursor();
    let mut text = String::new();
    for index in first..end {
        let step = cursor.step(index);
        let Some((played, grade)) = step.played else { break };
        let heaps = step.solution.heaps();
        let words = played.in_words(story.game().board().rules().layout(), heaps);
        let verdict = match grade {
            Grade::Winning => "Keeps the win.",
            Grade::Mistake => "Mistake.",
            Grade::Hopeless => "No move wins here.",
        };
        let mover = story.players()[index % 2];
        text +=
            &format!("  {}. At {}, {mover} plays: {words}. {verdict}\n", index + 1, display_position(heaps));
    }
    if end < length {
        text += &format!("  (It goes on for {}.)\n", counted((length - end) as u64, "move"));
    }
    format!("{text}{}\n", wording::sentence(&wording::ending(story)))
}

fn marked_files<'a>(mark: &Mark) -> Section<'a> {
    let files = listed(mark.files.keys().map(quoted), "and");
    let lines = [files].into_iter().chain(mark.notes.iter().cloned());
    Section {
        title: "The files that were marked".into(),
        blocks: lines.map(|line| Block::Paragraph(line + ".")).collect(),
    }
}

fn left_out<'a>(mark: &Mark) -> Section<'a> {
    let lead = Block::Paragraph(
        "These parts of your code could not be run, so your bot was marked without them.".into(),
    );
    Section {
        title: "What was left out".into(),
        blocks: vec![lead, Block::Printed(mark.left_out.join("\n"))],
    }
}

/// What a part's points are for.
pub fn explain(part: &MarkPart) -> String {
    let earned = share(Some(part.share));
    match part.part {
        Part::Runs => "It starts, and gives a move".into(),
        Part::Legal => format!("Its answers are legal and in time ({earned})"),
        Part::Accuracy => format!("In a winning position, its move keeps the win ({earned})"),
        Part::Held => format!("From a winning position, it goes on to win ({earned})"),
        Part::Proved => "No answer is wrong".into(),
    }
}

fn points<'a>(book: &Gradebook, mark: &Mark) -> Section<'a> {
    let mut rows = vec![["Part", "Points", "Out of"].map(String::from).to_vec()];
    for part in &mark.parts {
        rows.push(vec![explain(part), part.points.to_string(), part.out_of.to_string()]);
    }
    let mut blocks = vec![Block::Table(rows)];
    let mut add = |text: String| blocks.push(Block::Paragraph(text));
    if let Some(basis) = &mark.evidence {
        add(evidence(basis));
        if book.sampled {
            add(format!(
                "The game has too many positions to ask them all, so every bot got the same {}.",
                grouped(book.positions)
            ));
        }
    }
    if mark.stopped_early {
        let asked = counted(mark.findings.positions(), "position");
        add(format!(
            "Your bot failed so often, or was so slow, that it was asked about only {asked}. The others count as wrong."
        ));
    }
    Section { title: "Your points".into(), blocks }
}

fn wrong_by_stones<'a>(bands: &Bands) -> Section<'a> {
    let mut rows = vec![["Stones left", "Answers", "Wrong", "Right"].map(String::from).to_vec()];
    for band in bands.coarsened(bands.most_stones(), 10) {
        let mut stones = band.stones_from.to_string();
        if band.stones_to > band.stones_from {
            stones += &format!(" to {}", band.stones_to);
        }
        let wrong = band.answers - band.right_answers;
        rows.push(vec![
            stones,
            grouped(band.answers),
            grouped(wrong),
            percent(band.right_answers, band.answers),
        ]);
    }
    Section { title: "Its answers in winning positions".into(), blocks: vec![Block::Table(rows)] }
}
