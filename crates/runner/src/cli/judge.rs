//! `runner judge`: many positions, one verdict a line.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::Status;
use super::args::Variant;
use crate::analysis::contest::{Cases, End, Layout};
use crate::text::files::{self, ignore_closed_pipe};

const LAYOUT_ADVICE: &str = "If the input has another layout, give --cases counted|eof|zero or --heaps K.";

#[derive(clap::Args)]
#[command(mut_arg("play", |play| play.default_value("misere")))]
pub struct Args {
    /// The cases, each a count of heaps and the heaps; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,

    /// Where the cases end
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    cases: End,

    /// Every case has this many heaps, and does not begin with their count
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..))]
    heaps: Option<u64>,

    /// What to print when the first player wins, and when the second does
    #[arg(long, value_name = "WIN,LOSE", default_value = "Yamato_Saikou!,Meidikeji_Shijiediyi!")]
    #[arg(value_parser = labels, allow_hyphen_values = true)]
    labels: [String; 2],

    #[command(flatten)]
    variant: Variant,
}

fn labels(text: &str) -> Result<[String; 2], &'static str> {
    match text.split(',').map(str::trim).collect::<Vec<_>>()[..] {
        [win, lose] if !win.is_empty() && !lose.is_empty() => {
            Ok([win, lose].map(|label| format!("{label}\n")))
        }
        _ => Err("write two labels with a comma between, as in first,second"),
    }
}

pub fn run(args: &Args) -> Result<Status> {
    crate::log::protect_inputs("-".as_ref(), std::slice::from_ref(&args.file))?;
    if files::is_dash(&args.file) && io::stdin().is_terminal() {
        tracing::info!("type the input, and end with {}", if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" });
    }
    let mut oracle = args.variant.oracle();
    let mut cases =
        Cases::new(files::open(&args.file)?, Layout { end: args.cases, heaps: args.heaps }, &mut oracle);
    let mut out = BufWriter::new(io::stdout().lock());
    let mut written = Ok(());
    while written.is_ok()
        && let Some(outcome) = cases.next_outcome().map_err(|cause| {
            anyhow!("{}:{}: {cause}\n{LAYOUT_ADVICE}", files::shown(&args.file), cases.line())
        })?
    {
        written = out.write_all(args.labels[outcome.winning_seat()].as_bytes());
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
