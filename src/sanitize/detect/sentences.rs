//! Credentials that a sentence announces.

use super::credentials::is_file_name;
use super::keys::is_harmless_qualifier;
use super::tokens;
use super::values::{Value, is_stand_in, looks_random};
use crate::sanitize::rule::{Redaction, RuleGroup, placeholder_end};
use crate::sanitize::scan::Scan;
use crate::text::{ALNUM, BLANK, Set};
use crate::words::{Words, words};

/// The words that announce a credential in a sentence.
pub const NAMES: &str =
    "password passphrase passwd identified token tokens key keys secret apikey credential credentials auth";

/// `the API key provided: …`, `with password '…'`, `IDENTIFIED BY '…'`
pub fn after_name(scan: &mut Scan, at: usize) -> Option<Redaction> {
    const PASSWORDS: Words = words!("password passphrase passwd identified");
    const FILLERS: Words = words!("is was of by provided given received used supplied value hash token has field");
    static GAP: Set = BLANK.with(":=()[,");
    let text = scan.text;
    let name_end = text.skip(at, &ALNUM);
    // A link that resets one
    if text.has(at, "password/") {
        let value = Value::new(text, name_end + 1, 0);
        return value.hide_if(text, looks_random(value.sample(text), 20));
    }
    if !matches!(text.at(name_end), b' ' | b'\'' | b'"') {
        return None;
    }
    let name = text.word(at, name_end);
    let is_password = PASSWORDS.has(name);
    // Redis clients print `{ name: 'auth', args: [ '…' ] }`.
    let mut next = text.after_any(name_end, "', args|\",\"args\"").unwrap_or(name_end);
    let is_command = next > name_end;
    if !words!(NAMES).has(name) || text.at(next) != b' ' && !is_command || is_harmless_qualifier(text.word_before(at)) {
        return None;
    }
    for _ in 0..4 {
        next = text.until(next + 8).skip(next, &GAP);
        if text.before(next) == b'[' && placeholder_end(text, next - 1).is_some() {
            return None;
        }
        let word_end = text.until(next + 12).skip(next, &ALNUM);
        if GAP.has(text.at(word_end)) && FILLERS.has(text.word(next, word_end)) {
            next = word_end;
            continue;
        }
        let value = Value::at(text, next)?;
        let sample = value.sample(text);
        if is_command && value.quote != 0 {
            // With a user name, the password is the second argument.
            let second = text.after(value.start + sample.len() + 1, ",").and_then(|at| Value::at(text, at));
            return second.filter(|it| it.quote != 0).unwrap_or(value).hide_if(text, true);
        }
        if scan.sanitizer.is_on(RuleGroup::Tokens)
            && let Some(token) = tokens::at_prefix(scan, value.start).filter(|it| it.end >= value.start + sample.len())
        {
            return Some(token);
        }
        let is_secret = match value.quote {
            _ if is_stand_in(sample) || sample.contains(&b'=') && !sample.ends_with(b"=") => false,
            0 if is_password => {
                let is_given =
                    words!("with using").has(text.word_before(at)) && sample.len() >= 10 && !value.is_prose(text);
                is_given || looks_random(sample, 8)
            }
            _ if is_password => !value.is_prose(text),
            _ => looks_random(sample, 16) && !is_file_name(sample),
        };
        return value.hide_if(text, is_secret);
    }
    None
}
