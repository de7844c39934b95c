//! Input that an error repeats. No key names it, and it may be anything that a user typed or a setting held.

use super::harmless::{is_common, is_complaint, is_english, is_placeholder};
use super::keys::{MAX_KEY, Secrecy, secrecy};
use super::prelude::*;
use super::tokens;
use super::values::{Value, class_changes, closing, is_file_name, is_plain_word, is_wordlike, looks_random, value_end};
use crate::base::json;
use crate::sanitize::context::Neighbours;
use crate::sanitize::ranges::{merge, push};

/// The words that present a value: `input_value=…`, `"received": …`, `rejected value […]`, `got …`.
pub const NAMES: &str = "input received rejectedvalue value values data got given actual content args";

/// The fields in which a request carries what users and models wrote.
pub const BODIES: &str = "messages prompt content contents body";

pub fn after_name(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    let name_end = text.skip(at, &ALNUM);
    let sign = name_end + usize::from(QUOTE.has(text.at(name_end)));
    // Most often a sentence goes on.
    let is_last = text.at(text.skip(sign + 1, &SMALL)) != b' ';
    let start = match text.at(sign) {
        b':' | b'=' => sign + 1,
        b'_' => text.after(sign, "_value=")?,
        b' ' if is_last || text.has_any(sign - 1, "e was|s ") => text.after_any(sign, " was:| was | ")?,
        _ => return None,
    };
    let (start, is_field) = (text.skip(start, &BLANK), text.at(sign) != b' ');
    let name = text.word(at, name_end);
    if !words!(NAMES).has(name) || text.has(at, "content") && text.at(name_end) != b'=' {
        return None;
    }
    // Redis clients print `{ name: 'auth', args: […] }`.
    if text.has(at, "args") {
        let is_login = text.at(start) == b'[' && text.word_before(at.wrapping_sub(2)) == Word::of(b"auth");
        return (is_login && placeholder_end(text, start).is_none()).then(|| container(text, start))?;
    }
    let is_springs = text.has_before(start, "rejected value ");
    let may_be_input = is_field && words!("input received rejectedvalue").has(name);
    let is_input =
        is_springs || text.has(name_end, "_value=") || may_be_input && surroundings(context, at).issue.is_some();
    if is_input && matches!(text.at(start), b'{' | b'[' | b'(') && placeholder_end(text, start).is_none() {
        context.rescan(at);
        let (found, inset) = (may_hide(context, at).then(|| container(text, start))??, usize::from(is_springs));
        let (start, end) = (start + inset, found.end - inset);
        return Rule::EchoedInput.hides(start, end).filter(|_| !is_placeholder(text, start, end));
    }
    let value = Value::at(text, start + usize::from(text.has(start, "`\"")))?;
    let sample = value.sample(text);
    let has_own_line = text.has(at, "value:") && text.ends_line(value.end);
    let is_data = has_own_line || value.has(text, &DIGIT) || text.has(at, "values") && text.has(value.end, " and ");
    if value.quote == 0 && !(is_data && sample.len() >= 6 && ALNUM.has(text.at(start))) {
        return None;
    }
    context.rescan(at);
    let is_private = is_input && (sample.contains(&b' ') || sample.len() > 40 || looks_random(sample, 8));
    // `Expected a key. Received=…`
    let is_key = may_be_input && looks_random(sample, 16) && is_said(text, value, words!("key"));
    let is_hidden =
        is_private && may_hide(context, at) || is_key || !is_name(context, value) && names_secret(context, at);
    let found = if is_input { hide(text, value, is_hidden) } else { value.hide_if(text, is_hidden) }?;
    // `merging values … and …`
    let second = text.after(found.end, " and ").filter(|_| text.has(at, "values"));
    Some(Redaction { end: second.map_or(found.end, |second| value_end(text, second, 0)), ..found })
}

fn hide(text: Text, value: Value, is_hidden: bool) -> Option<Redaction> {
    value.hide_if(text, is_hidden).map(|found| Redaction { rule: Rule::EchoedInput, ..found })
}

