//! One suite over every rule family, against a game-tree search that knows no formula.

use std::collections::HashMap;

use nim_engine::{Board, Game, Grade, Move, Oracle, Outcome, Play, Rules};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const FAMILIES: &[&str] = &[
    "nim",
    "take:1",
    "take:3",
    "take:18446744073709551614",
    "subtraction:2,5,7",
    "subtraction:1,3,4",
    "subtraction:3",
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
];

fn families() -> impl Iterator<Item = Rules> {
    FAMILIES.iter().map(|text| text.parse().unwrap())
}

fn variants() -> impl Iterator<Item = (Rules, Play)> {
    families().flat_map(|rules| [(rules.clone(), Play::Normal), (rules, Play::Misere)])
}

fn grid(heaps: u32, size: u64) -> impl Iterator<Item = Vec<u64>> {
    let base = size + 1;
    (0..base.pow(heaps)).map(move |index| (0..heaps).map(|heap| index / base.pow(heap) % base).collect())
}

fn after(rules: &Rules, heaps: &[u64], chosen: Move) -> Vec<u64> {
    let mut heaps = heaps.to_vec();
    rules.apply(&mut heaps, chosen).unwrap();
    heaps
}

struct TreeSearch {
    rules: Rules,
    play: Play,
    known: HashMap<Vec<u64>, bool>,
}

impl TreeSearch {
    fn winning_moves(&mut self, heaps: &[u64]) -> Vec<Move> {
        let rules = self.rules.clone();
        rules.moves(heaps).filter(|&option| !self.mover_wins(after(&rules, heaps, option))).collect()
    }

    fn mover_wins(&mut self, mut heaps: Vec<u64>) -> bool {
        heaps.retain(|&size| size > 0);
        heaps.sort_unstable();
        if let Some(&wins) = self.known.get(&heaps) {
            return wins;
        }
        let is_over = self.rules.moves(&heaps).next().is_none();
        let wins = if is_over { self.play == Play::Misere } else { !self.winning_moves(&heaps).is_empty() };
        self.known.insert(heaps, wins);
        wins
    }
}

fn assert_oracle_matches_search(rules: Rules, play: Play, positions: impl Iterator<Item = Vec<u64>>) {
    let mut search = TreeSearch { rules: rules.clone(), play, known: HashMap::new() };
    let mut oracle = Oracle::new(rules.clone(), play);
    let mut board = Board::new(oracle.clone());
    for heaps in positions {
        let case = format!("{rules} {play} {heaps:?}");
        let (outcome, winning) =
            (Outcome::of(search.mover_wins(heaps.clone())), search.winning_moves(&heaps));
        let solution = oracle.solve(&heaps).unwrap();
        assert_eq!(solution.outcome(), outcome, "{case}");
        assert_eq!(solution.winning_moves().collect::<Vec<_>>(), winning, "{case}");

        let mut sum = oracle.running_sum();
        heaps.iter().for_each(|&size| sum.add(size).unwrap());
        assert_eq!(sum.outcome(), outcome, "{case}");

        assert_eq!(board.set(&heaps).is_ok(), rules.has_move(&heaps), "{case}");
        if rules.has_move(&heaps) {
            assert_eq!(
                board.winning_move().map(|best| winning.contains(&best)),
                winning.first().map(|_| true),
                "{case}"
            );
        }
    }
}

#[test]
fn nim_formula_matches_backward_induction_on_five_heaps_of_seven() {
    for play in [Play::Normal, Play::Misere] {
        assert_oracle_matches_search(Rules::default(), play, (1..=5).flat_map(|heaps| grid(heaps, 7)));
    }
}

#[test]
fn every_oracle_matches_game_tree_search() {
    for (rules, play) in variants() {
        assert_oracle_matches_search(rules, play, grid(3, 7).chain(grid(2, 11)).chain(grid(1, 24)));
    }
}

#[test]
fn generator_agrees_with_the_legality_check_on_every_move() {
    for rules in families() {
        for heaps in grid(2, 9) {
            let all =
                (0..3).flat_map(|heap| (0..=10).map(move |take| (heap, take))).flat_map(|(heap, take)| {
                    [Move::new(heap, take)]
                        .into_iter()
                        .chain((0..=10).map(move |left| Move::split(heap, take, left)))
                });
            let legal: Vec<Move> = all.filter(|&option| rules.check(&heaps, option).is_ok()).collect();
            assert!(legal.is_sorted());
            assert_eq!(rules.moves(&heaps).collect::<Vec<_>>(), legal, "{rules} {heaps:?}");
        }
    }
}

