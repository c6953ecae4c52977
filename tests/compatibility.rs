//! What a release stored opens in every later one, and a seed keeps its games.
//!
//! The files in `fixtures/v1` are never regenerated. If one of these tests fails, mend the code.

use crate::support::{Dir, project};

const FIXTURES: [&str; 3] = ["nim", "kayles", "program"];

fn with_fixtures() -> Dir {
    let dir = Dir::new();
    for file in project("tests/fixtures/v1").read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), dir.path(file.file_name().to_str().unwrap())).unwrap();
    }
    dir
}

#[test]
fn version_1_logs_replay() {
    for name in FIXTURES {
        let dir = with_fixtures();
        let summary = dir.run(&format!("replay {name}.jsonl --json")).exits(0).json();
        assert_eq!(summary["games"], dir.read(&format!("{name}.jsonl")).lines().count());
    }
}

#[test]
fn version_1_configs_reproduce_their_golden_logs() {
    for name in FIXTURES {
        let dir = with_fixtures();
        let played = dir.run(&format!("--config {name}.toml --log -"));
        assert!(played.exits(0).stdout == dir.read(&format!("{name}.jsonl")), "{name}");
    }
}

#[test]
fn version_1_runs_resume() {
    for name in FIXTURES {
        let (dir, log) = (with_fixtures(), format!("{name}.jsonl"));
        let whole = dir.read(&log);
        dir.write(&log, &whole[..whole.len() / 2]);
        dir.run(&format!("--config {name}.toml --log {log} --resume")).exits(0).says("more games");
        assert!(dir.read(&log) == whole, "{name}");
    }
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
