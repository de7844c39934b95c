//! `Authorization` and `Cookie` values, and a scheme with its credential anywhere.

use super::keys::MAX_KEY;
use super::values::{Value, is_plain_word, is_stand_in, looks_random, value_end};
use crate::base::text::{BLANK, DOTTED_NAME, GRAPHIC, NAME, Set, Text};
use crate::base::words::words;
use crate::sanitize::context::Context;
use crate::sanitize::rule::{Redaction, Rule, placeholder_end};

/// Keeps the scheme, which explains the error, and hides what follows it.
pub fn authorization(text: Text, value: Value) -> Option<Redaction> {
    let scheme_end = text.until(value.start + 24).skip(value.start, &NAME);
    let scheme = text.word(value.start, scheme_end);
    if text.at(scheme_end) == b' ' && words!("digest oauth hawk signature aws4-hmac-sha256").has(scheme) {
        return parameter_list(text, scheme_end + 1, b',');
    }
    let schemes =
        words!("bearer basic token bot apikey key negotiate ntlm sharedkey aws dpop ssws jwt splunk klaviyo-api-key");
    if text.at(scheme_end) == b' ' && schemes.has(scheme) {
        let credential = Value::at(text, scheme_end)?;
        let sample = credential.sample(text);
        let is_word = is_stand_in(sample) || credential.is_prose(text) || sample.len() < 7 && is_plain_word(sample);
        return credential.hide_if(text, !is_word);
    }
    let last = if text.at(scheme_end) == b' ' && !looks_random(value.sample(text), 8) {
        Value::at(text, scheme_end)?
    } else {
        value
    };
    last.hide_if(text, looks_random(last.sample(text), 8))
}

pub fn cookies(text: Text, value: Value) -> Option<Redaction> {
    let whole = || value.hide_if(text, looks_random(value.sample(text), 16));
    parameter_list(text, value.start, b';').or_else(whole)
}

/// `a=1; b="2"`
fn parameter_list(text: Text, start: usize, separator: u8) -> Option<Redaction> {
    static PARAMETER_NAME: Set = DOTTED_NAME.with("%$");
    static COOKIE: Set = GRAPHIC.without("\"'\\;,<]})");
    static PARAMETER: Set = COOKIE.with(";");
    let (mut at, mut end) = (start, start);
    loop {
        let equals = text.until(at + MAX_KEY).skip(at, &PARAMETER_NAME);
        if equals == at || text.at(equals) != b'=' {
            return Rule::Credential.hides(start, end);
        }
        end = match text.at(equals + 1) {
            quote @ (b'"' | b'\'') if COOKIE.has(text.at(equals + 2)) => {
                (value_end(text, equals + 2, quote) + 1).min(text.len())
            }
            _ => placeholder_end(text, equals + 1)
                .unwrap_or_else(|| text.skip(equals + 1, if separator == b';' { &COOKIE } else { &PARAMETER })),
        };
        if text.at(end) != separator {
            return Rule::Credential.hides(start, end);
        }
        at = text.skip(end + 1, &BLANK);
    }
}

/// `Bearer …` and `Basic …` anywhere.
pub fn after_scheme(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    let value = Value::at(text, text.after_any(at, "bearer |basic ")?)?;
    value.hide_if(text, looks_random(value.sample(text), 10))
}
