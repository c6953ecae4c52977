//! How bots' processes are shared, confined and ended.

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{Dir, LEGAL, RANDOM_STARTS, config, finish, signal, state_of, wait_until};

/// A wrapper with a child. Both note their ids, and neither minds TERM.
const STUBBORN: &str = "trap '' TERM HUP; sleep 9999 & echo $$ $! >> pids";

fn is_any_alive(dir: &Dir) -> bool {
    dir.read("pids").split_whitespace().any(is_alive)
}

fn is_alive(process: &str) -> bool {
    // A zombie is dead, and only waits for its parent to notice.
    state_of(process).is_some_and(|state| state != 'Z')
}

#[test]
fn the_json_protocol_is_as_documented() {
    let dir = Dir::new();
    let each = "echo \"$request\" >> requests; echo \"$NIM_RULES $NIM_PLAY\" > environment; echo '[0, 1]'";
    let bot = dir.shell_bot("bot", "", each).replace("text", "json") + "move_time = \"2s\"";
    dir.play(
        &config(1, "positions = [[3, 4]]", &[&bot, "greedy"])
            .replace("[start]", "rules = \"Take:9\"\n[start]"),
        "--jobs 1",
    )
    .exits(0);
    let requests = dir.read("requests");
    let parsed: Vec<Value> = requests.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let first = format!(
        r#"{{"v":1,"game":0,"rules":"take:9","play":"misere","heaps":[3,4],"last":null,"seed":{},"time_ms":2000}}"#,
        parsed[0]["seed"]
    );
    assert_eq!(requests.lines().next().unwrap(), first);
    assert_eq!(json!([parsed[1]["heaps"], parsed[1]["last"], parsed[2]["game"]]), json!([[2, 0], [1, 4], 1]));
    assert_ne!(parsed[0]["seed"], parsed[1]["seed"]);
    assert_eq!(dir.read("environment"), "take:9 misere\n");
}

#[test]
fn a_mixed_tournament_is_the_same_for_any_jobs_and_batch() {
    let dir = Dir::new();
    // It plays by the request's seed, in the first heap that has stones.
    let each = r#"heaps=${request#*[}; heaps=${heaps%%]*}; seed=${request#*seed\":}; seed=${seed%%,*}; i=0
        IFS=,; for s in $heaps; do [ "$s" -gt 0 ] && break; i=$((i+1)); done; echo "$i $((seed % s + 1))""#;
    let bots = ["one", "two"].map(|name| {
        dir.shell_bot(name, "echo >> starts", each).replace("text", "json") + "move_time = \"1m\"\n"
    });
    let log = |[one, two]: [u32; 2], jobs: u32| {
        dir.write("starts", "");
        let bots = [format!("{}batch = {one}", bots[0]), format!("{}batch = {two}", bots[1])];
        dir.play(
            &config(4, RANDOM_STARTS, &[&bots[0], "random", &bots[1], "perfect"]),
            &format!("--jobs {jobs}"),
        )
        .exits(0);
        assert!(dir.read("starts").len() <= 2 * jobs as usize);
        dir.log()
    };
    let single = log([1, 1], 1);
    assert_eq!(single.matches("\"played\"").count(), 960);
    for (batches, jobs) in [([1, 1], 7), ([64, 64], 1), ([3, 64], 2), ([1, 8], 3)] {
        assert!(single == log(batches, jobs), "{batches:?} {jobs}");
    }
}

#[test]
fn a_batch_really_has_several_requests_in_flight() {
    let dir = Dir::new();
    // It answers only once it has read two requests.
    let bot = dir.shell_bot("bot", "", &format!("read -r second; {LEGAL}; legal $second")) + "batch = 2";
    dir.play(&config(2, "positions = [[1]]", &[&bot, "greedy"]), "--jobs 1").exits(0);
    assert_eq!(dir.log().matches("\"played\"").count(), 4);
}

#[test]
fn a_broken_bot_does_not_stop_the_batches_of_another() {
    let dir = Dir::new();
    let pairwise =
        dir.shell_bot("pairwise", "", &format!("read -r second; {LEGAL}; legal $second")) + "batch = 2";
    let broken = dir.shell_bot("broken", "", "echo 0 0") + "batch = 2";
    // The broken bot's pairing comes first, and the other cannot answer a lone request.
    let config = format!(
        "gauntlet = [\"greedy\"]\n{}",
        config(2, "positions = [[1]]", &[&broken, &pairwise, "greedy"])
    );
    dir.play(&config, "--jobs 1").exits(0);
    assert_eq!([dir.log().matches("illegal_move").count(), dir.log().matches("timeout").count()], [2, 0]);
}

#[test]
fn two_hundred_bots_fit_in_1024_files_without_restarts() {
    let dir = Dir::new();
    let bot = dir.shell_bot("bot", "echo >> starts", LEGAL) + "move_time = \"1m\"\n";
    let entered = |count| (0..count).map(|number| format!("{bot}name = \"bot{number}\"")).collect::<Vec<_>>();
    let play = |bots: Vec<String>, files| {
        dir.write(
            "t.toml",
            config(1, "positions = [[2]]", &bots.iter().map(String::as_str).collect::<Vec<_>>()),
        );
        dir.shell(&format!("ulimit -n {files}; runner --config t.toml --force --jobs 8")).exits(0);
        dir.log().matches("\"played\"").count()
    };
    assert_eq!(play(entered(200), 1024), 200 * 199);
    assert!(dir.read("starts").len() <= 1024 / 4);
    // With too few files for all, they take turns.
    assert_eq!(play(entered(12), 64), 12 * 11);
}

