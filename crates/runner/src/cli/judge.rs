//! `runner judge`: many positions, one verdict a line, or the check of a program that prints such verdicts.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};
use nim_engine::{Oracle, Play, Rules};

use super::args::RULES_HELP;
use super::{Status, console};
use crate::analysis::contest::check::Checker;
use crate::analysis::contest::generator::Generator;
use crate::analysis::contest::{Cases, End, Layout};
use crate::external::{Filter, parse_time};
use crate::text::files::{self, ignore_closed_pipe};
use crate::view;

const BATTLESHIP_LABELS: [&str; 2] = ["Yamato_Saikou!", "Meidikeji_Shijiediyi!"];

const CHECKING: &str = "Checking a solution";

const LAYOUT_ADVICE: &str = "If the input has another layout, give --cases counted|eof|zero or --heaps K.";

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum CasesEnd {
    /// A count of cases comes first
    #[default]
    Counted,
    /// The cases run to the end of the input
    Eof,
    /// The cases run to a line of zeros
    Zero,
}

#[derive(clap::Args)]
pub struct Args {
    /// The cases, each a count of heaps and the heaps; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,

    /// Where the cases end
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    cases: CasesEnd,

    /// Every case has this many heaps, and does not begin with their count
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..))]
    heaps: Option<u64>,

    /// What to print when the first player wins, and when the second does [default:
    /// Yamato_Saikou!,Meidikeji_Shijiediyi!]
    #[arg(long, value_name = "WIN,LOSE", value_parser = labels, allow_hyphen_values = true)]
    labels: Option<[String; 2]>,

    #[arg(long, help = format!("{RULES_HELP} [default: nim]"))]
    rules: Option<Rules>,

    /// normal (who cannot move loses) or misere (who cannot move wins) [default: misere]
    #[arg(long)]
    play: Option<Play>,

    /// Instead, test this program's verdicts, and show the smallest case that it gets wrong
    #[arg(long, value_name = "COMMAND", conflicts_with = "file", help_heading = CHECKING)]
    check: Option<String>,

    #[command(flatten)]
    limits: Limits,
}

#[derive(clap::Args)]
#[command(next_help_heading = CHECKING)]
#[group(requires = "check", multiple = true)]
struct Limits {
    /// The most heaps in a case
    #[arg(long, value_name = "K", default_value_t = 1_000, conflicts_with = "heaps")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    max_heaps: u64,

    /// The smallest heap
    #[arg(long, value_name = "S", default_value_t = 1)]
    min_size: u64,

    /// The largest heap
    #[arg(long, value_name = "S", default_value_t = 1_000)]
    max_size: u64,

    /// The time for one run of the program
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = parse_time)]
    time: Duration,

    /// The seed for the large cases
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

fn labels(text: &str) -> Result<[String; 2], &'static str> {
    match text.split(',').map(str::trim).collect::<Vec<_>>()[..] {
        [win, lose] if !win.is_empty() && !lose.is_empty() => Ok([win, lose].map(String::from)),
        _ => Err("write two labels with a comma between, as in first,second"),
    }
}

pub fn run(args: &Args) -> Result<Status> {
    if args.play.is_none() && (args.rules.is_some() || args.labels.is_some()) {
        tracing::info!(
            "judging misère play, in which the last move loses; for the other, give --play normal"
        );
    }
    let oracle = Oracle::new(args.rules.clone().unwrap_or_default(), args.play.unwrap_or(Play::Misere));
    let end = match args.cases {
        CasesEnd::Counted => End::Counted,
        CasesEnd::Eof => End::Eof,
        CasesEnd::Zero => End::Zero,
    };
    let layout = Layout { end, heaps: args.heaps };
    let labels = args.labels.clone().unwrap_or(BATTLESHIP_LABELS.map(String::from));
    let Some(command) = &args.check else { return answer(args, oracle, layout, labels) };

    let Limits { max_heaps, min_size, max_size, time, seed } = args.limits;
    let program = Filter::new(command, time, &oracle)?;
    let generator =
        Generator::new(oracle, layout, max_heaps, min_size..=max_size).map_err(|cause| anyhow!(cause))?;
    let mut checker = Checker { program, generator, layout, labels };
    let result = checker.check(seed)?;
    console::print(&match &result {
        Ok(passed) => view::contest::passed(&checker, passed, seed),
        Err(failure) => view::contest::failure(&checker, failure),
    })?;
    Ok(Status::of_check(result.is_ok()))
}

fn answer(args: &Args, mut oracle: Oracle, layout: Layout, labels: [String; 2]) -> Result<Status> {
    let lines = labels.map(|label| label + "\n");
    crate::log::protect_inputs(&["-".into()], std::slice::from_ref(&args.file))?;
    if files::is_dash(&args.file) && io::stdin().is_terminal() {
        tracing::info!("type the input, and end with {}", if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" });
    }
    let mut input = files::open(&args.file)?;
    let mut cases = Cases::new(&mut input, layout, &mut oracle);
    let mut out = BufWriter::new(io::stdout().lock());
    let mut written = Ok(());
    while written.is_ok()
        && let Some(outcome) = cases.next_outcome().map_err(|cause| {
            anyhow!("{}:{}: {cause}\n{LAYOUT_ADVICE}", files::shown(&args.file), cases.line())
        })?
    {
        written = out.write_all(lines[outcome.winning_seat()].as_bytes());
    }
    ignore_closed_pipe(written.and_then(|()| out.flush()))?;
    if let Some((line, doubt)) = cases.doubt() {
        tracing::warn!(
            "{}:{line}: {doubt}, so the answers may be wrong.\n{LAYOUT_ADVICE}",
            files::shown(&args.file)
        );
    }
    Ok(Status::Done)
}
