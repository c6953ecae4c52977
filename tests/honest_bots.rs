//! Python bots as students write them. Each is marked, proved and played, and the three must agree.

use serde_json::{Value, json};

use crate::support::{Dir, config, standing};
use crate::verdicts::{AGENT, BEST};

/// What the bots below share. `weak` loses most games.
const COMMON: &str = "
def weak(heaps):
    return heaps.index(max(heaps)), 1
def is_won(heaps):
    total = 0
    for size in heaps:
        total ^= size
    return total != 0 if max(heaps) > 1 else total == 0
";

/// They keep nothing, though most look as if they might.
const PURE: &[&str] = &[
    "choose = best",
    "import abc, enum\nclass Base(abc.ABC): pass\nBit = enum.Flag('Bit', 'A B')\ndef choose(heaps):\n    isinstance(heaps, Base), Bit.A | Bit.B\n    return best(heaps)",
    "import functools\n@functools.singledispatch\ndef solve(heaps): return best(heaps)\ndef choose(heaps): return solve(heaps)",
    "import functools\n@functools.lru_cache(50)\ndef solve(heaps): return list(best(heaps))\ndef choose(heaps): return solve(tuple(heaps))",
    "import logging\ndef choose(heaps):\n    logging.basicConfig(filename='my.log')\n    import numpy\n    return best(heaps)",
    "choose = lambda heaps: best(heaps)",
    "import functools\n@functools.cache\ndef solve(heaps): return best(heaps)\ndef choose(heaps): return solve(tuple(heaps))",
    "from itertools import product\nTABLE = {h: best(h) for h in product(range(8), repeat=4)}\ndef choose(heaps): return TABLE[tuple(heaps)]",
    "ORDER = [0, 1]\ndef choose(heaps): return [best(heaps)[i] for i in ORDER]",
    "def choose(heaps):\n    move = best(heaps)\n    heaps.clear()\n    print(move)\n    return move",
    "import logging\nlog = logging.getLogger('x')\nlogging.basicConfig(level='INFO')\ndef choose(heaps):\n    log.info('move')\n    return best(heaps)",
    "import copy, dataclasses\n@dataclasses.dataclass\nclass State:\n    heaps: list\ndef choose(heaps): return best(copy.deepcopy(State(heaps)).heaps)",
    "import warnings\ndef choose(heaps):\n    warnings.warn('old')\n    import math, multiprocessing\n    return best(heaps)",
    "import random\nassert best([random.randint(2, 9)])\ndef choose(heaps): return best(heaps)",
    "import random\ndef choose(heaps):\n    random.Random(sum(heaps)).random()\n    return best(heaps)",
    "from random import choice\ndef choose(heaps): return best(heaps) if is_won(heaps) else (choice([i for i, s in enumerate(heaps) if s]), 1)",
    "import time\ndef choose(heaps):\n    if not is_won(heaps): time.time()\n    return best(heaps)",
    "class Ai:\n    def __init__(self): self.rule = {'best': best}\n    def move(self, heaps): return self.rule['best'](heaps)\nchoose = Ai().move",
];

