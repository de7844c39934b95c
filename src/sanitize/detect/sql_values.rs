//! The values that databases and their drivers quote in errors.

use super::harmless::is_placeholder;
use super::prelude::*;
use super::values::{closing, line_end, value_end};

pub const NAMES: &str = "params parameter parameters bindings args duplicate near copy json";

/// Bound parameters, and the values that constraint and syntax errors quote.
pub fn after_name(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    let (start, end) = if let Some(start) = text.after(at, "duplicate key value is (") {
        (start, closing(text, start, b'('))
    } else if let Some(start) = text.after(at, "duplicate key \"") {
        // DuckDB's `"column: value"`. A JSON parser's complaint names only the key.
        let end = value_end(text, start, b'"');
        (text.find(start, end.min(start + 128), ": ")? + 2, end)
    } else if let Some(start) = text.after(at, "duplicate entry '") {
        (start, value_end(text, start, b'\''))
    } else if let Some(start) = text.after(at, "near '").filter(|_| text.has_before(at, "syntax to use ")) {
        (start, text.find(start, start + 128, "' at line")?)
    } else if let Some(number) = text.after_any(at, "parameter $|parameters: $") {
        let start = text.after(text.after_digits(number)?, " = ")?;
        (start, line_end(text, start))
    } else if text.has_any(at, "copy |json data, ") && text.at(at).is_ascii_uppercase() {
        // `COPY users, line 2, column age: "…"`
        let line = text.until(text.until(at + 128).skip(at, &LINE));
        let colon =
            line.find(line.after_digits(line.find(at, at + 64, ", line ")? + ", line ".len())?, line.len(), ": ")?;
        (colon + 2, line_end(text, colon + 2))
    } else {
        let start =
            text.after_any(at, "parameters: |parameters=|params: |bindings: |args: |parameters\":|params\":|params [")?;
        let follows_statement = context.found.iter().rev().take(4).any(|found| found.rule == Rule::Sql);
        match text.at(start) {
            _ if placeholder_end(text, start).is_some() => return None,
            _ if text.before(at) == b'[' && text.has(at, "parameters: ") => (start, closing(text, start, b'[')),
            b'[' if text.before(at) == b'[' => (start + 1, closing(text, start + 1, b'[')),
            _ if !follows_statement => return None,
            _ if text.before(start) == b'[' => (start, closing(text, start, b'[')),
            b'[' => (start, (closing(text, start + 1, b'[') + 1).min(text.len())),
            _ => (start, line_end(text, start)),
        }
    };
    Rule::SqlValues.hides(start, end)
}

/// PostgreSQL's `Failing row contains (…)`, in each language of its catalogues.
pub fn failing_row(context: &mut Context, bracket: usize) -> Option<Redaction> {
    static WORD: Set = LETTER.with_range(0x80, 0xff);
    static GAP: Set = Set::of(" \":");
    let text = context.text;
    let verb_end = text.skip_back(bracket, &GAP, 2);
    let verb = text.word(text.skip_back(verb_end, &WORD, 25), verb_end);
    let is_row = words!("enthält contiene contient contém innehåller содержит містить მწკრივი 자료 값").has(verb)
        || ["row contains", "行は", "キーは", "包含"].iter().any(|ending| text.has_before(verb_end, ending));
    // These words also stand before a remark in brackets.
    let is_list = |found: &Redaction| text.at(found.end) != b')' || text.at(found.end + 1) != b' ';
    is_row.then(|| row(context, bracket + 1))?.filter(is_list)
}

/// `('INSERT …', ['ana'])`, as drivers log a statement with its parameters.
pub fn beside_statement(context: &mut Context, comma: usize) -> Option<Redaction> {
    let text = context.text;
    context.found.last().filter(|last| last.rule == Rule::Sql && last.end + 1 == comma)?;
    let start = text.after_any(comma, ", [|, (")?;
    Rule::SqlValues.hides(start, closing(text, start, text.before(start)))
}

/// Values are not quoted, so a bracket inside one closes nothing. A partition's key is `(columns) = (values)`.
pub fn row(context: &mut Context, start: usize) -> Option<Redaction> {
    let text = context.text;
    let mut end = closing(text, start, b'(');
    while text.at(end) == b')' && (ALNUM.has(text.at(end + 1)) || text.has_any(end, "), |) = (")) {
        end = closing(text, text.after(end, ") = (").unwrap_or(end + 1), b'(');
    }
    if text.at(end) != b')' {
        context.rescan(start - 1);
    }
    Rule::SqlValues.hides(start, end).filter(|_| !is_placeholder(text, start, end))
}
