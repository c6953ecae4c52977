//! Rules of one's own: a take is legal when an expression in `size` and `take` holds.

mod evaluate;
mod grouping;
mod parser;
mod tree;

use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use evaluate::{Failure, truths};
use grouping::Grouping;
use parser::{marked, parse};
use tree::Node;

use super::{Family, Lazy, TakeSet};
use crate::Move;
use crate::limits::{EXPRESSION_CHARACTERS, EXPRESSION_HEAP};
use crate::moves::Cause;

/// A multiple of 64. Columns of this length stay in the cache, and the allocator reuses their memory.
const COLUMN_TAKES: usize = 1_024;

/// The legal takes from one size, or why the expression fails there.
type Row = Result<TakeSet, String>;

pub(super) struct When {
    text: String,
    tree: Node,
    /// By size. A size is worked out only if a game can reach it, so that `2 ** take` may overflow further on.
    rows: Vec<OnceLock<Box<Row>>>,
    /// The expression is known not to fail for any size below this.
    checked_sizes: AtomicU64,
}

impl When {
    pub fn parse(text: &str) -> Result<When, String> {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if text.is_empty() || text.chars().count() > EXPRESSION_CHARACTERS {
            return Err(format!(
                "write an expression such as `when:take * take <= size`; its limit is {EXPRESSION_CHARACTERS} characters"
            ));
        }
        let tree = parse(&text, Grouping::Ours)?;
        let rows = (0..=EXPRESSION_HEAP).map(|_| OnceLock::new()).collect();
        Ok(When { text, tree, rows, checked_sizes: AtomicU64::new(0) })
    }

    /// Why it is refused, if C or Python would group it otherwise than we do.
    fn other_grouping(&self) -> Option<String> {
        let ours = self.tree.to_string();
        let [in_c, in_python] = [Grouping::C, Grouping::Python].map(|grouping| {
            let theirs = parse(&self.text, grouping).map(|tree| tree.to_string());
            // Only a chain of comparisons has no tree.
            let form = theirs
                .as_ref()
                .map_or("the comparisons joined with &&".into(), |theirs| format!("when:{theirs}"));
            (theirs.as_ref() != Ok(&ours)).then_some(form)
        });
        let others = match (in_c, in_python) {
            (None, None) => return None,
            (Some(form), None) => format!("{form}  (as in C)"),
            (None, Some(form)) => format!("{form}  (as in Python)"),
            (Some(form), Some(other)) if form == other => format!("{form}  (as in C and Python)"),
            (Some(form), Some(other)) => format!("{form}  (as in C)\n  {other}  (as in Python)"),
        };
        let power =
            if self.text.contains('^') { "\n`^` is exclusive or, and a power is written `**`." } else { "" };
        Some(format!(
            "C or Python would group this differently, so put it in brackets, as one of:\n  \
             when:{ours}  (as in earlier logs)\n  {others}{power}"
        ))
    }

    fn work_out(&self, size: i64) -> Row {
        let mut legal = TakeSet::default();
        for first in (1..=size).step_by(COLUMN_TAKES) {
            let takes: Vec<i64> = (first..(size + 1).min(first + COLUMN_TAKES as i64)).collect();
            let Ok(column) = truths(&self.tree, size, &takes) else {
                return Err(self.first_failure(size, &takes));
            };
            legal.extend(&column);
        }
        Ok(legal)
    }

    /// A column does not say which of its takes failed, so each is tried alone.
    fn first_failure(&self, size: i64, takes: &[i64]) -> String {
        let failure_at =
            |&take: &i64| Some(self.explain(truths(&self.tree, size, &[take]).err()?, size, take));
        takes.iter().find_map(failure_at).expect("a column fails only if one of its takes does")
    }

    fn explain(&self, failure: Failure, size: i64, take: i64) -> String {
        let lead = format!("the rules fail with size = {size} and take = {take}");
        match failure {
            Failure::NotATruth => {
                format!("{lead}: `{}` is not true or false; compare it, as in `take % 2 == 1`", self.text)
            }
            Failure::At(place, cause) => marked(&self.text, place, &format!("{lead}: {cause}")),
        }
    }

