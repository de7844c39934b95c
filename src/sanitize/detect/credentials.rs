//! Credentials that a key gives away: in assignments, pairs, calls and elements.

use super::flags::flag_value;
use super::headers::{authorization, cookies};
use super::keys::{Secrecy, is_harmless_ending, secrecy};
use super::network::connection_host;
use super::values::{Value, is_plain_word, is_stand_in, line_end, looks_random};
use crate::sanitize::rule::{Redaction, Rule, placeholder_end};
use crate::sanitize::scan::Scan;
use crate::text::{ALNUM, BLANK, DIGIT, DOTTED_NAME, LETTER, LINE, NAME, QUOTE, SPACE, Set, Text};
use crate::words::words;

pub const MAX_KEY: usize = 64;

/// How a value is tied to its key. The tighter the tie, the less the value has to prove.
#[derive(Clone, Copy, PartialEq)]
pub enum Tie {
    /// `key=value`, `--key value`, `<key>value`
    Assigned,
    /// `"key": value`, or a YAML line. The value may be a validation message.
    Field,
    /// `Invalid key: value`. The value is usually the rest of the sentence.
    Sentence,
}

/// `key=value`, `key: value` and `key => value`, with or without quotes.
pub fn assignment(scan: &mut Scan, at: usize) -> Option<Redaction> {
    static CLOSING: Set = QUOTE.with("]");
    static WORD_END: Set = ALNUM.with("]");
    let text = scan.text;
    let is_bare = LETTER.has(text.before(at));
    let unpadded = if is_bare { at } else { text.skip_back(at, &BLANK, 32) };
    let key_end = if is_bare { at } else { text.skip_back(unpadded, &CLOSING, 2) };
    if is_harmless_ending(scan.sanitizer, text, key_end) {
        return None;
    }
    let key_start = text.skip_back(key_end, &DOTTED_NAME, MAX_KEY);
    let is_placeholder = placeholder_end(text, key_start.wrapping_sub(1)).is_some();
    if is_placeholder || key_end - key_start < 2 && text.before(key_end).is_ascii() {
        return None;
    }
    let secrecy =
        secrecy(scan.sanitizer, text, key_start, key_end).or_else(|| named_earlier(scan, key_start, key_end))?;
    let value_at = text.after_any(at, "=>|:=|==").unwrap_or(at + 1);
    let opens_line = text.is_line_start(text.skip_back(key_start, &BLANK, 32));
    let is_word = key_end == unpadded
        && text.skip(key_start, &LETTER) == key_end
        && is_plain_word(text.slice(key_start, key_end));
    let tie = match text.at(at) {
        b'=' if value_at == at + 1 => Tie::Assigned,
        _ if is_word && !opens_line && WORD_END.has(text.before(key_start.saturating_sub(1))) => Tie::Sentence,
        _ => Tie::Field,
    };
    if secrecy == Secrecy::Host {
        return (tie == Tie::Assigned).then(|| connection_host(scan, key_end, value_at))?;
    }
    if let Some(block) = yaml_block(text, key_start, value_at).filter(|_| secrecy != Secrecy::IfRandom) {
        return Some(block);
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

/// `name: DB_PASSWORD, value: …` and `<add key="ApiKey" value="…">`
fn named_earlier(scan: &Scan, key_start: usize, key_end: usize) -> Option<Secrecy> {
    static GAP: Set = SPACE.with("\"',");
    let text = scan.text;
    if key_end - key_start != 5 || !text.has(key_start, "value") {
        return None;
    }
    let name_end = text.skip_back(key_start, &GAP, 32);
    let name_start = text.skip_back(name_end, &DOTTED_NAME, MAX_KEY);
    words!("name key").has(text.word_before(name_start)).then(|| secrecy(scan.sanitizer, text, name_start, name_end))?
}

/// `key: |`, then lines that are indented further than the key.
fn yaml_block(text: Text, key_start: usize, value_at: usize) -> Option<Redaction> {
    let mut end =
        Some(value_at + 2).filter(|_| text.at(value_at) == b' ' && matches!(text.at(value_at + 1), b'|' | b'>'))?;
    end += usize::from(text.at(end) == b'-');
    let indent = key_start - text.skip_back(key_start, &BLANK, 64);
    let start = text.skip(text.next_line(end)?, &BLANK);
    while let Some(line) = text.next_line(end).filter(|&line| text.skip(line, &BLANK) - line > indent) {
        end = text.skip(line, &LINE);
    }
    Rule::Credential.hides(start, end)
}

pub fn hide_value(text: Text, secrecy: Secrecy, tie: Tie, at: usize) -> Option<Redaction> {
    let value = Value::at(text, at)?;
    let sample = value.sample(text);
    let is_prose = || tie != Tie::Assigned && value.is_prose(text);
    let is_count = || sample.len() < 6 && Text(sample).skip(0, &DIGIT) == sample.len();
    let is_secret = match secrecy {
        Secrecy::Authorization => return authorization(text, value),
        Secrecy::Cookie => return cookies(text, value),
        Secrecy::Host => false,
        Secrecy::Always => true,
        _ if text.has_any(value.start, "bearer |basic ") => return authorization(text, value),
        _ if is_stand_in(sample) => false,
        Secrecy::Password => {
            let is_clause = tie == Tie::Sentence
                && is_plain_word(sample)
                && sample.len() < 10
                && value.quote == 0
                && text.at(value.start + sample.len()) == b' ';
            !is_prose()
                && !is_clause
                && (sample.len() > 3 || !is_count())
                && (tie != Tie::Sentence || sample.len() >= 6)
        }
        Secrecy::Token if tie == Tie::Sentence => looks_random(sample, 8) || sample.len() >= 8 && is_digits(sample),
        Secrecy::Token => sample.len() >= 4 && !is_count() && !is_prose(),
        Secrecy::IfRandom => looks_random(sample, 16) && !is_file_name(sample),
    };
    value.hide_if(text, is_secret)
}

pub fn is_digits(value: &[u8]) -> bool {
    value.iter().all(u8::is_ascii_digit)
}

/// An object store's key, such as `exports/2026/q3.csv`.
pub fn is_file_name(value: &[u8]) -> bool {
    let text = Text(value);
    text.before(text.skip_back(value.len(), &ALNUM, 7)) == b'.'
}

/// `('x-api-key', '…')` and `['--password', '…']`
pub fn pair(scan: &mut Scan, at: usize) -> Option<Redaction> {
    let text = scan.text;
    let quote = text.before(at);
    let key_start = text.skip_back(at - 1, &NAME, MAX_KEY);
    if text.before(key_start) != quote {
        return None;
    }
    if text.at(key_start) == b'-' {
        return flag_value(scan, key_start, at - 1, at + 1);
    }
    // `auth=('name', '…')` and `HTTPBasicAuth('name', '…')`
    if text.has_before(key_start - 1, "auth=(") || text.has_before(key_start - 1, "auth(") {
        return Value::at(text, at + 1)?.hide_if(text, true);
    }
    // A list of field names looks the same, and so does an object's next key.
    let secrecy = secrecy(scan.sanitizer, text, key_start, at - 1)?;
    let value = Value::at(text, at + 1).filter(|value| value.quote == quote)?;
    let sample = value.sample(text);
    let is_value = looks_random(sample, 8) || matches!(secrecy, Secrecy::Authorization | Secrecy::Cookie);
    (is_value && text.at(value.start + sample.len() + 1) != b':')
        .then(|| hide_value(text, secrecy, Tie::Field, at + 1))?
}

/// `SecretString("…")` and `setPassword('…')`
pub fn call(scan: &mut Scan, at: usize) -> Option<Redaction> {
    let text = scan.text;
    let secrecy = secrecy(scan.sanitizer, text, text.skip_back(at, &NAME, MAX_KEY), at)?;
    let value = Value::at(text, at + 1).filter(|_| matches!(secrecy, Secrecy::Password | Secrecy::Token))?;
    // `getSecret("db-login")` names one.
    value.hide_if(text, looks_random(value.sample(text), 8))
}

/// `<Password>…</Password>`
pub fn element(scan: &mut Scan, at: usize) -> Option<Redaction> {
    static TAG: Set = LINE.without("<>");
    static QUALIFIED: Set = DOTTED_NAME.with(":");
    static CONTENT: Set = LINE.without("<");
    let text = scan.text;
    let name_start = text.skip_back(at, &TAG, 200);
    if text.before(name_start) != b'<' {
        return None;
    }
    let secrecy = secrecy(scan.sanitizer, text, name_start, text.skip(name_start, &QUALIFIED))?;
    let (start, end) = match text.after(at + 1, "<![cdata[") {
        Some(start) => (start, text.find(start, start + 256, "]]>")?),
        None => {
            let start = text.skip(at + 1, &SPACE);
            Some((start, text.skip(start, &CONTENT))).filter(|&(_, end)| text.has(text.skip(end, &SPACE), "</"))?
        }
    };
    let content = text.slice(start, end);
    let is_secret = match secrecy {
        Secrecy::Host => false,
        Secrecy::IfRandom => looks_random(content, 16) && !is_file_name(content),
        _ => !is_stand_in(content),
    };
    is_secret.then(|| Rule::Credential.hides(start, end))?
}
