//! The added strategy works wherever a built-in one does.

use std::process::{Command, Output};

fn my_runner(args: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_my-runner")).args(args).output().unwrap()
}

#[test]
fn the_strategy_is_listed_and_can_be_examined() {
    assert!(String::from_utf8(my_runner(&["bots"]).stdout).unwrap().contains("tries = 5"));
    assert_eq!(my_runner(&["prove", "--bot", "sampler:tries=1", "--heaps", "2"]).status.code(), Some(1));
    assert_eq!(my_runner(&["prove", "--bot", "sampler:tries=1000", "--heaps", "2"]).status.code(), Some(0));
}
