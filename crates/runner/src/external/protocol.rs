//! The bot protocol, version 1: a request line out, a reply line in.

use std::str::FromStr;

use nim_engine::{Move, Oracle};

use super::{Program, advice};
use crate::forfeit::{Fault, Forfeit};
use crate::text::json::{push_list, push_move, push_number};
use crate::text::{quoted, whole_number};

/// Far past any legal move, and still within what a [`Move`] holds exactly.
const LARGEST_NUMBER: u64 = 999_999_999;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Json,
    Text,
}

impl Protocol {
    pub fn as_str(self) -> &'static str {
        match self {
            Protocol::Json => "json",
            Protocol::Text => "text",
        }
    }
}

impl FromStr for Protocol {
    type Err = String;

    fn from_str(text: &str) -> Result<Protocol, String> {
        let known = [Protocol::Json, Protocol::Text]
            .into_iter()
            .find(|known| text.trim().eq_ignore_ascii_case(known.as_str()));
        known.ok_or_else(|| format!("unknown protocol {}: write `json` or `text`", quoted(text)))
    }
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub game: u64,
    pub heaps: &'a [u64],
    pub last: Option<Move>,
    pub seed: u64,
}

/// Writes one bot's requests, with the parts that never change spelled once.
pub(super) struct RequestWriter {
    protocol: Protocol,
    before_heaps: String,
    after_seed: String,
}

impl RequestWriter {
    pub fn new(program: &Program, oracle: &Oracle) -> RequestWriter {
        RequestWriter {
            protocol: program.protocol,
            before_heaps: format!(r#","rules":"{}","play":"{}","heaps":["#, oracle.rules(), oracle.play()),
            after_seed: format!(r#","time_ms":{}}}"#, program.move_time.as_millis()),
        }
    }

    pub fn write(&self, request: Request<'_>, line: &mut Vec<u8>) {
        match self.protocol {
            Protocol::Text => {
                push_number(line, request.heaps.len() as u64);
                line.push(b' ');
                push_list(line, request.heaps, b' ');
            }
            Protocol::Json => {
                line.extend_from_slice(br#"{"v":1,"game":"#);
                push_number(line, request.game);
                line.extend_from_slice(self.before_heaps.as_bytes());
                push_list(line, request.heaps, b',');
                line.extend_from_slice(br#"],"last":"#);
                match request.last {
                    Some(last) => push_move(line, last),
                    None => line.extend_from_slice(b"null"),
                }
                line.extend_from_slice(br#","seed":"#);
                push_number(line, request.seed);
                line.extend_from_slice(self.after_seed.as_bytes());
            }
        }
        line.push(b'\n');
    }
}

/// Reads `2 11`, `[2, 11]` or `0 1 3`. Whether the move is legal is for the referee to say.
pub fn parse_reply(line: &[u8]) -> Result<Move, Box<Forfeit>> {
    let line = line.trim_ascii();
    let not_a_move = || {
        let advice = advice::for_bad_reply(line);
        Forfeit::new(Fault::BadReply, format!("it printed {}, which is not a move: {advice}", quoted(line)))
    };
    let inner = match line {
        [b'[', inner @ .., b']'] | [b'(', inner @ .., b')'] => inner,
        _ => line,
    };
    let words =
        inner.split(|&byte| byte == b',' || byte.is_ascii_whitespace()).filter(|word| !word.is_empty());

    let (mut numbers, mut count, mut is_in_range) = ([0; 3], 0, true);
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
        Some(_) => {
            let cause = "no heap or amount is negative or that large";
            Err(Forfeit::new(Fault::IllegalMove, format!("it played {}, but {cause}", quoted(line))))
        }
        None => Err(not_a_move()),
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
