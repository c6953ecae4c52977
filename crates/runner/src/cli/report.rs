//! `runner report`: what logs add up to.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};
use serde::Serialize;

use super::args::Output;
use super::logs::{Logs, conclude, summarise};
use super::{Context, Status};
use crate::stats::Summary;
use crate::text::files;
use crate::view::csv::as_csv;
use crate::view::{console, standings};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    logs: Logs,

    /// Write one self-contained page, with charts and a game viewer
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Write the standings for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Give ratings and their intervals relative to this bot, instead of to the average
    #[arg(long, value_name = "BOT")]
    anchor: Option<String>,

    /// Let --html or --csv replace a log, a manifest or a config that this command does not read
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    cross_table: Vec<Meeting<'a>>,
}

#[derive(Serialize)]
struct Meeting<'a> {
    bot: &'a str,
    opponent: &'a str,
    games: u64,
    wins: u64,
}

pub fn run(context: &Context<'_>, args: &Args) -> Result<Status> {
    let outputs: Vec<&PathBuf> = args.html.iter().chain(&args.csv).collect();
    for output in &outputs {
        crate::log::protect_inputs(output, &args.logs.paths)?;
        if let Some(record) = crate::log::Irreplaceable::at(output).filter(|_| !args.force) {
            return Err(record.refusal(output));
        }
    }
    if matches!(outputs[..], [html, csv] if std::path::absolute(html).ok() == std::path::absolute(csv).ok()) {
        bail!("--html and --csv name the same file");
    }
    let (summary, page) = summarise(&args.logs, args.anchor.as_deref(), args.html.is_some())?;

    let mut written = String::new();
    if let Some(path) = &args.html {
        written += &write(path, page.render(&summary)?.as_bytes())?;
    }
    if let Some(path) = &args.csv {
        written += &write(path, &as_csv(&summary.standings)?)?;
    }
    if outputs.iter().any(|output| files::is_dash(output)) {
        standings::shortfalls(&summary).for_each(|shortfall| tracing::warn!("unfinished: {shortfall}"));
        standings::caveats(&summary).iter().for_each(|caveat| tracing::warn!("{caveat}"));
        return Ok(Status::of_check(summary.has_passed()));
    }
    let name = |place: usize| summary.standings[place].bot.as_str();
    let meetings = summary.pairings.iter().map(|&([bot, opponent], results)| Meeting {
        bot: name(bot),
        opponent: name(opponent),
        games: results.games(),
        wins: results.wins(),
    });
    let report = Report { summary: &summary, cross_table: meetings.collect() };
    let tables = standings::standings(&summary) + &standings::cross_table(&summary);
    conclude(context, &args.logs, &summary, &args.output, &report, &tables, &written)
}

/// Returns the line that says so.
fn write(path: &Path, contents: &[u8]) -> Result<String> {
    if files::is_dash(path) {
        console::ignore_closed_pipe(std::io::Write::write_all(&mut std::io::stdout(), contents))?;
    } else {
        let written = crate::log::create_parent(path).and_then(|()| fs::write(path, contents));
        written.with_context(|| format!("cannot write {}", files::shown(path)))?;
    }
    Ok(format!("Wrote {}\n", files::shown(path)))
}
