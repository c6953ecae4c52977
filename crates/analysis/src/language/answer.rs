//! Finds the move in a free-form answer.
//!
//! The last `MOVE:` line that has a number decides, even if it cannot be read: an earlier move may be one that the model
//! rejected. Only an answer with no such line is searched for a phrase such as "take 3 from heap 1".

use nim_engine::{Layout, Move, Rules};

use super::tokens::{Token, Word, tokens};

/// No way of writing a move is longer. The bound keeps the time linear in any text.
const MOST_TOKENS: usize = 32;

/// Far past any legal take of a split, and any heap's number.
const LARGEST_INDEX: u64 = 999_999_999;

/// A move that an answer names. It is `None` if a number in it is out of any range.
type Named = Option<Move>;

/// A number that an answer gives. It is `None` if it is negative or too large.
type Number = Option<u64>;

pub(super) fn last_move(text: &str, rules: &Rules, heaps: &[u64]) -> Option<Named> {
    let tokens = tokens(text);
    let reader = Reader { rules, heaps };
    if let Some(line) = (0..tokens.len()).rev().find_map(|place| marked_line(&tokens, place)) {
        return reader.read(line, true);
    }
    for clause in tokens.rsplit(|token| matches!(token, Token::Stop | Token::LineBreak)) {
        if let Some(named) = reader.read_phrase(clause) {
            return Some(named);
        }
    }
    let has_words = tokens.iter().any(|token| matches!(token, Token::Word(_)));
    if has_words { None } else { reader.read(lines(&tokens).next()?, true) }
}

fn is_number(token: &Token) -> bool {
    matches!(token, Token::Number(_) | Token::Fraction)
}

/// The first few lines that have anything on them.
fn lines(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    let near = &tokens[..tokens.len().min(MOST_TOKENS)];
    near.split(|&token| token == Token::LineBreak).filter(|line| !line.is_empty())
}

/// What follows a marker at `place`, if it has a number. In small letters, a marker must begin its line, since prose such
/// as "after the move: 1 4 5" is none.
fn marked_line(tokens: &[Token], place: usize) -> Option<&[Token]> {
    let begins_line = place == 0 || tokens[place - 1] == Token::LineBreak;
    let rest = match &tokens[place..] {
        [Token::Word(Word::Marker), Token::Colon, rest @ ..] => rest,
        [Token::Word(Word::Marker), rest @ ..] if rest.first().is_some_and(is_number) => rest,
        [Token::Word(Word::Move), Token::Colon, rest @ ..] if begins_line => rest,
        _ => return None,
    };
    let mut lines = lines(rest);
    let first = lines.next()?;
    if first.iter().any(is_number) {
        return Some(first);
    }
    // A model may copy the prompt's line, and put its numbers below it.
    lines.next().filter(|second| second.iter().all(is_number))
}

/// What the first words of a move say.
#[derive(Default)]
struct Parts {
    heap: Option<Number>,
    take: Option<Number>,
    /// Numbers with no word before them that says what they are.
    bare: Vec<Number>,
    takes_all: bool,
    is_from_both: bool,
    splits: bool,
}

impl Parts {
    fn count(&self) -> usize {
        let known = [self.heap.is_some() || self.is_from_both, self.take.is_some() || self.takes_all];
        self.bare.len() + known.into_iter().filter(|&is_known| is_known).count()
    }

    /// Reads until two things are known, and returns the rest.
    fn read(tokens: &[Token]) -> (Parts, &[Token]) {
        let mut parts = Parts::default();
        let mut label = Word::Other;
        for (place, &token) in tokens.iter().enumerate() {
            let ends_move =
                matches!(token, Token::Stop | Token::Fraction | Token::Word(Word::Left | Word::Or));
            if parts.count() == 2 || ends_move {
                return (parts, &tokens[place..]);
            }
            match token {
                Token::Number(number) => match std::mem::replace(&mut label, Word::Other) {
                    Word::Heap => parts.heap = Some(number),
                    Word::Take | Word::Move => parts.take = Some(number),
                    _ => parts.bare.push(number),
                },
                Token::Word(word) => {
                    label = word;
                    parts.takes_all |= word == Word::All;
                    parts.is_from_both |= word == Word::Both;
                    parts.splits |= word == Word::Split;
                }
                _ => {}
            }
        }
        (parts, &[])
    }
}

