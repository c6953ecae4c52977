//! Verdicts on Python bots of every kind, against the tournaments that they play.

use serde_json::{Value, json};

use crate::support::{Dir, config, standing};

pub const AGENT: &str = "python = 'agent.py:choose'";

/// A perfect player of misère Nim.
pub const BEST: &str = "
def best(heaps):
    large = [heap for heap, size in enumerate(heaps) if size > 1]
    if len(large) == 1:
        return large[0], heaps[large[0]] - 1 + heaps.count(1) % 2
    total = 0
    for size in heaps:
        total ^= size
    moves = [(heap, size - (size ^ total)) for heap, size in enumerate(heaps) if size ^ total < size]
    return moves[0] if moves else (heaps.index(max(heaps)), 1)
";

fn with_agent(game: &str, start: &str, keys: &str, source: &str) -> Dir {
    let text = config(50, &format!("positions = ['{start}']"), &[&format!("{AGENT}\n{keys}"), "random"]);
    let dir = Dir::with_config(&text.replace("play = \"misere\"", game));
    dir.write("agent.py", format!("{BEST}{source}"));
    dir
}

fn mark(dir: &Dir) -> Value {
    dir.run("grade --config t.toml --json").exits(0).json()["grades"][0].clone()
}

fn played(dir: &Dir) -> Value {
    standing(&dir.run("--config t.toml --json").exits(0).json(), "agent").clone()
}

#[test]
#[ignore = "needs Python"]
fn a_bot_that_wins_every_game_gets_full_marks() {
    let warms_up_late = "
import time
table = []
def choose(heaps):
    if not table and sum(map(bool, heaps)) > 1:
        table.append(time.sleep(1.5))
    return best(heaps)";
    let counts_instances = "
class choose:
    alive = 0
    def __init__(self):
        choose.alive += 1
    def __del__(self):
        choose.alive -= 1
    def choose(self, heaps):
        assert choose.alive == 1
        return best(heaps)";
    let checks_last = "
def choose(heaps, last):
    assert not last or heaps[last[0]] + last[1] <= (1, 3, 5)[last[0]]
    return best(heaps)";
    let guesses_when_lost = "
import random
def choose(heaps):
    total = heaps[0] ^ heaps[1] ^ heaps[2]
    is_lost = total == (max(heaps) == 1)
    return (random.choice([heap for heap in range(3) if heaps[heap]]), 1) if is_lost else best(heaps)";
    for (source, verdict, method) in [
        (warms_up_late, "unrefuted", "positions"),
        (counts_instances, "unrefuted", "games"),
        (checks_last, "proved", "pairs"),
        (guesses_when_lost, "proved", "positions"),
    ] {
        let dir = with_agent("play = 'misere'", "1 3 5", "", source);
        let row = played(&dir);
        assert!(row["forfeits"] == 0 && row["winning_seat_wins"] == 50, "{row}");
        let mark = mark(&dir);
        assert_eq!(
            json!([mark["mark"], mark["verdict"], mark["method"]]),
            json!([100.0, verdict, method]),
            "{mark}"
        );
        assert!(mark["games"].as_u64().unwrap() > 20);
        let prove = "prove --python agent.py:choose --play misere --from 1,3,5 --json --jobs";
        assert_eq!(dir.run(&format!("{prove} 1")).exits(0).json(), dir.run(&format!("{prove} 3")).json());
    }
}

#[test]
#[ignore = "needs Python"]
fn a_solver_that_cannot_start_cold_is_refuted_on_any_number_of_threads() {
    let memoised = "
from functools import lru_cache
@lru_cache(None)
def wins(size):
    return any(not wins(size - take) for take in (1, 2, 3) if take <= size)
def choose(heaps):
    return 0, next((take for take in (1, 2, 3) if take <= heaps[0] and not wins(heaps[0] - take)), 1)";
    let dir = with_agent("rules = 'take:3'\nplay = 'normal'", "5001", "", memoised);
    assert_eq!(played(&dir)["wins"], 0);
    let mark = mark(&dir);
    assert!(mark["mark"] == 0.0 && mark["cause"].as_str().unwrap().contains("RecursionError"), "{mark}");
    let prove = "prove --python agent.py:choose --rules take:3 --from 5001 --json --jobs";
    let proof = dir.run(&format!("{prove} 1")).exits(1).json();
    assert_eq!(json!([proof["starts"][0]["holds"], proof["starts"][0]["refutation"]]), json!([false, []]));
    assert_eq!(proof, dir.run(&format!("{prove} 2")).json());
}

