//! How tightly each operator binds: here, and in the two languages that people expect an expression to follow.

use super::tree::Operator::{self, *};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Grouping {
    /// Logs hold expressions that were read this way, so it can never change.
    Ours,
    /// C has no `**`. It is given the place that it has in Python.
    C,
    Python,
}

/// Each table has a row for each level, and the loosest comes first.
const OURS: &[&[Operator]] = &[
    &[Or, BitOr, BitXor],
    &[And, BitAnd],
    &[Equal, NotEqual],
    &[Less, AtMost, Greater, AtLeast],
    &[Add, Subtract],
    &[Multiply, Divide, Remainder],
    &[Power],
    &[ShiftLeft, ShiftRight],
];

const IN_C: &[&[Operator]] = &[
    &[Or],
    &[And],
    &[BitOr],
    &[BitXor],
    &[BitAnd],
    &[Equal, NotEqual],
    &[Less, AtMost, Greater, AtLeast],
    &[ShiftLeft, ShiftRight],
    &[Add, Subtract],
    &[Multiply, Divide, Remainder],
    &[Power],
];

const IN_PYTHON: &[&[Operator]] = &[
    &[Or],
    &[And],
    &[Equal, NotEqual, Less, AtMost, Greater, AtLeast],
    &[BitOr],
    &[BitXor],
    &[BitAnd],
    &[ShiftLeft, ShiftRight],
    &[Add, Subtract],
    &[Multiply, Divide, Remainder],
    &[Power],
];

/// Above every level of every table.
pub(super) const TIGHTEST: i64 = 1_000;

impl Grouping {
    /// A higher power binds tighter. The levels are spaced out, to leave room between them.
    pub fn power_of(self, operator: Operator) -> i64 {
        let levels = match self {
            Grouping::Ours => OURS,
            Grouping::C => IN_C,
            Grouping::Python => IN_PYTHON,
        };
        let looser_levels = levels.iter().take_while(|level| !level.contains(&operator)).count();
        10 * (looser_levels as i64 + 1)
    }

    /// That of the `-` in `-2`. Python reads `-2 ** 2` as `-(2 ** 2)`.
    pub fn power_of_sign(self) -> i64 {
        if self == Grouping::Python { self.power_of(Power) - 5 } else { TIGHTEST }
    }

    /// Whether `a == b == c` means `a == b && b == c`, which is no grouping at all.
    pub fn chains(self, operator: Operator) -> bool {
        self == Grouping::Python && operator.is_comparison()
    }
}
