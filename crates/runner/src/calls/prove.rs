//! Tests a bot in every position of a space.

use nim_strategy::Registry;

use super::scope::{Scope, scope_settings};
use crate::analysis::proof::{Examination, LONG_JOB_POSITIONS, Proof, Record};
use crate::analysis::space::{Region, Space};
use crate::config::{Bot, Entrant};
use crate::error::{Classify, Error, ErrorKind};
use crate::limits::SAMPLES;
use crate::parallel::Control;
use crate::tournament::Roster;

/// A test of a bot in every position of a space: what `runner prove` does.
///
/// ```
/// use nim_runner::{Bot, Prove, engine::Play, strategy::Registry};
///
/// let proof = Prove::new(Bot::strategy("xor"), &Registry::builtin()).play(Play::Misere).size(7).run()?;
/// assert!(!proof.proved);
/// assert_eq!(proof.counterexample.unwrap().heaps, [0, 0, 0, 2]);
///
/// let proof = Prove::new(Bot::strategy("xor"), &Registry::builtin()).start(&[1, 3, 5, 7]).run()?;
/// assert_eq!((proof.held, proof.starts[0].holds), (Some(336), Some(true)));
/// # Ok::<(), nim_runner::Error>(())
/// ```
///
/// Like every long call, it can be stopped from another thread:
///
/// ```
/// use nim_runner::{Bot, Cancel, ErrorKind, Prove, strategy::Registry};
///
/// let cancel = Cancel::new();
/// let proof = Prove::new(Bot::strategy("perfect"), &Registry::builtin()).cancel_with(&cancel);
/// cancel.cancel();
/// assert_eq!(proof.run().unwrap_err().kind(), ErrorKind::Cancelled);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Prove {
    bot: Result<Entrant, Error>,
    scope: Scope,
    samples: Option<u32>,
    control: Control,
}

impl Prove {
    /// `registry` has the strategies that the bot may name.
    pub fn new(bot: Bot, registry: &Registry) -> Prove {
        Prove {
            bot: bot.resolve(registry),
            scope: Scope::default(),
            samples: None,
            control: Control::default(),
        }
    }

    scope_settings!();

    /// Sets how often to ask in each position. The default is 2, or 1 for a deterministic strategy.
    pub fn samples(self, samples: u32) -> Prove {
        Prove { samples: Some(samples), ..self }
    }

    control_settings!();

    released_verb!(examine -> Proof);

    /// Asks the bot in every position.
    pub fn run(self) -> Result<Proof, Error> {
        let (bot, Prove { scope, control, .. }) = (&self.bot.clone()?, &self);
        let (region, samples) =
            (scope.region()?, checked_samples(self.samples.unwrap_or(bot.usual_samples()))?);
        let known_size = if scope.random.is_none() {
            Space::check_size(&region, &scope.rules).map_err(Error::config)?
        } else {
            None
        };
        let oracle = &scope.oracle(&region)?;
        let announce =
            |size: Option<u64>| size.filter(|&size| size >= LONG_JOB_POSITIONS).map(Examination::announce);
        let announced = announce(known_size);
        let space = &match scope.sampling(&region, oracle, None) {
            Some(sampling) => Space::Sample(region.sample(oracle, sampling, control)?),
            None => Space::whole(&region, oracle, control)?,
        };
        let solve_for = |&play: &_| {
            space.solve_for(play);
            Ok(())
        };
        let plays = [oracle.play(), oracle.play().opposite()];
        crate::parallel::map(&plays, control.jobs(), &control.without_progress(), solve_for)
            .or_kind(ErrorKind::Internal)?;
        let announces = announced.or_else(|| announce(Some(space.len()))).is_none();

        let keeps_answers = matches!((&region, space), (Region::From(_), Space::Graph(_)));
        let mut record = Record::new(space, keeps_answers.then_some(samples))?;
        let roster = &Roster::new(
            std::slice::from_ref(bot),
            oracle,
            || space.training_starts(&region, oracle.rules()),
            scope.seed,
            control,
        )
        .or_kind(ErrorKind::Bot)?;
        let examination =
            Examination { samples, announces, ..Examination::new(space, oracle, bot, roster, scope.seed) };
        let findings = examination.run(&mut record, control).or_kind(ErrorKind::Bot)?;
        Ok(Proof::new(&bot.name, &examination, &region, findings, &record))
    }
}

pub(super) fn checked_samples(samples: u32) -> Result<u32, Error> {
    let error =
        || Error::config(format!("a position is asked at least once, and the limit is {SAMPLES} samples"));
    (1..=SAMPLES).contains(&samples).then_some(samples).ok_or_else(error)
}
