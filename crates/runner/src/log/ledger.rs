//! Counts logged games as a run would have: each game once, and never two variants together.

use anyhow::{Result, bail};
use roaring::RoaringTreemap;

use super::read::Damage;
use super::{Catalog, Entry};
use crate::stats::{Summary, Tally};
use crate::text::counted;

pub struct Ledger<'a> {
    catalog: &'a Catalog,
    tally: Tally,
    variant: Option<u32>,
    /// By run.
    seen: Vec<Seen>,
    duplicates: u64,
    first_duplicate: String,
}

/// Game numbers, at about a bit each. Logs are mostly in order, so the latest stretch is kept as a range.
#[derive(Default)]
struct Seen {
    earlier: RoaringTreemap,
    latest: Option<(u64, u64)>,
}

impl Seen {
    /// Says whether the game is new.
    #[inline]
    fn insert(&mut self, game: u64) -> bool {
        match &mut self.latest {
            Some((_, last)) if game.checked_sub(1) == Some(*last) => *last = game,
            Some((first, last)) if (*first..=*last).contains(&game) => return false,
            Some((first, _)) if game < *first => return self.earlier.insert(game),
            latest => {
                if let Some((first, last)) = latest.replace((game, game)) {
                    self.earlier.insert_range(first..=last);
                }
            }
        }
        true
    }
}

impl<'a> Ledger<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        Ledger {
            catalog,
            tally: Tally::default(),
            variant: None,
            seen: Vec::new(),
            duplicates: 0,
            first_duplicate: String::new(),
        }
    }

    /// Says whether the game counts, which it does not when it was given before.
    #[inline]
    pub fn add(&mut self, entry: &Entry<'_>) -> Result<bool> {
        let variant = *self.variant.get_or_insert(entry.variant);
        if variant != entry.variant {
            let variants = self.catalog.variants.items();
            let ((rules, play), (first_rules, first_play)) =
                (&variants[entry.variant as usize], &variants[variant as usize]);
            bail!(
                "{}: this game is {play} {rules}, but earlier ones are {first_play} {first_rules}, and results under \
                 different rules are never pooled: pick one, as with `--rules {rules} --play {play}`",
                entry.place()
            );
        }
        let run = entry.graded.run as usize;
        if run >= self.seen.len() {
            self.seen.resize_with(run + 1, Seen::default);
        }
        let is_new = self.seen[run].insert(entry.graded.game);
        if is_new {
            self.tally.add(entry.graded);
        } else {
            if self.duplicates == 0 {
                self.first_duplicate = format!("game {} at {}", entry.graded.game, entry.place());
            }
            self.duplicates += 1;
        }
        Ok(is_new)
    }

    pub fn close(self, damage: &Damage) -> Summary {
        damage.print();
        if self.duplicates > 0 {
            let (duplicates, first) = (counted(self.duplicates, "duplicate line"), &self.first_duplicate);
            tracing::warn!("{duplicates} not counted: the same game was given twice, first {first}");
        }
        let variant = self.variant.map(|variant| self.catalog.variants.items().swap_remove(variant as usize));
        let variant = variant.as_ref().map(|(rules, play)| (rules, *play));
        let summary =
            Summary::new(self.tally, &self.catalog.bots.items(), &self.catalog.runs.items(), variant);
        Summary { bad_lines: damage.lines, duplicates: self.duplicates, ..summary }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seen_agrees_with_a_plain_set_in_any_order() {
        let mut rng = nim_strategy::Rng::from_key([1, 0, 0, 0]);
        let (mut seen, mut plain) = (Seen::default(), std::collections::HashSet::new());
        for _ in 0..400 {
            let first = [0, u64::MAX - 1_000][rng.below(50) as usize / 49] + rng.below(990);
            for game in first..=first + rng.below(10) {
                assert_eq!(seen.insert(game), plain.insert(game), "{game}");
            }
        }
    }
}
