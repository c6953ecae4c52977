//! The shape that `docs/architecture.md` describes: imports run one way, and only `sys` knows the system.

use std::path::{Path, PathBuf};

use crate::support::project;

/// Each may use only those before it.
const LAYERS: [(&str, &str); 20] = [
    ("tournament", "limits"),
    ("tournament", "error"),
    ("tournament", "sys"),
    ("tournament", "text"),
    ("tournament", "parallel"),
    ("tournament", "schedule"),
    ("tournament", "external"),
    ("tournament", "stats"),
    ("tournament", "log"),
    ("tournament", "tournament"),
    ("tournament", "view"),
    ("runner", "course"),
    ("runner", "config"),
    ("runner", "manifest"),
    ("runner", "analysis"),
    ("runner", "view"),
    ("runner", "page"),
    ("runner", "calls"),
    ("runner", "bindings"),
    ("runner", "cli"),
];

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(folder) => folder.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter([path.with_extension("rs")].into_iter().filter(|file| file.is_file())),
    }
}

/// The first name of each path that begins with `crate::`, also within braces.
fn modules_used(source: &str) -> Vec<&str> {
    fn first_word(text: &str) -> &str {
        text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
    }
    let mut modules = Vec::new();
    for path in source.split("crate::").skip(1) {
        modules.push(first_word(path));
        let mut depth = 0;
        for (place, c) in path.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            if depth <= 0 {
                break;
            }
            if depth == 1 && (c == '{' || c == ',') {
                modules.push(first_word(&path[place + 1..]));
            }
        }
    }
    modules.retain(|module| !module.is_empty());
    modules
}

#[test]
fn every_form_of_import_is_seen() {
    let source = "use crate::{log::{a, b}, cli::c,\n};\nfn f() { crate::view::g(x, y) }";
    assert_eq!(modules_used(source), ["log", "cli", "view"]);
}

#[test]
fn each_folder_keeps_to_its_layer() {
    for (height, (package, layer)) in LAYERS.into_iter().enumerate() {
        let mut banned: Vec<String> = Vec::new();
        if layer != "sys" {
            banned.extend(
                [
                    "os::unix",
                    "os::fd",
                    "os::windows",
                    "windows_sys",
                    "rustix",
                    "libc::",
                    "tokio::signal",
                    "/proc/",
                ]
                .map(String::from),
            );
        }
        if layer != "cli" {
            banned.extend(["println!", "process::exit", "ExitCode", "StopSignals::"].map(String::from));
        }
        let files = rust_files(&project("crates").join(package).join("src").join(layer));
        assert!(!files.is_empty(), "{layer}");
        for file in files {
            let source = std::fs::read_to_string(&file).unwrap();
            let above = |module: &&str| LAYERS[height + 1..].contains(&(package, module));
            assert_eq!(modules_used(&source).into_iter().find(above), None, "in {}", file.display());
            assert_eq!(banned.iter().find(|word| source.contains(*word)), None, "in {}", file.display());
        }
    }
}
