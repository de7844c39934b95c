//! Reading text as bytes. No position is out of range: past either end there is a NUL.

use crate::base::words::{Word, Words};

/// A set of bytes, as a table.
#[derive(Clone, Copy)]
pub struct Set([bool; 256]);

impl Set {
    pub const fn of(bytes: &str) -> Self {
        Self([false; 256]).with(bytes)
    }

    pub const fn with(&self, bytes: &str) -> Self {
        self.assign(bytes, true)
    }

    pub const fn without(&self, bytes: &str) -> Self {
        self.assign(bytes, false)
    }

    pub const fn with_range(&self, first: u8, last: u8) -> Self {
        let mut table = self.0;
        let mut byte = first as usize;
        while byte <= last as usize {
            table[byte] = true;
            byte += 1;
        }
        Self(table)
    }

    const fn assign(&self, bytes: &str, member: bool) -> Self {
        let mut table = self.0;
        let mut at = 0;
        while at < bytes.len() {
            table[bytes.as_bytes()[at] as usize] = member;
            at += 1;
        }
        Self(table)
    }

    #[inline(always)]
    pub const fn has(&self, byte: u8) -> bool {
        self.0[byte as usize]
    }
}

pub static DIGIT: Set = Set::of("0123456789");
pub static HEX: Set = DIGIT.with("abcdefABCDEF");
pub static SMALL: Set = Set::of("").with_range(b'a', b'z');
pub static CAPITAL: Set = Set::of("").with_range(b'A', b'Z');
pub static LETTER: Set = SMALL.with_range(b'A', b'Z');
pub static ALNUM: Set = LETTER.with_range(b'0', b'9');
pub static NAME: Set = ALNUM.with("_-");
pub static DOTTED_NAME: Set = NAME.with(".");
pub static BLANK: Set = Set::of(" \t");
pub static SPACE: Set = BLANK.with("\r\n");
pub static QUOTE: Set = Set::of("\"'`");
/// Printable ASCII, less the space.
pub static GRAPHIC: Set = Set::of("").with_range(b'!', b'~');
/// The bytes of a character in UTF-8, after its first.
pub static CONTINUATION: Set = Set::of("").with_range(0x80, 0xbf);
/// Everything up to a line break.
pub static LINE: Set = Set::of("").with_range(1, 0xff).without("\r\n");

/// A one in each of eight bytes.
const ONES: u64 = u64::MAX / 0xff;

/// How many of eight bytes are letters or digits, before the first that is neither. A loop would mispredict each word's end.
#[inline(always)]
pub fn leading_alnums(bytes: u64) -> usize {
    // Adding carries into a byte's top bit from a given value on.
    let (low, small) = (bytes & (ONES * 0x7f), bytes & (ONES * 0x7f) | (ONES * 0x20));
    let digits = (low + ONES * (0x80 - b'0' as u64)) & !(low + ONES * (0x7f - b'9' as u64));
    let letters = (small + ONES * (0x80 - b'a' as u64)) & !(small + ONES * (0x7f - b'z' as u64));
    ((!(digits | letters) | bytes) & ONES << 7).trailing_zeros() as usize / 8
}

#[derive(Clone, Copy, Default)]
pub struct Text<'a>(pub &'a [u8]);

