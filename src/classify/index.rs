//! Finds which rows an error matches. Each of its terms is looked up once, however many rows there are.

use super::pack::{Rule, SLOTS, Slot, unpack};
use super::row::MAX_GROUPS;
use super::terms::{ANY_ENDING, Class, Letters, MAX_WORDS, PREFIX_BYTES, SENTENCE_END, Term, Token, Tokens};
use crate::decode::{Code, Origin};
use std::sync::LazyLock;

#[derive(Clone, Copy)]
struct Entry {
    term: Term,
    row: u16,
    slot: Slot,
}

const BUCKETS: usize = 1 << 11;

pub struct Index {
    /// A row's number is its place here.
    pub rules: Vec<Rule>,
    buckets: Vec<Vec<Entry>>,
}

pub static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let mut index = Index { rules: unpack(), buckets: Vec::new() };
    index.buckets.resize_with(BUCKETS, Vec::new);
    for (rule, row) in index.rules.iter().zip(0..) {
        for (terms, slot) in rule.terms.iter().zip(SLOTS) {
            terms.iter().for_each(|&term| index.buckets[bucket(term)].push(Entry { term, row, slot }));
        }
    }
    index
});

fn bucket(term: Term) -> usize {
    (term.0 ^ term.0 >> 16) as usize % BUCKETS
}

fn entries(term: Term) -> impl Iterator<Item = &'static Entry> {
    INDEX.buckets[bucket(term)].iter().filter(move |entry| entry.term == term)
}

/// How far a token sets its neighbours apart, in half words. No terms meet across a full stop.
fn width(token: &Token) -> u32 {
    match token.class {
        Class::Attached | Class::Joined => 0,
        Class::Character => 1,
        Class::Word | Class::Comma => 2,
        Class::Colon => 8,
        Class::FullStop => 1024,
    }
}

/// What an error has of one row.
#[derive(Clone, Copy, Default)]
pub struct RowMatch {
    /// The place among the error's codes of the innermost that the row lists.
    pub code: Option<u8>,
    /// A phrase is there, or the terms meet.
    pub is_said: bool,
    pub has_needed_term: bool,
    pub is_vetoed: bool,
    /// Where each group's last term ended.
    last: [Option<u32>; MAX_GROUPS],
}

/// A [`RowMatch`] for each row.
#[derive(Clone)]
pub struct RowMatches {
    by_row: Vec<RowMatch>,
    /// How far the reading has come, in half words.
    position: u32,
}

impl RowMatches {
    pub fn of_codes(codes: &[Code]) -> Self {
        let mut by_row = vec![RowMatch::default(); INDEX.rules.len()];
        for (code, place) in codes.iter().zip(0..).filter(|(code, _)| code.origin != Origin::Incidental) {
            let slot = if code.is_class() { Slot::Class } else { Slot::Code };
            for form in code.forms() {
                let listings = entries(Letters::of(form.as_bytes()).term()).filter(|entry| entry.slot == slot);
                listings.for_each(|entry| by_row[usize::from(entry.row)].code = Some(place));
            }
        }
        Self { by_row, position: 0 }
    }

    pub fn get(&self, number: usize) -> &RowMatch {
        &self.by_row[number]
    }

    /// Reads whole sentences.
    pub fn read(&mut self, text: &str) {
        let text = ["\n", text, "\n"].concat();
        let (mut reader, mut tokens) = (Tokens(text.as_bytes()), Vec::new());
        while let Some(token) = reader.take_one() {
            tokens.push(token);
        }
        for (start, first) in tokens.iter().enumerate() {
            self.position += width(first);
            let (mut letters, mut end) = (Letters::NONE, self.position - width(first));
            for at in (start..tokens.len().min(start + MAX_WORDS)).filter(|_| first.class != Class::Joined) {
                if tokens[at].class == Class::FullStop {
                    self.look_up(letters.then(SENTENCE_END), end);
                }
                end += width(&tokens[at]);
                if at < start + 2 {
                    for prefix in PREFIX_BYTES.map_while(|length| tokens[at].word.get(..length)) {
                        self.look_up(letters.then(Letters::of(prefix)).then(ANY_ENDING), end);
                    }
                }
                letters = letters.then(tokens[at].letters);
                if tokens.get(at + 1).is_none_or(|next| next.class != Class::Joined) {
                    self.look_up(letters, end);
                }
            }
        }
    }

    fn look_up(&mut self, letters: Letters, end: u32) {
        entries(letters.term()).for_each(|entry| self.note(entry, end));
    }

    fn note(&mut self, entry: &Entry, end: u32) {
        let found = &mut self.by_row[usize::from(entry.row)];
        match entry.slot {
            Slot::Code | Slot::Class => {}
            Slot::Phrase => found.is_said = true,
            Slot::Needs => found.has_needed_term = true,
            Slot::Veto => found.is_vetoed = true,
            Slot::Group(place) => {
                let head = INDEX.rules[usize::from(entry.row)].head;
                found.last[usize::from(place)] = Some(end);
                let is_near =
                    |last: &Option<u32>| last.is_some_and(|at| self.position <= at + 2 * u32::from(head.within));
                found.is_said |= found.last.iter().take(head.groups()).all(is_near);
            }
        }
    }
}
