//! Checks logs, and finds games in them.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use nim_engine::{Play, Rules};

use crate::analysis::highlights::{Detail, Highlights};
use crate::analysis::story::Story;
use crate::error::{Classify, Error, ErrorKind};
use crate::log::StoryReader;
use crate::log::{self, Catalog, Entry, Input, Ledger, LogReader, Selection};
use crate::parallel::Control;
use crate::stats::{Graded, Summary};
use crate::text::no_such_bot;
use crate::text::setting;
use crate::view::csv::{MOVE_COLUMNS, moves};

/// Logs to play again: what `runner replay` does. A [`Report`](crate::Report) reads them too.
///
/// ```
/// use nim_runner::{Bot, Config, Logs, Run, engine::Play, strategy::Registry};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("games.jsonl");
/// let bots = Config::builder(Play::Normal).bot(Bot::strategy("perfect")).bot(Bot::strategy("greedy"));
/// Run::new(bots.start(&[3, 5]).build(&Registry::builtin())?).log(&path).run()?;
///
/// assert!(Logs::new([&path]).run()?.has_passed());
/// assert_eq!(Logs::new([&path]).game(1)?.players(), ["greedy", "perfect"]);
/// # Ok::<(), nim_runner::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Logs {
    pub(crate) paths: Vec<PathBuf>,
    selection: Selection,
    pub(super) control: Control,
}

/// Which games to find. With a `bot`, the other conditions are about that bot.
#[derive(Default)]
pub struct Filter {
    pub game: Option<u64>,
    pub bot: Option<String>,
    pub lost_from_winning_seat: bool,
    pub forfeited: bool,
    pub violations: bool,
}

impl Filter {
    /// `bot` is the number of the bot that the filter names.
    fn passes(&self, game: &Graded, bot: Option<u32>) -> bool {
        (0..2).any(|seat| {
            bot.is_none_or(|bot| bot == u32::from(game.players[seat]))
                && (!self.lost_from_winning_seat || game.is_thrown_away() && !game.has_won(seat))
                && (!self.forfeited || game.fault_of(seat).is_some())
                && (!self.violations || game.is_violation(seat))
        })
    }
}

/// What a search of logs came to.
pub struct Found {
    pub matches: u64,
    pub has_several_runs: bool,
    /// The first bad lines and conflicts among the lines that were read.
    pub problems: Vec<String>,
    /// Those of them that are conflicts.
    conflicts: Vec<String>,
}

impl Logs {
    /// The games of these files. `-` is standard input.
    pub fn new(paths: impl IntoIterator<Item: AsRef<Path>>) -> Logs {
        let paths = paths.into_iter().map(|path| path.as_ref().into()).collect();
        Logs { paths, selection: Selection::default(), control: Control::default() }
    }

    /// Keeps only the games under these rules.
    pub fn rules(mut self, rules: &Rules) -> Logs {
        self.selection.rules = Some(rules.clone());
        self
    }

    /// Keeps only the games in this play.
    pub fn play(mut self, play: Play) -> Logs {
        self.selection.play = Some(play);
        self
    }

    /// Keeps only the games with this run id.
    pub fn run_id(mut self, id: &str) -> Logs {
        self.selection.run = Some(id.into());
        self
    }

    control_settings!();

    released_verb!(replay -> Summary);

    /// Plays every game again, checks what its line claims, and adds up those that are sound.
    pub fn run(self) -> Result<Summary, Error> {
        self.summarise(None, Detail::None).map(|(summary, _)| summary)
    }

    /// The game with this number. Among several runs it is the first.
    pub fn game(self, number: u64) -> Result<Story, Error> {
        match self.first(&Filter { game: Some(number), ..Filter::default() })? {
            (Some(mut story), problems) => {
                story.problems = problems;
                Ok(story)
            }
            (None, problems) => {
                let absence = format!("there is no game {number} in the log");
                Err(Error::new(ErrorKind::Log, [vec![absence], problems].concat().join("\n")))
            }
        }
    }

    /// Shows `visit` each sound game in order, until that breaks, and returns the first bad lines and conflicts.
    pub fn for_each_game(
        self,
        mut visit: impl FnMut(Story) -> ControlFlow<()> + Send,
    ) -> Result<Vec<String>, Error> {
        self.find(&Filter::default(), u64::MAX, |story| Ok(visit(story))).map(|found| found.problems)
    }

    /// Writes CSV with a row for each move, and returns the first bad lines and conflicts. A reader that goes away
    /// is no error.
    pub fn write_moves(self, out: impl Write + Send) -> Result<Vec<String>, Error> {
        self.write_moves_of(&Filter::default(), out)
    }

