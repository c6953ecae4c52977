//! The report as one self-contained page. Every figure, grade and position is in its data, and the script draws.

pub mod grades;

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use nim_engine::Move;
use serde_json::{Value, json};

use crate::analysis::highlights::{Highlights, Kind, LONGEST_LINE, NOTABLE_GAMES, ORDINARY_GAMES};
use crate::analysis::story::{Story, StoryReader};
use crate::stats::{Band, Summary};
use crate::text::json::inert_json;
use crate::text::{counted, grouped};
use crate::view::standings::{caveats, heading, shortfalls, verdict};

const PAGE_BYTES: usize = 4_800_000;

/// The cross-table and the chart show no more bots than this.
const CHARTED_BOTS: usize = 100;
const CHART_POINTS: u64 = 40;
const SHOWN_WINNING_MOVES: usize = 4;

pub fn render(summary: &Summary, highlights: Highlights) -> Result<String> {
    let scripts = [include_str!("shared.js"), include_str!("viewer.js"), include_str!("figures.js")].concat();
    let shell = include_str!("page.html")
        .replace("/* page.css */", &[include_str!("base.css"), include_str!("page.css")].concat())
        .replace("/* scripts */", &scripts);
    let (headline, counts) = verdict(summary);
    let mut data = json!({
        "heading": heading(summary),
        "summary": summary,
        "verdict": { "headline": headline, "counts": counts },
        "caveats": shortfalls(summary).map(|shortfall| format!("this is unfinished, with {shortfall}")).chain(caveats(summary)).collect::<Vec<_>>(),
        "cross": summary.cross_table(CHARTED_BOTS),
        "curves": curves(summary, &highlights),
    });

    let places: HashMap<&str, usize> =
        summary.standings.iter().map(|standing| standing.bot.as_str()).zip(0..).collect();
    let mut room = PAGE_BYTES.saturating_sub(shell.len() + embed(&data)?.len());
    let (mut games, mut reader) = (Vec::new(), StoryReader::default());
    for (kind, line) in highlights.into_lines() {
        let game = game_for_viewer(&reader.read(&line)?, kind, &places);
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

/// For each charted bot, `[stones from, stones to, answers, right answers]`.
fn curves(summary: &Summary, highlights: &Highlights) -> Vec<Vec<[u64; 4]>> {
    let charted = &summary.standings[..summary.standings.len().min(CHARTED_BOTS)];
    let point = |band: Band| [band.stones_from, band.stones_to, band.answers, band.right_answers];
    highlights
        .curves(charted, CHART_POINTS)
        .into_iter()
        .map(|curve| curve.into_iter().map(point).collect())
        .collect()
}

/// Without a `<`, nothing in the data can end the element that holds it.
fn embed(value: &Value) -> Result<String> {
    Ok(inert_json(value, |c| c == '<')?)
}

/// `[heap, take, what stays in the heap]`, and after a split the new heap's size.
fn with_parts(heaps: &[u64], played: Move) -> Vec<u64> {
    let (stays, new) = played.parts(heaps[played.heap()]);
    [played.heap() as u64, played.take(), stays].into_iter().chain(played.left().map(|_| new)).collect()
}

fn game_for_viewer(story: &Story, kind: Kind, places: &HashMap<&str, usize>) -> Value {
    let (line, game, mut cursor) = (&story.line, story.game(), story.cursor());
    let (mut moves, mut outcomes, mut nim_sums, mut better) =
        (Vec::new(), String::new(), Vec::new(), BTreeMap::new());
    // Only for the sizes that are not their own value, so it is empty in Nim.
    let mut values = BTreeMap::new();
    for index in 0..=game.moves().len() {
        let step = cursor.step(index);
        moves.extend(step.played.map(|(played, _)| with_parts(step.heaps, played)));
        outcomes.push_str(step.outcome.as_str());
        nim_sums.push(step.nim_sum);
        if !step.better.is_empty() {
            let shown = step.better.iter().take(SHOWN_WINNING_MOVES);
            better.insert(index, shown.map(|&option| with_parts(step.heaps, option)).collect::<Vec<_>>());
        }
        values.extend(cursor.new_values().filter(|(size, value)| size != value));
    }
    json!({
        "number": line.game,
        "kind": kind,
        "players": line.players.each_ref().map(|name| places.get(&**name)),
        "start": game.start(),
        "moves": moves,
        "outcomes": outcomes,
        "nimSums": nim_sums,
        "values": values,
        "better": better,
        "winner": game.winner(),
        "forfeit": (!game.is_over()).then(|| format!("{}: {}", line.end, line.detail.as_deref().unwrap_or("no detail"))),
        "decision": story.decision(),
    })
}