impl<'a> Text<'a> {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.len()
    }

    /// The byte at `at`. As a call it is smaller, at each of hundreds of places.
    #[cfg_attr(target_arch = "wasm32", inline(never))]
    pub fn at(self, at: usize) -> u8 {
        self.peek(at)
    }

    /// The same, for loops that see every byte.
    #[inline(always)]
    pub fn peek(self, at: usize) -> u8 {
        if at < self.0.len() { self.0[at] } else { 0 }
    }

    #[inline(never)]
    pub fn before(self, at: usize) -> u8 {
        self.peek(at.wrapping_sub(1))
    }

    #[inline(always)]
    fn lower(self, at: usize) -> u8 {
        let byte = self.peek(at);
        byte | u8::from(byte.wrapping_sub(b'A') < 26) << 5
    }

    pub fn slice(self, start: usize, end: usize) -> &'a [u8] {
        let end = if end < self.len() { end } else { self.len() };
        if start < end { &self.0[start..end] } else { &[] }
    }

    pub fn word(self, start: usize, end: usize) -> Word {
        Word::of(self.slice(start, end))
    }

    /// The same text, cut at `end`. A search that may fail looks through such a window, to keep time linear.
    pub fn until(self, end: usize) -> Self {
        Self(self.slice(0, end))
    }

    // The loops that see every byte index by hand: when optimising for size, iterators stay function calls.

    /// The end of the run of `set` that starts at `from`.
    pub fn skip(self, from: usize, set: &Set) -> usize {
        let mut at = from;
        // Four at a time and without a branch, since a run's end is hard to predict.
        while let Some((_, [a, b, c, d, ..])) = self.0.split_at_checked(at) {
            let one = set.has(*a) as usize;
            let two = one & set.has(*b) as usize;
            let three = two & set.has(*c) as usize;
            if three & set.has(*d) as usize == 0 {
                return at + one + two + three;
            }
            at += 4;
        }
        while at < self.0.len() && set.has(self.0[at]) {
            at += 1;
        }
        at
    }

    /// The eight bytes from `at` on, the first one lowest.
    #[inline(always)]
    pub fn eight(self, at: usize) -> u64 {
        if let Some((_, [a, b, c, d, e, f, g, h, ..])) = self.0.split_at_checked(at) {
            return u64::from_le_bytes([*a, *b, *c, *d, *e, *f, *g, *h]);
        }
        self.last_few(at)
    }

    fn last_few(self, from: usize) -> u64 {
        self.slice(from, self.len()).iter().rfold(0, |bytes, &byte| bytes << 8 | u64::from(byte))
    }

    /// The first `one` or `other` from `from` on, or the end. Frames are mostly long strings, so this takes strides.
    pub fn skip_to(self, from: usize, one: u8, other: u8) -> usize {
        let (ones, others) = (ONES * one as u64, ONES * other as u64);
        let mut at = from;
        while let Some((_, [a, b, c, d, e, f, g, h, ..])) = self.0.split_at_checked(at) {
            let bytes = u64::from_le_bytes([*a, *b, *c, *d, *e, *f, *g, *h]);
            let (first, second) = (bytes ^ ones, bytes ^ others);
            let hits = (first.wrapping_sub(ONES) & !first | second.wrapping_sub(ONES) & !second) & ONES << 7;
            if hits != 0 {
                return at + hits.trailing_zeros() as usize / 8;
            }
            at += 8;
        }
        while at < self.len() {
            if self.0[at] == one || self.0[at] == other {
                return at;
            }
            at += 1;
        }
        self.len()
    }

    /// The start of the run of `set` that ends at `from`, looking at no more than `most` bytes.
    pub fn skip_back(self, from: usize, set: &Set, most: usize) -> usize {
        let floor = from.saturating_sub(most);
        let mut at = from;
        while at > floor && at <= self.0.len() && set.has(self.0[at - 1]) {
            at -= 1;
        }
        at
    }

    /// `end`, moved back over any of `set`, but not past `start`.
    pub fn trim_end(self, start: usize, end: usize, set: &Set) -> usize {
        self.skip_back(end, set, end.saturating_sub(start))
    }

    /// Whether `literal`, written in lower case, stands at `at` in any case.
    pub fn has(self, at: usize, literal: &str) -> bool {
        debug_assert!(!literal.contains('|'), "alternatives are for `has_any`");
        let literal = literal.as_bytes();
        let mut index = 0;
        while index < literal.len() && self.lower(at.wrapping_add(index)) == literal[index] {
            index += 1;
        }
        index == literal.len()
    }

    pub fn has_exactly(self, at: usize, bytes: &[u8]) -> bool {
        let mut index = 0;
        while index < bytes.len() && self.peek(at + index) == bytes[index] {
            index += 1;
        }
        index == bytes.len()
    }

    /// The position after `literal`, if it stands at `at`.
    #[inline(always)]
    pub fn after(self, at: usize, literal: &str) -> Option<usize> {
        if self.has(at, literal) { Some(at + literal.len()) } else { None }
    }

    pub fn has_before(self, end: usize, literal: &str) -> bool {
        end >= literal.len() && self.has(end - literal.len(), literal)
    }

    #[inline(always)]
    pub fn has_any(self, at: usize, literals: &str) -> bool {
        self.after_or_zero(at, literals.as_bytes()) != 0
    }

    /// The position after the first of `literals`, separated by `|`, that stands at `at`.
    #[inline(always)]
    pub fn after_any(self, at: usize, literals: &str) -> Option<usize> {
        // Without multi-value returns, an `Option` would come back through memory at each of a hundred calls.
        let end = self.after_or_zero(at, literals.as_bytes());
        if end == 0 { None } else { Some(end) }
    }

    fn after_or_zero(self, at: usize, literals: &[u8]) -> usize {
        let mut index = 0;
        while index < literals.len() {
            let mut end = at;
            while index < literals.len() && literals[index] != b'|' && literals[index] == self.lower(end) {
                (index, end) = (index + 1, end.wrapping_add(1));
            }
            if index == literals.len() || literals[index] == b'|' {
                return end;
            }
            while index < literals.len() && literals[index] != b'|' {
                index += 1;
            }
            index += 1;
        }
        0
    }

    /// The first place in `start..end` where `literal` begins.
    pub fn find(self, start: usize, end: usize, literal: &str) -> Option<usize> {
        let (first, end) = (*literal.as_bytes().first()?, end.min(self.len()));
        let mut at = start;
        while at < end && !(self.lower(at) == first && self.has(at, literal)) {
            at += 1;
        }
        (at < end).then_some(at)
    }

    /// The first place from `from` on where exactly these bytes stand.
    pub fn position(self, from: usize, wanted: &[u8]) -> Option<usize> {
        let first = *wanted.first()?;
        let mut at = self.skip_to(from, first, first);
        while at < self.len() && !self.has_exactly(at, wanted) {
            at = self.skip_to(at + 1, first, first);
        }
        (at < self.len()).then_some(at)
    }

    /// Whether one of `words` stands in `start..end`, as a whole run of `set` that has two bytes or more and is no flag.
    pub fn has_word(self, start: usize, end: usize, set: &Set, words: Words) -> bool {
        let text = self.until(end);
        let (mut at, mut word) = (start, start);
        while at <= text.len() {
            if !set.has(text.peek(at)) {
                if at > word + 1 && text.at(word) != b'-' && words.has(text.word(word, at)) {
                    return true;
                }
                word = at + 1;
            }
            at += 1;
        }
        false
    }

    /// Whether only blanks stand between `at` and the end of its line.
    pub fn ends_line(self, at: usize) -> bool {
        self.is_line_end(self.skip(at, &BLANK))
    }

    pub fn any(self, start: usize, end: usize, set: &Set) -> bool {
        let (bytes, mut at) = (self.slice(start, end), 0);
        while at < bytes.len() && !set.has(bytes[at]) {
            at += 1;
        }
        at < bytes.len()
    }

    /// The end of the digits at `at`, if there are any.
    pub fn after_digits(self, at: usize) -> Option<usize> {
        Some(self.skip(at, &DIGIT)).filter(|&end| end > at)
    }

    /// The value of the decimal digits in `start..end`, saturating.
    pub fn number(self, start: usize, end: usize) -> u32 {
        self.slice(start, end).iter().fold(0, |sum, digit| sum.saturating_mul(10).saturating_add(u32::from(digit & 15)))
    }

    /// The value of exactly `digits` hexadecimal digits.
    pub fn hex(self, at: usize, digits: usize) -> Option<u32> {
        (at..at + digits).try_fold(0, |sum, at| Some(sum << 4 | char::from(self.at(at)).to_digit(16)?))
    }

    /// A decimal number such as `20.5` and its end. The standard parser would add 10 kB to the download.
    pub fn decimal(self, at: usize) -> Option<(f64, usize)> {
        let point = self.after_digits(at)?;
        let end = if self.at(point) == b'.' { self.after_digits(point + 1).unwrap_or(point) } else { point };
        let digit = |byte: &u8| f64::from(byte & 15);
        let whole = self.slice(at, point).iter().fold(0.0, |sum, byte| sum * 10.0 + digit(byte));
        let fraction = self.slice(point + 1, end).iter().rev().fold(0.0, |sum, byte| (sum + digit(byte)) / 10.0);
        Some((whole + fraction, end))
    }

    pub fn is_line_start(self, at: usize) -> bool {
        !LINE.has(self.before(at))
    }

    pub fn is_line_end(self, at: usize) -> bool {
        !LINE.has(self.at(at))
    }

    /// The start of the line after the one that ends at `line_end`.
    pub fn next_line(self, line_end: usize) -> Option<usize> {
        match [self.at(line_end), self.at(line_end + 1)] {
            [b'\r', b'\n'] => Some(line_end + 2),
            [b'\r' | b'\n', _] => Some(line_end + 1),
            _ => None,
        }
    }

    /// The ASCII word before `at`, across a few blanks and marks.
    pub fn word_before(self, at: usize) -> Word {
        static GAP: Set = BLANK.with("\"'`:=(_-.");
        let end = self.skip_back(at, &GAP, 4);
        self.word(self.skip_back(end, &LETTER, 24), end)
    }
}

