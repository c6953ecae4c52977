//! Exact scores, as text.

use super::scores::{CROSS_TABLE_BOTS, broken, scores_against};
use super::{BOLD, DIM, styled, table};
use crate::arrays::{DepthAccuracy, PolicyScores};
use crate::exact::{ExactScores, ExactStanding};
use crate::text::{counted, grouped, printable};

/// Only a certain result shows as 0% or 100%.
fn chance(chance: f64, is_exact: bool, decimals: usize) -> String {
    let mark = if is_exact { "" } else { "~" };
    let least = 0.1f64.powi(decimals as i32);
    match chance {
        _ if chance.is_nan() => "?".into(),
        0.0 | 1.0 => format!("{mark}{}%", 100.0 * chance),
        _ => format!("{mark}{:.decimals$}%", (100.0 * chance).clamp(least, 100.0 - least)),
    }
}

pub fn exact(scores: &ExactScores) -> String {
    let ExactScores { play, rules, standings, seed, .. } = scores;
    let starts = counted(scores.starts, "start");
    let positions = counted(scores.positions, "reachable position");
    let mut text = styled(BOLD, format!("{play} {rules}: {starts}, {positions}, seed {seed}")) + "\n\n";

    let row = |row: &ExactStanding| {
        let score = row.score.map_or("-".into(), |score| chance(score, row.exact, 4));
        vec![printable(&row.bot), score, chance(row.against_best, row.samples.is_none(), 4)]
    };
    text += &table(
        [["Bot", "Score", "Against best"].map(String::from).into()]
            .into_iter()
            .chain(standings.iter().map(row)),
    );
    let mut legend = "Score: the chance of winning, over all opponents, starts and both seats.\n\
        Against best: the same against an opponent who exploits it. Perfect play gets 50%."
        .to_owned();
    for (bot, samples) in standings.iter().filter_map(|row| Some((printable(&row.bot), row.samples?))) {
        legend += &format!(
            "\n~: an estimate, from {} of {bot} in each position.",
            counted(samples.into(), "answer")
        );
    }
    let mut chances =
        standings.iter().map(|row| row.against_best).chain(scores.cross_table.iter().map(|cell| cell.score));
    if chances.any(f64::is_nan) {
        legend += "\n?: not known. A bot that uses the game's history can meet more lines of play\nthan were followed. Its score leaves those opponents out.";
    }
    text += &(styled(DIM, legend) + "\n");

    let top: Vec<&str> = standings.iter().take(CROSS_TABLE_BOTS).map(|row| row.bot.as_str()).collect();
    if top.len() > 1 {
        let cell = |row: usize, column: usize| {
            let cell =
                scores.cross_table.iter().find(|cell| cell.bot == top[row] && cell.opponent == top[column]);
            cell.map_or("-".into(), |cell| chance(cell.score, cell.exact, if top.len() > 6 { 1 } else { 2 }))
        };
        text += &format!(
            "\n{}",
            scores_against(&top, cell, (top.len() < standings.len()).then_some("--json has all"))
        );
    }
    if scores.broken.is_empty() { text } else { format!("{text}\n{}\n", broken(&scores.broken).trim_end()) }
}

pub fn policy_scores(scores: &PolicyScores) -> String {
    let PolicyScores { play, rules, positions, .. } = scores;
    let mut text = format!("{play} {rules}: {}\n\n", counted(*positions, "position"));
    for (name, figure, meaning) in [
        ("accuracy", scores.accuracy, "the chance of a winning move, where there is one"),
        ("illegal", scores.illegal, "the chance of an illegal move, which forfeits"),
        ("against_best", scores.against_best, "the chance of beating its exploiter; perfect play gets 50%"),
        ("against_random", scores.against_random, "the chance of beating random play"),
        ("value_accuracy", scores.value_accuracy, "the positions whose value has the right sign"),
    ] {
        if let Some(figure) = figure {
            text += &format!("{name:<14} {:>9}  {meaning}\n", chance(figure, true, 4));
        }
    }
    if scores.against_best.is_none() {
        return text + "\nA sample cannot be swept, so it has no scores against opponents and no depths.";
    }
    let header = ["Depth", "Positions", "Accuracy"].map(String::from).into();
    let row = |row: &DepthAccuracy| {
        vec![row.depth.to_string(), grouped(row.positions), chance(row.accuracy, true, 2)]
    };
    text + "\n" + &table([header].into_iter().chain(scores.by_depth.iter().map(row)))
}
