//! Every way in which a real child process can fail costs only that bot.

use serde_json::Value;

use crate::steps::Step::{
    self, CloseOutput, Complain, Exit, Flood, IfAsked, IfMarked, Legal, Mark, Print, Sleep, Spawn,
};
use crate::support::{Dir, HANG_STEP, LEGAL, RANDOM_STARTS, Ran, config, legal, say, standing};

const PATIENT: &str = "move_time = \"1h\"";
const HASTY: &str = "move_time = \"300ms\"\nstartup_time = \"0s\"";

/// Plays a bot against `greedy`, in both seats. Its first turn is at 7 9 12 15 or at 7 9 12 0.
fn duel(setup: &[Step], each: &[Step], settings: &str) -> (Dir, Ran) {
    duel_with(|dir| dir.bot("bot", setup, each) + settings)
}

fn duel_with(bot: impl FnOnce(&Dir) -> String) -> (Dir, Ran) {
    let dir = Dir::new();
    let bot = bot(&dir);
    let ran = dir.play(&config(1, "positions = [[7, 9, 12, 15]]", &[&bot, "greedy"]), "--jobs 1");
    ran.exits(0);
    dir.run("replay logs/t.jsonl").exits(0);
    (dir, ran)
}

/// Takes `first` the first time that any of the bot's processes comes here, and `later` after that.
fn once(first: &[Step], later: &[Step]) -> Step {
    IfMarked("once".into(), later.into(), [&[Mark("once".into())], first].concat())
}

fn ends(dir: &Dir) -> Vec<Value> {
    dir.games().iter().map(|game| game["end"].clone()).collect()
}

#[track_caller]
fn assert_forfeits_both(dir: &Dir, end: &str, detail: &str) {
    assert_eq!(dir.games().len(), 2);
    for game in dir.games() {
        assert!(game["end"] == end && game["detail"].as_str().unwrap().contains(detail), "{game}");
        assert_eq!(game["players"][game["winner"].as_u64().unwrap() as usize], "greedy");
    }
}

#[test]
fn a_bot_that_cannot_be_started_stops_the_run_before_game_0() {
    let dir = Dir::new();
    dir.write("plain", "#!/bin/sh\n");
    for command in ["./absent", "no-such-program-anywhere", "./plain", "sh absent.sh"] {
        let bot = format!("name = \"mine\"\ncommand = \"{command}\"");
        dir.play(&config(1, RANDOM_STARTS, &["random", &bot]), "")
            .exits(2)
            .complains("bot `mine` cannot be started");
        assert!(!dir.path("logs").exists());
    }
    dir.play(
        &config(1, RANDOM_STARTS, &["command = './one'\nsandbox = false", "random", "command = 'sh two.sh'"]),
        "",
    )
    .exits(2)
    .complains("t.toml:7: bot `one` cannot be started")
    .complains("t.toml:12: bot `two` cannot be started");
}

#[test]
fn a_crash_is_seen_at_once_and_the_next_game_gets_a_fresh_process() {
    let (dir, ran) = duel(&[], &[once(&[Complain("my last words\n".into()), Exit(3)], &[legal()])], PATIENT);
    assert_eq!(ends(&dir), ["crash", "played"]);
    assert_eq!(dir.games()[0]["detail"], "at 7 9 12 15 it exited with status 3");
    ran.complains("my last words");
    assert_eq!(dir.read("logs/t.bot.stderr"), "my last words\n");

    assert_forfeits_both(&duel(&[], &[CloseOutput, HANG_STEP], PATIENT).0, "crash", "closed its output");
    if cfg!(unix) {
        assert_forfeits_both(
            &duel_with(|dir| dir.shell_bot("bot", "", "kill -9 $$") + PATIENT).0,
            "crash",
            "signal 9",
        );
    } else {
        assert_forfeits_both(
            &duel(&[], &[Exit(0xc000_0005_u32 as i32)], PATIENT).0,
            "crash",
            "exception 0xc0000005",
        );
    }
    assert_forfeits_both(&duel(&[], &[Spawn(vec![HANG_STEP]), Exit(4)], PATIENT).0, "crash", "status 4");
}

