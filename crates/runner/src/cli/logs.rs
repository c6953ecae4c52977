//! What the commands that read or point to logs share.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Result, bail};
use clap::Args;
use nim_engine::{Play, Rules};
use serde::Serialize;

use super::args::{Jobs, Output};
use super::{Context, Status};
use crate::files;
use crate::log::{Catalog, Entry, Ledger, LogReader, Selection};
use crate::page::Page;
use crate::stats::Summary;
use crate::view::{console, standings};

#[derive(Args)]
pub struct Logs {
    /// The logs to read; - is standard input
    #[arg(required = true, value_name = "LOG")]
    pub paths: Vec<PathBuf>,

    /// Only the games under these rules
    #[arg(long)]
    rules: Option<Rules>,

    /// Only the games in this play: normal or misere
    #[arg(long)]
    play: Option<Play>,

    /// Only the games with this run id
    #[arg(long, value_name = "ID")]
    run: Option<String>,

    #[command(flatten)]
    pub jobs: Jobs,
}

impl Logs {
    pub fn selection(&self) -> Selection {
        Selection { rules: self.rules.clone(), play: self.play, run: self.run.clone(), game: None }
    }
}

/// The arguments of the `replay` that shows one game of these logs. Logs that cannot be read again are `LOG`.
pub fn replay_arguments<'a>(
    logs: impl IntoIterator<Item = Option<&'a Path>>,
    game: u64,
    run: Option<&str>,
) -> Vec<String> {
    let word =
        |path: Option<&Path>| match path.filter(|path| !files::is_dash(path)).map(Path::to_string_lossy) {
            Some(path) if path.starts_with('-') => format!("./{path}"),
            path => path.unwrap_or("LOG".into()).into_owned(),
        };
    let flags = ["--game".into(), game.to_string()].into_iter().chain(run.map(|run| format!("--run={run}")));
    ["replay".into()].into_iter().chain(logs.into_iter().map(word)).chain(flags).collect()
}

/// Checks and counts every game of the logs. `page` sees each that counts.
pub fn summarise(logs: &Logs, mut page: Option<&mut Page>) -> Result<Summary> {
    let catalog = &Catalog::default();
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
    let summary = ledger.close(&damage);
    // Otherwise a check with a mistyped run id would pass for ever.
    if summary.games == 0 && (logs.rules.is_some() || logs.play.is_some() || logs.run.is_some()) {
        bail!("no game in the logs has that --rules, --play or --run");
    }
    Ok(summary)
}

/// Prints `json`, or else `tables`, the guarantee and `ending`.
pub fn conclude(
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
