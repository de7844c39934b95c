//! Credentials that a key gives away: in assignments, pairs and calls.

use super::flags::flag_value;
use super::judge::{Tie, hide_value};
use super::keys::{MAX_KEY, Secrecy, is_harmless_ending, secrecy};
use super::network::connection_host;
use super::values::{Value, is_file_name, is_identifier, is_plain_word, line_end, looks_random};
use crate::base::text::{ALNUM, BLANK, DOTTED_NAME, LETTER, LINE, NAME, QUOTE, SPACE, Set, Text};
use crate::base::words::words;
use crate::sanitize::context::Context;
use crate::sanitize::rule::{Redaction, Rule, placeholder_end};
use std::ops::Range;

/// `key=value`, `key: value` and `key => value`, with or without quotes.
pub fn assignment(context: &mut Context, at: usize) -> Option<Redaction> {
    static CLOSING: Set = QUOTE.with("]");
    let text = context.text;
    let is_bare = LETTER.has(text.before(at));
    let unpadded = if is_bare { at } else { text.skip_back(at, &BLANK, 32) };
    let key_end = if is_bare { at } else { text.skip_back(unpadded, &CLOSING, 2) };
    if is_harmless_ending(context.choices, text, key_end) {
        return None;
    }
    let key_start = text.skip_back(key_end, &DOTTED_NAME, MAX_KEY);
    let is_placeholder = placeholder_end(text, key_start.wrapping_sub(1)).is_some();
    if is_placeholder || key_end - key_start < 2 && text.before(key_start).is_ascii() && text.before(key_end).is_ascii()
    {
        return None;
    }
    let secrecy =
        secrecy(context.choices, text, key_start, key_end).or_else(|| named_earlier(context, key_start, key_end))?;
    if ends_quoted_url(text, key_start..key_end) {
        return None;
    }
    let value_at = match [text.at(at), text.at(at + 1)] {
        [b'=', b'>'] | [_, b'='] => at + 2,
        // Markdown's `__Label:__`
        [b':', b'_'] => text.after_any(at, ":_ |:__ ").unwrap_or(at + 1),
        _ => at + 1,
    };
    let opens_line = text.is_line_start(text.skip_back(key_start, &BLANK, 32));
    let tie = tie(text, key_start..key_end, at, opens_line);
    if secrecy == Secrecy::Host {
        return (text.at(at) == b'=').then(|| connection_host(context, key_end, value_at))?;
    }
    if let Some(block) = yaml_block(text, key_start, value_at).filter(|_| secrecy != Secrecy::IfRandom) {
        return Some(block);
    }
    if text.ends_line(value_at) && secrecy != Secrecy::IfRandom {
        return line_below(text, value_at);
    }
    let found = hide_value(text, secrecy, tie, value_at)?;
    // A passphrase that has its line to itself needs no quotes.
    if opens_line && secrecy == Secrecy::Password && text.at(found.end) == b' ' {
        static WORDS: Set = LETTER.with(" ");
        let phrase_end = text.until(found.end + 80).skip(found.end, &WORDS);
        if is_plain_word(text.slice(found.start, phrase_end)) && text.is_line_end(phrase_end) {
            return Rule::Credential.hides(found.start, line_end(text, found.end));
        }
    }
    Some(found)
}

/// Go's `Post "https://example.com/token": dial tcp…` gives a cause after the colon, not a value.
fn ends_quoted_url(text: Text, key: Range<usize>) -> bool {
    static URL: Set = DOTTED_NAME.with("/:");
    let start = text.skip_back(key.start, &URL, 256);
    let is_cause = text.has(key.end, "\": ") && LETTER.has(text.at(key.end + 3));
    is_cause && text.before(key.start) == b'/' && text.has_any(start, "http://|https://")
}

fn tie(text: Text, key: Range<usize>, sign: usize, opens_line: bool) -> Tie {
    static WORD_END: Set = ALNUM.with("]");
    if text.at(sign) == b'=' && !matches!(text.at(sign + 1), b'>' | b'=') {
        // `key= must have 32 bytes` shows an empty value.
        return if text.at(sign + 1) == b' ' && key.end == sign { Tie::Field } else { Tie::Assigned };
    }
    if opens_line {
        // One word, on one line of several, is a setting's value whatever it looks like.
        let word_end = text.until(sign + MAX_KEY).skip(sign + 2, &LETTER);
        let has_company = key.start > 0 || word_end + 2 < text.len();
        return if has_company && text.ends_line(word_end) { Tie::Assigned } else { Tie::Field };
    }
    let is_word = !QUOTE.has(text.at(key.end))
        && text.skip(key.start, &LETTER) == key.end
        && is_plain_word(text.slice(key.start, key.end));
    if is_word && WORD_END.has(text.before(key.start.saturating_sub(1))) { Tie::Sentence } else { Tie::Field }
}

