//! `runner run`: play a tournament.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Error, Result, bail};
use clap::value_parser;
use serde::Serialize;

use super::args::{Jobs, Output, Seed};
use super::logs::replay_arguments;
use super::{Context, Status};
use crate::config::Config;
use crate::log::{self, Destination, LogFile, Manifest, WhenPresent};
use crate::schedule::Shard;
use crate::stats::{Shortfall, Summary};
use crate::text::files;
use crate::text::{counted, grouped};
use crate::tournament::{Recorder, Tournament};
use crate::view::{console, standings};

// clap leaves the group of a struct with flattened fields empty, and then cannot tell whether any was given.
#[derive(clap::Args)]
#[group(id = "run", multiple = true, args = ["config", "seed", "rounds", "jobs", "log", "force", "resume", "shard", "json"])]
pub struct Args {
    /// The tournament's TOML file
    #[arg(short, long, value_name = "FILE")]
    config: PathBuf,

    #[command(flatten)]
    seed: Seed,

    /// How many rounds to play; it overrides the config's
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    rounds: Option<u64>,

    #[command(flatten)]
    jobs: Jobs,

    /// Where to write the games; - is standard output [default: logs/CONFIG.jsonl]
    #[arg(long, value_name = "PATH")]
    log: Option<PathBuf>,

    /// Overwrite an existing log instead of moving it aside
    #[arg(long, conflicts_with = "resume")]
    force: bool,

    /// Continue the log where it stopped
    #[arg(long)]
    resume: bool,

    /// Play only part I of N, counted from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    run: &'a str,
    seed: u64,
    log: String,
    /// All the games of this run or shard, played or not.
    scheduled: u64,
    /// The games that were in the log already.
    resumed: u64,
    seconds: f64,
    games_per_second: f64,
}

pub fn run(context: &Context<'_>, args: &Args) -> Result<Status> {
    let (shard, jobs) = (args.shard.unwrap_or(Shard::WHOLE), args.jobs.count());
    let mut config = Config::load(&args.config, context.registry)?;
    config.choose_seed(args.seed.seed);
    config.rounds = args.rounds.unwrap_or(config.rounds);
    let schedule = config.schedule(shard).map_err(Error::msg)?;

    let names = config.names();
    let destination =
        Destination::new(&args.log.clone().unwrap_or_else(|| default_log(args)), &names, &config.inputs)?;
    let continued = if args.resume { open_to_resume(&destination, &mut config, shard)? } else { None };
    if config.is_seed_fresh && shard.count > 1 {
        bail!("shards must share a seed: set `seed` in the config, or give --seed");
    }
    let tournament = Tournament::new(&config, schedule)?;

    // Only now that the config and every bot are known to be good is anything written or moved.
    let when_present = if args.force { WhenPresent::Overwrite } else { WhenPresent::MoveAside };
    let (mut log, manifest) = match continued {
        Some(continued) => continued,
        None => (LogFile::open(&destination, when_present, &names)?, Manifest::new(&config, shard)?),
    };
    let mut recorder = Recorder::new(&tournament);
    if args.resume {
        log::read_played(&mut log, &config, &tournament.schedule, jobs, |game| recorder.count(game))?;
    }
    let (resumed, scheduled) = (recorder.tally.games, tournament.schedule.games());
    if resumed < scheduled || log.is_empty() {
        log.write_manifest(&manifest)?;
    }
    if config.is_seed_fresh {
        tracing::info!("drew the seed {0}; --seed {0} plays these games again", config.seed);
    }
    for (bot, name) in names.iter().enumerate() {
        tournament.roster.pool.keep_stderr_at(bot, destination.stderr_path(name));
    }
    recorder.log = Some(log);

    let resume_advice =
        destination.file().map_or(String::new(), |_| format!(" To continue:\n  {}", resume_command(context)));
    context.interrupt.set_exit_message(|| format!("Interrupted in the middle of a move.{resume_advice}"));
    let is_interrupted = {
        context.interrupt.leave_to_command();
        &context.interrupt.cancel
    };
    let (began, bar) = (Instant::now(), console::progress(Some(scheduled - resumed), "games"));
    let played =
        tournament.play(&mut recorder, jobs, is_interrupted, |games| bar.set_position(games - resumed));
    let seconds = began.elapsed().as_secs_f64();
    let played = played.and(recorder.log.as_mut().map_or(Ok(()), LogFile::sync));
    drop(bar);
    if let Err(error) = played {
        bail!("{error:#}\nThe games so far are whole.{resume_advice}");
    }
    if recorder.has_lost_its_reader {
        return Ok(Status::Done);
    }

    let (run, oracle) = (config.run_id(), &config.oracle);
    let summary = Summary::new(
        recorder.tally,
        &names,
        std::slice::from_ref(&run),
        Some((oracle.rules(), oracle.play())),
        None,
    );
    let whole_run = config.schedule(Shard::WHOLE).map_err(Error::msg)?.games();
    let shortfall =
        Shortfall { run: run.clone(), games: summary.games, scheduled: whole_run, shards: vec![shard] };
    let summary = summary.lacking([shortfall].into_iter().filter(|run| run.games < run.scheduled).collect());
    let (log, games_per_second) =
        (destination.path().to_string_lossy().into(), (summary.games - resumed) as f64 / seconds);
    let report = Report {
        summary: &summary,
        run: &run,
        seed: config.seed,
        log,
        scheduled,
        resumed,
        seconds,
        games_per_second,
    };
    let text =
        if args.output.json { console::json_line(&report)? } else { as_text(context, &report, &destination) };
    match destination {
        Destination::StandardOutput => console::print_to_stderr(&text),
        _ => console::print(&text)?,
    }
    standings::caveats(&summary).iter().for_each(|caveat| tracing::warn!("{caveat}"));
    if is_interrupted.is_cancelled() && summary.games < scheduled {
        let (games, scheduled) = (grouped(summary.games), counted(scheduled, "game"));
        console::print_to_stderr(&format!("Interrupted after {games} of {scheduled}.{resume_advice}\n"));
        return Ok(Status::Interrupted);
    }
    Ok(Status::of_check(summary.has_passed()))
}

