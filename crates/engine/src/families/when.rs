//! Rules of one's own: a take is legal when an expression in `size` and `take` holds. Rhai evaluates it.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::{LazyLock, OnceLock};

use rhai::{AST, Engine, EvalAltResult, Position, Scope};

use super::{Family, Lazy};
use crate::Move;
use crate::limits::{EXPRESSION_CHARACTERS, EXPRESSION_HEAP};
use crate::moves::Cause;

/// With no other word and no other punctuation, an expression cannot loop, print or make a string.
const NAMES: [&str; 5] = ["size", "take", "gcd", "true", "false"];
const PUNCTUATION: &str = " +-*/%<>=!&|^(),";

type Failure = Box<EvalAltResult>;

static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let mut engine = Engine::new_raw();
    // The defaults differ between debug and release builds.
    engine.set_max_expr_depths(64);
    engine.register_fn("gcd", |mut a: i64, mut b: i64| {
        while b != 0 {
            (a, b) = (b, a.wrapping_rem(b));
        }
        a.checked_abs().ok_or_else(|| Failure::from("the gcd overflows"))
    });
    engine.register_fn("-", |number: i64| {
        number.checked_neg().ok_or_else(|| Failure::from("the negation overflows"))
    });
    engine.register_fn("!", |truth: bool| !truth);
    // Rhai would quietly call `1 < take < 4` false. Its fast operators would skip these overloads.
    engine.set_fast_operators(false);
    let mismatch =
        || Err::<bool, Failure>("it compares a truth with a number; write `1 < take && take < 4`".into());
    for comparison in ["<", "<=", ">", ">=", "==", "!="] {
        engine.register_fn(comparison, move |_: bool, _: i64| mismatch());
        engine.register_fn(comparison, move |_: i64, _: bool| mismatch());
    }
    engine
});

pub(super) struct When {
    text: String,
    tree: AssertUnwindSafe<AST>,
    /// By size, the legal takes. A size is worked out only if a game can reach it, so that `2 ** take` may overflow
    /// further on.
    takes: Vec<OnceLock<Result<Vec<u16>, String>>>,
    /// By size, whether that size and all below it have been worked out.
    is_checked: Vec<OnceLock<()>>,
}

/// `cause`, and under it the expression with a mark at a place counted from 0.
fn marked(text: &str, place: usize, cause: impl fmt::Display) -> String {
    format!("{cause}, at character {}\n  {text}\n  {:place$}^", place + 1, "")
}

fn place_of(position: Position, text: &str) -> usize {
    position.position().map_or(text.len(), |column| column - 1)
}

impl When {
    pub fn parse(text: &str) -> Result<When, String> {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if text.is_empty() || text.chars().count() > EXPRESSION_CHARACTERS {
            return Err(format!(
                "write an expression such as `when:take * take <= size`; its limit is {EXPRESSION_CHARACTERS} characters"
            ));
        }
        let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        if let Some((place, c)) =
            text.char_indices().find(|&(_, c)| !is_in_word(c) && !PUNCTUATION.contains(c))
        {
            return Err(format!("`{}`, at character {}, has no meaning here", c.escape_default(), place + 1));
        }
        // These would begin a comment, and hide the rest.
        if let Some(place) = text.find("//").or(text.find("/*")) {
            return Err(marked(&text, place, "whole numbers are divided with a single `/`"));
        }
        let mut place = 0;
        for word in text.split(|c| !is_in_word(c)) {
            if word.starts_with(|c: char| !c.is_ascii_digit()) && !NAMES.contains(&word) {
                let advice = "there are `size`, `take` and `gcd`, and logic is written `&&`, `||` and `!`";
                return Err(marked(&text, place, format!("unknown name `{word}` ({advice})")));
            }
            place += word.len() + 1;
        }
        let tree = ENGINE
            .compile_expression(&text)
            .map_err(|error| marked(&text, place_of(error.position(), &text), error.err_type()))?;
        let sizes = EXPRESSION_HEAP as usize + 1;
        Ok(When {
            text,
            tree: AssertUnwindSafe(tree),
            takes: vec![OnceLock::new(); sizes],
            is_checked: vec![OnceLock::new(); sizes],
        })
    }

    fn evaluate(&self, size: u16) -> Result<Vec<u16>, String> {
        let (mut scope, mut takes) = (Scope::new(), Vec::new());
        scope.push_constant("size", i64::from(size));
        for take in 1..=size {
            scope.rewind(1).push_constant("take", i64::from(take));
            match ENGINE.eval_ast_with_scope::<bool>(&mut scope, &self.tree) {
                Ok(holds) => takes.extend(holds.then_some(take)),
                Err(failure) => return Err(self.explain(*failure, size, take)),
            }
        }
        Ok(takes)
    }

    fn explain(&self, mut failure: EvalAltResult, size: u16, take: u16) -> String {
        let place = place_of(failure.take_position(), &self.text);
        let lead = format!("the rules fail with size = {size} and take = {take}");
        let cause = match failure {
            EvalAltResult::ErrorMismatchOutputType(..) => {
                return format!(
                    "{lead}: `{}` is not true or false; compare it, as in `take % 2 == 1`",
                    self.text
                );
            }
            EvalAltResult::ErrorFunctionNotFound(call, _) if call.contains("bool") => {
                "this joins a number and a truth; put bit operations in brackets, and write a power with `**`"
                    .into()
            }
            EvalAltResult::ErrorRuntime(cause, _) => cause.to_string(),
            other => other.to_string(),
        };
        marked(&self.text, place, format!("{lead}: {cause}"))
    }

    fn row(&self, size: u64) -> Option<&Result<Vec<u16>, String>> {
        Some(self.takes.get(usize::try_from(size).ok()?)?.get_or_init(|| self.evaluate(size as u16)))
    }

    /// A size that `check_position` refuses has none.
    fn takes_from(&self, size: u64) -> &[u16] {
        self.row(size).and_then(|row| row.as_deref().ok()).unwrap_or_default()
    }
}

impl fmt::Display for When {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "when:{}", self.text)
    }
}

impl Family for When {
    fn description(&self) -> String {
        format!("takes `take` stones from one heap of `size`, where {}", self.text)
    }

    fn move_count(&self, heaps: &[u64], heap: usize) -> u64 {
        self.takes_from(heaps[heap]).len() as u64
    }

    fn nth_move(&self, heaps: &[u64], heap: usize, index: u64) -> Move {
        Move::new(heap, self.takes_from(heaps[heap])[index as usize].into())
    }

    fn check(&self, heaps: &[u64], chosen: Move) -> Result<(), Cause> {
        let (size, take) = (heaps[chosen.heap()], chosen.take());
        let found = self.takes_from(size).binary_search_by_key(&take, |&take| take.into());
        found.map(drop).map_err(|_| Cause::AmountAtSize { take, size })
    }

    fn check_position(&self, heaps: &[u64]) -> Result<(), String> {
        let largest = heaps.iter().copied().max().unwrap_or(0);
        if largest > EXPRESSION_HEAP {
            return Err(format!(
                "a heap of {largest} is past the limit of {EXPRESSION_HEAP} for `when:` rules"
            ));
        }
        if self.is_checked[largest as usize].get().is_none() {
            if let Some(cause) = (0..=largest).find_map(|size| self.row(size)?.as_ref().err()) {
                return Err(cause.clone());
            }
            let _ = self.is_checked[largest as usize].set(());
        }
        Ok(())
    }

    fn takes(&self) -> Lazy<'_, u64> {
        Box::new(1..=EXPRESSION_HEAP)
    }
}