/// In an app's own text, only what may be a secret is hidden.
fn may_hide(context: &mut Context, at: usize) -> bool {
    !context.choices.is_credentials_only || names_secret(context, at)
}

/// Whether this stands for a value, names its type or its key, or has parts that other rules read.
fn is_name(context: &mut Context, value: Value) -> bool {
    let text = context.text;
    let first_end = text.until(value.end).skip(value.start, &NAME);
    tokens::at_prefix(context, value.start).is_some()
        || text.has_any(value.start, "bearer |basic |{\"|{\\")
        || text.at(first_end) == b'=' && first_end + 2 < value.end
        || value.is_placeholder(text)
        || words!("number boolean array date nan nonetype").contains(value.sample(text))
        || secrecy(&context.choices, text, value.start, first_end).is_some() && class_changes(value.sample(text)) < 4
}

/// `"messages": […]`, where a log's message quotes a request.
pub fn body(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    let name_end = context.choices.hides_bodies.then(|| text.skip(at, &LETTER))?;
    let colon_end = text.after_any(name_end, "\":|':").filter(|_| words!(BODIES).has(text.word(at, name_end)))?;
    let start = text.skip(colon_end, &BLANK);
    match text.at(start) {
        b'[' | b'{' => Rule::EchoedInput.hides(start, json::value_end(text, start)),
        _ => hide(text, Value::at(text, start).filter(|it| it.quote != 0)?, true),
    }
}

/// What Python's logging prints when a message does not fit its arguments.
pub fn log_arguments(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    let end = text.after_any(at, "arguments: (|arguments: {").filter(|_| text.is_line_start(at))?;
    container(text, end - 1)
}

/// A list or an object that is not empty. pydantic cuts a long one in the middle, so its brackets may not match.
fn container(text: Text, start: usize) -> Option<Redaction> {
    let cut = text.until(start + 80).position(start, b", input_type=");
    let end = cut.unwrap_or_else(|| (closing(text, start + 1, text.at(start)) + 1).min(text.len()));
    Rule::EchoedInput.hides(start, end).filter(|_| end > start + 2)
}

fn names_secret(context: &mut Context, at: usize) -> bool {
    surroundings(context, at).secret.is_some()
}

/// What the words around `at` say of a value there. Each word of the text is read once at most.
fn surroundings(context: &mut Context, at: usize) -> Neighbours {
    const ISSUE_FIELDS: Words = words!("loc path instancePath schemaPath property constraints param field");
    const REACH: usize = 256;
    let (text, seen, floor) = (context.text, &mut context.neighbours, at.saturating_sub(REACH));
    let mut start = floor.max(seen.read_until);
    while start < text.len().min(at + REACH) {
        let end = text.skip(start, &NAME);
        if end > start {
            if matches!(text.at(end), b':' | b'"' | b'\'') && ISSUE_FIELDS.has(text.word(start, end)) {
                seen.issue = Some(start);
            }
            // In the middle of a sentence, "token" and "pass" are no keys.
            let is_word = matches!(text.at(end), b' ' | 0xc3) && text.skip(start + 1, &SMALL) == end;
            let is_key = match secrecy(&context.choices, text, start.max(end.saturating_sub(MAX_KEY)), end) {
                Some(Secrecy::Always | Secrecy::Password) => !is_word || end > start + 4,
                secrecy => secrecy == Some(Secrecy::Token) && (!is_word || text.has(end, " must ")),
            };
            // A key with its own value does not mark other text nearby as a secret.
            let sign = end + usize::from(QUOTE.has(text.at(end)));
            let is_value = |it: Value| it.end > it.start && !is_complaint(text, it) && !is_common(it.sample(text));
            let has_value = || matches!(text.at(sign), b'=' | b':') && Value::at(text, sign + 1).is_some_and(is_value);
            let is_hidden = || placeholder_end(text, start.wrapping_sub(1)).is_some();
            if is_key && !is_hidden() && !has_value() {
                seen.secret = Some(start);
            }
        }
        start = end + 1;
    }
    seen.read_until = start;
    Neighbours { issue: seen.issue.filter(|&it| it >= floor), secret: seen.secret.filter(|&it| it >= floor), ..*seen }
}

