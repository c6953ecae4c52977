//! What a program's lines mean.

use nim_engine::Move;
use serde::Deserialize;

use super::advice;
use super::protocol::{Needs, Protocol};
use crate::forfeit::{Fault, Forfeit};
use crate::limits::NOTE_CHARACTERS;
use crate::text::{printable, quoted, whole_number};

/// Far past any legal move, and still within what a [`Move`] holds exactly.
const LARGEST_NUMBER: u64 = 999_999_999;

/// A line from a program.
pub(super) enum Line {
    /// A move, and in a dialogue its note.
    Reply(Move, Option<String>),
    /// A Python bot's own code is about to be run.
    Loading,
    /// A Python bot has loaded.
    Ready(Needs),
    /// A Python bot had to leave out this part of its code.
    LeftOut(String),
    /// A Python bot drew random numbers for its next reply.
    Drew,
    /// A Python bot opened this file, or else has files that cannot be known.
    Opened(Option<String>),
}

#[inline]
pub(super) fn parse_line(protocol: Protocol, line: &[u8]) -> Result<Line, Box<Forfeit>> {
    match (protocol, line) {
        (Protocol::Dialogue, _) => parse_dialogue(line),
        (Protocol::Python, [b'#', words @ ..]) => Ok(Line::Ready(Needs::of(&String::from_utf8_lossy(words)))),
        (Protocol::Python, [b'@', path @ ..]) => Ok(Line::Opened(serde_json::from_slice(path).ok())),
        (Protocol::Python, [b'-', b' ', text @ ..]) => {
            Ok(Line::LeftOut(printable(&String::from_utf8_lossy(text))))
        }
        (Protocol::Python, [b'+', ..]) => Ok(Line::Loading),
        (Protocol::Python, [b'~', ..]) => Ok(Line::Drew),
        (Protocol::Python, _) => parse_python_reply(line).map(|chosen| Line::Reply(chosen, None)),
        _ => parse_reply(line).map(|chosen| Line::Reply(chosen, None)),
    }
}

/// Reads a line that `python_calling.py` has spelled.
#[inline]
pub fn parse_python_reply(line: &[u8]) -> Result<Move, Box<Forfeit>> {
    let reply = match line.trim_ascii_end() {
        [b'!', cause @ ..] => Err(Forfeit::new(Fault::Crash, printable(&String::from_utf8_lossy(cause)))),
        [b'?', value @ ..] => {
            let advice = "return two whole numbers, the heap and how many to take";
            Err(bad_reply(format!("it returned {}, which is not a move: {advice}", quoted(value)), value))
        }
        numbers => parse_reply(numbers),
    };
    reply.map_err(|forfeit| Forfeit { is_survived: true, ..*forfeit }.into())
}

/// It keeps the numbers of a reply such as `[1, 0, 4]` or `array([1, 0, 4])`, which may be the next position.
fn bad_reply(detail: String, reply: &[u8]) -> Box<Forfeit> {
    let inner = reply.strip_prefix(b"array").unwrap_or(reply);
    let words = inner.split(|byte| b" ,()[]".contains(byte)).filter(|word| !word.is_empty());
    let number = |word: &[u8]| str::from_utf8(word).ok()?.parse().ok();
    let mut forfeit = Forfeit::new(Fault::BadReply, detail);
    forfeit.numbers = words.map(number).collect::<Option<_>>().unwrap_or_default();
    forfeit
}

fn parse_dialogue(line: &[u8]) -> Result<Line, Box<Forfeit>> {
    #[derive(Deserialize)]
    struct Reply {
        r#move: Vec<i64>,
        note: Option<String>,
    }
    let Some(Reply { r#move, note }) =
        serde_json::from_slice(line).ok().filter(|reply: &Reply| matches!(reply.r#move.len(), 2..=4))
    else {
        let advice = r#"a reply is one line of JSON such as {"move":[0,1],"note":"some text"}"#;
        return Err(Forfeit::new(
            Fault::BadReply,
            format!("it printed {}, which is not a move: {advice}", quoted(line)),
        ));
    };
    let note =
        note.filter(|note| !note.is_empty()).map(|note| match note.char_indices().nth(NOTE_CHARACTERS) {
            Some((cut, _)) => format!("{}…", &note[..cut]),
            None => note,
        });
    parse_reply(format!("{:?}", r#move).as_bytes()).map(|chosen| Line::Reply(chosen, note))
}

/// Reads `2 11`, `[2, 11]`, `0 1 3` or `0 4 1 4`. Whether the move is legal is for the referee to say.
pub fn parse_reply(line: &[u8]) -> Result<Move, Box<Forfeit>> {
    let line = line.trim_ascii();
    let not_a_move = || {
        let advice = advice::for_bad_reply(line);
        bad_reply(format!("it printed {}, which is not a move: {advice}", quoted(line)), line)
    };
    let inner = match line {
        [b'[', inner @ .., b']'] | [b'(', inner @ .., b')'] => inner,
        _ => line,
    };
    let words =
        inner.split(|&byte| byte == b',' || byte.is_ascii_whitespace()).filter(|word| !word.is_empty());

    let mut numbers = [0; 4];
    let mut count = 0;
    let mut is_in_range = true;
    for word in words {
        let digits = word.strip_prefix(b"-").unwrap_or(word);
        if count == numbers.len() || digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
            return Err(not_a_move());
        }
        let value = whole_number(digits).filter(|&value| value <= LARGEST_NUMBER);
        is_in_range &= value.is_some() && digits.len() == word.len();
        numbers[count] = value.unwrap_or(0);
        count += 1;
    }
    match Move::from_numbers(&numbers[..count]) {
        Some(chosen) if is_in_range => Ok(chosen),
        Some(chosen) if !chosen.is_from_both() => {
            let cause = "no heap or amount is negative or that large";
            Err(Forfeit::new(Fault::IllegalMove, format!("it played {}, but {cause}", quoted(line))))
        }
        _ => Err(not_a_move()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replies_are_moves_bad_replies_or_illegal() {
        for reply in ["2 11", "[2, 11]", "2,11", " 2\t11\r", "[2,11]", "(2, 11)"] {
            assert_eq!(parse_reply(reply.as_bytes()), Ok(Move::new(2, 11)), "{reply}");
        }
        assert_eq!(parse_reply(b"0 1 3"), Ok(Move::split(0, 1, 3)));
        for reply in ["", "2", "1 2 3 4", "2 1.0", "[2 11", "take 2 11", "2 -", "(2, 11]"] {
            assert_eq!(parse_reply(reply.as_bytes()).unwrap_err().fault, Fault::BadReply, "{reply}");
        }
        for reply in ["-1 2", "0 99999999999999999999999"] {
            assert_eq!(parse_reply(reply.as_bytes()).unwrap_err().fault, Fault::IllegalMove, "{reply}");
        }
    }
}
