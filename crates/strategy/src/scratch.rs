//! A position for strategies that search or learn. It knows the rules and has no oracle to consult.

use nim_engine::{Move, Rules};

use crate::Rng;

#[derive(Clone)]
pub(crate) struct Scratch<'a> {
    rules: &'a Rules,
    heaps: Vec<u64>,
    move_count: u64,
}

impl<'a> Scratch<'a> {
    pub fn new(rules: &'a Rules, heaps: &[u64]) -> Scratch<'a> {
        let move_count = heaps.iter().map(|&size| rules.move_count(size)).sum();
        Scratch { rules, heaps: heaps.to_vec(), move_count }
    }

    #[inline]
    pub fn copy_from(&mut self, other: &Scratch<'a>) {
        self.heaps.clone_from(&other.heaps);
        self.move_count = other.move_count;
    }

    #[inline]
    pub fn heaps(&self) -> &[u64] {
        &self.heaps
    }

    #[inline]
    pub fn move_count(&self) -> u64 {
        self.move_count
    }

    /// `index` is below the move count.
    #[inline]
    pub fn nth_move(&self, index: u64) -> Move {
        self.rules.nth_move(&self.heaps, index).expect("the index is below the move count")
    }

    #[inline]
    pub fn random_move(&self, rng: &mut Rng) -> Move {
        self.nth_move(rng.below(self.move_count))
    }

    /// `chosen` is legal.
    #[inline]
    pub fn apply(&mut self, chosen: Move) {
        let size = self.heaps[chosen.heap()];
        let (stays, new) = chosen.parts(size);
        self.heaps[chosen.heap()] = stays;
        self.move_count = self.move_count - self.rules.move_count(size) + self.rules.move_count(stays);
        if new > 0 {
            self.heaps.push(new);
            self.move_count += self.rules.move_count(new);
        }
    }
}

/// A position's identity in a table, whatever the order of its heaps and ignoring the empty ones.
///
/// It is a sum of scrambled sizes, so a move updates it in constant time.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Key(pub u64);

impl Key {
    pub fn of(heaps: &[u64]) -> Key {
        Key(heaps.iter().fold(0, |key, &size| key.wrapping_add(scramble(size))))
    }

    #[inline]
    pub fn after(self, heaps: &[u64], chosen: Move) -> Key {
        let size = heaps[chosen.heap()];
        let (stays, new) = chosen.parts(size);
        Key(self.0.wrapping_sub(scramble(size)).wrapping_add(scramble(stays)).wrapping_add(scramble(new)))
    }
}

/// Maps 0 to 0, which is what drops empty heaps from a key.
#[inline]
fn scramble(size: u64) -> u64 {
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    let fold = |word: u64| (word ^ word >> 29).wrapping_mul(GOLDEN);
    fold(fold(size.wrapping_mul(GOLDEN)))
}
