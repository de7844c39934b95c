//! What is hidden beside a key. Under a secret's name a value is hidden whatever it looks like, unless it is harmless.

use super::harmless::{holds_complaints, is_common, is_complaint, is_in_manual};
use super::keys::{MAX_KEY, Secrecy};
use super::prelude::*;
use super::values::{
    Value, bare_end, is_closing, is_digits, is_file_name, is_plain_word, line_end, looks_random, value_end,
};
use crate::base::json;

#[derive(Clone, Copy, PartialEq)]
pub enum KeyValueSyntax {
    /// `key=value` and `"key": value`
    Field,
    /// `--key value`, where a space ends the value.
    Argument,
    /// `?key=value`
    Parameter,
    /// The key opens a line or a string, so this line break or quote ends the value.
    Enclosed(u8),
    /// `could not read password: timed out`. The key is a word of a sentence, and a clause may follow it.
    Sentence,
}
use KeyValueSyntax::{Argument, Enclosed, Parameter, Sentence};

pub fn hide_value(text: Text, secrecy: Secrecy, syntax: KeyValueSyntax, at: usize) -> Option<Redaction> {
    let start = text.skip(at, &BLANK);
    if secrecy != Secrecy::IfRandom && opens_container(text, start) {
        return container(text, start, secrecy);
    }
    // In a URL, and in openssl's `'pass:…'`, a quote opens nothing.
    let is_raw = syntax == Parameter && text.at(at) != b'"'
        || matches!(syntax, Enclosed(b'"' | b'\'')) && text.has_before(at, "pass:") && at == start;
    let mut value = if is_raw { Value::new(text, at, 0) } else { Value::at(text, at)? };
    let has_scheme = text.at(value.start) | 0x20 == b'b' && text.has_any(value.start, "bearer |basic ");
    if has_scheme || secrecy == Secrecy::Authorization {
        value = after_scheme(text, value);
    }
    let may_list = secrecy == Secrecy::Cookie || secrecy == Secrecy::Authorization && !is_padded(text, value);
    if let Some(list) = (may_list && value.quote == 0).then(|| parameter_list(text, value.start)).flatten() {
        return Some(list);
    }
    let (sample, is_spaced) = (value.sample(text), value.quote == 0 && text.at(value.end) == b' ');
    // Node's `auth: 'name:password'`
    let is_login = || value.quote != 0 && text.word_before(at) == Word::of(b"auth") && sample.contains(&b':');
    let is_secret = match secrecy {
        Secrecy::Host => false,
        _ if is_spaced && text.has(value.end, " / ") => return login(text, value, secrecy),
        // `api_key: str = "…"`, in a compiler's excerpt
        _ if is_spaced && text.has_any(value.end, " = \"| = '") => {
            return Value::at(text, value.end + 2).filter(|_| secrecy != Secrecy::IfRandom)?.hide_if(text, true);
        }
        Secrecy::Always => value.quote != 0 || !words!("true false null").contains(sample),
        Secrecy::IfRandom => looks_random(sample, 16) && !is_file_name(sample) || is_login(),
        _ if value.is_placeholder(text) || is_complaint(text, value) || is_in_manual(text, value) => false,
        Secrecy::Password if syntax == Sentence => !value.opens_clause(text),
        Secrecy::Password => true,
        _ if syntax == Sentence => looks_random(sample, 8) || sample.len() >= 8 && is_digits(sample),
        _ if is_spaced && is_common(sample) => false,
        // A model's tokens are counted and numbered.
        _ => !(sample.len() < 6 && is_digits(sample) && text.find(at.saturating_sub(9), at, "token").is_some()),
    };
    let mut found = value.hide_if(text, is_secret)?;
    if value.quote == 0 && secrecy != Secrecy::IfRandom && syntax != Argument {
        found.end = phrase_end(text, found, syntax, secrecy == Secrecy::Password);
    }
    Some(found)
}

fn opens_container(text: Text, at: usize) -> bool {
    static ITEM: Set = SPACE.with("\"'[]{}");
    // `{{name}}` is a template's.
    let has_item = ITEM.has(text.at(at + 1)) || text.at(at + 1).is_ascii_digit() && text.before(at) != b'=';
    matches!(text.at(at), b'[' | b'{') && has_item && !text.has(at, "{{") && placeholder_end(text, at + 1).is_none()
}

fn container(text: Text, start: usize, secrecy: Secrecy) -> Option<Redaction> {
    // One that stays is read no further than this, which keeps time linear.
    let near_end = json::value_end(text.until(start + 1024), start);
    let is_whole = near_end < start + 1024 && is_closing(text, near_end - 1);
    if is_whole && secrecy != Secrecy::Always && holds_complaints(text, start, near_end) {
        return None;
    }
    let end = json::value_end(text, start);
    Rule::Credential.hides(start, if is_closing(text, end - 1) { end } else { bare_end(text, end - 1) })
}

