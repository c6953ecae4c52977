//! Bots made ready to play: strategies built and trained, programs started.

use std::panic::AssertUnwindSafe;
use std::sync::LazyLock;

use anyhow::{Result, bail};
use nim_engine::Oracle;
use nim_strategy::{Setup, Strategy};

use super::panics::{contain, quiet_strategy_panics};
use super::player::Player;
use crate::config::{BotKind, Entrant};
use crate::external::Pool;
use crate::schedule::seeds::training_seed;
use crate::text::quoted;

pub struct Roster {
    strategies: Vec<Option<Box<dyn Strategy>>>,
    pub pool: Pool,
}

impl Roster {
    /// Fails, naming them all, if any bots cannot be started or refuse the game.
    pub fn new(
        bots: &[Entrant],
        oracle: &Oracle,
        sample_starts: impl FnOnce() -> Vec<Vec<u64>> + Send,
        seed: u64,
    ) -> Result<Roster> {
        quiet_strategy_panics();
        let pool = Pool::new(bots.iter().map(|bot| (bot.name.as_str(), bot.program())), oracle)?;
        let start = |(place, bot): (usize, &Entrant)| {
            pool.start(place).map_err(|error| format!("{}{error}", bot.origin))
        };
        all_or_every_error(bots.iter().enumerate().map(start))?;
        // Drawing thousands of rare starts can take far longer than the games, and few bots train.
        let sample_starts = LazyLock::new(AssertUnwindSafe(sample_starts));
        let build = |bot: &Entrant| {
            let BotKind::Strategy(definition, params, folder) = &bot.kind else { return Ok(None) };
            let setup =
                Setup::new(oracle.rules(), oracle.play(), &[], params, training_seed(seed, &bot.name))
                    .in_folder(folder)
                    .with_lazy_starts(&sample_starts);
            let built = contain(|| definition.build(&setup).map_err(|refusal| refusal.to_string())).flatten();
            built.map(Some).map_err(|cause| {
                format!("{}bot {} cannot play this game: {cause}", bot.origin, quoted(&bot.name))
            })
        };
        Ok(Roster { strategies: all_or_every_error(bots.iter().map(build))?, pool })
    }

    /// The sole use of a bot. For a program that may mean a wait, and `None` if the wait is cancelled. A thread
    /// that takes two takes the lower bot first.
    pub fn player(&self, bot: usize, is_cancelled: &dyn Fn() -> bool) -> Option<Player<'_>> {
        self.strategy(bot)
            .map(Player::Strategy)
            .or_else(|| Some(Player::Program(self.pool.lease(bot, is_cancelled)?.into())))
    }

    /// The bot's strategy, unless it is a program.
    #[inline]
    pub fn strategy(&self, bot: usize) -> Option<&dyn Strategy> {
        self.strategies[bot].as_deref()
    }
}

fn all_or_every_error<T>(results: impl Iterator<Item = Result<T, String>>) -> Result<Vec<T>> {
    let mut errors = Vec::new();
    let all = results.filter_map(|result| result.map_err(|error| errors.push(error)).ok()).collect();
    if !errors.is_empty() {
        bail!("{}", errors.join("\n"));
    }
    Ok(all)
}
