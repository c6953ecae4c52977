//! `runner play`: a person against a bot.

use std::io::{self, BufRead, IsTerminal, Read};
use std::path::PathBuf;

use anyhow::{Result, bail};
use nim_engine::{Board, Move};

use super::args::{Seed, Variant, WhichBot, position};
use super::logs::replay_arguments;
use super::{Context, Status};
use crate::config::{Bot, fresh_seed, run_id};
use crate::external::parse_reply;
use crate::forfeit::{Fault, Forfeit};
use crate::limits::REPLY_BYTES;
use crate::log::{Destination, LineWriter, LogFile, WhenPresent};
use crate::referee::Match;
use crate::roster::Roster;
use crate::schedule::Fixture;
use crate::schedule::seeds::GameKey;
use crate::text::json::as_lists;
use crate::text::{printable, quoted};
use crate::view::board::{draw, in_words};
use crate::view::console::print;
use crate::view::explain::{explain, first_winning_moves};
use crate::view::story::decision;
use crate::view::{BAD, BOLD, GOOD, styled, variant};

/// The places of the two players, as if in a config.
const BOT: u16 = 0;
const PERSON: u16 = 1;

const MOST_ROWS: usize = 30;

#[derive(clap::Args)]
pub struct Args {
    /// The start, as 7 9 12 15 or 7,9,12,15
    #[arg(default_value = "1 3 5 7", allow_negative_numbers = true)]
    heaps: Vec<String>,

    /// Whether you move first or second
    #[arg(long, value_enum, default_value = "first", ignore_case = true)]
    seat: Seat,

    #[command(flatten)]
    variant: Variant,

    #[command(flatten)]
    seed: Seed,

    /// Save the game for `runner replay`
    #[arg(long, value_name = "PATH")]
    log: Option<PathBuf>,

    /// Overwrite an existing log instead of moving it aside
    #[arg(long, requires = "log")]
    force: bool,

    #[command(flatten)]
    which: WhichBot,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Seat {
    #[value(alias = "0")]
    First,
    #[value(alias = "1")]
    Second,
}

enum Wish {
    Move(Move),
    Undo,
    Quit,
}

pub fn run(context: &Context<'_>, args: &Args) -> Result<Status> {
    let (bot, start) = (args.which.resolve(context.registry, Some("perfect"))?, position(&args.heaps)?);
    let (seed, mut game) = (args.seed.seed.unwrap_or_else(fresh_seed), Match::new(&args.variant.oracle()));
    let players = if args.seat == Seat::First { [PERSON, BOT] } else { [BOT, PERSON] };
    game.begin(Fixture { players, ..Fixture::default() }, &start, GameKey::new(seed, 0, 0, [0, 0]))?;
    let oracle = game.game().board().solution().oracle().clone();
    let roster = Roster::new(std::slice::from_ref(&bot), &oracle, || vec![start], seed)?;

    let inputs: Vec<PathBuf> =
        bot.program().iter().flat_map(|program| program.possible_files()).chain(["-".into()]).collect();
    let destination = args.log.as_ref().map(|path| Destination::new(path, &[], &inputs)).transpose()?;
    if matches!(destination, Some(Destination::StandardOutput)) {
        bail!("the board goes to standard output: give --log the name of a file");
    }
    let when_present = if args.force { WhenPresent::Overwrite } else { WhenPresent::MoveAside };
    let mut log =
        destination.as_ref().map(|destination| LogFile::open(destination, when_present, &[])).transpose()?;

    let name = printable(&bot.name);
    let fate = if oracle.play() == nim_engine::Play::Normal { "loses" } else { "wins" };
    let title = styled(BOLD, format!("You against {name}, in {}", variant(&oracle)));
    print(&format!("{title}: whoever cannot move {fate}.\n{}\n", instructions(game.game().board())))?;
    // Saved as resigned before every prompt, so that Ctrl-C or a closed terminal loses nothing.
    let save_so_far = |game: &Match| match log.as_mut().filter(|log| log.destination.file().is_some()) {
        Some(log) => {
            let mut left = game.clone();
            left.submit(Err(resignation()));
            log.replace(&as_line(&left, &bot, seed))
        }
        None => Ok(()),
    };
    play_out(&mut game, &roster, &name, save_so_far)?;
    print(&ending(&game, &name))?;

    if let Some(mut log) = log {
        log.replace(&as_line(&game, &bot, seed))?;
        print(&format!(
            "See it again with\n  {}\n",
            context.command(replay_arguments([log.destination.file()], 0, None))
        ))?;
    }
    Ok(Status::Done)
}

fn instructions(board: &Board) -> &'static str {
    match board.rules().splits() {
        false => "Type a heap and how many to take, as in `0 1`. Or: hint, undo, quit.",
        true => {
            "Type a heap and how many to take, as in `0 1`. To split, add how many stay\nin the heap, as in `2 1 3`. Or: hint, undo, quit."
        }
    }
}

