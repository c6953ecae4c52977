//! `runner replay`: check logs, find games in them, and show one.

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;

use anyhow::{Result, bail};
use nim_engine::{Grade, display_position};
use serde_json::{Value, json};

use super::args::Output;
use super::logs::{Logs, conclude, replay_arguments, summarise};
use super::{Context, Status};
use crate::log::{Catalog, Entry, Ledger, LogReader, Selection};
use crate::stats::Graded;
use crate::text::files;
use crate::text::json::as_lists;
use crate::text::{counted, printable, quoted, suggestion};
use crate::view::story::{Story, Storyteller};
use crate::view::{console, standings, stepper};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    logs: Logs,

    /// Show this game move by move; among several runs it is the first, unless --run says which
    #[arg(long, value_name = "N")]
    game: Option<u64>,

    /// Walk through the game, or the first that the filters find, with the keyboard
    #[arg(long, conflicts_with = "json")]
    step: bool,

    /// Leave nothing out: every move of a long game, or every game that the filters find
    #[arg(long)]
    all: bool,

    #[command(flatten)]
    output: Output,

    #[command(flatten)]
    filters: Filters,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Filters, which list the games that pass them all")]
struct Filters {
    /// This bot played. The other filters are then about this bot
    #[arg(long, value_name = "NAME")]
    bot: Option<String>,

    /// It was lost by the player who could have forced a win from the start
    #[arg(long)]
    lost_from_winning_seat: bool,

    /// It was forfeited
    #[arg(long)]
    forfeited: bool,

    /// It violates the guarantee
    #[arg(long)]
    violations: bool,
}

impl Filters {
    const LISTED: usize = 20;

    fn are_any(&self) -> bool {
        self.bot.is_some() || self.lost_from_winning_seat || self.forfeited || self.violations
    }

    /// `bot` is the number of the bot that the filters name.
    fn pass(&self, game: &Graded, bot: Option<u32>) -> bool {
        (0..2).any(|seat| {
            bot.is_none_or(|bot| bot == u32::from(game.players[seat]))
                && (!self.lost_from_winning_seat || game.is_thrown_away() && !game.has_won(seat))
                && (!self.forfeited || game.fault_of(seat).is_some())
                && (!self.violations || game.is_violation(seat))
        })
    }
}

pub fn run(context: &Context<'_>, args: &Args) -> Result<Status> {
    if args.game.is_some() || args.step {
        return show(context, args);
    }
    if args.filters.are_any() {
        return list(context, args);
    }
    let (summary, _) = summarise(&args.logs, None, false)?;
    let checked = match summary.bad_lines {
        0 if summary.games == 0 || summary.conflicts > 0 => String::new(),
        0 => format!("Played {} again: every move and result checks out.\n", counted(summary.games, "game")),
        bad => format!("The log is damaged: {} not counted.\n", counted(bad, "bad line")),
    };
    conclude(context, &args.logs, &summary, &args.output, &summary, &standings::standings(&summary), &checked)
}

/// Shows the games that pass the filters to `found` until that breaks, and says whether all lines read were sound.
fn search(
    args: &Args,
    mut found: impl FnMut(&Entry<'_, '_>) -> Result<ControlFlow<()>> + Send,
) -> Result<(bool, Catalog)> {
    let catalog = Catalog::default();
    let bot = args.filters.bot.clone().map(|name| catalog.bots.number(name));
    let selection = Selection { game: args.game, ..args.logs.selection() };
    let reader = LogReader {
        inputs: &args.logs.inputs(),
        catalog: &catalog,
        selection,
        jobs: args.logs.jobs.count(),
        grades_each_move: false,
    };
    let mut has_met_bot = false;
    let visit = |entry: &Entry<'_, '_>| {
        has_met_bot |= entry.graded.players.iter().any(|&player| Some(player.into()) == bot);
        if args.filters.pass(entry.graded, bot) { found(entry) } else { Ok(ControlFlow::Continue(())) }
    };
    let ledger = Ledger::read(&reader, visit, || ())?;
    ledger.report();
    if let Some(name) = args.filters.bot.as_ref().filter(|_| !has_met_bot && args.game.is_none()) {
        bail!(
            "no bot is named {}: {}",
            quoted(name),
            suggestion(name, catalog.bots.items()[1..].iter().map(String::as_str))
        );
    }
    Ok((ledger.is_sound(), catalog))
}

