//! A bot that is a function of the program that embeds the runner.

use std::fmt::Debug;

use nim_engine::Move;

use super::Request;
use crate::forfeit::Forfeit;

/// Unlike a strategy, it is asked as a program is: with a request's seed and history, and many games at once. It has
/// no clock.
pub trait Callback: Debug + Send + Sync {
    /// What stands for its code in the run's id.
    fn label(&self) -> &str;

    /// The most requests that it takes at once.
    fn batch(&self) -> usize;

    /// An answer for each request, which may be illegal, or `None` if the call has been cancelled.
    fn choose(
        &self,
        requests: &mut dyn Iterator<Item = Request<'_>>,
    ) -> Option<Vec<Result<Move, Box<Forfeit>>>>;

    /// Tells it that a game has ended.
    fn end(&self, game: u64, has_won: bool);
}
