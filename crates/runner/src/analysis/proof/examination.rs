//! Asks a bot for its move in every position of a space, smallest first, on all threads.

use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use anyhow::Result;
use nim_engine::{Board, Move, Oracle, Outcome, Rules};
use parking_lot::Mutex;

use super::answers::Record;
use super::examiner::Examiner;
use super::findings::{Findings, TIMEOUT_COST};
use crate::analysis::space::Space;
use crate::config::Entrant;
use crate::external::{Failure, Request};
use crate::forfeit::Forfeit;
use crate::parallel::{Control, Pace, Pipeline};
use crate::schedule::seeds::mix;
use crate::text::counted;
use crate::tournament::{LonePosition, Player, Roster};

const CHUNK_POSITIONS: u64 = 1_024;
const CHUNK_TIME: Duration = Duration::from_millis(10);

/// A space this large is announced at once, whatever the bot's speed.
pub const LONG_JOB_POSITIONS: u64 = 500_000;

/// A longer test says its size, in case nobody can see a progress bar.
const QUIET_TIME: Duration = Duration::from_secs(2);

const TIMEOUTS_IN_A_ROW: u64 = 3;

/// When to stop asking a bot that keeps failing. Each crash costs a restart, and each timeout seconds.
#[derive(Clone, Copy)]
pub struct Patience {
    /// After so many forfeits in a row in one position, its other samples count as forfeits too.
    forfeits_in_a_position: u32,
    /// The cost of faults at which the test gives up, once the bot has given some move.
    budget: u32,
}

impl Patience {
    pub const OF_A_PROOF: Patience = Patience { forfeits_in_a_position: 3, budget: 100 };
    /// A mark should rest on as many positions as can be afforded.
    pub const OF_A_MARK: Patience = Patience { forfeits_in_a_position: 1, budget: 10 * TIMEOUT_COST };

    fn is_spent(self, findings: &Findings) -> bool {
        let budget = if findings.has_answered { self.budget } else { Patience::OF_A_PROOF.budget };
        findings.fault_cost >= budget || findings.timeouts_in_a_row >= TIMEOUTS_IN_A_ROW
    }
}

#[derive(Clone, Copy)]
pub struct Examination<'a> {
    pub space: &'a Space,
    pub oracle: &'a Oracle,
    /// The bot under test is its only one.
    pub roster: &'a Roster,
    pub samples: u32,
    pub batch: usize,
    pub seed: u64,
    pub patience: Patience,
    /// Asks only about the positions with this outcome.
    pub outcome: Option<Outcome>,
    /// Whether to say its size if it turns out to be long.
    pub announces: bool,
}

/// A position that has a move, and its place in the space.
type Question = (u64, Vec<u64>);

impl<'a> Examination<'a> {
    /// A quiet proof of `bot`, which is the only one in `roster`.
    pub fn new(space: &'a Space, oracle: &'a Oracle, bot: &Entrant, roster: &'a Roster, seed: u64) -> Self {
        let (samples, batch, patience) = (bot.usual_samples(), bot.batch(), Patience::OF_A_PROOF);
        Examination { space, oracle, roster, samples, batch, seed, patience, outcome: None, announces: false }
    }

