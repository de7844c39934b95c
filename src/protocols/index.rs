//! Finds, in one pass over an event, the few patterns that are worth trying on it. Most events have none.

use super::pattern::{Condition, Event, MAX_LABEL_BYTES, fits_wildcards, is_literal, split};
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
    /// An empty one stands for any value but null.
    wildcards: Vec<(&'static str, usize)>,
}

impl Index {
    pub fn add(&mut self, pattern: &'static str, number: usize) {
        let condition = Condition::of(split(pattern, b' ').0);
        self.add_path(Some(condition.path), condition.values, number);
    }

    fn add_path(&mut self, path: Option<&str>, values: Option<&'static str>, number: usize) {
        let Some((step, rest)) = path.map(|path| split(path, b'.')) else {
            for value in pieces(values.unwrap_or("{}"), b'|') {
                match value {
                    "{}" => self.wildcards.push(("", number)),
                    _ if is_literal(value) => self.literals.push((Word::of(value.as_bytes()), number)),
                    _ => self.wildcards.push((value, number)),
                }
            }
            return;
        };
        if step == "*" {
            return self.any_field.get_or_insert_default().add_path(rest, values, number);
        }
        for name in pieces(step, b'|').map(|name| Word::of(name.as_bytes())) {
            let place = self.place_of(name).unwrap_or_else(|| {
                self.names.push(name);
                self.fields.push(Self::default());
                self.fields.len() - 1
            });
            self.fields[place].add_path(rest, values, number);
        }
    }

    fn place_of(&self, name: Word) -> Option<usize> {
        self.names.iter().position(|&known| known == name)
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
        let is_label = !value.is_container() && value.source().len() <= MAX_LABEL_BYTES + 2;
        if is_label && !self.literals.is_empty() {
            let word = Word::of(value.label().as_bytes());
            self.literals
                .iter()
                .filter(|(literal, _)| *literal == word)
                .for_each(|&(_, number)| add(candidates, number));
        }
        for &(wanted, number) in &self.wildcards {
            if wanted.is_empty() && value.source() != "null"
                || is_label && !wanted.is_empty() && fits_wildcards(wanted, value.label())
            {
                add(candidates, number);
            }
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
