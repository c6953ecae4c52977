//! The short calls, about single positions and games.

use std::collections::BTreeSet;

use nim_runner::bindings::{Explanation, grade_name, story_of_moves};
use nim_runner::engine::{Game, Move, Outcome};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::arguments::{oracle, position, value_error};
use crate::output::Output;

/// An environment lists every move of every heap size.
const ENVIRONMENT_HEAP: u64 = 1_000;
const ACTIONS: usize = 1_000_000;

/// `label` looks for Ctrl-C after so many rows.
const ROWS_AT_ONCE: usize = 10_000;

/// The rules and the play as a log spells them, and whether the rules split.
#[pyfunction]
pub fn spelled_out(rules: &str, play: &str) -> PyResult<(String, &'static str, bool)> {
    oracle(rules, play)
        .map(|oracle| (oracle.rules().to_string(), oracle.play().as_str(), oracle.rules().splits()))
}

#[pyfunction]
pub fn solve(py: Python<'_>, heaps: &str, rules: &str, play: &str) -> PyResult<Output> {
    let (mut oracle, heaps) = (oracle(rules, play)?, position(heaps)?);
    py.detach(|| {
        oracle.solve(&heaps).map(|solution| Output::new(Explanation::of(&solution))).map_err(value_error)
    })
}

#[pyfunction]
pub fn review(py: Python<'_>, start: &str, moves: Vec<String>, rules: &str, play: &str) -> PyResult<Output> {
    let read = |text: &String| {
        Move::from_numbers(&position(text)?)
            .ok_or_else(|| value_error("a move is [heap, take] or [heap, take, left]"))
    };
    let (oracle, start, moves) =
        (oracle(rules, play)?, position(start)?, moves.iter().map(read).collect::<PyResult<Vec<_>>>()?);
    py.detach(|| story_of_moves(oracle, &start, &moves)).map(Output::new).map_err(value_error)
}

/// Takes rows of `width` native 64-bit numbers. Gives a byte for each that says whether the mover wins, and rows
/// of `columns` such numbers for a winning move.
#[pyfunction]
pub fn label<'py>(
    py: Python<'py>,
    sizes: &[u8],
    width: usize,
    columns: usize,
    rules: &str,
    play: &str,
) -> PyResult<(Bound<'py, PyByteArray>, Bound<'py, PyByteArray>)> {
    let (mut oracle, mut wins, mut moves, mut heaps) =
        (oracle(rules, play)?, Vec::new(), Vec::new(), Vec::new());
    let (sizes, width) = (sizes.as_chunks::<8>().0, width.max(1));
    for rows in sizes.chunks(width * ROWS_AT_ONCE) {
        py.check_signals()?;
        py.detach(|| {
            rows.chunks(width).try_for_each(|row| {
                heaps.clear();
                heaps.extend(row.iter().copied().map(u64::from_ne_bytes));
                let solution = oracle
                    .solve(&heaps)
                    .map_err(|error| value_error(format!("row {}: {error}", wins.len())))?;
                wins.push(u8::from(solution.outcome() == Outcome::N));
                // As a signed number, `u64::MAX` is -1.
                let numbers = solution.winning_moves().next().map_or([u64::MAX; 3], |winning| {
                    [winning.heap() as u64, winning.take(), winning.left().unwrap_or(0)]
                });
                numbers
                    .iter()
                    .take(columns)
                    .for_each(|number| moves.extend_from_slice(&number.to_ne_bytes()));
                PyResult::Ok(())
            })
        })?;
    }
    Ok((PyByteArray::new(py, &wins), PyByteArray::new(py, &moves)))
}

/// A game from one start, with a fixed number for every move that it could ever have.
#[pyclass(module = "nim_runner._native")]
pub struct Table {
    game: Game,
    /// The most heaps that the game can have.
    #[pyo3(get)]
    width: usize,
    /// What can be done to a heap, as moves in heap 0, in order. An action is `kind * width + heap`.
    kinds: Vec<Move>,
}

fn in_heap(heap: usize, kind: Move) -> Move {
    kind.left().map_or(Move::new(heap, kind.take()), |left| Move::split(heap, kind.take(), left))
}

#[pymethods]
impl Table {
    #[new]
    fn new(start: &str, rules: &str, play: &str) -> PyResult<Table> {
        let (mut game, start) = (Game::new(oracle(rules, play)?), position(start)?);
        game.begin(&start).map_err(value_error)?;
        let rules = game.board().rules();
        // Each part of a split holds a stone.
        let new_heaps: u64 = start.iter().filter(|_| rules.splits()).map(|size| size.saturating_sub(1)).sum();
        let (width, mut kinds) = (start.len() + new_heaps as usize, BTreeSet::new());
        let largest = start.iter().copied().max().unwrap_or(0);
        if largest > ENVIRONMENT_HEAP {
            return Err(value_error(format!(
                "an environment's heaps have a limit of {ENVIRONMENT_HEAP} stones"
            )));
        }
        for kind in (0..=largest).rev().flat_map(|size| rules.heap_moves(0, size)) {
            if kinds.insert(kind) && kinds.len() * width > ACTIONS {
                return Err(value_error(format!("this start is past the limit of {ACTIONS} actions")));
            }
        }
        Ok(Table { width, kinds: kinds.into_iter().collect(), game })
    }

    fn reset(&mut self) {
        self.game.rewind(0);
    }

    fn heaps(&self) -> &[u64] {
        self.game.board().heaps()
    }

    /// Each action's move.
    fn moves(&self) -> Vec<Vec<u64>> {
        self.kinds
            .iter()
            .flat_map(|&kind| (0..self.width).map(move |heap| in_heap(heap, kind).to_numbers()))
            .collect()
    }

    /// A byte for each action, which is 1 if it is legal.
    fn mask<'py>(&self, py: Python<'py>) -> Bound<'py, PyByteArray> {
        let (board, mut mask) = (self.game.board(), vec![0; self.kinds.len() * self.width]);
        for option in board.rules().moves(board.heaps()) {
            if let Ok(kind) = self.kinds.binary_search(&in_heap(0, option)) {
                mask[kind * self.width + option.heap()] = 1;
            }
        }
        PyByteArray::new(py, &mask)
    }

    /// Plays an action. Returns its grade, and the winner's seat if that ends the game, as an illegal one does.
    fn step(&mut self, action: usize) -> (&'static str, Option<usize>) {
        let chosen = self.kinds.get(action / self.width).map(|&kind| in_heap(action % self.width, kind));
        let grade = match chosen.map(|chosen| self.game.apply(chosen)) {
            Some(Ok(grade)) => grade_name(grade),
            _ => return ("illegal", Some(1 - self.game.seat_to_move())),
        };
        (grade, self.game.is_over().then(|| self.game.winner()))
    }
}
