//! Input that an error repeats. No key names it, and it may be anything that a user typed or a setting held.

use super::keys::{MAX_KEY, Secrecy, secrecy};
use super::sentences::PASSWORDS;
use super::values::{Value, closing, is_file_name, is_identifier, is_plain_word, is_stand_in, looks_random};
use crate::base::text::{ALNUM, BLANK, CAPITAL, DIGIT, GRAPHIC, LETTER, LINE, NAME, QUOTE, SMALL, SPACE, Set, Text};
use crate::base::words::{Words, words};
use crate::sanitize::context::Context;
use crate::sanitize::ranges::{merge, push};
use crate::sanitize::rule::{Redaction, Rule, placeholder_end};
use std::ops::Range;

/// What validators call the input that they refused.
pub const NAMES: &str = "input received rejected rejectedvalue value data";

/// pydantic's `input_value=…`, Zod's `"received": …` and `"input": …`, Spring's `rejected value […]`
pub fn after_name(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    let name_end = text.skip(at, &ALNUM);
    if let Some(start) = text.after(name_end, " value [").filter(|_| text.has(at, "rejected")) {
        let end = closing(text, start, b']');
        return Rule::EchoedInput.hides(start, end).filter(|_| !is_stand_in(text.slice(start, end)));
    }
    if text.at(name_end) == b' ' {
        return None;
    }
    let is_pydantics = text.has(name_end, "_value=");
    let start = text.skip(text.after_any(name_end, "_value=|\":|':|: |=")?, &BLANK);
    let name = text.word(at, name_end);
    if !words!(NAMES).has(name) {
        return None;
    }
    let is_any_field = words!("value data").has(name);
    if matches!(text.at(start), b'{' | b'[' | b'(') && placeholder_end(text, start).is_none() {
        let is_echo = !context.choices.is_credentials_only
            && (is_pydantics || !is_any_field && surroundings(context, at).is_issue);
        if is_echo {
            context.doubt(at);
        }
        return is_echo.then(|| container(text, start))?;
    }
    let value = Value::at(text, start)?;
    let sample = value.sample(text);
    if value.quote == 0 && !looks_random(sample, 16)
        || is_stand_in(sample)
        || words!("number boolean array date nan").contains(sample)
    {
        return None;
    }
    let Surroundings { is_issue, names_secret } = surroundings(context, at);
    let is_telling = match value.quote {
        // `Expected a key. Received=…`
        0 => !is_any_field && (names_secret || text.has_word(at.saturating_sub(48), at, &LETTER, words!("key"))),
        _ if !is_issue && !is_pydantics => false,
        _ if context.choices.is_credentials_only => names_secret,
        _ => names_secret || !is_any_field && (sample.contains(&b' ') || sample.len() > 40 || looks_random(sample, 8)),
    };
    if !is_telling {
        context.doubt(at);
    }
    value.hide_if(text, is_telling).map(|found| Redaction { rule: Rule::EchoedInput, ..found })
}

/// What Python's logging prints when a message does not fit its arguments.
pub fn log_arguments(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    let end = text.after_any(at, "arguments: (|arguments: {").filter(|_| text.is_line_start(at))?;
    container(text, end - 1)
}

/// A list or an object that is not empty. pydantic cuts a long one in the middle, so its brackets may not match.
fn container(text: Text, start: usize) -> Option<Redaction> {
    let bracket = match text.at(start) {
        b'{' => b'}',
        b'[' => b']',
        _ => b')',
    };
    let end = text
        .until(start + 80)
        .position(start, b", input_type=")
        .unwrap_or_else(|| (closing(text, start + 1, bracket) + 1).min(text.len()));
    Rule::EchoedInput.hides(start, end).filter(|_| end > start + 2)
}

/// What the words around a value say of it.
struct Surroundings {
    /// They are those of a validator's report.
    is_issue: bool,
    names_secret: bool,
}

fn surroundings(context: &mut Context, at: usize) -> Surroundings {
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
            if let Some(Secrecy::Always | Secrecy::Password | Secrecy::Token) =
                secrecy(context.choices, text, start.max(end.saturating_sub(MAX_KEY)), end)
            {
                seen.secret = Some(start);
            }
        }
        start = end + 1;
    }
    seen.read_until = start;
    Surroundings { is_issue: seen.issue >= Some(floor), names_secret: seen.secret >= Some(floor) }
}

/// A word that could not be read as what was wanted is data, even in one letter case, as digests and ids are.
const CONVERSIONS: &str = "literal syntax convert converted conversion cast parse parsing header integer numeric nonnumeric float string received enum eingabesyntax syntaxe sintaxis";

const COMPLAINTS: Words = words!(
    CONVERSIONS,
    "invalid illegal unexpected malformed unrecognized unsupported bad incorrect cannot valid expected got
    must not unknown missing unterminated match short long input value argument command such UnicodeEncodeError"
);

/// What follows one of these helps to find the fault.
const LABELS: Words = words!(
    "id ids requestId traceId correlationId request trace correlation ref reference etag model name file commit revision object hash digest
    checksum version type class function method module column table index job run task session thread user field
    document record item video"
);

