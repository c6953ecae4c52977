//! One logged game, with what the oracle says at each of its moves.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use anyhow::{Error, Result, anyhow};
use nim_engine::{Game, Grade, Move, Oracle, Outcome, Solution};
use serde::{Serialize, Serializer};

use crate::log::{LogLine, Note, apply_all};
use crate::text::json::serialize_moves;
use crate::text::{grouped, printable};

/// A step lists no more winning moves than this.
const BETTER_MOVES: usize = 5;

/// A logged game, played again and graded. See [`Logs::game`](crate::Logs::game).
#[derive(Clone, Debug)]
pub struct Story {
    pub(crate) line: LogLine<'static>,
    pub(crate) game: Game,
    /// The bad lines before it in the logs, and any conflict about it. They are not serialised.
    pub problems: Vec<String>,
    /// Whether it stops short of its end with no forfeit, which no logged game does.
    pub(crate) is_unfinished: bool,
}

/// Makes stories of log lines. It keeps its oracles, whose tables and searches can take seconds to fill.
#[derive(Default)]
pub struct StoryReader(HashMap<[String; 2], Oracle>);

impl StoryReader {
    /// `line` has been checked.
    pub fn read(&mut self, line: &[u8]) -> Result<Story> {
        let line = LogLine::parse(line).map_err(|flaw| anyhow!("{flaw:?}"))?.into_owned();
        let oracle = match self.0.entry([line.rules.to_string(), line.play.to_string()]) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(line.oracle()?),
        };
        // Grown here and not in the game's clone, the table serves the next story too.
        oracle.solve(&line.start)?;
        let mut game = Game::new(oracle.clone());
        line.replay(&mut game).map_err(Error::msg)?;
        Ok(Story { line, game, problems: Vec::new(), is_unfinished: false })
    }
}

impl Story {
    /// A game that `bot` loses from the winning seat of `start`. If moves are left at its end, the bot forfeits.
    pub(crate) fn of_refutation(oracle: &Oracle, bot: &str, start: &[u64], moves: &[Move]) -> Story {
        let mut game = Game::new(oracle.clone());
        game.begin(start).expect("the start has been checked");
        moves.iter().for_each(|&played| assert!(game.apply(played).is_ok()));
        let mut players =
            [bot, if bot == "opponent" { "rival" } else { "opponent" }].map(|name| name.to_owned().into());
        players.rotate_left(game.start_outcome().winning_seat());
        let (end, detail) = ("failed".into(), Some("asked here, it did not answer with a legal move".into()));
        Story {
            line: LogLine { players, end, detail, ..LogLine::default() },
            game,
            problems: Vec::new(),
            is_unfinished: false,
        }
    }

    /// A game that was played elsewhere, and may be unfinished. Its players are called by their seats.
    pub(crate) fn of_moves(oracle: Oracle, start: &[u64], moves: &[Move]) -> Result<Story, String> {
        let mut game = Game::new(oracle);
        game.begin(start).map_err(|error| error.to_string())?;
        apply_all(moves, &mut game)?;
        let (players, is_unfinished) = (["first", "second"].map(Into::into), !game.is_over());
        let end = if is_unfinished { "unfinished" } else { "played" }.into();
        Ok(Story {
            line: LogLine { players, end, ..LogLine::default() },
            game,
            problems: Vec::new(),
            is_unfinished,
        })
    }

    /// Its start, its moves and their grades, and its winner.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The bots' names, by seat.
    pub fn players(&self) -> [&str; 2] {
        self.line.players.each_ref().map(|name| &**name)
    }

    /// Its run's id, and its number in that run.
    pub(crate) fn identity(&self) -> (&str, u64) {
        (&self.line.run, self.line.game)
    }

    /// One sentence on where the game was decided.
    pub(crate) fn decision(&self) -> String {
        decision(&self.game, &printable(self.players()[1 - self.game.winner()]))
    }

    /// What a dialogue bot said about move number `index`, counted from 0.
    pub(crate) fn note(&self, index: usize) -> Option<&str> {
        self.line.notes.iter().find(|note| note.r#move == index).map(|note| note.text.as_str())
    }

    /// The numbers of the moves that gave a win away, from 0.
    pub(crate) fn mistakes(&self) -> impl DoubleEndedIterator<Item = usize> + '_ {
        mistakes(&self.game)
    }

