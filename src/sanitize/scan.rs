//! The one pass over a text. It stops at words and punctuation, and asks the rows of the table that could begin there.
//!
//! Time stays linear because the pass resumes after each finding, and a detector that finds nothing has looked
//! only through a bounded window, or at a run that no other attempt of its own will read again.

use super::context::{Choices, Context};
use super::detect::{echoes, prefixes, tokens};
use super::ranges::push;
use super::rule::{Redaction, RuleGroup};
use super::table::{Detector, ROWS, Row, Trigger};
use super::view::{UNENCODED, ansi_end, is_encoded};
use crate::base::text::{ALNUM, NAME, Set, Text, leading_alnums};
use crate::base::words::Listed;

/// A set of rows: one bit for each, in the table's order. Each 64 rows of the table have an index of their own.
type Rows = u64;
const INDEXES: usize = ROWS.len().div_ceil(64);

/// No shape asks for a longer word.
const LONGEST_SHAPE: usize = 31;

/// An inverted index of the table's triggers: from a byte or word of the text to the rows to try.
#[derive(Clone, Copy)]
struct Index {
    /// By the byte before a mark or a word, by the mark or the word's first byte, and by the byte after it.
    before: [Rows; 256],
    first: [Rows; 256],
    after: [Rows; 256],
    length: [Rows; LONGEST_SHAPE + 1],
    words: [Rows; 2048],
    token_prefix: Rows,
    groups: [Rows; RuleGroup::ALL.len()],
}

#[inline(always)]
const fn word_slot(first: u8, second: u8, last: u8, length: usize) -> usize {
    let key = (first as u32 | (second as u32) << 8 | (last as u32) << 16 | 0x20_2020) ^ (length as u32) << 24;
    (key.wrapping_mul(0x9e37_79b1) >> 21) as usize
}

const fn add_bytes(table: &mut [Rows; 256], bytes: &Set, row: Rows) {
    let mut byte = 0;
    while byte < 256 {
        if bytes.has(byte as u8) {
            table[byte] |= row;
        }
        byte += 1;
    }
}

impl Index {
    const fn add(&mut self, trigger: &Trigger, row: Rows) {
        match trigger {
            Trigger::Words(before, list, after) => {
                add_bytes(&mut self.before, before, row);
                add_bytes(&mut self.after, after, row);
                let mut listed = Listed::new(std::slice::from_ref(list));
                while let Some((_, word)) = listed.next() {
                    assert!(word.len() >= 2, "a word has at least two letters");
                    self.words[word_slot(word[0], word[1], word[word.len() - 1], word.len())] |= row;
                }
            }
            Trigger::TokenPrefix => self.token_prefix |= row,
            Trigger::Shape(before, first, shortest) => {
                assert!(*shortest <= LONGEST_SHAPE);
                add_bytes(&mut self.before, before, row);
                add_bytes(&mut self.first, first, row);
                let mut length = *shortest;
                while length <= LONGEST_SHAPE {
                    self.length[length] |= row;
                    length += 1;
                }
            }
            Trigger::Mark(before, mark, after) => {
                add_bytes(&mut self.before, before, row);
                add_bytes(&mut self.first, mark, row);
                add_bytes(&mut self.after, after, row);
            }
        }
    }
}

static INDEX: [Index; INDEXES] = {
    let (bytes, length, groups) = ([0; 256], [0; LONGEST_SHAPE + 1], [0; RuleGroup::ALL.len()]);
    let empty = Index { before: bytes, first: bytes, after: bytes, length, words: [0; 2048], token_prefix: 0, groups };
    let (mut indexes, mut row) = ([empty; INDEXES], 0);
    while row < ROWS.len() {
        let Row(_, group, trigger, ..) = &ROWS[row];
        indexes[row / 64].add(trigger, 1 << (row % 64));
        indexes[row / 64].groups[*group as usize] |= 1 << (row % 64);
        row += 1;
    }
    indexes
};

static DETECTORS: [Detector; ROWS.len()] = {
    let (mut detectors, mut row): ([Detector; ROWS.len()], _) = ([|_, _| None; ROWS.len()], 0);
    while row < ROWS.len() {
        Row(_, _, _, detectors[row], _) = ROWS[row];
        row += 1;
    }
    detectors
};

