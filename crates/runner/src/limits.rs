//! The runner's own limits. The engine has those on positions.

/// The largest whole number that every JSON reader keeps exact. It bounds seeds and game numbers.
pub const JSON_INTEGER: u64 = (1 << 53) - 1;

pub const BOTS: usize = 1_000;

/// Several logs read together may name more bots than one config.
pub const BOTS_IN_LOGS: usize = 2_000;

pub const NAME_CHARACTERS: usize = 100;

/// For a config, and for a file of positions.
pub const CONFIG_BYTES: u64 = 16 << 20;

pub const LISTED_STARTS: usize = 1_000_000;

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

/// The same for a Python function, which gets them only if it asks.
pub const PYTHON_LEGAL_MOVES: u64 = 100_000;

pub const BATCH: u32 = 4_096;

/// What is kept of each bot's standard error.
pub const STDERR_BYTES: u64 = 1 << 20;

/// The longest game has 10^7 splits of 21 bytes and 10^7 takes of 13.
pub const LOG_LINE_BYTES: u64 = 384 << 20;

/// What is kept of a log from a pipe, in case a game in it is given twice.
pub const PIPE_COPY_BYTES: u64 = 1 << 30;

/// A cube of positions under rules that never split, at a few bits each.
pub const GRID_POSITIONS: u64 = 1_000_000_000;

/// Any other space is listed, with its heaps and its moves.
pub const GRAPH_POSITIONS: u64 = 3_000_000;
pub const GRAPH_HEAPS: u64 = 50_000_000;
pub const GRAPH_MOVES: u64 = 100_000_000;

/// The answers that are kept: positions times samples, or in `exact` positions times bots.
pub const KEPT_ANSWERS: u64 = 100_000_000;

pub const SAMPLED_POSITIONS: u64 = 1_000_000;

/// How often a proof may ask in one position.
pub const SAMPLES: u32 = 10_000;

/// A call's threads.
pub const JOBS: u32 = 1_024;

pub const EXTRA_STARTS: u64 = 100_000;
pub const TABLE_HEAPS: u64 = 10_000_000;
/// The largest heap in the table of a game of two heaps, which tries every pair.
pub const TABLE_PAIRS: u64 = 5_000;
