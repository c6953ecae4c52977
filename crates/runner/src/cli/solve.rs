//! `runner solve`: one position.

use anyhow::Result;
use nim_engine::Reason;
use serde_json::json;

use super::Status;
use super::args::{Output, Variant, position};
use crate::text::json::as_lists;
use crate::view::console;
use crate::view::explain::{explain, first_winning_moves, unbalanced_columns, values};

/// Up to this many winning moves are all listed.
const LISTED: usize = 10_000;

/// Where there are more, a person is shown only this many.
const SAMPLED: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// The position, as 7 9 12 15 or 7,9,12,15
    #[arg(required = true, allow_negative_numbers = true)]
    heaps: Vec<String>,

    #[command(flatten)]
    variant: Variant,

    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<Status> {
    let (heaps, mut oracle) = (position(&args.heaps)?, args.variant.oracle());
    let solution = oracle.solve(&heaps)?;
    let (winning, are_all) = first_winning_moves(&solution, LISTED.max(heaps.len()));
    if !args.output.json {
        console::print(&explain(&solution, if are_all { &winning } else { &winning[..SAMPLED] }, are_all))?;
        return Ok(Status::Done);
    }
    console::print_json(&json!({
        "rules": args.variant.rules.to_string(),
        "play": args.variant.play.as_str(),
        "heaps": heaps,
        "outcome": solution.outcome().as_str(),
        "winning_moves": as_lists(&winning),
        "winning_moves_complete": are_all,
        "values": values(&solution).collect::<Vec<_>>(),
        "nim_sum": solution.nim_sum(),
        "unbalanced_columns": unbalanced_columns(solution.nim_sum()),
        "reason": match solution.reason() {
            Reason::NimSum => "nim_sum",
            Reason::MisereEndgame | Reason::MisereLastLargeHeap => "misere_endgame",
            _ => "search",
        },
    }))?;
    Ok(Status::Done)
}
