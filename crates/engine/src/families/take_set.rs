//! The legal takes from one heap, at a bit each.

#[derive(Default)]
pub(crate) struct TakeSet {
    /// Take `n` is bit `n - 1`.
    words: Vec<u64>,
    /// For each word, how many takes it and the words before it have.
    totals: Vec<u32>,
}

impl TakeSet {
    /// `truths` has a 1 or a 0 for each further take. Only the last call may bring other than a multiple of 64.
    pub fn extend(&mut self, truths: &[i64]) {
        for some in truths.chunks(64) {
            let word = some.iter().rev().fold(0, |word, &truth| word << 1 | truth as u64);
            self.totals.push(self.len() as u32 + word.count_ones());
            self.words.push(word);
        }
    }

    pub fn len(&self) -> u64 {
        self.totals.last().map_or(0, |&total| total.into())
    }

    pub fn contains(&self, take: u64) -> bool {
        let bit = take.wrapping_sub(1);
        let word = usize::try_from(bit / 64).ok().and_then(|place| self.words.get(place));
        word.is_some_and(|word| word >> (bit % 64) & 1 == 1)
    }

    /// `index` is below the length.
    pub fn nth(&self, index: u64) -> u64 {
        let place = self.totals.partition_point(|&total| u64::from(total) <= index);
        let mut word = self.words[place];
        let before = self.totals[place] - word.count_ones();
        for _ in u64::from(before)..index {
            word &= word - 1;
        }
        64 * place as u64 + u64::from(word.trailing_zeros()) + 1
    }

    /// Visits the takes in order.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(usize)) {
        for (place, &word) in self.words.iter().enumerate() {
            let mut rest = word;
            while rest != 0 {
                visit(64 * place + rest.trailing_zeros() as usize + 1);
                rest &= rest - 1;
            }
        }
    }
}
