//! Marks a class.

use std::path::{Path, PathBuf};

use nim_analysis::Gradebook;
use nim_analysis::marking::Marker;

use super::grade_files::GradeFiles;
use super::prove::{LONG_JOB_POSITIONS, announce};
use crate::analysis::class::{Class, Sources};
use crate::analysis::class_marking::ClassMarking;
use crate::config::{Config, Entrant};
use crate::error::{Classify, Error, ErrorKind};
use crate::parallel::Control;

/// A mark and feedback for each of a config's bots that is not built in: what `runner grade` does.
///
/// ```
/// use nim_runner::{Bot, Config, MarkVerdict, Grading, engine::Play, strategy::Registry};
///
/// let class = Config::builder(Play::Misere).start(&[1, 3, 5, 7]).bot(Bot::python("absent.py:choose"));
/// let book = Grading::new(class.build(&Registry::builtin())?).run()?;
/// assert_eq!((book.grades[0].verdict, book.grades[0].mark), (MarkVerdict::Missing, 0.0));
/// # Ok::<(), nim_runner::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Grading {
    config: Config,
    seed: Option<u64>,
    roster: Option<PathBuf>,
    out: Option<PathBuf>,
    force: bool,
    control: Control,
}

impl Grading {
    /// A grading that writes no file.
    pub fn new(config: Config) -> Grading {
        Grading { config, seed: None, roster: None, out: None, force: false, control: Control::default() }
    }

    /// Overrides the config's seed. If neither gives one it is 0, so that marks do not change between runs.
    /// It also seeds what a Python bot draws while it loads, which is otherwise always seeded with 0.
    pub fn seed(self, seed: u64) -> Grading {
        Grading { seed: Some(seed), ..self }
    }

    /// Names the class's gradebook, or a list of its names. It overrides the config's `roster`.
    pub fn roster(self, path: impl AsRef<Path>) -> Grading {
        Grading { roster: Some(path.as_ref().into()), ..self }
    }

    /// Writes the gradebook, the pages and the Gradescope results in this folder.
    pub fn out(self, folder: impl AsRef<Path>) -> Grading {
        Grading { out: Some(folder.as_ref().into()), ..self }
    }

    /// Lets those overwrite a log, a manifest or a config. Inputs are never overwritten.
    pub fn force(self, force: bool) -> Grading {
        Grading { force, ..self }
    }

    control_settings!();

    released_verb!(mark -> Gradebook);

    /// Examines every bot from the same starts. Progress is in bots.
    pub fn run(mut self) -> Result<Gradebook, Error> {
        self.config.choose_seed(self.seed.or(self.config.is_seed_fresh.then_some(0)))?;
        for bot in &mut self.config.bots {
            bot.seed_loading(self.seed.unwrap_or(0));
        }
        let Grading { config, control, .. } = &self;
        let bots: Vec<&Entrant> = config.bots.iter().filter(|bot| !bot.is_built_in()).collect();
        if bots.is_empty() {
            return Err(Error::config(
                "every bot here is built in: add one to mark, say with submissions = \"hw3.zip\" and python = \"agent.py:choose\"",
            ));
        }
        let roster = self.roster.as_ref().or(config.roster.as_ref());
        let class = Class::new(&bots, roster.map(PathBuf::as_path), config.column.as_deref())
            .or_kind(ErrorKind::Config)?;
        let inputs: Vec<PathBuf> = config.inputs.iter().chain(roster).cloned().collect();
        let plan = |out| GradeFiles::plan(out, &class, &inputs, self.force);
        let files = self.out.as_deref().map(plan).transpose().or_kind(ErrorKind::Config)?;

        let marker =
            Marker::new(&config.oracle, config.rubric, config.seed, &config.starts, config.rounds, control)?;
        if marker.positions * bots.len() as u64 >= LONG_JOB_POSITIONS {
            announce(marker.positions);
        }
        // A build may add files, which the student did not hand in.
        let sources: Vec<Sources> = bots.iter().map(|bot| Sources::of(bot)).collect();
        let marking = ClassMarking { config, marker: &marker, control };
        let marks = marking.run(&bots).or_kind(ErrorKind::Bot)?;
        let grades = class.grades(&marks, &sources, &marker);
        let book = marker.gradebook(grades, self.out.as_ref().map(|out| out.to_string_lossy().into()));
        if let Some(files) = files {
            files.write(&book, &class).or_kind(ErrorKind::Config)?;
        }
        Ok(book)
    }
}