    fn row(&self, size: u64) -> Option<&Row> {
        let slot = self.rows.get(usize::try_from(size).ok()?)?;
        Some(slot.get_or_init(|| Box::new(self.work_out(size as i64))))
    }
}

impl fmt::Display for When {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "when:{}", self.text)
    }
}

impl Family for When {
    fn ambiguity(&self) -> Option<String> {
        self.other_grouping()
    }

    fn description(&self) -> String {
        format!("takes `take` stones from one heap of `size`, where {}", self.text)
    }

    fn move_count(&self, heaps: &[u64], heap: usize) -> u64 {
        self.take_set(heaps[heap]).map_or(0, TakeSet::len)
    }

    fn nth_move(&self, heaps: &[u64], heap: usize, index: u64) -> Move {
        let takes = self.take_set(heaps[heap]).expect("the heap has a move");
        Move::new(heap, takes.nth(index))
    }

    fn check(&self, heaps: &[u64], chosen: Move) -> Result<(), Cause> {
        let size = heaps[chosen.heap()];
        let take = chosen.take();
        let is_legal = self.take_set(size).is_some_and(|takes| takes.contains(take));
        if is_legal { Ok(()) } else { Err(Cause::AmountAtSize { take, size }) }
    }

    fn check_position(&self, heaps: &[u64]) -> Result<(), String> {
        let largest = heaps.iter().copied().max().unwrap_or(0);
        if largest > EXPRESSION_HEAP {
            return Err(format!(
                "a heap of {largest} is past the limit of {EXPRESSION_HEAP} for `when:` rules"
            ));
        }
        let first_unchecked = self.checked_sizes.load(Relaxed);
        for size in first_unchecked..=largest {
            if let Some(Err(cause)) = self.row(size) {
                return Err(cause.clone());
            }
            self.checked_sizes.fetch_max(size + 1, Relaxed);
        }
        Ok(())
    }

    fn takes(&self) -> Lazy<'_, u64> {
        Box::new(1..=EXPRESSION_HEAP)
    }

    /// A size that `check_position` refuses has none.
    fn take_set(&self, size: u64) -> Option<&TakeSet> {
        self.row(size)?.as_ref().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(text: &str) -> Option<String> {
        When::parse(text).unwrap().other_grouping()
    }

    #[test]
    fn a_grouping_that_c_or_python_lacks_is_shown_with_brackets() {
        for (text, reading, languages) in [
            ("take == 1 << size % 3", "take == ((1 << size) % 3)", "C and Python"),
            ("size >> 1 + 1 > take", "((size >> 1) + 1) > take", "C and Python"),
            ("(take | 1 ^ 2) == 5", "((take | 1) ^ 2) == 5", "C and Python"),
            ("take == -2 ** 2", "take == ((-2) ** 2)", "Python"),
            ("take < 3 & size > 4", "(take < 3) & (size > 4)", "Python"),
            ("true == true == false", "(true == true) == false", "Python"),
        ] {
            let refusal = refusal(text).unwrap();
            assert!(
                refusal.contains(reading) && refusal.contains(&format!("(as in {languages})")),
                "{refusal}"
            );
            // Each form that is offered is accepted.
            for form in refusal.split("when:").skip(1) {
                assert_eq!(super::tests::refusal(form.split("  ").next().unwrap()), None, "{form}");
            }
        }
    }

    #[test]
    fn the_usual_expressions_are_not_refused() {
        for text in [
            "take * take <= size",
            "2 ** take ** 2 <= size || take == 1 && !(size % 2 == 0)",
            "(take & (take - 1)) == 0",
            "gcd(size, take + 1) == 1",
            "1 << take <= size",
            "take == 1 << (size % 3)",
            "-take * 2 < 2 ** -1",
        ] {
            assert_eq!(refusal(text), None, "{text}");
        }
    }
}
