//! Numbers and moves as JSON. Writing these is a good part of what a short game costs.

use nim_engine::Move;

/// For each number below 1,000, its digits in the low bytes and their count in the top one.
const DIGITS: [u32; 1000] = {
    let mut table = [0; 1000];
    let mut number = 0;
    while number < 1000 {
        let padded =
            u32::from_le_bytes([(number / 100) as u8, (number / 10 % 10) as u8, (number % 10) as u8, 0])
                | 0x30_3030;
        let count = 1 + (number >= 10) as u32 + (number >= 100) as u32;
        table[number] = padded >> (8 * (3 - count)) | count << 24;
        number += 1;
    }
    table
};

#[inline]
fn small(number: u64) -> Option<(u64, usize)> {
    let entry = DIGITS.get(usize::try_from(number).ok()?)?;
    Some((u64::from(entry & 0xff_ffff), (entry >> 24) as usize))
}

/// A store of fixed size and a cut, which unlike a copy of `count` bytes needs no call and no branch.
#[inline]
fn push_word(out: &mut Vec<u8>, word: u64, count: usize) {
    let end = out.len() + count;
    out.extend_from_slice(&word.to_le_bytes());
    out.truncate(end);
}

#[inline]
pub fn push_number(out: &mut Vec<u8>, number: u64) {
    match small(number) {
        Some((digits, count)) => push_word(out, digits, count),
        None => out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
    }
}

#[inline]
pub fn push_list(out: &mut Vec<u8>, numbers: &[u64], separator: u8) {
    for &number in numbers {
        push_number(out, number);
        out.push(separator);
    }
    out.truncate(out.len() - usize::from(!numbers.is_empty()));
}

pub fn push_move(out: &mut Vec<u8>, played: Move) {
    out.push(b'[');
    push_number(out, played.heap() as u64);
    out.push(b',');
    push_number(out, played.take());
    if let Some(left) = played.left() {
        out.push(b',');
        push_number(out, left);
    }
    out.push(b']');
}

#[inline]
pub fn push_moves(out: &mut Vec<u8>, moves: &[Move]) {
    for &played in moves {
        match (played.heap() as u64, small(played.take()), played.left()) {
            (heap @ 0..10, Some((take, count)), None) => {
                let opening = u64::from_le_bytes(*b"[0,\0\0\0\0\0") | heap << 8;
                let closing = u64::from(u16::from_le_bytes(*b"],")) << (8 * (3 + count));
                push_word(out, opening | take << 24 | closing, count + 5);
            }
            _ => {
                push_move(out, played);
                out.push(b',');
            }
        }
    }
    out.truncate(out.len() - usize::from(!moves.is_empty()));
}