/// `text[start..end]`, or nothing if that is no range of characters. Unlike indexing, it cannot panic.
pub fn part(text: &str, start: usize, end: usize) -> &str {
    text.get(start..end.min(text.len())).unwrap_or_default()
}

/// The last character boundary at or before `at`.
pub fn boundary(text: &str, at: usize) -> usize {
    (0..=at.min(text.len())).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0)
}

/// The pieces of `text` between each `separator`, an ASCII byte.
pub fn pieces(text: &str, separator: u8) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let piece;
        (piece, rest) = split(rest?, separator);
        Some(piece)
    })
}

/// What stands before the first `separator`, an ASCII byte, and what follows it.
pub fn split(text: &str, separator: u8) -> (&str, Option<&str>) {
    let end = Text(text.as_bytes()).skip_to(0, separator, separator);
    (part(text, 0, end), (end < text.len()).then(|| part(text, end + 1, text.len())))
}

/// `text` without white space or a byte-order mark around it.
pub fn trim(text: &str) -> &str {
    match text.as_bytes() {
        // Every frame comes through here several times, and most have nothing to trim.
        [b'!'..=b'~', .., b'!'..=0xff] => text,
        [0xef, 0xbb, 0xbf, ..] => part(text, 3, text.len()).trim_ascii(),
        _ => text.trim_ascii(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stride_ends_a_word_where_a_loop_does() {
        for byte in 0..=0xff {
            for length in 0..8 {
                let bytes = [&b"aZ09zA5"[..length], &[byte]].concat();
                assert_eq!(leading_alnums(Text(&bytes).eight(0)), Text(&bytes).skip(0, &ALNUM), "{bytes:?}");
            }
        }
    }
}
