//! A segment tree over blocks of heaps, so that a move costs the same among 10,000 heaps as among 100.

use std::ops::Range;

use crate::Oracle;

const BLOCK: usize = 8;

/// Up to this many heaps, a plain scan beats keeping a tree.
const SCANNED: usize = 32;

/// What strategies ask about a group of heaps. The limits on a start keep every field within 32 bits.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Summary {
    pub moves: u32,
    pub largest_with_move: u32,
    /// 0 where there is no move, since a move may take nothing.
    pub take_plus_one: u32,
    pub value_bits: u32,
}

impl Summary {
    #[inline(always)]
    pub fn of(oracle: &Oracle, size: u64) -> Summary {
        let moves = oracle.rules().move_count(size) as u32;
        Summary {
            moves,
            largest_with_move: if moves > 0 { size as u32 } else { 0 },
            take_plus_one: oracle.rules().largest_take(&[size], 0).map_or(0, |most| most.take() as u32 + 1),
            value_bits: oracle.value(size) as u32,
        }
    }

    #[inline(always)]
    fn of_all(oracle: &Oracle, heaps: &[u64]) -> Summary {
        heaps.iter().fold(Summary::default(), |all, &size| all.join(Summary::of(oracle, size)))
    }

    #[inline]
    fn join(self, other: Summary) -> Summary {
        Summary {
            moves: self.moves + other.moves,
            largest_with_move: self.largest_with_move.max(other.largest_with_move),
            take_plus_one: self.take_plus_one.max(other.take_plus_one),
            value_bits: self.value_bits | other.value_bits,
        }
    }
}

/// Node 1 is the root, node `n` has children `2n` and `2n + 1`, and the second half are the blocks.
/// It is empty while the heaps are few, and then they all count as one block.
#[derive(Clone, Debug, Default)]
pub(super) struct Index {
    nodes: Vec<Summary>,
}

impl Index {
    #[inline]
    pub fn rebuild(&mut self, oracle: &Oracle, heaps: &[u64]) {
        self.nodes.clear();
        if heaps.len() > SCANNED && oracle.rules().has_independent_heaps() {
            self.build(oracle, heaps);
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    fn build(&mut self, oracle: &Oracle, heaps: &[u64]) {
        let blocks = heaps.len().div_ceil(BLOCK).next_power_of_two();
        self.nodes.resize(2 * blocks, Summary::default());
        for (node, block) in self.nodes[blocks..].iter_mut().zip(heaps.chunks(BLOCK)) {
            *node = Summary::of_all(oracle, block);
        }
        (1..blocks).rev().for_each(|node| self.rejoin(node));
    }

    /// Takes in the last of `heaps`, which a split has just added.
    pub fn grow(&mut self, oracle: &Oracle, heaps: &[u64]) {
        if heaps.len() > self.blocks() * BLOCK {
            self.rebuild(oracle, heaps);
        } else {
            self.update(oracle, heaps, heaps.len() - 1);
        }
    }

    #[inline]
    pub fn update(&mut self, oracle: &Oracle, heaps: &[u64], changed: usize) {
        if !self.nodes.is_empty() {
            self.update_path(oracle, heaps, changed);
        }
    }

    fn update_path(&mut self, oracle: &Oracle, heaps: &[u64], changed: usize) {
        let mut node = self.blocks() + changed / BLOCK;
        self.nodes[node] = Summary::of_all(oracle, &heaps[self.heaps_of(node, heaps.len())]);
        while node > 1 {
            node /= 2;
            self.rejoin(node);
        }
    }

    #[inline(always)]
    pub fn total(&self, oracle: &Oracle, heaps: &[u64]) -> Summary {
        self.nodes.get(1).copied().unwrap_or_else(|| Summary::of_all(oracle, heaps))
    }

    /// The heaps among which move `index` lies, and its number among their moves.
    #[inline]
    pub fn block_of_move(&self, heaps: usize, mut index: u64) -> (Range<usize>, u64) {
        let block = self.first_block(heaps, |left| {
            let is_within = index < u64::from(left.moves);
            index -= if is_within { 0 } else { u64::from(left.moves) };
            is_within
        });
        (block, index)
    }

    /// Descends to a block, going left wherever `go_left` accepts the left child.
    #[inline]
    pub fn first_block(&self, heaps: usize, mut go_left: impl FnMut(Summary) -> bool) -> Range<usize> {
        if self.nodes.is_empty() {
            return 0..heaps;
        }
        let mut node = 1;
        while node < self.blocks() {
            node = 2 * node + usize::from(!go_left(self.nodes[2 * node]));
        }
        self.heaps_of(node, heaps)
    }

    fn blocks(&self) -> usize {
        self.nodes.len() / 2
    }

    fn heaps_of(&self, leaf: usize, heaps: usize) -> Range<usize> {
        let first = (leaf - self.blocks()) * BLOCK;
        first.min(heaps)..(first + BLOCK).min(heaps)
    }

    fn rejoin(&mut self, node: usize) {
        self.nodes[node] = self.nodes[2 * node].join(self.nodes[2 * node + 1]);
    }
}
