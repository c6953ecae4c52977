//! `--update` plays only what has changed, and writes what a fresh run would.

use serde_json::Value;

use crate::support::{Dir, LEGAL, config, finish, wait_until};

const STARTS: &str = "random = { count = 5, heaps = [2, 4], size = [2, 6] }";
/// The bots tell the tests what they were asked through files, which the sandbox would refuse.
const CLASS: &str = "each = 'class/*'\nsandbox = false\ncommand = 'sh bot.sh'\nprotocol = 'text'";
const TAKES_ALL: &str =
    r#"set -- $request; shift; i=0; for s; do [ "$s" -gt 0 ] && break; i=$((i+1)); done; echo "$i $s""#;

/// Each bot appends its name to the file `asked` when it gets a request.
fn submit(dir: &Dir, name: &str, each: &str) {
    dir.shell_bot(&format!("class/{name}/bot"), "", &format!("echo {name} >> ../../asked; {each}"));
}

/// Three programs and `random`, with 10 games for each pairing.
fn with_class(keys: &str) -> Dir {
    let dir = Dir::new();
    ["ann", "cy", "di"].into_iter().for_each(|name| submit(&dir, name, LEGAL));
    dir.play(&config(1, STARTS, &[&format!("{CLASS}\n{keys}"), "random"]), "").exits(0);
    dir
}

