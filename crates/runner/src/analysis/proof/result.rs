//! What a proof found, as its caller sees it.

use nim_engine::Layout;
use serde::Serialize;

use super::answers::Record;
use super::examination::Examination;
use super::findings::{Counterexample, Findings, Pattern};
use super::refutation::{Refutations, StartResult};
use crate::analysis::space::{Region, Space};
use crate::analysis::story::Story;
use crate::stats::Band;

/// The result of [`Prove`](crate::Prove). A bot is refuted if there is a `counterexample`. With neither that nor
/// `proved`, every answer was right, but it is a sample or the bot is not deterministic, so that proves nothing.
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
    /// The most heaps that a start of the space has.
    pub heaps: u64,
    /// The largest heap.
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
    /// How many positions the whole space has, unless it was sampled.
    pub space: Option<u64>,
    /// The smallest position in which it is wrong.
    pub counterexample: Option<Counterexample>,
    /// What its mistakes have in common, in words.
    pub patterns: Vec<&'static str>,
    /// Whether it gave two different answers in some N position.
    pub answers_vary: bool,
    /// Whether it was seen to draw random numbers in some N position.
    pub draws_random_numbers: bool,
    /// Whether the test gave up after too many timeouts, crashes or bad replies.
    pub stopped_early: bool,
    /// Its answers by the number of stones.
    pub by_stones: Vec<Band>,
    /// Those of `positions` from which it wins against every line of replies. A sample cannot tell.
    pub held: Option<u64>,
    /// How it fares from each start that was given.
    pub starts: Vec<StartResult>,
    /// Whether the positions are a sample of the space.
    pub sampled: bool,
    /// For a sample, the lower end of a 95% interval for the accuracy.
    pub accuracy_low: Option<f64>,
    /// The upper end.
    pub accuracy_high: Option<f64>,
    /// The end of its standard error at the first answer that never came.
    pub stderr: Option<String>,
    /// The shortest of the games that beat it.
    #[serde(skip)]
    pub(crate) lost_game: Option<Story>,
    #[serde(skip)]
    pub(crate) is_uniform: bool,
    /// How many positions there were to ask about, those without a move included.
    #[serde(skip)]
    pub(crate) listed: u64,
    #[serde(skip)]
    pub(crate) leaves_its_cube: bool,
    #[serde(skip)]
    pub(crate) layout: Layout,
    #[serde(skip)]
    pub(crate) findings: Findings,
}

impl Proof {
    pub(crate) fn new(
        bot: &str,
        examination: &Examination<'_>,
        region: &Region,
        findings: Findings,
        record: &Record,
    ) -> Proof {
        let Examination { oracle, samples, space, .. } = *examination;
        let (bounds, sampled, is_complete) = (region.bounds(), space.is_sample(), !findings.has_given_up);
        let starts: Vec<StartResult> = match (region, space, &record.table) {
            (Region::From(starts), Space::Graph(graph), Some(table)) => {
                let refutations = Refutations::new(graph, table, oracle);
                starts.iter().map(|start| refutations.of(start, is_complete)).collect()
            }
            (Region::From(starts), ..) => {
                let outcome = |start| space.locate(start).outcome(oracle.play()).as_str();
                starts
                    .iter()
                    .map(|start| StartResult {
                        heaps: start.clone(),
                        outcome: outcome(start),
                        holds: None,
                        refutation: None,
                    })
                    .collect()
            }
            (Region::Cube(_), ..) => Vec::new(),
        };
        let lost_games = starts.iter().filter_map(|start| Some((&start.heaps, start.refutation.as_ref()?)));
        let shortest = lost_games.min_by_key(|(_, moves)| moves.len());
        let accuracy = findings.accuracy.share().filter(|_| is_complete);
        let interval = findings.accuracy.interval(findings.won_positions).filter(|_| sampled && is_complete);
        Proof {
            held: (is_complete && !sampled).then_some(record.held),
            lost_game: shortest.map(|(start, moves)| Story::of_refutation(oracle, bot, start, moves)),
            starts,
            sampled,
            accuracy_low: interval.map(|[low, _]| low),
            accuracy_high: interval.map(|[_, high]| high),
            stderr: findings
                .first_forfeit
                .as_ref()
                .map(|forfeit| forfeit.stderr.clone())
                .filter(|text| !text.is_empty()),
            is_uniform: !matches!(space, Space::Sample(sample) if !sample.is_uniform),
            listed: space.len(),
            proved: findings.is_proved() && !sampled,
            bot: bot.into(),
            rules: oracle.rules().to_string(),
            play: oracle.play().as_str(),
            heaps: bounds.heaps as u64,
            size: bounds.size,
            samples,
            positions: findings.won_positions,
            p_positions: findings.lost_positions,
            mistakes: findings.wrong_in_won,
            accuracy,
            answers: findings.accuracy.answers,
            right_answers: findings.accuracy.right(),
            space: (!sampled).then(|| space.len()),
            counterexample: findings.counterexample.clone(),
            patterns: findings.patterns().into_iter().map(Pattern::name).collect(),
            answers_vary: findings.variation.is_some(),
            draws_random_numbers: findings.random_draw.is_some(),
            stopped_early: !is_complete,
            by_stones: findings.by_stones.iter().collect(),
            leaves_its_cube: oracle.rules().splits()
                || matches!(oracle.rules().layout(), Layout::Stairs | Layout::HeapAndLimit),
            layout: oracle.rules().layout(),
            findings,
        }
    }
}
