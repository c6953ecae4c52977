//! The report as one self-contained page. All grading happens here; the script only draws.

mod selection;

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use nim_engine::{Grade, Move};
use selection::{Kind, LONGEST_LINE, NOTABLE_GAMES, ORDINARY_GAMES, Selection};
use serde_json::{Value, json};

use crate::log::Entry;
use crate::stats::{Accuracy, Bands, Summary};
use crate::text::json::as_lists;
use crate::text::{counted, grouped};
use crate::view::console::inert_json;
use crate::view::standings::{caveats, heading, shortfalls, verdict};
use crate::view::story::{Story, Storyteller};

const PAGE_BYTES: usize = 4_800_000;

/// The cross-table and the chart show no more bots than this.
const CHARTED_BOTS: usize = 100;
const CHART_POINTS: u64 = 40;
const SHOWN_WINNING_MOVES: usize = 4;

#[derive(Default)]
pub struct Page {
    /// By bot.
    accuracy: Vec<Bands>,
    selection: Selection,
}

impl Page {
    #[inline]
    pub fn add(&mut self, entry: &Entry<'_, '_>) {
        let players = entry.graded.players.map(usize::from);
        let needed = players[0].max(players[1]) + 1;
        if self.accuracy.len() < needed {
            self.accuracy.resize_with(needed, Bands::default);
        }
        for chance in entry.chances {
            self.accuracy[players[usize::from(chance.seat)]]
                .add(chance.stones.into(), Accuracy::of_one(chance.is_wrong));
        }
        self.selection.offer(entry.graded, entry.line);
    }

    pub fn render(mut self, summary: &Summary) -> Result<String> {
        let scripts =
            [include_str!("shared.js"), include_str!("viewer.js"), include_str!("figures.js")].concat();
        let shell = include_str!("page.html")
            .replace("/* page.css */", include_str!("page.css"))
            .replace("/* scripts */", &scripts);
        let (headline, counts) = verdict(summary);
        let mut data = json!({
            "heading": heading(summary),
            "summary": summary,
            "verdict": { "headline": headline, "counts": counts },
            "caveats": shortfalls(summary).map(|shortfall| format!("this is unfinished, with {shortfall}")).chain(caveats(summary)).collect::<Vec<_>>(),
            "cross": summary.cross_table(CHARTED_BOTS),
            "curves": self.curves(summary),
        });

        let places: HashMap<&str, usize> =
            summary.standings.iter().map(|standing| standing.bot.as_str()).zip(0..).collect();
        let mut room = PAGE_BYTES.saturating_sub(shell.len() + embed(&data)?.len());
        let (mut games, mut teller) = (Vec::new(), Storyteller::default());
        for (kind, line) in self.selection.into_lines() {
            let game = game_for_viewer(&teller.story(&line)?, kind, &places);
            if let Some(left) = room.checked_sub(embed(&game)?.len() + 1) {
                room = left;
                games.push((kind, game));
            }
        }
        games.sort_by_key(|(kind, game)| (*kind, game["number"].as_u64()));
        data["selection"] = format!(
            "This page embeds {} of {}: for each pairing, the first {NOTABLE_GAMES} violations, forfeits and thrown-away \
             wins and the first {ORDINARY_GAMES} other games. When room runs short every pairing keeps one, and the ordinary \
             games go first. Games over {} KB are left out. All figures above cover every game.",
            grouped(games.len() as u64),
            counted(summary.games, "game"),
            LONGEST_LINE / 1_000,
        )
        .into();
        data["games"] = games.into_iter().map(|(_, game)| game).collect();
        Ok(shell.replacen("\"report data\"", &embed(&data)?, 1))
    }

    /// For each charted bot, `[stones from, stones to, answers, right answers]` in bands that all bots share.
    fn curves(&mut self, summary: &Summary) -> Vec<Vec<[u64; 4]>> {
        let most_stones = self.accuracy.iter().map(Bands::most_stones).max().unwrap_or(0);
        let curve = |number: u16| {
            let bands = &mut self.accuracy[usize::from(number)];
            bands.widen_to_fit(most_stones, CHART_POINTS);
            bands
                .iter()
                .map(|band| [band.stones_from, band.stones_to, band.answers, band.right_answers])
                .collect()
        };
        summary.standings.iter().take(CHARTED_BOTS).map(|standing| standing.number).map(curve).collect()
    }
}

/// Without a `<`, nothing in the data can end the element that holds it.
fn embed(value: &Value) -> Result<String> {
    inert_json(value, |c| c == '<')
}

fn game_for_viewer(story: &Story, kind: Kind, places: &HashMap<&str, usize>) -> Value {
    let (Story { line, game }, mut walk) = (story, story.at_start());
    let (mut outcomes, mut nim_sums, mut better) = (String::new(), Vec::new(), BTreeMap::new());
    // Only for the sizes that are not their own value, so it is empty in Nim.
    let mut values = BTreeMap::new();
    for index in 0..=game.moves().len() {
        let solution = walk.board().solution();
        outcomes.push_str(solution.outcome().as_str());
        nim_sums.push(solution.nim_sum());
        let changed = walk
            .moves()
            .last()
            .map_or((0..game.start().len()).collect(), |last| vec![last.heap(), solution.heaps().len() - 1]);
        let valued =
            changed.into_iter().filter_map(|heap| Some((solution.heaps()[heap], solution.value(heap)?)));
        values.extend(valued.filter(|(size, value)| size != value));
        if game.move_grades().get(index) == Some(&Grade::Mistake) {
            let winning = solution.winning_moves().take(SHOWN_WINNING_MOVES).map(Move::to_numbers);
            better.insert(index, winning.collect::<Vec<_>>());
        }
        game.moves().get(index).map(|&played| walk.apply(played));
    }
    json!({
        "number": line.game,
        "kind": kind,
        "players": line.players.each_ref().map(|name| places.get(&**name)),
        "start": game.start(),
        "moves": as_lists(game.moves()),
        "outcomes": outcomes,
        "nimSums": nim_sums,
        "values": values,
        "better": better,
        "winner": game.winner(),
        "forfeit": (!game.is_over()).then(|| format!("{}: {}", line.end, line.detail.as_deref().unwrap_or("no detail"))),
        "decision": story.decision(),
    })
}
