//! Positions, rules and plays as people type them.

use nim_engine::{Oracle, Play, Rules, parse_position};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn every_way_to_type_a_position_gives_the_same_heaps() {
    for text in [
        "7 9 12 15",
        "7,9,12,15",
        "7;9;12;15",
        "[7, 9, 12, 15]",
        " 7\t9\t12\t15 ",
        "7，9，12，15",
        "7, 9,12 ,15",
        "7,9,12,15,,",
        "\"7,9,12,15\"",
        "\"7\",\"9\",\"12\",\"15\"",
        "7\u{a0}9\u{3000}12 15",
    ] {
        assert_eq!(parse_position(text).unwrap(), [7, 9, 12, 15], "{text}");
    }
    assert_eq!(parse_position("1,500,3").unwrap(), [1, 500, 3]);
}

#[test]
fn a_doubtful_position_is_refused_with_its_cause() {
    for (text, cause) in [
        ("1,000 5", "`1,000` could be one number or two"),
        ("1,000", "could be one number or two"),
        ("7, 1,500", "`1,500` could be"),
        ("3,5;7", "`3,5` could be"),
        ("1 000", "could be one number or two"),
        ("3.5", "`3.5` is not a whole number"),
        ("1 -2", "`-2` is negative"),
        ("“1 2”", "curly quotes"),
        ("7,,9", "missing"),
        (",7", "missing"),
        ("18446744073709551616", "too large"),
        ("[1 2", "`[1`"),
        ("[]", "at least one heap"),
    ] {
        let message = parse_position(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn rules_have_one_spelling() {
    for (typed, spelled) in [
        ("NIM", "nim"),
        ("Kayles", "octal:0.77"),
        ("dawson", "octal:0.137"),
        ("octal:.0700", "octal:0.07"),
        ("octal:4.0", "octal:4."),
        ("subtraction: 7, 2, 5, 2", "subtraction:2,5,7"),
        (" take:03 ", "take:3"),
        ("subtraction:7, 1 - 3", "subtraction:1,2,3,7"),
        ("Subtraction:Powers: 02", "subtraction:powers:2"),
        ("when: take\n<  Size", "when:take < size"),
    ] {
        assert_eq!(typed.parse::<Rules>().unwrap().to_string(), spelled);
    }
    for bad in [
        "",
        "take",
        "take:0",
        "subtraction:0,1",
        "octal:0.8",
        "octal:1.3",
        "octal:0.0",
        "nim:3",
        "subtraction:3-1",
        "subtraction:-1",
        "subtraction:0-99999999999",
        "subtraction:powers:1",
    ] {
        assert!(bad.parse::<Rules>().is_err(), "{bad}");
    }
    assert_eq!("MISÈRE".parse(), Ok(Play::Misere));
}

#[test]
fn a_faulty_expression_is_refused_with_its_place_and_values() {
    let cause = |expression: &str, size: u64| match format!("when:{expression}").parse() {
        Ok(rules) => {
            Oracle::new(rules, Play::Normal).solve(&[size]).map(drop).map_err(|error| error.to_string())
        }
        Err(error) => Err(error.to_string()),
    };
    for (expression, words) in [
        ("take < ) size", "at character 8"),
        ("take < heap", "unknown name `heap`"),
        ("take < 2 or true", "unknown name `or`"),
        ("loop { }", "`{`, at character 6, has no meaning"),
        ("print(1) == ()", "unknown name `print`"),
        ("take <= size // 2", "a single `/`, at character 14"),
        ("take = 1", "at character 6"),
        ("1 < take < 4", "the comparisons joined with &&"),
        ("(1 < take) < 4", "compares a truth with a number"),
        ("take % 2", "size = 1 and take = 1: `take % 2` is not true or false"),
        ("size % (take - 3) == 0", "size = 3 and take = 3"),
        ("size % (take - 3) == 0", "at character 6"),
        ("2 ** take > size", "size = 63 and take = 63"),
        ("1 << take <= size", "size = 63 and take = 63: the shift overflows"),
        ("size >> -take > 0", "size = 58 and take = 58: the shift overflows"),
        ("gcd(take) == 1", "gcd"),
        (&"(".repeat(200), "at character 201"),
        (&"1".repeat(201), "limit is 200 characters"),
    ] {
        let message = cause(expression, 70).unwrap_err();
        assert!(message.contains(words), "{expression}: {message}");
    }
    assert_eq!(cause("2 ** take > size", 62), Ok(()));
    assert!(cause("true", 20_001).unwrap_err().contains("limit of 20000"));
}

/// Logs hold expressions, so each keeps the meaning that it had in the second release. These are that release's takes.
#[test]
fn expressions_keep_their_released_meanings() {
    for (expression, takes) in [
        ("take == 1 << 3 % 5", &[3][..]),
        ("take == 2 ** 1 << 1", &[4]),
        ("take == -2 ** 2", &[4]),
        ("take == 2 ** 3 ** 0", &[2]),
        ("take == (6 | 1 ^ 2)", &[5]),
        ("take == (1 | 6 & 3)", &[3]),
        ("take == 20 - 7 - 3 || take == 48 / 4 / 3", &[4, 10]),
        ("take == -7 / -2 || -take == -7 % 5", &[2, 3]),
        ("take == 12 << -1 || take == 3 >> -2", &[6, 12]),
        ("-take == -5 >> 100", &[1]),
        ("take == 0x_a || take == 0o7 || take == 0b11 || take == 1_1", &[3, 7, 10, 11]),
        ("take < size && size % (size - take) == 0", &[6, 8, 9, 10, 11]),
        ("take < 3 == size < 3 & take < 5", &[3, 4]),
        ("gcd(-size, take - 3,) == 3", &[6, 12]),
        ("take == 1 || false && take", &[1]),
    ] {
        let rules = Rules::from_log(&format!("when:{expression}")).unwrap();
        let legal: Vec<u64> = rules.moves(&[12]).map(|option| option.take()).collect();
        assert_eq!(legal, takes, "{expression}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

    #[test]
    fn positions_round_trip(heaps in prop::collection::vec(prop_oneof![0u64..2000, any::<u64>()], 1..8)) {
        let words: Vec<String> = heaps.iter().map(u64::to_string).collect();
        for text in [words.join(" "), words.join(","), words.join(";"), format!("{heaps:?}")] {
            prop_assert_eq!(&parse_position(&text).unwrap(), &heaps);
        }
    }

    #[test]
    fn any_text_is_a_position_or_an_error(text in "[0-9 ,;，\\[\\]\"“.\\-x\t]{0,24}|\\PC{0,12}") {
        if let Ok(heaps) = parse_position(&text) {
            let numbers = text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
            prop_assert_eq!(heaps, numbers.collect::<Vec<u64>>());
        }
    }

    #[test]
    fn any_text_is_an_error_or_rules_that_round_trip(text in "(take|subtraction|octal|nim):[0-9.,-]{0,8}|when:(size|take|gcd|[0-9 <=&|*/(),-]){0,8}|\\PC{0,12}") {
        if let Ok(rules) = text.parse::<Rules>() {
            prop_assert_eq!(rules.to_string().parse(), Ok(rules));
        }
    }
}
