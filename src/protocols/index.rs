//! Finds, in one pass over an event, the few patterns that are worth trying on it. Most events have none.

use super::pattern::{Condition, Event, MAX_LABEL_BYTES, fits_wildcards, is_filled, is_literal};
use crate::base::json::{Json, next_entry, value_end};
use crate::base::text::{SPACE, Text, part, pieces, split};
use crate::base::words::Word;

const INITIALS: usize = 32;

/// A tree of the paths in each pattern's first condition, with the numbers of the patterns at its ends.
#[derive(Default)]
pub struct Index {
    /// In lists by their names' first letter, or none at all.
    fields: Vec<Vec<(Word, Index)>>,
    any_field: Option<Box<Index>>,
    literals: Vec<(Word, usize)>,
    wildcards: Vec<(&'static str, usize)>,
    /// The patterns that want the field to be filled, or an object.
    filled: Vec<usize>,
    present: Vec<usize>,
    has_tests: bool,
}

impl Index {
    pub fn add(&mut self, pattern: &'static str, number: usize) {
        let condition = Condition::of(split(pattern, b' ').0);
        self.add_path(Some(condition.path), &condition, number);
    }

    fn add_path(&mut self, path: Option<&str>, condition: &Condition<'static>, number: usize) {
        let Some((step, rest)) = path.map(|path| split(path, b'.')) else {
            self.has_tests = true;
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
        self.fields.resize_with(INITIALS, Vec::new);
        for name in pieces(step, b'|') {
            let (word, fields) = (Word::of(name.as_bytes()), &mut self.fields[initial(name.as_bytes())]);
            let place = fields.iter().position(|(known, _)| *known == word).unwrap_or_else(|| {
                fields.push((word, Self::default()));
                fields.len() - 1
            });
            fields[place].1.add_path(rest, condition, number);
        }
    }

    fn field(&self, name: &[u8]) -> Option<&Self> {
        let fields = self.fields.get(initial(name)).filter(|fields| !fields.is_empty())?;
        let word = Word::of(name);
        fields.iter().find(|(known, _)| *known == word).map(|(_, field)| field)
    }

    /// The numbers of the patterns whose first condition may hold, in rising order.
    pub fn candidates(&self, event: Event) -> Vec<usize> {
        let mut candidates = Vec::new();
        let payload = event.payload.source();
        if !event.name.is_empty() {
            self.visit_field(b"event", event.name, 0, &mut candidates);
            self.visit_field(b"data", payload, 0, &mut candidates);
        }
        self.visit(payload, 0, &mut candidates);
        candidates
    }

    /// Both of these read the value that begins at `start`, and return its end, so no byte is passed over twice.
    fn visit_field(&self, key: &[u8], source: &str, start: usize, candidates: &mut Vec<usize>) -> usize {
        let end = self.field(key).map(|field| field.visit(source, start, candidates));
        match (&self.any_field, end) {
            (Some(any_field), _)
                if any_field.has_tests || matches!(Text(source.as_bytes()).peek(start), b'{' | b'[') =>
            {
                any_field.visit(source, start, candidates)
            }
            (_, Some(end)) => end,
            _ => value_end(Text(source.as_bytes()), start),
        }
    }

    fn visit(&self, source: &str, start: usize, candidates: &mut Vec<usize>) -> usize {
        let (text, opening) = (Text(source.as_bytes()), Text(source.as_bytes()).peek(start));
        let mut end = start + 1;
        if matches!(opening, b'{' | b'[') && (!self.fields.is_empty() || self.any_field.is_some()) {
            while let Some((key, value)) = next_entry(text.0, end, opening == b'{') {
                end = self.visit_field(text.slice(key.start, key.end), source, value, candidates);
                if end == value {
                    break;
                }
            }
            end = (text.skip(end, &SPACE) + 1).min(source.len());
        } else {
            end = value_end(text, start);
        }
        if self.has_tests {
            self.test(Json::new(part(source, start, end)), candidates);
        }
        end
    }

    fn test(&self, value: Json, candidates: &mut Vec<usize>) {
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
        for &number in &self.present {
            add(candidates, number);
        }
        if !self.filled.is_empty() && is_filled(value) {
            for &number in &self.filled {
                add(candidates, number);
            }
        }
    }
}

/// The same for a capital and a small letter. A name may be in quotes.
fn initial(name: &[u8]) -> usize {
    match name {
        [b'"' | b'\'', first, ..] | [first, ..] => usize::from(*first) % INITIALS,
        [] => 0,
    }
}

fn add(sorted: &mut Vec<usize>, number: usize) {
    if !sorted.contains(&number) {
        sorted.insert(sorted.iter().take_while(|&&earlier| earlier < number).count(), number);
    }
}
