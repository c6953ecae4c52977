//! The finished figures, which the terminal, the JSON and the page all show.

use nim_engine::{Play, Rules};
use serde::Serialize;

use super::Tally;
use super::ratings::{self, Pairing};
use crate::schedule::Shard;

#[derive(Serialize)]
pub struct Summary {
    /// Absent only when logs hold no game.
    pub rules: Option<String>,
    pub play: Option<&'static str>,
    pub games: u64,
    /// By group, and then strongest first.
    pub standings: Vec<Standing>,
    pub guarantee: Guarantee,
    /// How many sets of bots no chain of games connects.
    pub groups: usize,
    /// An estimate of the games that repeat an earlier one move for move.
    pub repeats: u64,
    pub bad_lines: u64,
    pub duplicates: u64,
    /// Games that the logs give in more than one form. No form is counted.
    pub conflicts: u64,
    /// Whether a run is known to have more games than these.
    pub unfinished: bool,
    #[serde(skip)]
    pub shortfalls: Vec<Shortfall>,
    /// The bot whose rating was set to 0, if one was.
    pub anchor: Option<String>,
    /// Its bots are places in `standings`.
    #[serde(skip)]
    pub pairings: Vec<Pairing>,
    #[serde(skip)]
    pub has_several_runs: bool,
}

#[derive(Clone, Serialize)]
pub struct Standing {
    pub bot: String,
    pub games: u64,
    pub wins: u64,
    pub score: f64,
    pub winning_seat_games: u64,
    pub winning_seat_wins: u64,
    pub stolen_wins: u64,
    /// Moves made from N positions.
    pub chances: u64,
    pub mistakes: u64,
    pub accuracy: Option<f64>,
    pub forfeits: u64,
    pub elo: f64,
    pub elo_low: f64,
    pub elo_high: f64,
    pub group: usize,
    pub expect_perfect: bool,
    pub checked: u64,
    pub violations: u64,
    /// In N positions: its moves there, and its forfeits.
    pub answers: u64,
    pub right_answers: u64,
    pub forfeit_wins: u64,
    /// False if it was asked and never made a legal move.
    pub answered: bool,
    /// Its number in graded games.
    #[serde(skip)]
    pub number: u16,
}

/// A run of which only some games are at hand.
pub struct Shortfall {
    pub run: String,
    pub games: u64,
    /// In the whole run.
    pub scheduled: u64,
    /// The shards that the games come from.
    pub shards: Vec<Shard>,
}

#[derive(Serialize)]
pub struct Guarantee {
    pub checked: u64,
    pub violations: u64,
    pub first_violation: Option<Violation>,
}

#[derive(Serialize)]
pub struct Violation {
    pub run: String,
    pub game: u64,
    pub bot: String,
}

