//! Accuracy against the stones left, in fixed memory.

use serde::Serialize;

/// Counts in bands of equal width. When a position has too many stones for the last, the bands double in width.
#[derive(Clone, Debug, Default)]
pub struct Bands {
    width_bits: u32,
    /// Chances, and mistakes.
    counts: Vec<[u64; 2]>,
}

#[derive(Serialize)]
pub struct Band {
    pub stones_from: u64,
    pub stones_to: u64,
    pub chances: u64,
    pub mistakes: u64,
}

impl Bands {
    const MOST: u64 = 128;

    #[inline]
    pub fn add(&mut self, stones: u64, chances: u64, mistakes: u64) {
        if stones >> self.width_bits >= self.counts.len() as u64 {
            self.widen_to_fit(stones, Bands::MOST);
            self.counts.resize((stones >> self.width_bits) as usize + 1, [0, 0]);
        }
        let counts = &mut self.counts[(stones >> self.width_bits) as usize];
        *counts = [counts[0] + chances, counts[1] + mistakes];
    }

    /// Widens the bands until no more than `bands` of them reach up to `stones`.
    pub fn widen_to_fit(&mut self, stones: u64, bands: u64) {
        while stones >> self.width_bits >= bands {
            let joined = |two: &[[u64; 2]]| [0, 1].map(|kind| two.iter().map(|counts| counts[kind]).sum());
            self.counts = self.counts.chunks(2).map(joined).collect();
            self.width_bits += 1;
        }
    }

    pub fn merge(&mut self, other: &Bands) {
        self.widen_to_fit(other.most_stones(), Bands::MOST);
        other.iter().for_each(|band| self.add(band.stones_from, band.chances, band.mistakes));
    }

    /// The top of the last band.
    pub fn most_stones(&self) -> u64 {
        ((self.counts.len() as u64) << self.width_bits).saturating_sub(1)
    }

    /// The bands that have any chances.
    pub fn iter(&self) -> impl Iterator<Item = Band> + '_ {
        (0u64..).zip(&self.counts).filter(|(_, counts)| counts[0] > 0).map(|(band, &[chances, mistakes])| {
            Band {
                stones_from: band << self.width_bits,
                stones_to: ((band + 1) << self.width_bits) - 1,
                chances,
                mistakes,
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_widen_and_merge_without_losing_counts() {
        let (mut few, mut many) = (Bands::default(), Bands::default());
        [3, 4, 127].into_iter().for_each(|stones| few.add(stones, 1, 1));
        many.add(500, 2, 0);
        few.merge(&many);
        let bands: Vec<_> =
            few.iter().map(|band| (band.stones_from, band.stones_to, band.chances, band.mistakes)).collect();
        assert_eq!(bands, [(0, 3, 1, 1), (4, 7, 1, 1), (124, 127, 1, 1), (500, 503, 2, 0)]);
    }
}
