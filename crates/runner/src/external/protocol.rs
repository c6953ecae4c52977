//! The ways to talk to a program, and what each sends to it.

use std::str::FromStr;

use nim_engine::{Move, Oracle, Rules};
use serde_json::Value;

use crate::limits::{DIALOGUE_REPLY_BYTES, LEGAL_MOVES, PYTHON_LEGAL_MOVES, REPLY_BYTES};
use crate::text::json::{push_list, push_move, push_moves, push_number};
use crate::text::quoted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Json,
    Text,
    Dialogue,
    /// The private one that `python_host.py` describes.
    Python,
}

impl Protocol {
    pub fn as_str(self) -> &'static str {
        match self {
            Protocol::Json => "json",
            Protocol::Text => "text",
            Protocol::Dialogue => "dialogue",
            Protocol::Python => "python",
        }
    }

    /// The longest reply.
    pub(super) fn reply_bytes(self) -> usize {
        if self == Protocol::Dialogue { DIALOGUE_REPLY_BYTES } else { REPLY_BYTES }
    }
}

impl FromStr for Protocol {
    type Err = String;

    fn from_str(text: &str) -> Result<Protocol, String> {
        let known = [Protocol::Json, Protocol::Text, Protocol::Dialogue]
            .into_iter()
            .find(|known| text.trim().eq_ignore_ascii_case(known.as_str()));
        known.ok_or_else(|| format!("unknown protocol {}: write `json`, `text` or `dialogue`", quoted(text)))
    }
}

/// All that a bot may be told when it is to move.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The game's number.
    pub game: u64,
    /// The position.
    pub heaps: &'a [u64],
    /// The opponent's last move.
    pub last: Option<Move>,
    /// For this move.
    pub seed: u64,
    /// Where the game began, and its moves so far. A position outside any game has neither.
    pub(crate) history: Option<(&'a [u64], &'a [Move])>,
    /// Why the last reply to this request was refused.
    pub error: Option<&'a str>,
}

impl<'a> Request<'a> {
    /// The request for a position outside any game. It looks as if game number `game` began there, or
    /// with a `last` move one move before.
    #[inline]
    pub fn lone(game: u64, heaps: &'a [u64], last: Option<Move>, seed: u64) -> Request<'a> {
        Request { game, heaps, last, seed, history: None, error: None }
    }

    /// Whether it is about a position outside any game.
    pub fn is_lone(&self) -> bool {
        self.history.is_none()
    }

    /// The moves so far.
    pub fn moves(&self) -> &[Move] {
        self.history.map_or(self.last.as_slice(), |(_, moves)| moves)
    }

    fn start(&self) -> Vec<u64> {
        let mut start = self.history.map_or(self.heaps, |(start, _)| start).to_vec();
        if let Some(last) = self.last.filter(|_| self.history.is_none()) {
            let split_off = last.left().and_then(|_| start.pop()).unwrap_or(0);
            start[last.heap()] += last.take() + split_off;
        }
        start
    }
}

/// A finished game, as one of its players is told of it.
pub struct GameEnd<'a> {
    pub game: u64,
    pub seat: usize,
    pub moves: &'a [Move],
    pub winner: usize,
    /// As in the log.
    pub end: &'a str,
}

/// What a Python bot needs beyond the heaps and the seed. Until it has said, it gets everything.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    pub history: bool,
    pub legal_moves: bool,
}

/// Writes one bot's requests, with the parts that never change spelled once.
pub(super) struct RequestWriter {
    protocol: Protocol,
    pub rules: Rules,
    before_heaps: String,
    after_seed: String,
}

