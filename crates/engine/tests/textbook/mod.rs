//! Each family's rules as a textbook states them, and a game-tree search. Nothing here comes from the engine.

use std::collections::HashMap;

use nim_engine::Play;

pub const FAMILIES: &[&str] = &[
    "nim",
    "take:1",
    "take:3",
    "take:18446744073709551614",
    "half",
    "subtraction:2,5,7",
    "subtraction:1,3,4",
    "subtraction:3",
    "subtraction:1-3,7",
    "subtraction:squares",
    "subtraction:primes",
    "subtraction:fibonacci",
    "subtraction:powers:3",
    "when:take < size && size % take == 0",
    "when:gcd(size, take) == 1",
    "when:!(take > 2) && size != 4 || -take == -5",
    "octal:0.3033",
    "octal:0.31",
    "octal:0.123",
    "octal:0.4",
    "octal:0.6",
    "octal:4.",
    "octal:4.3",
    "kayles",
    "dawson",
    "grundy",
    "lasker",
    "wythoff",
    "staircase",
    "euclid",
    "fibonacci",
];

/// Whether one may take so many from a heap of `size`, leaving `left` and the rest if `left` is not 0.
fn allows(name: &str, size: u64, take: u64, left: u64) -> bool {
    let (family, argument) = name.split_once(':').unwrap_or((name, ""));
    match (family, argument) {
        ("kayles", _) => allows("octal:0.77", size, take, left),
        ("dawson", _) => allows("octal:0.137", size, take, left),
        ("octal", code) => {
            let digit = code.replace('.', "").as_bytes().get(take as usize).map_or(0, |digit| digit - b'0');
            let heaps_left = u8::from(take < size) + u8::from(left > 0);
            digit >> heaps_left & 1 == 1
        }
        ("grundy", _) => take == 0 && left > 0 && 2 * left != size,
        ("lasker", _) => (take == 0) == (left > 0),
        _ if take == 0 || left > 0 => false,
        ("nim", _) => true,
        ("take", cap) => take <= cap.parse().unwrap(),
        ("half", _) => 2 * take <= size || size == 1,
        (_, "1-3,7") => [1, 2, 3, 7].contains(&take),
        (_, "squares") => take.isqrt().pow(2) == take,
        (_, "primes") => take > 1 && (2..take).all(|factor| !take.is_multiple_of(factor)),
        (_, "fibonacci") => [1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144].contains(&take),
        (_, "powers:3") => [1, 3, 9, 27, 81].contains(&take),
        ("subtraction", amounts) => amounts.split(',').any(|amount| amount == take.to_string()),
        (_, "take < size && size % take == 0") => take < size && size.is_multiple_of(take),
        (_, "gcd(size, take) == 1") => {
            !(2..=take).any(|factor| size.is_multiple_of(factor) && take.is_multiple_of(factor))
        }
        _ => take <= 2 && size != 4 || take == 5,
    }
}

/// Every move as it is written, with the position after it, in order.
pub fn options(name: &str, heaps: &[u64]) -> Vec<(Vec<u64>, Vec<u64>)> {
    let mut found = Vec::new();
    let may_split = name.starts_with("octal") || ["kayles", "dawson", "grundy", "lasker"].contains(&name);
    for (heap, &size) in heaps.iter().enumerate() {
        for take in u64::from(!may_split)..=size.min(if name.starts_with("octal") { 4 } else { size }) {
            let (written, mut after) = (vec![heap as u64, take], heaps.to_vec());
            after[heap] -= take;
            match name {
                "wythoff" => {
                    found.push((written, after.clone()));
                    if heap == 0 && take <= heaps[1] {
                        found.push((vec![0, take, 1, take], vec![after[0], heaps[1] - take]));
                    }
                }
                "staircase" if heap > 0 => {
                    after[heap - 1] += take;
                    found.push((written, after));
                }
                "euclid" if heaps[1 - heap] > 0 && take % heaps[1 - heap] == 0 => {
                    found.push((written, after))
                }
                "fibonacci" if heap == 0 && take <= heaps[1] => {
                    found.push((written, vec![after[0], 2 * take]))
                }
                "staircase" | "euclid" | "fibonacci" => {}
                _ => {
                    let lefts = 0..if may_split { (size - take).max(1) } else { 1 };
                    for left in lefts.filter(|&left| size > 0 && allows(name, size, take, left)) {
                        let (mut written, mut after) = (written.clone(), after.clone());
                        if left > 0 {
                            written.push(left);
                            after.push(after[heap] - left);
                            after[heap] = left;
                        }
                        found.push((written, after));
                    }
                }
            }
        }
    }
    found
}

pub struct TreeSearch<'a> {
    name: &'a str,
    play: Play,
    known: HashMap<Vec<u64>, bool>,
}

impl TreeSearch<'_> {
    pub fn new(name: &str, play: Play) -> TreeSearch<'_> {
        TreeSearch { name, play, known: HashMap::new() }
    }

    pub fn winning_moves(&mut self, heaps: &[u64]) -> Vec<Vec<u64>> {
        let options = options(self.name, heaps).into_iter();
        options.filter_map(|(written, after)| (!self.mover_wins(after)).then_some(written)).collect()
    }

    pub fn mover_wins(&mut self, mut heaps: Vec<u64>) -> bool {
        if !["wythoff", "staircase", "euclid", "fibonacci"].contains(&self.name) {
            heaps.retain(|&size| size > 0);
            heaps.sort_unstable();
        }
        if let Some(&wins) = self.known.get(&heaps) {
            return wins;
        }
        let options = options(self.name, &heaps);
        let wins = match options.is_empty() {
            true => self.play == Play::Misere,
            false => options.into_iter().any(|(_, after)| !self.mover_wins(after)),
        };
        self.known.insert(heaps, wins);
        wins
    }
}
