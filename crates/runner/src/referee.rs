//! The one referee. Every answer, from a strategy, a process or a person, becomes a move or a forfeit here.

use nim_engine::{Board, Game, Move, Oracle, StartError};
use nim_strategy::{Rng, Strategy, Turn};

use crate::external::{Failure, Lease, Request};
use crate::forfeit::{Fault, Forfeit};
use crate::panics::contain;
use crate::schedule::Fixture;
use crate::schedule::seeds::GameKey;

pub type Answer = Result<Move, Box<Forfeit>>;

/// A game under way. It is a plain state machine, so a tight loop and a batch of requests can both drive it.
#[derive(Clone)]
pub struct Match {
    pub fixture: Fixture,
    game: Game,
    key: GameKey,
    rng: Rng,
    forfeit: Option<Box<Forfeit>>,
}

impl Match {
    pub fn new(oracle: &Oracle) -> Match {
        let key = GameKey::default();
        Match {
            fixture: Fixture::default(),
            game: Game::new(oracle.clone()),
            key,
            rng: key.rng(),
            forfeit: None,
        }
    }

    #[inline]
    pub fn begin(&mut self, fixture: Fixture, start: &[u64], key: GameKey) -> Result<(), StartError> {
        self.game.begin(start)?;
        (self.fixture, self.key, self.forfeit) = (fixture, key, None);
        self.rng = key.rng();
        Ok(())
    }

    #[inline]
    pub fn game(&self) -> &Game {
        &self.game
    }

    #[inline]
    pub fn forfeit(&self) -> Option<&Forfeit> {
        self.forfeit.as_deref()
    }

    #[inline]
    pub fn is_finished(&self) -> bool {
        self.game.is_over() || self.forfeit.is_some()
    }

    /// The place in the config of the bot whose turn it is.
    #[inline]
    pub fn bot_to_move(&self) -> usize {
        self.fixture.players[self.game.seat_to_move()].into()
    }

    /// Plays the answer of the seat to move. An illegal move forfeits.
    #[inline(always)]
    pub fn submit(&mut self, answer: Answer) {
        let played = answer.and_then(|chosen| {
            self.game.apply(chosen).map_err(|cause| Forfeit::illegal(self.game.board(), chosen, cause))
        });
        if let Err(forfeit) = played {
            self.forfeit = Some(forfeit.at(self.game.board().heaps()));
        }
    }

    /// Lets a strategy take the turn.
    #[inline(always)]
    pub fn consult(&mut self, strategy: &dyn Strategy) {
        let answer = ask(strategy, self.game.board(), self.game.moves().last().copied(), &mut self.rng);
        self.submit(answer);
    }

    /// Lets a program take the turn, unless the wait is cancelled. Every forfeit discards its process.
    pub fn ask_program(
        &mut self,
        lease: &mut Lease<'_>,
        is_cancelled: &dyn Fn() -> bool,
    ) -> anyhow::Result<()> {
        match lease.ask([self.request()].into_iter(), is_cancelled) {
            Ok(replies) => self.submit(Ok(replies[0])),
            Err(Failure::Forfeit(forfeit)) => self.submit(Err(forfeit)),
            Err(Failure::Cancelled) => {}
            Err(Failure::System(error)) => return Err(error),
        }
        if let Some(forfeit) = &mut self.forfeit {
            lease.discard(forfeit);
        }
        Ok(())
    }

    /// What an external bot is told about the turn.
    pub fn request(&self) -> Request<'_> {
        let moves = self.game.moves();
        let (heaps, seed) = (self.game.board().heaps(), self.key.request_seed(moves.len()));
        Request { game: self.fixture.game, heaps, last: moves.last().copied(), seed }
    }

    /// Takes back all but the first `moves` moves, and any forfeit.
    pub fn rewind(&mut self, moves: usize) {
        self.game.rewind(moves);
        self.forfeit = None;
    }
}

/// Asks a strategy for its move. A panic is a crash, not the end of the run.
#[inline(always)]
pub fn ask(strategy: &dyn Strategy, board: &Board, last: Option<Move>, rng: &mut Rng) -> Answer {
    contain(|| strategy.choose(&mut Turn::new(board, last, rng)))
        .map_err(|cause| Forfeit::new(Fault::Crash, cause))
}
