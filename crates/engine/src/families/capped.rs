//! Nim, and Nim with a cap on the take.

use std::fmt;

use super::{Family, Lazy};
use crate::Move;
use crate::moves::Cause;

/// Nim has no cap.
pub(crate) struct Capped(pub Option<u64>);

impl Capped {
    pub(super) fn parse(cap: &str) -> Result<Capped, String> {
        match cap.parse() {
            Ok(cap @ 1..) => Ok(Capped(Some(cap))),
            _ => Err("write the largest take, 1 or more, as in `take:3`".into()),
        }
    }

    fn most(&self) -> u64 {
        self.0.unwrap_or(u64::MAX)
    }
}

impl fmt::Display for Capped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(cap) => write!(f, "take:{cap}"),
            None => f.write_str("nim"),
        }
    }
}

impl Family for Capped {
    fn title(&self) -> String {
        self.0.map_or("Nim".into(), |_| self.to_string())
    }

    fn uses_every_stone(&self) -> bool {
        true
    }

    fn description(&self) -> String {
        match self.0 {
            Some(1) => "takes one stone from one heap".into(),
            Some(cap) => format!("takes 1 to {cap} stones from one heap"),
            None => "takes any number of stones from one heap".into(),
        }
    }

    fn move_count(&self, heaps: &[u64], heap: usize) -> u64 {
        heaps[heap].min(self.most())
    }

    fn nth_move(&self, _: &[u64], heap: usize, index: u64) -> Move {
        Move::new(heap, index + 1)
    }

    fn check(&self, _: &[u64], chosen: Move) -> Result<(), Cause> {
        if chosen.take() <= self.most() { Ok(()) } else { Err(Cause::Amount { take: chosen.take() }) }
    }

    fn takes(&self) -> Lazy<'_, u64> {
        Box::new(1..=self.most())
    }

    fn cap(&self) -> Option<u64> {
        Some(self.most())
    }

    fn follows_misere_nim(&self) -> bool {
        true
    }
}
