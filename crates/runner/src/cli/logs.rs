//! What the commands that read or point to logs share.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use nim_engine::{Play, Rules};
use serde::Serialize;

use super::args::{Jobs, Output};
use super::{Context, Status};
use crate::log::{self, Catalog, Entry, Input, LogReader, Selection};
use crate::page::Page;
use crate::stats::Summary;
use crate::text::files;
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
    pub fn inputs(&self) -> Vec<Input> {
        self.paths.iter().map(|path| Input::new(path)).collect()
    }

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

/// Checks and counts every game of the logs, and gathers a page of them if that is wanted.
pub fn summarise(logs: &Logs, anchor: Option<&str>, wants_page: bool) -> Result<(Summary, Page)> {
    let (inputs, catalog) = (&logs.inputs(), &Catalog::default());
    let (selection, jobs) = (logs.selection(), logs.jobs.count());
    let reader = LogReader { inputs, catalog, selection, jobs, grades_each_move: wants_page };
    let bar = console::progress(None, "games");
    let add = |page: &mut Page, entry: &Entry<'_, '_>| {
        if wants_page {
            page.add(entry);
        }
    };
    let (summary, page) = log::summarise(&reader, anchor, add, |games| bar.set_position(games))?;
    // Otherwise a check with a mistyped run id would pass for ever.
    if summary.games + summary.conflicts == 0
        && (logs.rules.is_some() || logs.play.is_some() || logs.run.is_some())
    {
        bail!("no game in the logs has that --rules, --play or --run");
    }
    Ok((summary, page))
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
