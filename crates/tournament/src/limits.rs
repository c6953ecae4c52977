//! The runner's own limits, and those of the analysis. The engine has those on positions.

pub use nim_analysis::limits::*;

/// The largest whole number that every JSON reader keeps exact. It bounds seeds and game numbers.
pub const JSON_INTEGER: u64 = (1 << 53) - 1;

/// Several logs read together may name more bots than one config.
pub const BOTS_IN_LOGS: usize = 2_000;

/// For a config, and for a file of positions.
pub const CONFIG_BYTES: u64 = 16 << 20;

pub const REPLY_BYTES: usize = 4 << 10;

/// A reply of the dialogue protocol may carry a note.
pub const DIALOGUE_REPLY_BYTES: usize = 64 << 10;

/// A longer note is cut.
pub const NOTE_CHARACTERS: usize = 2_000;

/// Once a bot's notes in one game add up to this, its later ones are dropped.
pub const GAME_NOTE_BYTES: usize = 256 << 10;

/// For one move.
pub const RETRIES: u32 = 100;

/// The most legal moves that a dialogue's request lists.
pub const LEGAL_MOVES: u64 = 1_000;

pub const BATCH: u32 = 4_096;

/// What is kept of each bot's standard error.
pub const STDERR_BYTES: u64 = 1 << 20;

/// The longest game has 10^7 splits of 21 bytes and 10^7 takes of 13.
pub const LOG_LINE_BYTES: u64 = 384 << 20;

/// What is kept of a log from a pipe, in case a game in it is given twice.
pub const PIPE_COPY_BYTES: u64 = 1 << 30;

/// A call's threads.
pub const JOBS: u32 = 1_024;

pub const EXTRA_STARTS: u64 = 100_000;

/// What one student's files may come to, unpacked.
pub const SUBMISSION_BYTES: u64 = 100 << 20;
pub const SUBMISSION_FILES: usize = 2_000;

/// The same for a whole download.
pub const DOWNLOAD_BYTES: u64 = 4 << 30;
pub const DOWNLOAD_FILES: usize = 200_000;

/// How many zips deep a student's script is looked for.
pub const NESTED_ZIPS: usize = 3;
