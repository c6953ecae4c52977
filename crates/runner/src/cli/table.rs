//! `runner table`: the values of single heaps.

use anyhow::Result;

use super::Status;
use super::args::{Output, Variant};
use super::console::Bar;
use crate::analysis::values::tabulate;
use crate::view::values::value_table;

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

pub fn run(args: &Args) -> Result<Status> {
    let table = tabulate(args.variant.oracle(), args.upto, &Bar::control("heaps"))?;
    args.output.print(&table, value_table)?;
    Ok(Status::Done)
}