fn default_log(args: &Args) -> PathBuf {
    let mut name = args
        .config
        .file_stem()
        .filter(|_| !files::is_dash(&args.config))
        .unwrap_or("stdin".as_ref())
        .to_owned();
    name.push(args.shard.map_or(String::new(), |shard| format!(".shard-{}-of-{}", shard.index, shard.count)));
    name.push(".jsonl");
    Path::new("logs").join(name)
}

/// `None` if there is no log yet, as when a run was killed before its first game.
fn open_to_resume<'a>(
    destination: &'a Destination,
    config: &mut Config<'_>,
    shard: Shard,
) -> Result<Option<(LogFile<'a>, Manifest)>> {
    let Some(path) = destination.file() else {
        bail!("--resume needs a log that is a regular file, not a pipe or a device")
    };
    if !path.exists() {
        return Ok(None);
    }
    let log = LogFile::open(destination, WhenPresent::Keep, &[])?;
    let manifest = log::adopt_manifest(&log, config, shard)?;
    Ok(Some((log, manifest)))
}

fn resume_command(context: &Context<'_>) -> String {
    let kept = context
        .words
        .iter()
        .skip(1)
        .map(String::as_str)
        .filter(|word| !["--force", "--resume"].contains(word));
    context.command(kept.chain(["--resume"]))
}

fn as_text(context: &Context<'_>, report: &Report<'_>, destination: &Destination) -> String {
    let Report { summary, seed, resumed, seconds, .. } = *report;
    let guarantee = standings::guarantee(summary, |first| {
        context.command(replay_arguments([destination.file()], first.game, None))
    });
    let played = match summary.games - resumed {
        0 if resumed == report.scheduled => "Nothing was left to play.".into(),
        games => {
            let (games, rate) =
                (counted(games, if resumed > 0 { "more game" } else { "game" }), report.games_per_second);
            let rate = if rate < 100.0 { format!("{rate:.1}") } else { grouped(rate as u64) };
            format!("Played {games} in {seconds:.3} s: {rate} games per second.")
        }
    };
    let log = if matches!(destination, Destination::StandardOutput) {
        "standard output".into()
    } else {
        files::shown(destination.path())
    };
    format!("{}{guarantee}\nLog: {log} (seed {seed})\n{played}\n", standings::standings(summary))
}
