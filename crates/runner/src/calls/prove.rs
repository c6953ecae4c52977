//! Tests a bot in every position of a space.

use nim_engine::{Oracle, Play, Rules};
use nim_strategy::Registry;

use crate::analysis::proof::{self, Examination, Proof};
use crate::config::{Bot, BotKind, Entrant, checked_seed};
use crate::error::{Classify, Error, ErrorKind};
use crate::limits::SAMPLES;
use crate::parallel::Control;
use crate::tournament::Roster;

/// A test of a bot in every position of so many heaps up to a size: what `runner prove` does.
///
/// ```
/// use nim_runner::{Bot, Prove, engine::Play, strategy::Registry};
///
/// let proof = Prove::new(Bot::strategy("xor"), &Registry::builtin()).play(Play::Misere).size(7).examine()?;
/// assert!(!proof.proved);
/// assert_eq!(proof.counterexample.unwrap().heaps, [0, 0, 0, 2]);
/// # Ok::<(), nim_runner::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Prove {
    bot: Result<Entrant, Error>,
    rules: Rules,
    play: Play,
    heaps: Option<u64>,
    size: u64,
    samples: Option<u32>,
    seed: u64,
    control: Control,
}

impl Prove {
    /// `registry` has the strategies that the bot may name.
    pub fn new(bot: Bot, registry: &Registry) -> Prove {
        let (bot, rules, control) = (bot.resolve(registry), Rules::default(), Control::default());
        Prove { bot, rules, play: Play::Normal, heaps: None, size: 15, samples: None, seed: 0, control }
    }

    /// Sets the rules. The default is `nim`.
    pub fn rules(self, rules: &Rules) -> Prove {
        Prove { rules: rules.clone(), ..self }
    }

    /// Sets the winning convention. The default is normal play.
    pub fn play(self, play: Play) -> Prove {
        Prove { play, ..self }
    }

    /// Sets the number of heaps. The default is 4, or 1 under rules that split.
    pub fn heaps(self, heaps: u64) -> Prove {
        Prove { heaps: Some(heaps), ..self }
    }

    /// Each heap runs from 0 to this. The default is 15.
    pub fn size(self, size: u64) -> Prove {
        Prove { size, ..self }
    }

    /// Sets how often to ask in each position. The default is 2, or 1 for a deterministic strategy.
    pub fn samples(self, samples: u32) -> Prove {
        Prove { samples: Some(samples), ..self }
    }

    /// Sets the seed of the requests. The default is 0.
    pub fn seed(self, seed: u64) -> Prove {
        Prove { seed, ..self }
    }

    control_settings!();

    /// Asks the bot in every position.
    pub fn examine(self) -> Result<Proof, Error> {
        let (bot, Prove { rules, size, control, .. }) = (&self.bot.clone()?, &self);
        let (heaps, seed) =
            (self.heaps.unwrap_or(if rules.splits() { 1 } else { 4 }), checked_seed(self.seed)?);
        let is_deterministic =
            matches!(&bot.kind, BotKind::Strategy(definition, ..) if definition.is_deterministic());
        let samples = self.samples.unwrap_or(if is_deterministic { 1 } else { 2 });
        if heaps == 0 || !(1..=SAMPLES).contains(&samples) {
            return Err(Error::config(format!(
                "a proof needs at least one heap, and 1 to {SAMPLES} samples"
            )));
        }
        let extent = proof::checked_extent(rules, heaps, *size).map_err(Error::config)?;
        let mut oracle = Oracle::new(rules.clone(), self.play);
        oracle.prepare(*size, heaps * size).map_err(Error::config)?;

        let roster = Roster::new(std::slice::from_ref(bot), &oracle, || extent.sample(), seed, control)
            .or_kind(ErrorKind::Bot)?;
        let (space, batch) = (proof::solve(rules, &extent), bot.program().map_or(1, |program| program.batch));
        let examination =
            Examination { space: &*space, oracle: &oracle, roster: &roster, samples, batch, seed };
        let findings = examination.run(control).or_kind(ErrorKind::Bot)?;
        control.check_cancelled()?;
        Ok(Proof::new(&bot.name, &examination, &extent, findings))
    }
}