/// Updates, checks the log against a fresh run's, and returns the number of games reused.
#[track_caller]
fn update(dir: &Dir) -> Value {
    let summary = dir.run("--config t.toml --update --json").exits(0).json();
    let fresh = dir.run("--config t.toml --log - --json");
    assert!(dir.log() == fresh.exits(0).stdout, "the logs differ");
    assert_eq!(
        summary["standings"],
        serde_json::from_str::<Value>(fresh.stderr.lines().last().unwrap()).unwrap()["standings"]
    );
    summary["reused"].clone()
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn only_the_games_of_a_resubmission_a_late_entry_or_changed_keys_are_played() {
    let dir = with_class("");
    let first_log = dir.log();
    dir.write("asked", "");
    dir.run("--config t.toml --update").exits(0).says("Reused 60 games");
    assert!(dir.read("asked").is_empty() && dir.log() == first_log);

    submit(&dir, "cy", TAKES_ALL);
    assert_eq!(update(&dir), 30);
    assert!(dir.read("logs/t.1.jsonl") == first_log && dir.log() != first_log);
    submit(&dir, "bo", TAKES_ALL);
    assert_eq!(update(&dir), 60);
    dir.shell("rm -r class/ann").exits(0);
    assert_eq!(update(&dir), 60);
    dir.write("class/di/data/book.txt", "new");
    assert_eq!(update(&dir), 30);
    dir.write("t.toml", config(2, STARTS, &[CLASS, "random"]));
    assert_eq!(update(&dir), 60);
    dir.write("t.toml", config(2, STARTS, &["random", &format!("{CLASS}\nmove_time = '2s'"), "greedy"]));
    assert_eq!(update(&dir), 0);
    dir.write("t.toml", dir.read("t.toml").replace("seed = 1", "seed = 2"));
    assert_eq!(update(&dir), 0);
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn caches_and_what_a_build_makes_are_no_change() {
    let dir = with_class("build = ['sh', '-c', 'mkdir -p out; echo $$ > out/stamp; echo $$ > made-$$']");
    dir.write("class/ann/__pycache__/agent.cpython-311.pyc", "x");
    dir.write("class/ann/.ipynb_checkpoints/agent.ipynb", "x");
    for _ in 0..2 {
        assert_eq!(dir.run("--config t.toml --update --json").exits(0).json()["reused"], 60);
    }
    // A fresh run finds those files in place, and must still know them for the build's.
    dir.run("--config t.toml").exits(0);
    assert_eq!(dir.run("--config t.toml --update --json").exits(0).json()["reused"], 60);
    submit(&dir, "ann", TAKES_ALL);
    assert_eq!(update(&dir), 30);
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_disqualification_moves_with_the_games_that_cause_it() {
    let dir = with_class("");
    submit(&dir, "cy", "exit 1");
    assert_eq!(update(&dir), 30);
    assert!(dir.log().contains("\"disqualified\""));
    dir.shell("rm -r class/ann class/di").exits(0);
    update(&dir);
    assert!(!dir.log().contains("\"disqualified\""));
    submit(&dir, "bo", LEGAL);
    update(&dir);
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn an_interrupted_update_loses_nothing() {
    let dir = with_class("");
    let first_log = dir.log();
    // It stalls in the middle of the run for as long as the file `stall` exists.
    let stalls = "[ $(grep -c cy ../../asked) -gt 40 ] && while [ -e ../../stall ]; do touch ../../stalled; sleep 0.05; done";
    submit(&dir, "cy", &format!("{stalls}; {TAKES_ALL}"));
    dir.shell(": > asked; touch stall").exits(0);
    let mut child = dir.spawn("--config t.toml --update -j 1");
    wait_until(|| dir.path("stalled").exists() && !dir.log().is_empty());
    child.kill().unwrap();
    finish(child);
    let is_cys = |line: &&str| line.contains("\"cy\"");
    let played = dir.log().lines().filter(is_cys).count();
    assert!(dir.read("logs/t.1.jsonl") == first_log && (1..30).contains(&played));

    dir.shell("rm stall").exits(0);
    assert_eq!(update(&dir), 30 + played);
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_retry_plays_again_the_games_that_an_outage_decided() {
    let dir = with_class("");
    submit(&dir, "cy", &format!("[ -e ../../down ] && exit 1; {LEGAL}"));
    submit(&dir, "di", "echo 9 9");
    dir.write("down", "");
    dir.run("--config t.toml --update").exits(0);
    let failures = dir.log().matches("\"crash\"").count() + dir.log().matches("\"disqualified\"").count();
    assert!(failures > 10 && dir.log().contains("\"disqualified\""));
    dir.shell("rm down").exits(0);
    dir.run("--config t.toml --update").exits(0).says("Reused 60 games").complains("--retry plays");
    dir.run("--config t.toml --retry").exits(2).complains("--update");
    assert_eq!(dir.run("--config t.toml --update --retry --json").exits(0).json()["reused"], 60 - failures);
    assert!(dir.log() == dir.run("--config t.toml --log -").stdout);
}

#[test]
#[ignore = "needs Python"]
fn a_python_bot_has_changed_if_any_file_that_it_opened_has() {
    let dir = Dir::new();
    dir.write("hw.ipynb", r#"{"cells": [{"cell_type": "code", "source": "from helper import choose"}]}"#);
    // It computes the path, and opens it only in the middle of a game.
    let helper = "def choose(heaps):\n    take = 1 if sum(heaps) > 4 else int(open('da' + 'ta/k').read())\n    \
                  return heaps.index(max(heaps)), min(take, max(heaps))\n";
    dir.write("helper.py", helper);
    dir.write("data/k", "1");
    dir.shell("python3 -m compileall -q helper.py").exits(0);
    dir.play(&config(1, STARTS, &["python = 'hw.ipynb:choose'", "random", "greedy"]), "").exits(0);
    dir.write("notes.txt", "It never reads these.");
    assert_eq!([update(&dir), update(&dir)], [30, 30]);
    dir.write("data/k", "2");
    assert_eq!([update(&dir), update(&dir)], [10, 30]);
    dir.write("helper.py", helper.replace("> 4", "> 14"));
    assert_eq!([update(&dir), update(&dir)], [10, 30]);
    dir.write("helper.py", format!("import os\nos.system('true')\n{helper}"));
    assert_eq!([update(&dir), update(&dir)], [10, 10]);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn a_compiled_bot_has_changed_if_its_executable_has() {
    let dir = Dir::new();
    let source = "#include <iostream>\nint main() { for (int n, h; std::cin >> n >> h;) std::cout << \"0 \" << 1 << std::endl; }";
    dir.write("source.cc", source);
    let bot = "build = ['sh', '-c', 'c++ -o bot *.cc']\ncommand = './bot'\nprotocol = 'text'";
    dir.play(&config(1, "positions = [[5], [6], [7], [8], [9]]", &[bot, "random"]), "").exits(0);
    assert_eq!(update(&dir), 10);
    dir.write("source.cc", source.replace("<< 1 <<", "<< h <<"));
    assert_eq!([update(&dir), update(&dir)], [0, 10]);
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_script_in_a_shared_folder_is_always_played_again() {
    let dir = Dir::new();
    dir.play(&config(1, STARTS, &[&dir.shell_bot("bot", "", LEGAL), "random", "greedy"]), "").exits(0);
    dir.run("--config t.toml --update").exits(0).says("Reused 10 games").complains("games of `bot` again");
}

#[test]
#[cfg(unix)]
#[ignore = "needs Python and a C compiler"]
fn confined_submissions_are_played_again_only_if_they_change() {
    let dir = Dir::new();
    let python = "each = 'py/*.py'\npython = '{}:choose'\nreadable = ['py/take.txt']";
    let built = "each = 'c/*'\nbuild = 'cc -o bot perfect.c'\ncommand = './bot'\nprotocol = 'text'";
    dir.write("c/cy/perfect.c", std::fs::read(crate::support::project("bots/perfect.c")).unwrap());
    dir.write(
        "py/ann.py",
        "take = int(open('take' + '.txt').read())\ndef choose(heaps): return heaps.index(max(heaps)), take",
    );
    dir.write("py/take.txt", "1");
    dir.play(&config(1, STARTS, &[python, built, "random"]), "").exits(0);
    assert!(!dir.log().contains("crash"));
    assert_eq!(update(&dir), 30);
    dir.write("py/take.txt", "2");
    assert_eq!(update(&dir), 10);
    dir.write("t.toml", dir.read("t.toml").replace("protocol", "sandbox = false\nprotocol"));
    assert_eq!(update(&dir), 10);
}
