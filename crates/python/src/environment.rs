//! The game behind the PettingZoo environment.

use std::collections::{BTreeSet, HashMap};

use nim_runner::bindings::grade_name;
use nim_runner::engine::{Game, Layout, Move};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::arguments::{game, position, value_error};

/// An environment lists every move of every heap size.
const LARGEST_HEAP: u64 = 1_000;
const ACTIONS: usize = 1_000_000;

/// A game from one start, with a fixed number for every move that it could ever have.
#[pyclass(module = "nim_runner._native")]
pub struct Table {
    game: Game,
    first_start: Vec<u64>,
    /// The most heaps that the game can have.
    #[pyo3(get)]
    width: usize,
    /// No number of a position is ever larger.
    #[pyo3(get)]
    largest: u64,
    /// By action: by take, and then by heap.
    moves: Vec<Move>,
    actions: HashMap<Move, usize>,
}

#[pymethods]
impl Table {
    #[new]
    fn new(start: &str, rules: &str, play: &str) -> PyResult<Table> {
        let (oracle, start) = game(start, rules, play)?;
        let mut game = Game::new(oracle);
        game.begin(&start).map_err(value_error)?;
        let rules = game.board().rules();
        let tallest = start.iter().copied().max().unwrap_or(0);
        let (most_taken, largest) = match rules.layout() {
            Layout::Stairs => (rules.stones(&start), start.iter().sum()),
            Layout::HeapAndLimit => (start[0], tallest.max(2 * start[0])),
            _ => (tallest, tallest),
        };
        if most_taken > LARGEST_HEAP {
            return Err(value_error(format!("an environment's heaps have a limit of {LARGEST_HEAP} stones")));
        }
        // Each part of a split holds a stone.
        let new_heaps: u64 =
            if rules.splits() { start.iter().map(|size| size.saturating_sub(1)).sum() } else { 0 };
        let width = start.len() + new_heaps as usize;
        let mut in_heap_zero = BTreeSet::new();
        let independent = (0..=most_taken).rev().flat_map(|size| rules.heap_moves(0, size));
        let most_if_linked = if rules.has_independent_heaps() { 0 } else { most_taken };
        let linked = (1..=most_if_linked).map(|take| Move::new(0, take));
        for option in independent.chain(linked) {
            if in_heap_zero.insert(option) && in_heap_zero.len() * width > ACTIONS {
                return Err(value_error(format!("this start is past the limit of {ACTIONS} actions")));
            }
        }
        let in_one =
            in_heap_zero.into_iter().flat_map(|option| (0..width).map(move |heap| option.in_heap(heap)));
        let moves: Vec<Move> =
            in_one.chain(rules.moves(&start).filter(|option| option.is_from_both())).collect();
        Ok(Table {
            width,
            largest,
            actions: moves.iter().copied().zip(0..).collect(),
            moves,
            game,
            first_start: start,
        })
    }

    /// Another start must need no more actions than the first.
    fn reset(&mut self, start: Option<&str>) -> PyResult<()> {
        let mut start = start.map_or(Ok(self.first_start.clone()), position)?;
        self.game.board().rules().complete(&mut start);
        let first = &self.first_start;
        if start.len() != first.len() || start.iter().zip(first).any(|(size, most)| size > most) {
            return Err(value_error(format!("a start has as many heaps as {first:?}, and none larger")));
        }
        self.game.begin(&start).map_err(value_error)
    }

    fn heaps(&self) -> &[u64] {
        self.game.board().heaps()
    }

    /// Each action's move.
    fn moves(&self) -> Vec<Vec<u64>> {
        self.moves.iter().copied().map(Move::to_numbers).collect()
    }

    /// A byte for each action, which is 1 if it is legal.
    fn mask<'py>(&self, py: Python<'py>) -> Bound<'py, PyByteArray> {
        let board = self.game.board();
        let mut mask = vec![0; self.moves.len()];
        board.rules().moves(board.heaps()).for_each(|option| mask[self.actions[&option]] = 1);
        PyByteArray::new(py, &mask)
    }

    /// Plays an action. Returns its grade, and the winner's seat if that ends the game, as an illegal one does.
    fn step(&mut self, action: usize) -> (&'static str, Option<usize>) {
        let grade = match self.moves.get(action).map(|&chosen| self.game.apply(chosen)) {
            Some(Ok(grade)) => grade_name(grade),
            _ => return ("illegal", Some(1 - self.game.seat_to_move())),
        };
        (grade, self.game.is_over().then(|| self.game.winner()))
    }
}
