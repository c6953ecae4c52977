//! Plays a chunk's games side by side, so that a program gets many requests at once.
//!
//! This is only ever a shortcut. After a fault nobody can tell which line answered which request, even in
//! the batches before. So that pairing's games start over, one by one and in order, where a fault has one
//! game to blame and a disqualification takes effect at once.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::{Range, RangeInclusive};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Tournament;
use super::worker::{Worker, side_to_move};
use crate::external::{Failure, Lease, Manner};
use crate::referee::Match;
use crate::schedule::pairing;

const CHUNK_GAMES: u64 = 4_096;

/// A chunk's games are all held at once, and each may have a move for every stone.
const CHUNK_STONES: u64 = 2_000_000;

/// How long finished games wait, in case a stray line shows that they must start over.
const HELD_BACK: Duration = Duration::from_millis(300);

pub(super) struct Batcher {
    /// By bot. A built-in bot has none.
    batches: Vec<Option<usize>>,
    chunk_sizes: RangeInclusive<u64>,
    games: Vec<Match>,
    chunk: Range<u64>,
    handed_in: Cell<usize>,
    held_since: Cell<Instant>,
}

impl Batcher {
    /// `None` if no bot takes batches.
    pub fn for_tournament(tournament: &Tournament<'_>, jobs: usize) -> Option<Batcher> {
        let Tournament { config, schedule, .. } = tournament;
        let batches: Vec<_> =
            config.bots.iter().map(|bot| bot.program().map(|program| program.batch)).collect();
        let largest = batches.iter().flatten().copied().max().filter(|&largest| largest > 1)?;
        let most = (CHUNK_STONES / config.starts.most_stones())
            .min(CHUNK_GAMES)
            .min(schedule.games() / jobs as u64)
            .max(1);
        // Even a slow bot gets full batches: a network on a GPU is slow, and is what batches are for.
        let least = (2 * largest * schedule.pairings()) as u64;
        Some(Batcher {
            batches,
            chunk_sizes: least.min(most)..=most,
            games: Vec::new(),
            chunk: 0..0,
            handed_in: Cell::new(0),
            held_since: Cell::new(Instant::now()),
        })
    }

    pub fn chunk_sizes(&self) -> RangeInclusive<u64> {
        self.chunk_sizes.clone()
    }

    pub fn play(&mut self, worker: &mut Worker<'_, '_>, chunk: Range<u64>) -> Result<()> {
        let count = (chunk.end - chunk.start) as usize;
        self.games.resize_with(count, || Match::new(&worker.floor.tournament.config.oracle));
        for (place, game) in chunk.clone().zip(&mut self.games) {
            worker.dealer.deal(place, game)?;
        }
        (self.chunk, self.handed_in, self.held_since) = (chunk, Cell::new(0), Cell::new(Instant::now()));

        let pairings = self.games.iter().map(|game| pairing(game.fixture.players));
        let mut by_pairing: Vec<([u16; 2], usize)> =
            pairings.zip(0..).filter(|&(bots, _)| self.takes_batches(bots)).collect();
        by_pairing.sort_unstable();
        let mut failed = Vec::new();
        for pairing in by_pairing.chunk_by(|a, b| a.0 == b.0) {
            let (bots, games) = (pairing[0].0, pairing.iter().map(|&(_, index)| index));
            if !bots.iter().any(|bot| failed.contains(bot) || worker.is_out((*bot).into()))
                && let Some(culprit) = self.play_pairing(worker, bots, games.clone())?
            {
                failed.push(culprit);
                for index in games.filter(|&index| index >= self.handed_in.get()) {
                    worker.dealer.deal(self.chunk.start + index as u64, &mut self.games[index])?;
                }
            }
        }
        for (place, game) in self.chunk.clone().zip(&mut self.games).skip(self.handed_in.get()) {
            if !worker.finish(place, game)? {
                break;
            }
        }
        Ok(())
    }

    /// A program with `batch = 1` is promised one game at a time, whoever it meets.
    fn takes_batches(&self, bots: [u16; 2]) -> bool {
        bots.iter().filter_map(|&bot| self.batches[usize::from(bot)]).min().is_some_and(|least| least > 1)
    }

    /// Returns the bot that failed, if one did.
    fn play_pairing(
        &mut self,
        worker: &Worker<'_, '_>,
        bots: [u16; 2],
        mut unstarted: impl Iterator<Item = usize>,
    ) -> Result<Option<u16>> {
        let (mut leases, batches) =
            (worker.lease(bots), bots.map(|bot| self.batches[usize::from(bot)].unwrap_or(0)));
        // By side, the games that wait for that program, earliest first.
        let mut waiting: [BinaryHeap<Reverse<usize>>; 2] = Default::default();
        let mut moved = Vec::new();
        loop {
            while waiting[0].len() + waiting[1].len() < batches[0] + batches[1]
                && let Some(index) = moved.pop().or_else(|| unstarted.next())
            {
                let game = &mut self.games[index];
                worker.play_built_in_turns(game);
                if !game.is_finished() {
                    waiting[side_to_move(game)].push(Reverse(index));
                }
            }
            self.hand_in_now_and_then(worker);
            let side = usize::from(waiting[1].peek() > waiting[0].peek());
            moved.extend(
                std::iter::from_fn(|| waiting[side].pop()).take(batches[side]).map(|Reverse(index)| index),
            );
            if moved.is_empty() {
                return Ok(None);
            }
            let bot = bots[side];
            let Some(lease) = leases[side].as_mut().filter(|_| !worker.is_out(bot.into())) else {
                return Ok(Some(bot));
            };
            if !self.ask(worker, bot, lease, &moved)? {
                return Ok(Some(bot));
            }
        }
    }

    fn hand_in_now_and_then(&self, worker: &Worker<'_, '_>) {
        if self.held_since.get().elapsed() < HELD_BACK {
            return;
        }
        for game in self.games[self.handed_in.get()..].iter().take_while(|game| game.is_finished()) {
            worker.hand_in(self.chunk.start + self.handed_in.get() as u64, game);
            self.handed_in.set(self.handed_in.get() + 1);
        }
        self.held_since.set(Instant::now());
    }

    /// Plays one move in each of the games, and says whether every answer was legal.
    fn ask(
        &mut self,
        worker: &Worker<'_, '_>,
        bot: u16,
        lease: &mut Lease<'_>,
        games: &[usize],
    ) -> Result<bool> {
        let requests = games.iter().map(|&index| self.games[index].request());
        let while_waiting = || {
            self.hand_in_now_and_then(worker);
            worker.is_out(bot.into())
        };
        match lease.ask(requests, Manner::Usual, &while_waiting) {
            Ok(replies) => {
                games.iter().zip(replies).for_each(|(&index, &reply)| self.games[index].submit(Ok(reply)))
            }
            Err(Failure::System(error)) => return Err(error),
            Err(Failure::Cancelled | Failure::Forfeit(_)) => return Ok(false),
        }
        let is_sound = games.iter().all(|&index| self.games[index].forfeit().is_none());
        if !is_sound {
            lease.restart();
        }
        Ok(is_sound)
    }
}
