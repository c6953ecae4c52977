//! Finds the move in a free-form answer.
//!
//! The last `MOVE:` that has one counts, in any case and any markup. With none, it is the last phrase such as "take 3
//! from heap 1", or else an answer that is only a move's numbers.

use nim_engine::{Layout, Move, Rules};

/// No way of writing a move is longer. The bound keeps the time linear in any text.
const MOST_TOKENS: usize = 32;

/// Far past any legal take of a split, and any heap's number.
const LARGEST_INDEX: u64 = 999_999_999;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Token {
    /// It has no value if it is negative or too large.
    Number(Option<u64>),
    Fraction,
    Word(Word),
    Colon,
    /// The end of a sentence or a clause.
    Stop,
    LineBreak,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Word {
    Move,
    Heap,
    Take,
    Left,
    Both,
    Other,
}

/// A move that an answer names. It is `None` if a number in it is out of any range.
type Named = Option<Move>;

pub(super) fn last_move(text: &str, rules: &Rules, heaps: &[u64]) -> Option<Named> {
    let tokens = tokens(text);
    let reader = Reader { rules, heaps };
    let is_marker = |&place: &usize| tokens[place..].starts_with(&[Token::Word(Word::Move), Token::Colon]);
    for place in (0..tokens.len()).rev().filter(is_marker) {
        let line = first_line(&tokens[place + 2..]);
        if let Some(named) = reader.numbers(line).or_else(|| reader.words(line)) {
            return Some(named);
        }
    }
    for clause in tokens.rsplit(|token| matches!(token, Token::Stop | Token::LineBreak)) {
        let Some(place) = clause.iter().rposition(|&token| token == Token::Word(Word::Take)) else {
            continue;
        };
        // The heap may come first, as in "from heap 1, take 3".
        let phrase =
            reader.words(&clause[place..]).or_else(|| reader.words(&clause[place.saturating_sub(3)..]));
        if phrase.is_some() {
            return phrase;
        }
    }
    let has_words = tokens.iter().any(|token| matches!(token, Token::Word(_)));
    if has_words { None } else { reader.numbers(first_line(&tokens)) }
}

/// The first line that has anything on it.
fn first_line(tokens: &[Token]) -> &[Token] {
    let near = &tokens[..tokens.len().min(MOST_TOKENS)];
    near.split(|&token| token == Token::LineBreak).find(|line| !line.is_empty()).unwrap_or_default()
}

struct Reader<'a> {
    rules: &'a Rules,
    heaps: &'a [u64],
}

impl Reader<'_> {
    /// `2 11`, `0 1 3`, `0 4 1 4` or `both 4`, at the start of `tokens`.
    fn numbers(&self, tokens: &[Token]) -> Option<Named> {
        if let [Token::Word(Word::Both), Token::Number(take), ..] = tokens {
            return Some(take.map(Move::from_both));
        }
        let numbers: Vec<Option<u64>> = tokens.iter().map_while(|token| token.number()).collect();
        if tokens.get(numbers.len()) == Some(&Token::Fraction) {
            return None;
        }
        match numbers[..] {
            [heap, take] => Some(self.in_one_heap(heap, take, Some(0))),
            [heap, take, left] => Some(self.in_one_heap(heap, take, left)),
            [_, _, _, _] => Move::from_numbers(&numbers.into_iter().collect::<Option<Vec<_>>>()?).map(Some),
            _ => None,
        }
    }

    /// `take 11 from heap 2`, `heap = 2, take = 11` and the like.
    fn words(&self, tokens: &[Token]) -> Option<Named> {
        let tokens = &tokens[..tokens.len().min(MOST_TOKENS)];
        let after = |word: Word| {
            tokens.iter().enumerate().find_map(|(place, &token)| match tokens[place + 1..] {
                [Token::Number(number), ..] | [Token::Colon, Token::Number(number), ..]
                    if token == Token::Word(word) =>
                {
                    Some(number)
                }
                _ => None,
            })
        };
        let take = after(Word::Take).or_else(|| after(Word::Move))?;
        let heap = after(Word::Heap);
        if heap.is_none() && tokens.contains(&Token::Word(Word::Both)) {
            return Some(take.map(Move::from_both));
        }
        let has_one_heap = self.heaps.len() == 1 || self.rules.layout() == Layout::HeapAndLimit;
        let heap = heap.or(has_one_heap.then_some(Some(0)))?;
        let left = if self.rules.splits() { after(Word::Left) } else { None };
        Some(self.in_one_heap(heap, take, left.unwrap_or(Some(0))))
    }

    fn in_one_heap(&self, heap: Option<u64>, take: Option<u64>, left: Option<u64>) -> Named {
        let heap = heap.filter(|&heap| heap <= LARGEST_INDEX)? as usize;
        let take = take?;
        let left = left?;
        let rest = self.heaps.get(heap).and_then(|size| size.checked_sub(take));
        // A split with an empty part is the same as none.
        if left == 0 || Some(left) == rest {
            return Some(Move::new(heap, take));
        }
        (take <= LARGEST_INDEX).then(|| Move::split(heap, take, left))
    }
}

impl Token {
    fn number(self) -> Option<Option<u64>> {
        if let Token::Number(number) = self { Some(number) } else { None }
    }
}

/// Commas, brackets and markup only separate tokens.
fn tokens(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut rest = text;
    let mut previous = ' ';
    let mut is_negative = false;
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        if first.is_ascii_digit() {
            length = span(rest, |c| c.is_ascii_digit());
            let decimals =
                rest[length..].strip_prefix('.').map_or(0, |after| span(after, |c| c.is_ascii_digit()));
            if decimals > 0 {
                length += 1 + decimals;
                tokens.push(Token::Fraction);
            } else {
                tokens.push(Token::Number(if is_negative { None } else { rest[..length].parse().ok() }));
            }
        } else if first.is_alphabetic() {
            length = span(rest, char::is_alphabetic);
            // A word after a backslash is a command of LaTeX, such as `\text`.
            if previous != '\\' {
                tokens.push(Token::Word(word(&rest[..length])));
            }
        } else {
            match first {
                ':' | '：' => tokens.push(Token::Colon),
                '.' | ';' | '!' | '?' => tokens.push(Token::Stop),
                '\n' => tokens.push(Token::LineBreak),
                _ => {}
            }
        }
        is_negative = matches!(first, '-' | '−') && !previous.is_alphanumeric();
        previous = first;
        rest = &rest[length..];
    }
    tokens
}

/// The length of the start of `text` in which every character passes.
fn span(text: &str, passes: impl Fn(char) -> bool) -> usize {
    text.find(|c| !passes(c)).unwrap_or(text.len())
}

fn word(letters: &str) -> Word {
    match letters.to_lowercase().as_str() {
        "move" => Word::Move,
        "heap" | "pile" | "stair" => Word::Heap,
        "take" | "takes" | "taking" | "remove" | "removing" => Word::Take,
        "left" | "leave" | "leaving" => Word::Left,
        "both" => Word::Both,
        _ => Word::Other,
    }
}
