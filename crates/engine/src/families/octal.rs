//! Octal games, such as Kayles, and Grundy's game, which differs only in forbidding equal parts.

use std::fmt;

use super::{Family, Lazy, Step};
use crate::Move;
use crate::limits::OCTAL_DIGITS;
use crate::moves::Cause;

/// In order of take.
pub(super) struct Octal(Vec<Step>);

impl Octal {
    pub fn grundy() -> Octal {
        Octal(vec![Step::GRUNDY])
    }

    pub fn parse(code: &str) -> Result<Octal, String> {
        let (whole, fraction) = code.split_once('.').unwrap_or((code, ""));
        let fraction = fraction.trim_end_matches('0');
        if !matches!(whole, "" | "0" | "4") || !fraction.bytes().all(|digit| matches!(digit, b'0'..=b'7')) {
            return Err("write `0.` or `4.` and then digits from 0 to 7, as in `octal:0.77`".into());
        }
        if fraction.len() > OCTAL_DIGITS {
            return Err(format!("the limit is {OCTAL_DIGITS} digits after the point"));
        }
        let digits = whole.bytes().next().or(Some(b'0')).into_iter().chain(fraction.bytes());
        let steps: Vec<Step> = (0..)
            .zip(digits)
            .map(|(take, digit)| Step { take, digit: digit - b'0' })
            .filter(|step| step.digit != 0)
            .collect();
        if steps.is_empty() {
            return Err("this code allows no move; write one such as `octal:0.77`".into());
        }
        Ok(Octal(steps))
    }

    fn is_grundy(&self) -> bool {
        self.0 == [Step::GRUNDY]
    }
}

impl fmt::Display for Octal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_grundy() {
            return f.write_str("grundy");
        }
        let digit = |take| self.0.iter().find(|step| step.take == take).map_or(0, |step| step.digit);
        write!(f, "octal:{}.", digit(0))?;
        (1..=self.takes().last().unwrap_or(0)).try_for_each(|take| write!(f, "{}", digit(take)))
    }
}

impl Family for Octal {
    fn title(&self) -> String {
        match self.to_string().as_str() {
            "grundy" => "Grundy's game",
            "octal:0.77" => "Kayles",
            "octal:0.137" => "Dawson's chess",
            other => other,
        }
        .into()
    }

    fn uses_every_stone(&self) -> bool {
        self.0.iter().any(|step| step.takes_one_from_any_heap())
    }

    fn description(&self) -> String {
        if self.is_grundy() {
            return "splits one heap into two of different sizes".into();
        }
        let same_digits = self.0.chunk_by(|a, b| a.digit == b.digit && a.take > 0);
        let choices = same_digits.map(|steps| {
            let takes: Vec<String> = steps.iter().map(|step| step.take.to_string()).collect();
            let results = ["nothing", "one heap", "two heaps"].into_iter().enumerate();
            let left: Vec<&str> =
                results.filter(|(bit, _)| steps[0].digit >> bit & 1 == 1).map(|(_, result)| result).collect();
            format!("takes {} from a heap and leaves {} in its place", takes.join(" or "), left.join(" or "))
        });
        choices.collect::<Vec<_>>().join(", or ")
    }

    fn move_count(&self, heaps: &[u64], heap: usize) -> u64 {
        self.0.iter().fold(0, |count, step| step.move_count(heaps[heap]).saturating_add(count))
    }

    fn nth_move(&self, heaps: &[u64], heap: usize, mut index: u64) -> Move {
        let size = heaps[heap];
        for step in &self.0 {
            match index.checked_sub(step.move_count(size)) {
                Some(rest) => index = rest,
                None => return step.nth_move(heap, size, index),
            }
        }
        unreachable!("the index is below the count")
    }

    fn largest_take(&self, heaps: &[u64], heap: usize) -> Option<Move> {
        let size = heaps[heap];
        let step = Step::within(&self.0, size).iter().rfind(|step| step.move_count(size) > 0)?;
        Some(step.nth_move(heap, size, 0))
    }

    fn check(&self, heaps: &[u64], chosen: Move) -> Result<(), Cause> {
        Step::check_among(&self.0, heaps[chosen.heap()], chosen)
    }

    fn takes(&self) -> Lazy<'_, u64> {
        Box::new(self.0.iter().map(|step| step.take))
    }

    fn splits(&self) -> bool {
        self.0.iter().any(|step| step.may_split())
    }

    fn steps(&self) -> &[Step] {
        &self.0
    }

    /// No theorem turns a repeat in Grundy's game into a proof.
    fn has_period_theorem(&self) -> bool {
        !self.is_grundy()
    }

    /// A code of 3s and 0s is a subtraction game under another name.
    fn follows_misere_nim(&self) -> bool {
        self.0.iter().all(|step| step.is_subtraction())
    }
}