#[test]
fn a_bot_that_hangs_or_never_flushes_times_out_with_a_hint() {
    assert_forfeits_both(&duel(&[], &[HANG_STEP], HASTY).0, "timeout", "flush");
    assert_forfeits_both(&duel(&[], &[Print("0 1".into())], HASTY).0, "timeout", "newline");
}

#[test]
fn the_advice_fits_the_fault() {
    let (dir, ran) = duel(&[], &[legal(), HANG_STEP], HASTY);
    assert_forfeits_both(&dir, "timeout", "slow or stuck");
    assert!(!ran.stderr.contains("flush"), "{}", ran.stderr);

    assert_forfeits_both(&duel(&[], &[say("Your move: 0 1")], PATIENT).0, "bad_reply", "looks like a prompt");
    assert_forfeits_both(
        &duel(&[], &[Print("0 1\nMove? ".into())], PATIENT).0,
        "bad_reply",
        "looks like a prompt",
    );
    assert_forfeits_both(&duel(&[], &[Print("> ".into())], HASTY).0, "timeout", "looks like a prompt");
    let (marked, ran) = duel(&[], &[say("\u{feff}0 1")], PATIENT);
    assert_forfeits_both(&marked, "bad_reply", r"`\u{feff}0 1`");
    ran.complains("invisible characters");
    marked.run("solve '3\u{200b}'").exits(2).complains(r"`3\u{200b}`");
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_command_that_was_written_for_a_shell_gets_its_cause_and_a_remedy() {
    let dir = Dir::new();
    dir.shell_bot("bot", "", LEGAL);
    dir.shell(
        r"printf '#!/bin/sh\r\n' > direct; printf '#!/usr/bin/env sh\r\n' > indirect; chmod +x *direct",
    )
    .exits(0);
    for (command, advice) in [
        ("sh ~/bot.sh", "`~/bot.sh` is not expanded: write it out"),
        ("sh $HOME/bot", "`$HOME/bot` is not expanded"),
        ("LEVEL=3 sh bot.sh", "`LEVEL=3` sets no variable: put `env` before it"),
        ("cd . && sh bot.sh", "`&&` is just a word: write sh -c"),
        ("true && sh bot.sh", "`&&` is just a word"),
        ("./direct", "ends in a carriage return"),
        ("./indirect", "Unix line endings"),
    ] {
        dir.play(&config(1, "positions = [[3]]", &[&format!("command = '{command}'"), "greedy"]), "")
            .complains(advice);
        dir.run(&format!("check-bot --command '{command}'")).exits(1).says(advice);
    }
    assert!(
        !dir.run("check-bot --command 'sh -c \"true && exit $?\"'")
            .exits(1)
            .stdout
            .contains("without a shell")
    );
}

#[test]
fn a_bot_that_never_reads_cannot_block_the_runner() {
    let dir = Dir::new();
    let bot = dir.bot("bot", &[HANG_STEP], &[]) + HASTY + "\nbatch = 8";
    // One batch of these is several times what a pipe holds.
    dir.play(&config(3, &format!("positions = [{:?}]", [999; 10_000]), &[&bot, "greedy"]), "--jobs 1")
        .exits(0);
    assert_eq!(ends(&dir), ["timeout"; 6]);
}

#[test]
fn a_late_answer_never_reaches_another_game() {
    let (dir, _) = duel(
        &[],
        &[once(&[Sleep(1_500), say("2 12")], &[Sleep(300), legal()])],
        "move_time = \"1s\"\nstartup_time = \"0s\"",
    );
    assert_eq!(ends(&dir), ["timeout", "played"]);
    assert_eq!(dir.games()[1]["moves"][1].to_string(), "[0,1]");
}

#[test]
fn an_illegal_move_is_quoted_with_its_position() {
    for (reply, cause) in [
        ("0 0", "at least one stone"),
        ("0 8", "holds only 7"),
        ("9 1", "no such heap"),
        ("-1 1", "negative"),
    ] {
        let (dir, _) = duel(&[Mark("starts".into())], &[say(reply)], PATIENT);
        assert_forfeits_both(&dir, "illegal_move", cause);
        let detail = dir.games()[0]["detail"].to_string();
        assert!(detail.contains(&format!("at 7 9 12 15 it played `{reply}`")), "{detail}");
        assert_eq!(dir.read("starts").len(), 2, "every forfeit discards the process");
    }
    duel(&[], &[say("4 15")], PATIENT).1.complains("the heaps are numbered 0 to 3");
}

#[test]
fn anything_but_one_move_is_a_bad_reply() {
    for (each, detail) in [
        (say("thinking\n0 1"), "`thinking`"),
        (Print(b"\xff\xfe\n".into()), r"`\xff\xfe`"),
        (say("\x1b[2J\u{9b}"), r"`\x1b[2J\u{9b}`"),
        (say("0 1\n0 1"), "nobody asked for"),
        (Flood, "limit of 4 KB"),
    ] {
        assert_forfeits_both(&duel(&[], &[each], PATIENT).0, "bad_reply", detail);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_bots_escape_codes_never_reach_the_terminal() {
    let (dir, _) = duel(&[], &[Complain("\x1b]0;title\x07\n".into()), say("\x1b[2J")], PATIENT);
    let coloured = dir.shell(
        "export CLICOLOR_FORCE=1; runner --config t.toml -vv 2>&1 && runner replay logs/t.jsonl --game 0",
    );
    coloured.exits(0).says(r"\x1b]0;title\x07");
    assert!(!coloured.stdout.contains("\x1b[2J") && !coloured.stdout.contains("\x1b]"));
}

#[test]
fn odd_but_harmless_bots_play_normally() {
    assert_eq!(ends(&duel(&[], &[Legal("\r\n".into())], PATIENT).0), ["played"; 2]);
    assert_eq!(ends(&duel(&[Sleep(1_000)], &[legal()], "move_time = \"100ms\"").0), ["played"; 2]);

    let (noisy, _) = duel(&[], &[Complain(vec![0; 1_000_000]), legal()], PATIENT);
    assert_eq!(ends(&noisy), ["played"; 2]);
    assert!(((1 << 20)..(1 << 20) + 100).contains(&noisy.read("logs/t.bot.stderr").len()));
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_bot_is_found_from_its_configs_folder_and_named_after_its_script() {
    let dir = Dir::new();
    dir.shell_bot("my class/a bot", "", LEGAL);
    let bot = "command = \"sh 'a bot.sh'\"\nprotocol = \"text\"";
    dir.write("my class/t.toml", config(1, "positions = [[3]]", &[bot, "greedy"]));
    dir.run("--config 'my class/t.toml'").exits(0).says("a bot");
    assert_eq!(ends(&dir), ["played"; 2]);
}

#[test]
fn startup_time_is_a_reserve_that_runs_out() {
    let (dir, _) = duel(&[], &[Sleep(1_000), legal()], "move_time = \"200ms\"\nstartup_time = \"2s\"");
    assert_eq!(
        (dir.games()[0]["end"].as_str(), dir.games()[0]["moves"].as_array().unwrap().len()),
        (Some("timeout"), 4)
    );
}

#[test]
fn a_bot_that_has_never_answered_gets_less_time_to_start_after_each_timeout() {
    let settings = "move_time = \"300ms\"\nstartup_time = \"3s\"";
    let slow_start = &[IfMarked("once".into(), vec![Sleep(2_000)], vec![])];
    let (dir, _) = duel(slow_start, &[once(&[HANG_STEP], &[legal()])], settings);
    assert_eq!(ends(&dir), ["timeout"; 2]);
    // One answer shows that it can start, and it keeps all of that time.
    let (dir, _) = duel(slow_start, &[legal(), once(&[HANG_STEP], &[])], settings);
    assert_eq!(ends(&dir), ["timeout", "played"]);
}

#[test]
#[cfg(unix)]
fn the_runners_delays_are_never_charged_to_a_bot() {
    let dir = Dir::new();
    // The bot freezes the runner, as Ctrl-Z would, while a move of its own is in flight.
    let each = format!("mkdir froze 2> /dev/null && kill -STOP $PPID; {}", crate::support::LEGAL);
    let bot = dir.shell_bot("bot", "", &each) + "move_time = \"500ms\"";
    dir.write("t.toml", config(40, RANDOM_STARTS, &[&bot, "random"]));
    let jobs = 8 * std::thread::available_parallelism().unwrap().get();
    let child = dir.spawn(&format!("--config t.toml --log - --jobs {jobs}"));
    crate::support::wait_until(|| crate::support::state_of(child.id()) == Some('T'));
    // Each pause is twice the bot's time. In the second, nobody reads the log.
    std::thread::sleep(std::time::Duration::from_secs(1));
    crate::support::signal(&child, rustix::process::Signal::CONT);
    std::thread::sleep(std::time::Duration::from_secs(1));
    assert_eq!(crate::support::finish(child).exits(0).stdout.matches("\"end\":\"played\"").count(), 1_600);
}

#[test]
fn a_fault_in_a_batch_forfeits_only_its_own_game() {
    let dir = Dir::new();
    for (fault, end) in [
        (Exit(1), "crash"),
        (say("oops"), "bad_reply"),
        (say("0 99"), "illegal_move"),
        (HANG_STEP, "timeout"),
        (say("0 1\n0 1"), "bad_reply"),
    ] {
        let bot = dir.bot("bot", &[], &[IfAsked("2 9 5".into(), vec![fault], vec![legal()])]);
        let log = |batch| {
            let bot = format!("{bot}move_time = \"500ms\"\nbatch = {batch}");
            dir.play(
                &config(1, "positions = [[3, 3], [4, 1], [9, 5], [2, 6], [5, 5]]", &[&bot, "greedy"]),
                "--jobs 1",
            )
            .exits(0);
            dir.log()
        };
        assert_eq!(log(1), log(16));
        assert_eq!(
            ends(&dir),
            (0..10).map(|game| if game == 4 { end } else { "played" }).collect::<Vec<_>>()
        );
    }
}

#[test]
fn ten_failures_in_a_row_disqualify_whatever_the_threads_and_the_batch() {
    let dir = Dir::new();
    let bot = dir.bot("bot", &[], &[Step::Exit(1)]);
    let log = |settings: &str, flags: &str| {
        let ran = dir.play(
            &config(
                5,
                "random = { count = 20, heaps = 3, size = [1, 9] }",
                &[&(bot.clone() + settings), "random", "greedy"],
            ),
            flags,
        );
        ran.exits(0).complains("`bot` is disqualified after game 13");
        dir.log()
    };
    let single = log("", "--jobs 1");
    assert!(single == log("", "--jobs 7") && single == log("batch = 64", "--jobs 2"));
    let count = |end: &str| single.matches(&format!("\"end\":\"{end}\"")).count();
    assert_eq!([count("crash"), count("disqualified"), count("played")], [10, 390, 200]);
    dir.run("replay logs/t.jsonl").exits(0);

    dir.write("logs/t.jsonl", single.split_inclusive('\n').take(8).collect::<String>());
    dir.run("--config t.toml --resume").exits(0);
    assert_eq!(dir.log(), single);
}

#[test]
fn two_bots_that_always_hang_do_not_hold_up_a_long_run() {
    let dir = Dir::new();
    let bots = ["one", "two"].map(|name| {
        dir.bot(name, &[], &[HANG_STEP]) + "move_time = \"50ms\"\nstartup_time = \"0s\"\nbatch = 64"
    });
    let summary =
        dir.play(&config(10_000, "positions = [[5, 5]]", &[&bots[0], &bots[1]]), "--json").exits(0).json();
    assert_eq!(
        (dir.log().matches("\"timeout\"").count(), &standing(&summary, "one")["forfeits"]),
        (20, &10_000.into())
    );
}

#[test]
fn a_sound_game_ends_a_streak() {
    let dir = Dir::new();
    let bot = dir.bot("bot", &[], &[IfAsked("2".into(), vec![Exit(1)], vec![legal()])]);
    dir.play(&config(3, "positions = [[4, 4], [4, 4], [4, 4], [4, 4], [3]]", &[&bot, "perfect"]), "")
        .exits(0);
    assert_eq!((dir.log().matches("\"crash\"").count(), dir.log().contains("disqualified")), (24, false));
}

#[test]
#[cfg(target_os = "linux")]
fn a_bot_that_passes_its_memory_limit_forfeits() {
    let grow = format!("x=$(yes | head -c 30000000)\n{LEGAL}");
    assert_forfeits_both(
        &duel_with(|dir| dir.shell_bot("bot", "", &grow) + PATIENT + "\nmemory = \"16MB\"").0,
        "crash",
        "memory limit of 16.0 MB",
    );
    assert_eq!(ends(&duel(&[], &[legal()], "memory = \"16MB\"").0), ["played"; 2]);
}
