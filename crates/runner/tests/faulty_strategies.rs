//! A strategy that breaks the rules or panics forfeits its game, and the run goes on.

use std::process::ExitCode;

use nim_runner::engine::Move;
use nim_runner::strategy::{Definition, Registry, Strategy, Turn};
use serde_json::Value;

struct Faulty;

impl Strategy for Faulty {
    fn choose(&self, turn: &mut Turn<'_>) -> Move {
        match turn.board().heaps() {
            [5] => panic!("five is \x1b[31munlucky"),
            [6] => Move::new(0, 7),
            _ => turn.nth_move(0),
        }
    }
}

#[test]
fn only_the_faulty_games_are_forfeited() {
    let mut registry = Registry::builtin();
    registry.add(Definition::new("faulty", "Fails at 5 and 6.", |_| Ok(Box::new(Faulty))));
    registry.add(Definition::new("stillborn", "Fails to build.", |_| panic!("no")));
    let folder = tempfile::tempdir().unwrap();
    let [config, log] =
        ["t.toml", "t.jsonl"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    let run = |strategy: &str| {
        let bots = format!("[[bot]]\nstrategy = '{strategy}'\n[[bot]]\nstrategy = 'greedy'");
        std::fs::write(
            &config,
            format!("seed = 1\n[game]\nplay = 'normal'\n[start]\npositions = [[5], [6], [2]]\n{bots}"),
        )
        .unwrap();
        nim_runner::main_with_args(&registry, ["runner", "--config", &config, "--log", &log])
    };
    assert_eq!((run("faulty"), run("stillborn")), (ExitCode::SUCCESS, ExitCode::from(2)));

    let games: Vec<Value> =
        std::fs::read_to_string(&log).unwrap().lines().map(|line| line.parse().unwrap()).collect();
    let ends: Vec<&Value> = games.iter().map(|game| &game["end"]).collect();
    assert_eq!(ends, ["crash", "played", "illegal_move", "played", "played", "played"]);
    assert_eq!(games[0]["detail"], r"at 5 it panicked with `five is \x1b[31munlucky`");
    assert_eq!(games[2]["detail"], "at 6 it played `0 7`, but that heap holds only 6");
}
