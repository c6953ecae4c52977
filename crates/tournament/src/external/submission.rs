//! The matches of an `each` pattern or a download, and what a sandboxed one may read.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use tempfile::TempDir;

/// One match.
#[derive(Clone, Debug)]
pub struct Submission {
    pub path: PathBuf,
    pub class: Arc<Class>,
}

/// All matches of a pattern.
#[derive(Debug)]
pub struct Class {
    /// Where they are.
    pub paths: Vec<PathBuf>,
    /// What their file names match.
    pub file_pattern: String,
    /// Paths that cover everything but the matches. Finding them takes time in the size of the class, so it is done
    /// once, and not for every process.
    outside: OnceLock<Vec<PathBuf>>,
    /// It is removed when the last of its bots is gone.
    _unpacked: Option<TempDir>,
}

impl Class {
    pub fn new(paths: Vec<PathBuf>, file_pattern: String) -> Class {
        Class { paths, file_pattern, outside: OnceLock::new(), _unpacked: None }
    }

    pub fn unpacked(paths: Vec<PathBuf>, folder: TempDir) -> Class {
        Class { _unpacked: Some(folder), ..Class::new(paths, String::new()) }
    }
}

impl Submission {
    /// Paths that cover everything but the other submissions, with links followed.
    pub(super) fn readable(&self) -> Vec<PathBuf> {
        // A submission that is only a link to a classmate's does not make that its own.
        if self.path.is_symlink() {
            return all_but(self.class.paths.iter().filter(|other| **other != self.path));
        }
        let mut readable = self.class.outside.get_or_init(|| all_but(self.class.paths.iter())).clone();
        readable.extend(self.path.canonicalize());
        readable
    }
}

/// Paths that cover everything but these submissions. A sandbox can only allow, and never deny.
fn all_but<'a>(submissions: impl Iterator<Item = &'a PathBuf>) -> Vec<PathBuf> {
    let mut excluded = HashSet::new();
    for path in submissions {
        excluded.extend(path.canonicalize());
        if path.is_file() {
            excluded.extend(path.with_file_name("__pycache__").canonicalize());
        }
    }
    let holders: HashSet<&Path> = excluded.iter().flat_map(|path| path.ancestors()).collect();
    let mut covering = Vec::new();
    let mut unvisited = vec![PathBuf::from("/")];
    while let Some(path) = unvisited.pop() {
        // A rule on a link would open what it leads to.
        if excluded.contains(&path) || path.is_symlink() {
            continue;
        }
        if holders.contains(path.as_path()) {
            unvisited.extend(path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()));
        } else {
            covering.push(path);
        }
    }
    covering
}
