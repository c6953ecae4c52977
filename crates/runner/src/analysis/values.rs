//! The values of single heaps, and their period.

use anyhow::{Result, bail};
use nim_engine::{Oracle, Outcome, Period, Play, Values};
use serde::Serialize;

use crate::limits::TABLE_HEAPS;
use crate::parallel::Control;

#[derive(Serialize)]
pub struct ValueTable {
    pub rules: String,
    pub play: &'static str,
    pub values: Vec<u32>,
    pub period: Option<u64>,
    pub preperiod: Option<u64>,
    pub p_heaps: Vec<u32>,
    /// In misère play, where a value of 0 does not mean P.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcomes: Option<Vec<&'static str>>,
}

pub fn tabulate(mut oracle: Oracle, upto: u64, control: &Control) -> Result<ValueTable> {
    if upto > TABLE_HEAPS {
        bail!(
            "--upto is past the limit of {TABLE_HEAPS}; `solve` takes larger heaps where a period is proved"
        );
    }
    let (rules, play) = (&oracle.rules().clone(), oracle.play());
    let outcomes = (play == Play::Misere).then(|| {
        oracle.prepare(upto, upto)?;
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
        rules: rules.to_string(),
        play: play.as_str(),
        period: values.period().map(Period::length),
        preperiod: values.period().map(Period::preperiod),
        p_heaps: (0..=upto as u32).filter(is_p).collect(),
        outcomes: outcomes.as_ref().map(|outcomes| outcomes.iter().map(|outcome| outcome.as_str()).collect()),
        values: listed,
    })
}