    pub fn run(&self, record: &mut Record, control: &Control) -> Result<Findings> {
        let (jobs, total) = (control.jobs(), Some(self.space.len()));
        control.report(0, total);
        let mut findings = Findings::default();
        let mut consume = |later: &mut Findings| {
            if !self.space.is_sample() {
                later
                    .answers
                    .chunks(self.samples as usize)
                    .for_each(|answers| record.add(self.space, answers));
            }
            findings.merge(later);
            findings.has_given_up = self.patience.is_spent(&findings);
            Ok(if findings.has_given_up { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        let pipeline = Pipeline::new(0, jobs.min(self.roster.pool.most_jobs()), &mut consume);
        // The first unclaimed place, and the position before it.
        let frontier = Mutex::new((0, Vec::new()));
        let (began, mut announces) = (Instant::now(), self.announces);
        let tick = || {
            if announces && began.elapsed() > QUIET_TIME {
                announces = false;
                Examination::announce(self.space.len());
            }
            control.report(pipeline.due(), total);
            if control.cancel.is_cancelled() {
                pipeline.abandon();
            }
        };
        pipeline.run(|_| self.work(&pipeline, &frontier, jobs), tick)?;
        drop(pipeline);
        control.check_cancelled()?;
        Ok(findings)
    }

    pub fn announce(positions: u64) {
        tracing::info!("this asks about {}", counted(positions, "position"));
    }

    fn work(
        &self,
        pipeline: &Pipeline<'_, Findings>,
        frontier: &Mutex<(u64, Vec<u64>)>,
        jobs: usize,
    ) -> Result<()> {
        let should_stop = || pipeline.is_stopped();
        let mut examiner = Examiner::new(self.space, self.oracle);
        let Some(player) = self.roster.player(0, &should_stop) else { return Ok(()) };
        let board = Board::new(self.oracle.clone());
        let mut asker = Asker {
            examination: self,
            player,
            board,
            answers: Vec::new(),
            forfeit: None,
            draws: Vec::new(),
            has_replied: false,
        };
        let least = (self.batch as u64).min(self.space.len().div_ceil(jobs as u64));
        let (mut storage, mut pace) = (Vec::new(), Pace::new(least..=least.max(CHUNK_POSITIONS), CHUNK_TIME));
        while pipeline.wait_for_room()
            && let Some((mut places, count)) = self.claim(frontier, pace.size(), &mut storage)
        {
            let (mut questions, mut width, began) = (&storage[..count], self.batch, Instant::now());
            while !questions.is_empty() && !should_stop() {
                // A bot that never answers would otherwise spend its startup time on a batch, to no purpose.
                let (group, rest) =
                    questions.split_at(if asker.has_replied { width.min(questions.len()) } else { 1 });
                if !asker.ask(group, &should_stop)? {
                    // As in a tournament, only a fault on a lone request counts.
                    width = 1;
                    continue;
                }
                for (index, (_, heaps)) in group.iter().enumerate() {
                    examiner.judge(
                        heaps,
                        asker.answers[index..].iter().step_by(group.len()).copied(),
                        asker.forfeit.as_deref(),
                    );
                }
                asker.draws.sort_unstable();
                asker.draws.iter().for_each(|&index| examiner.note_random_draw(&group[index].1));
                // Handed in at once, so that the test gives up at the same position on any number of threads.
                if asker.forfeit.is_some() {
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
            let is_wanted = |outcome| self.space.locate(&heaps).outcome(self.oracle.play()) == outcome;
            if self.oracle.rules().has_move(&heaps) && self.outcome.is_none_or(is_wanted) {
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
        Request::lone(*place, heaps, last, seed)
    }
}

struct Asker<'a> {
    examination: &'a Examination<'a>,
    player: Player<'a>,
    board: Board,
    /// The first answer to each question, then the second to each, and so on. A forfeit leaves a gap.
    answers: Vec<Option<Move>>,
    /// The first forfeit among the answers to a lone question.
    forfeit: Option<Box<Forfeit>>,
    /// The questions for which it was seen to draw random numbers.
    draws: Vec<usize>,
    has_replied: bool,
}

impl Asker<'_> {
    /// Asks for every sample. Returns false if a batch had a fault, or the wait was cancelled.
    #[inline]
    fn ask(&mut self, questions: &[Question], is_cancelled: &dyn Fn() -> bool) -> Result<bool> {
        self.answers.clear();
        self.draws.clear();
        self.forfeit = None;
        let examination = self.examination;
        if let [question] = questions {
            return self.ask_alone(question, is_cancelled);
        }
        for sample in 0..examination.samples {
            let requests = questions.iter().map(|question| examination.request(question, sample));
            let answers = self.player.ask_batch(requests, examination.oracle.rules(), is_cancelled)?;
            let Some(moves) = answers.filter(|answers| answers.iter().all(Result::is_ok)) else {
                return Ok(false);
            };
            self.answers.extend(moves.into_iter().map(Result::ok));
            self.draws.extend(self.player.draws());
        }
        Ok(true)
    }

    #[inline]
    fn ask_alone(&mut self, question: &Question, is_cancelled: &dyn Fn() -> bool) -> Result<bool> {
        let mut forfeits_in_a_row = 0;
        for sample in 0..self.examination.samples {
            if forfeits_in_a_row == self.examination.patience.forfeits_in_a_position {
                self.answers.push(None);
                continue;
            }
            let mut position = LonePosition::new(self.examination.request(question, sample), &mut self.board);
            let answer = match self.player.ask(&mut position, is_cancelled) {
                Ok(chosen) => Some(chosen),
                Err(Failure::Forfeit(forfeit)) => {
                    self.forfeit.get_or_insert(forfeit);
                    // This thread's first forfeit has its standard error, and no later one is shown.
                    self.player.lease().into_iter().for_each(|lease| lease.keeps_survivors = true);
                    None
                }
                Err(Failure::Cancelled) => return Ok(false),
                Err(Failure::System(error)) => return Err(error),
            };
            if position.has_drawn() || !self.player.draws().is_empty() {
                self.draws.push(0);
            }
            self.has_replied |= answer.is_some();
            self.answers.push(answer);
            forfeits_in_a_row = if answer.is_some() { 0 } else { forfeits_in_a_row + 1 };
        }
        Ok(true)
    }
}

/// Some legal move that could have led to `heaps`, if they are independent. `pick` varies which.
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
    (0..heaps.len())
        .filter(|_| rules.has_independent_heaps())
        .find_map(|offset| in_heap((pick % heaps.len() + offset) % heaps.len()))
}
