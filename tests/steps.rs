//! What the test bot can be told to do. It runs on every system, which a shell script does not.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Step {
    /// Plays the first legal move of Nim, and ends the line with this.
    Legal(String),
    Print(Vec<u8>),
    Complain(Vec<u8>),
    /// Milliseconds.
    Sleep(u64),
    Exit(i32),
    CloseOutput,
    /// Prints without end, and without a line break.
    Flood,
    /// Adds a line break to this file.
    Mark(String),
    /// Locks this file for as long as it lives.
    Hold(String),
    /// Starts a child that takes these steps, and does not wait for it.
    Spawn(Vec<Step>),
    /// Takes the first steps if this file exists, and otherwise the second.
    IfMarked(String, Vec<Step>, Vec<Step>),
    /// Takes the first steps if the request begins like this, and otherwise the second.
    IfAsked(String, Vec<Step>, Vec<Step>),
}
