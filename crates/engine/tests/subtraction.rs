//! The quick ways to the values of subtraction games, against the definition.

use nim_engine::{Move, Oracle, Outcome, Play, Rules, Values};

fn assert_values(rules: &str, amounts: &[usize], upto: usize) {
    let mut values = Values::new(&rules.parse().unwrap());
    values.compute(upto as u64, |_| ()).unwrap();
    let mut plain: Vec<usize> = Vec::new();
    for size in 0..=upto {
        let mut is_reached = vec![false; amounts.len() + 1];
        for amount in amounts.iter().take_while(|&&amount| amount <= size) {
            is_reached[plain[size - amount]] = true;
        }
        plain.push(is_reached.iter().position(|&reached| !reached).unwrap());
        assert_eq!(values.get(size as u64), Some(plain[size] as u64), "{rules} at {size}");
    }
}

#[test]
fn the_values_of_primes_are_those_of_the_definition() {
    let is_prime = |&n: &usize| (2..=n.isqrt()).all(|factor| n % factor != 0);
    assert_values("subtraction:primes", &(2..10_000).filter(is_prime).collect::<Vec<_>>(), 10_000);
}

#[test]
fn the_values_of_long_ranges_are_those_of_the_definition() {
    let amounts: Vec<usize> = [3].into_iter().chain(7..=900).chain(1200..=1500).collect();
    assert_values("subtraction:1200-1500,7-800,3,500-900", &amounts, 8_000);
}

#[test]
fn a_long_range_is_one_item() {
    let rules: Rules = "subtraction:1000-5000".parse().unwrap();
    assert_eq!(rules.to_string(), "subtraction:1000-5000");
    assert_eq!([999, 1000, 4999, u64::MAX].map(|size| rules.move_count(size)), [0, 1, 4000, 4001]);
    let is_legal = |take| rules.check(&[9000], Move::new(0, take)).is_ok();
    assert_eq!([0, 999, 1000, 5000, 5001].map(is_legal), [false, false, true, true, false]);
    assert!(rules.moves(&[9000]).map(|option| option.take()).eq(1000..=5000));

    let mut oracle = Oracle::new(rules, Play::Normal);
    let far = 6000 * 10u64.pow(14);
    assert_eq!(oracle.solve(&[far + 999]).unwrap().outcome(), Outcome::P);
    assert_eq!(oracle.solve(&[far + 1000]).unwrap().outcome(), Outcome::N);
}

#[test]
fn a_set_keeps_its_spelling_up_to_a_thousand_amounts() {
    let spelling = |text: &str| text.parse::<Rules>().map(|rules| rules.to_string());
    assert!(spelling("subtraction:2-1001").unwrap().starts_with("subtraction:2,3,4,"));
    assert_eq!(spelling("subtraction:1-99999999999").unwrap(), "take:99999999999");
    assert_eq!(
        spelling("subtraction:2-18446744073709551615,5").unwrap(),
        "subtraction:2-18446744073709551615"
    );
    let odd: Vec<String> = (0..1001).map(|half| (2 * half + 1).to_string()).collect();
    assert!(spelling(&format!("subtraction:{}", odd.join(","))).unwrap_err().to_string().contains("limit"));
}
