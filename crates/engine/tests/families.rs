//! One suite over every rule family, against a game-tree search that knows no formula.

mod textbook;

use nim_engine::{Board, Game, Grade, Move, Oracle, Outcome, Play, Rules};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use textbook::{FAMILIES, TreeSearch, options};

const PLAYS: [Play; 2] = [Play::Normal, Play::Misere];

fn variants() -> impl Iterator<Item = (&'static str, Oracle)> {
    FAMILIES.iter().flat_map(|&name| PLAYS.map(|play| (name, Oracle::new(name.parse().unwrap(), play))))
}

fn grid(heaps: u32, size: u64) -> impl Iterator<Item = Vec<u64>> {
    let base = size + 1;
    (0..base.pow(heaps)).map(move |index| (0..heaps).map(|heap| index / base.pow(heap) % base).collect())
}

fn has_two_numbers(name: &str) -> bool {
    matches!(name, "wythoff" | "euclid" | "fibonacci")
}

fn after(rules: &Rules, heaps: &[u64], chosen: Move) -> Vec<u64> {
    let mut heaps = heaps.to_vec();
    rules.apply(&mut heaps, chosen).unwrap();
    heaps
}

fn assert_oracle_matches_search(name: &str, mut oracle: Oracle, positions: impl Iterator<Item = Vec<u64>>) {
    let (mut search, mut board) = (TreeSearch::new(name, oracle.play()), Board::new(oracle.clone()));
    for heaps in positions {
        let case = format!("{name} {} {heaps:?}", oracle.play());
        let (outcome, winning) =
            (Outcome::of(search.mover_wins(heaps.clone())), search.winning_moves(&heaps));
        let solution = oracle.solve(&heaps).unwrap();
        assert_eq!(solution.outcome(), outcome, "{case}");
        assert_eq!(solution.winning_moves().map(Move::to_numbers).collect::<Vec<_>>(), winning, "{case}");

        let mut sum = oracle.running_sum();
        heaps.iter().for_each(|&size| sum.add(size).unwrap());
        assert_eq!(sum.finish(), Ok(outcome), "{case}");

        assert_eq!(board.set(&heaps).is_ok(), !options(name, &heaps).is_empty(), "{case}");
        if oracle.rules().has_move(&heaps) {
            let is_winning = |best: Move| winning.contains(&best.to_numbers());
            assert_eq!(board.winning_move().map(is_winning), winning.first().map(|_| true), "{case}");
        }
    }
}

#[test]
fn nim_formula_matches_backward_induction_on_five_heaps_of_seven() {
    for play in PLAYS {
        let positions = (1..=5).flat_map(|heaps| grid(heaps, 7));
        assert_oracle_matches_search("nim", Oracle::new(Rules::default(), play), positions);
    }
}

#[test]
fn every_oracle_matches_game_tree_search() {
    for (name, oracle) in variants() {
        match name {
            _ if has_two_numbers(name) => assert_oracle_matches_search(name, oracle, grid(2, 60)),
            "staircase" => {
                assert_oracle_matches_search(name, oracle, grid(3, 7).chain(grid(4, 4)).chain(grid(6, 2)))
            }
            _ => assert_oracle_matches_search(name, oracle, grid(3, 7).chain(grid(2, 11)).chain(grid(1, 24))),
        }
    }
}

#[test]
fn heaps_that_never_split_match_the_search_well_past_sixty_stones() {
    for (name, oracle) in variants() {
        if oracle.rules().has_independent_heaps() && !oracle.rules().splits() {
            let triples = grid(3, 4)
                .map(|digits| digits.iter().zip([7, 6, 5]).map(|(digit, unit)| digit * unit).collect());
            let pairs = (0..=45).map(|size| vec![size, 45]);
            assert_oracle_matches_search(name, oracle, triples.chain(pairs).chain(grid(1, 200)));
        }
    }
}

#[test]
fn the_generator_the_legality_check_and_the_moves_effects_follow_the_rules() {
    for name in FAMILIES {
        let rules: Rules = name.parse().unwrap();
        for heaps in grid(2, 9).chain(grid(if has_two_numbers(name) { 2 } else { 3 }, 3)) {
            let case = format!("{name} {heaps:?}");
            let played =
                rules.moves(&heaps).map(|option| (option.to_numbers(), after(&rules, &heaps, option)));
            assert_eq!(played.collect::<Vec<_>>(), options(name, &heaps), "{case}");
            assert_eq!(rules.count_moves(&heaps), options(name, &heaps).len() as u64, "{case}");

            let all =
                (0..4).flat_map(|heap| (0..=10).map(move |take| (heap, take))).flat_map(|(heap, take)| {
                    let splits = (0..=10).map(move |left| Move::split(heap, take, left));
                    [Move::new(heap, take)]
                        .into_iter()
                        .chain((heap == 0).then(|| Move::from_both(take)))
                        .chain(splits)
                });
            let legal: Vec<Move> = all.filter(|&option| rules.check(&heaps, option).is_ok()).collect();
            assert!(legal.is_sorted());
            assert_eq!(rules.moves(&heaps).collect::<Vec<_>>(), legal, "{case}");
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
    let taken = |option: &Move| option.to_numbers().iter().skip(1).step_by(2).sum::<u64>();
    assert_eq!(board.largest_take(), moves.iter().copied().rev().max_by_key(taken));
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
        for (name, mut oracle) in variants() {
            let mut game = Game::new(oracle.clone());
            let is_searched = oracle.play() == Play::Misere && name.starts_with(['o', 'w']);
            let lengths = [if is_searched || name == "staircase" { 8 } else { start.len() }, 3, 2];
            if lengths.iter().all(|&length| game.begin(&start[..length.min(start.len())]).is_err()) {
                continue;
            }
            let stones = oracle.rules().depth(game.start());
            while !game.is_over() {
                let pick = picks[game.moves().len() % picks.len()] % game.board().move_count();
                game.apply(game.board().nth_move(pick).unwrap()).unwrap();
                assert_board_matches_a_scan(game.board(), &mut oracle);
                // Each move lowers the depth or adds a heap.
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

#[test]
fn the_goal_speaks_of_the_last_stone_only_where_no_game_ends_before_it() {
    for (name, oracle) in variants() {
        let rules = oracle.rules();
        // A limit of 0 on a heap that has stones never comes up in Fibonacci Nim.
        let mut positions = grid(2, 6).filter(|heaps| heaps[1] > 0 || name != "fibonacci");
        let can_end_early = positions.any(|heaps| rules.stones(&heaps) > 0 && !rules.has_move(&heaps));
        assert!(!(can_end_early && rules.goal(oracle.play()).contains("stone")), "{name}");
    }
}
