//! `runner grade`: marks and feedback for a class.

use std::path::PathBuf;

use anyhow::Result;

use super::args::{Jobs, Output, Seed, SetIfGiven};
use super::{Context, Status};
use crate::calls::{CLASS_FILES, Grading};
use crate::config::Config;
use crate::text::files::shown;
use crate::view::gradebook::gradebook;

#[derive(clap::Args)]
pub struct Args {
    /// The TOML file with the game, the starts and the submissions
    #[arg(short, long, value_name = "FILE")]
    config: PathBuf,

    /// The folder for grades.csv, index.html, and each student's feedback.html and results.json
    #[arg(long, value_name = "DIR", default_value = "grades")]
    out: PathBuf,

    /// The class's names, one a line or in a column of a CSV; those with no submission get a row too
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,

    /// Let the output replace a log, a manifest or a config that this command does not read
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    seed: Seed,

    #[command(flatten)]
    jobs: Jobs,

    #[command(flatten)]
    output: Output,
}

pub fn run(context: &Context<'_>, args: &Args) -> Result<Status> {
    let book = Grading::new(Config::load(&args.config, context.registry)?)
        .out(&args.out)
        .if_given(args.roster.as_ref(), Grading::roster)
        .force(args.force)
        .if_given(args.seed.seed, Grading::seed)
        .if_given(args.jobs.count(), Grading::jobs)
        .on_progress(context.progress("bots"))
        .cancel_with(&context.interrupt.cancel)
        .run()?;
    let [table, index] = CLASS_FILES.map(|file| shown(&args.out.join(file)));
    args.output.print(&book, |book| {
        format!("{}\nWrote {table}, {index} and a folder for each bot.\n", gradebook(book))
    })?;
    Ok(Status::Done)
}
