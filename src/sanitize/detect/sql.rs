//! SQL statements, their parameters, and the row values that databases quote in errors.

use super::values::{line_end, value_end};
use crate::sanitize::rule::{Redaction, Rule, placeholder_end};
use crate::sanitize::scan::Scan;
use crate::text::{ALNUM, BLANK, DIGIT, GRAPHIC, LETTER, LINE, NAME, QUOTE, SPACE, Set, Text};
use crate::words::{WordMap, Words, word_map, words};

/// The words of which one must follow, by a statement's first word.
const STATEMENTS: WordMap<Words> = word_map! {
    words!("from where") => "select",
    words!("values select using set") => "insert replace merge",
    words!("set") => "update",
    words!("from") => "delete",
    words!("select") => "with",
    words!("with add on as identified password cascade rename column null key if") => "create alter drop",
    words!("to") => "grant",
};

/// A line that begins with one of these continues a statement.
const CLAUSES: Words = words!(
    "select from where and or join left right inner group order having limit offset values set returning on union"
);

/// What drivers write before a statement.
const LABELS: Words = words!("sql query statement executing");

pub fn statement(scan: &mut Scan, at: usize) -> Option<Redaction> {
    let text = scan.text;
    let verb_end = text.skip(at, &NAME);
    let is_shouted = text.before(verb_end).is_ascii_uppercase();
    let before = text.skip_back(at, &BLANK, 4);
    // In lower case and in the middle of a sentence, these are English words unless a statement's marks follow.
    if !is_shouted && LETTER.has(text.before(before)) && !text.has_any(verb_end, " * | into | from | \"| `") {
        return None;
    }
    let companions = STATEMENTS.get(text.word(at, verb_end)).filter(|_| SPACE.has(text.at(verb_end)))?;
    // PostgreSQL's `LINE 1: `
    let is_numbered = text.before(before) == b':' && text.has_before(text.skip_back(before - 1, &DIGIT, 6), "line ");
    let is_labelled =
        is_shouted && (is_numbered || LABELS.has(text.word_before(at)) && !LETTER.has(text.before(before)));
    let window = text.until(at + 400);
    let is_sql = is_labelled || {
        let end = statement_end(window, at);
        let mut words = text.slice(verb_end, end).split(|byte| !NAME.has(*byte));
        words.any(|word| companions.contains(word) && Text(word).at(1).is_ascii_uppercase() == is_shouted)
            && !words!("an the your one failed").has(text.word(verb_end, text.skip(verb_end + 1, &GRAPHIC)))
            && (is_shouted || has_syntax(text, at, verb_end, end))
    };
    scan.has_looked_far |= !is_sql;
    is_sql.then(|| Rule::Sql.hides(at, statement_end(text, at)))?
}

/// Tells `select id from users where id = ?` from "Select a plan from the list".
fn has_syntax(text: Text, start: usize, verb_end: usize, end: usize) -> bool {
    text.at(start).is_ascii_lowercase()
        && (verb_end..end).any(|at| {
            text.at(at) == b' ' && text.has_any(at + 1, "= |* from|values (|values(|$1|from \"|from `|where ")
        })
}

fn statement_end(text: Text, start: usize) -> usize {
    let opener = text.before(start);
    let (mut at, mut depth) = (start, 0);
    loop {
        match text.at(at) {
            0 => break,
            b'\\' if text.has_any(at, "\\n|\\r") => break,
            b'\\' => at += 1,
            b'\r' | b'\n' if depth == 0 && !continues(text, at) => break,
            byte if QUOTE.has(byte) => {
                let closes =
                    !ALNUM.has(text.at(at + 1)) && GRAPHIC.has(text.before(at)) && !b"=(,".contains(&text.before(at));
                if closes && (byte == opener || byte == b'"') {
                    break;
                }
                at = value_end(text, at + 1, byte);
            }
            b'(' | b'[' => depth += 1,
            b')' | b']' if depth == 0 => break,
            b')' | b']' => depth -= 1,
            // What comes next is the database's answer.
            b' ' if depth == 0 && matches!(text.at(at + 1), b'-' | b'f') && text.has_any(at, " - | -- | failed") => {
                break;
            }
            b':' | b';' if depth == 0 && text.at(at + 1) == b' ' && text.before(at) != b':' => break,
            _ => {}
        }
        at += 1;
    }
    text.trim_end(start, at.min(text.len()), &SPACE)
}

fn continues(text: Text, line_break: usize) -> bool {
    let line = text.next_line(line_break).unwrap_or(line_break);
    let first = text.skip(line, &BLANK);
    let first_end = text.skip(first, &LETTER);
    let is_indented =
        first > line && !text.has_any(first, "at |^|file \"") && text.at(first_end) != b':' && !text.is_line_end(first);
    is_indented || CLAUSES.has(text.word(first, first_end)) && SPACE.has(text.at(first_end))
}

/// Bound parameters, and the values that constraint and syntax errors quote.
pub fn values(scan: &mut Scan, at: usize) -> Option<Redaction> {
    static COLUMNS: Set = LINE.without("=");
    let text = scan.text;
    let (start, end) = if text.has(at, "key") {
        let columns = text.after(at, "key (")?;
        let start = text.after(text.until(columns + 128).skip(columns, &COLUMNS), "=(")?;
        (start, closing(text, start, b')'))
    } else if let Some(start) = text.after_any(at, "failing row contains (|duplicate key value is (") {
        (start, closing(text, start, b')'))
    } else if let Some(start) = text.after(at, "duplicate entry '") {
        (start, value_end(text, start, b'\''))
    } else if let Some(start) = text.after(at, "near '").filter(|_| text.has_before(at, "syntax to use ")) {
        (start, text.find(start, start + 128, "' at line")?)
    } else {
        let start =
            text.after_any(at, "parameters: |parameters=|params: |bindings: |args: |parameters\":|params\":|params [")?;
        let follows_statement = scan.found.iter().rev().take(4).any(|found| found.rule == Rule::Sql);
        match text.at(start) {
            _ if placeholder_end(text, start).is_some() => return None,
            _ if text.before(at) == b'[' && text.has(at, "parameters: ") => (start, closing(text, start, b']')),
            b'[' if text.before(at) == b'[' => (start + 1, closing(text, start + 1, b']')),
            _ if !follows_statement => return None,
            _ if text.before(start) == b'[' => (start, closing(text, start, b']')),
            b'[' => (start, (closing(text, start + 1, b']') + 1).min(text.len())),
            _ => (start, line_end(text, start)),
        }
    };
    Rule::SqlValues.hides(start, end)
}

/// The `bracket` that closes one opened just before `start`, or the end of the line.
fn closing(text: Text, start: usize, bracket: u8) -> usize {
    let opening = if bracket == b')' { b'(' } else { b'[' };
    let mut depth = 1;
    let is_end = |&at: &usize| {
        depth += i32::from(text.at(at) == opening) - i32::from(text.at(at) == bracket);
        depth == 0 || text.is_line_end(at) && !BLANK.has(text.at(at + 1)) && text.at(at + 1) != b']'
    };
    (start..text.len()).find(is_end).unwrap_or(text.len())
}
