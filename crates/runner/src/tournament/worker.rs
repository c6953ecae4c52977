//! One thread's share of a tournament: it claims a chunk of games, plays them, and hands them in.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::Result;
use parking_lot::Mutex;

use super::batch::Batcher;
use super::discipline::disqualification;
use super::recorder::Records;
use super::{Dealer, Floor};
use crate::external::Lease;
use crate::parallel::Pace;
use crate::parallel::Pipeline;
use crate::referee::Match;
use crate::schedule::pairing;

/// Chunks grow until they take about this long, so that slow games spread over the threads one by one.
const CHUNK_TIME: Duration = Duration::from_millis(10);

/// The lines of this many short games stay in the core's cache until they are written.
const CHUNK_GAMES: u64 = 1_024;

/// A chunk sized for short games may turn out to hold long ones, which must not pile up.
const UNCHECKED_MOVES: usize = 100_000;

/// A worker's finished games, and the place of the first. It has a cache line to itself.
#[repr(align(128))]
pub(super) struct Outbox(pub Mutex<(u64, Records)>);

impl Outbox {
    pub fn send(&self, pipeline: &Pipeline<'_, Records>) {
        let (first, records) = std::mem::take(&mut *self.0.lock());
        let spare = pipeline.hand_in(first..first + records.count(), records);
        let mut waiting = self.0.lock();
        if waiting.1.count() == 0 {
            waiting.1 = spare;
        }
    }
}

pub(super) struct Worker<'a, 'p> {
    pub floor: &'a Floor<'a, 'p>,
    pub dealer: Dealer<'a>,
    outbox: &'a Outbox,
}

/// The leases of a game's two bots, the lower bot's first. A built-in bot has none.
pub(super) type Leases<'a> = [Option<Lease<'a>>; 2];

impl<'a, 'p> Worker<'a, 'p> {
    pub fn new(floor: &'a Floor<'a, 'p>, job: usize) -> Self {
        Worker { floor, dealer: Dealer::new(floor.tournament), outbox: &floor.outboxes[job] }
    }

    pub fn work(mut self) -> Result<()> {
        let tournament = self.floor.tournament;
        let mut batcher = Batcher::for_tournament(tournament, self.floor.outboxes.len());
        let mut pace = batcher.as_ref().map_or(Pace::new(1..=CHUNK_GAMES, CHUNK_TIME), Batcher::pace);
        let mut game = Match::new(&tournament.config.oracle);
        while let Some(chunk) = self.claim(pace.size()) {
            let began = Instant::now();
            match &mut batcher {
                Some(batcher) => batcher.play(&mut self, chunk)?,
                None => self.play_one_by_one(chunk, &mut game)?,
            }
            pace.record(
                batcher.as_mut().map_or(began.elapsed(), |batcher| batcher.cost.of_games(began.elapsed())),
            );
            self.outbox.send(self.floor.pipeline);
        }
        Ok(())
    }

    fn claim(&self, size: u64) -> Option<Range<u64>> {
        if !self.floor.pipeline.wait_for_room() || self.should_stop() {
            return None;
        }
        let (first, games) =
            (self.floor.unclaimed.fetch_add(size, Relaxed), self.floor.tournament.schedule.games());
        (first < games).then(|| first..games.min(first + size))
    }

    #[inline]
    pub fn should_stop(&self) -> bool {
        self.floor.is_interrupted.is_cancelled() || self.floor.pipeline.is_stopped()
    }

    fn play_one_by_one(&mut self, chunk: Range<u64>, game: &mut Match) -> Result<()> {
        let mut moves = 0;
        for place in chunk {
            if moves > UNCHECKED_MOVES {
                self.outbox.send(self.floor.pipeline);
                self.floor.pipeline.wait_for_room_or_turn(place);
                moves = 0;
            }
            self.dealer.deal(place, game)?;
            if !self.finish(place, game)? {
                break;
            }
            moves += game.game().moves().len() + game.game().start().len();
        }
        Ok(())
    }

    /// Plays a game to its end and hands it in. Returns false if the run stopped first.
    #[inline]
    pub fn finish(&self, place: u64, game: &mut Match) -> Result<bool> {
        self.play_built_in_turns(game);
        if !game.is_finished() {
            self.play_with_programs(game)?;
        }
        if game.is_finished() {
            self.hand_in(place, game);
        }
        Ok(game.is_finished())
    }

    /// Plays until the game ends, a program is to move, or the run stops.
    #[inline]
    pub fn play_built_in_turns(&self, game: &mut Match) {
        let strategies = game.fixture.players.map(|bot| self.floor.tournament.roster.strategy(bot.into()));
        while !game.is_finished()
            && !self.should_stop()
            && let Some(strategy) = strategies[game.game().seat_to_move()]
        {
            game.consult(strategy);
        }
    }

    /// Holding the processes throughout lets a bot with `batch = 1` see each game from start to end.
    fn play_with_programs(&self, game: &mut Match) -> Result<()> {
        let mut leases = self.lease(game.fixture.players);
        while !game.is_finished() && !self.should_stop() {
            let bot = game.bot_to_move();
            match &mut leases[side_to_move(game)] {
                Some(lease) if !self.is_out(bot) => game.ask_program(lease, &|| self.is_out(bot))?,
                _ if self.floor.tournament.discipline.is_disqualified(bot) => {
                    game.submit(Err(disqualification()))
                }
                _ => {}
            }
            self.play_built_in_turns(game);
        }
        Ok(())
    }

    /// Whether there is no point in waiting for this bot.
    pub fn is_out(&self, bot: usize) -> bool {
        self.should_stop() || self.floor.tournament.discipline.is_disqualified(bot)
    }

    pub fn lease(&self, players: [u16; 2]) -> Leases<'a> {
        let pool = &self.floor.tournament.roster.pool;
        pairing(players).map(|bot| pool.lease(bot.into(), &|| self.is_out(bot.into())))
    }

    #[inline]
    pub fn hand_in(&self, place: u64, game: &Match) {
        let mut waiting = self.outbox.0.lock();
        waiting.0 = place - waiting.1.count();
        waiting.1.push(&self.floor.tournament.writer, game);
    }
}

/// Which of a game's [`Leases`] is the mover's.
pub(super) fn side_to_move(game: &Match) -> usize {
    usize::from(game.bot_to_move() != usize::from(pairing(game.fixture.players)[0]))
}
