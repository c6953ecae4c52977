//! A tournament's config: read, checked in full, and resolved.

mod bots;
mod error;
mod file;
mod positions_file;
mod resolved;
mod starts;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
pub use bots::{Bot, BotKind};
use error::{Checked, Mistake, in_range, parsed};
pub use file::ConfigFile;
use nim_engine::Oracle;
use nim_strategy::Registry;
pub use resolved::{differences, run_id};

use crate::limits::JSON_INTEGER;
use crate::schedule::{Schedule, Shard, Starts};
use crate::text::files;
use crate::text::{quoted, suggestion};

pub struct Config<'a> {
    pub seed: u64,
    /// Whether nobody chose the seed.
    pub is_seed_fresh: bool,
    pub rounds: u64,
    /// Prepared for every start.
    pub oracle: Oracle,
    pub starts: Starts,
    pub bots: Vec<Bot<'a>>,
    /// Places in `bots`, in order. Empty for a full round-robin.
    pub gauntlet: Vec<u16>,
    /// The files that the tournament reads, which no output may replace.
    pub inputs: Vec<PathBuf>,
}

pub fn fresh_seed() -> u64 {
    rand::random_range(0..=JSON_INTEGER)
}

impl<'a> Config<'a> {
    pub fn load(path: &Path, registry: &'a Registry) -> Result<Config<'a>> {
        let name = files::shown(path);
        let source = String::from_utf8(files::read_small(path)?).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            anyhow!(
                "{name}:{}: this line is not UTF-8: save the file as UTF-8",
                memchr::memchr_iter(b'\n', valid).count() + 1
            )
        })?;
        Config::parse(&source, path, registry).map_err(|mistake| anyhow!(mistake.render(&name, &source)))
    }

    fn parse(source: &str, path: &Path, registry: &'a Registry) -> Checked<Config<'a>> {
        let file: ConfigFile = toml::from_str(source).map_err(|error| Mistake::from_toml(&error, source))?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let seed = file.seed.as_ref().map(|seed| in_range("seed", seed, 0..=JSON_INTEGER)).transpose()?;
        let rounds = file
            .rounds
            .as_ref()
            .map(|rounds| in_range("rounds", rounds, 1..=JSON_INTEGER / 2))
            .transpose()?;

        let game = file.game.get_ref();
        let rules = game.rules.as_ref().map(|rules| parsed(rules, str::parse)).transpose()?;
        let mut oracle = Oracle::new(rules.unwrap_or_default(), parsed(&game.play, str::parse)?);

        let mut bots = bots::resolve(&file.bot, folder, registry)?;
        let (mut line, mut counted_to) = (1, 0);
        for (bot, table) in bots.iter_mut().zip(&file.bot) {
            line += source[counted_to..table.span().start].matches('\n').count();
            counted_to = table.span().start;
            bot.origin = format!("{}:{line}: ", files::shown(path));
        }
        let gauntlet = file.gauntlet.iter().flatten().map(|name| parsed(name, |name| find_bot(&bots, name)));
        let mut gauntlet = gauntlet.collect::<Checked<Vec<_>>>()?;
        gauntlet.sort_unstable();
        gauntlet.dedup();

        let starts = starts::resolve(&file.start, folder, &mut oracle)?;
        let mut inputs = vec![path.to_owned()];
        inputs.extend(file.start.get_ref().file.as_ref().map(|name| folder.join(name.get_ref())));
        inputs.extend(bots.iter().filter_map(Bot::program).flat_map(|program| program.possible_files()));

        let (is_seed_fresh, seed, rounds) =
            (seed.is_none(), seed.unwrap_or_else(fresh_seed), rounds.unwrap_or(1));
        let config = Config { seed, is_seed_fresh, rounds, oracle, starts, bots, gauntlet, inputs };
        let place = file.rounds.map_or(file.start.span(), |rounds| rounds.span());
        config.schedule(Shard::WHOLE).map_err(|cause| Mistake::within(place, cause))?;
        Ok(config)
    }

    pub fn choose_seed(&mut self, seed: Option<u64>) {
        if let Some(seed) = seed {
            (self.seed, self.is_seed_fresh) = (seed, false);
        }
    }

    pub fn schedule(&self, shard: Shard) -> Result<Schedule, String> {
        Schedule::new(self.rounds, self.starts.count(), self.bots.len(), &self.gauntlet, shard)
    }

    pub fn names(&self) -> Vec<String> {
        self.bots.iter().map(|bot| bot.name.clone()).collect()
    }
}

/// The place of the bot with that name.
pub fn find_bot(bots: &[Bot<'_>], name: &str) -> Result<u16, String> {
    let advice = || suggestion(name, bots.iter().map(|bot| bot.name.as_str()));
    let place = bots.iter().position(|bot| bot.name == name);
    place.map(|place| place as u16).ok_or_else(|| format!("no bot is named {}: {}", quoted(name), advice()))
}