/// `name: DB_PASSWORD, value: …`
fn named_earlier(context: &Context, key_start: usize, key_end: usize) -> Option<Secrecy> {
    static GAP: Set = SPACE.with("\"',");
    let text = context.text;
    if key_end - key_start != 5 || !text.has(key_start, "value") {
        return None;
    }
    let name_end = text.skip_back(key_start, &GAP, 32);
    let name_start = text.skip_back(name_end, &DOTTED_NAME, MAX_KEY);
    words!("name key")
        .has(text.word_before(name_start))
        .then(|| secrecy(context.choices, text, name_start, name_end))?
}

/// `key: |`, then lines that are indented further than the key.
fn yaml_block(text: Text, key_start: usize, value_at: usize) -> Option<Redaction> {
    let mut end =
        Some(value_at + 2).filter(|_| text.at(value_at) == b' ' && matches!(text.at(value_at + 1), b'|' | b'>'))?;
    end = text.skip(end + usize::from(text.at(end) == b'-'), &BLANK);
    let indent = key_start - text.skip_back(key_start, &BLANK, 64);
    let start = text.skip(text.next_line(end)?, &BLANK);
    while let Some(line) = text.next_line(end).filter(|&line| text.skip(line, &BLANK) - line > indent) {
        end = text.skip(line, &LINE);
    }
    Rule::Credential.hides(start, end)
}

/// Generated text that has the line under its label to itself.
fn line_below(text: Text, label_end: usize) -> Option<Redaction> {
    let value = Value::at(text, text.until(label_end + 64).skip(label_end, &SPACE))?;
    let sample = value.sample(text);
    let is_alone = text.ends_line(value.start + sample.len() + usize::from(value.quote != 0));
    value.hide_if(text, is_alone && looks_random(sample, 8) && !is_identifier(sample) && !is_file_name(sample))
}

/// `('x-api-key', '…')` and `['--password', '…']`
pub fn pair(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    let quote = text.before(at);
    let key_start = text.skip_back(at - 1, &NAME, MAX_KEY);
    if text.before(key_start) != quote {
        return None;
    }
    // A long list has a line for each item.
    let value_at = text.until(at + 64).skip(at + 1, &SPACE);
    if text.at(key_start) == b'-' {
        return flag_value(context, key_start, at - 1, value_at);
    }
    // `auth=('name', '…')` and `HTTPBasicAuth('name', '…')`
    if text.before(key_start - 1) == b'(' && follows_login(text, key_start - 2) {
        return Value::at(text, value_at)?.hide_if(text, true);
    }
    if is_harmless_ending(context.choices, text, at - 1) {
        return None;
    }
    // A list of field names looks the same, and so does an object's next key.
    let secrecy = secrecy(context.choices, text, key_start, at - 1)?;
    let value = Value::at(text, value_at).filter(|value| value.quote == quote)?;
    let sample = value.sample(text);
    let is_value = looks_random(sample, 8) || matches!(secrecy, Secrecy::Authorization | Secrecy::Cookie);
    (is_value && text.at(value.start + sample.len() + 1) != b':')
        .then(|| hide_value(text, secrecy, Tie::Field, value_at))?
}

fn follows_login(text: Text, bracket: usize) -> bool {
    text.has_before(bracket, "auth") || words!("auth login credentials creds").has(text.word_before(bracket))
}

/// `SecretString("…")` and `setPassword('…')`
pub fn call(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    let secrecy = secrecy(context.choices, text, text.skip_back(at, &NAME, MAX_KEY), at)?;
    let value = Value::at(text, at + 1).filter(|_| matches!(secrecy, Secrecy::Password | Secrecy::Token))?;
    // `getSecret("db-login")` names one.
    value.hide_if(text, looks_random(value.sample(text), 8))
}
