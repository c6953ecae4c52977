//! Proofs: a bot's answers in every position of a space, against the truth.

mod examination;
mod examiner;
mod findings;
mod grid;
mod reachable;
mod result;
mod space;

pub use examination::Examination;
pub use findings::{Counterexample, Pattern};
use grid::Grid;
use nim_engine::Rules;
use nim_engine::limits::{START_HEAPS, START_STONES};
use reachable::Reachable;
pub use result::Proof;
use space::{Extent, Space};

/// Refuses a space that is too large, before any of it is worked out.
pub fn checked_extent(rules: &Rules, heaps: u64, size: u64) -> Result<Extent, String> {
    let extent = Extent { heaps: heaps as usize, size };
    let (count, limit) = match rules.splits() {
        true => (Reachable::most_positions(rules, &extent), Reachable::LIMIT),
        false => ((size as f64 + 1.0).powf(heaps as f64), Grid::LIMIT),
    };
    if count > limit as f64 {
        let about = if count.is_finite() { format!("about {count:.1e}") } else { "over 1e308".into() };
        let amount = if rules.splits() {
            format!("up to {about}")
        } else {
            format!("{}^{heaps}, or {about},", u128::from(size) + 1)
        };
        return Err(format!(
            "this space has {amount} positions, past the limit of {limit}: lower --heaps or --size"
        ));
    }
    if heaps > START_HEAPS as u64 || size.saturating_mul(heaps) > START_STONES {
        return Err(format!(
            "these positions are past the limit of {START_HEAPS} heaps and {START_STONES} stones"
        ));
    }
    if !(1..=size).any(|size| rules.move_count(size) > 0) {
        return Err("no position in this space has a move: raise --size".into());
    }
    Ok(extent)
}

pub fn solve(rules: &Rules, extent: &Extent) -> Box<dyn Space> {
    if rules.splits() {
        Box::new(Reachable::solve(rules, extent))
    } else {
        Box::new(Grid::solve(rules, extent))
    }
}
