//! A bot's standard error: its start goes to a file, and its end into warnings.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::PathBuf;

use parking_lot::Mutex;

use crate::limits::STDERR_BYTES;
use crate::text::printable;

/// The capped file that all of one bot's processes share. It is made when the bot first writes.
#[derive(Default)]
pub struct StderrFile(Mutex<Option<(PathBuf, u64)>>);

impl StderrFile {
    pub fn keep_at(&self, path: PathBuf) {
        let written = fs::metadata(&path).map_or(0, |file| file.len());
        *self.0.lock() = STDERR_BYTES.checked_sub(written).map(|room| (path, room));
    }

    pub fn append(&self, bytes: &[u8]) {
        let mut target = self.0.lock();
        let Some((path, room)) = target.as_mut() else { return };
        let kept = &bytes[..bytes.len().min(*room as usize)];
        let ending: &[u8] = if kept.len() < bytes.len() { b"\n[cut: the limit is 1 MiB]\n" } else { b"" };
        *room -= kept.len() as u64;
        // Opened for each write, so that 200 bots do not hold 200 more descriptors.
        let file = OpenOptions::new().create(true).append(true).open(&path);
        let written = file.and_then(|mut file| file.write_all(&[kept, ending].concat()));
        if let Err(error) = &written {
            tracing::warn!("cannot keep a bot's standard error in {}: {error}", path.display());
        }
        if written.is_err() || !ending.is_empty() {
            *target = None;
        }
    }
}

/// The last of what one process wrote.
#[derive(Default)]
pub struct Tail(Vec<u8>);

impl Tail {
    const BYTES: usize = 1_000;
    const LINES: usize = 8;

    pub fn push(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(&bytes[bytes.len().saturating_sub(Tail::BYTES)..]);
        self.0.drain(..self.0.len().saturating_sub(Tail::BYTES));
    }

    pub fn printable(&self) -> String {
        let text = String::from_utf8_lossy(&self.0);
        let lines: Vec<String> = text.trim_end().lines().map(printable).collect();
        lines[lines.len().saturating_sub(Tail::LINES)..].join("\n")
    }
}