fn list(context: &Context<'_>, args: &Args) -> Result<Status> {
    let (mut matches, mut first, mut described) = (0, None, Vec::new());
    let mut teller = Storyteller::default();
    let (is_sound, catalog) = search(args, |entry| {
        matches += 1;
        first.get_or_insert(*entry.graded);
        if args.all || matches <= Filters::LISTED as u64 {
            let story = teller.story(entry.line)?;
            match args.output.json {
                true => described.push(json!({ "run": story.line.run, "game": story.line.game })),
                false => console::print(&one_line(&story))?,
            }
        }
        Ok(ControlFlow::Continue(()))
    })?;
    let count = counted(matches, "game");
    match first {
        _ if args.output.json => console::print_json(&json!({ "matches": matches, "listed": described }))?,
        None => console::print("No game matches.\n")?,
        Some(first) => {
            let (logs, runs) =
                (args.logs.paths.iter().map(|path| Some(path.as_path())), catalog.runs.items());
            let run = (runs.len() > 1).then(|| runs[first.run as usize].as_str());
            let cut =
                if !args.all && matches > Filters::LISTED as u64 { "; --all lists them all" } else { "" };
            let command = context.command(replay_arguments(logs, first.game, run));
            console::print(&format!("\nFound {count}{cut}. See the first with\n  {command}\n"))?;
        }
    }
    Ok(Status::of_check(is_sound))
}

fn one_line(story: &Story) -> String {
    let Story { line, game } = story;
    let [winner, loser] = [game.winner(), 1 - game.winner()].map(|seat| printable(&line.players[seat]));
    let ending = if game.is_over() { String::new() } else { format!(" ({})", printable(&line.end)) };
    let (start, moves) = (display_position(game.start()), counted(game.moves().len() as u64, "move"));
    format!("game {}: {winner} beat {loser}{ending} in {moves} from {start}\n", line.game)
}

fn show(context: &Context<'_>, args: &Args) -> Result<Status> {
    let mut story = None;
    let (is_sound, _) = search(args, |entry| {
        if story.is_none() {
            story = Some(Storyteller::default().story(entry.line)?);
        }
        // Another log may hold a different game under the same number.
        let reads_on = args.game.is_some() && args.logs.paths.len() > 1;
        Ok(if reads_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    let Some(story) = story else {
        match args.game {
            _ if !is_sound => return Ok(Status::CheckFailed),
            Some(game) if !args.filters.are_any() => bail!("there is no game {game} in the log"),
            _ => bail!("no game in the log matches"),
        }
    };
    if args.output.json {
        console::print_json(&as_json(&story))?;
    } else if args.step {
        let log_was_stdin = args.logs.paths.iter().any(|path| files::is_dash(path));
        match stepper::step(&story, log_was_stdin, || {
            context.interrupt.leave_to_command();
            &context.interrupt.cancel
        }) {
            Ok(false) => return Ok(Status::Interrupted),
            walked => console::ignore_closed_pipe(walked.map(drop))?,
        }
    } else {
        let out: Box<dyn Write> = Box::new(BufWriter::new(io::stdout()));
        let colours = anstream::AutoStream::choice(&io::stdout());
        console::ignore_closed_pipe(story.tell(&mut anstream::AutoStream::new(out, colours), args.all))?;
    }
    Ok(Status::of_check(is_sound))
}

fn as_json(story: &Story) -> Value {
    let Story { line, game } = story;
    let grades = game.move_grades().iter().map(|grade| match grade {
        Grade::Winning => "winning",
        Grade::Mistake => "mistake",
        Grade::Hopeless => "hopeless",
    });
    json!({
        "run": line.run,
        "game": line.game,
        "rules": game.board().rules().to_string(),
        "play": game.board().play().as_str(),
        "start": game.start(),
        "outcome": game.start_outcome().as_str(),
        "players": line.players,
        "moves": as_lists(game.moves()),
        "grades": grades.collect::<Vec<_>>(),
        "first_mistake": story.mistakes().next(),
        "winner": game.winner(),
        "end": line.end,
        "detail": line.detail,
        "decision": story.decision(),
    })
}