/// `invalid literal for int(): '…'`: generated text, with no id's prefix or label, in a sentence that refuses it.
pub fn rejected_word(context: &mut Context, at: usize) -> Option<Redaction> {
    static WORD: Set = GRAPHIC.without("\"'`\\_-./:,;=()[]{}<>");
    let text = context.text;
    // Most words end with their small letters.
    if !ALNUM.has(text.at(text.skip(at + 1, &SMALL))) {
        return None;
    }
    let end = text.skip(at, &WORD);
    let word = text.slice(at, end);
    let quote = [at - 1, at.wrapping_sub(2)].into_iter().find(|&quote| opens_quote(text, quote));
    let is_part = text.at(end) == b'='
        || GRAPHIC.has(text.at(end)) && text.at(end) != b'\\' && ALNUM.has(text.at(end + 1)) && !word.contains(&b'@');
    let is_alone = quote.map_or(matches!(text.before(at), b' ' | b'('), |quote| !is_field(text, quote, end));
    if is_part || !is_alone {
        return None;
    }
    if text.any(at, end, &DIGIT) && is_given_password(text, at, end) {
        return Rule::EchoedInput.hides(at, end);
    }
    if !looks_random(word, if quote.is_some() { 8 } else { 12 }) || is_identifier(word) {
        return None;
    }
    context.doubt(at);
    let has_both_cases = text.any(at, end, &SMALL) && text.any(at, end, &CAPITAL);
    let is_in_sentence = |quote: usize| text.before(quote) == b' ' && LETTER.has(text.before(quote - 1));
    let is_refused = match quote {
        Some(quote) if has_both_cases && word.len() >= 12 && is_in_sentence(quote) => true,
        // A line break that spoils a header comes before the complaint about it.
        Some(_) if has_both_cases => has_complaint(context, at, text.skip(end, &SPACE)),
        Some(_) => is_said(text, reach(text, at, text.skip(end, &SPACE)), words!(CONVERSIONS)),
        None => has_both_cases && has_complaint(context, at, end),
    };
    (is_refused && !LABELS.has(text.word_before(at))).then(|| Rule::EchoedInput.hides(at, end))?
}

/// `'password' must be a string (got …)`: a password need not look generated.
fn is_given_password(text: Text, start: usize, end: usize) -> bool {
    words!(PASSWORDS, "got value received").has(text.word_before(start))
        && is_said(text, reach(text, start, end), words!(PASSWORDS))
}

/// The part of the line around `start..end` whose words are about it.
fn reach(text: Text, start: usize, end: usize) -> Range<usize> {
    text.skip_back(start, &LINE, 96)..text.until(end + 40).skip(end, &LINE)
}

fn is_said(text: Text, Range { start, end }: Range<usize>, words: Words) -> bool {
    text.has_word(start, end, &ALNUM, words)
        || ["语法", "構文"].iter().any(|syntax| text.until(end).position(start, syntax.as_bytes()).is_some())
}

fn has_complaint(context: &mut Context, start: usize, end: usize) -> bool {
    let mut unread = reach(context.text, start, end);
    unread.start = unread.start.max(context.no_complaint_until);
    // The reach may end inside a word.
    let read_until = context.text.skip_back(unread.end, &ALNUM, 24);
    let has_complaint = is_said(context.text, unread, COMPLAINTS);
    if !has_complaint {
        context.no_complaint_until = read_until;
    }
    has_complaint
}

fn opens_quote(text: Text, at: usize) -> bool {
    // `b'…'` is Python's bytes.
    static VALUE_END: Set = ALNUM.with("]").without("b");
    QUOTE.has(text.at(at)) && !VALUE_END.has(text.before(at))
}

/// Whether the quoted word is a key, or a key's value, which its key speaks for.
fn is_field(text: Text, quote: usize, end: usize) -> bool {
    text.has(end, "\":") || ["\":", "\": ", "': "].iter().any(|key_end| text.has_before(quote, key_end))
}

/// `invalid input value for enum mood: "…"` and Zod's `, received '…'`, where the value is a user's own words.
pub fn rejected_words(context: &mut Context, quote: usize) -> Option<Redaction> {
    const TYPES: Words =
        words!("enum literal integer numeric float boolean uuid date timestamp eingabesyntax syntaxe sintaxis");
    let text = context.text;
    let is_received = text.has_before(quote, ", received ");
    if !is_received && (text.before(quote - 1) != b':' || QUOTE.has(text.before(quote - 2))) {
        return None;
    }
    let value = Value::at(text, quote)?;
    let is_refused = value.sample(text).trim_ascii().contains(&b' ')
        && (is_received || text.has_word(text.skip_back(quote, &LINE, 64), quote, &LETTER, TYPES));
    value.hide_if(text, is_refused).map(|found| Redaction { rule: Rule::EchoedInput, ..found })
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
        if !(8..=REPEAT_REACH).contains(&value.len()) || is_plain_word(value) || is_file_name(value) {
            continue;
        }
        let previous_end = found[..index].last().map_or(0, |previous| previous.end);
        let mut look = |start: usize, end: usize| {
            if let Some(at) = text.until(end).position(start, value) {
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
