//! `dir`, `env`, `build` and `each`.

use serde_json::{Value, json};

use crate::support::{Dir, LEGAL, RANDOM_STARTS, config, standing};

fn names(summary: &Value) -> Vec<&str> {
    let mut names: Vec<_> =
        summary["standings"].as_array().unwrap().iter().map(|row| row["bot"].as_str().unwrap()).collect();
    names.sort_unstable();
    names
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_bot_is_built_once_and_runs_in_its_folder_with_its_variables() {
    let dir = Dir::new();
    dir.shell_bot("alice/source", "echo \"$GREETING\" >&2", LEGAL);
    let bot = "name = 'alice'\ndir = 'alice'\nenv = { GREETING = 'a $b' }\nprotocol = 'text'\ncommand = 'sh bot.sh'\n\
               build = ['sh', '-c', 'cp source.sh bot.sh; echo built >> builds']";
    let summary = dir.play(&config(2, RANDOM_STARTS, &[bot, "random"]), "-j 2 --json").exits(0).json();
    assert!(standing(&summary, "alice")["forfeits"] == 0 && dir.read("alice/builds") == "built\n");
    assert!(dir.read("logs/t.alice.stderr").starts_with("a $b\n"));

    let failing = bot.replace("cp source.sh bot.sh;", "echo line 3: oops; exit 7;");
    let ran = dir.play(&config(2, RANDOM_STARTS, &[&failing, "random"]), "");
    ran.exits(2).complains("cannot be built").complains("exited with status 7").complains("| line 3: oops");
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn each_match_is_a_bot_named_after_it() {
    let dir = Dir::new();
    for name in ["zoë", "-x", "a b; touch pwned", "v1.2", ".hidden"] {
        dir.shell_bot(&format!("class/{name}"), "", LEGAL);
    }
    dir.write("class/__MACOSX/junk", "");
    let class = "each = 'class/*'\ncommand = 'sh {}'\nprotocol = 'text'";
    let summary = dir.play(&config(1, "positions = [[3, 4]]", &[class]), "--json").exits(0).json();
    assert_eq!(names(&summary), ["-x", "a b; touch pwned", "v1.2", "zoë"]);
    assert!(dir.log().matches("\"played\"").count() == 12 && !dir.path("class/pwned").exists());
    assert_eq!(dir.games()[0]["players"], json!(["-x", "a b; touch pwned"]));

    let ran = dir.play(&config(1, "positions = [[3]]", &[&class.replace("class/", "clas/"), "random"]), "");
    ran.exits(2).complains("`clas/*` matches nothing");
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn submissions_that_cannot_play_are_listed_and_do_not_stop_the_others() {
    let dir = Dir::new();
    for (name, build) in
        [("good", "true"), ("typo", "echo no such variable >&2; false"), ("slow", "sleep 9999")]
    {
        dir.shell_bot(&format!("class/{name}/bot"), "", LEGAL);
        dir.write(&format!("class/{name}/build.sh"), build);
    }
    dir.write("class/empty/build.sh", "");
    let class = "each = 'class/*'\nbuild = 'sh build.sh'\nbuild_time = '3s'\ncommand = 'sh bot.sh'\nprotocol = 'text'";
    let summary = dir.play(&config(1, RANDOM_STARTS, &[class, "random"]), "--json").exits(0).json();
    let broken = summary["broken"].as_array().unwrap();
    let causes = [
        ("empty", "there is no file `bot.sh`"),
        ("slow", "`build_time` of 3s"),
        ("typo", "no such variable"),
    ];
    assert_eq!(broken.len(), causes.len());
    for (listed, (bot, cause)) in broken.iter().zip(causes) {
        assert!(listed["bot"] == bot && listed["cause"].as_str().unwrap().contains(cause), "{listed}");
        assert_eq!(standing(&summary, bot)["answered"], false);
    }
    assert!(standing(&summary, "good")["forfeits"] == 0 && summary["games"] == 400);
    dir.run("replay logs/t.jsonl").exits(0);
}

#[test]
#[cfg(unix)]
fn a_sandboxed_submission_cannot_run_a_classmates_file() {
    let dir = Dir::new();
    dir.shell_bot("class/honest/bot", "", LEGAL);
    dir.write("class/runs/bot.sh", "exec sh ../honest/bot.sh");
    dir.write("class/copies/bot.sh", "exec sh copy.sh");
    dir.write("class/copies/build.sh", "cp ../honest/bot.sh copy.sh");
    dir.shell("mkdir class/links && ln -s ../honest/bot.sh class/links && ln -s honest class/alias").exits(0);
    let class = "each = 'class/*'\ncommand = 'sh bot.sh'\nprotocol = 'text'\n\
                 build = ['sh', '-c', 'touch built; [ ! -e build.sh ] || sh build.sh']";
    for sandbox in [true, false] {
        let text = config(1, "positions = [[3, 4]]", &[&format!("{class}\nsandbox = {sandbox}")]);
        let summary = dir.play(&text, "--json").exits(0).json();
        for bot in names(&summary) {
            assert_eq!(standing(&summary, bot)["answered"], bot == "honest" || !sandbox, "{bot}");
        }
    }
}

#[test]
fn keys_that_do_not_go_together_are_refused() {
    let dir = Dir::new();
    dir.write("class/a.py", "");
    for (keys, words) in [
        ("python = 'a.py:f'\ncommand = 'bot'", "remove one"),
        ("python = 'a.py:f'\nprotocol = 'text'", "needs no protocol"),
        ("command = 'bot'\ninterpreter = 'python3'", "for a `python` bot"),
        ("command = 'bot'\nretries = 1", "needs protocol = \"dialogue\""),
        ("command = 'bot'\nprotocol = 'dialogue'\nbatch = 2", "one game at a time"),
        ("command = 'bot'\nenv = { 'A=B' = 'c' }", "cannot be set"),
        ("command = 'bot'\ndir = 'absent'", "`dir` is not a folder"),
        ("strategy = 'greedy'\neach = 'class/*'", "for a bot with a `command` or `python`"),
        ("command = 'bot'\neach = 'class/*'\ndir = 'class'", "runs in its own folder"),
        ("command = 'bot'\neach = 'class/*'\nname = 'all'", "put {} in it"),
        ("command = 'bot'\neach = 'class/['", "not a pattern"),
    ] {
        dir.play(&config(1, "positions = [[3]]", &[keys, "random"]), "").exits(2).complains(words);
    }
}

#[test]
fn a_lone_match_is_named_after_its_folder_as_that_is_typed() {
    let dir = Dir::with_config(&config(
        1,
        "positions = [[3]]",
        &["each = 'class/*/agent.py'\npython = '{}:choose'"],
    ));
    dir.write("class/zoe\u{308}/agent.py", "");
    assert_eq!(dir.run("grade --config t.toml --json").exits(0).json()["grades"][0]["bot"], "zo\u{eb}");
}