pub fn scan<'a>(choices: Choices<'a>, text: Text<'a>) -> Context<'a> {
    let mut enabled = [Rows::MAX; INDEXES];
    for &group in if choices.disabled == 0 { &[][..] } else { &RuleGroup::ALL } {
        for (rows, index) in enabled.iter_mut().zip(&INDEX).filter(|_| !choices.is_on(group)) {
            *rows &= !index.groups[group as usize];
        }
    }
    let mut context = Context { choices, text, ..Context::default() };
    pass(&mut context, enabled);
    echoes::add_repeats(&mut context);
    context
}

#[inline(never)]
fn pass(context: &mut Context, enabled: [Rows; INDEXES]) {
    let (text, prefixes) = (context.text, &*prefixes::INDEX);
    let (mut at, mut noted_until) = (0, 0);
    while at < text.len() {
        let (start, byte, before) = (at, text.0[at], text.peek(at.wrapping_sub(1)) as usize);
        at += 1;
        if ALNUM.has(byte) {
            let opening = text.eight(start);
            at = start + leading_alnums(opening);
            if at == start + 8 {
                at = text.skip(at, &ALNUM);
            }
            let (length, next) = (at - start, text.peek(at));
            let slot = word_slot(byte, (opening >> 8) as u8, text.peek(at - 1), length);
            let may_be_token = prefixes.may_begin(opening) && (length > tokens::MIN_BODY || next != b' ');
            let length = if length < LONGEST_SHAPE { length } else { LONGEST_SHAPE };
            at = ask(context, &enabled, start, at, |index| {
                let shaped = index.first[byte as usize] & index.length[length];
                let named = index.words[slot] & index.after[next as usize];
                (shaped | named) & index.before[before] | if may_be_token { index.token_prefix } else { 0 }
            });
            // Skip the space after a word, since no row is triggered there.
            at += (text.peek(at) == b' ' && text.peek(at - 1) < 0x80) as usize;
            continue;
        }
        let after = text.peek(at) as usize;
        at = ask(context, &enabled, start, at, |it| it.first[byte as usize] & it.before[before] & it.after[after]);
        if !UNENCODED.has(byte) && start >= noted_until && is_encoded(text, start) {
            context.rescan_offsets.push(start);
            noted_until = text.skip_to(start, b'\n', b'\n');
        }
        if byte == 0x1b {
            // A colour code may be all that parts two words, and its last letter begins neither.
            at = ansi_end(text, start).unwrap_or(at);
        }
    }
}

/// Asks the rows that `want` gives about `start..end` until one finds something, and returns where to resume.
#[inline(always)]
fn ask(context: &mut Context, enabled: &[Rows], start: usize, end: usize, want: impl Fn(&Index) -> Rows) -> usize {
    let mut number = 0;
    while number < INDEXES {
        let mut rows = want(&INDEX[number]) & enabled[number];
        while rows != 0 {
            if let Some(found) = DETECTORS[64 * number + rows.trailing_zeros() as usize](context, start) {
                return record(context, found).max(end);
            }
            rows &= rows - 1;
        }
        number += 1;
    }
    end
}

/// Returns the finding's end. One that ends inside a token takes the rest too, which without its prefix nothing would know.
fn record(context: &mut Context, mut found: Redaction) -> usize {
    let (text, end) = (context.text, found.end);
    if matches!(text.at(end), b'-' | b'_' | b'.') && NAME.has(text.at(end + 1)) {
        let mut token = |set| tokens::at_prefix(context, text.skip_back(end, set, 64));
        found.end = token(&ALNUM).or_else(|| token(&NAME)).map_or(end, |token| token.end.max(end));
    }
    push(&mut context.found, found);
    found.end
}

#[cfg(test)]
mod tests {
    use super::super::{examples::fill, ranges::tidy, view::View};
    use super::*;

    fn sanitize_without(row: Option<usize>, text: &str) -> String {
        let choices = Choices { hides_bodies: true, ..Choices::default() };
        let mut context = Context { choices, text: Text(text.as_bytes()), ..Context::default() };
        pass(
            &mut context,
            std::array::from_fn(|at| !row.filter(|row| row / 64 == at).map_or(0, |row| 1 << (row % 64))),
        );
        String::from_utf8(View::redacted(context.text, &tidy(context.text, context.found)).bytes).unwrap()
    }

    #[test]
    fn every_row_fires_on_its_example_and_decides_it() {
        for (index, Row(id, .., [text, expected])) in ROWS.iter().enumerate() {
            assert_eq!(sanitize_without(None, &fill(text)), *expected, "{id}");
            assert_ne!(sanitize_without(Some(index), &fill(text)), *expected, "{id} is not needed");
            assert_eq!(ROWS.iter().filter(|Row(other, ..)| other == id).count(), 1, "{id}");
        }
    }
}
