//! The ways to talk to a program, and what each sends to it.

use std::str::FromStr;

use nim_analysis::examination::Sight;
use nim_analysis::request::{GameEnd, Request};
use nim_engine::{Move, Oracle, Rules};
use serde_json::Value;

use crate::forfeit::Fault;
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

/// What a Python bot needs beyond the heaps and the seed, as `python_calling.py` says in words.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    /// The game's number, its last move and how many moves it has had.
    pub history: bool,
    /// All of those moves.
    pub moves: bool,
    /// The position's legal moves.
    pub legal_moves: bool,
    /// Whether it must hear when a game ends.
    pub end: bool,
    /// Whether it names the seed.
    pub seed: bool,
    /// How much of a game it can see.
    pub sight: Sight,
}

impl Needs {
    /// Until a bot has said what it needs, it gets everything.
    pub(super) const ALL: Needs =
        Needs { history: true, moves: true, legal_moves: true, end: true, seed: true, sight: Sight::Game };

    /// `words` are the parameters that the bot names, and `class` if it is one.
    pub fn of(words: &str) -> Needs {
        let has = |wanted: &str| words.split_whitespace().any(|word| word == wanted);
        let sight = if has("class") || has("moves") || has("seat") {
            Sight::Game
        } else if has("last") {
            Sight::Last
        } else {
            Sight::Position
        };
        Needs {
            history: sight != Sight::Position,
            moves: has("moves"),
            legal_moves: has("legal_moves"),
            end: has("class"),
            seed: has("seed"),
            sight,
        }
    }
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
            out.extend_from_slice(format!(r#","seat":{},"start":["#, request.moves.len() % 2).as_bytes());
            push_list(out, request.start, b',');
            out.extend_from_slice(br#"],"moves":["#);
            push_moves(out, request.moves);
            out.extend_from_slice(br#"],"legal_moves":"#);
            self.push_legal_moves(out, request.heaps, LEGAL_MOVES);
            out.extend_from_slice(format!(r#","error":{}"#, Value::from(request.error)).as_bytes());
        }
        out.push(b'}');
    }

    fn write_for_python(&self, requests: &[Request<'_>], needs: Needs, out: &mut Vec<u8>) {
        let heaps = || requests.iter().map(|request| request.heaps);
        let numbers = 2 * requests.len() + heaps().map(<[u64]>::len).sum::<usize>();
        let watches_draws = requests.iter().any(|request| request.watches_draws);
        out.extend_from_slice(
            format!(r#"["move",{},{},{watches_draws}"#, requests.len(), 8 * numbers).as_bytes(),
        );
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
            out.extend_from_slice(format!(",{},[", request.moves.len()).as_bytes());
            if needs.moves {
                push_moves(out, request.moves);
            }
            out.extend_from_slice(b"]]");
        });
        list(needs.legal_moves, &|out, request| {
            self.push_legal_moves(out, request.heaps, PYTHON_LEGAL_MOVES)
        });
        out.extend_from_slice(b"]\n");

        let mut push = |number: u64| out.extend_from_slice(&number.to_ne_bytes());
        let mut end = 0;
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
    pub fn write_end(&self, &GameEnd { game, seat, moves, winner, fault }: &GameEnd<'_>, out: &mut Vec<u8>) {
        match self.protocol {
            Protocol::Json | Protocol::Text => {}
            Protocol::Python => {
                out.extend_from_slice(format!("[\"end\",{game},{}]\n", seat == winner).as_bytes())
            }
            Protocol::Dialogue => {
                let end = fault.map_or("played", Fault::as_str);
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
