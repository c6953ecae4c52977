//! The formats that are played in stages, and what a log line says of its match.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Knockout,
    Swiss,
}

impl Format {
    pub fn as_str(self) -> &'static str {
        match self {
            Format::Knockout => "knockout",
            Format::Swiss => "swiss",
        }
    }
}

/// A config's choice of one.
#[derive(Clone, Debug)]
pub struct Staging {
    pub format: Format,
    pub stages: u16,
    /// How many starts are drawn for a match that is level in wins and mistakes.
    pub extra_starts: u64,
    /// A knockout's seeds, the first one first.
    pub seeding: Vec<u16>,
}

/// With these, a log alone shows the whole bracket.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MatchKeys {
    /// `knockout` or `swiss`.
    pub format: Format,
    /// The stages of the tournament.
    pub stages: u16,
    /// The bots in it.
    pub bots: u16,
    /// The games of a match.
    pub games: u64,
    /// The games that a level match gets beyond those.
    pub extra_games: u64,
    /// Whether this game is one of the extra ones.
    pub extra: bool,
    /// In a Swiss tournament, the bot that sits this stage out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bye: Option<String>,
}

impl MatchKeys {
    /// The games of the whole tournament, if no match is level.
    pub fn least_games(&self) -> u64 {
        let matches = match self.format {
            Format::Knockout => u64::from(self.bots).saturating_sub(1),
            Format::Swiss => u64::from(self.bots / 2) * u64::from(self.stages),
        };
        matches.saturating_mul(self.games)
    }
}
