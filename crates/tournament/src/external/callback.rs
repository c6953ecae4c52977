//! A bot that is a function of the program that embeds the runner.

use std::fmt::Debug;

use nim_engine::Move;

use super::{Needs, Request};
use crate::forfeit::Forfeit;

/// What a [`Callback`] says to some requests.
pub struct Answers {
    /// One for each request. A move may be illegal.
    pub moves: Vec<Result<Move, Box<Forfeit>>>,
    /// Of the requests that watch for it, the places of those for which it was seen to draw random numbers.
    pub draws: Vec<usize>,
}

/// Unlike a strategy, it is asked as a program is: with a request's seed and history, and many games at once. It has
/// no clock.
pub trait Callback: Debug + Send + Sync {
    /// What stands for its code in the run's id.
    fn label(&self) -> &str;

    /// The most requests that it takes at once.
    fn batch(&self) -> usize;

    /// What it takes of a request.
    fn needs(&self) -> Needs;

    /// `None` if the call has been cancelled.
    fn choose(&self, requests: &mut dyn Iterator<Item = Request<'_>>) -> Option<Answers>;

    /// Tells it that a game has ended.
    fn end(&self, game: u64, has_won: bool);
}
