//! Bots made ready to play: strategies built and trained, programs built and started.

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, LazyLock};

use anyhow::{Result, bail};
use nim_engine::Oracle;
use nim_strategy::{Setup, Strategy};

use super::panics::{contain, quiet_strategy_panics};
use super::player::Player;
use crate::config::{BotKind, Entrant};
use crate::external::{Callback, Pool};
use crate::forfeit::{BrokenBot, Fault, Forfeit};
use crate::parallel::{self, Control};
use crate::schedule::seeds::training_seed;
use crate::text::quoted;

pub struct Roster {
    strategies: Vec<Option<Box<dyn Strategy>>>,
    callbacks: Vec<Option<Arc<dyn Callback>>>,
    pub pool: Pool,
    pub broken: Vec<BrokenBot>,
}

impl Roster {
    /// Fails, naming them all, if any bots refuse the game, or cannot be started and are not submissions.
    pub fn new(
        bots: &[Entrant],
        oracle: &Oracle,
        sample_starts: impl FnOnce() -> Vec<Vec<u64>> + Send,
        seed: u64,
        control: &Control,
    ) -> Result<Roster> {
        quiet_strategy_panics();
        let pool = Pool::new(bots.iter().map(|bot| (bot.name.as_str(), bot.program())), oracle)?;
        let mut errors = Vec::new();
        let mut broken = Vec::new();
        for (place, failure) in start_programs(bots, &pool, control)? {
            let bot = &bots[place];
            let error = format!("{}bot {} {}", bot.origin, quoted(&bot.name), failure.explained());
            let is_submission = bot.program().is_some_and(|program| program.submission.is_some());
            if is_submission && failure.is_machines_fault {
                // The rest of the class would only say the same.
                bail!(error);
            } else if is_submission {
                pool.mark_broken(place, &failure);
                broken.push(BrokenBot::new(&bot.name, failure.explained()));
            } else {
                errors.push(error);
            }
        }
        refuse_if_any(&errors)?;
        for (place, bot) in bots.iter().enumerate() {
            for note in bot.work.iter().flat_map(|work| &work.notes) {
                tracing::info!("{}: {note}", quoted(&bot.name));
            }
            let left_out = pool.left_out(place);
            if !left_out.is_empty() {
                tracing::warn!("part of {} was left out:\n  {}", quoted(&bot.name), left_out.join("\n  "));
            }
        }

        // Drawing thousands of rare starts can take far longer than the games, and few bots train.
        let sample_starts = LazyLock::new(AssertUnwindSafe(sample_starts));
        let build = |bot: &Entrant| {
            let BotKind::Strategy(definition, params, folder) = &bot.kind else { return None };
            let setup =
                Setup::new(oracle.rules(), oracle.play(), &[], params, training_seed(seed, &bot.name));
            let setup = setup.in_folder(folder).with_lazy_starts(&sample_starts);
            let built = contain(|| definition.build(&setup).map_err(|refusal| refusal.to_string())).flatten();
            built
                .map_err(|cause| {
                    errors.push(format!(
                        "{}bot {} cannot play this game: {cause}",
                        bot.origin,
                        quoted(&bot.name)
                    ))
                })
                .ok()
        };
        let strategies = bots.iter().take_while(|_| !control.cancel.is_cancelled()).map(build).collect();
        control.check_cancelled()?;
        refuse_if_any(&errors)?;
        Ok(Roster { strategies, callbacks: bots.iter().map(Entrant::callback).collect(), pool, broken })
    }

    /// One bot that is not built in, with one try at starting it. If that fails, the roster comes with the cause.
    pub fn of_one(
        bot: &Entrant,
        oracle: &Oracle,
        control: &Control,
    ) -> Result<(Roster, Option<Box<Forfeit>>)> {
        let pool = Pool::new([(bot.name.as_str(), bot.program())].into_iter(), oracle)?;
        let failure = pool.start(0, &|| control.cancel.is_cancelled()).err();
        control.check_cancelled()?;
        Ok((
            Roster { strategies: vec![None], callbacks: vec![bot.callback()], pool, broken: Vec::new() },
            failure,
        ))
    }

    /// Exclusive access to a bot. For a program that may mean a wait, and `None` if the wait is cancelled. A thread
    /// that takes two takes the lower bot first.
    pub fn player(&self, bot: usize, is_cancelled: &dyn Fn() -> bool) -> Option<Player<'_>> {
        self.strategy(bot)
            .map(Player::Strategy)
            .or(self.callbacks[bot].as_deref().map(|callback| Player::Callback(callback, Vec::new())))
            .or_else(|| Some(Player::Program(self.pool.lease(bot, is_cancelled)?.into())))
    }

    /// The bot's strategy, unless it is a program.
    #[inline]
    pub fn strategy(&self, bot: usize) -> Option<&dyn Strategy> {
        self.strategies[bot].as_deref()
    }
}

/// The programs that cannot be started, by their places.
fn start_programs(bots: &[Entrant], pool: &Pool, control: &Control) -> Result<Vec<(usize, Box<Forfeit>)>> {
    let is_cancelled = || control.cancel.is_cancelled();
    let programs: Vec<usize> = (0..bots.len()).filter(|&place| bots[place].program().is_some()).collect();
    let threads = control.bots_at_once().min(pool.most_jobs());
    let start = |&place: &usize| Ok(pool.start(place, &is_cancelled).err());
    let first_tries = parallel::map(&programs, threads, &control.without_progress(), start)?;

    let mut failures = Vec::new();
    for (&place, mut failure) in programs.iter().zip(first_tries) {
        // The others may have kept it from running.
        if programs.len() > 1 && failure.as_ref().is_some_and(|failure| failure.fault == Fault::Timeout) {
            failure = pool.start(place, &is_cancelled).err();
        }
        if let Some(failure) = failure
            && !pool.start_with_definitions(place, &failure, &is_cancelled)
        {
            failures.push((place, failure));
        }
    }
    Ok(failures)
}

fn refuse_if_any(errors: &[String]) -> Result<()> {
    if !errors.is_empty() {
        bail!("{}", errors.join("\n"));
    }
    Ok(())
}
