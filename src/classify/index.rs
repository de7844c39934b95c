//! Finds which rows an error matches. Each of its terms is looked up once, however many rows there are.

use super::pack::{Rule, SLOTS, Slot, unpack};
use super::row::MAX_GROUPS;
use super::scan::{Span, for_each_term};
use super::terms::{Letters, Term};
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
        self.position = for_each_term(text, self.position, &mut |term, span| {
            entries(term).for_each(|entry| self.note(entry, span));
        });
    }

    fn note(&mut self, entry: &Entry, span: Span) {
        let found = &mut self.by_row[usize::from(entry.row)];
        match entry.slot {
            Slot::Code | Slot::Class => {}
            Slot::Phrase => found.is_said = true,
            Slot::Needs => found.has_needed_term = true,
            Slot::Veto => found.is_vetoed = true,
            Slot::Group(place) => {
                let head = INDEX.rules[usize::from(entry.row)].head;
                found.last[usize::from(place)] = Some(span.end);
                let is_near = |last: &Option<u32>| last.is_some_and(|at| span.start <= at + 2 * u32::from(head.within));
                found.is_said |= found.last.iter().take(head.groups()).all(is_near);
            }
        }
    }
}
