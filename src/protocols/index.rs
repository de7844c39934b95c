//! Finds, in one pass over an event, the few patterns that are worth trying on it. Most events have none.

use super::pattern::{Condition, Event, MAX_LABEL_BYTES, fits_wildcards, is_filled, is_literal, split};
use crate::base::json::Json;
use crate::base::text::pieces;
use crate::base::words::Word;

/// A tree of the paths in each pattern's first condition, with the numbers of the patterns at its ends.
#[derive(Default)]
pub struct Index {
    names: Vec<Word>,
    /// By the place of their name.
    fields: Vec<Index>,
    any_field: Option<Box<Index>>,
    literals: Vec<(Word, usize)>,
    wildcards: Vec<(&'static str, usize)>,
    /// The patterns that want the field to be filled, or an object.
    filled: Vec<usize>,
    present: Vec<usize>,
}

impl Index {
    pub fn add(&mut self, pattern: &'static str, number: usize) {
        let condition = Condition::of(split(pattern, b' ').0);
        self.add_path(Some(condition.path), &condition, number);
    }

    fn add_path(&mut self, path: Option<&str>, condition: &Condition<'static>, number: usize) {
        let Some((step, rest)) = path.map(|path| split(path, b'.')) else {
            for value in pieces(condition.values.unwrap_or("{}"), b'|') {
                match value {
                    "{}" if condition.accepts_any => self.present.push(number),
                    "{}" => self.filled.push(number),
                    _ if is_literal(value) => self.literals.push((Word::of(value.as_bytes()), number)),
                    _ => self.wildcards.push((value, number)),
                }
            }
            return;
        };
        if step == "*" {
            return self.any_field.get_or_insert_default().add_path(rest, condition, number);
        }
        for name in pieces(step, b'|').map(|name| Word::of(name.as_bytes())) {
            let place = self.place_of(name).unwrap_or_else(|| {
                self.names.push(name);
                self.fields.push(Self::default());
                self.fields.len() - 1
            });
            self.fields[place].add_path(rest, condition, number);
        }
    }

    /// Every field of every frame comes here, and a build for size does not inline an iterator.
    fn place_of(&self, name: Word) -> Option<usize> {
        let mut place = 0;
        while place < self.names.len() && self.names[place] != name {
            place += 1;
        }
        (place < self.names.len()).then_some(place)
    }

    /// The numbers of the patterns whose first condition may hold, in rising order.
    pub fn candidates(&self, event: Event) -> Vec<usize> {
        let mut candidates = Vec::new();
        event.for_each_field(&mut |key, value| self.visit_field(key, value, &mut candidates));
        candidates
    }

    fn visit_field(&self, key: &str, value: Json, candidates: &mut Vec<usize>) {
        if let Some(place) = self.place_of(Word::of(key.as_bytes())) {
            self.fields[place].visit(value, candidates);
        }
        if let Some(any_field) = &self.any_field {
            any_field.visit(value, candidates);
        }
    }

    fn visit(&self, value: Json, candidates: &mut Vec<usize>) {
        let label = value.label();
        if !value.is_container() && label.len() <= MAX_LABEL_BYTES && !self.literals.is_empty() {
            let word = Word::of(label.as_bytes());
            for &(literal, number) in &self.literals {
                if literal == word {
                    add(candidates, number);
                }
            }
        }
        for &(wanted, number) in &self.wildcards {
            if fits_wildcards(wanted, label) {
                add(candidates, number);
            }
        }
        let filled = if !self.filled.is_empty() && is_filled(value) { &self.filled[..] } else { &[] };
        for &number in self.present.iter().chain(filled) {
            add(candidates, number);
        }
        if value.is_container() && (!self.names.is_empty() || self.any_field.is_some()) {
            value.entries().for_each(|(key, inner)| self.visit_field(key.label(), inner, candidates));
        }
    }
}

fn add(sorted: &mut Vec<usize>, number: usize) {
    if !sorted.contains(&number) {
        sorted.insert(sorted.iter().take_while(|&&earlier| earlier < number).count(), number);
    }
}
