//! A bot is charged for the time in which it could run, and for no other. Only Linux tells us which is which.

#![cfg(target_os = "linux")]

use std::time::Duration;

use rustix::process::Signal;

use crate::support::{Dir, LEGAL, config, finish, signal, state_of, wait_until};

const HASTY: &str = "move_time = \"500ms\"\nstartup_time = \"0s\"";

/// Spins until the shell has had 60 ms more of a processor.
const THINK: &str = "read -r began _ < /proc/$$/schedstat; now=$began
    while [ $((now - began)) -lt 60000000 ]; do read -r now _ < /proc/$$/schedstat; done";

/// Runs a command on the first processor that the tests may use.
const ON_ONE_CORE: &str =
    "exec taskset -c $(sed -n 's/^Cpus_allowed_list:\\s*\\([0-9]*\\).*/\\1/p' /proc/self/status)";

fn count(dir: &Dir, end: &str) -> usize {
    dir.games().iter().filter(|game| game["end"] == end).count()
}

#[test]
fn a_bot_that_is_stopped_does_not_time_out_whether_or_not_the_runner_is_too() {
    for is_runner_stopped in [false, true] {
        let dir = Dir::new();
        let bot = dir.shell_bot("bot", "", &format!("echo $$ > pid; kill -STOP $$; {THINK}; {LEGAL}"));
        dir.write("t.toml", config(1, "positions = [[1]]", &[&(bot + HASTY), "greedy"]));
        let runner = dir.spawn("--config t.toml");
        wait_until(|| dir.path("pid").exists() && dir.read("pid").ends_with('\n'));
        wait_until(|| state_of(dir.read("pid").trim()) == Some('T'));
        if is_runner_stopped {
            signal(&runner, Signal::STOP);
        }
        // Three times the bot's time.
        std::thread::sleep(Duration::from_millis(1_500));
        dir.shell(&format!("kill -CONT {} {}", runner.id(), dir.read("pid").trim())).exits(0);
        finish(runner).exits(0);
        assert_eq!(count(&dir, "played"), 2);
    }
}

#[test]
fn a_bot_that_stays_stopped_is_not_waited_for_without_end() {
    let dir = Dir::new();
    let bot = dir.shell_bot("bot", "", "kill -STOP $$") + "move_time = \"10ms\"\nstartup_time = \"0s\"";
    dir.play(&config(1, "positions = [[1]]", &[&bot, "greedy"]), "").exits(0).complains("it was stopped");
    assert_eq!(count(&dir, "timeout"), 1);
}

#[test]
fn too_many_jobs_cost_no_game_but_a_bot_that_computes_or_sleeps_still_loses() {
    let dir = Dir::new();
    let play = |each: &str, rounds: u64| {
        // The bot is the child of a wrapper, as many are.
        let bot = dir.shell_bot("bot", "", each).replace("\"bot.sh\"", "\"-c\", \"sh bot.sh; :\"") + HASTY;
        dir.write("t.toml", config(rounds, "positions = [[1]]", &[&bot, "greedy"]));
        dir.shell(&format!("{ON_ONE_CORE} runner --config t.toml --force --jobs 16"))
    };
    let honest = play(&format!("{THINK}; {LEGAL}"), 16);
    assert!(!honest.exits(0).complains("the machine is overloaded").stderr.contains("out of turn"));
    assert_eq!(count(&dir, "played"), 32);
    for late in ["while :; do :; done", "sleep 9999"] {
        assert!(!play(late, 3).exits(0).stderr.contains("it was stopped"));
        assert_eq!(count(&dir, "timeout"), 3);
    }
}

#[test]
fn a_bot_that_computes_out_of_turn_is_named_and_costs_its_opponent_nothing() {
    let dir = Dir::new();
    let hog = dir.shell_bot("hog", "for _ in $(seq 12); do while :; do :; done & done", LEGAL);
    let honest = dir.shell_bot("honest", "", &format!("{THINK}; {LEGAL}")) + HASTY;
    dir.write("t.toml", config(1, "positions = [[3]]", &[&hog, &honest]));
    let ran = dir.shell(&format!("{ON_ONE_CORE} runner --config t.toml --jobs 1"));
    ran.exits(0).complains("`hog` burns processor time out of turn");
    assert!(count(&dir, "played") == 2 && !ran.stderr.contains("`honest` burns"));
}

#[test]
fn a_bot_whose_standard_error_is_not_drained_does_not_time_out() {
    let dir = Dir::new();
    let bot = dir.shell_bot("bot", "", &format!(": > asked; yes | head -c 500000 >&2; {LEGAL}")) + HASTY;
    dir.write("t.toml", config(1, "positions = [[1]]", &[&bot, "greedy"]));
    // With -v the runner passes the bot's words on, and blocks until someone reads them.
    let runner = dir.spawn("--config t.toml -v");
    wait_until(|| dir.path("asked").exists());
    // Three times the bot's time.
    std::thread::sleep(Duration::from_millis(1_500));
    finish(runner).exits(0);
    assert_eq!(count(&dir, "played"), 2);
}
