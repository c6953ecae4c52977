//! Bots made ready to play: strategies built and trained, programs started.

use anyhow::{Result, anyhow};
use nim_engine::Oracle;
use nim_strategy::{Setup, Strategy};

use crate::config::{Bot, BotKind};
use crate::external::Pool;
use crate::panics::contain;
use crate::schedule::seeds::training_seed;
use crate::text::quoted;

pub struct Roster {
    strategies: Vec<Option<Box<dyn Strategy>>>,
    pub pool: Pool,
}

impl Roster {
    /// Fails, naming the bot, if one refuses the game or cannot be started.
    pub fn new(bots: &[Bot<'_>], oracle: &Oracle, sample_starts: &[Vec<u64>], seed: u64) -> Result<Roster> {
        let pool = Pool::new(bots.iter().map(|bot| (bot.name.as_str(), bot.program())), oracle)?;
        for (place, bot) in bots.iter().enumerate() {
            pool.start(place).map_err(|error| anyhow!("{}{error}", bot.origin))?;
        }
        let build = |bot: &Bot<'_>| {
            let BotKind::Strategy(definition, params) = &bot.kind else { return Ok(None) };
            let setup = Setup::new(
                oracle.rules(),
                oracle.play(),
                sample_starts,
                params,
                training_seed(seed, &bot.name),
            );
            let built = contain(|| definition.build(&setup).map_err(|refusal| refusal.to_string())).flatten();
            built.map(Some).map_err(|cause| {
                anyhow!("{}bot {} cannot play this game: {cause}", bot.origin, quoted(&bot.name))
            })
        };
        Ok(Roster { strategies: bots.iter().map(build).collect::<Result<_>>()?, pool })
    }

    /// The bot's strategy, unless it is a program.
    #[inline]
    pub fn strategy(&self, bot: usize) -> Option<&dyn Strategy> {
        self.strategies[bot].as_deref()
    }
}
