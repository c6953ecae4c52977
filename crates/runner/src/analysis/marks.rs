//! A class's marks, as their caller sees them.

use serde::Serialize;

use super::proof::{Counterexample, Findings};
use super::story::Story;
use crate::config::{ClassList, Rubric};

/// The result of [`Grading`](crate::Grading).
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
    #[serde(skip)]
    pub(crate) class_list: ClassList,
}

/// What became of a submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MarkVerdict {
    /// It wins from every N position.
    Proved,
    /// No answer was wrong, but they may vary or the positions are a sample.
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
    /// The share of N positions that it holds against every line of replies. A sample cannot tell.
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
}

impl MarkVerdict {
    /// As in the JSON.
    pub(crate) fn as_str(self) -> &'static str {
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
    pub(super) fn new(bot: &str, verdict: MarkVerdict, cause: Option<String>) -> Mark {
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
            findings: Findings::default(),
            lost_game: None,
        }
    }

    /// A sample cannot show what a bot holds, so it leaves that part out.
    pub(super) fn with_points(self, rubric: &Rubric, is_sample: bool) -> Mark {
        let has_no_wrong_answer = matches!(self.verdict, MarkVerdict::Proved | MarkVerdict::Unrefuted);
        let parts = [
            ("runs", self.legal.map(|_| 1.0), rubric.runs),
            ("legal", self.legal, rubric.legal),
            ("accuracy", self.accuracy, rubric.accuracy),
            ("held", self.held, if is_sample { 0.0 } else { rubric.held }),
            ("proved", Some(has_no_wrong_answer.into()), rubric.proved),
        ];
        let part = |(name, share, out_of): (_, Option<f64>, f64)| {
            let share = share.unwrap_or(0.0);
            // The small addition keeps a product that is a whole number of hundredths from falling just below it.
            let points = if share == 1.0 { out_of } else { (share * out_of * 100.0 + 1e-9).floor() / 100.0 };
            MarkPart { name, share, points, out_of }
        };
        let parts: Vec<MarkPart> = parts.into_iter().filter(|&(.., out_of)| out_of > 0.0).map(part).collect();
        let sum = |of: fn(&MarkPart) -> f64| (parts.iter().map(of).sum::<f64>() * 1e6).round() / 1e6 + 0.0;
        Mark { mark: sum(|part| part.points), out_of: sum(|part| part.out_of), parts, ..self }
    }
}
