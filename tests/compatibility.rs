//! What a release stored opens in every later one, and a seed keeps its games.
//!
//! The files in `fixtures/v1` are never regenerated. If one of these tests fails, mend the code.

use serde_json::Value;

use crate::support::{Dir, project};

/// Each has a config, a log and a manifest. Beside its name are the flags that it was played with.
const FIXTURES: [(&str, &str); 10] = [
    ("nim", ""),
    ("kayles", ""),
    ("program", ""),
    ("subtraction", ""),
    ("grundy", ""),
    ("searched", ""),
    ("p-starts", ""),
    ("many-heaps", ""),
    ("forfeits", ""),
    ("gauntlet", "--shard 2/5"),
];

/// Two have bots that need a POSIX shell.
fn playable_fixtures() -> impl Iterator<Item = (&'static str, &'static str)> {
    FIXTURES.into_iter().filter(|(name, _)| cfg!(unix) || !["program", "forfeits"].contains(name))
}

fn with_fixtures() -> Dir {
    let dir = Dir::new();
    for file in project("tests/fixtures/v1").read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), dir.path(file.file_name().to_str().unwrap())).unwrap();
    }
    dir
}

/// The wording of a forfeit's `detail` may change between releases. It is a line's last key.
fn without_details(log: &str) -> Vec<&str> {
    log.split_inclusive('\n')
        .map(|line| line.split_once(",\"detail\":").map_or(line, |(kept, _)| kept))
        .collect()
}

#[test]
fn version_1_logs_replay() {
    for (name, _) in FIXTURES {
        let dir = with_fixtures();
        let summary = dir.run(&format!("replay {name}.jsonl --json")).exits(0).json();
        assert_eq!(summary["games"], dir.read(&format!("{name}.jsonl")).lines().count());
    }
}

#[test]
fn version_1_configs_reproduce_their_golden_logs() {
    for (name, flags) in playable_fixtures() {
        let dir = with_fixtures();
        let (played, golden) =
            (dir.run(&format!("--config {name}.toml --log - {flags}")), dir.read(&format!("{name}.jsonl")));
        assert_eq!(without_details(&played.exits(0).stdout), without_details(&golden), "{name}");
    }
}

#[test]
fn version_1_runs_resume() {
    for (name, flags) in playable_fixtures() {
        let (dir, log) = (with_fixtures(), format!("{name}.jsonl"));
        let whole = dir.read(&log);
        dir.write(&log, &whole[..whole.len() / 2]);
        dir.run(&format!("--config {name}.toml --log {log} --resume {flags}")).exits(0).says("more games");
        assert_eq!(without_details(&dir.read(&log)), without_details(&whole), "{name}");
    }
}

/// Keys that hold a clock reading or a sentence. They keep only their type.
const UNPINNED_KEYS: [&str; 10] = [
    "seconds",
    "games_per_second",
    "first_ms",
    "median_ms",
    "max_ms",
    "description",
    "detail",
    "decision",
    "problem",
    "advice",
];

/// Figures that the first release got wrong. Other tests hold their right values.
const CORRECTED: [&str; 2] = [".standings.elo_low", ".standings.elo_high"];

/// Objects may gain keys, and the list of strategies may grow. All else is as it was.
fn assert_keeps(path: &str, released: &Value, now: &Value) {
    let key = path.rsplit('.').next().unwrap();
    match (released, now) {
        (Value::Object(released), Value::Object(now)) => released.iter().for_each(|(key, value)| {
            let path = format!("{path}.{key}");
            assert_keeps(&path, value, now.get(key).unwrap_or_else(|| panic!("{path} is gone")));
        }),
        (Value::Array(released), Value::Array(now)) => {
            assert!(
                now.len() == released.len() || key == "strategies" && now.len() > released.len(),
                "{path}"
            );
            released.iter().zip(now).for_each(|(released, now)| assert_keeps(path, released, now));
        }
        _ if UNPINNED_KEYS.contains(&key) || CORRECTED.iter().any(|end| path.ends_with(end)) => {
            assert_eq!(std::mem::discriminant(released), std::mem::discriminant(now), "{path}");
        }
        _ => assert_eq!(released, now, "{path}"),
    }
}

#[test]
fn version_1_commands_keep_their_json_and_exit_status() {
    let dir = with_fixtures();
    for line in dir.read("commands.ndjson").lines().filter(|line| cfg!(unix) || !line.contains(".sh")) {
        let released: Value =
            line.replace("/dev/null", if cfg!(unix) { "/dev/null" } else { "NUL" }).parse().unwrap();
        let (command, status) = (released["command"].as_str().unwrap(), released["status"].as_i64().unwrap());
        assert_keeps(
            command,
            &released["output"],
            &dir.run(&format!("{command} --json")).exits(status as i32).json(),
        );
    }
}

#[test]
fn version_1_spreadsheet_columns_stay_in_place() {
    let dir = with_fixtures();
    let (released, now) = (dir.read("standings.csv"), dir.run("report nim.jsonl --csv -"));
    assert!(now.exits(0).stdout.starts_with(released.lines().next().unwrap()));
}

#[test]
fn the_committed_schemas_are_the_generated_ones() {
    for format in ["config", "log"] {
        let committed = std::fs::read_to_string(project(&format!("docs/schemas/{format}.json"))).unwrap();
        let generated = Dir::new().run(&format!("schema {format}"));
        assert!(
            generated.exits(0).stdout == committed,
            "run: runner schema {format} > docs/schemas/{format}.json"
        );
    }
}

#[test]
#[ignore = "needs Python with jsonschema"]
fn the_schemas_accept_our_files_and_reject_others() {
    let script = r#"
import glob, json, sys, tomllib
from jsonschema import Draft7Validator
config, log = (Draft7Validator(json.load(open(f"{sys.argv[1]}/docs/schemas/{name}.json"))) for name in ("config", "log"))
for path in glob.glob("*.toml") + glob.glob(f"{sys.argv[1]}/configs/*.toml"):
    table = tomllib.load(open(path, "rb"))
    config.validate(table)
    assert not config.is_valid(table | {"ronuds": 1})
for line in (json.loads(line) for path in glob.glob("*.jsonl") for line in open(path)):
    log.validate(line | {"added": 1})
    assert not log.is_valid(line | {"moves": [[1]]})
print("checked", table["seed"], line["v"])
"#;
    let dir = with_fixtures();
    dir.write("check.py", script);
    dir.shell(&format!("python3 check.py {}", project("").display())).exits(0).says("checked");
}
