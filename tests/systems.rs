//! What each operating system does in its own way, checked from outside on all of them.

use std::fs::File;

use crate::steps::Step::{Hold, IfAsked, IfMarked, Mark, Sleep, Spawn};
use crate::support::{Dir, HANG_STEP, RANDOM_STARTS, config, finish, legal, test_bot, wait_until};

#[test]
fn neither_a_bot_nor_its_child_outlives_a_run_or_a_killed_runner() {
    for is_killed in [false, true] {
        let dir = Dir::new();
        let child = Spawn(vec![Hold("alive".into()), Mark("spawned".into()), HANG_STEP]);
        let waits = [
            Mark("asked".into()),
            IfMarked("spawned".into(), vec![], vec![Sleep(2_000)]),
            if is_killed { HANG_STEP } else { legal() },
        ];
        let bot = dir.bot("bot", &[Hold("alive".into()), child], &waits) + "move_time = '1h'";
        dir.write("t.toml", config(1, "positions = [[2]]", &[&bot, "greedy"]));
        let mut runner = dir.spawn("--config t.toml --jobs 1");
        // A bot can get this far before the runner has told the watchdog of it, but it is asked only afterwards.
        wait_until(|| dir.path("spawned").exists() && dir.path("asked").exists());
        let is_any_alive = || File::open(dir.path("alive")).unwrap().try_lock().is_err();
        if is_killed {
            assert!(is_any_alive());
            runner.kill().unwrap();
        }
        assert_eq!(finish(runner).status == Some(0), !is_killed);
        wait_until(|| !is_any_alive());
    }
}

#[test]
fn a_log_in_use_can_be_read_but_not_written_and_after_a_kill_it_is_resumed() {
    let dir = Dir::new();
    let stalls = IfAsked("1 9".into(), vec![IfMarked("go".into(), vec![], vec![HANG_STEP])], vec![]);
    let bot = dir.bot("bot", &[], &[stalls, legal()]) + "move_time = '1h'";
    dir.write("t.toml", config(1, "positions = [[3], [4], [9], [5]]", &[&bot, "greedy"]));
    let mut runner = dir.spawn("--config t.toml --jobs 1");
    wait_until(|| {
        std::fs::read_to_string(dir.path("logs/t.jsonl")).is_ok_and(|log| log.lines().count() == 4)
    });
    assert_eq!(dir.run("report logs/t.jsonl --json").exits(0).json()["games"], 4);
    dir.run("--config t.toml --resume").exits(2).complains("another run is writing it");
    runner.kill().unwrap();
    finish(runner);

    dir.write("go", "");
    dir.write("logs/t.jsonl", dir.log() + r#"{"v":1,"ru"#);
    dir.run("--config t.toml --resume").exits(0).complains("torn");
    let resumed = dir.log();
    dir.run("--config t.toml").exits(0).complains("moved the previous log");
    assert!(dir.log() == resumed && dir.read("logs/t.1.jsonl") == resumed && resumed.lines().count() == 8);
}

#[test]
fn a_command_may_have_spaces_and_the_systems_own_separators() {
    let (dir, slash) = (Dir::new(), std::path::MAIN_SEPARATOR);
    dir.bot("my class/a bot", &[], &[legal()]);
    std::fs::copy(test_bot(), dir.path("my class").join(test_bot().file_name().unwrap())).unwrap();
    let bot =
        format!("command = '\"my class{slash}test_bot\" \"my class{slash}a bot.json\"'\nprotocol = 'text'");
    dir.play(&config(1, RANDOM_STARTS, &[&format!("{bot}\nmemory = '200MB'\nbatch = 8"), "greedy"]), "")
        .exits(0);
    assert_eq!(dir.log().matches(r#""end":"played""#).count(), 40);
    assert!(dir.read("logs/t.manifest.json").contains(r#""my class/a bot.json":"#));
}

#[test]
fn a_log_can_be_thrown_away() {
    let (dir, nowhere) = (
        Dir::with_config(&config(1, RANDOM_STARTS, &["random", "greedy"])),
        if cfg!(windows) { "NUL" } else { "/dev/null" },
    );
    dir.run(&format!("--config t.toml --log {nowhere}")).exits(0).says("40 games");
    assert_eq!(dir.path("").read_dir().unwrap().count(), 1);
}

#[test]
#[cfg(windows)]
fn the_sandbox_is_refused_with_its_reason() {
    let dir = Dir::new();
    let bot = dir.bot("bot", &[], &[legal()]) + "sandbox = true";
    dir.play(&config(1, RANDOM_STARTS, &[&bot, "greedy"]), "")
        .exits(2)
        .complains("Windows has no sandbox")
        .complains("WSL 2");
}
