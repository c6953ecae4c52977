//! Rules as text: many spellings in, one out.

use std::fmt;
use std::str::FromStr;

use super::{Family, Rules, Step};
use crate::limits::{OCTAL_DIGITS, SUBTRACTION_AMOUNTS};
use crate::parse_error::{ParseError, quoted};
use crate::parse_position;

impl FromStr for Rules {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Rules, ParseError> {
        let lower = text.to_lowercase();
        let (name, argument) = lower.split_once(':').unwrap_or((&lower, ""));
        match (name.trim(), argument.trim()) {
            ("nim", "") => Ok(Rules::default()),
            ("grundy", "") => Ok(listed(Family::Grundy, vec![Step::GRUNDY])),
            ("kayles", "") => octal("0.77"),
            ("dawson", "") => octal("0.137"),
            ("take", cap) => take(cap),
            ("subtraction", amounts) => subtraction(amounts),
            ("octal", code) => octal(code),
            _ => Err(
                "write `nim`, `take:3`, `subtraction:2,5,7`, `octal:0.77`, `kayles`, `dawson` or `grundy`"
                    .into(),
            ),
        }
        .map_err(|advice| ParseError(format!("bad rules {}: {advice}", quoted(text))))
    }
}

fn listed(family: Family, steps: Vec<Step>) -> Rules {
    Rules { family, cap: 0, steps: steps.into() }
}

fn take(cap: &str) -> Result<Rules, String> {
    match cap.parse() {
        Ok(cap @ 1..) => Ok(Rules { family: Family::Take, cap, ..Rules::default() }),
        _ => Err("write the largest take, 1 or more, as in `take:3`".into()),
    }
}

fn subtraction(amounts: &str) -> Result<Rules, String> {
    let advice = "write the amounts, each 1 or more, as in `subtraction:2,5,7`";
    let mut amounts = parse_position(amounts).map_err(|_| advice)?;
    amounts.sort_unstable();
    amounts.dedup();
    if amounts.contains(&0) {
        return Err(advice.into());
    }
    if amounts.len() > SUBTRACTION_AMOUNTS {
        return Err(format!("the limit is {SUBTRACTION_AMOUNTS} amounts"));
    }
    Ok(listed(Family::Subtraction, amounts.into_iter().map(Step::subtraction).collect()))
}

fn octal(code: &str) -> Result<Rules, String> {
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
    Ok(listed(Family::Octal, steps))
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.family {
            Family::Nim => f.write_str("nim"),
            Family::Grundy => f.write_str("grundy"),
            Family::Take => write!(f, "take:{}", self.cap),
            Family::Subtraction => {
                let amounts: Vec<String> = self.takes().map(|take| take.to_string()).collect();
                write!(f, "subtraction:{}", amounts.join(","))
            }
            Family::Octal => {
                let digit =
                    |take| self.steps.iter().find(|step| step.take == take).map_or(0, |step| step.digit);
                write!(f, "octal:{}.", digit(0))?;
                (1..=self.takes().last().unwrap_or(0)).try_for_each(|take| write!(f, "{}", digit(take)))
            }
        }
    }
}
