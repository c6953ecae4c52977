//! The flags that several commands share, so that each means the same everywhere.

use std::path::Path;
use std::time::Duration;

use anyhow::{Error, Result, bail};
use clap::{Args, value_parser};
use nim_engine::{Oracle, Play, Rules, parse_position};
use nim_strategy::Registry;

use crate::config::{Bot, BotKind};
use crate::external::{self, Program, Protocol};
use crate::limits::{JOBS, JSON_INTEGER};

#[derive(Args)]
pub struct Output {
    /// Print the result as one line of JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Jobs {
    /// How many threads to use; results do not depend on it [default: all cores]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(JOBS)))]
    jobs: Option<u32>,
}

impl Jobs {
    pub fn count(&self) -> usize {
        self.jobs
            .map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), |jobs| jobs as usize)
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
    protocol: Option<Protocol>,

    /// The time for each reply [default: 1s]
    #[arg(long, value_name = "TIME", value_parser = external::parse_move_time)]
    move_time: Option<Duration>,

    /// Extra time for a process's first reply [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = external::parse_time)]
    startup_time: Option<Duration>,

    /// The most memory that each of its processes may allocate, such as 512MB
    #[arg(long, value_name = "SIZE", value_parser = external::parse_memory)]
    memory: Option<u64>,

    /// Confine it with Landlock: no writing outside its own $TMPDIR, no TCP, no signals
    #[arg(long)]
    sandbox: bool,
}

impl Allowances {
    pub fn bot<'a>(&self, command: &str) -> Result<Bot<'a>> {
        let program = external::split_command(command).and_then(|words| Program::new(words, Path::new("")));
        let mut program = program.map_err(Error::msg)?;
        program.protocol = self.protocol.unwrap_or(program.protocol);
        program.move_time = self.move_time.unwrap_or(program.move_time);
        program.startup_time = self.startup_time.unwrap_or(program.startup_time);
        (program.memory, program.sandbox) = (self.memory, self.sandbox);
        Ok(Bot::new(BotKind::Program(program)))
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
    pub fn resolve<'a>(&self, registry: &'a Registry, default: Option<&str>) -> Result<Bot<'a>> {
        match (&self.command, self.bot.as_deref().or(default)) {
            (Some(command), _) => self.allowances.bot(command),
            (None, Some(spec)) => Bot::from_spec(spec, registry).map_err(Error::msg),
            (None, None) => bail!("name a bot with --bot STRATEGY or --command \"python3 bot.py\""),
        }
    }
}
