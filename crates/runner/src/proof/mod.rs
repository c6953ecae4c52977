//! Asks a bot for its move in every position of a space, smallest first, on all threads.

mod examiner;
mod findings;
mod grid;
mod reachable;
mod space;

use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use anyhow::Result;
use examiner::Examiner;
pub use findings::{Counterexample, Findings, Pattern};
use nim_engine::{Board, Move, Oracle, Rules};
use nim_strategy::Rng;
use parking_lot::Mutex;
pub use space::{Extent, Space};

use crate::external::{Failure, Lease, Request};
use crate::forfeit::{Fault, Forfeit};
use crate::parallel::Pace;
use crate::parallel::Pipeline;
use crate::referee;
use crate::roster::Roster;
use crate::schedule::seeds::mix;

const CHUNK_POSITIONS: u64 = 1_024;
const CHUNK_TIME: Duration = Duration::from_millis(10);

/// After so many in one position, its other samples count as forfeits without being asked for.
const FORFEITS_IN_A_ROW: u32 = 3;

pub struct Proof<'a> {
    pub space: &'a dyn Space,
    pub oracle: &'a Oracle,
    /// It holds the one bot.
    pub roster: &'a Roster,
    pub samples: u32,
    pub batch: usize,
    pub seed: u64,
    pub is_interrupted: &'a crate::parallel::Cancel,
}

/// A position that has a move, and its place in the space.
type Question = (u64, Vec<u64>);

impl Proof<'_> {
    pub fn run(&self, jobs: usize, progress: impl Fn(u64)) -> Result<Findings> {
        let mut findings = Findings::default();
        let mut consume = |later: &mut Findings| {
            findings.merge(later);
            Ok(if findings.has_given_up() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        let pipeline = Pipeline::new(0, jobs.min(self.roster.pool.most_jobs()), &mut consume);
        // The first unclaimed place, and the position before it.
        let frontier = Mutex::new((0, Vec::new()));
        let tick = || {
            if self.is_interrupted.is_cancelled() {
                pipeline.abandon();
            }
            progress(pipeline.due());
        };
        pipeline.run(|_| self.work(&pipeline, &frontier, jobs), tick)?;
        drop(pipeline);
        Ok(findings)
    }

    fn work(
        &self,
        pipeline: &Pipeline<'_, Findings>,
        frontier: &Mutex<(u64, Vec<u64>)>,
        jobs: usize,
    ) -> Result<()> {
        let should_stop = || pipeline.is_stopped();
        let mut examiner = Examiner::new(self.space, self.oracle);
        let mut asker = Asker {
            proof: self,
            board: Board::new(self.oracle.clone()),
            lease: None,
            answers: Vec::new(),
            has_drawn: false,
        };
        let least = (self.batch as u64).min(self.space.len().div_ceil(jobs as u64));
        let (mut storage, mut pace) = (Vec::new(), Pace::new(least..=least.max(CHUNK_POSITIONS), CHUNK_TIME));
        while pipeline.wait_for_room()
            && let Some((mut places, count)) = self.claim(frontier, pace.size(), &mut storage)
        {
            let (mut questions, mut width, began) = (&storage[..count], self.batch, Instant::now());
            while !questions.is_empty() && !should_stop() {
                let (group, rest) = questions.split_at(width.min(questions.len()));
                let forfeit = match asker.ask(group, &should_stop) {
                    Ok(forfeit) => forfeit,
                    // As in a tournament, only a fault on a lone request counts.
                    Err(Failure::Forfeit(_)) => {
                        width = 1;
                        continue;
                    }
                    Err(Failure::Cancelled) => return Ok(()),
                    Err(Failure::System(error)) => return Err(error),
                };
                for (index, (_, heaps)) in group.iter().enumerate() {
                    examiner.judge(
                        heaps,
                        asker.answers[index..].iter().step_by(group.len()).copied(),
                        forfeit.clone(),
                    );
                }
                if asker.has_drawn {
                    examiner.note_random_draw(&group[0].1);
                }
                // Handed in at once, so that the test gives up at the same position on any number of threads.
                if forfeit.is_some() {
                    let next = group[0].0 + 1;
                    examiner.findings =
                        pipeline.hand_in(places.start..next, std::mem::take(&mut examiner.findings));
                    places.start = next;
                }
                questions = rest;
            }
            pace.record(began.elapsed());
            examiner.findings = pipeline.hand_in(places, std::mem::take(&mut examiner.findings));
        }
        Ok(())
    }

    /// Takes the next `size` places, and puts their questions at the front of `storage`.
    fn claim(
        &self,
        frontier: &Mutex<(u64, Vec<u64>)>,
        size: u64,
        storage: &mut Vec<Question>,
    ) -> Option<(Range<u64>, usize)> {
        let mut guard = frontier.lock();
        let (first, mut heaps) = guard.clone();
        let places = first..self.space.len().min(first + size);
        guard.0 = places.end;
        places.clone().for_each(|place| self.space.advance(place, &mut guard.1));
        drop(guard);

        storage.resize(places.clone().count(), Question::default());
        let mut count = 0;
        for place in places.clone() {
            self.space.advance(place, &mut heaps);
            if self.oracle.rules().has_move(&heaps) {
                storage[count].0 = place;
                storage[count].1.clone_from(&heaps);
                count += 1;
            }
        }
        (!places.is_empty()).then_some((places, count))
    }

    /// Each sample has a seed of its own. The first has no last move, as at the start of a game.
    #[inline]
    fn request<'q>(&self, (place, heaps): &'q Question, sample: u32) -> Request<'q> {
        let seed = [*place, sample.into(), 0].into_iter().fold(self.seed, mix) >> 11;
        let last = (sample > 0).then(|| move_leading_to(self.oracle.rules(), heaps, seed as usize)).flatten();
        Request { game: *place, heaps, last, seed }
    }
}

