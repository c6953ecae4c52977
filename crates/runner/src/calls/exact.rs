//! Scores a config's bots without playing a game.

use anyhow::{Context, Result};

use super::prove::checked_samples;
use crate::analysis::exact::{ExactMeeting, ExactScores, ExactStanding, Policy, score};
use crate::analysis::proof::{Examination, LONG_JOB_POSITIONS, Patience, Record};
use crate::analysis::space::{Graph, Region, Space};
use crate::config::{Config, Entrant};
use crate::error::{Classify, Error, ErrorKind};
use crate::limits::{GRAPH_POSITIONS, KEPT_ANSWERS};
use crate::parallel::{self, Control};
use crate::schedule::Shard;
use crate::text::{grouped, quoted};
use crate::tournament::{BrokenBot, PROGRAMS_AT_ONCE, Roster};

/// How often a bot whose answers vary is asked in each position, unless the caller says or memory is short.
const USUAL_SAMPLES: u64 = 32;

/// Each bot's chance of beating each other, and of beating its exploiter: what `runner exact` does.
///
/// ```
/// use nim_runner::{Bot, Config, Exact, engine::Play, strategy::Registry};
///
/// let bots = Config::builder(Play::Normal).bot(Bot::strategy("perfect")).bot(Bot::strategy("random"));
/// let scores = Exact::new(bots.start(&[2]).build(&Registry::builtin())?).run()?;
/// // Moving first, `random` takes both stones half of the time.
/// assert_eq!(scores.standings[1].score, Some(0.25));
/// # Ok::<(), nim_runner::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Exact {
    config: Config,
    seed: Option<u64>,
    samples: Option<u32>,
    control: Control,
}

/// What is known of one bot's play.
struct Player {
    policy: Policy,
    /// Present if the policy is an estimate.
    samples: Option<u32>,
    broken: Option<BrokenBot>,
}

impl Exact {
    /// The config's bots, over its starts.
    pub fn new(config: Config) -> Exact {
        Exact { config, seed: None, samples: None, control: Control::default() }
    }

    /// Overrides the config's seed.
    pub fn seed(self, seed: u64) -> Exact {
        Exact { seed: Some(seed), ..self }
    }

    /// Sets how often to ask, in each position, a bot that may vary and declares no distribution. The default is
    /// twice, and then 32 times if its answers do vary.
    pub fn samples(self, samples: u32) -> Exact {
        Exact { samples: Some(samples), ..self }
    }

    control_settings!();

    released_verb!(compute -> ExactScores);

    /// Finds each bot's policy, and sweeps the reachable positions. Progress is in bots.
    pub fn run(mut self) -> Result<ExactScores, Error> {
        self.config.choose_seed(self.seed)?;
        self.samples.map(checked_samples).transpose()?;
        let Exact { config, control, .. } = &self;
        let (starts, space) = self.explore()?;
        let varying = config.bots.iter().filter(|bot| bot.usual_samples() > 1).count() as u64;
        Record::check_size(space.len() * u64::from(self.samples.unwrap_or(0)) * varying)?;
        let graph = space.graph().expect("`explore` makes one");
        if space.len() >= LONG_JOB_POSITIONS {
            Examination::announce(space.len());
        }
        let study = |bot: &Entrant| self.study(bot, &space, graph);
        let players = parallel::map(&config.bots, control.jobs().max(PROGRAMS_AT_ONCE), control, study)
            .or_kind(ErrorKind::Bot)?;

        let schedule = config.schedule(Shard::WHOLE).ok();
        let pairings: Vec<[usize; 2]> = schedule
            .iter()
            .flat_map(|schedule| schedule.pairings())
            .map(|bots| bots.map(usize::from))
            .collect();
        let exploited = players.iter().map(|player| [&player.policy, &Policy::Exploiter]);
        let sweeps: Vec<_> =
            exploited.chain(pairings.iter().map(|bots| bots.map(|bot| &players[bot].policy))).collect();
        let sweep = |&policies: &[&Policy; 2]| Ok(score(graph, config.oracle.play(), &starts, policies));
        let scores = parallel::map(&sweeps, control.jobs(), &control.without_progress(), sweep)
            .or_kind(ErrorKind::Internal)?;
        let (against_best, scores) = scores.split_at(players.len());

        let mut rows = vec![Vec::new(); players.len()];
        for (&[a, b], &score) in pairings.iter().zip(scores) {
            let exact = players[a].samples.is_none() && players[b].samples.is_none();
            for (bot, opponent, score) in [(a, b, score), (b, a, 1.0 - score)] {
                let names = [bot, opponent].map(|bot| config.bots[bot].name.clone());
                rows[bot].push(ExactMeeting {
                    bot: names[0].clone(),
                    opponent: names[1].clone(),
                    score,
                    exact,
                });
            }
        }
        let standing = |(bot, row): (usize, &Vec<ExactMeeting>)| ExactStanding {
            bot: config.bots[bot].name.clone(),
            score: (!row.is_empty())
                .then(|| row.iter().map(|cell| cell.score).sum::<f64>() / row.len() as f64),
            against_best: against_best[bot],
            exact: players[bot].samples.is_none() && row.iter().all(|cell| cell.exact),
            samples: players[bot].samples,
        };
        let mut standings: Vec<_> = rows.iter().enumerate().map(standing).collect();
        standings.sort_by(|a, b| b.score.unwrap_or(0.0).total_cmp(&a.score.unwrap_or(0.0)));
        Ok(ExactScores {
            rules: config.oracle.rules().to_string(),
            play: config.oracle.play().as_str(),
            seed: config.seed,
            starts: starts.len() as u64,
            positions: graph.len(),
            standings,
            cross_table: rows.concat(),
            broken: players.into_iter().filter_map(|player| player.broken).collect(),
        })
    }

