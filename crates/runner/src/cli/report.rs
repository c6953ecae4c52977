//! `runner report`: what logs add up to.

use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context as _, Result, bail};
use serde::Serialize;

use super::args::{Logs, Output, replay_arguments};
use super::{Context, Status};
use crate::files;
use crate::log::{Catalog, Entry, Ledger, LogReader};
use crate::page::Page;
use crate::stats::{Standing, Summary};
use crate::text::printable;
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
        files::protect_inputs(output, &args.logs.paths)?;
    }
    if matches!(outputs[..], [html, csv] if std::path::absolute(html).ok() == std::path::absolute(csv).ok()) {
        bail!("--html and --csv name the same file");
    }
    let (catalog, mut page) = (Catalog::default(), args.html.as_ref().map(|_| Page::default()));
    let summary = summarise(&args.logs, &catalog, page.as_mut())?;

    let mut written = String::new();
    if let Some((path, page)) = args.html.as_ref().zip(page) {
        written += &write(path, page.render(&summary)?.as_bytes())?;
    }
    if let Some(path) = &args.csv {
        written += &write(path, &as_csv(&summary.standings)?)?;
    }
    if outputs.iter().any(|output| files::is_dash(output)) {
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

/// Checks and counts every game of the logs. `page` sees each that counts.
pub(super) fn summarise(logs: &Logs, catalog: &Catalog, mut page: Option<&mut Page>) -> Result<Summary> {
    let (selection, jobs) = (logs.selection(), logs.jobs.count());
    let reader = LogReader { paths: &logs.paths, catalog, selection, jobs, grades_each_move: page.is_some() };
    let (mut ledger, games, bar) =
        (Ledger::new(catalog), AtomicU64::new(0), console::progress(None, "games"));
    let visit = |entry: Entry<'_>| {
        let counts = ledger.add(&entry)?;
        if let Some(page) = page.as_mut().filter(|_| counts) {
            page.add(&entry);
        }
        games.store(games.load(Relaxed) + 1, Relaxed);
        Ok(ControlFlow::Continue(()))
    };
    let damage = reader.read(visit, || bar.set_position(games.load(Relaxed)))?;
    drop(bar);
    Ok(ledger.close(&damage))
}

/// Prints `json`, or else `tables`, the guarantee and `ending`.
pub(super) fn conclude(
    context: &Context<'_>,
    logs: &Logs,
    summary: &Summary,
    output: &Output,
    json: &impl Serialize,
    tables: &str,
    ending: &str,
) -> Result<Status> {
    if output.json {
        console::print_json(json)?;
    } else {
        let guarantee = standings::guarantee(summary, |first| {
            let (paths, run) = (logs.paths.iter().map(|path| Some(path.as_path())), first.run.as_str());
            context.command(replay_arguments(paths, first.game, summary.has_several_runs.then_some(run)))
        });
        console::print(&format!("{tables}{guarantee}{}{ending}", if ending.is_empty() { "" } else { "\n" }))?;
    }
    standings::caveats(summary).iter().for_each(|caveat| tracing::warn!("{caveat}"));
    Ok(Status::of_check(summary.has_passed()))
}

/// Returns the line that says so.
fn write(path: &Path, contents: &[u8]) -> Result<String> {
    if files::is_dash(path) {
        console::ignore_closed_pipe(std::io::Write::write_all(&mut std::io::stdout(), contents))?;
    } else {
        let written = files::create_parent(path).and_then(|()| fs::write(path, contents));
        written.with_context(|| format!("cannot write {}", files::shown(path)))?;
    }
    Ok(format!("Wrote {}\n", files::shown(path)))
}

fn as_csv(standings: &[Standing]) -> Result<Vec<u8>> {
    // Excel reads a file as UTF-8 only with this mark. Plain ASCII goes without, to spare other readers.
    let mark = if standings.iter().all(|bot| bot.bot.is_ascii()) { "" } else { "\u{feff}" };
    let mut table = csv::Writer::from_writer(Vec::from(mark));
    for standing in standings {
        let name = printable(&standing.bot);
        // A spreadsheet would run such a name as a formula. The apostrophe makes it text.
        let guard = if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
        table.serialize(Standing { bot: format!("{guard}{name}"), ..standing.clone() })?;
    }
    Ok(table.into_inner()?)
}
