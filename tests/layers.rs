//! The shape that `docs/architecture.md` describes: imports run one way, and only `sys` knows the system.

use std::path::{Path, PathBuf};

use crate::support::project;

/// Each may use only those before it.
const LAYERS: [&str; 17] = [
    "limits",
    "error",
    "text",
    "sys",
    "parallel",
    "schedule",
    "external",
    "stats",
    "config",
    "log",
    "tournament",
    "analysis",
    "view",
    "page",
    "calls",
    "bindings",
    "cli",
];

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(folder) => folder.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter([path.with_extension("rs")].into_iter().filter(|file| file.is_file())),
    }
}

#[test]
fn each_folder_keeps_to_its_layer() {
    for (height, layer) in LAYERS.into_iter().enumerate() {
        let mut banned: Vec<String> =
            LAYERS[height + 1..].iter().map(|above| format!("crate::{above}")).collect();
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
        let files = rust_files(&project("crates/runner/src").join(layer));
        assert!(!files.is_empty(), "{layer}");
        for file in files {
            let source = std::fs::read_to_string(&file).unwrap();
            assert_eq!(banned.iter().find(|word| source.contains(*word)), None, "in {}", file.display());
        }
    }
}
