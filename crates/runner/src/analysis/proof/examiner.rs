//! Judges a bot's answers in one position against the truth.

use nim_engine::{Board, Move, Oracle, Outcome, Play, Reason, Rules};

use super::answers::{Answer, AnswerTable};
use super::findings::{Counterexample, Findings};
use crate::analysis::space::{Node, Space};
use crate::forfeit::Forfeit;
use crate::stats::Accuracy;

/// A counterexample lists no more winning moves than this.
const LISTED_MOVES: usize = 1_000;

pub(super) struct Examiner<'a> {
    space: &'a Space,
    rules: &'a Rules,
    play: Play,
    /// Its oracle only helps to name a pattern. The verdicts come from `space`.
    board: Board,
    after: Vec<u64>,
    pub findings: Findings,
}

impl<'a> Examiner<'a> {
    pub fn new(space: &'a Space, oracle: &'a Oracle) -> Self {
        let (rules, play, board) = (oracle.rules(), oracle.play(), Board::new(oracle.clone()));
        Examiner { space, rules, play, board, after: Vec::new(), findings: Findings::default() }
    }

    /// Takes all of the bot's answers in a position that has a move. An absent one is `forfeit`.
    #[inline]
    pub fn judge(
        &mut self,
        heaps: &[u64],
        answers: impl Iterator<Item = Option<Move>>,
        forfeit: Option<&Forfeit>,
    ) {
        let (node, other_play) = (self.space.locate(heaps), self.play.opposite());
        let is_won = node.outcome(self.play) == Outcome::N;
        let (mut first, mut first_wrong, mut accuracy) = (None, None, Accuracy::default());
        for answer in answers {
            let after = answer.and_then(|answer| self.after(heaps, answer));
            let is_wrong_in = |play| {
                after
                    .is_none_or(|after| node.outcome(play) == Outcome::N && after.outcome(play) == Outcome::N)
            };
            let is_wrong = is_wrong_in(self.play);
            accuracy += Accuracy::of_one(is_wrong);
            if is_wrong {
                first_wrong.get_or_insert(answer);
            }
            self.findings.errs_in_other_play |= is_wrong_in(other_play);
            self.findings.legal_answers += u64::from(after.is_some());
            self.findings.has_answered |= answer.is_some_and(|answer| {
                !self.rules.check(heaps, answer).is_err_and(|cause| cause.is_bad_notation())
            });
            let to = after.map_or(AnswerTable::FORFEIT, |after| after.id);
            self.findings.answers.push(Answer { from: node.id, to, is_in_won_position: is_won, is_wrong });
            if let Some(answer) = answer
                && let first = *first.get_or_insert(answer)
                && is_won
                && first != answer
                && self.findings.variation.is_none()
            {
                self.findings.variation = Some((heaps.to_vec(), [first, answer]));
            }
        }
        self.count(heaps, is_won, accuracy);
        self.findings.count_forfeit(heaps, forfeit);
        match first_wrong.filter(|_| self.findings.counterexample.is_none()) {
            Some(Some(wrong)) => {
                let illegal =
                    self.rules.check(heaps, wrong).err().filter(|_| self.board.set_reached(heaps).is_ok());
                let forfeit = illegal.map(|cause| Forfeit::illegal(&self.board, wrong, cause));
                self.refute(heaps, Some(wrong), forfeit);
            }
            Some(None) => self.refute(heaps, None, forfeit.cloned().map(Box::new)),
            None => {}
        }
    }

    /// Takes note that the bot drew random numbers for its answer.
    pub fn note_random_draw(&mut self, heaps: &[u64]) {
        self.findings.has_drawn = true;
        if self.findings.random_draw.is_none() && self.space.locate(heaps).outcome(self.play) == Outcome::N {
            self.findings.random_draw = Some(heaps.to_vec());
        }
    }

    /// The position after a move, if that is legal.
    #[inline]
    fn after(&mut self, heaps: &[u64], option: Move) -> Option<Node> {
        self.after.clear();
        self.after.extend_from_slice(heaps);
        self.rules.apply(&mut self.after, option).ok().map(|()| self.space.locate(&self.after))
    }

    #[inline]
    fn count(&mut self, heaps: &[u64], is_won: bool, accuracy: Accuracy) {
        let (findings, is_wrong) = (&mut self.findings, accuracy.wrong > 0);
        findings.won_positions += u64::from(is_won);
        findings.lost_positions += u64::from(!is_won);
        findings.wrong_in_won += u64::from(is_won && is_wrong);
        findings.wrong_in_lost += u64::from(!is_won && is_wrong);
        if is_won {
            findings.accuracy += accuracy;
            findings.by_stones.add(self.rules.stones(heaps), accuracy);
        }
        let outside_endgame = if is_wrong {
            &mut findings.errs_outside_endgame
        } else {
            &mut findings.is_right_outside_endgame
        };
        if !*outside_endgame && (is_won || is_wrong) && self.board.set_reached(heaps).is_ok() {
            *outside_endgame = !matches!(
                self.board.solution().reason(),
                Reason::MisereEndgame | Reason::MisereLastLargeHeap
            );
        }
    }

    fn refute(&mut self, heaps: &[u64], played: Option<Move>, forfeit: Option<Box<Forfeit>>) {
        let (rules, play) = (self.rules, self.play);
        // The oracle judges a sample anyway, and need not try each of what may be millions of moves.
        let winning_moves = if self.space.is_sample() && self.board.set_reached(heaps).is_ok() {
            self.board.solution().winning_moves().take(LISTED_MOVES).collect()
        } else {
            let wins = |&option: &Move| {
                self.after(heaps, option).is_some_and(|after| after.outcome(play) == Outcome::P)
            };
            rules.moves(heaps).filter(wins).take(LISTED_MOVES).collect()
        };
        self.findings.counterexample =
            Some(Counterexample::new(rules, heaps.to_vec(), played, winning_moves, forfeit));
    }
}
