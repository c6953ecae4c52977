//! The log: one JSON line for each game, and the files around it.

mod blocks;
mod check;
mod count;
mod file;
mod input;
mod ledger;
mod line;
mod manifest;
mod protect;
mod read;
mod remarks;
mod resume;
mod reuse;
mod scan;
mod shortfalls;
mod stories;
mod write;

pub use check::{Catalog, Selection};
pub use count::summarise;
pub use file::{Destination, LogFile, WhenPresent, manifest_beside, numbered};
pub use input::Input;
pub use ledger::Ledger;
pub use line::{LogLine, MOVE_FORMS};
pub use manifest::Manifest;
pub use protect::{Irreplaceable, create_parent, protect_inputs};
pub use read::{Entry, LogReader};
pub use remarks::{Note, Remarks};
pub use resume::{adopt_manifest, note_changes, read_played};
pub use reuse::{EarlierGames, latest_seed};
#[cfg(any(test, fuzzing))]
pub use scan::scan;
pub use write::LineWriter;

/// The newest `v` of a line.
const LINE_VERSION: u64 = 2;
pub use stories::StoryReader;
