//! Subtraction games: a move takes one of a set of amounts, listed or named.

use std::fmt;
use std::iter::successors;
use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use super::ranges::Ranges;
use super::{Capped, Family, Lazy, Step};
use crate::limits::{PLAIN_TABLE, PRIMES_TABLE, SUBTRACTION_AMOUNTS};
use crate::moves::Cause;
use crate::{Move, Rules, parse_position};

const ADVICE: &str = "write the amounts, each 1 or more, as in `subtraction:1-3,7`, or one of `squares`, \
                      `primes`, `fibonacci` and `powers:2`";

pub(super) struct Subtraction {
    steps: Arc<[Step]>,
    /// Absent for a listed set.
    sequence: Option<Sequence>,
}

/// An endless set, of which `steps` has the amounts up to `largest_heap`.
struct Sequence {
    name: String,
    in_words: String,
    largest_heap: u64,
}

static PRIMES: LazyLock<Arc<[Step]>> = LazyLock::new(|| {
    let mut is_composite = vec![false; PRIMES_TABLE as usize + 1];
    let is_prime = |&number: &usize| {
        !is_composite[number] && {
            is_composite.iter_mut().step_by(number).for_each(|multiple| *multiple = true);
            true
        }
    };
    (2..=PRIMES_TABLE as usize).filter(is_prime).map(|prime| Step::subtraction(prime as u64)).collect()
});

impl Subtraction {
    pub fn parse(text: &str) -> Result<Rules, String> {
        let named = |name: &str, in_words: &str, steps, largest_heap| Subtraction {
            steps,
            sequence: Some(Sequence { name: name.into(), in_words: in_words.into(), largest_heap }),
        };
        let tabulated = |name: &str, in_words: &str, amounts: &mut dyn Iterator<Item = u64>| {
            let steps = amounts.take_while(|&amount| amount <= PLAIN_TABLE).map(Step::subtraction).collect();
            named(name, in_words, steps, PLAIN_TABLE)
        };
        let (name, base) = text.split_once(':').unwrap_or((text, ""));
        let family = match (name.trim(), base.trim().parse::<u64>()) {
            _ if text == "primes" => named(text, "a prime number", PRIMES.clone(), PRIMES_TABLE),
            _ if text == "squares" => tabulated(text, "a square number", &mut (1..).map(|root| root * root)),
            _ if text == "fibonacci" => {
                let pairs = successors(Some((1, 2)), |&(a, b)| Some((b, a + b)));
                tabulated(text, "a Fibonacci number", &mut pairs.map(|(number, _)| number))
            }
            ("powers", Ok(base @ 2..)) => {
                let mut powers = successors(Some(1u64), |power| power.checked_mul(base));
                tabulated(&format!("powers:{base}"), &format!("a power of {base} (1 is one)"), &mut powers)
            }
            ("powers", _) => return Err("write the base, 2 or more, as in `subtraction:powers:2`".into()),
            _ => return listed(text),
        };
        Ok(Rules::of(family))
    }

    fn amounts(&self) -> Vec<String> {
        self.takes().map(|take| take.to_string()).collect()
    }
}

fn listed(text: &str) -> Result<Rules, String> {
    let ranges = if text.contains('-') {
        text.split(',').map(range).collect::<Result<Vec<_>, _>>()?
    } else {
        let amounts = parse_position(text).map_err(|_| ADVICE)?;
        amounts.into_iter().map(|amount| amount..=amount).collect()
    };
    if ranges.iter().any(|range| range.contains(&0)) {
        return Err(ADVICE.into());
    }
    let set = Ranges::merged(ranges);
    if set.count_up_to(u64::MAX) <= SUBTRACTION_AMOUNTS as u64 {
        let steps = set.takes().map(Step::subtraction).collect();
        return Ok(Rules::of(Subtraction { steps, sequence: None }));
    }
    match set.ranges() {
        [only] if *only.start() == 1 => Capped::parse(&only.end().to_string()).map(Rules::of),
        ranges if ranges.len() <= SUBTRACTION_AMOUNTS => Ok(Rules::of(set)),
        _ => Err(format!("the limit is {SUBTRACTION_AMOUNTS} amounts, where a range counts as one")),
    }
}

fn range(item: &str) -> Result<RangeInclusive<u64>, String> {
    let (low, high) = item.split_once('-').unwrap_or((item, item));
    let [Ok(low), Ok(high)] = [low, high].map(|bound| bound.trim().parse::<u64>()) else {
        return Err(ADVICE.into());
    };
    if low > high {
        return Err(format!("the lower bound comes first: write {high}-{low}"));
    }
    Ok(low..=high)
}

impl fmt::Display for Subtraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.sequence {
            Some(sequence) => write!(f, "subtraction:{}", sequence.name),
            None => write!(f, "subtraction:{}", self.amounts().join(",")),
        }
    }
}

impl Family for Subtraction {
    fn uses_every_stone(&self) -> bool {
        self.takes().next() == Some(1)
    }

    fn description(&self) -> String {
        match &self.sequence {
            Some(sequence) => format!("takes {} of stones from one heap", sequence.in_words),
            None => format!("takes one of these amounts from one heap: {}", self.amounts().join(", ")),
        }
    }

    fn move_count(&self, heaps: &[u64], heap: usize) -> u64 {
        Step::within(&self.steps, heaps[heap]).len() as u64
    }

    fn nth_move(&self, _: &[u64], heap: usize, index: u64) -> Move {
        Move::new(heap, self.steps[index as usize].take)
    }

    fn check(&self, heaps: &[u64], chosen: Move) -> Result<(), Cause> {
        Step::check_among(&self.steps, heaps[chosen.heap()], chosen)
    }

    fn check_position(&self, heaps: &[u64]) -> Result<(), String> {
        let limit = self.sequence.as_ref().map_or(u64::MAX, |sequence| sequence.largest_heap);
        match heaps.iter().find(|&&size| size > limit) {
            Some(size) => {
                Err(format!("a heap of {size} is past the limit: the table of {self} ends at {limit}"))
            }
            None => Ok(()),
        }
    }

    fn takes(&self) -> Lazy<'_, u64> {
        Box::new(self.steps.iter().map(|step| step.take))
    }

    fn steps(&self) -> &[Step] {
        &self.steps
    }

    fn has_dense_amounts(&self) -> bool {
        self.sequence.as_ref().is_some_and(|sequence| sequence.name == "primes")
    }

    fn has_period_theorem(&self) -> bool {
        self.sequence.is_none()
    }

    fn follows_misere_nim(&self) -> bool {
        true
    }
}
