//! Runs a contest solution on cases, and compares its verdicts with the truth.

use anyhow::Result;
use nim_engine::Outcome;

use super::Layout;
use super::generator::Generator;
use super::shrink::shrink;
use crate::external::{Filter, Filtered, Stop};

/// The most cases in one input. Contest solutions may count on there being few.
const SMALL_BATCH: usize = 100;
const LARGE_BATCH: usize = 10;

pub struct Checker {
    pub program: Filter,
    pub generator: Generator,
    pub layout: Layout,
    /// What to print when the first player wins, and when the second does.
    pub labels: [String; 2],
}

pub enum Fault {
    Stop(Stop),
    LineCount,
    /// The first wrong line, from 0.
    Verdict(usize),
}

pub struct Failure {
    pub cases: Vec<Vec<u64>>,
    pub fault: Fault,
    pub expected: Vec<String>,
    pub printed: Vec<String>,
    pub stderr: String,
}

#[derive(Default)]
pub struct Passed {
    pub small: u64,
    pub large: u64,
    pub large_p: u64,
}

impl Checker {
    /// The failure is as small as it could be made.
    pub fn check(&mut self, seed: u64) -> Result<Result<Passed, Failure>> {
        let small = self.generator.small_cases();
        let large = self.generator.large_cases(seed);
        // The first inputs are short, so that a program which fails at once needs little shrinking.
        let mut batches = Vec::new();
        let mut rest = &small[..];
        while !rest.is_empty() {
            let length = (small.len() - rest.len()).clamp(1, SMALL_BATCH).min(rest.len());
            let (batch, later) = rest.split_at(length);
            batches.push(batch);
            rest = later;
        }
        for batch in batches.into_iter().chain(large.chunks(LARGE_BATCH)) {
            if let Some(failure) = self.failure_on(batch)? {
                return Ok(Err(shrink(self, failure)?));
            }
        }
        let mut passed = Passed { small: small.len() as u64, large: large.len() as u64, large_p: 0 };
        for case in &large {
            passed.large_p += u64::from(self.generator.outcome(case)? == Outcome::P);
        }
        Ok(Ok(passed))
    }

    pub(super) fn failure_on(&mut self, cases: &[Vec<u64>]) -> Result<Option<Failure>> {
        let mut expected = Vec::new();
        for case in cases {
            expected.push(self.labels[self.generator.outcome(case)?.winning_seat()].clone());
        }
        let Filtered { output, stderr, stop } = self.program.run(&self.layout.write(cases))?;
        let lines = output.lines().map(str::trim).filter(|line| !line.is_empty());
        let printed: Vec<String> = lines.map(String::from).collect();
        let fault = match stop {
            Some(stop) => Some(Fault::Stop(stop)),
            None if printed.len() != expected.len() => Some(Fault::LineCount),
            None => printed.iter().zip(&expected).position(|(line, truth)| line != truth).map(Fault::Verdict),
        };
        Ok(fault.map(|fault| Failure { cases: cases.to_vec(), fault, expected, printed, stderr }))
    }
}