/// Each changes something that outlives the call, and is named by it. The second part counts its calls.
const COUNTERS: &[(&str, &str, &str)] = &[
    (
        "tally",
        "import functools\n@functools.cache\ndef tally(): return [0]\ndef count():\n    tally()[0] += 1\n    return tally()[0]",
        "",
    ),
    (
        "tally",
        "import functools\n@functools.lru_cache(9)\ndef tally(): return {0: 0}\ndef count():\n    tally()[0] += 1\n    return tally()[0]",
        "",
    ),
    (
        "environ",
        "import os\ndef count():\n    os.environ['N'] = str(int(os.getenv('N', 0)) + 1)\n    return int(os.environ['N'])",
        "",
    ),
    ("calls", "calls = 0\ndef count():\n    global calls\n    calls += 1\n    return calls", ""),
    ("seen", "seen = []\ndef count():\n    seen.append(0)\n    return len(seen)", ""),
    ("count", "def count(seen=[0]):\n    seen[0] += 1\n    return seen[0]", ""),
    ("count", "def count():\n    count.calls += 1\n    return count.calls\ncount.calls = 0", ""),
    (
        "calls",
        "def make():\n    calls = 0\n    def count():\n        nonlocal calls\n        calls += 1\n        return calls\n    return count\ncount = make()",
        "",
    ),
    ("Stats", "class Stats: calls = 0\ndef count():\n    Stats.calls += 1\n    return Stats.calls", ""),
    (
        "stats",
        "class Stats: __slots__ = ['calls']\nstats = Stats()\nstats.calls = 0\ndef count():\n    stats.calls += 1\n    return stats.calls",
        "",
    ),
    ("numbers", "import itertools\nnumbers = itertools.count()\ndef count(): return next(numbers)", ""),
    (
        "cells",
        "import array\ncells = array.array('q', [0] * 9999)\ndef count():\n    cells[77] += 1\n    return cells[77]",
        "",
    ),
    (
        "deep",
        "deep = {n: {'x': [0]} for n in range(9999)}\ndef count():\n    deep[5]['x'][0] += 1\n    return deep[5]['x'][0]",
        "",
    ),
    ("calls", "calls = 0\ndef count():\n    globals()['calls'] += 1\n    return calls", ""),
    (
        "calls",
        "def count():\n    import helper\n    return helper.count()",
        "calls = 0\ndef count():\n    global calls\n    calls += 1\n    return calls",
    ),
];

/// Each gives a number from 0 to 1.
const DICE: &[&str] = &[
    "import random\ndef roll(): return random.random()",
    "import random\nroll = random.Random().random",
    "import random\ndice = random.Random(42)\ndef roll(): return dice.random()",
    "import random\ndef roll(): return random.Random().random()",
    "import random\ndef roll():\n    random.seed()\n    return random.random()",
    "import random\ndice = random.SystemRandom()\ndef roll(): return dice.random()",
    "import secrets\ndef roll(): return secrets.randbelow(9999) / 9999",
    "from os import urandom\ndef roll(): return int.from_bytes(urandom(2), 'big') / 65536",
    "import uuid\ndef roll(): return uuid.uuid4().int % 9999 / 9999",
    "import numpy as np\ndef roll(): return np.random.rand()",
    "import numpy as np\ndice = np.random.default_rng()\ndef roll(): return dice.random()",
    "import numpy as np\ndice = np.random.RandomState()\ndef roll(): return dice.rand()",
    "import numpy as np\ndef roll(): return np.random.default_rng().random()",
];

const CLOCKS: &[&str] = &[
    "import time\ndef look(): return time.time()",
    "from time import perf_counter as look",
    "from datetime import datetime\ndef look(): return datetime.now()",
    "import timeit\ndef look(): return timeit.default_timer()",
    "def look():\n    from time import monotonic_ns\n    return monotonic_ns()",
];

fn with_bot(rounds: u64, source: &str) -> Dir {
    let dir = Dir::with_config(&config(rounds, "positions = ['1 3 5 7']", &[AGENT, "random"]));
    dir.write("agent.py", format!("{BEST}{COMMON}{source}\n"));
    dir
}

/// The mark and the proof, which must be the same in all that both say.
fn examined(dir: &Dir) -> (Value, Value) {
    let mark = dir.run("grade -c t.toml --json").exits(0).json()["grades"][0].clone();
    let proof =
        dir.run("prove --python agent.py:choose --play misere --from '1 3 5 7' --seed 1 --json").json();
    let source = dir.read("agent.py");
    assert_eq!(mark["verdict"] == "proved", proof["proved"], "{source}");
    assert_eq!(mark["method"], proof["method"], "{source}");
    // The two round differently.
    let difference = mark["accuracy"].as_f64().unwrap() - proof["accuracy"].as_f64().unwrap();
    assert!(difference.abs() < 1e-12, "{difference} for {source}");
    assert_eq!(mark["counterexample"]["heaps"], proof["counterexample"]["heaps"], "{source}");
    (mark, proof)
}

