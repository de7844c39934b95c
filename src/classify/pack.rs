//! Lays the rows out for shipping, at compile time: all terms in one array, all clues in another, and a few bytes a
//! row to say which are whose. As written, a row is mostly pointers and empty lists, which compress badly.

use super::row::{Group, MAX_GROUPS, Row};
use super::rules::{TABLES, Table};
use super::terms::Term;
use crate::base::model::{Kind, Reason};
use crate::decode::Clue;

/// The field of a row that lists a term.
#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    Code,
    Class,
    Phrase,
    Needs,
    Veto,
    Group(u8),
}

pub const SLOTS: [Slot; 5 + MAX_GROUPS] =
    [Slot::Code, Slot::Class, Slot::Phrase, Slot::Needs, Slot::Veto, Slot::Group(0), Slot::Group(1), Slot::Group(2)];

/// A row without its id and its lists.
#[derive(Clone, Copy)]
pub struct Head {
    pub table: Table,
    pub kind: Kind,
    pub reason: Option<Reason>,
    pub retryable: Option<bool>,
    pub in_tools: bool,
    pub within: u8,
    id_length: u8,
    term_counts: [u8; SLOTS.len()],
    clue_counts: [u8; 4],
}

impl Head {
    pub fn needs_terms(&self) -> bool {
        let [_, _, _, needed, ..] = self.term_counts;
        needed > 0
    }

    /// How many groups of terms must meet.
    pub fn groups(&self) -> usize {
        let [.., third] = self.term_counts;
        2 + usize::from(third > 0)
    }
}

/// A row as it is used.
pub struct Rule {
    pub head: &'static Head,
    pub id: &'static str,
    /// By [`SLOTS`].
    pub terms: [Group; SLOTS.len()],
    /// `clues`, `needs_clues`, `veto_clues` and `despite`.
    pub clues: [&'static [Clue]; 4],
}

/// Every row, in the order of the tables.
pub fn unpack() -> Vec<Rule> {
    let (mut ids, mut terms, mut clues) = (&IDS[..], &TERMS[..], &CLUES[..]);
    let mut rules = Vec::new();
    for head in &HEADS {
        let id = std::str::from_utf8(take(&mut ids, head.id_length)).unwrap_or_default();
        let mut rule = Rule { head, id, terms: [&[]; SLOTS.len()], clues: [&[]; 4] };
        (0..rule.terms.len()).for_each(|at| rule.terms[at] = take(&mut terms, head.term_counts[at]));
        (0..rule.clues.len()).for_each(|at| rule.clues[at] = take(&mut clues, head.clue_counts[at]));
        rules.push(rule);
    }
    rules
}

fn take<T>(items: &mut &'static [T], count: u8) -> &'static [T] {
    items.split_off(..usize::from(count)).unwrap_or_default()
}

/// A first pass, into empty arrays, only counts.
const SIZES: Packed<0, 0, 0, 0> = pack();
const PACKED: Packed<{ SIZES.heads.count }, { SIZES.ids.count }, { SIZES.terms.count }, { SIZES.clues.count }> = pack();

static HEADS: [Head; SIZES.heads.count] = PACKED.heads.items;
static IDS: [u8; SIZES.ids.count] = PACKED.ids.items;
static TERMS: [Term; SIZES.terms.count] = PACKED.terms.items;
static CLUES: [Clue; SIZES.clues.count] = PACKED.clues.items;

struct Packed<const HEADS: usize, const IDS: usize, const TERMS: usize, const CLUES: usize> {
    heads: List<Head, HEADS>,
    ids: List<u8, IDS>,
    terms: List<Term, TERMS>,
    clues: List<Clue, CLUES>,
}

/// With no room, it only counts.
struct List<T, const N: usize> {
    items: [T; N],
    count: usize,
}

impl<T: Copy, const N: usize> List<T, N> {
    const fn new(filler: T) -> Self {
        Self { items: [filler; N], count: 0 }
    }

    /// Returns how many it added.
    const fn add(&mut self, items: &[T]) -> u8 {
        assert!(items.len() <= u8::MAX as usize, "a row's list is too long");
        if N > 0 {
            self.items.split_at_mut(self.count).1.split_at_mut(items.len()).0.copy_from_slice(items);
        }
        self.count += items.len();
        items.len() as u8
    }
}

const fn pack<const HEADS: usize, const IDS: usize, const TERMS: usize, const CLUES: usize>()
-> Packed<HEADS, IDS, TERMS, CLUES> {
    let (mut ids, mut terms, mut clues) = (List::new(0), List::new(Term(0)), List::new(Clue::Page));
    let mut heads = List::new(head_of(Table::Codes, &Row::BLANK));
    let mut tables = TABLES;
    while let [(table, rows), later @ ..] = tables {
        let mut rows = *rows;
        while let [row, later @ ..] = rows {
            let mut head = head_of(*table, row);
            head.id_length = ids.add(row.id.as_bytes());
            let named = [row.codes, row.classes, row.phrases, row.needs_terms, row.veto_terms];
            let mut at = 0;
            while at < named.len() + row.terms.len() {
                head.term_counts[at] =
                    terms.add(if at < named.len() { named[at] } else { row.terms[at - named.len()] });
                at += 1;
            }
            head.clue_counts =
                [clues.add(row.clues), clues.add(row.needs_clues), clues.add(row.veto_clues), clues.add(row.despite)];
            heads.add(&[head]);
            rows = later;
        }
        tables = later;
    }
    Packed { heads, ids, terms, clues }
}

const fn head_of(table: Table, row: &Row) -> Head {
    let &Row { kind, reason, retryable, in_tools, within, .. } = row;
    let (id_length, term_counts, clue_counts) = (0, [0; SLOTS.len()], [0; 4]);
    Head { table, kind, reason, retryable, in_tools, within, id_length, term_counts, clue_counts }
}
