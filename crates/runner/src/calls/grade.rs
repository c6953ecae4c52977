//! Marks a class.

use std::path::{Path, PathBuf};

use nim_analysis::marking::Marker;
use nim_analysis::{Gradebook, MarkVerdict};

use super::grade_files::GradeFiles;
use super::prove::{LONG_JOB_POSITIONS, announce};
use crate::analysis::class_marking::ClassMarking;
use crate::config::{ClassList, Config, Entrant, loosely};
use crate::error::{Classify, Error, ErrorKind};
use crate::limits::GRAPH_POSITIONS;
use crate::parallel::Control;
use crate::text::{listed, quoted};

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

    /// Names a file with the class's names, so that a student with no submission gets a row.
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
        let class_list = self
            .roster
            .as_deref()
            .map(|path| ClassList::read(path, &config.names()))
            .transpose()
            .or_kind(ErrorKind::Config)?
            .unwrap_or_default();
        let students = students(config, &class_list)?;
        let inputs: Vec<PathBuf> = config.inputs.iter().chain(&self.roster).cloned().collect();
        let plan = |out| GradeFiles::plan(out, students.iter().map(|&(name, _)| name), &inputs, self.force);
        let files = self.out.as_deref().map(plan).transpose().or_kind(ErrorKind::Config)?;

        let all_starts = config.all_starts(GRAPH_POSITIONS);
        let has_all_starts = all_starts.is_some();
        let starts = all_starts.unwrap_or_else(|| config.sample_starts());
        let marker =
            Marker::new(&config.oracle, config.rubric, config.seed, starts, has_all_starts, control)?;
        if marker.positions * students.len() as u64 >= LONG_JOB_POSITIONS {
            announce(marker.positions);
        }
        let bots: Vec<&Entrant> = students.iter().filter_map(|&(_, bot)| bot).collect();
        let marking = ClassMarking { config, marker: &marker, control };
        let mut marks = marking.run(&bots).or_kind(ErrorKind::Bot)?.into_iter();
        let grade = |&(name, bot): &(&str, Option<&Entrant>)| match bot {
            Some(_) => marks.next().expect("each bot has a mark"),
            None => marker.without_answers(name, MarkVerdict::Missing, "no submission has this name".into()),
        };
        let grades = students.iter().map(grade).collect();
        let book = marker.gradebook(grades, self.out.as_ref().map(|out| out.to_string_lossy().into()));
        if let Some(files) = files {
            files.write(&book, &class_list).or_kind(ErrorKind::Config)?;
        }
        Ok(book)
    }
}

/// Each name that gets a mark, and its bot if it has one.
fn students<'a>(
    config: &'a Config,
    class_list: &'a ClassList,
) -> Result<Vec<(&'a str, Option<&'a Entrant>)>, Error> {
    let mut bots: Vec<&Entrant> = config.bots.iter().filter(|bot| !bot.is_built_in()).collect();
    if bots.is_empty() {
        return Err(Error::config(
            "every bot here is built in: add a `[[bot]]` with, say, each = \"submissions/*\" and python = \"agent.py:choose\"",
        ));
    }
    let mut students: Vec<_> = class_list.rows.iter().map(|(name, _)| (name.as_str(), None)).collect();
    // Exact matches come first, in case two names differ only in their case.
    for key in [str::to_owned, loosely] {
        for (name, bot) in students.iter_mut().filter(|(_, bot)| bot.is_none()) {
            let wanted = key(name);
            *bot = bots.iter().position(|bot| key(&bot.name) == wanted).map(|place| bots.remove(place));
        }
    }
    if !students.is_empty() && !bots.is_empty() {
        tracing::warn!(
            "not on the roster, but marked all the same: {}",
            listed(bots.iter().map(|bot| quoted(&bot.name)), "and")
        );
    }
    students.extend(bots.into_iter().map(|bot| (bot.name.as_str(), Some(bot))));
    Ok(students)
}
