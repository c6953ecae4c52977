//! A bad config points at its line, says what to write, and touches nothing.

use crate::support::{Dir, config};

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn each_error_names_its_line_and_a_remedy() {
    let good = config(1, "positions = [[1, 2]]", &["random", "greedy"]);
    let random = |table| ("positions = [[1, 2]]", table);
    let command = |keys| ("strategy = \"greedy\"", keys);
    let cases = [
        (("rounds", "ronuds"), 2, "unknown key `ronuds`: did you mean `rounds`?"),
        (("\"greedy\"", "\"gredy\""), 10, "unknown strategy `gredy`: did you mean `greedy`?"),
        (("\"greedy\"", "\"zzz\""), 10, "write `random`, `greedy`, `perfect`"),
        (("\"greedy\"", "\"random\""), 9, "duplicate name `random`"),
        (("[[bot]]\nstrategy = \"greedy\"\n", ""), 7, "at least two bots"),
        (("[1, 2]", "[0, 0]"), 6, "no move"),
        (("[1, 2]", "[1, -2]"), 6, "`-2` is negative"),
        (("[1, 2]", "[3.5]"), 6, "whole numbers"),
        (("[[1, 2]]", "[1, 2]"), 6, "write positions = [[7, 9]"),
        (("[1, 2]", "\"1,000 5\""), 6, "`1,000` could be one number or two"),
        (
            random("random = { count = 1, heaps = 3, size = [8, 15], outcome = \"P\" }"),
            6,
            "holds no P position",
        ),
        (random("random = { count = 1, heaps = [5, 3], size = 4 }"), 6, "write [3, 5]"),
        (random("file = \"absent.txt\""), 6, "cannot read absent.txt"),
        (random(""), 5, "there is no start"),
        (("play = \"misere\"", "rules = \"nim\""), 3, "`play` is missing"),
        (("\"misere\"", "\"miser\""), 4, "write `normal`"),
        (("\"misere\"", "“misere”"), 4, "curly quotes"),
        (("play =", "seed = 4\nplay ="), 4, "move it to the top"),
        (("seed = 1", "seed = 9007199254740992"), 1, "limit is 9007199254740991"),
        (("seed = 1", "gauntlet = [\"gredy\"]"), 1, "did you mean `greedy`?"),
        (("\"greedy\"", "\"noisy\"\nparams = { eror_rate = 0.1 }"), 11, "did you mean `error_rate`?"),
        (("\"greedy\"", "\"noisy\"\nparams = { error_rate = 2 }"), 11, "from 0 to 1"),
        (("\"greedy\"", "\"greedy\"\nbatch = 4"), 11, "for a bot with a `command`"),
        (("\"greedy\"", "\"greedy\"\nname = \"\\u001b[2J\""), 11, "no control characters"),
        (command("command = \"sh\"\nmove_time = 5"), 11, "with a unit"),
        (command("command = \"sh\"\nmemory = \"512\""), 11, "with a unit"),
        (command("command = \"sh 'a\""), 10, "unclosed quote"),
        (command("command = \"./absent\""), 9, "bot `absent` cannot be started"),
        (command("name = \"x\""), 9, "add strategy"),
    ];
    let dir = Dir::new();
    dir.write("logs/t.jsonl", "an earlier log");
    for ((old, new), line, remedy) in cases {
        dir.play(&good.replace(old, new), "")
            .exits(2)
            .complains(&format!("t.toml:{line}:"))
            .complains(remedy);
    }
    assert_eq!((dir.log().as_str(), dir.path("logs").read_dir().unwrap().count()), ("an earlier log", 1));
}

#[test]
fn a_strategy_may_refuse_the_game_before_anything_is_written() {
    let dir = Dir::new();
    dir.play(&config(1, "positions = [[5000]]", &["random", "qlearning"]), "")
        .exits(2)
        .complains("t.toml:9: bot `qlearning` cannot play");
    assert!(!dir.path("logs").exists());
}
