//! Plays a schedule on many threads, and records the games in order.

mod batch;
mod discipline;
mod recorder;
mod worker;

use std::sync::atomic::AtomicU64;

use anyhow::{Result, anyhow};
use discipline::Discipline;
use nim_engine::Board;
use parking_lot::Mutex;
pub use recorder::Recorder;
use recorder::Records;
use worker::{Outbox, Worker};

use crate::config::Config;
use crate::log::LineWriter;
use crate::parallel::Pipeline;
use crate::referee::Match;
use crate::roster::Roster;
use crate::schedule::Schedule;
use crate::schedule::seeds::GameKey;

pub struct Tournament<'a> {
    config: &'a Config<'a>,
    pub schedule: Schedule,
    pub roster: Roster,
    writer: LineWriter,
    discipline: Discipline,
}

/// What the threads of one call to [`Tournament::play`] share.
struct Floor<'a, 'p> {
    tournament: &'a Tournament<'a>,
    pipeline: &'a Pipeline<'p, Records>,
    /// The first place in the schedule that no worker has claimed.
    unclaimed: AtomicU64,
    outboxes: Vec<Outbox>,
    is_interrupted: &'a crate::parallel::Cancel,
}

impl<'a> Tournament<'a> {
    /// Builds the bots. Nothing is written yet.
    pub fn new(config: &'a Config<'a>, schedule: Schedule) -> Result<Tournament<'a>> {
        let (oracle, bots) = (&config.oracle, &config.bots);
        let entries = bots.iter().map(|bot| (bot.name.as_str(), bot.expect_perfect));
        Ok(Tournament {
            config,
            schedule,
            roster: Roster::new(bots, oracle, || config.starts.sample(config.seed, oracle), config.seed)?,
            writer: LineWriter::new(&config.run_id(), config.seed, oracle, entries),
            discipline: Discipline::new(bots),
        })
    }

    /// Plays the games that `recorder` does not have yet, until it stops the run or `is_interrupted` is
    /// raised. `progress` hears now and then how many games are recorded.
    pub fn play(
        &self,
        recorder: &mut Recorder<'_>,
        jobs: usize,
        is_interrupted: &crate::parallel::Cancel,
        progress: impl Fn(u64),
    ) -> Result<()> {
        let (first, jobs) = (recorder.tally.games, jobs.min(self.roster.pool.most_jobs()));
        tracing::debug!("playing {} games on {jobs} threads", self.schedule.games() - first);
        let mut consume = |records: &mut Records| recorder.record(records);
        let pipeline = Pipeline::new(first, jobs, &mut consume);
        let outboxes = (0..jobs).map(|_| Outbox(Mutex::default())).collect();
        let floor = Floor {
            tournament: self,
            pipeline: &pipeline,
            unclaimed: first.into(),
            outboxes,
            is_interrupted,
        };
        let tick = || {
            // A finished game reaches the log even while its worker is stuck on a long one.
            floor.outboxes.iter().for_each(|outbox| outbox.send(&pipeline));
            if is_interrupted.is_cancelled() {
                pipeline.abandon();
            }
            progress(pipeline.due());
        };
        pipeline.run(|job| Worker::new(&floor, job).work(), tick)
    }
}

/// Sets up scheduled games. It keeps the last start, which all pairings share.
struct Dealer<'a> {
    tournament: &'a Tournament<'a>,
    board: Board,
    /// The round and number of `start`.
    drawn: Option<(u64, u64)>,
    start: Vec<u64>,
}

impl<'a> Dealer<'a> {
    fn new(tournament: &'a Tournament<'a>) -> Self {
        Dealer {
            tournament,
            board: Board::new(tournament.config.oracle.clone()),
            drawn: None,
            start: Vec::new(),
        }
    }

    #[inline]
    fn deal(&mut self, place: u64, game: &mut Match) -> Result<()> {
        let Tournament { config, schedule, writer, .. } = self.tournament;
        let fixture = schedule.fixture(place);
        if self.drawn.replace((fixture.round, fixture.start)) != self.drawn {
            config.starts.get(config.seed, fixture.round, fixture.start, &mut self.board, &mut self.start);
        }
        let names = writer.seats(fixture.players).map(|seat| seat.name_hash);
        let key = GameKey::new(config.seed, fixture.round, fixture.start, names);
        game.begin(fixture, &self.start, key).map_err(|error| anyhow!("game {}: {error}", fixture.game))
    }
}
