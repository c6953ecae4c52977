//! Every position of K heaps of 0..=S, under rules that never split, at one bit each for each play.

use nim_engine::{Move, Outcome, Play, Rules};

use super::space::{Extent, Space};

pub struct Grid {
    heaps: usize,
    size: u64,
    len: u64,
    /// For normal and for misère play, by lexicographic index: whether the mover wins.
    mover_wins: [Vec<u64>; 2],
}

impl Grid {
    pub const LIMIT: u64 = 1_000_000_000;

    pub fn solve(rules: &Rules, extent: &Extent) -> Grid {
        let mover_wins = std::thread::scope(|scope| {
            let misere = scope.spawn(|| sieve(rules, extent, Play::Misere));
            [sieve(rules, extent, Play::Normal), misere.join().expect("the sieve does not panic")]
        });
        Grid { heaps: extent.heaps, size: extent.size, len: extent.grid_len(), mover_wins }
    }

    /// Fills `heaps` from the right, which gives the lexicographically first way to hold `stones`.
    fn pack(&self, heaps: &mut [u64], mut stones: u64) {
        for heap in heaps.iter_mut().rev() {
            *heap = stones.min(self.size);
            stones -= *heap;
        }
    }
}

/// Every move lowers the index. So a position that nothing has marked when its turn comes is P, and it
/// marks all that can move to it as N. P positions are rare where moves are many, so the work is linear.
fn sieve(rules: &Rules, extent: &Extent, play: Play) -> Vec<u64> {
    let mut mover_wins = vec![0u64; extent.grid_len().div_ceil(64) as usize];
    for index in 0..extent.grid_len() {
        if mover_wins[(index / 64) as usize] >> (index % 64) & 1 == 1 {
            continue;
        }
        let mut mark = |index: u64| mover_wins[(index / 64) as usize] |= 1 << (index % 64);
        let heaps = extent.grid_position(index);
        if play.final_outcome() == Outcome::N && !rules.has_move(&heaps) {
            mark(index);
            continue;
        }
        let mut stride = 1;
        for &size in heaps.iter().rev() {
            let takes = rules.takes().take_while(|take| *take <= extent.size - size);
            let legal = takes.filter(|&take| rules.check(&[size + take], Move::new(0, take)).is_ok());
            legal.for_each(|take| mark(index + take * stride));
            stride *= extent.size + 1;
        }
    }
    mover_wins
}

impl Space for Grid {
    fn len(&self) -> u64 {
        self.len
    }

    fn advance(&self, place: u64, heaps: &mut Vec<u64>) {
        if place == 0 {
            *heaps = vec![0; self.heaps];
            return;
        }
        // Move one stone to the last heap that has room and stones after it, or else start on one stone more.
        let mut later_stones = 0;
        for heap in (0..self.heaps).rev() {
            if later_stones > 0 && heaps[heap] < self.size {
                heaps[heap] += 1;
                return self.pack(&mut heaps[heap + 1..], later_stones - 1);
            }
            later_stones += heaps[heap];
        }
        self.pack(heaps, later_stones + 1);
    }

    #[inline]
    fn outcome(&self, heaps: &[u64], play: Play) -> Outcome {
        let index = heaps.iter().fold(0, |index, size| index * (self.size + 1) + size);
        Outcome::of(
            self.mover_wins[usize::from(play == Play::Misere)][(index / 64) as usize] >> (index % 64) & 1
                == 1,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grid_is_walked_by_stones_and_then_lexicographically() {
        let extent = Extent { heaps: 4, size: 3 };
        let mut expected: Vec<_> = (0..256).map(|index| extent.grid_position(index)).collect();
        expected.sort_by_key(|heaps| heaps.iter().sum::<u64>());
        let (grid, mut heaps) = (Grid::solve(&Rules::default(), &extent), Vec::new());
        for (place, expected) in (0..).zip(expected) {
            grid.advance(place, &mut heaps);
            assert_eq!(heaps, expected);
        }
    }
}