#[test]
fn nothing_of_a_stubborn_bot_is_left_after_the_run() {
    let dir = Dir::new();
    let bot = dir.shell_bot("bot", STUBBORN, &format!("{LEGAL}; done; while :; do sleep 1"));
    dir.play(&config(1, RANDOM_STARTS, &[&bot, "random"]), "").exits(0);
    wait_until(|| !is_any_alive(&dir));
}

/// Signals a run whose bot thinks for ever in its third game.
fn signalled_while_thinking(sent: Signal, batch: u32) -> (Dir, crate::support::Ran) {
    let dir = Dir::new();
    let bot = dir.shell_bot(
        "bot",
        STUBBORN,
        &format!("[ \"$request\" = '2 3 3' ] && {{ : > thinking; wait; }}; {LEGAL}"),
    );
    dir.write(
        "t.toml",
        config(
            1,
            "positions = [[1], [4, 5]]",
            &[&format!("{bot}move_time = \"1h\"\nbatch = {batch}"), "perfect"],
        ),
    );
    let child = dir.spawn("--config t.toml --jobs 1");
    // The finished games reach the file although their worker is stuck.
    wait_until(|| dir.path("thinking").exists() && dir.log().lines().count() == 2);
    signal(&child, sent);
    let ran = finish(child);
    wait_until(|| !is_any_alive(&dir));
    dir.run("replay logs/t.jsonl").exits(0).says("2 games");
    (dir, ran)
}

#[test]
fn an_interrupt_ends_a_thinking_bot_and_records_no_forfeit() {
    for (sent, batch) in [(Signal::INT, 1), (Signal::TERM, 8), (Signal::HUP, 1)] {
        let (dir, ran) = signalled_while_thinking(sent, batch);
        ran.exits(130).says("2 bots, 2 games").complains("runner --config t.toml --jobs 1 --resume");
        assert_eq!(dir.log().matches("\"played\"").count(), 2);
    }
}

#[test]
fn a_signal_that_was_inherited_as_ignored_stays_ignored() {
    let dir = Dir::new();
    let bot = dir.shell_bot(
        "bot",
        "kill -HUP $PPID; kill -INT $PPID; kill -TERM $PPID; [ -e hang ] && sleep 9999",
        LEGAL,
    ) + "startup_time = '1h'";
    dir.write("t.toml", config(1, RANDOM_STARTS, &[&bot, "perfect"]));
    dir.shell("trap '' HUP INT TERM; exec runner --config t.toml").exits(0).says("40 games");
    dir.write("hang", "");
    dir.run("--config t.toml").exits(130);
}

#[test]
fn a_bot_that_is_terminated_just_before_the_runner_has_not_crashed() {
    let dir = Dir::new();
    let bot = dir.shell_bot("bot", "", "echo $$ > pid; exec sleep 9999");
    dir.write("t.toml", config(1, "positions = [[3]]", &[&(bot + "move_time = \"1h\""), "perfect"]));
    let child = dir.spawn("--config t.toml --jobs 1");
    wait_until(|| dir.path("pid").exists() && dir.read("pid").ends_with('\n'));
    // The runner is frozen meanwhile, so that it wakes to both at once however slow this machine is.
    signal(&child, Signal::STOP);
    wait_until(|| state_of(child.id()) == Some('T'));
    dir.shell("kill $(cat pid)").exits(0);
    wait_until(|| !is_alive(dir.read("pid").trim()));
    signal(&child, Signal::TERM);
    signal(&child, Signal::CONT);
    finish(child).exits(130);
    assert_eq!(dir.log(), "");
}

#[test]
fn an_interrupt_during_a_long_built_in_move_still_says_how_to_resume() {
    let slow = "strategy = \"mcts\"\nparams.simulations = 10000000";
    let dir = Dir::with_config(&config(1, &format!("positions = [[1], {:?}]", [99; 50]), &[slow, "random"]));
    let child = dir.spawn("--config t.toml --jobs 1");
    wait_until(|| dir.path("logs/t.jsonl").exists() && dir.log().lines().count() == 2);
    signal(&child, Signal::INT);
    finish(child).exits(130).complains("--resume");
}

#[test]
fn a_thinking_bot_and_its_children_die_with_a_killed_runner() {
    assert_eq!(signalled_while_thinking(Signal::KILL, 1).1.status, None);
}

#[test]
fn a_low_limit_on_open_files_is_raised_or_else_named() {
    let dir = Dir::new();
    let entry = dir.shell_bot("bot", "echo >> starts", LEGAL);
    let bots: Vec<String> = (0..12).map(|number| format!("{entry}name = 'b{number}'")).collect();
    dir.write("t.toml", config(1, "positions = [[2]]", &bots.iter().map(String::as_str).collect::<Vec<_>>()));
    let ran = dir.shell("ulimit -Sn 64; runner --config t.toml --jobs 1");
    assert!(!ran.exits(0).stderr.contains("open files") && dir.read("starts").len() == 12);
    dir.shell("ulimit -n 64; runner --config t.toml")
        .exits(0)
        .complains("keeps only 4 of 12 programs running");
}
