//! The values of single heaps, and their period.

use anyhow::{Result, bail};
use nim_engine::{Layout, Oracle, Outcome, Period, Play, Values};
use serde::Serialize;

use crate::limits::{TABLE_HEAPS, TABLE_PAIRS};
use crate::parallel::Control;
use crate::schedule::completed;

#[derive(Default, Serialize)]
pub struct ValueTable {
    #[serde(skip)]
    pub upto: u64,
    pub rules: String,
    pub play: &'static str,
    pub values: Vec<u32>,
    pub period: Option<u64>,
    pub preperiod: Option<u64>,
    pub p_heaps: Vec<u32>,
    /// In misère play, where a value of 0 does not mean P.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcomes: Option<Vec<&'static str>>,
    /// In a game of two heaps, with the smaller first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub p_positions: Option<Vec<[u64; 2]>>,
}

pub fn tabulate(mut oracle: Oracle, upto: u64, control: &Control) -> Result<ValueTable> {
    if upto > TABLE_HEAPS {
        bail!(
            "--upto is past the limit of {TABLE_HEAPS}; `solve` takes larger heaps where a period is proved"
        );
    }
    let (rules, play) = (&oracle.rules().clone(), oracle.play());
    if !rules.has_independent_heaps() {
        return lost_starts(oracle, upto, control);
    }
    let outcomes = (play == Play::Misere).then(|| {
        oracle.prepare_for(&[upto])?;
        (0..=upto).map(|size| Ok(oracle.solve(&[size])?.outcome())).collect::<Result<Vec<Outcome>>>()
    });
    let outcomes = outcomes.transpose()?;

    let mut values = Values::new(rules);
    values.compute(upto, |heaps| control.report(heaps, Some(upto)))?;
    let listed: Vec<u32> = (0..=upto).map_while(|size| values.get(size)).map(|value| value as u32).collect();
    let is_p = |&size: &u32| {
        outcomes.as_ref().map_or(listed[size as usize] == 0, |outcomes| outcomes[size as usize] == Outcome::P)
    };
    Ok(ValueTable {
        upto,
        rules: rules.to_string(),
        play: play.as_str(),
        period: values.period().map(Period::length),
        preperiod: values.period().map(Period::preperiod),
        p_heaps: (0..=upto as u32).filter(is_p).collect(),
        outcomes: outcomes.as_ref().map(|outcomes| outcomes.iter().map(|outcome| outcome.as_str()).collect()),
        values: listed,
        p_positions: None,
    })
}

/// Linked heaps have no values, so this lists the P positions instead.
fn lost_starts(mut oracle: Oracle, upto: u64, control: &Control) -> Result<ValueTable> {
    let rules = oracle.rules().clone();
    let mut table =
        ValueTable { upto, rules: rules.to_string(), play: oracle.play().as_str(), ..ValueTable::default() };
    let mut is_lost =
        |heaps: &[u64]| oracle.solve(heaps).is_ok_and(|solution| solution.outcome() == Outcome::P);
    match rules.layout() {
        Layout::HeapAndLimit => {
            table.p_heaps =
                (0..=upto as u32).filter(|&size| is_lost(&completed(&rules, vec![size.into()]))).collect();
        }
        Layout::TwoHeaps if upto > TABLE_PAIRS => {
            bail!("--upto is past the limit of {TABLE_PAIRS} for a game of two heaps")
        }
        Layout::TwoHeaps => {
            let smaller = (0..=upto).inspect(|&done| control.report(done, Some(upto)));
            let pairs = smaller.flat_map(|smaller| (smaller..=upto).map(move |larger| [smaller, larger]));
            table.p_positions = Some(pairs.filter(|pair| is_lost(pair)).collect());
        }
        _ => bail!("a single heap of `{rules}` has no value: `positions --outcome P` lists its P positions"),
    }
    Ok(table)
}
