//! The positions that a proof covers, and their outcomes by backward induction on the rules alone.
//!
//! Nothing here knows a nim-sum. That is what keeps a proof of `perfect` from being circular.

use nim_engine::limits::{START_HEAPS, START_STONES};
use nim_engine::{Outcome, Play, Rules};

use super::grid::Grid;
use super::reachable::Reachable;

/// Positions in order of stones, and then lexicographically. Every move from one leads to another.
pub trait Space: Sync {
    fn len(&self) -> u64;

    /// Makes `heaps` the position at `place`. Unless that is 0, it holds the position before.
    fn advance(&self, place: u64, heaps: &mut Vec<u64>);

    fn outcome(&self, heaps: &[u64], play: Play) -> Outcome;
}

/// A space that has been found small enough, and not yet been worked out.
pub struct Extent {
    pub heaps: usize,
    pub size: u64,
}

impl Extent {
    pub fn new(rules: &Rules, heaps: u64, size: u64) -> Result<Extent, String> {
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

    pub fn solve(&self, rules: &Rules) -> Box<dyn Space> {
        if rules.splits() {
            Box::new(Reachable::solve(rules, self))
        } else {
            Box::new(Grid::solve(rules, self))
        }
    }

    pub(super) fn grid_len(&self) -> u64 {
        (self.size + 1).pow(self.heaps as u32)
    }

    /// Position number `index` of the plain grid, in lexicographic order.
    pub(super) fn grid_position(&self, index: u64) -> Vec<u64> {
        (0..self.heaps as u32)
            .rev()
            .map(|later| index / (self.size + 1).pow(later) % (self.size + 1))
            .collect()
    }

    /// Starts spread over the grid, the largest among them, for a learner to train on.
    pub fn sample(&self) -> Vec<Vec<u64>> {
        // An odd step reaches every value of the last heap when the sizes are a power of two.
        let step = (self.grid_len() / 4_096) as usize | 1;
        (0..self.grid_len()).rev().step_by(step).map(|index| self.grid_position(index)).collect()
    }
}
