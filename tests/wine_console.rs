//! The Windows build on a console, which Wine makes of a terminal. `.ci/windows` names it in `WINDOWS_RUNNER`.

use serde_json::json;

use crate::replay::changed;
use crate::support::{Dir, RANDOM_STARTS, config, finish, wait_until};
use crate::terminal::Terminal;

/// In a session of its own, so that the terminal turns Ctrl-C into a signal.
fn on_a_console(dir: &Dir, arguments: &str) -> Terminal {
    let runner = std::env::var("WINDOWS_RUNNER").expect("WINDOWS_RUNNER names runner.exe");
    Terminal::run(
        dir,
        &format!("stty cols 120 rows 40; exec setsid --ctty --wait wine '{runner}' {arguments}"),
    )
}

#[test]
#[ignore = "needs Wine, and a Python in it"]
fn ctrl_c_stops_a_run_without_costing_its_bot_a_game() {
    let dir = Dir::with_config(&config(1_000_000, RANDOM_STARTS, &["python = 'agent.py:choose'", "random"]));
    dir.write("agent.py", "def choose(heaps):\n    return heaps.index(max(heaps)), 1");
    let mut terminal = on_a_console(&dir, "--config t.toml");
    wait_until(|| dir.path("logs/t.jsonl").metadata().is_ok_and(|log| log.len() > 0));
    terminal.press("\x03");
    terminal.expect("--resume");
    finish(terminal.child).exits(130);
    assert!(dir.games().iter().all(|game| game["end"] == "played"));
    dir.run("replay logs/t.jsonl").exits(0);
}

#[test]
#[ignore = "needs Wine"]
fn step_moves_once_for_each_press_of_a_key() {
    let dir = Dir::new();
    dir.write("log", changed(json!({})));
    for (quit, status) in [("q", 0), ("\x03", 130)] {
        let mut terminal = on_a_console(&dir, "replay log --game 0 --step");
        terminal.expect("Move 1");
        for (key, title) in [("\x1b[C", "Move 2"), ("n", "Move 3"), ("\x1b[D", "Move 2")] {
            terminal.press(key);
            terminal.expect(title);
        }
        terminal.press(quit);
        finish(terminal.child).exits(status);
    }
}
