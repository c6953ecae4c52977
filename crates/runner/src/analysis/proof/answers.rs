//! What is kept of a bot's answers, position by position: which ones it holds, and if wanted where it moves.

use crate::analysis::space::{Bits, Space};
use crate::error::Error;
use crate::limits::KEPT_ANSWERS;
use crate::text::grouped;

/// One answer, between positions that are numbered as in the space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Answer {
    pub from: u32,
    /// Or else [`AnswerTable::FORFEIT`].
    pub to: u32,
    pub is_in_won_position: bool,
    pub is_wrong: bool,
}

/// For each position, where each of the bot's answers there leads.
pub struct AnswerTable {
    samples: usize,
    targets: Vec<u32>,
}

impl AnswerTable {
    pub const FORFEIT: u32 = u32::MAX;
    pub const UNASKED: u32 = u32::MAX - 1;

    pub fn at(&self, id: u32) -> &[u32] {
        &self.targets[id as usize * self.samples..][..self.samples]
    }

    pub fn varies(&self) -> bool {
        self.targets.chunks(self.samples).any(|targets| targets.iter().any(|&target| target != targets[0]))
    }
}

pub struct Record {
    /// The N positions from which the bot wins against every line of replies.
    pub held: u64,
    pub table: Option<AnswerTable>,
    has_erred: bool,
    /// The N positions that it does not hold, and the P positions with a move to one of those.
    beaten: Bits,
    /// The P positions for which `beaten` has been worked out.
    searched: Bits,
}

impl Record {
    /// Refuses to keep too many answers.
    pub fn check_size(answers: u64) -> Result<(), Error> {
        let [count, limit] = [answers, KEPT_ANSWERS].map(grouped);
        match answers > KEPT_ANSWERS {
            true => {
                Err(Error::config(format!("{count} answers are past the limit of {limit}: lower --samples")))
            }
            false => Ok(()),
        }
    }

    /// With `samples`, it keeps that many answers for each position.
    pub fn new(space: &Space, samples: Option<u32>) -> Result<Record, Error> {
        let count = space.len() * u64::from(samples.unwrap_or(0));
        Record::check_size(count)?;
        let table = |samples| AnswerTable {
            samples: samples as usize,
            targets: vec![AnswerTable::UNASKED; count as usize],
        };
        let [beaten, searched] = [space.len(); 2].map(Bits::new);
        Ok(Record { held: 0, table: samples.map(table), has_erred: false, beaten, searched })
    }

    /// Takes all the answers in one position. N positions must come in the order of the space.
    #[inline]
    pub(super) fn add(&mut self, space: &Space, answers: &[Answer]) {
        let Answer { from, is_in_won_position, .. } = answers[0];
        if let Some(AnswerTable { samples, targets }) = &mut self.table {
            targets[from as usize * *samples..]
                .iter_mut()
                .zip(answers)
                .for_each(|(target, answer)| *target = answer.to);
        }
        if !is_in_won_position {
            return;
        }
        if answers
            .iter()
            .any(|answer| answer.is_wrong || self.has_erred && self.has_beating_reply(space, answer.to))
        {
            self.has_erred = true;
            self.beaten.set(from);
        } else {
            self.held += 1;
        }
    }

    fn has_beating_reply(&mut self, space: &Space, id: u32) -> bool {
        if !self.searched.get(id) {
            self.searched.set(id);
            if space.has_move_to(id, |next| self.beaten.get(next)) {
                self.beaten.set(id);
            }
        }
        self.beaten.get(id)
    }
}
