//! `runner prove`: a bot in every position.

use anyhow::{Error, Result};
use clap::value_parser;
use nim_engine::Move;
use serde_json::{Value, json};

use super::args::{Jobs, Output, Seed, Variant, WhichBot};
use super::{Context, Status};
use crate::config::BotKind;
use crate::limits::BATCH;
use crate::proof::{Counterexample, Extent, Findings, Pattern, Proof};
use crate::roster::Roster;
use crate::text::json::as_lists;
use crate::text::{counted, printable};
use crate::view::{self, console};

#[derive(clap::Args)]
pub struct Args {
    /// How many heaps [default: 4, or 1 under rules that split]
    #[arg(long, value_name = "K", value_parser = value_parser!(u64).range(1..))]
    heaps: Option<u64>,

    /// Each heap runs from 0 to this
    #[arg(long, value_name = "S", default_value_t = 15)]
    size: u64,

    /// How often to ask in each position, each time with another seed and last move [default: 2, or 1 for
    /// a deterministic strategy]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000))]
    samples: Option<u32>,

    #[command(flatten)]
    variant: Variant,

    #[command(flatten)]
    seed: Seed,

    #[command(flatten)]
    jobs: Jobs,

    #[command(flatten)]
    output: Output,

    #[command(flatten)]
    which: WhichBot,

    /// How many requests may be in flight at once [default: 1]
    #[arg(long, value_name = "N", requires = "command", value_parser = value_parser!(u32).range(1..=i64::from(BATCH)))]
    batch: Option<u32>,
}

pub fn run(context: &Context<'_>, args: &Args) -> Result<Status> {
    let (bot, rules) = (args.which.resolve(context.registry, None)?, &args.variant.rules);
    let heaps = args.heaps.unwrap_or(if rules.splits() { 1 } else { 4 });
    let extent = Extent::new(rules, heaps, args.size).map_err(Error::msg)?;
    let mut oracle = args.variant.oracle();
    oracle.prepare(args.size, heaps * args.size)?;

    let seed = args.seed.seed.unwrap_or(0);
    let roster = Roster::new(std::slice::from_ref(&bot), &oracle, || extent.sample(), seed)?;
    let is_deterministic =
        matches!(bot.kind, BotKind::Strategy(definition, _) if definition.is_deterministic());
    let samples = args.samples.unwrap_or(if is_deterministic { 1 } else { 2 });
    let space = extent.solve(rules);

    let (is_interrupted, bar) = (
        {
            context.interrupt.leave_to_command();
            &context.interrupt.cancel
        },
        console::progress(Some(space.len()), "positions"),
    );
    let batch = args.batch.unwrap_or(1) as usize;
    let proof =
        Proof { space: &*space, oracle: &oracle, roster: &roster, samples, batch, seed, is_interrupted };
    let findings = proof.run(args.jobs.count(), |positions| bar.set_position(positions))?;
    drop(bar);
    if is_interrupted.is_cancelled() {
        return Ok(Status::Interrupted);
    }
    if args.output.json {
        console::print_json(&as_json(&findings, &bot.name, args, heaps, samples, space.len()))?;
    } else {
        let reach = if rules.splits() { " and all that follow" } else { "" };
        let extent =
            format!("{} of 0..={}{reach} in {}", counted(heaps, "heap"), args.size, view::variant(&oracle));
        console::print(&view::proof::report(
            &findings,
            &printable(&bot.name),
            &extent,
            space.len(),
            samples,
        ))?;
    }
    Ok(Status::of_check(findings.counterexample.is_none()))
}

fn as_json(findings: &Findings, bot: &str, args: &Args, heaps: u64, samples: u32, space: u64) -> Value {
    let counterexample =
        findings.counterexample.as_ref().map(|Counterexample { heaps, played, forfeit, winning_moves }| {
            json!({
                "heaps": heaps,
                "played": played.map(Move::to_numbers),
                "winning_moves": as_lists(winning_moves),
                "end": forfeit.as_ref().map(|forfeit| forfeit.fault.as_str()),
                "detail": forfeit.as_ref().map(|forfeit| &forfeit.detail),
            })
        });
    let (won, wrong) = (findings.won_positions, findings.wrong_in_won);
    json!({
        "proved": findings.is_proved(),
        "bot": bot,
        "rules": args.variant.rules.to_string(),
        "play": args.variant.play.as_str(),
        "heaps": heaps,
        "size": args.size,
        "samples": samples,
        "positions": won,
        "p_positions": findings.lost_positions,
        "mistakes": wrong,
        "accuracy": findings.accuracy.share().filter(|_| !findings.has_given_up()),
        "answers": findings.accuracy.answers,
        "right_answers": findings.accuracy.right(),
        "space": space,
        "counterexample": counterexample,
        "patterns": findings.patterns().into_iter().map(Pattern::name).collect::<Vec<_>>(),
        "answers_vary": findings.variation.is_some(),
        "draws_random_numbers": findings.random_draw.is_some(),
        "stopped_early": findings.has_given_up(),
        "by_stones": findings.by_stones.iter().collect::<Vec<_>>(),
    })
}
