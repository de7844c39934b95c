//! SQL statements, told apart from sentences that use or name their words.

use super::prelude::*;
use super::values::value_end;

pub const VERBS: &str = "select insert update delete merge replace with create alter drop grant";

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

pub fn statement(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    let verb_end = text.skip(at, &NAME);
    let is_shouted = text.before(verb_end).is_ascii_uppercase();
    let before = text.skip_back(at, &BLANK, 4);
    // In lower case and in the middle of a sentence, these are English words unless a statement's marks follow.
    if !is_shouted && LETTER.has(text.before(before)) && !text.has_any(verb_end, " * | into | from | \"| `") {
        return context.spare(at);
    }
    if !is_shouted && text.has(at, "with") && !names_query(text, verb_end) {
        return None;
    }
    let verb = text.word(at, verb_end);
    let companions = STATEMENTS.get(verb).filter(|_| SPACE.has(text.at(verb_end)))?;
    let is_labelled = is_shouted && LABELS.has(text.word_before(at)) && !LETTER.has(text.before(before));
    if is_labelled
        || !is_known_alone(context, at, verb, companions) && is_statement(text.until(at + REACH), at, companions)
    {
        return Rule::Sql.hides(at, statement_end(text, at));
    }
    context.rescan(at);
    None
}

/// `with recent as (…)`, as opposed to "int() with base 10".
fn names_query(text: Text, verb_end: usize) -> bool {
    static QUOTED_NAME: Set = NAME.with("\"`[]");
    let text = text.until(verb_end + 96);
    let name = text.skip(verb_end, &SPACE);
    text.has(name, "recursive ") || text.has_any(text.skip(text.skip(name, &QUOTED_NAME), &SPACE), "as|(")
}

/// A statement is told by this many bytes.
const REACH: usize = 400;

/// Whether a repeated verb has none of its `companions` nearby. One long search answers for the next repeats too.
fn is_known_alone(context: &mut Context, at: usize, verb: Word, companions: Words) -> bool {
    if context.lone_verb.is_some_and(|(lone, until)| lone == verb && at < until) {
        return true;
    }
    let is_in_run = context.rescan_offsets.last().is_some_and(|&last| at < last + 32);
    let is_alone = is_in_run && !context.text.has_word(at + 1, at + 2 * REACH, &NAME, companions);
    if is_alone {
        context.lone_verb = Some((verb, at + REACH));
    }
    is_alone
}

fn is_statement(text: Text, at: usize, companions: Words) -> bool {
    static SHOUTED: Set = NAME.without("abcdefghijklmnopqrstuvwxyz");
    let verb_end = text.skip(at, &NAME);
    let is_shouted = text.before(verb_end).is_ascii_uppercase();
    let end = statement_end(text, at);
    let is_telling =
        if is_shouted { !names_command(text.until(end), at, verb_end) } else { has_syntax(text, at, verb_end, end) };
    let has_companion = || text.has_word(verb_end, end, if is_shouted { &SHOUTED } else { &NAME }, companions);
    is_telling
        && has_companion()
        && !words!("an the your one failed").has(text.word(verb_end, text.skip(verb_end + 1, &GRAPHIC)))
}

/// Tells `select id from users where id = ?` from "Select a plan from the list".
fn has_syntax(text: Text, start: usize, verb_end: usize, end: usize) -> bool {
    const MARKS: &str = "* from|values (|values(|$1|?|from \"|from `|> |< |like '|in (|is null|is not null";
    text.at(start).is_ascii_lowercase()
        && (verb_end..end).any(|at| text.at(at) == b'=' || text.at(at) == b' ' && text.has_any(at + 1, MARKS))
}

/// Whether a sentence is about a command, as "Use DROP ... CASCADE" is. In a statement, a name or a mark soon stands
/// among the keywords; in a sentence, two plain words come first.
fn names_command(text: Text, start: usize, verb_end: usize) -> bool {
    static SYNTAX: Set = Set::of("(\"`=;_[");
    if text.has(start, "with") {
        return !(verb_end..text.len()).any(|at| text.has_any(at, "as (|as(|materialized ("));
    }
    if !text.has_any(start, "create|alter|drop") {
        return false;
    }
    let (mut at, mut follows_name) = (text.skip(verb_end, &SPACE), false);
    while at < text.len() {
        let end = text.skip(at, &GRAPHIC);
        let is_keyword = !text.any(at, end, &SMALL);
        if end == at || text.has(at, "..") || follows_name && !is_keyword && !text.any(at, end, &SYNTAX) {
            return true;
        }
        if follows_name || text.any(at, end, &SYNTAX) {
            return false;
        }
        (at, follows_name) = (text.skip(end, &SPACE), !is_keyword);
    }
    !follows_name || text.before(text.len()) == b'.'
}

/// PostgreSQL's `LINE 1: …`, which may begin in the middle of a statement.
pub fn numbered_line(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    let number = text.after(at, "line ").filter(|_| text.slice(at, at + 4) == b"LINE")?;
    let start = text.after(text.after_digits(number)?, ": ")?;
    // Inside a string, the line ends at an escaped break. Where breaks became spaces, it ends at the caret.
    context.rescan(at);
    let mut end = start;
    while !text.is_line_end(end) && !text.has_any(end, "\\n|\\r| ^") {
        end += 1;
    }
    Rule::Sql.hides(start, text.trim_end(start, end, &BLANK))
}

/// The same line in any language, and SQLite's, by the caret under it.
pub fn above_caret(context: &mut Context, caret: usize) -> Option<Redaction> {
    static LABEL: Set = CAPITAL.with_range(0x80, 0xff);
    let text = context.text;
    let is_sqlites = text.has(caret, "^--- error here") || text.has_before(caret, "error here ---");
    let arrow = text.skip_back(caret, if is_sqlites { &LINE } else { &BLANK }, 256);
    let pointer = Some(arrow).filter(|&start| text.before(start) == b'\n')?;
    context.rescan(caret);
    let end = text.skip_back(pointer, &SPACE, 64);
    let line = text.skip(text.skip_back(end, &LINE, 512), &BLANK);
    if is_sqlites {
        return Rule::Sql.hides(line, end);
    }
    let label_end = Some(text.skip(line, &LABEL)).filter(|&end| end > line)?;
    Rule::Sql.hides(text.after_any(text.after_digits(text.skip(label_end, &BLANK))?, ": | : |行")?, end)
}

fn statement_end(text: Text, start: usize) -> usize {
    let opener = text.before(start);
    let (mut at, mut depth, mut has_open_string) = (start, 0, false);
    // A syntax error may be a bracket that is never closed.
    let is_in_list = |line_break: usize| {
        matches!(text.before(text.skip_back(line_break, &SPACE, 64)), b'(' | b',')
            || text.at(text.until(line_break + 64).skip(line_break, &SPACE)) == b')'
    };
    loop {
        match text.at(at) {
            0 => break,
            b'\\' if text.has_any(at, "\\n|\\r") => break,
            b'\\' => at += 1,
            b'\r' | b'\n' if !(continues(text, at) || depth > 0 && (has_open_string || is_in_list(at))) => break,
            b'\'' if has_open_string && !ALNUM.has(text.at(at + 1)) => has_open_string = false,
            byte if QUOTE.has(byte) => {
                let closes =
                    !ALNUM.has(text.at(at + 1)) && GRAPHIC.has(text.before(at)) && !b"=(,".contains(&text.before(at));
                if closes && (byte == opener || byte == b'"') {
                    break;
                }
                at = value_end(text, at + 1, byte);
                has_open_string |= text.is_line_end(at);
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
