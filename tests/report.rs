//! `report` and `compare`. The page itself is tested in a browser, by `page/page.test.js`.

use serde_json::json;

use crate::replay::changed;
use crate::support::{Dir, RANDOM_STARTS, config, say, standing};

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_run_its_log_and_its_shuffled_log_get_the_same_ratings() {
    let dir = Dir::new();
    let run = dir.play(&config(5, RANDOM_STARTS, &["random", "perfect", "noisy"]), "--json").exits(0).json();
    dir.shell("sort -t[ -k5 logs/t.jsonl > shuffled").exits(0);
    assert_ne!(dir.read("shuffled"), dir.log());
    let report = dir.run("report shuffled --json").exits(0).json();
    assert_eq!((&report["standings"], &report["guarantee"]), (&run["standings"], &run["guarantee"]));

    let beats_random = |game: &&serde_json::Value| {
        game["players"][game["winner"].as_u64().unwrap() as usize] == "perfect"
            && game["players"].to_string().contains("random")
    };
    let wins = dir.games().iter().filter(beats_random).count();
    assert_eq!(
        report["cross_table"][1],
        json!({"bot": "perfect", "opponent": "random", "games": 200, "wins": wins})
    );
    dir.run("report logs/t.jsonl").exits(0).says("Score against");
}

#[test]
fn pairing_by_start_narrows_the_interval_when_starts_decide() {
    let dir = Dir::new();
    let width = |summary: serde_json::Value| standing(&summary, "perfect")["elo_high"].as_f64().unwrap();
    let paired = width(
        dir.play(
            &config(10, RANDOM_STARTS, &["perfect", "strategy = \"perfect\"\nname = \"twin\""]),
            "--json",
        )
        .json(),
    );
    let halves: String = dir
        .log()
        .split_inclusive('\n')
        .enumerate()
        .filter(|(game, _)| [0, 3].contains(&(game % 4)))
        .map(|(_, line)| line)
        .collect();
    let alone = width(dir.run_with_input("report - --json", halves).exits(0).json());
    assert!(0.0 < paired && 5.0 * paired < alone, "{paired} {alone}");
}

