//! How a strategy describes itself and gets built.

use std::ops::Deref;
use std::panic::RefUnwindSafe;

use nim_engine::{Play, Rules};

use crate::{Param, Params, Rng, Strategy};

type Build = dyn Fn(&Setup<'_>) -> Result<Box<dyn Strategy>, Refusal> + Send + Sync;

/// A strategy's name, description, parameters and constructor.
pub struct Definition {
    name: &'static str,
    description: &'static str,
    params: Vec<Param>,
    is_deterministic: bool,
    build: Box<Build>,
}

impl Definition {
    /// A strategy with no parameters. `build` runs once for each bot before any game, and may train it or
    /// refuse the rules. Configs match `name` whatever its letter case.
    pub fn new(
        name: &'static str,
        description: &'static str,
        build: impl Fn(&Setup<'_>) -> Result<Box<dyn Strategy>, Refusal> + Send + Sync + 'static,
    ) -> Definition {
        Definition { name, description, params: Vec::new(), is_deterministic: false, build: Box::new(build) }
    }

    /// Declares a parameter.
    #[must_use]
    pub fn param(mut self, param: Param) -> Definition {
        self.params.push(param);
        self
    }

    /// Declares that the move depends on the position alone, so that a proof need ask only once.
    #[must_use]
    pub fn deterministic(mut self) -> Definition {
        self.is_deterministic = true;
        self
    }

    /// Its name in a config.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// How it plays, in a sentence.
    pub fn description(&self) -> &'static str {
        self.description
    }

    /// Whether it was declared [`deterministic`](Definition::deterministic).
    pub fn is_deterministic(&self) -> bool {
        self.is_deterministic
    }

    /// Its parameters, each at its default.
    pub fn defaults(&self) -> Params {
        Params::defaults(&self.params)
    }

    /// Builds a bot.
    pub fn build(&self, setup: &Setup<'_>) -> Result<Box<dyn Strategy>, Refusal> {
        (self.build)(setup)
    }
}

impl std::fmt::Debug for Definition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Definition").field("name", &self.name).finish_non_exhaustive()
    }
}

/// What a strategy knows when it is built.
#[derive(Clone, Copy, Debug)]
pub struct Setup<'a> {
    rules: &'a Rules,
    play: Play,
    starts: Starts<'a>,
    params: &'a Params,
    seed: u64,
}

#[derive(Clone, Copy)]
enum Starts<'a> {
    Ready(&'a [Vec<u64>]),
    Lazy(&'a (dyn Deref<Target = Vec<Vec<u64>>> + Sync + RefUnwindSafe)),
}

impl std::fmt::Debug for Starts<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Starts").finish_non_exhaustive()
    }
}

impl<'a> Setup<'a> {
    /// A setup for games under `rules` and `play` from positions like `starts`.
    pub fn new(
        rules: &'a Rules,
        play: Play,
        starts: &'a [Vec<u64>],
        params: &'a Params,
        seed: u64,
    ) -> Setup<'a> {
        Setup { rules, play, starts: Starts::Ready(starts), params, seed }
    }

    /// Replaces the starts with ones that are worked out only if the strategy asks for them, such as a
    /// [`LazyLock`](std::sync::LazyLock).
    #[must_use]
    pub fn with_lazy_starts(
        self,
        starts: &'a (impl Deref<Target = Vec<Vec<u64>>> + Sync + RefUnwindSafe),
    ) -> Setup<'a> {
        Setup { starts: Starts::Lazy(starts), ..self }
    }

    /// The rules of every game that the bot will play.
    pub fn rules(&self) -> &'a Rules {
        self.rules
    }

    /// The winning convention.
    pub fn play(&self) -> Play {
        self.play
    }

    /// A sample of the positions that it will be asked to play from, to train on.
    pub fn starts(&self) -> &'a [Vec<u64>] {
        match self.starts {
            Starts::Ready(starts) => starts,
            Starts::Lazy(starts) => starts,
        }
    }

    /// A generator for training. It follows from the run's seed and the bot's name.
    pub fn rng(&self) -> Rng {
        Rng::from_key([u64::MAX, self.seed, 0, 0])
    }

    /// The value of a parameter that the strategy declared. A count is a whole number.
    pub fn param(&self, name: &str) -> Result<f64, Refusal> {
        let found = self.params.iter().find(|(param, _)| param.name() == name);
        found
            .map(|(_, value)| value)
            .ok_or_else(|| Refusal::new(format!("it reads `{name}` but does not declare it")))
    }
}

/// A strategy's reason not to play under a [`Setup`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(String);

impl Refusal {
    /// A refusal that tells the user why, as in "it plays only `nim`".
    pub fn new(reason: impl Into<String>) -> Refusal {
        Refusal(reason.into())
    }
}