impl RequestWriter {
    pub fn new(protocol: Protocol, time_ms: u128, oracle: &Oracle) -> RequestWriter {
        let rules = Value::from(oracle.rules().to_string());
        RequestWriter {
            protocol,
            rules: oracle.rules().clone(),
            before_heaps: format!(r#","rules":{rules},"play":"{}","heaps":["#, oracle.play()),
            after_seed: format!(r#","time_ms":{time_ms}"#),
        }
    }

    /// Appends the requests to `out`, and where each ends to `ends`.
    pub fn write<'r>(
        &self,
        requests: impl Iterator<Item = Request<'r>>,
        needs: Needs,
        out: &mut Vec<u8>,
        ends: &mut Vec<usize>,
    ) {
        if self.protocol == Protocol::Python {
            let requests: Vec<Request<'_>> = requests.collect();
            self.write_for_python(&requests, needs, out);
            return ends.resize(requests.len(), out.len());
        }
        for request in requests {
            if self.protocol == Protocol::Text {
                push_number(out, request.heaps.len() as u64);
                out.push(b' ');
                push_list(out, request.heaps, b' ');
            } else {
                self.write_json(request, out);
            }
            out.push(b'\n');
            ends.push(out.len());
        }
    }

    fn write_json(&self, request: Request<'_>, out: &mut Vec<u8>) {
        let is_dialogue = self.protocol == Protocol::Dialogue;
        out.extend_from_slice(if is_dialogue {
            br#"{"v":1,"event":"move","game":"#
        } else {
            br#"{"v":1,"game":"#
        });
        push_number(out, request.game);
        out.extend_from_slice(self.before_heaps.as_bytes());
        push_list(out, request.heaps, b',');
        out.extend_from_slice(br#"],"last":"#);
        push_last(out, request.last);
        out.extend_from_slice(br#","seed":"#);
        push_number(out, request.seed);
        out.extend_from_slice(self.after_seed.as_bytes());
        if is_dialogue {
            out.extend_from_slice(format!(r#","seat":{},"start":["#, request.moves().len() % 2).as_bytes());
            push_list(out, &request.start(), b',');
            out.extend_from_slice(br#"],"moves":["#);
            push_moves(out, request.moves());
            out.extend_from_slice(br#"],"legal_moves":"#);
            self.push_legal_moves(out, request.heaps, LEGAL_MOVES);
            out.extend_from_slice(format!(r#","error":{}"#, Value::from(request.error)).as_bytes());
        }
        out.push(b'}');
    }

    fn write_for_python(&self, requests: &[Request<'_>], needs: Needs, out: &mut Vec<u8>) {
        let heaps = || requests.iter().map(|request| request.heaps);
        let numbers = 2 * requests.len() + heaps().map(<[u64]>::len).sum::<usize>();
        let are_lone = requests.iter().all(Request::is_lone);
        out.extend_from_slice(format!(r#"["move",{},{},{are_lone}"#, requests.len(), 8 * numbers).as_bytes());
        let mut list = |is_wanted: bool, item: &dyn Fn(&mut Vec<u8>, &Request<'_>)| {
            out.extend_from_slice(b",[");
            for (index, request) in requests.iter().enumerate().take_while(|_| is_wanted) {
                out.extend((index > 0).then_some(b','));
                item(out, request);
            }
            out.push(b']');
        };
        list(needs.history, &|out, request| {
            out.extend_from_slice(format!("[{},", request.game).as_bytes());
            push_last(out, request.last);
            out.extend_from_slice(b",[");
            push_moves(out, request.moves());
            out.extend_from_slice(b"]]");
        });
        list(needs.legal_moves, &|out, request| {
            self.push_legal_moves(out, request.heaps, PYTHON_LEGAL_MOVES)
        });
        out.extend_from_slice(b"]\n");

        let (mut push, mut end) = (|number: u64| out.extend_from_slice(&number.to_ne_bytes()), 0);
        requests.iter().for_each(|request| push(request.seed));
        for heaps in heaps() {
            end += heaps.len() as u64;
            push(end);
        }
        heaps().flatten().for_each(|&size| push(size));
    }

    /// All of them, or `null` if there are more than `most`.
    fn push_legal_moves(&self, out: &mut Vec<u8>, heaps: &[u64], most: u64) {
        if self.rules.count_moves(heaps) > most {
            return out.extend_from_slice(b"null");
        }
        out.push(b'[');
        push_moves(out, &self.rules.moves(heaps).collect::<Vec<_>>());
        out.push(b']');
    }

    /// Appends nothing under a protocol that has no such line.
    pub fn write_end(&self, &GameEnd { game, seat, moves, winner, end }: &GameEnd<'_>, out: &mut Vec<u8>) {
        match self.protocol {
            Protocol::Json | Protocol::Text => {}
            Protocol::Python => {
                out.extend_from_slice(format!("[\"end\",{game},{}]\n", seat == winner).as_bytes())
            }
            Protocol::Dialogue => {
                out.extend_from_slice(
                    format!(r#"{{"v":1,"event":"end","game":{game},"seat":{seat},"moves":["#).as_bytes(),
                );
                push_moves(out, moves);
                out.extend_from_slice(format!("],\"winner\":{winner},\"end\":\"{end}\"}}\n").as_bytes());
            }
        }
    }
}

fn push_last(out: &mut Vec<u8>, last: Option<Move>) {
    match last {
        Some(last) => push_move(out, last),
        None => out.extend_from_slice(b"null"),
    }
}