    pub(crate) fn cursor(&self) -> Cursor<'_> {
        let mut so_far = self.game.clone();
        so_far.rewind(0);
        Cursor { whole: &self.game, so_far }
    }
}

impl Serialize for Story {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Keys<'a> {
            run: &'a str,
            game: u64,
            rules: String,
            play: &'a str,
            start: &'a [u64],
            outcome: &'a str,
            players: [&'a str; 2],
            #[serde(serialize_with = "serialize_moves")]
            moves: &'a [Move],
            grades: Vec<&'a str>,
            first_mistake: Option<usize>,
            winner: Option<usize>,
            end: &'a str,
            detail: Option<&'a str>,
            decision: Option<String>,
            notes: &'a [Note],
            retries: [u64; 2],
        }
        let (Story { line, game, .. }, is_finished) = (self, !self.is_unfinished);
        let keys = Keys {
            run: &line.run,
            game: line.game,
            rules: game.board().rules().to_string(),
            play: game.board().play().as_str(),
            start: game.start(),
            outcome: game.start_outcome().as_str(),
            players: self.players(),
            moves: game.moves(),
            grades: game.move_grades().iter().copied().map(grade_name).collect(),
            first_mistake: self.mistakes().next(),
            winner: is_finished.then(|| game.winner()),
            end: &line.end,
            detail: line.detail.as_deref(),
            decision: is_finished.then(|| self.decision()),
            notes: &line.notes,
            retries: line.retries,
        };
        keys.serialize(serializer)
    }
}

/// A place in a story. Moving it forwards costs only the moves in between.
pub struct Cursor<'a> {
    whole: &'a Game,
    so_far: Game,
}

/// The position before one move, or at the end.
pub struct Step<'a> {
    pub index: usize,
    pub solution: Solution<'a>,
    /// Absent at the end.
    pub played: Option<(Move, Grade)>,
    /// For a mistake, the first few moves that would have won.
    pub better: Vec<Move>,
}

impl Cursor<'_> {
    /// Goes to the position before move number `index`, which may be one past the last.
    pub fn step(&mut self, index: usize) -> Step<'_> {
        self.so_far.rewind(index);
        for &played in &self.whole.moves()[self.so_far.moves().len()..index] {
            self.so_far.apply(played).expect("the move was legal before");
        }
        let played = self.whole.moves().get(index).map(|&played| (played, self.whole.move_grades()[index]));
        let solution = self.so_far.board().solution();
        let better = match played {
            Some((_, Grade::Mistake)) => solution.winning_moves().take(BETTER_MOVES).collect(),
            _ => Vec::new(),
        };
        Step { index, solution, played, better }
    }
}

/// As in the JSON.
pub fn grade_name(grade: Grade) -> &'static str {
    match grade {
        Grade::Winning => "winning",
        Grade::Mistake => "mistake",
        Grade::Hopeless => "hopeless",
    }
}

fn mistakes(game: &Game) -> impl DoubleEndedIterator<Item = usize> + '_ {
    game.move_grades()
        .iter()
        .enumerate()
        .filter(|&(_, &grade)| grade == Grade::Mistake)
        .map(|(index, _)| index)
}

/// The move, from 0, at which the loser of a finished game last gave a win away, by a mistake or a forfeit.
pub fn turning_point(game: &Game) -> Option<usize> {
    let has_forfeited_a_win = !game.is_over() && game.board().outcome() == Outcome::N;
    has_forfeited_a_win
        .then_some(game.moves().len())
        .or_else(|| mistakes(game).rfind(|index| index % 2 != game.winner()))
}

/// One sentence on where a finished game was decided.
pub fn decision(game: &Game, loser: &str) -> String {
    let Some(index) = turning_point(game) else {
        return format!("The loser, {loser}, never had a won position.");
    };
    let how =
        if index == game.moves().len() { "forfeited a won position" } else { "gave away the win for good" };
    format!("The game was decided at move {}, where {loser} {how}.", grouped(index as u64 + 1))
}
