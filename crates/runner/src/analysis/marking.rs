//! Marks submissions, by asking each about the same positions.

use anyhow::Result;
use nim_engine::Outcome;

use super::marks::{Mark, MarkVerdict};
use super::proof::{Examination, Patience, Record, Refutations};
use super::space::{Region, Sampling, Space};
use super::story::Story;
use crate::config::{Config, Entrant};
use crate::error::Error;
use crate::external::Program;
use crate::limits::GRAPH_POSITIONS;
use crate::parallel::Control;
use crate::tournament::Roster;

/// Enough to know an accuracy to within a point, 19 times in 20.
const MARKED_SAMPLE: u64 = 10_000;

pub struct Marker<'a> {
    config: &'a Config,
    starts: Vec<Vec<u64>>,
    pub space: Space,
    /// Those with a move.
    pub positions: u64,
    /// Those of them that are N.
    won_positions: u64,
}

impl<'a> Marker<'a> {
    pub fn new(config: &'a Config, control: &Control) -> Result<Marker<'a>, Error> {
        let (oracle, most, all_starts) =
            (&config.oracle, config.rubric.positions, config.all_starts(GRAPH_POSITIONS));
        let has_all_starts = all_starts.is_some();
        let starts = all_starts.unwrap_or_else(|| config.sample_starts());
        let region = Region::From(starts.clone());
        let graph = if has_all_starts { region.graph(oracle, most, control)?.ok() } else { None };
        let sampling = Sampling { count: most.min(MARKED_SAMPLE), seed: config.seed, outcome: None };
        let space = match graph {
            Some(graph) => Space::Graph(graph),
            None => Space::Sample(region.sample(oracle, sampling, control)?),
        };
        let (mut heaps, mut positions, mut won_positions) = (Vec::new(), 0, 0);
        for place in 0..space.len() {
            space.advance(place, &mut heaps);
            if oracle.rules().has_move(&heaps) {
                positions += 1;
                won_positions += u64::from(space.locate(&heaps).outcome(oracle.play()) == Outcome::N);
            }
        }
        Ok(Marker { config, starts, space, positions, won_positions })
    }

    /// The mark of a student who has no submission.
    pub fn absent(&self, name: &str, cause: String) -> Mark {
        Mark::new(name, MarkVerdict::Missing, Some(cause))
            .with_points(&self.config.rubric, self.space.is_sample())
    }

    pub fn mark(&self, bot: &Entrant, control: &Control) -> Result<Mark> {
        match bot.program().and_then(Program::absence) {
            Some(cause) => Ok(self.absent(&bot.name, cause)),
            None => Ok(self.examine(bot, control)?.with_points(&self.config.rubric, self.space.is_sample())),
        }
    }

    fn examine(&self, bot: &Entrant, control: &Control) -> Result<Mark> {
        let (Marker { space, config, .. }, oracle) = (self, &self.config.oracle);
        // One process, so that a bot that keeps state gets the same mark on any machine.
        let control = &Control { jobs: Some(1), ..control.without_progress() };
        let roster =
            Roster::with_broken(std::slice::from_ref(bot), |_| true, oracle, Vec::new, config.seed, control)?;
        if let Some(broken) = roster.broken.first() {
            return Ok(Mark::new(&bot.name, MarkVerdict::Broken, Some(format!("it {}", broken.cause))));
        }
        roster.pool.mute_overload_warnings();

        // N positions come first and by themselves, since many bots hang or crash only when they cannot win.
        let examination = Examination {
            patience: Patience::OF_A_MARK,
            ..Examination::new(space, oracle, bot, &roster, config.seed)
        };
        let mut record = Record::new(space, space.graph().map(|_| examination.samples))?;
        let mut ask =
            |outcome| Examination { outcome: Some(outcome), ..examination }.run(&mut record, control);
        let mut findings = ask(Outcome::N)?;
        if findings.has_answered || !findings.has_given_up {
            findings.merge(&mut ask(Outcome::P)?);
        }
        let illegal =
            findings.counterexample.as_ref().and_then(|found| Some(found.forfeit.clone()?.at(&found.heaps)));
        let cause = findings.first_forfeit.clone().or(illegal).map(|forfeit| forfeit.explained());
        if !findings.has_answered {
            return Ok(Mark::new(&bot.name, MarkVerdict::Broken, cause));
        }

        let verdict = match findings.counterexample {
            Some(_) => MarkVerdict::Refuted,
            None if findings.is_proved() && !space.is_sample() => MarkVerdict::Proved,
            None => MarkVerdict::Unrefuted,
        };
        let share = |part: u64, whole: u64| Some(if whole == 0 { 1.0 } else { part as f64 / whole as f64 });
        let samples = u64::from(examination.samples);
        Ok(Mark {
            legal: share(findings.legal_answers, samples * self.positions),
            accuracy: share(findings.accuracy.right(), samples * self.won_positions),
            held: share(record.held, self.won_positions).filter(|_| !space.is_sample()),
            counterexample: findings.counterexample.clone(),
            stopped_early: findings.positions() < self.positions,
            lost_game: (record.held < self.won_positions)
                .then(|| self.shortest_lost_game(bot, &record))
                .flatten(),
            findings,
            ..Mark::new(&bot.name, verdict, cause)
        })
    }

    fn shortest_lost_game(&self, bot: &Entrant, record: &Record) -> Option<Story> {
        let refutations = Refutations::new(self.space.graph()?, record.table.as_ref()?, &self.config.oracle);
        let (_, start) =
            self.starts.iter().filter_map(|start| Some((refutations.length(start)?, start))).min()?;
        let moves = refutations.of(start, true).refutation?;
        Some(Story::of_refutation(&self.config.oracle, &bot.name, start, &moves))
    }
}
