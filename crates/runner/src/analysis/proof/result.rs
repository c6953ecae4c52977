//! What a proof found, as its caller sees it.

use serde::Serialize;

use super::examination::Examination;
use super::findings::{Counterexample, Findings, Pattern};
use super::space::Extent;
use crate::stats::Band;

/// The result of [`Prove`](crate::Prove). A bot is refuted if there is a `counterexample`. With neither that nor
/// `proved`, every answer was right, but the bot is not deterministic, so that proves nothing.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Proof {
    /// Whether the bot wins from every N position of the space.
    pub proved: bool,
    /// The bot's name.
    pub bot: String,
    /// The rules, as a log spells them.
    pub rules: String,
    /// `normal` or `misere`.
    pub play: &'static str,
    /// How many heaps the space has.
    pub heaps: u64,
    /// The largest size of each.
    pub size: u64,
    /// How often the bot was asked in each position.
    pub samples: u32,
    /// The N positions that it was asked about.
    pub positions: u64,
    /// The P positions that it was asked about.
    pub p_positions: u64,
    /// The N positions in which some answer was wrong.
    pub mistakes: u64,
    /// The share of `answers` that were right, unless there were none or the test stopped early.
    pub accuracy: Option<f64>,
    /// Its answers in N positions, over all samples.
    pub answers: u64,
    /// Those of them that were moves to P.
    pub right_answers: u64,
    /// How many positions the whole space has.
    pub space: u64,
    /// The smallest position in which it is wrong.
    pub counterexample: Option<Counterexample>,
    /// What its mistakes have in common, in words.
    pub patterns: Vec<&'static str>,
    /// Whether it gave two different answers in some N position.
    pub answers_vary: bool,
    /// Whether a strategy drew random numbers in some N position.
    pub draws_random_numbers: bool,
    /// Whether the test gave up after too many timeouts, crashes or bad replies.
    pub stopped_early: bool,
    /// Its answers by the number of stones.
    pub by_stones: Vec<Band>,
    #[serde(skip)]
    pub(crate) splits: bool,
    #[serde(skip)]
    pub(crate) findings: Findings,
}

impl Proof {
    pub(crate) fn new(
        bot: &str,
        examination: &Examination<'_>,
        extent: &Extent,
        findings: Findings,
    ) -> Proof {
        let Examination { oracle, samples, space, .. } = *examination;
        Proof {
            proved: findings.is_proved(),
            bot: bot.into(),
            rules: oracle.rules().to_string(),
            play: oracle.play().as_str(),
            heaps: extent.heaps as u64,
            size: extent.size,
            samples,
            positions: findings.won_positions,
            p_positions: findings.lost_positions,
            mistakes: findings.wrong_in_won,
            accuracy: findings.accuracy.share().filter(|_| !findings.has_given_up()),
            answers: findings.accuracy.answers,
            right_answers: findings.accuracy.right(),
            space: space.len(),
            counterexample: findings.counterexample.clone(),
            patterns: findings.patterns().into_iter().map(Pattern::name).collect(),
            answers_vary: findings.variation.is_some(),
            draws_random_numbers: findings.random_draw.is_some(),
            stopped_early: findings.has_given_up(),
            by_stones: findings.by_stones.iter().collect(),
            splits: oracle.rules().splits(),
            findings,
        }
    }
}
