//! `init` and `check-bot`.

use crate::support::{Dir, LEGAL};

#[test]
fn init_overwrites_nothing() {
    let dir = Dir::new();
    dir.run("init 'my class'").exits(0).says("--config 'my class/tournament.toml'");
    std::fs::remove_file(dir.path("my class/tournament.toml")).unwrap();
    dir.write("my class/my_bot.py", "my work");
    dir.run("init 'my class'").exits(2).complains("my_bot.py exists already");
    assert!(dir.read("my class/my_bot.py") == "my work" && !dir.path("my class/tournament.toml").exists());
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn check_bot_names_the_one_check_that_fails() {
    let dir = Dir::new();
    let failed = |command: &str| {
        let ran = dir.run(&format!(
            "check-bot --json --protocol text --move-time 500ms --startup-time 500ms --command '{command}'"
        ));
        let checks = ran.json()["checks"].as_array().unwrap().clone();
        let failed: Vec<_> = checks.into_iter().filter(|check| check["passed"] == false).collect();
        ran.exits(i32::from(!failed.is_empty()));
        assert!(failed.iter().all(|check| check["advice"].is_string()));
        failed.iter().map(|check| check["name"].as_str().unwrap()).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(failed("./absent"), "starts");
    for (each, check) in [
        (LEGAL.to_owned(), ""),
        ("exit 1".into(), "answers"),
        ("sleep 9999".into(), "answers"),
        ("echo hello".into(), "answers"),
        (format!("answer=$({LEGAL}); done; echo $answer; while false; do :"), "flushes"),
        ("echo 0 0".into(), "moves legally"),
        (
            format!(
                "if [ \"$request\" = '3 3 4 5' ]; then echo 0 $((n + 1 > 1 ? 2 : 1)); else {LEGAL}; fi; n=1"
            ),
            "is reproducible",
        ),
        (format!("{LEGAL}; done; while :; do sleep 1"), "exits"),
    ] {
        dir.shell_bot("bot", "n=0", &each);
        assert_eq!(failed("sh bot.sh"), check, "{each}");
    }
    dir.shell_bot("bot", "", LEGAL);
    dir.run("check-bot --protocol text --command 'sh bot.sh'")
        .exits(0)
        .says("ok      flushes")
        .says("Latency");
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn check_bot_can_keep_to_the_one_board_that_a_bot_knows() {
    let dir = Dir::new();
    dir.shell_bot("bot", "", &format!("case $request in 4*) {LEGAL};; *) exit 1;; esac"));
    let check = |from: &str| dir.run(&format!("check-bot --protocol text --command 'sh bot.sh' {from}"));
    check("").exits(1);
    check("--from '1 3 5 7' --from 2,2,2,2").exits(0);
    check("--from '1 3 5 7' --from 2,2").exits(1).says("at 2 2 ");
    check("--from '0 0'").exits(2).complains("0 0: ");
}

#[test]
fn common_slips_on_the_command_line_get_a_tip() {
    for (typed, tip) in [
        ("tournament.toml", "goes after `--config`"),
        ("solve 3 4 --misere", "`--play misere`"),
        ("check-bot --command python3 my_bot.py", "put the whole command in quotes"),
        ("prove --bot mine", "goes in --command"),
    ] {
        Dir::new().run(typed).exits(2).complains(tip);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_program_is_named_after_its_script() {
    let dir = Dir::new();
    dir.shell_bot("mine", "", LEGAL);
    for command in ["sh mine.sh", "sh -e mine.sh", "env A=1 sh ./mine.sh 3"] {
        dir.run(&format!("check-bot --protocol text --command '{command}'"))
            .exits(0)
            .says("Checking mine in");
    }
}
