//! The positions that a proof covers, and their outcomes by backward induction on the rules alone.
//!
//! Nothing here knows a nim-sum. That is what keeps a proof of `perfect` from being circular.

use nim_engine::{Outcome, Play};

/// Positions in order of stones, and then lexicographically. Every move from one leads to another.
pub trait Space: Sync {
    fn len(&self) -> u64;

    /// Makes `heaps` the position at `place`. Unless that is 0, it holds the position before.
    fn advance(&self, place: u64, heaps: &mut Vec<u64>);

    fn outcome(&self, heaps: &[u64], play: Play) -> Outcome;
}

/// So many heaps, each of 0 to `size` stones.
pub struct Extent {
    pub heaps: usize,
    pub size: u64,
}

impl Extent {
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
