//! How the bots' wins vary from one start to the next.
//!
//! Every pairing plays the same starts, so a start that suits a bot lifts it against all opponents at once.
//! The independent unit is therefore a cluster: all the games of one start in one round.
//!
//! A line does not name its cluster, but the schedule shows it. A cluster is a stretch of pair numbers with one
//! for each pairing, so its length is the step between the pairs of any one pairing. Results are kept by pair
//! number until that is known, which makes the order of the lines irrelevant.

use rustc_hash::FxHashMap;

use super::matrix::Matrix;
use crate::schedule::gcd;

/// The variation is measured on this many pairs at the start of each run, which take 2 MB.
const SAMPLED_PAIRS: u64 = 1 << 22;

const PAGE_PAIRS: u32 = 512;

/// So many clusters at a time go into one matrix product.
const BLOCK_CLUSTERS: usize = 256;

/// Four bits for each pair: its games, and above them the lower bot's wins.
type Page = [u8; PAGE_PAIRS as usize / 2];

#[derive(Default)]
pub struct Clusters {
    /// By run and page number.
    pages: FxHashMap<(u32, u32), Box<Page>>,
    /// By run and pairing.
    tracks: FxHashMap<(u32, [u16; 2]), Track>,
}

/// The sampled pairs of one pairing in one run.
#[derive(Clone, Copy, Default)]
struct Track {
    latest: u32,
    /// The greatest common divisor of the distances between them, or 0 while there is one pair.
    step: u32,
    pairs: u32,
    games: u32,
    wins: u32,
}

/// The covariance of the bots' wins, and what it rests on.
pub struct Scatter {
    pub covariance: Matrix,
    pub clusters: u64,
    pub games: u64,
}

/// One pairing as [`Clusters::scatter`] sees it.
#[derive(Clone, Copy)]
struct Expectation {
    places: [usize; 2],
    score: f64,
    /// Bessel's correction, since `score` was estimated from these games.
    correction: f64,
}

impl Clusters {
    /// Adds one or both games of a pair. `wins` are those of `bots[0]`.
    #[inline]
    pub fn add(&mut self, run: u32, pair: u64, bots: [u16; 2], games: u8, wins: u8) {
        if pair >= SAMPLED_PAIRS {
            return;
        }
        let pair = pair as u32;
        let page = self.pages.entry((run, pair / PAGE_PAIRS)).or_insert_with(|| Box::new([0; _]));
        let cell = &mut page[(pair % PAGE_PAIRS / 2) as usize];
        *cell = cell.wrapping_add((games | wins << 2) << (4 * (pair % 2)));

        let track = self.tracks.entry((run, bots)).or_insert(Track { latest: pair, ..Track::default() });
        let distance = pair.abs_diff(std::mem::replace(&mut track.latest, pair));
        if distance != track.step {
            track.step = gcd(distance.into(), track.step.into()) as u32;
        }
        track.pairs += 1;
        track.games += u32::from(games);
        track.wins += u32::from(wins);
    }

