//! Chooses the games that the page embeds, within a budget of bytes.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::schedule::pairing;
use crate::stats::Graded;

/// For each pairing: how many games of each notable kind, and how many ordinary ones.
pub const NOTABLE_GAMES: u8 = 20;
pub const ORDINARY_GAMES: u8 = 5;

/// A game with a longer line is left out, since it would take the room of hundreds of others.
pub const LONGEST_LINE: usize = 100_000;

/// More lines than this could not fit the page.
const BUDGET_BYTES: usize = 4 << 20;

/// Why a game is worth a look, most telling first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Violation,
    Forfeit,
    ThrownAway,
    Ordinary,
}

impl Kind {
    #[inline]
    fn of(game: &Graded) -> Kind {
        match game.fault {
            _ if game.is_violation(0) || game.is_violation(1) => Kind::Violation,
            Some(_) => Kind::Forfeit,
            None if game.is_thrown_away() => Kind::ThrownAway,
            None => Kind::Ordinary,
        }
    }
}

/// Lower is kept first: one game of every pairing, then the notable ones a round at a time, then the rest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    round: u8,
    kind: Kind,
    arrival: u64,
}

#[derive(Default)]
pub struct Selection {
    /// By pairing and kind.
    counts: FxHashMap<[u16; 2], [u8; 4]>,
    kept: BTreeMap<Priority, Box<[u8]>>,
    bytes: usize,
    arrivals: u64,
}

impl Selection {
    #[inline]
    pub fn offer(&mut self, game: &Graded, line: &[u8]) {
        let kind = Kind::of(game);
        let counts = self.counts.entry(pairing(game.players)).or_default();
        let count = counts[kind as usize];
        if count == if kind == Kind::Ordinary { ORDINARY_GAMES } else { NOTABLE_GAMES }
            || line.len() > LONGEST_LINE
        {
            return;
        }
        let round = match kind {
            _ if *counts == [0; 4] => 0,
            Kind::Ordinary => 1 + NOTABLE_GAMES + count,
            _ => 1 + count,
        };
        counts[kind as usize] += 1;
        self.arrivals += 1;
        self.bytes += line.len();
        self.kept.insert(Priority { round, kind, arrival: self.arrivals }, line.into());
        while self.bytes > BUDGET_BYTES {
            self.bytes -= self.kept.pop_last().map_or(0, |(_, line)| line.len());
        }
    }

    /// The lines, the most wanted first.
    pub fn into_lines(self) -> impl Iterator<Item = (Kind, Box<[u8]>)> {
        self.kept.into_iter().map(|(priority, line)| (priority.kind, line))
    }
}
