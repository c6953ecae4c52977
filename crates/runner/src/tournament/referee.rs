//! The one referee. Every answer, from a strategy, a process or a person, becomes a move or a forfeit here.

use nim_engine::{Game, Oracle, StartError};
use nim_strategy::{Rng, Turn};

use super::player::{Answer, Player, Question};
use crate::external::{Failure, GameEnd, Request};
use crate::forfeit::{Fault, Forfeit};
use crate::log::{LineWriter, LogLine, Remarks};
use crate::schedule::ScheduledGame;
use crate::schedule::seeds::GameKey;
use crate::stats::Graded;

/// A game under way. It is a plain state machine, so a tight loop and a batch of requests can both drive it.
#[derive(Clone)]
pub struct Match {
    pub scheduled: ScheduledGame,
    game: Game,
    key: GameKey,
    rng: Rng,
    forfeit: Option<Box<Forfeit>>,
    pub remarks: Option<Box<Remarks>>,
}

impl Match {
    pub fn new(oracle: &Oracle) -> Match {
        let key = GameKey::default();
        Match {
            scheduled: ScheduledGame::default(),
            game: Game::new(oracle.clone()),
            key,
            rng: key.rng(),
            forfeit: None,
            remarks: None,
        }
    }

    #[inline(always)]
    pub fn begin(&mut self, scheduled: ScheduledGame, start: &[u64], key: GameKey) -> Result<(), StartError> {
        self.game.begin(start)?;
        (self.scheduled, self.key, self.forfeit, self.remarks) = (scheduled, key, None, None);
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
        self.scheduled.players[self.game.seat_to_move()].into()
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

    /// Lets a bot take the turn, unless the wait is cancelled. Every forfeit discards its process.
    #[inline(always)]
    pub fn ask(&mut self, player: &mut Player<'_>, is_cancelled: &dyn Fn() -> bool) -> anyhow::Result<()> {
        let answer = player.ask(self, is_cancelled);
        if let Some(lease) = player.lease().filter(|lease| lease.note.is_some() || lease.retries > 0) {
            self.remarks.get_or_insert_default().add(
                self.game.moves().len(),
                lease.note.take(),
                lease.retries,
            );
        }
        match answer {
            Ok(chosen) => self.submit(Ok(chosen)),
            Err(Failure::Forfeit(forfeit)) => self.submit(Err(forfeit)),
            Err(Failure::Cancelled) => {}
            Err(Failure::System(error)) => return Err(error),
        }
        if let Some((forfeit, lease)) = self.forfeit.as_mut().zip(player.lease()) {
            lease.discard(forfeit);
        }
        Ok(())
    }

    /// Tells the bot in `seat` how the finished game ended. A program that forfeited has no process left to tell.
    pub fn tell_end(&self, seat: usize, player: &mut Player<'_>) {
        let (winner, end) =
            (self.game.winner(), self.forfeit().map_or("played", |forfeit| forfeit.fault.as_str()));
        if let Player::Callback(callback, _) = player {
            callback.end(self.scheduled.game, seat == winner);
        } else if let Some(lease) = player.lease().filter(|_| self.forfeit.is_none() || seat == winner) {
            lease.tell(&GameEnd { game: self.scheduled.game, seat, moves: self.game.moves(), winner, end });
        }
    }

    /// Finishes a game that has just begun as a line of an earlier log says that it went.
    pub fn restore(&mut self, line: LogLine<'_>) {
        line.moves.iter().for_each(|&played| self.submit(Ok(played)));
        self.forfeit =
            Fault::from_end(&line.end).map(|fault| Forfeit::new(fault, line.detail.unwrap_or_default()));
        self.remarks = Some(Remarks::new(line.notes, line.retries).into());
    }

    /// Appends the finished game's line.
    #[inline(always)]
    pub fn write(&self, writer: &LineWriter, out: &mut Vec<u8>) -> Graded {
        writer.write(self.scheduled, &self.game, self.forfeit(), self.remarks.as_deref(), out)
    }

    /// Takes back all but the first `moves` moves, and any forfeit.
    pub fn rewind(&mut self, moves: usize) {
        self.game.rewind(moves);
        self.forfeit = None;
        self.remarks.iter_mut().for_each(|remarks| remarks.notes.retain(|note| note.r#move < moves));
    }
}

impl Question for Match {
    fn request(&self) -> Request<'_> {
        let moves = self.game.moves();
        let (heaps, seed) = (self.game.board().heaps(), self.key.request_seed(moves.len()));
        Request {
            game: self.scheduled.game,
            heaps,
            last: moves.last().copied(),
            seed,
            history: Some((self.game.start(), moves)),
            error: None,
        }
    }

    #[inline(always)]
    fn turn(&mut self) -> Turn<'_> {
        Turn::in_game(&self.game, &mut self.rng)
    }
}