#[test]
#[ignore = "needs Python"]
fn the_mirror_strategy_holds_two_equal_heaps_however_it_learns_the_last_move() {
    let mirror = "
def choose(heaps, last):
    can_copy = last and heaps[1 - last[0]] >= last[1]
    return (1 - last[0], last[1]) if can_copy else (heaps.index(max(heaps)), 1)
if __name__ == '__main__':
    import json, sys
    for request in map(json.loads, sys.stdin):
        print(*choose(request['heaps'], request['last']), flush=True)";
    let dir = with_agent("play = 'normal'", "3 3", "", mirror);
    let function = dir.read("t.toml");
    for (flags, entry) in [
        ("--python agent.py:choose", AGENT),
        ("--command 'python3 agent.py'", "command = 'python3 agent.py'"),
    ] {
        let proof = dir.run(&format!("prove {flags} --from 3,3 --json")).json();
        assert_eq!(json!([proof["starts"][0]["holds"], proof["method"]]), json!([true, "pairs"]), "{proof}");
        dir.write("t.toml", function.replace(AGENT, entry));
        let scores = dir.run("exact --config t.toml --json").exits(0).json();
        let row = standing(&scores, "agent");
        assert_eq!(json!([row["against_best"], row["exact"]]), json!([0.5, true]));

        let games = dir.run("--config t.toml --rounds 4000 --json").exits(0).json();
        let [expected, found] = [row, standing(&games, "agent")].map(|row| row["score"].as_f64().unwrap());
        assert!(
            (found - expected).abs() < 3.5 * (expected * (1.0 - expected) / 8_000.0).sqrt(),
            "{found} {expected}"
        );
    }
}

#[test]
#[ignore = "needs Python"]
fn a_bot_with_a_generator_of_its_own_is_never_proved_or_exact() {
    for (parameters, generator, chance, verdict) in [
        ("heaps, seed", "random.Random(seed)", 0.01, "refuted"),
        ("heaps, seed", "random.Random(seed)", 0.0, "unrefuted"),
        ("heaps", "random.SystemRandom()", 0.2, "refuted"),
    ] {
        let source = format!(
            "import random\ndef choose({parameters}):\n    \
             return best(heaps) if {generator}.random() >= {chance} else (heaps.index(max(heaps)), 1)"
        );
        let dir = with_agent("play = 'misere'", "1 3 5", "", &source);
        assert_eq!(mark(&dir)["verdict"], verdict);
        let scores = dir.run("exact --config t.toml --json").exits(0).json();
        let row = standing(&scores, "agent");
        assert_eq!(json!([row["exact"], row["samples"]]), json!([false, 32]));
    }
}

#[test]
#[ignore = "needs Python"]
fn past_the_limit_on_games_a_figure_is_not_known() {
    let dir =
        with_agent("play = 'misere'", "7 9 12 15", "", "def choose(heaps, seat):\n    return best(heaps)");
    let mark = mark(&dir);
    assert_eq!(json!([mark["mark"], mark["verdict"], mark["held"]]), json!([100.0, "unrefuted", null]));
    let proof =
        dir.run("prove --python agent.py:choose --play misere --from 7,9,12,15 --json").exits(0).json();
    assert_eq!(
        json!([proof["proved"], proof["held"], proof["starts"][0]["holds"]]),
        json!([false, null, null])
    );
    let scores = dir.run("exact --config t.toml --json").exits(0).json();
    let row = standing(&scores, "agent");
    assert_eq!(json!([row["against_best"], row["score"], row["exact"]]), json!([null, null, false]));
}