struct Asker<'a> {
    proof: &'a Proof<'a>,
    board: Board,
    lease: Option<Lease<'a>>,
    /// The first answer to each question, then the second to each, and so on. A forfeit leaves a gap.
    answers: Vec<Option<Move>>,
    /// Whether a strategy drew random numbers for them. A strategy gets one question at a time.
    has_drawn: bool,
}

impl Asker<'_> {
    /// Fills `answers`, and returns the first forfeit of a lone question. One among several is an error.
    #[inline]
    fn ask(
        &mut self,
        questions: &[Question],
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Box<Forfeit>>, Failure> {
        let (mut first_forfeit, mut forfeits_in_a_row) = (None, 0);
        self.answers.clear();
        self.has_drawn = false;
        for sample in 0..self.proof.samples {
            if forfeits_in_a_row == FORFEITS_IN_A_ROW {
                self.answers.push(None);
                continue;
            }
            match self.ask_once(questions, sample, is_cancelled) {
                Ok(()) => forfeits_in_a_row = 0,
                Err(Failure::Forfeit(forfeit)) if questions.len() == 1 => {
                    self.answers.push(None);
                    first_forfeit.get_or_insert(forfeit);
                    forfeits_in_a_row += 1;
                }
                Err(failure) => return Err(failure),
            }
        }
        Ok(first_forfeit)
    }

    #[inline]
    fn ask_once(
        &mut self,
        questions: &[Question],
        sample: u32,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<(), Failure> {
        let proof = self.proof;
        let requests = questions.iter().map(|question| proof.request(question, sample));
        if let Some(strategy) = proof.roster.strategy(0) {
            for Request { heaps, last, seed, .. } in requests {
                self.board.set(heaps).map_err(|error| Failure::System(error.into()))?;
                let mut rng = Rng::from_key([seed, 0, 0, 0]);
                let answer = referee::ask(strategy, &self.board, last, &mut rng);
                self.has_drawn |= rng.has_drawn();
                self.answers.push(Some(answer.map_err(Failure::Forfeit)?));
            }
            return Ok(());
        }
        self.lease = self.lease.take().or_else(|| proof.roster.pool.lease(0, is_cancelled));
        let lease = self.lease.as_mut().ok_or(Failure::Cancelled)?;
        let answers = lease.ask(requests, is_cancelled)?;
        self.answers.extend(answers.iter().copied().map(Some));
        let is_legal =
            |((_, heaps), &answer): (&Question, &Move)| proof.oracle.rules().check(heaps, answer).is_ok();
        if questions.len() > 1 && !questions.iter().zip(answers).all(is_legal) {
            lease.restart();
            return Err(Failure::Forfeit(Forfeit::new(
                Fault::IllegalMove,
                "one move of a batch was illegal",
            )));
        }
        Ok(())
    }
}

/// Some legal move that could have led to `heaps`. `pick` varies which.
fn move_leading_to(rules: &Rules, heaps: &[u64], pick: usize) -> Option<Move> {
    let (newest, skipped_takes) = (heaps.len() - 1, pick / heaps.len() % 3);
    let in_heap = |heap: usize| {
        let takes = rules.takes().skip(skipped_takes).take(32).chain(rules.takes().take(skipped_takes));
        takes.flat_map(|take| [(take, 0), (take, heaps[newest])]).find_map(|(take, split_off)| {
            let at = |index| {
                if split_off == 0 { Move::new(index, take) } else { Move::split(index, take, heaps[heap]) }
            };
            let size = (heaps[heap] + split_off).checked_add(take)?;
            ((split_off == 0 || heap != newest) && rules.check(&[size], at(0)).is_ok()).then(|| at(heap))
        })
    };
    (0..heaps.len()).find_map(|offset| in_heap((pick % heaps.len() + offset) % heaps.len()))
}