/// A word that could not be read as what was wanted is data, even in one letter case, as digests and ids are.
const CONVERSIONS: Words = words!(
    "literal syntax convert converted conversion cast parse parsing header integer numeric nonnumeric float string
    received enum eingabesyntax syntaxe sintaxis"
);

const COMPLAINTS: Words = words!(
    "invalid illegal unexpected malformed unrecognized unsupported bad incorrect cannot valid expected got
    must not unknown missing unterminated match short long input value argument command such UnicodeEncodeError"
);

/// What follows one of these helps to find the fault.
const LABELS: Words = words!(
    "id ids requestId traceId correlationId request trace correlation ref reference etag model name file commit revision object hash digest
    checksum version type class function method module column index job run task session thread user field
    document record item video role database host property table relation"
);

/// `invalid literal for int(): '…'`, `'…' is too long, at db_password`, `Failed to parse 'ana:…'`
pub fn quoted(context: &mut Context, quote: usize) -> Option<Redaction> {
    const TYPES: Words =
        words!("enum literal integer numeric float boolean uuid date timestamp eingabesyntax syntaxe sintaxis");
    let text = context.text;
    // A field's value is judged by its key, and `b'…'` is Python's bytes.
    let (before, earlier) = (text.before(quote), text.at(quote.wrapping_sub(2)));
    if before == b' ' && earlier == b':' && QUOTE.has(text.before(quote - 2)) || before == b'b' && ALNUM.has(earlier) {
        return None;
    }
    let mut value = Value::new(text, quote + 1 + usize::from(text.at(quote + 1) == b' '), text.at(quote));
    value.end = text.trim_end(value.start, value.end, &BLANK);
    let is_key = !(before == b' ' && LETTER.has(earlier)) && text.has(value.end, "\":");
    if value.end < value.start + 6 || is_key || placeholder_end(text, value.start).is_some() {
        return None;
    }
    let is_refused = || text.has_before(quote, ", received ") || earlier == b':' && is_said(text, value, TYPES);
    if value.has(text, &BLANK) && is_refused() && may_hide(context, quote) {
        return hide(text, value, true);
    }
    let colon = text.skip(value.start, &DOTTED_NAME);
    let is_login = text.at(colon) == b':' && colon + 6 < value.end && ALNUM.has(text.at(colon + 1));
    if is_login && !text.has(value.start, "data:") && secrecy(&context.choices, text, value.start, colon).is_none() {
        value.start = colon + 1;
    }
    unnamed(context, value, quote)
}

/// Generated text without quotes.
pub fn bare_word(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    // Most words end with their small letters.
    let value = ALNUM.has(text.peek(text.skip(at + 1, &SMALL))).then(|| Value::new(text, at, 0))?;
    let head = text.slice(at, text.until(value.end).skip(at, &UNPARTED));
    let is_key = text.at(value.end) == b':' && class_changes(head) < 3;
    let is_alone = head.len() == value.end - at || head.contains(&b'@');
    (is_alone && !is_key && looks_random(head, 12)).then(|| unnamed(context, value, at))?
}

/// The marks that part an id, a name or a piece of code end this.
static UNPARTED: Set = GRAPHIC.without("_-.:=,([{>\\");

