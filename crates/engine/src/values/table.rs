//! A growing table of values that stops at its period.

use super::bit_sets::BitSets;
use super::period::{self, Period};
use super::sparse::Mex;
use super::windows::Windows;
use super::{Limit, OutOfReach};
use crate::Rules;
use crate::limits::{PLAIN_TABLE, PRIMES_TABLE, SPLITTING_TABLE};

/// How many options to inspect in search of a period for a heap past the table. It is a count and not a
/// time, so that the same heaps are refused on every machine.
const PERIOD_SEARCH_WORK: u64 = 1_500_000_000;

/// After this many options, a game that has a sparse space or a short period has shown it.
const FORECAST_WORK: u64 = 100_000_000;

/// With this many options still to inspect, the caller would otherwise seem to hang.
const LONG_WORK: u64 = 10_000_000_000;

#[derive(Clone)]
pub(super) struct Table {
    rules: Rules,
    values: Vec<u16>,
    period: Option<Period>,
    method: Method,
    has_said_it_is_slow: bool,
}

/// How the next value is found.
#[derive(Clone)]
enum Method {
    Options(Mex),
    Windows(Windows),
    BitSets(BitSets),
}

impl Method {
    fn of(rules: &Rules) -> Method {
        if rules.family().has_dense_amounts() {
            Method::BitSets(BitSets::new(rules.steps(), PRIMES_TABLE))
        } else if rules.family().ranges().is_empty() {
            Method::Options(Mex::new(rules))
        } else {
            Method::Windows(Windows::new())
        }
    }

    fn next(&mut self, rules: &Rules, values: &[u16]) -> Option<u16> {
        match self {
            Method::Options(mex) => mex.next(rules, values),
            Method::Windows(windows) => windows.next(rules.family().ranges(), values),
            Method::BitSets(sets) => sets.next(values.len()),
        }
    }

    /// Roughly how many options have been inspected. Bit sets seek no period and are never slow, so they keep no count.
    fn work(&self) -> u64 {
        match self {
            Method::Options(mex) => mex.work(),
            Method::Windows(windows) => windows.work,
            Method::BitSets(_) => 0,
        }
    }
}

impl std::fmt::Debug for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} values of {}, period {:?}", self.values.len(), self.rules, self.period)
    }
}

impl Table {
    pub fn new(rules: Rules) -> Table {
        Table {
            method: Method::of(&rules),
            rules,
            values: Vec::new(),
            period: None,
            has_said_it_is_slow: false,
        }
    }

    pub fn period(&self) -> Option<Period> {
        self.period
    }

    #[inline]
    pub fn covers(&self, size: u64) -> bool {
        size < self.values.len() as u64 || self.period.is_some()
    }

    /// `size` is covered.
    #[inline]
    pub fn value(&self, size: u64) -> u64 {
        let index = match self.period {
            Some(period) if size >= self.values.len() as u64 => period.reduce(size),
            _ => size,
        };
        u64::from(self.values[index as usize])
    }

    fn largest_heap(&self) -> u64 {
        if self.rules.splits() { SPLITTING_TABLE } else { PLAIN_TABLE }
    }

    /// The next length at which to look for a period: often enough to stop soon, seldom enough to be linear.
    fn next_checkpoint(&self) -> u64 {
        let known = self.values.len() as u64;
        known + known / 8 + 64
    }

    pub fn with_room(&self, size: u64) -> u64 {
        let roomy = size.max(self.next_checkpoint().min(self.largest_heap()));
        if self.rules.check_position(&[roomy]).is_ok() { roomy } else { size }
    }

    pub fn extend(&mut self, size: u64, progress: &mut dyn FnMut(u64)) -> Result<(), OutOfReach> {
        self.rules.check_position(&[size])?;
        let largest = self.largest_heap();
        while !self.covers(size) {
            let known = self.values.len() as u64;
            let may_find_period =
                self.rules.family().has_period_theorem() && self.method.work() < PERIOD_SEARCH_WORK;
            if size > largest && (known > largest || !may_find_period) {
                let has_searched = known > 0 && self.rules.family().has_period_theorem();
                let searched = has_searched.then(|| known - 1);
                return Err(Limit::Table { rules: self.rules.clone(), size, largest, searched }.into());
            }
            let work_before = self.method.work();
            for heap in known..=self.next_checkpoint().min(size).min(largest) {
                let value = self.method.next(&self.rules, &self.values);
                self.values
                    .push(value.ok_or_else(|| Limit::Value { rules: self.rules.clone(), size: heap })?);
                if heap.is_multiple_of(1024) {
                    progress(heap);
                }
            }
            self.period = period::prove(&self.rules, &self.values);
            if work_before >= FORECAST_WORK && size <= largest && !self.covers(size) {
                self.say_if_slow(
                    size,
                    (self.method.work() - work_before) / (self.values.len() as u64 - known),
                );
            }
        }
        Ok(())
    }

    fn say_if_slow(&mut self, size: u64, work_per_heap: u64) {
        if !self.has_said_it_is_slow && work_per_heap * (size - self.values.len() as u64) > LONG_WORK {
            self.has_said_it_is_slow = true;
            tracing::info!(
                "working out the values of {} up to a heap of {size}. It shows no period so far, so this may take minutes",
                self.rules
            );
        }
    }
}
