//! Feeds the parser that the environment variable `PARSER` names.
#![no_main]

use std::sync::LazyLock;

use nim_tournament::fuzz;

static CHECK: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("PARSER").as_deref() {
    Ok("position") => fuzz::position,
    Ok("rules") => fuzz::rules,
    Ok("reply") => fuzz::reply,
    Ok("contest") => fuzz::contest,
    Ok("log_line") => fuzz::log_line,
    _ => panic!("set PARSER to position, rules, reply, contest or log_line"),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| CHECK(bytes));
