//! The command line. Each command parses its flags, makes one call and prints. Only this folder knows of signals
//! and exit statuses.

mod args;
mod bots;
mod check_bot;
mod compare;
mod console;
mod exact;
mod grade;
mod init;
mod interrupt;
mod judge;
mod logs;
mod play;
mod positions;
mod prove;
mod replay;
mod report;
mod run;
mod schema;
mod solve;
mod stepper;
mod table;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{ArgAction, CommandFactory, FromArgMatches, Parser, Subcommand};
use interrupt::{INTERRUPTED_STATUS, Interrupt};
use nim_strategy::Registry;

use crate::error::{Error, ErrorKind as Cause};
use crate::parallel::Progress;
use crate::text::shell_command;

/// A tournament engine for Nim and its family of heap games. It knows the truth of every position, so it
/// grades every move.
#[derive(Parser)]
#[command(
    name = "runner",
    version,
    max_term_width = 100,
    arg_required_else_help = true,
    subcommand_negates_reqs = true
)]
#[command(override_usage = "runner --config <FILE> [OPTIONS]\n       runner <COMMAND> [OPTIONS]")]
#[command(
    after_help = "Examples:\n  runner --config configs/misere.toml\n  runner solve 7 9 12 15\n  runner init my-bot\n\n\
    Exit status: 0 done, 1 a check failed, 2 the command could not do its job, 130 interrupted."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    run: Option<run::Args>,

    /// Say more on standard error; twice shows every request and reply
    #[arg(short, long, global = true, action = ArgAction::Count, display_order = 100)]
    verbose: u8,
}

#[derive(Subcommand)]
enum Command {
    /// Play a tournament (the default command)
    #[command(
        after_help = "Examples:\n  runner run --config configs/misere.toml --seed 7\n  runner run --config configs/misere.toml --shard 2/8 --resume"
    )]
    Run(run::Args),
    /// Check every logged game again, or show one move by move
    #[command(
        after_help = "Examples:\n  runner replay logs/misere.jsonl\n  runner replay logs/misere.jsonl --bot greedy --lost-from-winning-seat\n  runner replay logs/misere.jsonl --game 17 --step"
    )]
    Replay(replay::Args),
    /// Ratings and a cross-table from logs, as text, a page or a spreadsheet
    #[command(
        after_help = "Example:\n  runner report logs/misere.jsonl --html report.html --csv standings.csv"
    )]
    Report(report::Args),
    /// Test whether bot A is stronger than bot B, stopping as soon as that is known
    #[command(after_help = "Example:\n  runner compare --config configs/ladder.toml mcts random")]
    Compare(compare::Args),
    /// Work out each bot's chance against each other, and against its exploiter, without sampling
    #[command(after_help = "Example:\n  runner exact --config configs/exact.toml")]
    Exact(exact::Args),
    /// Say who wins a position, how and why
    #[command(
        after_help = "Examples:\n  runner solve 7 9 12 15\n  runner solve --rules kayles --play misere 5 8"
    )]
    Solve(solve::Args),
    /// Answer many cases in contest format, or check a contest solution
    #[command(
        after_help = "Examples:\n  echo 2  1 5  3 1 1 1 | runner judge --play normal --labels first,second\n  runner judge --check ./a.out"
    )]
    Judge(judge::Args),
    /// List the Sprague-Grundy values of single heaps, and their period
    #[command(after_help = "Example:\n  runner table --rules kayles --upto 200")]
    Table(table::Args),
    /// Test a bot in every position: prove it perfect, or show its smallest mistake
    #[command(
        after_help = "Examples:\n  runner prove --bot perfect --play misere\n  runner prove --python my_bot.py:choose --from \"1 3 5 7\""
    )]
    Prove(prove::Args),
    /// Mark a folder of submissions, with a gradebook and feedback for each
    #[command(
        after_help = "Example:\n  runner grade --config configs/class/class.toml --roster configs/class/roster.csv"
    )]
    Grade(grade::Args),
    /// List positions with their outcomes and winning moves, as JSON lines
    #[command(
        after_help = "Examples:\n  runner positions --from \"1 3 5 7\" --play misere\n  runner positions --size 99 --random 1000 --outcome N"
    )]
    Positions(positions::Args),
    /// Play against a bot yourself
    #[command(after_help = "Example:\n  runner play --bot noisy:error_rate=0.2 --play misere 1 3 5 7")]
    Play(play::Args),
    /// Find out why a bot does not work, and how to mend it
    #[command(
        after_help = "Examples:\n  runner check-bot --python my_bot.py:choose --from \"1 3 5 7\"\n  runner check-bot --command \"python3 bots/perfect.py\""
    )]
    CheckBot(check_bot::Args),
    /// List the strategies and their parameters
    #[command(after_help = "Example:\n  runner bots --json")]
    Bots(args::Output),
    /// Write a working config and a Python bot to edit
    #[command(after_help = "Example:\n  runner init my-bot")]
    Init(init::Args),
    /// Print the JSON Schema of the config or of a log line
    #[command(after_help = "Example:\n  runner schema config > config.schema.json")]
    Schema(schema::Args),
    /// Print completions for a shell
    #[command(after_help = "Example:\n  runner completions bash > runner.bash")]
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

/// How a command that did its job ends.
#[derive(Clone, Copy)]
enum Status {
    Done = 0,
    CheckFailed = 1,
    Interrupted = INTERRUPTED_STATUS as isize,
}

