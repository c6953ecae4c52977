//! `prove`.

use serde_json::json;

use crate::support::{Dir, LEGAL};

#[test]
fn perfect_is_proved_in_both_plays_and_every_family() {
    let dir = Dir::new();
    for play in ["normal", "misere"] {
        let proof = dir.run(&format!("prove --bot perfect --play {play} --json")).exits(0).json();
        // In misère play the empty position is N, but has no move.
        let positions = if play == "normal" { 61_440 } else { 61_439 };
        assert_eq!(
            json!([proof["proved"], proof["positions"], proof["counterexample"]]),
            json!([true, positions, null])
        );
        for space in [
            "take:3",
            "subtraction:2,5,7",
            "octal:0.31",
            "kayles",
            "dawson",
            "grundy",
            "octal:4.3 --size 9",
            "kayles --heaps 2 --size 6",
        ] {
            dir.run(&format!("prove --bot perfect --play {play} --rules {space}"))
                .exits(0)
                .says("Proved")
                .says("from the position alone");
        }
    }
}

#[test]
fn xor_is_refuted_in_misere_with_its_pattern() {
    let dir = Dir::new();
    let proof = dir.run("prove --bot xor --play misere --json").exits(1).json();
    let found = &proof["counterexample"];
    assert_eq!(
        json!([proof["proved"], found["heaps"], found["played"], found["winning_moves"]]),
        json!([false, [0, 0, 0, 2], [3, 2], [[3, 1]]])
    );
    // One heap of 2..=15 in any of 4 places, and the other three 0 or 1.
    assert_eq!(proof["mistakes"], 14 * 4 * 8);
    assert_eq!(proof, dir.run("prove --bot xor --play misere --json --jobs 5").json());
    dir.run("prove --bot xor --play misere")
        .says("plays the other convention")
        .says("fails only in the misère endgame")
        .says("Stones");
    assert_eq!(dir.run("prove --bot greedy --play misere --json").exits(1).json()["patterns"], json!([]));
}

#[test]
fn varying_answers_make_a_sample_and_not_a_proof() {
    let dir = Dir::new();
    let sampled = "prove --bot mcts:simulations=100000 --heaps 3 --size 3 --samples 2";
    dir.run(sampled).exits(0).says("a sample and not a proof");
    let proof = dir.run(&format!("{sampled} --json")).exits(0).json();
    assert_eq!(json!([proof["proved"], proof["counterexample"]]), json!([false, null]));
    dir.run("prove --bot noisy:error_rate=0.01").exits(1);
    dir.run("prove --bot perfect --samples 2").exits(0).says("Asked 2 times");
}

