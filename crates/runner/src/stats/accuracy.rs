//! The one definition of accuracy: of a bot's answers in N positions, the share that are moves to P.

use std::ops::AddAssign;

/// A forfeit in an N position is a wrong answer. A turn that the bot was never asked is no answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Accuracy {
    pub answers: u64,
    pub wrong: u64,
}

impl Accuracy {
    #[inline]
    pub fn of_one(is_wrong: bool) -> Accuracy {
        Accuracy { answers: 1, wrong: is_wrong.into() }
    }

    pub fn right(self) -> u64 {
        self.answers - self.wrong
    }

    pub fn share(self) -> Option<f64> {
        (self.answers > 0).then(|| 1.0 - self.wrong as f64 / self.answers as f64)
    }
}

impl AddAssign for Accuracy {
    #[inline]
    fn add_assign(&mut self, other: Accuracy) {
        self.answers += other.answers;
        self.wrong += other.wrong;
    }
}
