//! Lists of numbers, end to end in one vector.

pub(super) struct Lists {
    pub items: Vec<u32>,
    /// Where each list begins, and where the last ends.
    bounds: Vec<usize>,
}

impl Lists {
    pub fn new() -> Lists {
        Lists { items: Vec::new(), bounds: vec![0] }
    }

    #[inline]
    pub fn get(&self, list: u32) -> &[u32] {
        &self.items[self.bounds[list as usize]..self.bounds[list as usize + 1]]
    }

    #[inline]
    pub fn widened(&self, list: u32) -> impl Iterator<Item = u64> + '_ {
        self.get(list).iter().copied().map(u64::from)
    }

    /// Makes a list of the items that are in none yet.
    pub fn end_list(&mut self) {
        self.bounds.push(self.items.len());
    }
}
