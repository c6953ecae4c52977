//! `runner compare`: is A stronger than B?

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Error, Result, bail};
use clap::value_parser;
use serde_json::json;

use super::args::{Jobs, Output, Seed};
use super::{Context, Status};
use crate::config::{Config, find_bot};
use crate::schedule::Shard;
use crate::schedule::seeds::mix;
use crate::stats::{Graded, Hypotheses, Sprt, Standing, Stop, Summary};
use crate::text::{counted, grouped, listed, percent, printable};
use crate::tournament::{Recorder, Tournament};
use crate::view::{BOLD, console, styled, table, variant};

/// The test gives up after this many repeated pairs in a row, or a whole round of them if that is more.
const REPEATS_IN_A_ROW: u64 = 500;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// The TOML file with the game, the starts and both bots; its rounds do not count
    #[arg(short, long, value_name = "FILE")]
    config: PathBuf,

    /// The name of the bot that may be stronger
    a: String,

    /// The name of the bot to measure it against
    b: String,

    /// A lead of this many Elo points or fewer counts as not stronger
    #[arg(long, value_name = "ELO", default_value_t = 0.0)]
    elo0: f64,

    /// A lead of this many Elo points or more counts as stronger
    #[arg(long, value_name = "ELO", default_value_t = 10.0)]
    elo1: f64,

    /// The chance of saying `stronger` at a lead of --elo0
    #[arg(long, value_name = "CHANCE", default_value_t = 0.05)]
    alpha: f64,

    /// The chance of saying `not_stronger` at a lead of --elo1
    #[arg(long, value_name = "CHANCE", default_value_t = 0.05)]
    beta: f64,

    /// Stop undecided after this many games
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = value_parser!(u64).range(2..=1 << 50))]
    max_games: u64,

    #[command(flatten)]
    seed: Seed,

    #[command(flatten)]
    jobs: Jobs,

    #[command(flatten)]
    output: Output,
}

impl Args {
    fn hypotheses(&self) -> Result<Hypotheses> {
        let Args { elo0, elo1, alpha, beta, .. } = *self;
        if !(-1_000.0 <= elo0 && elo0 < elo1 && elo1 <= 1_000.0) {
            bail!("--elo0 must be below --elo1, and both within the limits of -1000 and 1000");
        }
        if ![alpha, beta].iter().all(|&chance| 0.0 < chance && chance < 0.5) {
            bail!("--alpha and --beta must be above 0 and below 0.5");
        }
        Ok(Hypotheses { elo0, elo1, alpha, beta })
    }
}