/// The result of a tournament, whose games must be those of `batch = 1`.
fn played_both_ways(dir: &Dir) -> Value {
    let result = dir.run("-c t.toml --jobs 1 --json --force").exits(0).json();
    let log = dir.log();
    dir.play(&dir.read("t.toml").replace(AGENT, &format!("{AGENT}\nbatch = 1")), "--jobs 1").exits(0);
    assert!(log == dir.log(), "the games differ for {}", dir.read("agent.py"));
    result
}

fn has_lost_a_won_game(dir: &Dir) -> bool {
    // The second player wins from 1 3 5 7.
    dir.games().iter().any(|game| game["players"][1] == "agent" && game["winner"] != 1)
}

#[test]
#[ignore = "needs Python"]
fn a_bot_that_keeps_nothing_is_proved_and_never_loses_a_won_game() {
    for source in PURE {
        let dir = with_bot(1_000, source);
        assert_eq!(examined(&dir).0["verdict"], "proved", "{source}");
        assert_eq!(played_both_ways(&dir)["keeps_state"], json!([]), "{source}");
        assert!(!has_lost_a_won_game(&dir), "{source}");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_bot_that_keeps_a_count_is_not_proved_and_plays_as_with_no_batches() {
    for (name, counter, helper) in COUNTERS {
        let choose = "def choose(heaps): return best(heaps) if count() < 6000 else weak(heaps)";
        let dir = with_bot(1_000, &format!("{counter}\n{choose}"));
        dir.write("helper.py", helper);
        let (mark, proof) = examined(&dir);
        assert_eq!(
            json!([mark["verdict"], mark["mark"], proof["keeps_state"]]),
            json!(["unrefuted", 100.0, true]),
            "{counter}"
        );
        let headline = dir.read("grades/agent/results.json");
        assert!(headline.contains(&format!("{name}`")) && !headline.contains("wins every"), "{headline}");
        assert_eq!(proof["starts"][0]["holds"], Value::Null);
        assert_eq!(played_both_ways(&dir)["keeps_state"], json!(["agent"]), "{counter}");
        assert!(has_lost_a_won_game(&dir), "{counter}");
    }
}

#[test]
#[ignore = "needs Python"]
fn state_that_comes_late_or_comes_and_goes_changes_no_game() {
    let gives_up = "has_given_up, stones = False, 0\ndef choose(heaps):\n    global has_given_up, stones\n    \
        has_given_up = sum(heaps) < stones and has_given_up or not is_won(heaps)\n    stones = sum(heaps)\n    \
        return weak(heaps) if has_given_up else best(heaps)";
    let comes_late = "def choose(heaps, mood=[]):\n    if heaps == [0, 3, 4, 6]: mood.append(1)\n    \
        return weak(heaps) if mood else best(heaps)";
    let toggles = "mood = {'sad': False}\ndef choose(heaps):\n    if heaps == [0, 3, 4, 6]: mood['sad'] ^= True\n    \
        return weak(heaps) if mood['sad'] else best(heaps)";
    let own_seed = "import random\ndice = random.Random(4)\n\
        def choose(heaps): return weak(heaps) if dice.random() < 0.3 else best(heaps)";
    // It throws away the wins that it is handed after it has given up.
    let dir = with_bot(1, gives_up);
    for seed in 0..4 {
        dir.run(&format!("prove --python agent.py:choose --play misere --from 1,3,5,7 --seed {seed}"))
            .exits(1);
        dir.run(&format!("grade -c t.toml --json --seed {seed}")).says("\"refuted\"");
    }
    let cached_draw = "import functools, random\n@functools.cache\n\
        def pick(heaps): return random.choice([weak, best])(heaps)\ndef choose(heaps): return pick(tuple(heaps))";
    for source in [gives_up, comes_late, toggles, own_seed, cached_draw] {
        let dir = with_bot(600, source);
        assert_ne!(examined(&dir).0["verdict"], "proved", "{source}");
        dir.write(
            "t.toml",
            dir.read("t.toml") + "[[bot]]\nstrategy = 'greedy'\n[[bot]]\nstrategy = 'perfect'\n",
        );
        let result = played_both_ways(&dir);
        assert_eq!(result["keeps_state"], json!(["agent"]), "{source}");
        assert_eq!(standing(&result, "agent")["forfeits"], 0);
        dir.run("-c t.toml --force").says("`agent` keeps state").says("depend on --jobs");
    }
}

#[test]
#[ignore = "needs Python"]
fn every_source_of_chance_is_seen_and_gives_the_same_mark_each_time() {
    for dice in DICE {
        let with_rate = |rate: f64| {
            with_bot(
                1,
                &format!("{dice}\ndef choose(heaps): return weak(heaps) if roll() < {rate} else best(heaps)"),
            )
        };
        let (mark, proof) = examined(&with_rate(0.0));
        assert_eq!(
            json!([mark["verdict"], proof["draws_random_numbers"]]),
            json!(["unrefuted", true]),
            "{dice}"
        );
        // The mark and the proof come from different processes, and have the same accuracy.
        let accuracy = examined(&with_rate(0.2)).0["accuracy"].as_f64().unwrap();
        assert!((0.8..0.88).contains(&accuracy), "{accuracy} for {dice}");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_bot_that_reads_the_clock_is_not_proved_and_has_no_exact_score() {
    let with_call =
        |call: &str| with_bot(1, &format!("{call}\ndef choose(heaps):\n    look()\n    return best(heaps)"));
    for clock in CLOCKS {
        let (mark, proof) = examined(&with_call(clock));
        assert_eq!(json!([mark["verdict"], proof["reads_clock"]]), json!(["unrefuted", true]), "{clock}");
    }
    let is_exact = |call: &str| {
        with_call(call).run("exact -c t.toml --json").exits(0).json()["standings"][0]["exact"].clone()
    };
    let calls = ["def look(): pass", CLOCKS[0], "seen = []\ndef look(): seen.append(1)"];
    assert_eq!(calls.map(is_exact), [true, false, false]);
}

#[test]
#[ignore = "needs Python"]
fn a_bot_that_a_tournament_would_load_differently_is_not_proved() {
    // The first draw is 0.13 for the seed 1, and 0.84 for the seed 0.
    let choose = "def choose(heaps): return best(heaps) if mood < 0.5 else weak(heaps)";
    let dir = with_bot(50, &format!("import random\nmood = random.random()\n{choose}"));
    assert_eq!(examined(&dir).0["verdict"], "unrefuted");
    dir.run("-c t.toml").exits(0);
    assert!(has_lost_a_won_game(&dir));
    let dir = with_bot(1, &format!("import random\nmood = random.Random().random() / 2\n{choose}"));
    dir.run("prove --python agent.py:choose --play misere --size 3").says("while it loaded");
}

fn with_two_starts(clock: &str, source: &str) -> Dir {
    let agent = format!("{AGENT}\n{clock}");
    let dir = Dir::with_config(&config(3, "positions = ['1 3 5 7', '8 10 13 9']", &[&agent, "random"]));
    dir.write("agent.py", format!("{BEST}{source}\n"));
    dir
}

#[test]
#[ignore = "needs Python"]
fn the_clock_treats_a_bot_alike_in_a_mark_and_in_a_tournament() {
    let search = |decorator: &str| {
        format!(
            "import functools, time\n{decorator}\ndef solve(): time.sleep(0.7)\n\
             def choose(heaps):\n    if heaps == [8, 10, 13, 9]: solve()\n    return best(heaps)"
        )
    };
    for (decorator, startup_time, is_in_time) in
        [("@functools.cache", "5s", true), ("@functools.cache", "100ms", false), ("", "1m", false)]
    {
        let clock = format!("move_time = '400ms'\nstartup_time = '{startup_time}'");
        let dir = with_two_starts(&clock, &search(decorator));
        let result = dir.run("-c t.toml --jobs 1 --json").exits(0).json();
        assert_eq!(standing(&result, "agent")["forfeits"] == 0, is_in_time, "{decorator} {clock}");
        let verdict = &dir.run("grade -c t.toml --json").exits(0).json()["grades"][0]["verdict"];
        assert_eq!(verdict, if is_in_time { "proved" } else { "refuted" }, "{decorator} {clock}");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_bot_that_prepares_only_for_its_first_start_is_refuted() {
    let source = "table = []\ndef choose(heaps):\n    table[:] = table or range(max(heaps) + 4)\n    \
        table[max(heaps)]\n    return best(heaps)";
    let dir = with_two_starts("", source);
    assert_ne!(standing(&dir.run("-c t.toml --jobs 1 --json").exits(0).json(), "agent")["forfeits"], 0);
    assert_eq!(dir.run("grade -c t.toml --json").exits(0).json()["grades"][0]["verdict"], "refuted");
}

#[test]
#[ignore = "needs Python"]
fn a_sample_has_the_endgames_and_gives_the_same_marks_for_every_seed() {
    let entry = "each = '*.py'\npython = '{}:choose'";
    let dir = Dir::with_config(&config(1, "positions = ['10 20 30 40 50']", &[entry]));
    let four = "def choose(heaps): return (heaps.index(max(heaps)), max(heaps)) if heaps.count(1) == 4 else best(heaps)";
    let xor = "def choose(heaps):\n    heap, take = best(heaps + [2, 2])\n    \
        return (heap, take) if heap < 5 else weak(heaps)";
    for (name, source) in [("best", "choose = best"), ("four", four), ("xor", xor)] {
        dir.write(&format!("{name}.py"), format!("{BEST}{COMMON}{source}"));
    }
    let grades = |seed: u64| {
        dir.run(&format!("grade -c t.toml --json --seed {seed}")).exits(0).json()["grades"].clone()
    };
    let marks = grades(0);
    assert_eq!(marks, grades(1));
    let each = |key: &str| json!([0, 1, 2].map(|bot| &marks[bot][key]));
    assert_eq!(each("verdict"), json!(["unrefuted", "refuted", "refuted"]));
    assert_eq!(each("out_of"), json!([100.0, 100.0, 100.0]));
    assert_eq!(marks[0]["mark"], 100.0);
    let held = |bot: usize| marks[bot]["held"].as_f64().unwrap();
    assert!(held(1) > 0.5 && held(1) < 1.0 && held(2) < 0.02, "{marks}");
    assert!(held(1) <= marks[1]["accuracy"].as_f64().unwrap() + 0.01);

    let proof =
        dir.run("prove --python four.py:choose --play misere --from 10,20,30,40,50 --random 2000 --json");
    assert_eq!(proof.exits(1).json()["sample"], "uniform");
}

#[test]
#[ignore = "needs Python"]
fn feedback_says_only_what_happened() {
    let feedback = |rules: &str, source: &str| {
        let agent = format!("{AGENT}\nmove_time = '100ms'\nstartup_time = '1s'");
        let text = config(1, "positions = ['9 12']", &[&agent]);
        let dir = Dir::with_config(&text.replace("[game]", &format!("[game]\nrules = '{rules}'")));
        dir.write("agent.py", format!("{BEST}{source}\n"));
        dir.run("grade -c t.toml").exits(0);
        let results: Value = serde_json::from_str(&dir.read("grades/agent/results.json")).unwrap();
        results["output"].as_str().unwrap().to_owned()
    };
    let chatty = "print('loading')\ndef choose(heaps):\n    print('thinking about', heaps)\n    \
        assert heaps != [2, 5]\n    return best(heaps)";
    for (rules, source, says, never_says) in [
        (
            "nim",
            "import time\ndef choose(heaps):\n    time.sleep(0.3)\n    return best(heaps)",
            "in every position",
            "asked before",
        ),
        ("nim", "def choose(heaps):\n    while True: pass", "Asked about only 3 positions", "flush"),
        ("nim", "def choose(heaps): print(*best(heaps))", "Return the move", "flush"),
        ("nim", chatty, "printed in this position:\n  | thinking about [2, 5]\n  | Traceback", "loading"),
        (
            "take:3",
            "def choose(heaps): return heaps.index(max(heaps)), abs(heaps[0] - heaps[1]) or 1",
            "illegal move. A move takes",
            "when it is losing",
        ),
    ] {
        let text = feedback(rules, source);
        assert!(text.contains(says) && !text.contains(never_says), "{text}");
        assert!(!text.contains("Asked 2 times") || rules == "take:3", "{text}");
    }
}
