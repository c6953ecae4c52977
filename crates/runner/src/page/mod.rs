//! The report as one self-contained page. Every figure, grade and position is in its data, and the script draws.

mod game;
pub mod grades;

use std::collections::HashMap;

use anyhow::Result;
use game::Phrases;
use serde_json::{Value, json};

use crate::analysis::highlights::{Highlights, LONGEST_LINE, NOTABLE_GAMES, ORDINARY_GAMES};
use crate::analysis::story::StoryReader;
use crate::stats::{Band, Summary};
use crate::text::json::inert_json;
use crate::text::{counted, grouped};
use crate::view::standings::{caveats, heading, shortfalls, verdict};

const PAGE_BYTES: usize = 4_800_000;

/// The cross-table and the chart show no more bots than this.
const CHARTED_BOTS: usize = 100;
const CHART_POINTS: u64 = 40;

pub fn render(summary: &Summary, highlights: Highlights) -> Result<String> {
    let scripts = [
        include_str!("shared.js"),
        include_str!("board.js"),
        include_str!("viewer.js"),
        include_str!("figures.js"),
    ]
    .concat();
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
    let (mut games, mut reader, mut phrases) = (Vec::new(), StoryReader::default(), Phrases::default());
    for (kind, line) in highlights.into_lines() {
        let known_phrases = phrases.all.len();
        let game = game::for_viewer(&reader.read(&line)?, kind, &places, &mut phrases);
        match room.checked_sub(embed(&game)?.len() + 1).filter(|&left| left >= phrases.bytes) {
            Some(left) => {
                room = left;
                games.push((kind, game));
            }
            None => phrases.truncate(known_phrases),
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
    data["phrases"] = phrases.all.into();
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