struct Reader<'a> {
    rules: &'a Rules,
    heaps: &'a [u64],
}

impl Reader<'_> {
    /// The last move in a clause of prose.
    fn read_phrase(&self, clause: &[Token]) -> Option<Named> {
        let is_verb = |token: &Token| matches!(token, Token::Word(Word::Take | Word::Split | Word::Move));
        let place = clause.iter().rposition(is_verb)?;
        let from = |first: usize| &clause[first..clause.len().min(first + MOST_TOKENS)];
        if let [_, Token::Colon, numbers @ ..] = from(place)
            && numbers.iter().all(is_number)
        {
            return self.read(numbers, true);
        }
        // The heap may come first, as in "from heap 1, take 3".
        self.read(from(place), false).or_else(|| self.read(from(place.saturating_sub(3)), false))
    }

    /// `2 11`, `both 4`, `take 11 from heap 2`, `split heap 0 into 1 and 4` and the like. In prose a bare number may be
    /// about anything, so it needs `allows_bare`.
    fn read(&self, tokens: &[Token], allows_bare: bool) -> Option<Named> {
        let (parts, rest) = Parts::read(tokens);
        if !allows_bare && !parts.bare.is_empty() {
            return None;
        }
        let is_lone_take = parts.count() == 1 && parts.heap.is_none() && self.has_one_heap();
        let mut bare = parts.bare.iter().copied();
        let heap =
            if parts.is_from_both || is_lone_take { Some(0) } else { parts.heap.or_else(|| bare.next())? };
        let take = match parts.take.or_else(|| bare.next()) {
            Some(take) => take,
            None if parts.takes_all => heap.and_then(|heap| self.size(heap)),
            None if parts.splits => Some(0),
            None => return None,
        };
        if parts.is_from_both {
            return Some(take.map(Move::from_both));
        }
        self.read_rest(heap, take, rest)
    }

    /// What follows the heap and the take may change the move, or make it none.
    fn read_rest(&self, heap: Number, take: Number, rest: &[Token]) -> Option<Named> {
        let rest = rest.split(|&token| token == Token::Stop).next().unwrap_or_default();
        let from_both = |other_heap: Number, other_take: Number| {
            Move::from_numbers(&[heap?, take?, other_heap?, other_take?]).map(Some)
        };
        match *rest {
            [Token::Fraction, ..] | [Token::Number(_), Token::Number(_), Token::Number(_), ..] => None,
            // Two moves to choose from are no answer.
            [Token::Word(Word::Or), ref others @ ..] if others.iter().any(is_number) => None,
            [Token::Number(other_heap), Token::Number(other_take), ..] => from_both(other_heap, other_take),
            [Token::Number(left), ..] => Some(self.in_one_heap(heap, take, left)),
            [Token::Word(Word::And), ref others @ ..] if self.rules.takes_from_both() => {
                let (other, _) = Parts::read(others);
                let Some(other_heap) = other.heap else { return Some(self.in_one_heap(heap, take, Some(0))) };
                from_both(other_heap, other.take.or(other.bare.first().copied()).unwrap_or(take))
            }
            _ => Some(self.in_one_heap(heap, take, self.first_part(rest).unwrap_or(Some(0)))),
        }
    }

    /// The number in "leaving 2 and 3", under rules that split.
    fn first_part(&self, tokens: &[Token]) -> Option<Number> {
        tokens.windows(2).find_map(|pair| match *pair {
            [Token::Word(Word::Left | Word::Split), Token::Number(left)] if self.rules.splits() => Some(left),
            _ => None,
        })
    }

    fn has_one_heap(&self) -> bool {
        self.heaps.len() == 1 || self.rules.layout() == Layout::HeapAndLimit
    }

    fn size(&self, heap: u64) -> Option<u64> {
        self.heaps.get(usize::try_from(heap).ok()?).copied()
    }

    fn in_one_heap(&self, heap: Number, take: Number, left: Number) -> Named {
        let heap = heap.filter(|&heap| heap <= LARGEST_INDEX)?;
        let take = take?;
        let left = left?;
        let rest = self.size(heap).and_then(|size| size.checked_sub(take));
        // A split with an empty part is the same as none.
        if left == 0 || Some(left) == rest {
            return Some(Move::new(heap as usize, take));
        }
        (take <= LARGEST_INDEX).then(|| Move::split(heap as usize, take, left))
    }
}