/// The end of a value without quotes of its own, whose first word is `first`.
fn phrase_end(text: Text, first: Redaction, syntax: KeyValueSyntax, may_have_spaces: bool) -> usize {
    static WORDS: Set = NAME.with(" ").with_range(0x80, 0xdf);
    let text = text.until(first.end + 128);
    let end = match syntax {
        Enclosed(b'\n') => line_end(text, first.end),
        Enclosed(quote) => value_end(text, first.start, quote),
        _ => text.skip(first.end, &WORDS),
    };
    let (rest, is_enclosed) = (Text(text.slice(first.end, end)), matches!(syntax, Enclosed(_)));
    let second_end = rest.skip(1, &NAME);
    let goes_on = if rest.skip(0, &GRAPHIC) == rest.len() {
        is_enclosed && text.at(end) > b' ' && (!rest.has_any(0, "\\n|\\r") || text.before(first.end) == b'\\')
    } else {
        // Two of these tell a passphrase from a password that a sentence goes on from.
        let (word, second) = (text.slice(first.start, first.end), rest.slice(1, second_end));
        let signs = u8::from(is_enclosed) + u8::from(is_plain_word(word)) + u8::from(!is_common(second));
        // `PGPASSWORD=secret psql` is a command.
        let has_end = b"\"'&;,)]}".contains(&text.at(end)) || text.is_line_end(end) && second_end < rest.len();
        let has_more_fields = (0..rest.len()).any(|at| rest.has_any(at, "=|: | -|\\n"));
        may_have_spaces && rest.at(0) == b' ' && signs >= 2 && (is_enclosed || has_end) && !has_more_fields
    };
    if goes_on { end.max(first.end) } else { first.end }
}

/// The scheme explains the error, and stays.
fn after_scheme(text: Text, value: Value) -> Value {
    let scheme_end = text.until(value.start + 24).skip(value.start, &NAME);
    let rest = Value::new(text, scheme_end + 1, value.quote);
    let is_known = words!("bearer basic token digest oauth aws4-hmac-sha256").has(text.word(value.start, scheme_end));
    let has_credential = looks_random(rest.sample(text), 8) || placeholder_end(text, rest.start).is_some();
    let is_scheme = is_known || has_credential && !looks_random(text.slice(value.start, scheme_end), 8);
    match value.quote {
        _ if !is_scheme || text.at(scheme_end) != b' ' => value,
        0 => Value::at(text, scheme_end).unwrap_or(Value { end: rest.start, ..rest }),
        _ => rest,
    }
}

/// Base64 has `=` only at its end. A parameter's value may end so too, but has another before it.
fn is_padded(text: Text, value: Value) -> bool {
    let has_parameter = || value.sample(text).windows(2).any(|pair| pair[0] == b'=' && pair[1] != b'=');
    text.before(value.end) == b'=' && !has_parameter()
}

/// `a=1; b="2"` and `a="1", b=2`
fn parameter_list(text: Text, start: usize) -> Option<Redaction> {
    static PARAMETER_NAME: Set = DOTTED_NAME.with("%$");
    let (mut at, mut end) = (start, start);
    loop {
        let equals = text.until(at + MAX_KEY).skip(at, &PARAMETER_NAME);
        if equals == at || text.at(equals) != b'=' {
            return Rule::Credential.hides(start, end);
        }
        end = match text.at(equals + 1) {
            quote @ (b'"' | b'\'') if !is_closing(text, equals + 1) => {
                (value_end(text, equals + 2, quote) + 1).min(text.len())
            }
            _ => placeholder_end(text, equals + 1).unwrap_or_else(|| bare_end(text, equals + 1)),
        };
        if !matches!(text.at(end), b';' | b',' | b'&') {
            return Rule::Credential.hides(start, end);
        }
        at = text.skip(end + 1, &BLANK);
    }
}

/// `Bearer …` and `Basic …` anywhere.
pub fn scheme(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    let value = Value::at(text, text.after_any(at, "bearer |basic ")?)?;
    value.hide_if(text, looks_random(value.sample(text), 10))
}

/// `admin / hunter2`. The first of the two stays if it reads like a user's name.
pub fn login(text: Text, first: Value, secrecy: Secrecy) -> Option<Redaction> {
    let second = Value::at(text, first.end + " / ".len())?;
    let is_password = secrecy != Secrecy::IfRandom || !is_plain_word(second.sample(text));
    let is_name = secrecy != Secrecy::Password && !looks_random(first.sample(text), 8);
    let found = second.hide_if(text, is_password && !second.is_placeholder(text) && !is_common(second.sample(text)));
    let end = found.map_or(first.end, |it| it.end);
    if is_name || first.is_placeholder(text) { found } else { Rule::Credential.hides(first.start, end) }
}
