//! The one pass over a text. It stops at words and punctuation, and asks the rows of the table that could begin there.
//!
//! Time stays linear because the pass resumes after each finding, and a detector that finds nothing has looked
//! only through a bounded window, or at a run that no other attempt of its own will read again.

use super::context::{Choices, Context};
use super::detect::{echoes, prefixes, tokens};
use super::ranges::push;
use super::rule::{Redaction, RuleGroup};
use super::table::{Detector, ROWS, Trigger};
use super::view::{UNENCODED, ansi_end, is_encoded};
use crate::base::text::{ALNUM, NAME, Set, Text, leading_alnums};
use crate::base::words::Listed;

/// A set of rows: one bit for each, in the table's order.
type Rows = u64;
const _: () = assert!(ROWS.len() <= Rows::BITS as usize);

/// No shape asks for a longer word.
const LONGEST_SHAPE: usize = 31;

/// The table's triggers, turned round: from what stands in the text to the rows that want it.
struct Index {
    /// By the byte before a mark or a word, by the mark or the word's first byte, and by the byte after a mark.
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
            Trigger::Words(list) => {
                let mut listed = Listed::new(std::slice::from_ref(list));
                while let Some((_, word)) = listed.next() {
                    assert!(word.len() >= 2, "a word has at least two letters");
                    self.words[word_slot(word[0], word[1], word[word.len() - 1], word.len())] |= row;
                }
            }
            Trigger::TokenPrefix => self.token_prefix |= row,
            Trigger::Shape { before, first, shortest } => {
                assert!(*shortest <= LONGEST_SHAPE);
                add_bytes(&mut self.before, before, row);
                add_bytes(&mut self.first, first, row);
                let mut length = *shortest;
                while length <= LONGEST_SHAPE {
                    self.length[length] |= row;
                    length += 1;
                }
            }
            Trigger::Mark { before, mark, after } => {
                add_bytes(&mut self.before, before, row);
                add_bytes(&mut self.first, mark, row);
                add_bytes(&mut self.after, after, row);
            }
        }
    }
}

static INDEX: Index = {
    let mut index = Index {
        before: [0; 256],
        first: [0; 256],
        after: [0; 256],
        length: [0; LONGEST_SHAPE + 1],
        words: [0; 2048],
        token_prefix: 0,
        groups: [0; RuleGroup::ALL.len()],
    };
    let mut row = 0;
    while row < ROWS.len() {
        index.add(&ROWS[row].trigger, 1 << row);
        index.groups[ROWS[row].group as usize] |= 1 << row;
        row += 1;
    }
    index
};

static DETECTORS: [Detector; ROWS.len()] = {
    let mut detectors = [ROWS[0].detector; ROWS.len()];
    let mut row = 0;
    while row < ROWS.len() {
        detectors[row] = ROWS[row].detector;
        row += 1;
    }
    detectors
};

pub fn scan<'a>(choices: &'a Choices, text: Text<'a>) -> Context<'a> {
    let enabled = choices.disabled.iter().fold(Rows::MAX, |rows, &group| rows & !INDEX.groups[group as usize]);
    let mut context = Context::new(choices, text);
    pass(&mut context, enabled);
    echoes::add_repeats(&mut context);
    context
}

#[inline(never)]
fn pass(context: &mut Context, enabled: Rows) {
    let text = context.text;
    let bytes = text.0;
    let mut at = 0;
    while at < bytes.len() {
        let (start, byte) = (at, bytes[at]);
        at += 1;
        let mut rows = INDEX.first[byte as usize] & INDEX.before[text.before(start) as usize];
        if ALNUM.has(byte) {
            let opening = text.eight(start);
            at = start + leading_alnums(opening);
            if at == start + 8 {
                at = text.skip(at, &ALNUM);
            }
            let (second, third) = ((opening >> 8) as u8, (opening >> 16) as u8);
            let length = at - start;
            rows &= INDEX.length[if length < LONGEST_SHAPE { length } else { LONGEST_SHAPE }];
            rows |= INDEX.words[word_slot(byte, second, bytes[at - 1], length)];
            if prefixes::may_begin(byte, second, third) && (length > tokens::MIN_BODY || text.at(at) != b' ') {
                rows |= INDEX.token_prefix;
            }
            if rows != 0 {
                at = ask(context, rows & enabled, start, at);
            }
            // Most words are followed by a space, which there begins nothing.
            at += (text.at(at) == b' ' && text.before(at) < 0x80) as usize;
            continue;
        }
        rows &= INDEX.after[text.at(at) as usize];
        if rows != 0 {
            at = ask(context, rows & enabled, start, at);
        }
        if !UNENCODED.has(byte) && is_encoded(text, start) {
            context.is_encoded = true;
            context.doubt(start);
            if byte == 0x1b {
                // A colour code may be all that parts two words, and its last letter begins neither.
                at = ansi_end(text, start).unwrap_or(at);
            }
        }
    }
}

/// Asks `rows` about `start..end` until one finds something, and returns where to resume.
fn ask(context: &mut Context, mut rows: Rows, start: usize, end: usize) -> usize {
    while rows != 0 {
        if let Some(mut found) = DETECTORS[rows.trailing_zeros() as usize](context, start) {
            found.end = end_with_token(context, found);
            push(&mut context.found, found);
            return found.end.max(end);
        }
        rows &= rows - 1;
    }
    end
}

/// A finding that ends inside a token takes the rest of it too, which without its prefix nothing would know.
fn end_with_token(context: &mut Context, Redaction { end, .. }: Redaction) -> usize {
    let text = context.text;
    if !matches!(text.at(end), b'-' | b'_' | b'.') || !NAME.has(text.at(end + 1)) {
        return end;
    }
    let starts = [&ALNUM, &NAME].map(|set| text.skip_back(end, set, 64));
    starts.iter().find_map(|&start| tokens::at_prefix(context, start)).map_or(end, |token| token.end.max(end))
}

#[cfg(test)]
mod tests {
    use super::super::{examples::fill, ranges::tidy, view::View};
    use super::*;

    fn sanitize_with(rows: Rows, text: &str) -> String {
        let choices = Choices::default();
        let mut context = Context::new(&choices, Text(text.as_bytes()));
        pass(&mut context, rows);
        String::from_utf8(View::redacted(context.text, &tidy(text, context.found)).bytes).unwrap()
    }

    #[test]
    fn every_row_fires_on_its_example_and_decides_it() {
        for (index, row) in ROWS.iter().enumerate() {
            let (text, expected) = (fill(row.example[0]), row.example[1]);
            assert_eq!(sanitize_with(Rows::MAX, &text), expected, "{}", row.id);
            assert_ne!(sanitize_with(!(1 << index), &text), expected, "{} is not needed", row.id);
            assert_eq!(ROWS.iter().filter(|other| other.id == row.id).count(), 1, "{}", row.id);
        }
    }
}
