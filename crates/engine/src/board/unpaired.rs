//! The heaps that have no twin of the same size, kept up to date from move to move.

use std::collections::BTreeSet;

#[derive(Clone, Debug, Default)]
pub(super) struct Unpaired {
    /// The size and number of every heap that is not empty.
    heaps: BTreeSet<(u64, usize)>,
    /// The sizes that occur an odd number of times.
    odd_sizes: BTreeSet<u64>,
}

impl Unpaired {
    pub fn of(heaps: &[u64]) -> Unpaired {
        let mut unpaired = Unpaired::default();
        heaps.iter().enumerate().for_each(|(heap, &size)| unpaired.toggle(heap, size));
        unpaired
    }

    /// Adds the heap at that size, or removes it if it is there.
    pub fn toggle(&mut self, heap: usize, size: u64) {
        fn toggle<T: Ord>(set: &mut BTreeSet<T>, item: T) {
            if !set.remove(&item) {
                set.insert(item);
            }
        }
        if size > 0 {
            toggle(&mut self.heaps, (size, heap));
            toggle(&mut self.odd_sizes, size);
        }
    }

    pub fn largest_below(&self, bound: u64) -> Option<usize> {
        let &size = self.odd_sizes.range(..bound).next_back()?;
        self.heaps.range((size, 0)..).next().map(|&(_, heap)| heap)
    }
}

/// The same answer by scanning, which is faster among few heaps.
pub(super) fn largest_below(heaps: &[u64], mut bound: u64) -> Option<usize> {
    loop {
        bound = heaps.iter().copied().filter(|size| (1..bound).contains(size)).max()?;
        if heaps.iter().filter(|&&size| size == bound).count() % 2 == 1 {
            return heaps.iter().position(|&size| size == bound);
        }
    }
}
