//! `runner table`: the values of single heaps.

use std::fmt::Write;

use anyhow::{Result, bail};
use nim_engine::{Outcome, Period, Play, Values};
use serde::Serialize;

use super::Status;
use super::args::{Output, Variant};
use crate::limits::TABLE_HEAPS;
use crate::text::{counted, grouped};
use crate::view::{BOLD, console, styled};

#[derive(clap::Args)]
pub struct Args {
    /// The largest heap
    #[arg(long, value_name = "N")]
    upto: u64,

    #[command(flatten)]
    variant: Variant,

    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Table {
    rules: String,
    play: &'static str,
    values: Vec<u32>,
    period: Option<u64>,
    preperiod: Option<u64>,
    p_heaps: Vec<u32>,
    /// In misère play, where a value of 0 does not mean P.
    #[serde(skip_serializing_if = "Option::is_none")]
    outcomes: Option<Vec<&'static str>>,
}

pub fn run(args: &Args) -> Result<Status> {
    let Variant { rules, play } = &args.variant;
    if args.upto > TABLE_HEAPS {
        bail!(
            "--upto is past the limit of {TABLE_HEAPS}; `solve` takes larger heaps where a period is proved"
        );
    }
    let mut oracle = args.variant.oracle();
    let outcomes = (*play == Play::Misere).then(|| {
        oracle.prepare(args.upto, args.upto)?;
        (0..=args.upto).map(|size| Ok(oracle.solve(&[size])?.outcome())).collect::<Result<Vec<Outcome>>>()
    });
    let outcomes = outcomes.transpose()?;

    let (mut values, bar) = (Values::new(rules), console::progress(Some(args.upto), "heaps"));
    values.compute(args.upto, |heaps| {
        // Smaller tables are done before a bar could be read.
        if heaps >= 1 << 16 {
            bar.set_position(heaps);
        }
    })?;
    drop(bar);
    let listed: Vec<u32> =
        (0..=args.upto).map_while(|size| values.get(size)).map(|value| value as u32).collect();
    let is_p = |&size: &u32| {
        outcomes.as_ref().map_or(listed[size as usize] == 0, |outcomes| outcomes[size as usize] == Outcome::P)
    };
    let table = Table {
        rules: rules.to_string(),
        play: play.as_str(),
        period: values.period().map(Period::length),
        preperiod: values.period().map(Period::preperiod),
        p_heaps: (0..=args.upto as u32).filter(is_p).collect(),
        outcomes: outcomes.as_ref().map(|outcomes| outcomes.iter().map(|outcome| outcome.as_str()).collect()),
        values: listed,
    };
    if args.output.json { console::print_json(&table) } else { console::print(&as_text(&table)) }?;
    Ok(Status::Done)
}

fn as_text(table: &Table) -> String {
    const P_HEAPS_SHOWN: usize = 200;
    let (Table { rules, play, values, p_heaps, .. }, upto) = (table, table.values.len() as u64 - 1);
    let mut text = styled(BOLD, format!("{play} {rules}, heaps 0 to {}", grouped(upto)))
        + "\n\nSprague-Grundy values:\n";
    let digits = values.iter().max().map_or(1, |largest| largest.to_string().len());
    grid(&mut text, values, digits);
    text += &match table.period.zip(table.preperiod) {
        Some((period, preperiod)) => {
            format!("\nProved: the values have period {period} and preperiod {preperiod}.\n")
        }
        None => "\nThese values prove no period.\n".into(),
    };
    if let Some(outcomes) = &table.outcomes {
        text += "\nOutcomes of single heaps in misère play:\n";
        grid(&mut text, outcomes, digits);
    }
    let _ = write!(text, "\n{}, where the player to move loses:", counted(p_heaps.len() as u64, "P heap"));
    let per_line = 78 / (upto.to_string().len() + 1);
    for line in p_heaps[..p_heaps.len().min(P_HEAPS_SHOWN)].chunks(per_line) {
        text = line.iter().fold(text + "\n ", |text, size| format!("{text} {size}"));
    }
    text + if p_heaps.len() > P_HEAPS_SHOWN { "\n  … and more; --json has them all\n" } else { "\n" }
}

/// Rows of ten or twenty, each led by its first heap.
fn grid(text: &mut String, cells: &[impl std::fmt::Display], width: usize) {
    let (per_row, lead) = (if width <= 2 { 20 } else { 10 }, cells.len().to_string().len() + 2);
    for (row, cells) in cells.chunks(per_row).enumerate() {
        let _ = write!(text, "{:>lead$}:", row * per_row);
        let _ = cells.iter().try_for_each(|cell| write!(text, " {cell:>width$}"));
        text.push('\n');
    }
}
