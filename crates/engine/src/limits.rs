//! The sizes past which the engine refuses rather than guesses. Later releases may raise them.

/// The most heaps that a game may start with.
pub const START_HEAPS: usize = 10_000;

/// The most stones that a game may start with. A game can last one move per stone, or two under a
/// `4.` octal code.
pub const START_STONES: u64 = 10_000_000;

/// The largest heap with a tabulated value under rules that split heaps.
pub const SPLITTING_TABLE: u64 = 1 << 20;

/// The largest heap with a tabulated value under rules that never split.
pub const PLAIN_TABLE: u64 = 10_000_000;

/// The most stones in a position whose misère outcome needs a search.
pub const MISERE_SEARCH_STONES: u64 = 60;

/// The most amounts in a subtraction set.
pub const SUBTRACTION_AMOUNTS: usize = 1_000;

/// The most digits after the point of an octal code.
pub const OCTAL_DIGITS: usize = 32;
