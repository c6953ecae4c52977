//! Pages and tables that a call writes, and that may replace earlier ones.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::log::{Irreplaceable, create_parent, protect_inputs};
use crate::text::files;

/// Refuses to replace an input, or without `force` a log, a manifest or a config.
pub fn check_replaceable(path: &Path, inputs: &[PathBuf], force: bool) -> Result<()> {
    protect_inputs(path, inputs)?;
    match Irreplaceable::at(path) {
        Some(file) if !force => Err(file.refusal(path)),
        _ => Ok(()),
    }
}

pub fn write(path: &Path, contents: &[u8]) -> Result<()> {
    if !files::is_dash(path) {
        let written = create_parent(path).and_then(|()| std::fs::write(path, contents));
        return written.with_context(|| format!("cannot write {}", files::shown(path)));
    }
    files::ignore_closed_pipe(io::stdout().write_all(contents))
}
