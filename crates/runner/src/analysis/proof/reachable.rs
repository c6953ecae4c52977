//! Every position that can be reached from K heaps of 0..=S, under rules that split.

use nim_engine::{Move, Outcome, Play, Rules};
use rustc_hash::FxHashMap;

use super::space::{Extent, Space};

/// The heaps in the order that a bot would see them.
type Packed = Box<[u16]>;

pub struct Reachable {
    positions: Vec<Packed>,
    /// For normal and for misère play.
    mover_wins: FxHashMap<Packed, [bool; 2]>,
}

fn pack(heaps: &[u64]) -> Packed {
    heaps.iter().map(|&size| size as u16).collect()
}

impl Reachable {
    pub const LIMIT: u64 = 3_000_000;

    /// An upper bound, found without listing any position.
    ///
    /// It counts lists of heaps by the stones that they use up: each heap its size, an emptied new heap at
    /// least one, and each split the smallest take that may split.
    pub fn most_positions(rules: &Rules, extent: &Extent) -> f64 {
        let stones = extent.size.saturating_mul(extent.heaps as u64);
        if stones > 2_000 || extent.size == 0 {
            return if extent.size == 0 { 1.0 } else { f64::INFINITY };
        }
        let allows = |size, option| rules.check(&[size], option).is_ok();
        let split_cost = rules.takes().find(|&take| allows(take + 3, Move::split(0, take, 1))).unwrap_or(0);
        let can_empty = rules.takes().any(|take| allows(take, Move::new(0, take)));
        // Given the number of lists for each cost, the numbers for lists with one more heap.
        let extend = |lists: &[f64], costs: &mut dyn Iterator<Item = u64>| {
            let mut longer = vec![0.0; lists.len()];
            for cost in costs {
                longer
                    .iter_mut()
                    .skip(cost as usize)
                    .zip(lists)
                    .for_each(|(longer, shorter)| *longer += shorter);
            }
            longer
        };
        let mut lists = vec![0.0; stones as usize + 1];
        lists[0] = 1.0;
        for _ in 0..extent.heaps {
            lists = extend(&lists, &mut (0..=extent.size));
        }
        // Any number of new heaps may follow, so each cost builds on the cheaper ones.
        let new_heap_costs: Vec<u64> =
            (1..=extent.size).chain(can_empty.then_some(1)).map(|size| size + split_cost).collect();
        for cost in 0..lists.len() {
            let shorter = new_heap_costs.iter().filter_map(|&last| cost.checked_sub(last as usize));
            lists[cost] += shorter.map(|rest| lists[rest]).sum::<f64>();
        }
        lists.iter().sum()
    }

    pub fn solve(rules: &Rules, extent: &Extent) -> Reachable {
        let mut space = Reachable { positions: Vec::new(), mover_wins: FxHashMap::default() };
        for index in 0..extent.grid_len() {
            space.visit(rules, &extent.grid_position(index));
        }
        let stones = |heaps: &Packed| heaps.iter().sum::<u16>();
        space.positions.sort_unstable_by(|a, b| stones(a).cmp(&stones(b)).then_with(|| a.cmp(b)));
        space
    }

    fn visit(&mut self, rules: &Rules, heaps: &[u64]) -> [bool; 2] {
        let packed = pack(heaps);
        if let Some(&known) = self.mover_wins.get(&packed) {
            return known;
        }
        let mut wins = [false, !rules.has_move(heaps)];
        for option in rules.moves(heaps) {
            let mut after = heaps.to_vec();
            option.apply_to(&mut after);
            let opponent_wins = self.visit(rules, &after);
            wins = [wins[0] || !opponent_wins[0], wins[1] || !opponent_wins[1]];
        }
        self.positions.push(packed.clone());
        self.mover_wins.insert(packed, wins);
        wins
    }
}

impl Space for Reachable {
    fn len(&self) -> u64 {
        self.positions.len() as u64
    }

    fn advance(&self, place: u64, heaps: &mut Vec<u64>) {
        heaps.clear();
        heaps.extend(self.positions[place as usize].iter().map(|&size| u64::from(size)));
    }

    fn outcome(&self, heaps: &[u64], play: Play) -> Outcome {
        Outcome::of(self.mover_wins[&pack(heaps)][usize::from(play == Play::Misere)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bound_is_never_below_the_true_count() {
        for rules in ["kayles", "dawson", "grundy", "octal:4.3", "octal:0.6", "octal:0.04"] {
            for (heaps, size) in [(1, 9), (2, 4), (3, 2)] {
                let (rules, extent) = (rules.parse().unwrap(), Extent { heaps, size });
                let (bound, count) =
                    (Reachable::most_positions(&rules, &extent), Reachable::solve(&rules, &extent).len());
                assert!(bound >= count as f64, "{rules} {heaps} {size}: {bound} < {count}");
            }
        }
    }
}
