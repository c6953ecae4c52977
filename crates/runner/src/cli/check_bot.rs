//! `runner check-bot`: named checks of a program, each with how to mend it.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use nim_engine::{Board, Game, Move, Oracle, display_position};
use nim_strategy::Rng;
use serde::Serialize;

use super::Status;
use super::args::{Allowances, Output, Variant};
use crate::external::{Failure, Lease, Pool, Request};
use crate::forfeit::{Fault, Forfeit};
use crate::text::{printable, printable_lines};
use crate::view::board::as_typed;
use crate::view::{BAD, DIM, GOOD, console, styled, variant};

const CHECKS: [&str; 6] = ["starts", "answers", "flushes", "moves legally", "is reproducible", "exits"];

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

#[derive(Serialize)]
struct Check {
    name: &'static str,
    /// Absent if an earlier failure kept it from running.
    passed: Option<bool>,
    problem: Option<String>,
    advice: Option<&'static str>,
}

#[derive(Serialize)]
struct Latency {
    first_ms: f64,
    median_ms: f64,
    max_ms: f64,
}

#[derive(Serialize)]
struct Diagnosis {
    passed: bool,
    rules: String,
    play: &'static str,
    checks: [Check; 6],
    latency: Option<Latency>,
}

impl Diagnosis {
    /// Records a check, and says whether it passed.
    fn record(&mut self, name: &str, problem: Option<String>, advice: &'static str) -> bool {
        let passed = problem.is_none();
        if let Some(check) = self.checks.iter_mut().find(|check| check.name == name) {
            *check = Check {
                name: check.name,
                passed: Some(passed),
                advice: problem.as_ref().map(|_| advice),
                problem,
            };
        }
        self.passed &= passed;
        passed
    }
}

/// A position from a random game, and the move that led to it.
type Question = (Board, Option<Move>);

pub fn run(args: &Args) -> Result<Status> {
    let (bot, oracle) = (args.allowances.bot(&args.command)?, args.variant.oracle());
    let questions = questions(&oracle);
    if questions.is_empty() {
        bail!("these rules leave no small position with a move to ask about");
    }
    let mut diagnosis = Diagnosis {
        passed: true,
        rules: oracle.rules().to_string(),
        play: oracle.play().as_str(),
        checks: CHECKS.map(|name| Check { name, passed: None, problem: None, advice: None }),
        latency: None,
    };
    let pool = Pool::new([(bot.name.as_str(), bot.program())].into_iter(), &oracle)?;
    let advice = "Check the path from this folder. Write, say, --command \"python3 bot.py\".";
    if diagnosis.record("starts", pool.start(0).err().map(|error| error.to_string()), advice)
        && let Some(mut lease) = pool.lease(0, &|| false)
    {
        examine(&mut lease, &questions, &mut diagnosis)?;
    }
    if args.output.json {
        console::print_json(&diagnosis)
    } else {
        console::print(&as_text(&diagnosis, &bot.name, &oracle))
    }?;
    Ok(Status::of_check(diagnosis.passed))
}

fn questions(oracle: &Oracle) -> Vec<Question> {
    let least = oracle.rules().takes().next().unwrap_or(0).min(1_000_000);
    let starts = [
        vec![3, 4, 5],
        vec![1],
        vec![0, 2],
        vec![1, 1, 1],
        vec![7, 9, 12, 15],
        vec![1, 3, 5, 7, 9, 11],
        vec![least, 2 * least + 3],
    ];
    let (mut game, mut rng, mut questions) = (Game::new(oracle.clone()), Rng::from_key([0; 4]), Vec::new());
    for start in starts {
        let has_begun = game.begin(&start).is_ok();
        while let Some(next) =
            game.board().nth_move(rng.below(game.board().move_count())).filter(|_| has_begun)
        {
            questions.push((game.board().clone(), game.moves().last().copied()));
            let _ = game.apply(next);
        }
    }
    questions
}

/// The outer error is the runner's own, and the inner one the bot's.
fn ask(lease: &mut Lease<'_>, questions: &[Question], number: usize) -> Result<Result<Move, Box<Forfeit>>> {
    let (board, last) = &questions[number];
    let request =
        Request { game: number as u64, heaps: board.heaps(), last: *last, seed: 81_523 + number as u64 };
    match lease.ask([request].into_iter(), &|| false) {
        Ok(replies) => Ok(Ok(replies[0])),
        Err(Failure::Forfeit(forfeit)) => Ok(Err(forfeit.at(board.heaps()))),
        Err(Failure::System(error)) => Err(error),
        Err(Failure::Cancelled) => bail!("the check was cancelled"),
    }
}