    /// The starts' numbers, and all that follows from them.
    fn explore(&self) -> Result<(Vec<u32>, Space), Error> {
        let Exact { config, control, .. } = self;
        let most = GRAPH_POSITIONS.min(KEPT_ANSWERS / 2 / config.bots.len() as u64);
        let refusal = |size| {
            Error::config(format!("this config has {size}: choose smaller starts, or play a tournament"))
        };
        let starts = config
            .all_starts(most)
            .ok_or_else(|| refusal(format!("more starts than the limit of {}", grouped(most))))?;
        let graph = Region::From(starts.clone()).graph(&config.oracle, most, control)?.map_err(refusal)?;
        Ok((starts.iter().map(|start| graph.locate(start).id).collect(), Space::Graph(graph)))
    }

    fn study(&self, bot: &Entrant, space: &Space, graph: &Graph) -> Result<Player> {
        let (config, mut control) = (&self.config, self.control.without_progress());
        let (oracle, seed, name) = (&config.oracle, config.seed, quoted(&bot.name));
        let roster =
            &Roster::new(std::slice::from_ref(bot), oracle, || config.sample_starts(), seed, &control)?;
        if let Some(strategy) = roster.strategy(0) {
            if let Some(policy) =
                Policy::declared(strategy, graph, oracle, &control).with_context(|| format!("bot {name}"))?
            {
                return Ok(Player { policy, samples: None, broken: None });
            }
        } else {
            roster.pool.mute_overload_warnings();
            control.jobs =
                Some((control.jobs() / config.bots.iter().filter(|bot| !bot.is_built_in()).count()).max(1));
        }

        let ask = |samples: u32| -> Result<_> {
            let mut record = Record::new(space, Some(samples))?;
            let examination = Examination {
                samples,
                patience: Patience::OF_A_MARK,
                ..Examination::new(space, oracle, bot, roster, seed)
            };
            let findings = examination.run(&mut record, &control)?;
            Ok((record.table.expect("it was asked for"), findings, samples))
        };
        let may_vary = bot.usual_samples() > 1;
        let (mut table, mut findings, mut samples) =
            ask(self.samples.filter(|_| may_vary).unwrap_or(bot.usual_samples()))?;
        // One answer in each position cannot show that a bot never varies.
        let varies = table.varies() || findings.has_drawn || may_vary && samples == 1;
        let affordable = USUAL_SAMPLES.min(KEPT_ANSWERS / space.len() / config.bots.len() as u64) as u32;
        if varies && !findings.has_given_up && self.samples.is_none() && affordable > samples {
            (table, findings, samples) = ask(affordable)?;
        }
        let broken = roster.broken.first().cloned();
        if let Some(forfeit) = findings.first_forfeit.filter(|_| broken.is_none()) {
            let stop = if findings.has_given_up {
                "\n  It failed so often that the larger positions were not asked, and count as forfeits."
            } else {
                ""
            };
            tracing::warn!("{name} forfeits ({}): {}{stop}", forfeit.fault.as_str(), forfeit.explained());
        }
        let is_estimate = broken.is_none() && (varies || findings.has_given_up);
        Ok(Player { policy: Policy::Asked(table), samples: is_estimate.then_some(samples), broken })
    }
}