fn resignation() -> Box<Forfeit> {
    Forfeit::new(Fault::Resigned, "the player left the game")
}

fn play_out(
    game: &mut Match,
    roster: &Roster,
    name: &str,
    mut save: impl FnMut(&Match) -> Result<()>,
) -> Result<()> {
    let (mut lease, mut input) = (roster.pool.lease(BOT.into(), &|| false), io::stdin().lock());
    while !game.is_finished() {
        let (before, moves) = (game.game().board().heaps().to_vec(), game.game().moves().len());
        if game.bot_to_move() == usize::from(PERSON) {
            save(game)?;
            print(&format!("\n{}", draw(&before, None, MOST_ROWS)))?;
            match ask(game.game().board(), &mut input)? {
                Wish::Move(chosen) => game.submit(Ok(chosen)),
                Wish::Undo if moves >= 2 => game.rewind(moves - 2),
                Wish::Undo => print("You have no move to take back.\n")?,
                Wish::Quit => game.submit(Err(resignation())),
            }
            continue;
        }
        if let Some(strategy) = roster.strategy(BOT.into()) {
            game.consult(strategy);
        } else if let Some(lease) = &mut lease {
            game.ask_program(lease, &|| false)?;
        }
        if let Some(&played) = game.game().moves().get(moves) {
            print(&format!(
                "\n{}{name} plays: {}\n",
                draw(&before, Some(played), MOST_ROWS),
                in_words(&before, played)
            ))?;
        }
    }
    Ok(())
}

/// Asks until the person gives a legal move or a command that changes the game.
fn ask(board: &Board, input: &mut impl BufRead) -> Result<Wish> {
    loop {
        print(&styled(BOLD, "Your move> "))?;
        let mut line = Vec::new();
        input.take(REPLY_BYTES as u64).read_until(b'\n', &mut line)?;
        if line.len() == REPLY_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
        let typed = String::from_utf8_lossy(&line).trim().to_lowercase();
        if line.is_empty() || !io::stdin().is_terminal() {
            print(&format!("{}\n", printable(&typed)))?;
        }
        let advice = match (typed.as_str(), parse_reply(typed.as_bytes())) {
            _ if line.is_empty() => return Ok(Wish::Quit),
            ("quit" | "q" | "exit" | "resign", _) => return Ok(Wish::Quit),
            ("undo" | "u", _) => return Ok(Wish::Undo),
            ("hint" | "h", _) => {
                let (winning, are_all) = first_winning_moves(&board.solution(), 20);
                format!("\n{}", explain(&board.solution(), &winning, are_all))
            }
            ("" | "help" | "?", _) => instructions(board).into(),
            (_, Ok(chosen)) => match board.rules().check(board.heaps(), chosen) {
                Ok(()) => return Ok(Wish::Move(chosen)),
                Err(cause) => format!("That is illegal: {cause}."),
            },
            (_, Err(_)) => format!("{} is not a move.\n{}", quoted(&typed), instructions(board)),
        };
        print(&format!("{advice}\n"))?;
    }
}

fn ending(finished: &Match, name: &str) -> String {
    let game = finished.game();
    let has_won = finished.fixture.players[game.winner()] == PERSON;
    let how = match finished.forfeit() {
        Some(forfeit) if has_won => {
            format!("{name} forfeits ({}): {}", forfeit.fault.as_str(), forfeit.explained())
        }
        Some(_) => return format!("\nYou left the game, so {name} wins.\n"),
        None if finished.bot_to_move() == usize::from(PERSON) => "You have no move left.".into(),
        None => format!("{name} has no move left."),
    };
    let result = if has_won { styled(GOOD, "You win.") } else { styled(BAD, format!("{name} wins.")) };
    format!("\n{how}\n{result} {}\n", decision(game, if has_won { name } else { "you" }))
}

fn as_line(finished: &Match, bot: &Bot<'_>, seed: u64) -> Vec<u8> {
    let (game, person) = (finished.game(), if bot.name == "human" { "person" } else { "human" });
    // A person's moves follow from no seed, so they are part of what tells this game from others.
    let moves = as_lists(game.moves());
    let run = run_id(&(seed, &bot.name, finished.fixture.players, game.start(), moves));
    let players = [(bot.name.as_str(), bot.expect_perfect), (person, false)];
    let mut line = Vec::new();
    LineWriter::new(&run, seed, game.board().solution().oracle(), players.into_iter())
        .write(finished, &mut line);
    line
}
