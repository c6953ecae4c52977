//! Writes a log on a thread of its own, so that games go on while the system copies their lines.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::JoinHandle;

use anyhow::{Context, Result};

use super::LogFile;

/// So many pieces may wait for a slow disk. After that the games wait.
const WAITING_PIECES: usize = 2;

pub struct LogWriter {
    pieces: SyncSender<Vec<u8>>,
    /// Buffers that have been written, and can be filled again.
    spare: Receiver<Vec<u8>>,
    thread: JoinHandle<Result<bool>>,
}

impl LogWriter {
    pub fn start(mut log: LogFile) -> Result<LogWriter> {
        let (pieces, waiting) = mpsc::sync_channel::<Vec<u8>>(WAITING_PIECES);
        let (written, spare) = mpsc::channel();
        let write_all = move || {
            let mut appended = Ok(true);
            // The loop drops `waiting` when it ends, which tells the games to stop.
            for mut lines in waiting {
                appended = log.append(&lines);
                if !matches!(appended, Ok(true)) {
                    break;
                }
                lines.clear();
                let _ = written.send(lines);
            }
            let synced = log.sync();
            let is_read = appended?;
            synced.map(|()| is_read)
        };
        let thread =
            std::thread::Builder::new().spawn(write_all).context("cannot start a thread for the log")?;
        Ok(LogWriter { pieces, spare, thread })
    }

    /// Takes whole lines, and leaves an empty buffer in their place. It returns false if writing has stopped, and
    /// [`finish`](LogWriter::finish) then says why.
    pub fn append(&self, lines: &mut Vec<u8>) -> bool {
        let empty = self.spare.try_recv().unwrap_or_default();
        self.pieces.send(std::mem::replace(lines, empty)).is_ok()
    }

    /// Waits until all lines are on the disk, and says whether anyone was still reading them.
    pub fn finish(self) -> Result<bool> {
        drop(self.pieces);
        self.thread.join().expect("writing does not panic")
    }
}
