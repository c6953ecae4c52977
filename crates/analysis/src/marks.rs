//! A class's marks, as their caller sees them.

use std::collections::BTreeMap;

use nim_engine::Oracle;
use serde::Serialize;

use crate::examination::{Counterexample, Evidence, Findings, Method};
use crate::reading::Reading;
use crate::story::Story;

/// The points for each part of a mark, and how much is asked for it.
#[derive(Clone, Copy, Debug)]
pub struct Rubric {
    pub runs: f64,
    pub legal: f64,
    pub accuracy: f64,
    pub held: f64,
    pub proved: f64,
    /// The most positions that are all asked about.
    pub positions: u64,
    /// How often each is asked, if the config says.
    pub samples: Option<u32>,
}

impl Default for Rubric {
    fn default() -> Rubric {
        Rubric {
            runs: 10.0,
            legal: 20.0,
            accuracy: 30.0,
            held: 20.0,
            proved: 20.0,
            positions: 1_000_000,
            samples: None,
        }
    }
}

/// The result of `Grading`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Gradebook {
    /// The rules, as a log spells them.
    pub rules: String,
    /// `normal` or `misere`.
    pub play: &'static str,
    /// The seed of the random starts, the sample and the requests.
    pub seed: u64,
    /// How many positions every bot was to be asked about.
    pub positions: u64,
    /// Whether those are a sample of what follows from the starts.
    pub sampled: bool,
    /// Those of the roster in its order, and then any others in the config's.
    pub grades: Vec<Mark>,
    /// The folder that the files were written in.
    pub out: Option<String>,
    #[doc(hidden)]
    #[serde(skip)]
    pub oracle: Oracle,
}

/// What became of a submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MarkVerdict {
    /// It cannot lose from a winning seat.
    Proved,
    /// No answer was wrong, but it plays by chance, or not all that it can meet was asked.
    Unrefuted,
    /// Some answer was wrong.
    Refuted,
    /// It could not be built or started, or never gave a move.
    Broken,
    /// There is no submission, or it is empty.
    Missing,
}

/// One row of a [`Gradebook`]. A share is absent if the bot gave no move.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Mark {
    /// Its name.
    pub bot: String,
    /// The sum of its parts' points.
    pub mark: f64,
    /// The most that it could have had.
    pub out_of: f64,
    /// What became of it.
    pub verdict: MarkVerdict,
    /// The share of its answers that were legal moves in time.
    pub legal: Option<f64>,
    /// The share of its answers in N positions that were moves to P.
    pub accuracy: Option<f64>,
    /// The share of N positions from which it wins whatever its opponent plays, if enough was asked to tell.
    pub held: Option<f64>,
    /// The smallest position in which it is wrong.
    pub counterexample: Option<Counterexample>,
    /// Why it is broken or missing, or else the first answer that never came, with any traceback, or else an
    /// illegal move in its counterexample.
    pub cause: Option<String>,
    /// Whether it failed so often that some positions were not asked. Those count as wrong.
    pub stopped_early: bool,
    /// How the mark is made up.
    pub parts: Vec<MarkPart>,
    /// What it was asked about, if it could be started.
    pub method: Option<Method>,
    /// How many whole games it played.
    pub games: u64,
    /// The parts of a Python bot's code that could not be run, each with its place and the reason.
    pub left_out: Vec<String>,
    /// The reasons for the teacher to look at this one.
    pub review: Vec<String>,
    /// Its mark if its moves are read another way, such as with heaps numbered from 1, where that is clearly higher.
    pub would_mark: Option<f64>,
    /// The bots whose code is the same but for comments and spacing.
    pub same_as: Vec<String>,
    /// Whether the download says that it was late.
    pub late: bool,
    /// The SHA-256 of each file that was marked, by name.
    pub files: BTreeMap<String, String>,
    /// Which of its files was taken for the one that was asked for, and which were left out.
    pub notes: Vec<String>,
    /// The one that gives `would_mark`.
    #[serde(skip)]
    pub(crate) reading: Option<Reading>,
    #[serde(skip)]
    pub(crate) evidence: Option<Evidence>,
    #[serde(skip)]
    pub(crate) findings: Findings,
    #[serde(skip)]
    pub(crate) lost_game: Option<Story>,
}

/// A part of a [`Mark`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MarkPart {
    /// Its key in `[grade]`.
    pub name: &'static str,
    /// The share of it that was earned.
    pub share: f64,
    /// Its points, rounded down to hundredths unless they are full.
    pub points: f64,
    /// Its full points.
    pub out_of: f64,
    #[serde(skip)]
    pub(crate) part: Part,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Part {
    Runs,
    Legal,
    Accuracy,
    Held,
    Proved,
}

impl MarkPart {
    fn new(part: Part, share: f64, out_of: f64) -> MarkPart {
        let name = match part {
            Part::Runs => "runs",
            Part::Legal => "legal",
            Part::Accuracy => "accuracy",
            Part::Held => "held",
            Part::Proved => "proved",
        };
        // The small addition keeps a product that is a whole number of hundredths from falling just below it.
        let points = if share == 1.0 { out_of } else { (share * out_of * 100.0 + 1e-9).floor() / 100.0 };
        MarkPart { name, share, points, out_of, part }
    }
}

impl MarkVerdict {
    /// As in the JSON.
    #[doc(hidden)]
    pub fn as_str(self) -> &'static str {
        match self {
            MarkVerdict::Proved => "proved",
            MarkVerdict::Unrefuted => "unrefuted",
            MarkVerdict::Refuted => "refuted",
            MarkVerdict::Broken => "broken",
            MarkVerdict::Missing => "missing",
        }
    }
}

impl Mark {
    /// A mark that has no points yet.
    pub(crate) fn new(bot: &str, verdict: MarkVerdict, cause: Option<String>) -> Mark {
        Mark {
            bot: bot.into(),
            mark: 0.0,
            out_of: 0.0,
            verdict,
            legal: None,
            accuracy: None,
            held: None,
            counterexample: None,
            cause,
            stopped_early: false,
            parts: Vec::new(),
            method: None,
            games: 0,
            left_out: Vec::new(),
            review: Vec::new(),
            would_mark: None,
            same_as: Vec::new(),
            late: false,
            files: BTreeMap::new(),
            notes: Vec::new(),
            reading: None,
            evidence: None,
            findings: Findings::default(),
            lost_game: None,
        }
    }

    /// `held` is the share that this part's points go by. Without one the part is left out.
    pub(crate) fn with_points(self, rubric: &Rubric, held: Option<f64>) -> Mark {
        let has_no_wrong_answer = matches!(self.verdict, MarkVerdict::Proved | MarkVerdict::Unrefuted);
        let mut parts = vec![
            MarkPart::new(Part::Runs, self.legal.is_some().into(), rubric.runs),
            MarkPart::new(Part::Legal, self.legal.unwrap_or(0.0), rubric.legal),
            MarkPart::new(Part::Accuracy, self.accuracy.unwrap_or(0.0), rubric.accuracy),
        ];
        parts.extend(held.map(|share| MarkPart::new(Part::Held, share, rubric.held)));
        parts.push(MarkPart::new(Part::Proved, has_no_wrong_answer.into(), rubric.proved));
        parts.retain(|part| part.out_of > 0.0);
        // Rounding removes the error of adding hundredths, and the added zero the sign of an empty sum.
        let sum = |of: fn(&MarkPart) -> f64| (parts.iter().map(of).sum::<f64>() * 1e6).round() / 1e6 + 0.0;
        Mark { mark: sum(|part| part.points), out_of: sum(|part| part.out_of), parts, ..self }
    }
}
