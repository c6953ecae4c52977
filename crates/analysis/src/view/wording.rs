//! The game in plain words, for readers who do not know its theory.

use nim_engine::{Play, Rules};

use crate::forfeit::Fault;
use crate::story::Story;
use crate::text::printable;

/// `Nim, misère play`
pub fn title(rules: &Rules, play: Play) -> String {
    let play = if play == Play::Misere { "misère" } else { "normal" };
    format!("{}, {play} play", rules.title())
}

/// `Whoever takes the last stone loses.`
pub fn goal(rules: &Rules, play: Play) -> String {
    sentence(&rules.goal(play))
}

/// How a game ended, and who won it.
pub fn ending(story: &Story) -> String {
    let game = story.game();
    let [winner, loser] = [game.winner(), 1 - game.winner()].map(|seat| printable(story.players()[seat]));
    match Fault::from_end(&story.facts.end) {
        Some(fault) if !game.is_over() => format!("{loser} {}, so {winner} wins.", fault.in_words()),
        _ => format!("No move is left, and {winner} wins."),
    }
}

/// Gives a clause its capital and its full stop.
pub fn sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    let capital: String = letters.next().into_iter().flat_map(char::to_uppercase).collect();
    let stop = if clause.ends_with(['.', '?', '!']) { "" } else { "." };
    format!("{capital}{}{stop}", letters.as_str())
}
