//! Counts distinct games in fixed memory, by Wegman's adaptive sampling.

use rustc_hash::FxHashSet;

/// The count is exact up to this, and good to about 1% after.
const KEPT: usize = 28_000;

/// Keeps the fingerprints that begin with `zeros` zero bits, and asks for one more whenever it is full.
#[derive(Default)]
pub struct Distinct {
    zeros: u32,
    kept: FxHashSet<u64>,
}

impl Distinct {
    #[inline]
    pub fn insert(&mut self, fingerprint: u64) {
        if fingerprint.leading_zeros() >= self.zeros && self.kept.insert(fingerprint) {
            while self.kept.len() > KEPT {
                self.zeros += 1;
                self.kept.retain(|fingerprint| fingerprint.leading_zeros() >= self.zeros);
            }
        }
    }

    pub fn estimate(&self) -> u64 {
        (self.kept.len() as u64).saturating_mul(1 << self.zeros)
    }
}

#[cfg(test)]
mod tests {
    use nim_strategy::Rng;

    use super::*;

    #[test]
    fn the_count_is_exact_while_small_and_does_not_drift_when_large() {
        // Of 2^bits times as many games, these are the ones that could be kept. The rest would change nothing.
        for (drawn, bits, tolerance) in
            [(20_000u64, 0, 0.0), (200_000, 0, 0.025), (200_000, 15, 0.025), (200_000, 25, 0.025)]
        {
            let mut distinct = Distinct::default();
            for _twice in 0..2 {
                let mut rng = Rng::from_key([5, 0, 0, 0]);
                (0..drawn).for_each(|_| distinct.insert(rng.below(u64::MAX) >> bits));
            }
            let ratio = distinct.estimate() as f64 / (drawn << bits) as f64;
            assert!((ratio - 1.0).abs() <= tolerance, "{ratio} at {drawn} << {bits}");
        }
    }
}