    pub(crate) fn write_moves_of(
        self,
        filter: &Filter,
        out: impl Write + Send,
    ) -> Result<Vec<String>, Error> {
        let flow = |written: csv::Result<()>| match written.map_err(csv::Error::into_kind) {
            Ok(()) => Ok(ControlFlow::Continue(())),
            Err(csv::ErrorKind::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
                Ok(ControlFlow::Break(()))
            }
            Err(csv::ErrorKind::Io(error)) => {
                Err(anyhow::Error::new(error).context("cannot write the output"))
            }
            Err(other) => unreachable!("the rows are text of one length: {other:?}"),
        };
        let mut table = csv::Writer::from_writer(out);
        let mut header = Some(MOVE_COLUMNS.map(String::from));
        let found = self.find(filter, u64::MAX, |story| {
            flow(header.take().into_iter().chain(moves(&story)).try_for_each(|row| table.write_record(row)))
        })?;
        let ending =
            header.map_or(Ok(()), |header| table.write_record(header)).and_then(|()| Ok(table.flush()?));
        flow(ending).or_kind(ErrorKind::Log).map(|_| found.problems)
    }

    fn inputs(&self) -> Vec<Input> {
        self.paths.iter().map(|path| Input::new(path)).collect()
    }

    pub(super) fn summarise(
        self,
        anchor: Option<&str>,
        detail: Detail,
    ) -> Result<(Summary, Highlights), Error> {
        let inputs = &self.inputs();
        let catalog = &Catalog::default();
        let Logs { selection, control, .. } = self;
        let is_selective = selection.rules.is_some() || selection.play.is_some() || selection.run.is_some();
        let wants_highlights = detail != Detail::None;
        let reader =
            LogReader { inputs, catalog, selection, control: &control, grades_each_move: wants_highlights };
        let add = |highlights: &mut Highlights, entry: &Entry<'_, '_>| {
            if wants_highlights {
                highlights.add(entry, detail);
            }
        };
        let (summary, highlights) = log::summarise(&reader, anchor, add).or_kind(ErrorKind::Log)?;
        // Otherwise a check with a mistyped run id would pass for ever.
        if is_selective && summary.games + summary.conflicts == 0 {
            let problems: String = summary.problems.iter().map(|problem| format!("\n{problem}")).collect();
            return Err(Error::config(format!(
                "no game in the logs has that {}, {} or {}{problems}",
                setting("rules"),
                setting("play"),
                setting("run")
            )));
        }
        Ok((summary, highlights))
    }

    /// The first game that passes the filter, and the problems among the lines read.
    pub(crate) fn first(mut self, filter: &Filter) -> Result<(Option<Story>, Vec<String>), Error> {
        let mut first = None;
        let Found { mut problems, .. } = self.clone().find(filter, 1, |story| {
            first = Some(story);
            Ok(ControlFlow::Break(()))
        })?;
        // Another file may hold a different game under the same number. Nothing else that follows the game matters.
        self.paths.retain(|path| path.is_file());
        if first.is_some() && filter.game.is_some() && self.paths.len() > 1 {
            let found = self.find(filter, 0, |_| Ok(ControlFlow::Continue(())));
            problems.extend(found.into_iter().flat_map(|found| found.conflicts));
        }
        Ok((first, problems))
    }

    /// Counts the games that pass the filter, and shows the first `shown` of them to `visit`, until that breaks.
    pub(crate) fn find(
        self,
        filter: &Filter,
        shown: u64,
        mut visit: impl FnMut(Story) -> anyhow::Result<ControlFlow<()>> + Send,
    ) -> Result<Found, Error> {
        let inputs = &self.inputs();
        let catalog = &Catalog::default();
        let bot = filter.bot.clone().map(|name| catalog.bots.number(name));
        let selection = Selection { game: filter.game, ..self.selection };
        let reader =
            LogReader { inputs, catalog, selection, control: &self.control, grades_each_move: false };
        let mut has_met_bot = false;
        let mut matches = 0;
        let mut stories = StoryReader::default();
        let sift = |entry: &Entry<'_, '_>| {
            has_met_bot |= entry.graded.players.iter().any(|&player| Some(player.into()) == bot);
            let passes = filter.passes(entry.graded, bot);
            matches += u64::from(passes);
            if passes && matches <= shown {
                visit(stories.read(entry.line)?)
            } else {
                Ok(ControlFlow::Continue(()))
            }
        };
        let ledger = Ledger::read(&reader, sift).or_kind(ErrorKind::Log)?;
        ledger.warn_of_duplicates();
        if !ledger.conflicts.is_empty() {
            // As in the standings, neither side of a conflict counts.
            matches = 0;
            Ledger::read(&reader, |entry| {
                matches += u64::from(
                    filter.passes(entry.graded, bot) && !ledger.conflicts.contains(&entry.graded.identity()),
                );
                Ok(ControlFlow::Continue(()))
            })
            .or_kind(ErrorKind::Log)?;
        }
        if let Some(name) = filter.bot.as_ref()
            && !has_met_bot
            && filter.game.is_none()
        {
            return Err(Error::config(no_such_bot(
                name,
                catalog.bots.items()[1..].iter().map(String::as_str),
            )));
        }
        Ok(Found {
            matches,
            has_several_runs: catalog.runs.items().len() > 1,
            problems: ledger.problems(),
            conflicts: ledger.conflict_problems(),
        })
    }
}
