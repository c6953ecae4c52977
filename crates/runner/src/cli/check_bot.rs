//! `runner check-bot`: named checks of a program, each with how to mend it.

use anyhow::Result;

use super::Status;
use super::args::{Allowances, Output, Variant};
use crate::calls::Diagnose;
use crate::view;

#[derive(clap::Args)]
pub struct Args {
    /// A program that speaks the bot protocol, run without a shell
    #[arg(long)]
    command: String,

    #[command(flatten)]
    variant: Variant,

    #[command(flatten)]
    output: Output,

    #[command(flatten)]
    allowances: Allowances,
}

pub fn run(args: &Args) -> Result<Status> {
    let Variant { rules, play } = &args.variant;
    let diagnosis = Diagnose::new(args.allowances.bot(&args.command)).rules(rules).play(*play).examine()?;
    args.output.print(&diagnosis, view::diagnosis::diagnosis)?;
    Ok(Status::of_check(diagnosis.passed))
}