#[test]
fn a_strategy_that_draws_random_numbers_is_not_proved_by_a_lucky_sample() {
    let (dir, lucky) = (Dir::new(), "prove --bot noisy:error_rate=0.00001 --heaps 3 --size 7");
    dir.run(lucky).exits(0).says("drew random numbers at 0 0 1").says("a sample and not a proof");
    let proof = dir.run(&format!("{lucky} --json")).exits(0).json();
    assert_eq!(
        json!([proof["proved"], proof["mistakes"], proof["draws_random_numbers"]]),
        json!([false, 0, true])
    );
    dir.run("prove --bot noisy:error_rate=0.001 --heaps 3 --size 7").exits(1).says("Asked 7 times");
    // In misère play a lone stone is P, where any legal move will do.
    dir.run("prove --bot random --play misere --heaps 1 --size 1").exits(0).says("Proved");
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_program_is_asked_again_with_another_seed_and_only_after_real_moves() {
    let dir = Dir::new();
    let takes_all = r#"echo "$request" >> requests; size=${request#*heaps\":[}; echo 0 ${size%%]*}"#;
    dir.shell_bot("bot", "", takes_all);
    dir.run("prove --command 'sh bot.sh' --from 3 --samples 3 --jobs 1").exits(0).says("Proved");
    let requests: Vec<serde_json::Value> =
        dir.read("requests").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    // A game comes first.
    assert_eq!(json!([requests[0]["heaps"], requests[0]["last"]]), json!([[3], null]));
    let mut seeds = std::collections::HashSet::new();
    for request in requests.iter().filter(|request| request["heaps"] == json!([2])) {
        assert_eq!(request["last"], json!([0, 1]));
        seeds.insert(request["seed"].to_string());
    }
    assert!(seeds.len() >= 3);
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn faults_are_counterexamples_even_in_lost_positions() {
    let dir = Dir::new();
    for (fault, end) in [("echo 0 0", "illegal_move"), ("exit 1", "crash")] {
        dir.shell_bot("bot", "", &format!("if [ \"$request\" = '2 1 1' ]; then {fault}; else {LEGAL}; fi"));
        for batch in [1, 8] {
            let proof = dir
                .run(&format!(
                    "prove --command 'sh bot.sh' --protocol text --batch {batch} --heaps 2 --size 1 --json"
                ))
                .exits(1)
                .json();
            assert_eq!(
                json!([proof["counterexample"]["heaps"], proof["counterexample"]["end"], proof["mistakes"]]),
                json!([[1, 1], end, 0])
            );
        }
    }
    dir.shell_bot("bot", "", "sleep 9999");
    dir.run("prove --command 'sh bot.sh' --move-time 50ms --startup-time 0s")
        .exits(1)
        .says("0 0 0 1")
        .says("stopped early");
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn accuracy_does_not_depend_on_the_number_of_samples() {
    let dir = Dir::new();
    // On one heap of n, a random move wins one time in n.
    let truth = 0.8 + 0.2 * (1..=3_000).map(|size| 1.0 / f64::from(size)).sum::<f64>() / 3_000.0;
    for samples in [1, 2, 10] {
        let command =
            format!("prove --bot noisy:error_rate=0.2 --heaps 1 --size 3000 --samples {samples} --json");
        let proof = dir.run(&command).exits(1).json();
        assert!((proof["accuracy"].as_f64().unwrap() - truth).abs() < 0.02, "{}", proof["accuracy"]);
        assert_eq!(proof["answers"], 3_000 * samples);
    }
    dir.shell_bot("bot", "", "[ \"$request\" = '1 2' ] && exit 1; echo 0 ${request#1 }");
    for samples in [1, 2, 10] {
        let command =
            format!("prove --command 'sh bot.sh' --protocol text --heaps 1 --size 4 --samples {samples}");
        let proof = dir.run(&format!("{command} --json")).exits(1).json();
        assert_eq!(json!([proof["accuracy"], proof["mistakes"]]), json!([0.75, 1]));
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_proof_that_stops_early_has_no_accuracy_and_gives_the_size_of_its_space() {
    let dir = Dir::new();
    dir.shell_bot("bot", "", "[ ${request#1 } -gt 500 ] && exit 1; echo 0 ${request#1 }");
    let command = "prove --command 'sh bot.sh' --protocol text --heaps 1 --size 9999 --samples 1";
    let proof = dir.run(&format!("{command} --json")).exits(1).json();
    assert_eq!(
        json!([proof["accuracy"], proof["stopped_early"], proof["space"]]),
        json!([null, true, 10_000])
    );
    assert!(!dir.run(command).exits(1).says("the smallest 600 of 10,000 positions").stdout.contains('%'));
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_space_is_shared_among_the_processes_of_a_slow_program() {
    let dir = Dir::new();
    // The games that come first begin at the large heaps. About a small one, no process answers before there are four.
    let wait = "[ ${request#1 } -gt 4 ] || until [ $(wc -l < started) -ge 4 ]; do sleep 0.01; done";
    dir.shell_bot("bot", "echo >> started", &format!("{wait}; echo 0 ${{request#1 }}"));
    for batch in [1, 64] {
        dir.write("started", "");
        let bot = "--command 'sh bot.sh' --protocol text";
        dir.run(&format!("prove {bot} --heaps 1 --size 1100 --jobs 4 --batch {batch}"))
            .exits(0)
            .says("Proved");
    }
}

#[test]
fn a_bot_must_be_named_properly() {
    let dir = Dir::new();
    dir.run("prove").exits(2).complains("--bot");
    dir.run("prove --bot prefect").exits(2).complains("did you mean `perfect`?");
    dir.run("prove --bot noisy:0.1").exits(2).complains("name=number");
}
