//! `positions`, `replay --moves` and accuracy by stones.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::recursion::{after, small_games};
use crate::support::{Dir, RANDOM_STARTS, config, numbers, standing};

#[test]
fn positions_are_the_reachable_ones_with_the_labels_of_plain_recursion() {
    let dir = Dir::new();
    for (tree, starts) in small_games() {
        let from: String = starts.iter().map(|start| format!(" --from {}", json!(start))).collect();
        let listed = |flags: &str| {
            let ran =
                dir.run(&format!("positions --rules {} --play {}{from} {flags}", tree.rules, tree.play));
            let mut lines: Vec<Value> =
                ran.exits(0).stdout.lines().map(|line| line.parse().unwrap()).collect();
            lines.sort_by_key(|line| numbers(&line["heaps"]));
            lines
        };
        let label = |heaps: &Vec<u64>| {
            let winning = tree.rules.moves(heaps).filter(|&option| !tree.mover_wins(&after(heaps, option)));
            let winning: Vec<_> = winning.map(|option| option.to_numbers()).collect();
            json!({"heaps": heaps, "outcome": if tree.mover_wins(heaps) { "N" } else { "P" }, "winning_moves": winning})
        };
        let mut expected: Vec<Value> = tree.reachable(&starts).iter().map(label).collect();
        assert_eq!(listed(""), expected, "{}", tree.rules);
        expected.retain(|line| line["outcome"] == "N");
        assert_eq!(listed("--outcome N"), expected);
        let sample = listed("--outcome N --random 4");
        assert!(
            sample.len() == 4
                && sample.iter().all(|line| expected.contains(line))
                && sample.is_sorted_by(|a, b| a != b)
        );
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn positions_stream_from_a_space_of_any_size() {
    let ran = Dir::new().shell("runner positions --heaps 40 --size 1000 | head -n 3");
    assert!(ran.exits(0).stderr.is_empty() && ran.stdout.lines().count() == 3);
}

fn with_log(second_bot: &str) -> (Dir, Value) {
    let dir = Dir::new();
    let summary = dir.play(&config(3, RANDOM_STARTS, &["noisy", second_bot]), "--json").exits(0).json();
    (dir, summary)
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn the_rows_of_moves_add_up_to_the_standings() {
    let (dir, summary) = with_log("strategy = 'random'\nname = '=1+1;@x'");
    let ran = dir.run("replay logs/t.jsonl --moves");
    let rows: Vec<Vec<&str>> = ran.exits(0).stdout.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(rows[0], ["run", "game", "move", "bot", "heaps", "played", "grade", "note"]);
    assert_eq!(
        rows.len() - 1,
        dir.games().iter().map(|game| game["moves"].as_array().unwrap().len()).sum::<usize>()
    );
    for (bot, cell) in [("noisy", "noisy"), ("=1+1;@x", "'=1+1;'@x")] {
        let count = |grade: &str| rows.iter().filter(|row| row[3] == cell && row[6] == grade).count();
        assert!(
            standing(&summary, bot)["mistakes"] == count("mistake")
                && standing(&summary, bot)["right_answers"] == count("winning")
        );
    }
    assert_eq!(dir.run("replay logs/t.jsonl --moves --forfeited").exits(0).stdout.lines().count(), 1);
    assert_eq!(dir.shell("runner replay logs/t.jsonl --moves | head -n 1").stderr, "");
    dir.shell("runner replay logs/t.jsonl --moves >> logs/t.jsonl").exits(2);
}

#[test]
fn accuracy_by_stones_agrees_with_the_rows_of_moves() {
    let (dir, _) = with_log("greedy");
    let mut counts = BTreeMap::new();
    for line in dir
        .run("replay logs/t.jsonl --moves")
        .stdout
        .lines()
        .skip(1)
        .filter(|line| !line.contains(",hopeless,"))
    {
        let row: Vec<&str> = line.split(',').collect();
        let stones: u64 = row[4].split(' ').map(|size| size.parse::<u64>().unwrap()).sum();
        let (answers, right) = counts.entry((json!(row[3]).to_string(), stones)).or_insert((0, 0));
        (*answers, *right) = (*answers + 1, *right + u64::from(row[6] == "winning"));
    }
    let report = dir.run("report logs/t.jsonl --json").exits(0).json();
    let reported = report["by_stones"].as_array().unwrap().iter().map(|row| {
        let [stones, answers, right] =
            ["stones_from", "answers", "right_answers"].map(|key| row[key].as_u64().unwrap());
        ((row["bot"].to_string(), stones), (answers, right))
    });
    assert!(counts.len() > 30 && counts == reported.collect());
}

#[test]
fn a_sample_as_large_as_its_space_still_has_only_positions_with_a_move() {
    let ran = Dir::new().run("positions --from '1 2' --random 100");
    assert!(ran.exits(0).stdout.lines().count() == 5 && !ran.stdout.contains("[0,0]"), "{}", ran.stdout);
}
