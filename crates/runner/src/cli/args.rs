//! The flags that several commands share, so that each means the same everywhere.

use anyhow::{Result, bail};
use clap::{Args, value_parser};
use nim_engine::{Oracle, Play, Rules, parse_position};
use nim_strategy::Registry;
use serde::Serialize;

use super::console;
use crate::config::Bot;
use crate::limits::{JOBS, JSON_INTEGER};

/// For a builder whose setting comes from a flag that may be absent.
pub trait SetIfGiven: Sized {
    fn if_given<T>(self, flag: Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        match flag {
            Some(value) => set(self, value),
            None => self,
        }
    }
}

impl<Builder> SetIfGiven for Builder {}

#[derive(Args)]
pub struct Output {
    /// Print the result as one line of JSON
    #[arg(long)]
    pub json: bool,
}

impl Output {
    pub fn print<T: Serialize>(&self, result: &T, as_text: impl FnOnce(&T) -> String) -> Result<()> {
        if self.json { console::print_json(result) } else { console::print(&as_text(result)) }
    }
}

#[derive(Args)]
pub struct Jobs {
    /// How many threads to use; results do not depend on it [default: all cores]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(JOBS)))]
    jobs: Option<u32>,
}

impl Jobs {
    pub fn count(&self) -> Option<usize> {
        self.jobs.map(|jobs| jobs as usize)
    }
}

#[derive(Args)]
pub struct Seed {
    /// The seed for all random choices, from 0 to 2^53-1
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=JSON_INTEGER))]
    pub seed: Option<u64>,
}

#[derive(Args)]
pub struct Variant {
    /// nim, take:3, subtraction:2,5,7, octal:0.77, kayles, dawson or grundy
    #[arg(long, default_value = "nim")]
    pub rules: Rules,

    /// normal (who cannot move loses) or misere (who cannot move wins)
    #[arg(long, default_value = "normal")]
    pub play: Play,
}

impl Variant {
    pub fn oracle(&self) -> Oracle {
        Oracle::new(self.rules.clone(), self.play)
    }
}

/// A position that the shell may have split into several words.
pub fn position(words: &[String]) -> Result<Vec<u64>> {
    Ok(parse_position(&words.join(" "))?)
}

/// The settings of a config's `[[bot]]` that only a command has.
#[derive(Args)]
#[command(next_help_heading = "With --command")]
#[group(requires = "command", multiple = true)]
pub struct Allowances {
    /// json or text [default: json]
    #[arg(long)]
    protocol: Option<String>,

    /// The time for each reply [default: 1s]
    #[arg(long, value_name = "TIME")]
    move_time: Option<String>,

    /// Extra time for a process's first reply [default: 10s]
    #[arg(long, value_name = "TIME")]
    startup_time: Option<String>,

    /// The most memory that each of its processes may allocate, such as 512MB
    #[arg(long, value_name = "SIZE")]
    memory: Option<String>,

    /// Confine it with Landlock: no writing outside its own $TMPDIR, no TCP, no signals
    #[arg(long)]
    sandbox: bool,
}

impl Allowances {
    pub fn bot(&self, command: &str) -> Bot {
        let Allowances { protocol, move_time, startup_time, memory, sandbox } = self;
        let keys = [
            ("protocol", protocol),
            ("move_time", move_time),
            ("startup_time", startup_time),
            ("memory", memory),
        ];
        let bot = Bot::command(command).set("sandbox", sandbox);
        keys.into_iter()
            .fold(bot, |bot, (key, flag)| bot.if_given(flag.as_ref(), |bot, value| bot.set(key, value)))
    }
}

#[derive(Args)]
pub struct WhichBot {
    /// A strategy, such as perfect or noisy:error_rate=0.1; `runner bots` lists them
    #[arg(long, conflicts_with = "command")]
    bot: Option<String>,

    /// A program that speaks the bot protocol, run without a shell
    #[arg(long)]
    command: Option<String>,

    #[command(flatten)]
    allowances: Allowances,
}

impl WhichBot {
    /// `default` is the strategy to use when neither flag is given.
    pub fn bot(&self, registry: &Registry, default: Option<&str>) -> Result<Bot> {
        match (&self.command, self.bot.as_deref().or(default)) {
            (Some(command), _) => Ok(self.allowances.bot(command)),
            (None, Some(spec)) => {
                let is_known = spec.split(':').next().is_some_and(|name| registry.get(name.trim()).is_some());
                match Bot::strategy(spec).resolve(registry) {
                    Err(error) if !is_known => bail!("{error}\nA program goes in --command."),
                    _ => Ok(Bot::strategy(spec)),
                }
            }
            (None, None) => bail!("name a bot with --bot STRATEGY or --command \"python3 bot.py\""),
        }
    }
}