    /// `places` gives each bot's row of the matrix, of which there are `size`, and `chance` the fitted chance
    /// that one row beats another. There is no answer for games that are not numbered as a schedule would.
    pub fn scatter(
        &self,
        places: &[usize],
        size: usize,
        chance: impl Fn([usize; 2]) -> f64,
    ) -> Option<Scatter> {
        let mut steps = FxHashMap::<u32, u32>::default();
        let mut totals = FxHashMap::<[u16; 2], [f64; 3]>::default();
        for (&(run, bots), track) in &self.tracks {
            let step = steps.entry(run).or_default();
            let total = totals.entry(bots).or_default();
            *step = gcd(track.step.into(), (*step).into()) as u32;
            total
                .iter_mut()
                .zip([track.pairs, track.games, track.wins])
                .for_each(|(sum, more)| *sum += f64::from(more));
        }
        // A run in which no pairing met twice is one cluster.
        let step_of = |run: u32| Some(steps[&run]).filter(|&step| step > 0).unwrap_or(u32::MAX);

        // By run and place within a cluster.
        let mut expectations = FxHashMap::default();
        for (&(run, bots), track) in &self.tracks {
            let [pairs, games, wins] = totals[&bots];
            let places = bots.map(|bot| places[usize::from(bot)]);
            let expectation = match pairs > 1.0 {
                true => {
                    Expectation { places, score: wins / games, correction: (pairs / (pairs - 1.0)).sqrt() }
                }
                false => Expectation { places, score: chance(places), correction: 1.0 },
            };
            if expectations.insert((run, track.latest % step_of(run)), expectation).is_some() {
                return None;
            }
        }

        let mut pages: Vec<_> = self.pages.iter().collect();
        pages.sort_unstable_by_key(|&(key, _)| key);
        let mut scatter = Scatter { covariance: Matrix::zeros(size, size), clusters: 0, games: 0 };
        // A column for each cluster: every bot's wins there, less those expected.
        let mut block = Matrix::zeros(size, BLOCK_CLUSTERS);
        let mut current = None;
        for (&(run, page_number), page) in pages {
            let step = step_of(run);
            let cells = page.iter().flat_map(|byte| [byte & 15, byte >> 4]);
            for (pair, cell) in (page_number * PAGE_PAIRS..).zip(cells).filter(|&(_, cell)| cell != 0) {
                if current.replace((run, pair / step)) != current {
                    if scatter.clusters > 0 && scatter.clusters.is_multiple_of(BLOCK_CLUSTERS as u64) {
                        scatter.absorb(&block);
                        block = Matrix::zeros(size, BLOCK_CLUSTERS);
                    }
                    scatter.clusters += 1;
                }
                let Expectation { places: [a, b], score, correction } =
                    *expectations.get(&(run, pair % step))?;
                let surplus = correction * (f64::from(cell >> 2) - f64::from(cell & 3) * score);
                let column = (scatter.clusters - 1) as usize % BLOCK_CLUSTERS;
                block[(a, column)] += surplus;
                block[(b, column)] -= surplus;
                scatter.games += u64::from(cell & 3);
            }
        }
        scatter.absorb(&block);
        Some(scatter)
    }
}

impl Scatter {
    fn absorb(&mut self, block: &Matrix) {
        self.covariance.add_product(1.0, block, &block.transposed());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAIRINGS: [[u16; 2]; 3] = [[0, 1], [0, 2], [1, 2]];

    /// Bot 0 wins both its pairs from even starts and loses both from odd ones. The others split.
    fn alternating(pairs: impl Iterator<Item = u64>) -> Clusters {
        let mut clusters = Clusters::default();
        for pair in pairs {
            let wins = if pair % 3 == 2 { 1 } else { 2 * u8::from(pair / 3 % 2 == 0) };
            clusters.add(0, pair, PAIRINGS[(pair % 3) as usize], 2, wins);
        }
        clusters
    }

    #[test]
    fn clusters_are_found_from_the_numbering_in_any_order() {
        for stride in [1, 7, 1_799] {
            let clusters = alternating((0..1_800).map(|index| index * stride % 1_800));
            let scatter = clusters.scatter(&[0, 1, 2], 3, |_| 0.5).unwrap();
            assert_eq!((scatter.clusters, scatter.games), (600, 3_600));
            // Bot 0 misses its mean by 2 wins at each start, and each of the others by 1.
            let variances = [0, 1, 2].map(|bot| (scatter.covariance[(bot, bot)] * 599.0 / 600.0).round());
            assert_eq!(variances, [2_400.0, 600.0, 600.0]);
        }
    }

    #[test]
    fn games_that_follow_no_schedule_have_no_clusters() {
        let mut clusters = alternating(0..30);
        clusters.add(0, 31, PAIRINGS[0], 2, 1);
        assert!(clusters.scatter(&[0, 1, 2], 3, |_| 0.5).is_none());
    }
}
