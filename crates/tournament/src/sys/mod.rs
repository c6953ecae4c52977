//! All that depends on the operating system. `unix` and `windows` offer the same items, and no other folder names a
//! call, signal or type of either.

mod activity;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

pub use activity::Sample;
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

pub const HAS_SANDBOX: bool = cfg!(target_os = "linux");

/// macOS accepts no limit on a process's data.
pub const HAS_MEMORY_CAP: bool = !cfg!(target_os = "macos");

pub struct Confinement {
    /// For each process, in bytes.
    pub memory: Option<u64>,
    pub sandbox: Option<Sandbox>,
}

pub struct Sandbox {
    /// The only folders in which the child may write.
    pub writable: Vec<PathBuf>,
    /// If it may not read everything, the only files and folders that it may, as canonical paths.
    pub readable: Option<Vec<PathBuf>>,
}

/// A path as every system spells it in a manifest, and so in a run's id.
pub fn with_forward_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// Whether starting a file failed because it is no program of this system.
pub fn is_not_executable(error: &std::io::Error) -> bool {
    // ERROR_BAD_EXE_FORMAT and ENOEXEC.
    error.raw_os_error() == Some(if cfg!(windows) { 193 } else { 8 })
}
