//! One game, told move by move.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};

use nim_engine::{Board, Game, Grade, Oracle, Outcome, Play, Rules, display_position};

use super::board::{alternatives, draw, in_words};
use super::{BAD, BOLD, DIM, GOOD, styled, variant};
use crate::log::LogLine;
use crate::text::{counted, grouped, printable};

/// A game with more moves than this is told in excerpts.
const LONGEST_IN_FULL: usize = 60;
const MOST_ROWS: usize = 10;

pub struct Story {
    pub line: LogLine<'static>,
    pub game: Game,
}

/// Makes stories of log lines. It keeps its oracles, whose tables and searches can take seconds to fill.
#[derive(Default)]
pub struct Storyteller(HashMap<(Rules, Play), Oracle>);

impl Storyteller {
    /// `line` has been checked.
    pub fn story(&mut self, line: &[u8]) -> anyhow::Result<Story> {
        let line = LogLine::parse(line).map_err(|flaw| anyhow::anyhow!("{flaw:?}"))?.into_owned();
        let oracle = match self.0.entry((line.rules.parse()?, line.play.parse()?)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(line.oracle()?),
        };
        // Grown here and not in the game's clone, the table serves the next story too.
        oracle.solve(&line.start)?;
        let mut game = Game::new(oracle.clone());
        line.replay(&mut game).map_err(anyhow::Error::msg)?;
        Ok(Story { line, game })
    }
}

impl Story {
    fn name(&self, seat: usize) -> String {
        printable(&self.line.players[seat])
    }

    pub fn mistakes(&self) -> impl DoubleEndedIterator<Item = usize> + '_ {
        mistakes(&self.game)
    }

    /// The same game, before its first move.
    pub fn at_start(&self) -> Game {
        let mut game = self.game.clone();
        game.rewind(0);
        game
    }

    pub fn heading(&self) -> String {
        let (first, second) = (self.name(0), self.name(1));
        let title = format!(
            "Game {}, {}: {first} against {second}",
            self.line.game,
            variant(self.game.board().solution().oracle())
        );
        let outcome = self.game.start_outcome();
        let (start, favoured) = (display_position(self.game.start()), self.name(outcome.winning_seat()));
        format!(
            "{}\n{first} moves first. The start, {start}, is {outcome}: {favoured} can force a win.\n",
            styled(BOLD, title)
        )
    }

    /// The position before move number `index`, which is on `board`, and that move or else the ending.
    pub fn frame(&self, index: usize, board: &Board) -> String {
        let (heaps, solution, mover) = (board.heaps(), board.solution(), self.name(index % 2));
        let played = self.game.moves().get(index).copied();
        let title = if played.is_some() { format!("Move {}", index + 1) } else { "End".into() };
        let state = format!("{mover} to move, {}, nim-sum {}", board.outcome(), solution.nim_sum());
        let comment = match played.map(|played| (in_words(heaps, played), self.game.move_grades()[index])) {
            Some((words, Grade::Winning)) => format!("  {words}: {}\n", styled(GOOD, "keeps the win")),
            Some((words, Grade::Hopeless)) => {
                format!("  {words}: {}\n", styled(DIM, "lost against best play"))
            }
            Some((words, Grade::Mistake)) => {
                format!(
                    "  {words}: {} These would have won:\n{}",
                    styled(BAD, "MISTAKE."),
                    alternatives(heaps, solution.winning_moves())
                )
            }
            None => self.ending(),
        };
        format!("{}: {state}\n{}{comment}", styled(BOLD, title), draw(heaps, played, MOST_ROWS))
    }

    fn ending(&self) -> String {
        let (mover, winner) = (self.name(self.game.seat_to_move()), self.name(self.game.winner()));
        let how = match self.game.is_over() {
            true => format!("{mover} cannot move"),
            false => format!(
                "{mover} forfeits ({}): {}",
                printable(&self.line.end),
                printable(self.line.detail.as_deref().unwrap_or("no detail"))
            ),
        };
        format!("  {how}\n\n{}\n{}\n", styled(BOLD, format!("{winner} wins.")), self.decision())
    }

    pub fn decision(&self) -> String {
        decision(&self.game, &self.name(1 - self.game.winner()))
    }

    /// A long game shows its opening, its end, and its first and last mistakes, unless `in_full`.
    pub fn tell(&self, out: &mut impl Write, in_full: bool) -> io::Result<()> {
        let moves = self.game.moves();
        let ends = (0..4).chain(moves.len().saturating_sub(4)..=moves.len());
        let excerpts: BTreeSet<usize> =
            ends.chain(self.mistakes().take(4)).chain(self.mistakes().rev().take(4)).collect();
        write!(out, "{}", self.heading())?;

        let (mut game, mut told) = (self.at_start(), 0);
        for index in 0..=moves.len() {
            if in_full || moves.len() <= LONGEST_IN_FULL || excerpts.contains(&index) {
                if index > told {
                    let mistakes =
                        self.game.move_grades()[told..index].iter().filter(|&&grade| grade == Grade::Mistake);
                    let (moves, mistakes) =
                        (counted((index - told) as u64, "move"), counted(mistakes.count() as u64, "mistake"));
                    writeln!(
                        out,
                        "\n{}",
                        styled(DIM, format!("… {moves} with {mistakes} left out; --all shows them …"))
                    )?;
                }
                write!(out, "\n{}", self.frame(index, game.board()))?;
                told = index + 1;
            }
            moves.get(index).map(|&played| game.apply(played));
        }
        out.flush()
    }
}

fn mistakes(game: &Game) -> impl DoubleEndedIterator<Item = usize> + '_ {
    game.move_grades()
        .iter()
        .enumerate()
        .filter(|&(_, &grade)| grade == Grade::Mistake)
        .map(|(index, _)| index)
}

/// One sentence on where a finished game was decided.
pub fn decision(game: &Game, loser: &str) -> String {
    let has_forfeited_a_win = !game.is_over() && game.board().outcome() == Outcome::N;
    let at_move = |index: usize| format!("The game was decided at move {}", grouped(index as u64 + 1));
    match mistakes(game).rfind(|index| index % 2 != game.winner()) {
        _ if has_forfeited_a_win => {
            format!("{}, where {loser} forfeited a won position.", at_move(game.moves().len()))
        }
        Some(index) => format!("{}, where {loser} gave away the win for good.", at_move(index)),
        None => format!("The loser, {loser}, never had a won position."),
    }
}
