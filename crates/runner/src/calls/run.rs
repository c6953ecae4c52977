//! Plays a tournament.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::Serialize;

use crate::config::Config;
use crate::error::{Classify, Error, ErrorKind};
use crate::log::{self, Destination, EarlierGames, LogFile, Manifest, WhenPresent};
use crate::parallel::Control;
use crate::schedule::Shard;
use crate::stats::{Graded, Shortfall, Summary};
use crate::tournament::{self, BrokenBot, Recorder, Tournament};

/// A tournament to play: what `runner run` does.
///
/// ```
/// use nim_runner::{Bot, Config, Run, engine::Play, strategy::Registry};
///
/// let bots = Config::builder(Play::Misere).bot(Bot::strategy("perfect")).bot(Bot::strategy("random"));
/// let config = bots.start(&[7, 9, 12, 15]).build(&Registry::builtin())?;
/// let result = Run::new(config).seed(1).rounds(50).jobs(2).run()?;
/// assert_eq!((result.games, result.standings[0].bot.as_str()), (100, "perfect"));
/// assert_eq!(result.guarantee.violations, 0);
/// # Ok::<(), nim_runner::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Run {
    config: Config,
    seed: Option<u64>,
    rounds: Option<u64>,
    shard: Shard,
    log: Option<PathBuf>,
    force: bool,
    resume: bool,
    update: bool,
    control: Control,
}

/// The result of a [`Run`]. It has the fields of its [`Summary`] too.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RunResult {
    /// What the games add up to, with any that the log had already.
    #[serde(flatten)]
    pub summary: Summary,
    /// The run's id, which every line of its log has.
    pub run: String,
    /// The seed that gives these games again.
    pub seed: u64,
    /// Where the games were written.
    pub log: Option<String>,
    /// All the games of this run or shard. `games` is less than this if it stopped early.
    pub scheduled: u64,
    /// The games that were in the log already.
    pub resumed: u64,
    /// The games that an update took from earlier logs.
    pub reused: u64,
    /// The submissions that could not be built or started.
    pub broken: Vec<BrokenBot>,
    /// How long the new games took.
    pub seconds: f64,
    /// Their rate.
    pub games_per_second: f64,
    #[serde(skip)]
    pub(crate) destination: Option<Destination>,
    /// Whether it stopped because the log is a pipe that nobody reads any more.
    #[serde(skip)]
    pub(crate) is_log_closed: bool,
}

impl Deref for RunResult {
    type Target = Summary;

    fn deref(&self) -> &Summary {
        &self.summary
    }
}

impl Run {
    /// The config's whole tournament, with no log.
    pub fn new(config: Config) -> Run {
        Run {
            config,
            seed: None,
            rounds: None,
            shard: Shard::WHOLE,
            log: None,
            force: false,
            resume: false,
            update: false,
            control: Control::default(),
        }
    }

    /// Overrides the config's seed.
    pub fn seed(self, seed: u64) -> Run {
        Run { seed: Some(seed), ..self }
    }

    /// Overrides the config's rounds.
    pub fn rounds(self, rounds: u64) -> Run {
        Run { rounds: Some(rounds), ..self }
    }

    /// Plays only part `index` of `count`, counted from 1.
    pub fn shard(self, index: u64, count: u64) -> Run {
        Run { shard: Shard { index, count }, ..self }
    }

    /// Writes the games here, with a manifest beside them. An earlier log is moved aside. `-` is standard output.
    pub fn log(self, path: impl AsRef<Path>) -> Run {
        Run { log: Some(path.as_ref().into()), ..self }
    }

    /// Whether to overwrite an earlier log instead.
    pub fn force(self, force: bool) -> Run {
        Run { force, ..self }
    }

    /// Whether to continue an earlier log instead. This takes precedence over [`force`](Run::force).
    pub fn resume(self, resume: bool) -> Run {
        Run { resume, ..self }
    }

    /// Whether to reuse the earlier log's games between bots that have not changed. That log is kept, and the new
    /// one is what a fresh run would write. This takes precedence over the other two.
    pub fn update(self, update: bool) -> Run {
        Run { update, ..self }
    }

    control_settings!();

    released_verb!(play -> RunResult);