impl Summary {
    /// `names` and `runs` are indexed by the numbers in the graded games.
    pub fn new(
        mut tally: Tally,
        names: &[String],
        runs: &[String],
        variant: Option<(&Rules, Play)>,
        anchor: Option<&str>,
    ) -> Summary {
        // Fitting in order of name makes every bit of the result independent of how bots were numbered.
        let mut by_name: Vec<usize> =
            (0..tally.bots.len()).filter(|&bot| tally.bots[bot].games > 0).collect();
        by_name.sort_by_key(|&bot| &names[bot]);
        let pairings = tally.take_pairings().map(|(bots, results)| (bots.map(usize::from), results));
        let pairings = renumbered(pairings, &by_name);

        let anchor = by_name.iter().position(|&bot| Some(names[bot].as_str()) == anchor);
        let ratings =
            ratings::rate(by_name.len(), &pairings, Some((&tally.clusters, &places(&by_name))), anchor);

        let mut standings = Vec::new();
        for (&bot, rating) in by_name.iter().zip(ratings) {
            let counts = tally.bots[bot];
            standings.push(Standing {
                bot: names[bot].clone(),
                games: counts.games,
                wins: counts.wins,
                score: counts.wins as f64 / counts.games as f64,
                winning_seat_games: counts.winning_seat_games,
                winning_seat_wins: counts.winning_seat_wins,
                stolen_wins: counts.wins - counts.winning_seat_wins,
                chances: counts.chances,
                mistakes: counts.mistakes,
                accuracy: counts.accuracy.share(),
                forfeits: counts.forfeits,
                elo: rating.elo,
                elo_low: rating.low,
                elo_high: rating.high,
                group: rating.group,
                expect_perfect: counts.is_held_to_guarantee,
                checked: counts.checked,
                violations: counts.violations,
                answers: counts.accuracy.answers,
                right_answers: counts.accuracy.right(),
                forfeit_wins: counts.forfeit_wins,
                answered: counts.has_moved || !counts.has_failed_to_move,
                number: bot as u16,
            });
        }
        let mut ranked: Vec<(usize, Standing)> = standings.into_iter().enumerate().collect();
        ranked.sort_by(|(_, a), (_, b)| a.group.cmp(&b.group).then(b.elo.total_cmp(&a.elo)));
        let (ranking, standings): (Vec<usize>, Vec<Standing>) = ranked.into_iter().unzip();

        let first_violation = tally.first_violation.map(|game| Violation {
            run: runs[game.run as usize].clone(),
            game: game.game,
            bot: names[usize::from(game.players[usize::from(!game.is_violation(0))])].clone(),
        });
        Summary {
            rules: variant.map(|(rules, _)| rules.to_string()),
            play: variant.map(|(_, play)| play.as_str()),
            games: tally.games,
            guarantee: Guarantee { checked: tally.checked, violations: tally.violations, first_violation },
            groups: standings.last().map_or(0, |last| last.group + 1),
            repeats: tally.repeats(),
            bad_lines: 0,
            duplicates: 0,
            conflicts: 0,
            unfinished: false,
            anchor: anchor.map(|place| names[by_name[place]].clone()),
            shortfalls: Vec::new(),
            pairings: renumbered(pairings.into_iter(), &ranking),
            has_several_runs: runs.len() > 1,
            standings,
        }
    }

    pub fn lacking(self, shortfalls: Vec<Shortfall>) -> Summary {
        Summary { unfinished: !shortfalls.is_empty(), shortfalls, ..self }
    }

    /// Whether the guarantee holds and every line was sound.
    pub fn has_passed(&self) -> bool {
        self.guarantee.violations == 0 && self.bad_lines == 0 && self.conflicts == 0
    }

    /// Whether repeats are common enough to make the intervals too narrow.
    pub fn has_many_repeats(&self) -> bool {
        self.games > 0 && self.repeats >= self.games.div_ceil(4)
    }

    /// The wins and games of each of the first `bots` in the standings against each other.
    pub fn cross_table(&self, bots: usize) -> Vec<Vec<[u64; 2]>> {
        let size = bots.min(self.standings.len());
        let mut table = vec![vec![[0, 0]; size]; size];
        for &([a, b], results) in self.pairings.iter().filter(|([_, b], _)| *b < size) {
            table[a][b] = [results.wins(), results.games()];
            table[b][a] = [results.games() - results.wins(), results.games()];
        }
        table
    }
}

/// Each bot's place in `order`.
fn places(order: &[usize]) -> Vec<usize> {
    let mut places = vec![0; order.iter().max().map_or(0, |last| last + 1)];
    order.iter().enumerate().for_each(|(place, &bot)| places[bot] = place);
    places
}

/// The pairings with each bot replaced by its place in `order`, the earlier bot first, and sorted.
fn renumbered(pairings: impl Iterator<Item = Pairing>, order: &[usize]) -> Vec<Pairing> {
    let places = places(order);
    let renumber = |(bots, results): Pairing| match bots.map(|bot| places[bot]) {
        [a, b] if a < b => ([a, b], results),
        [a, b] => ([b, a], results.reversed()),
    };
    let mut pairings: Vec<Pairing> = pairings.map(renumber).collect();
    pairings.sort_unstable_by_key(|&(bots, _)| bots);
    pairings
}