pub fn run(context: &Context<'_>, args: &Args) -> Result<Status> {
    let hypotheses = args.hypotheses()?;
    let mut config = Config::load(&args.config, context.registry)?;
    let place = |name| find_bot(&config.bots, name).map(usize::from).map_err(Error::msg);
    let places = [place(&args.a)?, place(&args.b)?];
    if places[0] == places[1] {
        bail!("name two different bots; to test a bot against itself, enter it twice");
    }
    config.bots = places.map(|place| config.bots[place].clone()).into();
    config.gauntlet.clear();
    config.rounds = args.max_games.div_ceil(2 * config.starts.count());
    config.choose_seed(args.seed.seed);
    let tournament =
        Tournament::new(&config, config.schedule(Shard::WHOLE).map_err(Error::msg)?.scattered())?;

    let (mut test, mut stop, mut first_of_pair) =
        (Sprt::new(hypotheses, REPEATS_IN_A_ROW.max(config.starts.count())), None, None);
    let mut observe = |game: &Graded| {
        // A sits first in a pair's first game, and second in its second.
        let Some(first) = first_of_pair.take() else {
            first_of_pair = Some(*game);
            return ControlFlow::Continue(());
        };
        let wins = usize::from(Graded::has_won(&first, 0)) + usize::from(game.has_won(1));
        stop = test.add_pair(wins, mix(mix(first.fingerprint, 0), game.fingerprint));
        let has_room_for_a_pair = game.game + 3 <= args.max_games;
        if stop.is_none() && has_room_for_a_pair { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let mut recorder = Recorder::new(&tournament);
    recorder.observer = Some(&mut observe);
    let (is_interrupted, bar) = (
        {
            context.interrupt.leave_to_command();
            &context.interrupt.cancel
        },
        console::progress(None, "games"),
    );
    tournament.play(&mut recorder, args.jobs.count(), is_interrupted, |games| bar.set_position(games))?;
    drop(bar);

    let summary = Summary::new(recorder.tally, &config.names(), &[config.run_id()], None, None);
    let standing = |number| summary.standings.iter().find(|standing| standing.number == number).cloned();
    let Some((a, b)) = standing(0).zip(standing(1)).filter(|_| summary.games > 1) else {
        return Ok(Status::Interrupted);
    };
    let rating = test.rating();
    let a = &Standing { elo: rating.elo, elo_low: rating.low, elo_high: rating.high, ..a };
    let b = &Standing { elo: 0.0 - rating.elo, elo_low: 0.0 - rating.high, elo_high: 0.0 - rating.low, ..b };
    let was_interrupted = stop.is_none() && is_interrupted.is_cancelled();
    let comparison = Comparison { config: &config, test, stop, was_interrupted, bots: [a, b] };
    if args.output.json {
        console::print_json(&comparison.as_json())
    } else {
        console::print(&comparison.as_text())
    }?;
    Ok(if was_interrupted { Status::Interrupted } else { Status::Done })
}

struct Comparison<'a> {
    config: &'a Config<'a>,
    test: Sprt,
    stop: Option<Stop>,
    was_interrupted: bool,
    bots: [&'a Standing; 2],
}

impl Comparison<'_> {
    fn verdict(&self) -> &'static str {
        match self.stop {
            _ if self.bots.iter().any(|bot| !bot.answered) => "undecided",
            Some(Stop::Stronger) => "stronger",
            Some(Stop::NotStronger) => "not_stronger",
            Some(Stop::OnlyRepeats) | None => "undecided",
        }
    }

    /// A's lead and its interval. Two ratings average 0, so the lead is twice A's.
    fn lead(&self) -> [f64; 3] {
        [self.bots[0].elo, self.bots[0].elo_low, self.bots[0].elo_high].map(|elo| 2.0 * elo)
    }

    fn as_json(&self) -> serde_json::Value {
        let (Sprt { hypotheses, pairs, repeats, .. }, [elo, low, high]) = (&self.test, self.lead());
        json!({
            "verdict": self.verdict(),
            "games": self.bots[0].games,
            "rules": self.config.oracle.rules().to_string(),
            "play": self.config.oracle.play().as_str(),
            "seed": self.config.seed,
            "elo": elo,
            "elo_low": low,
            "elo_high": high,
            "llr": hypotheses.log_likelihood_ratio(*pairs),
            "llr_bounds": hypotheses.bounds(),
            "pairs": { "lost": pairs[0], "split": pairs[1], "won": pairs[2], "repeated": repeats },
            "a": self.bots[0],
            "b": self.bots[1],
        })
    }

    fn as_text(&self) -> String {
        let (Sprt { hypotheses, pairs, repeats, .. }, [elo, low, high]) = (&self.test, self.lead());
        let ([a, b], Hypotheses { elo0, elo1, .. }) = (self.bots.map(|bot| printable(&bot.bot)), hypotheses);
        let silent =
            listed(self.bots.iter().filter(|bot| !bot.answered).map(|bot| printable(&bot.bot)), "and");
        let finding = match self.stop {
            _ if !silent.is_empty() => {
                format!("{silent} never made a legal move. `check-bot` finds out why.")
            }
            Some(Stop::Stronger) => format!("{a} leads {b} by more than {elo0} Elo."),
            Some(Stop::NotStronger) => format!("{a} does not lead {b} by as much as {elo1} Elo."),
            Some(Stop::OnlyRepeats) => {
                "the bots only repeat earlier games, which adds no evidence.\nAdd `random` starts.".into()
            }
            None if self.was_interrupted => "the test was interrupted.".into(),
            None if *repeats > pairs.iter().sum() => {
                "the test reached --max-games, mostly with repeats.\nAdd `random` starts.".into()
            }
            None => "the test reached --max-games.".into(),
        };
        let row = |bot: &Standing| {
            let accuracy = percent(bot.right_answers, bot.answers);
            vec![
                printable(&bot.bot),
                bot.wins.to_string(),
                percent(bot.wins, bot.games),
                accuracy,
                bot.forfeits.to_string(),
                bot.forfeit_wins.to_string(),
            ]
        };
        let header =
            ["Bot", "Wins", "Score", "Accuracy", "Forfeits", "By forfeit"].map(String::from).to_vec();
        let ([lost, split, won], [lower, upper]) = (pairs.map(grouped), hypotheses.bounds());
        let lead = format!("Elo difference: {elo:+.1} (95% interval {low:+.1} to {high:+.1})\n");
        let lead = if silent.is_empty() { lead.as_str() } else { "" };
        format!(
            "{}: {finding}\n\n{}\n{lead}\
             Pairs: {won} won, {split} split, {lost} lost, and {} left out\n\
             Log-likelihood ratio: {:.2} (the test stops at {lower:.2} or {upper:.2})\n\
             Played {} of {}, seed {}.\n",
            styled(BOLD, self.verdict()),
            table([header, row(self.bots[0]), row(self.bots[1])]),
            counted(*repeats, "repeat"),
            hypotheses.log_likelihood_ratio(*pairs),
            counted(self.bots[0].games, "game"),
            variant(&self.config.oracle),
            self.config.seed,
        )
    }
}