impl Status {
    fn of_check(has_passed: bool) -> Status {
        if has_passed { Status::Done } else { Status::CheckFailed }
    }
}

const CANNOT_DO_THE_JOB: u8 = 2;

/// What every command may need.
struct Context<'a> {
    registry: &'a Registry,
    interrupt: &'static Interrupt,
    /// The command line as typed, from the program's name on.
    words: Vec<String>,
}

impl Context<'_> {
    /// The progress callback of a call that can be cancelled. Its first report shows that the call now watches for
    /// that. Before then, as while a bot trains, a signal ends the process at once.
    fn progress(&self, unit: &'static str) -> impl Fn(Progress) + Send + Sync + use<> {
        let interrupt = self.interrupt;
        let bar = console::Bar::new(unit);
        move |progress| {
            interrupt.leave_to_command();
            bar.show(progress);
        }
    }

    /// A command of this program for the user to copy.
    fn command(&self, arguments: impl IntoIterator<Item: Into<String>>) -> String {
        let line =
            shell_command(self.words.iter().take(1).cloned().chain(arguments.into_iter().map(Into::into)));
        // Without the `&`, PowerShell takes a quoted program for a string.
        if cfg!(windows) && line.starts_with('\'') { format!("& {line}") } else { line }
    }
}

pub fn main(registry: &Registry, words: Vec<OsString>) -> ExitCode {
    let cli = match parse(&words) {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(if error.use_stderr() { CANNOT_DO_THE_JOB } else { 0 });
        }
    };
    console::start_diagnostics(cli.verbose);
    let words = words.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let context = Interrupt::install().map(|interrupt| Context { registry, interrupt, words });
    match context.map_err(Into::into).and_then(|context| dispatch(&context, cli)) {
        Ok(status) => ExitCode::from(status as u8),
        Err(error) if error.downcast_ref().map(Error::kind) == Some(Cause::Cancelled) => {
            ExitCode::from(INTERRUPTED_STATUS)
        }
        Err(error) => {
            console::print_to_stderr(&console::labelled(tracing::Level::ERROR, &format!("{error:#}")));
            ExitCode::from(CANNOT_DO_THE_JOB)
        }
    }
}

fn parse(words: &[OsString]) -> Result<Cli, clap::Error> {
    let mut parser = Cli::command();
    let matches = parser.try_get_matches_from_mut(words).map_err(|error| with_tip(error, words))?;
    if matches.subcommand().is_some() && matches.contains_id("run") {
        let advice = "options go after the command's name, as in `runner solve --json 1 2 3`";
        return Err(parser.error(ErrorKind::ArgumentConflict, advice));
    }
    Cli::from_arg_matches(&matches)
}

/// Replaces clap's tip for the slips whose meaning is plain.
fn with_tip(mut error: clap::Error, words: &[OsString]) -> clap::Error {
    let culprit = [ContextKind::InvalidArg, ContextKind::InvalidSubcommand]
        .into_iter()
        .find_map(|kind| error.get(kind));
    let tip = match culprit.map(ToString::to_string).unwrap_or_default().as_str() {
        flag @ ("--misere" | "--normal") => format!("write `--play {}`", &flag[2..]),
        file if file.ends_with(".toml") => "a config goes after `--config`".into(),
        word if !word.starts_with('-') && !word.is_empty() && words.contains(&"--command".into()) => {
            "put the whole command in quotes, as in --command \"python3 bot.py\"".into()
        }
        _ => return error,
    };
    error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    error
}

fn dispatch(context: &Context<'_>, cli: Cli) -> Result<Status> {
    match cli.command.or(cli.run.map(Command::Run)).context("give --config FILE or a command")? {
        Command::Run(args) => run::run(context, &args),
        Command::Replay(args) => replay::run(context, &args),
        Command::Report(args) => report::run(context, &args),
        Command::Compare(args) => compare::run(context, &args),
        Command::Exact(args) => exact::run(context, &args),
        Command::Grade(args) => grade::run(context, &args),
        Command::Solve(args) => solve::run(&args),
        Command::Judge(args) => judge::run(&args),
        Command::Table(args) => table::run(&args),
        Command::Prove(args) => prove::run(context, &args),
        Command::Positions(args) => positions::run(&args),
        Command::Play(args) => play::run(context, &args),
        Command::CheckBot(args) => check_bot::run(&args),
        Command::Bots(output) => bots::run(context, &output),
        Command::Init(args) => init::run(context, &args),
        Command::Schema(args) => schema::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            let name =
                context.words.first().and_then(|path| std::path::Path::new(path).file_stem()?.to_str());
            clap_complete::generate(shell, &mut Cli::command(), name.unwrap_or("runner"), &mut script);
            console::print(&String::from_utf8_lossy(&script)).map(|()| Status::Done)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_examples_that_parse() {
        let cli = Cli::command();
        cli.clone().debug_assert();
        for command in cli.get_subcommands().chain([&cli]) {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples: Vec<&str> = help
                .lines()
                .filter_map(|line| line.split(['|', '>']).find(|part| part.contains(" runner ")))
                .collect();
            assert!(!examples.is_empty(), "{}", command.get_name());
            for example in examples {
                cli.clone().try_get_matches_from(shlex::split(example).unwrap()).unwrap();
            }
        }
    }
}
