//! Plays a chunk's games side by side, so that a program gets many requests at once.
//!
//! This is only ever a shortcut. At the first fault it stops, and the games are finished one by one and
//! in order, where a fault has one game to blame and a disqualification takes effect at once.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::{Range, RangeInclusive};

use anyhow::Result;

use super::Tournament;
use super::worker::{Worker, side_to_move, sorted};
use crate::external::{Failure, Lease, Manner};
use crate::forfeit::Forfeit;
use crate::referee::Match;

const CHUNK_GAMES: u64 = 4_096;

/// A chunk's games are all held at once, and each may have a move for every stone.
const CHUNK_STONES: u64 = 2_000_000;

pub(super) struct Batcher {
    /// By bot. A built-in bot has none.
    batches: Vec<Option<usize>>,
    chunk_sizes: RangeInclusive<u64>,
    games: Vec<Match>,
    chunk: Range<u64>,
    handed_in: usize,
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
            handed_in: 0,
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
        (self.chunk, self.handed_in) = (chunk, 0);

        let pairings = self.games.iter().map(|game| sorted(game.fixture.players));
        let mut by_pairing: Vec<([u16; 2], usize)> =
            pairings.zip(0..).filter(|&(bots, _)| self.takes_batches(bots)).collect();
        by_pairing.sort_unstable();
        for games in by_pairing.chunk_by(|a, b| a.0 == b.0) {
            let is_out = games[0].0.iter().any(|&bot| worker.is_out(bot.into()));
            if !is_out && !self.play_pairing(worker, games[0].0, games.iter().map(|&(_, index)| index))? {
                break;
            }
        }
        for (place, game) in self.chunk.clone().zip(&mut self.games).skip(self.handed_in) {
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

    /// Says whether all went well.
    fn play_pairing(
        &mut self,
        worker: &Worker<'_, '_>,
        bots: [u16; 2],
        mut unstarted: impl Iterator<Item = usize>,
    ) -> Result<bool> {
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
            while self.games.get(self.handed_in).is_some_and(Match::is_finished) {
                worker.hand_in(self.chunk.start + self.handed_in as u64, &self.games[self.handed_in]);
                self.handed_in += 1;
            }
            let side = usize::from(waiting[1].peek() > waiting[0].peek());
            moved.extend(
                std::iter::from_fn(|| waiting[side].pop()).take(batches[side]).map(|Reverse(index)| index),
            );
            if moved.is_empty() {
                return Ok(true);
            }
            let is_out = || worker.is_out(bots[side].into());
            let Some(lease) = leases[side].as_mut().filter(|_| !is_out()) else { return Ok(false) };
            if !self.ask(lease, &moved, &is_out)? {
                return Ok(false);
            }
        }
    }

    /// Plays one move in each of the games, or in none: after a fault, nobody can tell which line
    /// answered which request.
    fn ask(
        &mut self,
        lease: &mut Lease<'_>,
        games: &[usize],
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<bool> {
        if let &[lone] = games {
            self.games[lone].ask_program(lease, is_cancelled)?;
            return Ok(self.games[lone].forfeit().is_none());
        }
        let requests = games.iter().map(|&index| self.games[index].request());
        let replies = match lease.ask(requests, Manner::Usual, is_cancelled) {
            Ok(replies) => replies,
            Err(Failure::System(error)) => return Err(error),
            Err(Failure::Cancelled | Failure::Forfeit(_)) => return Ok(false),
        };
        let illegal = games.iter().zip(replies).find_map(|(&index, &reply)| {
            let board = self.games[index].game().board();
            board.rules().check(board.heaps(), reply).err().map(|cause| Forfeit::illegal(board, reply, cause))
        });
        if let Some(mut forfeit) = illegal {
            lease.discard(&mut forfeit);
            return Ok(false);
        }
        games.iter().zip(replies).for_each(|(&index, &reply)| self.games[index].submit(Ok(reply)));
        Ok(true)
    }
}