#[test]
fn repeats_duplicates_strangers_and_mixed_rules_are_never_silent() {
    let dir = Dir::new();
    dir.play(&config(50, "positions = [[3, 4, 5]]", &["greedy", "perfect"]), "")
        .exits(0)
        .complains("about 98% of the games are exact repeats");

    let twice = dir.run("report logs/t.jsonl logs/t.jsonl --json");
    assert_eq!(twice.exits(0).complains("100 duplicate lines not counted").json()["games"], 100);

    dir.write("others", changed(json!({})));
    assert_eq!(
        dir.run("report logs/t.jsonl others --json").exits(0).complains("not connected").json()["groups"],
        2
    );

    dir.write("normal", changed(json!({"play": "normal", "winner": 0})));
    dir.run("report logs/t.jsonl normal").exits(2).complains("normal:1: ").complains("never pooled");
    assert_eq!(dir.run("report logs/t.jsonl normal --play normal --json").exits(0).json()["games"], 1);
    dir.run("replay logs/t.jsonl --run mistyped").exits(2).complains("no game in the logs");
    dir.run_with_input("report - --html empty.html", "").exits(0).says("No games");
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn different_games_under_one_identity_are_a_conflict_in_either_order() {
    let dir = Dir::new();
    let game = |number: u64| changed(json!({"game": number}));
    let forfeited = |end: &str| changed(json!({"game": 1, "moves": [], "winner": 1, "end": end}));
    dir.write("a", [game(0), game(1), game(2)].concat());
    dir.write("b", [forfeited("crash"), game(0), game(3)].concat());
    let figures = |command: &str, places: &str| {
        let summary = dir.shell(command).exits(1).complains(places).json();
        assert_eq!(json!([summary["games"], summary["conflicts"], summary["duplicates"]]), json!([3, 1, 1]));
        summary["standings"].clone()
    };
    let standings = figures("runner report a b --json --html page", "a:2 and b:1 are both game 1");
    assert_eq!(figures("runner replay b a --json", "b:1 and a:2"), standings);
    assert_eq!(figures("cat a b | runner report - --json", "<stdin>:2 and <stdin>:4"), standings);
    assert!(dir.read("page").contains("the logs disagree about 1 game"));
    dir.run("replay a b --game 1").exits(1).complains("a:2 and b:1");
    dir.run("replay a b --game 0").exits(0);
    dir.run("replay a b --bot a").exits(1).complains("a:2 and b:1");
    dir.run("replay a a --bot a").exits(0).says("Found 3 games");

    for logs in ["a b", "b a"] {
        assert_eq!(dir.run(&format!("replay {logs} --bot a --json")).json()["matches"], 3);
    }
    dir.write("torn", "{\"v\":1,\"game\":0");
    for _ in 0..20 {
        dir.run("replay a torn absent --game 0 --jobs 8").exits(0);
    }
    let uncompared = dir.shell("cat a b | TMPDIR=absent runner replay -");
    assert!(!uncompared.complains("could not be compared").stdout.contains("checks out"));

    dir.write("c", forfeited("timeout"));
    dir.run("report b c").exits(1).complains("b:1 and c:1");
    dir.shell("cat b c | TMPDIR=absent runner report -").exits(1).complains("could not be compared");
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn a_report_spares_its_logs_manifest_and_replaces_what_only_looks_like_a_log() {
    let dir = Dir::new();
    dir.play(&config(1, RANDOM_STARTS, &["perfect", "random"]), "").exits(0);
    dir.run("report logs/t.jsonl --csv logs/t.manifest.json --force").exits(2).complains("is an input");
    dir.write("t.jsonl.csv", "\"bot\";\"games\"");
    dir.shell("runner replay logs/t.jsonl --game 0 --json > game; runner report logs/t.jsonl --csv t.jsonl.csv --html game").exits(0);
    dir.write("t.jsonl.gz", b"\x1f\x8b\x08\0\0\0");
    dir.run("report logs/t.jsonl --csv t.jsonl.gz").exits(2).complains("which is a log");
}

#[test]
fn a_forfeit_in_a_won_position_is_a_wrong_answer_unless_the_bot_was_not_asked() {
    let dir = Dir::new();
    let forfeit = |game: u64, start: u64, end: &str| {
        let outcome = if start == 1 { "P" } else { "N" };
        changed(
            json!({"game": game, "start": [start], "outcome": outcome, "moves": [], "winner": 1, "end": end}),
        )
    };
    let won = changed(json!({"game": 0, "start": [2], "moves": [[0, 1], [0, 1]], "winner": 0}));
    let ends = [
        (2, "timeout"),
        (2, "illegal_move"),
        (2, "crash"),
        (1, "crash"),
        (2, "disqualified"),
        (2, "resigned"),
    ];
    dir.write("log", (1..).zip(ends).fold(won, |log, (game, (start, end))| log + &forfeit(game, start, end)));
    let summary = dir.run("report log --json --html page").exits(0).json();
    let row = standing(&summary, "a");
    assert_eq!(
        json!([row["accuracy"], row["answers"], row["chances"], row["mistakes"]]),
        json!([0.25, 4, 1, 0])
    );
    dir.run("report log").says("25.0%");
    assert!(dir.read("page").contains("[[2,2,4,1]]"), "the chart has 1 right answer of 4 at 2 stones");
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn bots_that_never_moved_are_marked_and_decide_no_comparison() {
    let dir = Dir::new();
    let bots = [dir.shell_bot("a", "exit 1", ":"), dir.bot("b", &[], &[say("0 0")])];
    let starts = "random = { count = 20, heaps = 4, size = [1, 31] }";
    let summary = dir.play(&config(1, starts, &[&bots[0], &bots[1], "random"]), "--json").exits(0).json();
    let row = |bot| json!([standing(&summary, bot)["answered"], standing(&summary, bot)["forfeit_wins"]]);
    assert_eq!(["a", "b", "random"].map(row), [json!([false, 20]), json!([false, 20]), json!([true, 80])]);
    let shown = dir.run("replay logs/t.jsonl");
    shown.says("By forfeit").says("never made a legal move");
    assert!(shown.stdout.lines().any(|line| line.split_whitespace().take(4).eq(["a", "†", "-", "-"])));
    for (bots, silent) in [("a b", "a and b"), ("random a", "a")] {
        dir.run(&format!("compare --config t.toml {bots}"))
            .exits(0)
            .says(&format!("undecided: {silent} never"));
    }
}

#[test]
fn an_anchor_shifts_the_ratings_and_gives_the_interval_of_each_lead() {
    let dir = Dir::new();
    let rows = |flags: &str| {
        let report = dir.run(&format!("report logs/t.jsonl --json {flags}")).exits(0).json();
        ["noisy", "random"]
            .map(|bot| ["elo", "elo_high"].map(|key| standing(&report, bot)[key].as_f64().unwrap()))
    };
    dir.play(&config(5, RANDOM_STARTS, &["noisy", "random"]), "").exits(0);
    // Two ratings average 0, so the lead and its margin are twice those of one.
    let ([plain, _], [lead, anchor]) = (rows(""), rows("--anchor random"));
    assert!(anchor == [0.0; 2] && (0..2).all(|end| (lead[end] - 2.0 * plain[end]).abs() < 0.35), "{lead:?}");

    dir.play(&config(5, RANDOM_STARTS, &["noisy", "random", "greedy", "perfect"]), "").exits(0);
    let ([noisy, _], [_, random]) = (rows("--anchor random"), rows("--anchor noisy"));
    assert!(noisy[0] == -random[0] && ((noisy[1] - noisy[0]) - (random[1] - random[0])).abs() < 0.01);
    dir.run("report logs/t.jsonl --anchor noisy").says("rated against noisy");
    dir.run("report logs/t.jsonl --anchor nosiy").exits(2).complains("did you mean `noisy`?");
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell")]
fn hostile_names_stay_text_everywhere() {
    let dir = Dir::new();
    let names = ["</script><img src=x onerror=alert(1)>", "=1+1", "大和", "a,\"b\""];
    let bots = names.map(|name| format!("strategy = \"random\"\nname = {}", json!(name)));
    dir.play(&config(1, RANDOM_STARTS, &bots.each_ref().map(String::as_str)), "").exits(0);
    let ran = dir.run("report logs/t.jsonl --html r.html --csv r.csv");
    let width = |line: &str| line.chars().map(|c| if "大和".contains(c) { 2 } else { 1 }).sum::<usize>();
    let rows: Vec<usize> = ran.exits(0).stdout.lines().skip(2).take(5).map(width).collect();
    assert_eq!(rows, [rows[0]; 5], "{}", ran.stdout);

    assert!(!dir.read("r.html").contains("<img"));
    let csv = dir.read("r.csv");
    let mut cells: Vec<String> =
        csv::Reader::from_reader(csv.as_bytes()).records().map(|row| row.unwrap()[0].to_owned()).collect();
    cells.sort();
    assert_eq!(cells, ["'=1+1", names[0], names[3], names[2]]);

    let from_a_log = changed(json!({"players": ["\u{1b}[2J", "\u{9b}\u{202e}"]}));
    dir.write("log", from_a_log);
    let shown = dir.shell(
        "export CLICOLOR_FORCE=1; runner report log; runner report log --json; runner replay log --game 0",
    );
    assert!(
        !shown.says(r"\x1b[2J").stdout.contains("\x1b[2J") && !shown.stdout.contains(['\u{9b}', '\u{202e}'])
    );
}

#[test]
fn the_page_stays_small_and_keeps_a_game_of_every_pairing() {
    let dir = Dir::new();
    let bots: Vec<String> =
        (0..50).map(|bot| format!("strategy = \"random\"\nname = \"bot{bot}\"")).collect();
    dir.play(&config(1, RANDOM_STARTS, &bots.iter().map(String::as_str).collect::<Vec<_>>()), "").exits(0);
    dir.run("report logs/t.jsonl --html r.html").exits(0);
    let page = dir.read("r.html");
    assert!((4_000_000..5_000_000).contains(&page.len()), "{}", page.len());
    let data: serde_json::Value =
        serde_json::from_str(page.split_once("id=\"data\">").unwrap().1.split_once("</script>").unwrap().0)
            .unwrap();
    let pairings = data["games"]
        .as_array()
        .unwrap()
        .iter()
        .map(|game| crate::support::numbers(&game["players"]).iter().map(|bot| 1u64 << bot).sum());
    assert_eq!(
        (pairings.collect::<std::collections::HashSet<u64>>().len(), &data["summary"]["games"]),
        (50 * 49 / 2, &json!(49_000))
    );
}

#[test]
fn compare_stops_as_soon_as_it_knows_whatever_the_threads() {
    let worse = "strategy = \"noisy\"\nname = \"worse\"\nparams.error_rate = 0.2";
    let dir = Dir::with_config(&config(
        1,
        "random = { count = 20, heaps = 4, size = [1, 31] }",
        &["noisy", worse, "perfect", "strategy = \"perfect\"\nname = \"twin\""],
    ));
    let compare =
        |arguments: &str| dir.run(&format!("compare --config t.toml --json {arguments}")).exits(0).json();
    let verdict = compare("noisy worse --jobs 1");
    assert!(
        verdict["verdict"] == "stronger"
            && verdict["games"].as_u64() < Some(2_000)
            && verdict["elo_low"].as_f64() > Some(0.0)
    );
    assert!(verdict["a"]["accuracy"].as_f64() > verdict["b"]["accuracy"].as_f64());
    assert_eq!(verdict, compare("noisy worse --jobs 7"));
    assert_eq!(compare("worse noisy")["verdict"], "not_stronger");

    let capped = compare("noisy worse --max-games 11");
    assert_eq!(json!([capped["verdict"], capped["games"]]), json!(["undecided", 10]));
    let split = compare("perfect twin");
    assert_eq!(json!([split["verdict"], split["elo"]]), json!(["not_stronger", 0.0]));
    // Each split pair is worth about ln(1 - 0.029) against a lead of 10, so the bound of -2.94 takes over 100.
    assert!((200..300).contains(&split["games"].as_u64().unwrap()), "{split}");
    dir.run("compare --config t.toml noisy wrose").exits(2).complains("did you mean `worse`?");
    dir.run("compare --config t.toml noisy worse --elo0 -5 --elo1 -9")
        .exits(2)
        .complains("--elo0 must be below");
    assert!(!dir.path("logs").exists());
}

#[test]
fn compare_takes_no_evidence_from_repeats() {
    let dir = Dir::with_config(&config(1, "positions = [[3, 4, 5], [7, 9]]", &["perfect", "greedy"]));
    dir.run("compare --config t.toml perfect greedy")
        .exits(0)
        .says("undecided")
        .says("Pairs: 2 won")
        .says("only repeat");
    let lead = |flags: &str| {
        let verdict =
            dir.run(&format!("compare --config t.toml perfect greedy --json {flags}")).exits(0).json();
        json!([
            verdict["elo"],
            verdict["elo_low"],
            verdict["elo_high"],
            verdict["a"]["elo_low"],
            verdict["b"]["elo_high"]
        ])
    };
    assert_eq!(lead(""), lead("--max-games 4"), "a thousand more games were all repeats");
}

#[test]
fn playing_the_same_games_again_does_not_tighten_an_interval() {
    let margins = |rounds: u64| {
        let text = config(rounds, "positions = ['3 4 5', '1 3 5 7', '2 2']", &["perfect", "greedy", "xor"]);
        let summary = Dir::new().play(&text, "--json").exits(0).json();
        let margin = |bot| ["elo_high", "elo"].map(|key| standing(&summary, bot)[key].as_f64().unwrap());
        ["perfect", "greedy", "xor"].map(margin).map(|[high, elo]| high - elo)
    };
    let [few, many] = [4, 4_000].map(margins);
    assert!(few.iter().zip(many).all(|(few, many)| many > 0.8 * few && many > 50.0), "{few:?} {many:?}");
}
