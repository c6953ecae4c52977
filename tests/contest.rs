//! `judge --check`, on solutions with known faults.

use crate::support::{Dir, Ran};

/// A solution of normal Nim, with a line that may spoil each `verdict`.
fn check(fault: &str, flags: &str) -> Ran {
    let dir = Dir::new();
    let program = format!(
        "function answer() {{ {fault}; print verdict }}
         function xor2(a, b,  bit, sum) {{
             for (bit = 1; a + b > 0; bit *= 2) {{ sum += (a + b) % 2 * bit; a = int(a / 2); b = int(b / 2) }}
             return sum + 0
         }}
         NR > 1 && NR % 2 == 1 {{
             sum = largest = 0
             for (heap = 1; heap <= NF; heap++) {{ sum = xor2(sum, $heap); if ($heap > largest) largest = $heap }}
             verdict = sum ? \"N\" : \"P\"
             answer()
         }}"
    );
    dir.write("solution.awk", program);
    dir.run(&format!("judge --play normal --labels N,P --max-heaps 40 --check 'awk -f solution.awk' {flags}"))
}

#[test]
fn a_right_solution_passes_with_many_large_p_positions() {
    let ran = check("", "");
    ran.exits(0).says("Every verdict is right").says("up to 40 heaps of 1,000");
    let lost: u32 = ran.stdout.lines().nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    assert!(lost > 80, "{lost}");
}

#[test]
fn a_wrong_verdict_is_shrunk_to_the_smallest_case() {
    for (fault, input) in [
        ("if (NF == 3) verdict = \"N\"", "1\n3\n1 2 3\n"),
        ("if (largest > 600) verdict = \"N\"", "1\n2\n601 601\n"),
        ("if (sum == 512 && NF > 1) verdict = \"P\"", "1\n2\n"),
        ("if (NF > 20) verdict = \"P\"", &format!("1\n21\n{}1\n", "1 ".repeat(20))),
    ] {
        check(fault, "").exits(1).says("Wrong answer").says(&format!("show it:\n{input}"));
    }
}

#[test]
fn a_fault_that_needs_an_earlier_case_keeps_it() {
    check("if (seen) verdict = \"N\"; seen = 1", "").exits(1).says("show it:\n2\n").says("That is case 2");
}

#[test]
fn each_way_to_fail_gets_its_cause() {
    check("if (largest == 7) { print \"oh\" > \"/dev/stderr\"; exit 3 }", "")
        .exits(1)
        .says("Crash: the program exited with status 3")
        .says("show it:\n1\n1\n7\n")
        .says("standard error:\noh");
    check("if (NF == 2) return", "").exits(1).says("printed 0 lines for 1 case").says("1\n2\n1 1\n");
    check("while (1) print verdict", "").exits(1).says("Endless output");
    check("verdict = \"\\033[2JFirst\"", "").exits(1).says("neither verdict").says("[2JFirst");
    let dir = Dir::new();
    dir.run("judge --check 'sleep 600' --time 50ms").exits(1).says("did not finish within 50ms");
    dir.run("judge --check ./absent").exits(2).complains("cannot start");
    dir.run("judge --check absent").exits(2).complains("a local program is `./name`");
    dir.run("judge --check true --rules kayles").exits(2).complains("lower --max-heaps");
    dir.run("judge --max-size 5").exits(2).complains("--check");
}

#[test]
fn the_cases_are_written_as_judge_reads_them() {
    for (game, limits) in [
        ("--cases eof", "--max-heaps 50 --max-size 1000000000"),
        ("--cases zero --heaps 3", "--min-size 0"),
        ("--cases zero --rules wythoff", ""),
        ("--rules fibonacci --heaps 1", ""),
        ("--rules kayles", "--max-heaps 4 --max-size 8"),
    ] {
        Dir::new().shell(&format!("runner judge --check 'runner judge {game}' {game} {limits}")).exits(0);
    }
}

#[test]
fn judge_notes_misere_play_where_it_may_not_be_meant() {
    let stderr =
        |flags: &str| Dir::new().run_with_input(&format!("judge {flags}"), "1 1 5").exits(0).stderr.clone();
    assert!(
        stderr("--rules take:3").contains("judging misère")
            && stderr("--labels a,b").contains("judging misère")
    );
    assert_eq!([stderr(""), stderr("--labels a,b --play misere")], ["", ""]);
}