fn examine(lease: &mut Lease<'_>, questions: &[Question], diagnosis: &mut Diagnosis) -> Result<()> {
    let (mut answers, mut times, mut illegal) = (Vec::new(), Vec::new(), None);
    for (number, (board, _)) in questions.iter().enumerate() {
        let began = Instant::now();
        let answer = match ask(lease, questions, number)? {
            Ok(answer) => answer,
            Err(forfeit) => return diagnose_silence(lease, questions, number, &forfeit, diagnosis),
        };
        times.push(began.elapsed().as_secs_f64() * 1e3);
        let cause = board.rules().check(board.heaps(), answer).err();
        illegal =
            illegal.or(cause.map(|cause| Forfeit::illegal(board, answer, cause).at(board.heaps()).detail));
        answers.push(answer);
    }
    let first_ms = times[0];
    times[1..].sort_by(f64::total_cmp);
    diagnosis.latency =
        Some(Latency { first_ms, median_ms: times[times.len() / 2], max_ms: times[times.len() - 1] });
    diagnosis.record("answers", None, "");
    diagnosis.record("flushes", None, "");
    diagnosis.record("moves legally", illegal, LEGALITY_ADVICE);

    let lingers = (!lease.exits_within(Duration::from_secs(2)))
        .then(|| "it was still running 2s after its input ended".into());
    diagnosis.record("exits", lingers, "Leave the loop at the end of input.");

    // A fresh process and the opposite order show up both unseeded randomness and state kept between requests.
    let mut difference = None;
    for (number, &before) in answers.iter().enumerate().rev() {
        let position = display_position(questions[number].0.heaps());
        difference = match ask(lease, questions, number)? {
            Ok(again) if again == before => continue,
            Ok(again) => Some(format!(
                "the same request, for {position}, got `{}` and then `{}`",
                as_typed(before),
                as_typed(again)
            )),
            Err(forfeit) => Some(format!("when asked again, {}", forfeit.explained())),
        };
        break;
    }
    diagnosis.record(
        "is reproducible",
        difference,
        "Draw random numbers only from the request's `seed`, and keep no state.",
    );
    Ok(())
}

const LEGALITY_ADVICE: &str = "Reply with the heap's number, from 0, and how many to take. Check --rules.";

fn diagnose_silence(
    lease: &mut Lease<'_>,
    questions: &[Question],
    number: usize,
    forfeit: &Forfeit,
    diagnosis: &mut Diagnosis,
) -> Result<()> {
    let (check, advice) = match forfeit.fault {
        Fault::Timeout
            if number == 0 && {
                lease.close_input_after_request();
                ask(lease, questions, number)?.is_ok()
            } =>
        {
            diagnosis.record("answers", None, "");
            let advice =
                "Read one line at a time, and flush each reply: print(..., flush=True), fflush(stdout).";
            diagnosis.record("flushes", Some("its answer came only once its input had ended".into()), advice);
            return Ok(());
        }
        Fault::Timeout => {
            ("answers", "Answer each line as it comes, or raise --move-time. Check --protocol.")
        }
        Fault::IllegalMove => ("moves legally", LEGALITY_ADVICE),
        Fault::BadReply => {
            ("answers", "Print only the move on standard output, and all else on standard error.")
        }
        _ if forfeit.stderr.is_empty() => {
            ("answers", "Keep reading requests until the input ends. Check --protocol.")
        }
        _ => ("answers", "Mend the error that it printed. If that is about the request, check --protocol."),
    };
    diagnosis.record(check, Some(forfeit.explained()), advice);
    Ok(())
}

fn as_text(diagnosis: &Diagnosis, name: &str, oracle: &Oracle) -> String {
    let mut text = format!("Checking {} in {}\n\n", printable(name), variant(oracle));
    for Check { name, passed, problem, advice } in &diagnosis.checks {
        let mark = match passed {
            Some(true) => styled(GOOD, "ok     "),
            Some(false) => styled(BAD, "FAILED "),
            None => styled(DIM, "skipped"),
        };
        text += &format!("  {mark} {name}\n");
        if let Some((problem, advice)) = problem.as_ref().zip(*advice) {
            text.extend(
                printable_lines(problem).lines().chain([advice]).map(|line| format!("          {line}\n")),
            );
        }
    }
    if let Some(Latency { first_ms, median_ms, max_ms }) = diagnosis.latency {
        text += &format!(
            "\nLatency: first reply {first_ms:.1} ms, then median {median_ms:.3} ms and slowest {max_ms:.3} ms.\n"
        );
    }
    text + if diagnosis.passed { "All checks passed. `prove` will tell whether it plays well.\n" } else { "" }
}