#[test]
fn the_misere_shortcut_is_not_used_where_it_is_wrong() {
    // A heap of 3 in 0.31 has value 0, for which the misère Nim rule says N.
    let mut oracle = Oracle::new("octal:0.31".parse().unwrap(), Play::Misere);
    let solution = oracle.solve(&[3]).unwrap();
    assert_eq!((solution.nim_sum(), solution.outcome()), (0, Outcome::P));
}

#[test]
fn an_illegal_move_changes_nothing() {
    let mut game = Game::new(Oracle::new(Rules::default(), Play::Misere));
    game.begin(&[1, 2]).unwrap();
    for (illegal, cause) in [
        (Move::new(2, 1), "numbered 0 to 1"),
        (Move::new(0, 0), "at least one"),
        (Move::new(1, 3), "holds only 2"),
        (Move::split(1, 1, 1), "split"),
    ] {
        assert!(game.apply(illegal).unwrap_err().to_string().contains(cause), "{illegal}");
    }
    assert_eq!((game.board().heaps(), game.moves().len()), (&[1, 2][..], 0));
    assert_eq!(game.apply(Move::new(1, 2)), Ok(Grade::Winning));
    assert_eq!(game.apply(Move::new(0, 1)), Ok(Grade::Hopeless));
    assert_eq!((game.is_over(), game.winner()), (true, 0));
}

/// Checks what the board keeps up to date, index included, against plain scans of the position.
fn assert_board_matches_a_scan(board: &Board, oracle: &mut Oracle) {
    let (rules, heaps) = (board.rules(), board.heaps());
    let moves: Vec<Move> = rules.moves(heaps).collect();
    assert_eq!(board.move_count(), moves.len() as u64);
    assert_eq!((0..).map_while(|index| board.nth_move(index)).collect::<Vec<_>>(), moves);
    assert_eq!(board.largest_take(), moves.iter().copied().rev().max_by_key(|option| option.take()));
    assert_eq!(board.stalling_move(), moves.iter().copied().rev().max_by_key(|option| heaps[option.heap()]));
    assert_eq!(board.outcome(), oracle.solve(heaps).unwrap().outcome());
    match board.winning_move() {
        Some(best) => assert_eq!(oracle.solve(&after(rules, heaps, best)).unwrap().outcome(), Outcome::P),
        None => assert!(board.outcome() == Outcome::P || moves.is_empty()),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn games_end_and_the_board_stays_true(
        start in prop::collection::vec(0u64..12, 1..70),
        picks in prop::collection::vec(any::<u64>(), 50),
    ) {
        for (rules, play) in variants() {
            let mut oracle = Oracle::new(rules, play);
            let mut game = Game::new(oracle.clone());
            if game.begin(&start).is_err() && game.begin(&start[..start.len().min(3)]).is_err() {
                continue;
            }
            let stones: u64 = game.start().iter().sum();
            while !game.is_over() {
                let pick = picks[game.moves().len() % picks.len()] % game.board().move_count();
                game.apply(game.board().nth_move(pick).unwrap()).unwrap();
                assert_board_matches_a_scan(game.board(), &mut oracle);
                // Each move takes a stone or, under `4.` codes and in Grundy's game, adds a heap.
                prop_assert!((game.moves().len() as u64) < 2 * stones);
            }
        }
    }
}

#[test]
fn unpaired_heaps_stay_right_as_heaps_shrink_split_and_grow_many() {
    for (rules, heaps) in [("nim", 5), ("nim", 90), ("kayles", 30)] {
        let mut board = Board::new(Oracle::new(rules.parse().unwrap(), Play::Normal));
        for game in 1..=2 {
            board.set(&(0..heaps).map(|heap| (heap * heap + game) % 17).collect::<Vec<u64>>()).unwrap();
            for turn in 0.. {
                let heaps = board.heaps();
                let is_odd = |size: &u64| heaps.iter().filter(|heap| *heap == size).count() % 2 == 1;
                let expected =
                    (1..17).rev().filter(is_odd).map(|size| heaps.iter().position(|&heap| heap == size));
                assert!(board.unpaired_heaps().map(Some).eq(expected), "{rules} {heaps:?}");
                let Some(next) = board.nth_move(turn * 7_919 % board.move_count().max(1)) else { break };
                board.apply(next).unwrap();
            }
        }
    }
}