/// Text with no id's prefix or label. It is hidden near a secret's name, or if it is generated and mixes cases or is refused.
fn unnamed(context: &mut Context, value: Value, opening: usize) -> Option<Redaction> {
    static WORDS: Set = SMALL.with(" ");
    static CODE: Set = Set::of(".:( ");
    let (text, sample) = (context.text, value.sample(context.text));
    let head_end = text.until(value.end).skip(text.after(value.start, "--").unwrap_or(value.start), &UNPARTED);
    // An id's prefix is short.
    let is_id = head_end < value.end.min(value.start + 20) && matches!(text.at(head_end), b'-' | b'_' | b' ');
    let is_generated = looks_random(text.slice(value.start, head_end), 8) && !is_id;
    let is_data = if text.skip(value.start, &WORDS) >= value.end {
        let is_phrase = sample.len() >= 10 && text.at(value.end) == value.quote;
        // JSON Schema's validators put the value first.
        text.has(value.end + 1, " is too ") || is_phrase && !sample.split(|&it| it == b' ').any(is_english)
    } else {
        let has_digits = sample.len() >= 8 && value.has(text, &DIGIT) && !value.has(text, &CODE);
        (is_generated || has_digits) && !is_wordlike(sample)
    };
    if !is_data {
        return None;
    } else if LABELS.has(text.word_before(opening)) || is_name(context, value) {
        return context.spare(opening);
    }
    context.rescan(opening);
    let has_both_cases = value.has(text, &SMALL) && value.has(text, &CAPITAL);
    // Names change class less often. Ids stand in lists and fields, or behind a label such as `userId`.
    let is_random = value.quote != 0 || class_changes(sample) * 3 >= sample.len() && !text.has(value.start, "0x");
    let lead = Text(text.slice(value.start.saturating_sub(6), value.start));
    let is_loose = || lead.position(0, b"Id").is_none() && !(0..6).any(|at| lead.has_any(at, "[\"|['|\", |', |=\"|='"));
    let is_refused =
        || has_both_cases && (is_random && sample.len() >= 12 && is_loose() || is_said(text, value, COMPLAINTS));
    if is_generated && !context.choices.is_credentials_only && (is_refused() || is_said(text, value, CONVERSIONS)) {
        return hide(text, value, true);
    }
    // A URL's parser takes a password for a port.
    let is_port = text.has(value.end + 1, " is not a valid host")
        || value.quote != 0 && text.word_before(opening) == Word::of(b"port");
    value.hide_if(text, is_port || names_secret(context, opening))
}

/// Whether one of `words` stands near `value` in its line. A line break that spoils a header comes before the complaint.
fn is_said(text: Text, value: Value, words: Words) -> bool {
    let start = text.skip_back(value.start, &LINE, 96);
    let text = text.until(value.end + 40);
    let end = text.skip(text.skip(value.end, &SPACE), &LINE);
    let has_wide = |word: &str| text.until(end).position(start, word.as_bytes()).is_some();
    text.has_word(start, end, &ALNUM, words) || has_wide("语法") || has_wide("構文")
}

/// A credential is often said twice, and named only once. Looking no further than this keeps time linear.
const REPEAT_REACH: usize = 192;

/// Hides each credential or input where it next stands, before and after it.
pub fn add_repeats(context: &mut Context) {
    static MARKS: Set = Set::of("*&!@%");
    let (text, found) = (context.text, &context.found);
    let mut repeats = Vec::new();
    for (index, it) in found.iter().enumerate() {
        if !matches!(it.rule, Rule::Credential | Rule::EchoedInput) {
            continue;
        }
        let value = text.slice(text.skip(it.start, &MARKS), it.end);
        let shortest = if is_plain_word(value) { 10 } else { 8 };
        if value.len() < shortest || value.len() > REPEAT_REACH || is_file_name(value) {
            continue;
        }
        let previous_end = found[..index].last().map_or(0, |previous| previous.end);
        let mut look = |mut start: usize, end: usize| {
            while let Some(at) = text.until(end).position(start, value) {
                start = at + value.len();
                push(&mut repeats, Redaction { start: at, end: at + value.len(), ..*it });
            }
        };
        look(previous_end.max(it.start.saturating_sub(REPEAT_REACH)), it.start);
        // Node prints an error's properties after its frames.
        let mut start = it.end;
        let mut later = found[index + 1..].iter();
        loop {
            let next = later.next();
            look(start, next.map_or(text.len(), |next| next.start).min(start + REPEAT_REACH));
            let Some(frames) = next.filter(|next| next.rule == Rule::StackFrame) else { break };
            start = frames.end;
        }
    }
    if !repeats.is_empty() {
        context.found = merge(std::mem::take(&mut context.found), repeats);
    }
}
