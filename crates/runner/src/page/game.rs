//! A game as the viewer's data.

use std::collections::{BTreeMap, HashMap};

use nim_engine::{Layout, Move, Reason, Solution};
use serde_json::{Value, json};

use super::Places;
use crate::analysis::highlights::Kind;
use crate::analysis::story::{Story, turning_point};
use crate::view::explain::caption;

const SHOWN_WINNING_MOVES: usize = 4;

/// Of a longer game the page has only so many moves around its turning point, or else before its end.
pub const LONGEST_IN_FULL: usize = 1_000;
const EXCERPT_MOVES: usize = 200;

/// Numbers the sentences of all games, since most of them recur.
#[derive(Default)]
pub struct Phrases {
    numbers: HashMap<String, usize>,
    pub all: Vec<String>,
    /// About as many as they take in the page.
    pub bytes: usize,
}

impl Phrases {
    fn number(&mut self, phrase: String) -> usize {
        *self.numbers.entry(phrase).or_insert_with_key(|phrase| {
            self.bytes += phrase.len() + 8;
            self.all.push(phrase.clone());
            self.all.len() - 1
        })
    }

    /// Forgets all but the first `count`.
    pub fn truncate(&mut self, count: usize) {
        for phrase in self.all.drain(count..) {
            self.bytes -= phrase.len() + 8;
            self.numbers.remove(&phrase);
        }
    }
}

/// `[its words, its heap, its take]`, and then each place that it changes with the new number there.
fn encode(solution: &Solution<'_>, played: Move, phrases: &mut Phrases) -> Vec<u64> {
    let rules = solution.oracle().rules();
    let before = solution.heaps();
    let mut after = before.to_vec();
    rules.apply_legal(&mut after, played);
    let changes = after.iter().enumerate().filter(|&(heap, size)| before.get(heap) != Some(size));
    let words = phrases.number(played.in_words(rules.layout(), before));
    let lead = [words as u64, played.heap() as u64, played.take()];
    lead.into_iter().chain(changes.flat_map(|(heap, &size)| [heap as u64, size])).collect()
}

pub fn for_viewer(story: &Story, kind: Kind, places: &Places<'_>, phrases: &mut Phrases) -> Value {
    let facts = &story.facts;
    let game = story.game();
    let mut cursor = story.cursor();
    let mut moves = Vec::<Vec<u64>>::new();
    let mut outcomes = String::new();
    let mut reasons = Vec::new();
    let mut nim_sums = Vec::new();
    let mut better = BTreeMap::new();
    let mut values = BTreeMap::new();
    let length = game.moves().len();
    let turn = turning_point(game);
    let last = turn
        .filter(|_| length > LONGEST_IN_FULL)
        .map_or(length, |turn| length.min(turn.max(EXCERPT_MOVES / 2) + EXCERPT_MOVES / 2));
    let skipped = if length > LONGEST_IN_FULL { last - EXCERPT_MOVES } else { 0 };
    let start = cursor.step(skipped).solution.heaps().to_vec();
    for index in skipped..=last {
        let step = cursor.step(index);
        let solution = step.solution;
        let heaps = step.solution.heaps();
        if solution.oracle().rules().has_independent_heaps() {
            let changed =
                moves.last().map(|last| last[3..].iter().step_by(2).map(|&heap| heap as usize).collect());
            let new: Vec<usize> = changed.unwrap_or_else(|| (0..heaps.len()).collect());
            let valued = new.into_iter().filter_map(|heap| Some((heaps[heap], solution.value(heap)?)));
            values.extend(valued.filter(|(size, value)| size != value));
        }
        moves.extend(
            step.played.filter(|_| index < last).map(|(played, _)| encode(&solution, played, phrases)),
        );
        outcomes.push_str(solution.outcome().as_str());
        reasons.push(phrases.number(caption(&solution)));
        nim_sums.push(if solution.reason() == Reason::NimSum { solution.nim_sum() as i64 } else { -1 });
        if !step.better.is_empty() && index < last {
            let shown = step.better.iter().take(SHOWN_WINNING_MOVES);
            let shown: Vec<_> =
                shown.map(|&option| encode(&solution, option, phrases)[..2].to_vec()).collect();
            better.insert(index - skipped, json!({"moves": shown, "more": step.better.len() > shown.len()}));
        }
    }
    let layout = match game.board().rules().layout() {
        Layout::Stairs => "stairs",
        Layout::HeapAndLimit => "heap and limit",
        _ => "heaps",
    };
    json!({
        "number": facts.game,
        "kind": kind,
        "players": facts.players.each_ref().map(|name| places.get(&**name)),
        "layout": layout,
        "skipped": skipped,
    "length": length,
    "start": start,
        "moves": moves,
        "outcomes": outcomes,
        "reasons": reasons,
        "nimSums": nim_sums,
        "values": values,
        "better": better,
        "winner": game.winner(),
        "turn": turn.map(|index| index + 1),
        "forfeit": (!game.is_over()).then(|| format!("{}: {}", facts.end, facts.detail.as_deref().unwrap_or("no detail"))),
        "decision": story.decision(),
    })
}
