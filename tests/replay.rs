//! `replay`: checking a log, finding a game and telling it.

use serde_json::{Value, json};

use crate::support::{Dir, RANDOM_STARTS, config};

/// From 1 2 in misère play, `a` errs and `b` takes the win.
fn game() -> Value {
    json!({"v": 1, "run": "abc", "seed": 1, "round": 0, "game": 0, "rules": "nim", "play": "misere", "start": [1, 2], "outcome": "N",
        "players": ["a", "b"], "expect_perfect": [false, false], "moves": [[1, 1], [0, 1], [1, 1]], "winner": 1, "end": "played"})
}

pub fn changed(changes: Value) -> String {
    let mut game = game();
    game.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    format!("{game}\n")
}

#[test]
fn every_false_claim_is_reported_by_file_line_and_cause() {
    let dir = Dir::new();
    for (changes, cause) in [
        (json!({"outcome": "P"}), "`outcome` is `P`, but the start is N"),
        (json!({"winner": 0}), "`winner` is 0, but seat 1 won"),
        (json!({"end": "timeout"}), "the game was played to its end"),
        (json!({"moves": [[1, 1]]}), "moves are left"),
        (json!({"moves": [[1, 1], [1, 2]]}), "moves[1], [1,2], is illegal at 1 1"),
        (json!({"moves": [[1, 1], [0, 1], [1, 1], [1, 1]]}), "moves[3]"),
        (json!({"moves": [[1]]}), "a move is [heap, take]"),
        (json!({"moves": [[1, 1]], "end": "crash", "winner": 1}), "seat 0 won"),
        (json!({"start": [0], "moves": []}), "no move"),
        (json!({"start": [1, 3.5]}), "3.5"),
        (json!({"rules": "chess"}), "bad rules `chess`"),
        (json!({"players": ["a", "a"]}), "same name"),
    ] {
        dir.write(
            "log",
            changed(json!({"game": 7})) + "\n" + &changed(changes) + &changed(json!({"game": 8})),
        );
        let ran = dir.run("replay log --json");
        assert_eq!(ran.exits(1).complains("log:3: ").complains(cause).json()["games"], 2);
    }
}

#[test]
fn line_numbers_hold_across_blocks_and_files() {
    let dir = Dir::new();
    dir.play(&config(200, RANDOM_STARTS, &["random", "greedy"]), "").exits(0);
    dir.write("second", dir.log().replace("\"game\":7000,", "\"game\":,"));
    dir.write("first", changed(json!({})));
    dir.run("replay first second --jobs 3").exits(1).complains("second:7001: ");
}

#[test]
fn an_unknown_end_is_a_forfeit_by_the_player_to_move() {
    let line = changed(
        json!({"moves": [], "end": "abducted", "expect_perfect": [true, false], "novel": {"key": 1}}),
    );
    let summary = Dir::new().run_with_input("replay - --json", line).exits(1).json();
    assert_eq!(
        json!([
            summary["standings"][1]["forfeits"],
            summary["guarantee"]["checked"],
            summary["guarantee"]["violations"]
        ]),
        json!([1, 1, 1])
    );
}

#[test]
fn one_game_is_told_with_its_mistakes_and_where_it_was_decided() {
    let dir = Dir::new();
    dir.write(
        "log",
        changed(json!({})) + &changed(json!({"game": 10, "moves": [[1, 2], [0, 1]], "winner": 0})),
    );
    dir.run("replay log --game 0")
        .exits(0)
        .says("a to move, N, misère endgame")
        .says("heap 1 │ 2 ●○")
        .says("MISTAKE. These would have won:\n    take 2 from heap 1")
        .says("decided at move 1, where a gave away");
    dir.run("replay log --game 10").exits(0).says("The loser, b, never had a won position.");
    assert_eq!(dir.run("replay log --game 0 --json").json()["first_mistake"], 0);
    assert_eq!(dir.run("replay log --game 10 --json").json()["first_mistake"], Value::Null);
    dir.run("replay log --game 1").exits(2).complains("no game 1");
}

#[test]
fn a_huge_game_stays_readable() {
    let dir = Dir::new();
    dir.play(&config(1, &format!("positions = [{:?}]", [1_000; 300]), &["random", "noisy"]), "").exits(0);
    let told = dir.run("replay logs/t.jsonl --game 1");
    told.exits(0).says("left out; --all shows them").says("of 300 heaps shown");
    assert!(told.stdout.lines().count() < 200);
    let moves = dir.games()[1]["moves"].as_array().unwrap().len();
    assert_eq!(dir.run("replay logs/t.jsonl --game 1 --all").stdout.matches("\nMove ").count(), moves);
}

#[test]
fn filters_find_the_games_worth_a_look() {
    let dir = Dir::new();
    let sound = changed(json!({"game": 1, "players": ["c", "a"], "moves": [[1, 2], [0, 1]], "winner": 0}));
    let forfeited =
        changed(json!({"game": 2, "players": ["c", "b"], "moves": [[1, 2]], "winner": 0, "end": "timeout"}));
    dir.write("log", changed(json!({"expect_perfect": [true, false]})) + &sound + &forfeited);
    for (filters, games) in [
        ("--bot a", vec![0, 1]),
        ("--lost-from-winning-seat", vec![0]),
        ("--lost-from-winning-seat --bot b", vec![]),
        ("--forfeited", vec![2]),
        ("--forfeited --bot c", vec![]),
        ("--violations", vec![0]),
    ] {
        let found = dir.run(&format!("replay log --json {filters}")).exits(0).json();
        let listed: Value =
            found["listed"].as_array().unwrap().iter().map(|game| game["game"].clone()).collect();
        assert_eq!(listed, json!(games), "{filters}");
    }
    dir.run("replay log --forfeited").says("game 2: c beat b (timeout)").says("runner replay log --game 2");
    dir.run("replay log --bot z").exits(2).complains("no bot is named `z`");
}