    /// Plays the games. A run that is cancelled after play has begun returns those so far, and its log can be resumed.
    pub fn run(self) -> Result<RunResult, Error> {
        let Run { mut config, shard, ref control, .. } = self;
        config.choose_seed(self.seed)?;
        config.rounds = self.rounds.unwrap_or(config.rounds);
        if config.rounds == 0 || !(1..=shard.count).contains(&shard.index) {
            return Err(Error::config("a run needs at least one round, and a shard from 1 to their count"));
        }
        if config.staging.is_some() && (shard.count > 1 || self.update) {
            let flag = if self.update { "--update" } else { "--shard" };
            return Err(Error::config(format!(
                "{flag} is only for a round-robin: here each stage depends on the results of the one before"
            )));
        }
        let (schedule, names) = (config.schedule(shard).map_err(Error::config)?, config.names());
        let destination = self
            .log
            .map(|path| Destination::new(&path, &names, &config.inputs))
            .transpose()
            .or_kind(ErrorKind::Log)?;
        let file = destination.as_ref().filter(|destination| destination.file().is_some());
        let continued = match (file, self.update, self.resume) {
            (_, false, false) => None,
            (None, is_update, _) => {
                let flag = if is_update { "--update" } else { "--resume" };
                return Err(Error::new(
                    ErrorKind::Log,
                    format!("{flag} needs a log that is a regular file, not a pipe or a device"),
                ));
            }
            (Some(file), true, _) => {
                config.choose_seed(log::latest_seed(file.path()).filter(|_| config.is_seed_fresh))?;
                None
            }
            (Some(file), false, true) => open_to_resume(file, &mut config, shard).or_kind(ErrorKind::Log)?,
        };
        if config.is_seed_fresh && shard.count > 1 {
            return Err(Error::config("shards must share a seed: set `seed` in the config, or give --seed"));
        }
        let mut manifest = file.map(|_| Manifest::new(&config, shard)).transpose().or_kind(ErrorKind::Log)?;
        let mut tournament = Tournament::new(config, schedule, control).or_kind(ErrorKind::Bot)?;

        // Only now that the config and every bot are known to be good is anything written or moved.
        let when_present =
            if self.force && !self.update { WhenPresent::Overwrite } else { WhenPresent::MoveAside };
        let (log, old_manifest) = match continued {
            Some((log, old_manifest)) => (Some(log), old_manifest),
            None => {
                let log =
                    destination.as_ref().map(|destination| LogFile::open(destination, when_present, &names));
                (log.transpose().or_kind(ErrorKind::Log)?, None)
            }
        };
        if let Some((log, manifest)) = log.as_ref().zip(manifest.as_mut()) {
            manifest.note_builds(&tournament.config);
            manifest.broken = tournament.roster.broken.iter().map(|broken| broken.bot.clone()).collect();
            old_manifest.iter().for_each(|old| log::note_changes(log, old, manifest));
            if self.update {
                let earlier =
                    EarlierGames::gather(log.destination.path(), manifest, &tournament.schedule, control);
                tournament.earlier = Some(earlier.or_kind(ErrorKind::Log)?);
            }
        }
        let (config, mut recorder) = (&tournament.config, Recorder::new(&tournament));
        if let Some(log) = log {
            attach(log, manifest.as_ref(), &tournament, &mut recorder, control).or_kind(ErrorKind::Log)?;
        }
        if config.is_seed_fresh {
            tracing::info!("drew the seed {0}; --seed {0} plays these games again", config.seed);
        }

        let (resumed, began) = (recorder.tally.games, Instant::now());
        let played = tournament::play(&tournament, &mut recorder, control);
        let seconds = began.elapsed().as_secs_f64();
        played.and(recorder.log.as_mut().map_or(Ok(()), LogFile::sync)).or_kind(ErrorKind::Bot)?;

        let (run, games, variant) =
            (config.run_id(), recorder.tally.games, (config.oracle.rules(), config.oracle.play()));
        let whole_run = config.schedule(Shard::WHOLE).map_err(Error::config)?.games();
        let shortfall = (games < whole_run && config.staging.is_none()).then(|| Shortfall {
            run: run.clone(),
            games,
            scheduled: whole_run,
            shards: vec![shard],
        });
        let scheduled = recorder.scheduled();
        let mut summary =
            Summary::new(recorder.tally, &names, std::slice::from_ref(&run), Some(variant), None)
                .with_shortfalls(shortfall.into_iter().collect());
        if let Some(stages) = recorder.stages {
            summary = summary.with_bracket(run.clone(), games, stages.bracket());
        }
        Ok(RunResult {
            summary,
            run,
            seed: config.seed,
            log: destination.as_ref().map(|destination| destination.path().to_string_lossy().into()),
            scheduled,
            resumed,
            reused: recorder.reused,
            broken: tournament.roster.broken.clone(),
            seconds,
            games_per_second: (games - resumed - recorder.reused) as f64 / seconds,
            destination,
            is_log_closed: recorder.is_log_closed,
        })
    }
}

/// `None` if there is no log yet, as when a run was killed before its first game.
fn open_to_resume(
    destination: &Destination,
    config: &mut Config,
    shard: Shard,
) -> anyhow::Result<Option<(LogFile, Option<Manifest>)>> {
    if !destination.path().exists() {
        return Ok(None);
    }
    let log = LogFile::open(destination, WhenPresent::Keep, &[])?;
    let manifest = log::adopt_manifest(&log, config, shard)?;
    Ok(Some((log, manifest)))
}

/// Counts the games that the log has, writes the files beside it, and gives it to the recorder.
fn attach(
    mut log: LogFile,
    manifest: Option<&Manifest>,
    tournament: &Tournament,
    recorder: &mut Recorder<'_>,
    control: &Control,
) -> anyhow::Result<()> {
    let Tournament { config, roster, .. } = tournament;
    if log.destination.file().is_some() && !log.is_empty() {
        let count = |game: &Graded| {
            let due = recorder.schedule()?.game_at(recorder.tally.games);
            if (game.game, game.players) == (due.game, due.players) {
                recorder.count(game);
            }
            Some(due)
        };
        log::read_played(&mut log, config, control, count)?;
    }
    if let Some(manifest) = manifest.filter(|_| recorder.schedule().is_some() || log.is_empty()) {
        log.write_manifest(manifest)?;
    }
    for (place, bot) in config.bots.iter().enumerate() {
        roster.pool.keep_stderr_at(place, log.destination.stderr_path(&bot.name));
    }
    recorder.log = Some(log);
    Ok(())
}
