//! `runner positions`: labelled positions, one JSON line each.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use nim_engine::Outcome;

use super::Status;
use super::args::{SetIfGiven, SpaceArgs};
use crate::calls::Positions;
use crate::text::files::ignore_closed_pipe;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    space: SpaceArgs,

    /// Only the N positions, where the player to move wins, or only the P positions
    #[arg(long, value_name = "N|P")]
    outcome: Option<Outcome>,

    /// The output is JSON with or without this
    #[arg(long, hide = true)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Status> {
    let mut positions =
        Positions::new().scope(args.space.scope()?).if_given(args.outcome, Positions::outcome).run()?;
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    let written = positions.try_for_each(|position| {
        serde_json::to_writer(&mut out, &position)?;
        writeln!(out)
    });
    ignore_closed_pipe(written.and_then(|()| out.flush()))?;
    Ok(Status::Done)
}
