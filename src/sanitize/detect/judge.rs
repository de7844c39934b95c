//! Whether the value beside a telling key is a credential.

use super::headers::{authorization, cookies};
use super::keys::Secrecy;
use super::values::{Value, is_constant, is_digits, is_file_name, is_filler, is_plain_word, looks_random};
use crate::base::text::Text;
use crate::sanitize::rule::Redaction;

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

pub fn hide_value(text: Text, secrecy: Secrecy, tie: Tie, at: usize) -> Option<Redaction> {
    let value = Value::at(text, at)?;
    let sample = value.sample(text);
    let sample_end = value.start + sample.len();
    let is_prose = || tie != Tie::Assigned && value.is_prose(text);
    let is_count = || sample.len() < 6 && is_digits(sample);
    let is_secret = match secrecy {
        Secrecy::Authorization => return authorization(text, value),
        Secrecy::Cookie => return cookies(text, value),
        Secrecy::Host => false,
        Secrecy::Always => true,
        _ if text.at(value.start) | 0x20 == b'b' && text.has_any(value.start, "bearer |basic ") => {
            return authorization(text, value);
        }
        _ if text.at(sample_end) == b' ' && text.has(sample_end, " / ") => return login(text, value, secrecy),
        // `api_key: str = "…"`, in a compiler's excerpt
        _ if tie != Tie::Assigned && text.at(sample_end) == b' ' && text.has_any(sample_end, " = \"| = '") => {
            return hide_value(text, secrecy, Tie::Assigned, sample_end + " = ".len());
        }
        Secrecy::Password => {
            let is_clause = tie == Tie::Sentence
                && is_plain_word(sample)
                && sample.len() < 10
                && value.quote == 0
                && text.at(sample_end) == b' ';
            (tie == Tie::Assigned || !is_constant(sample))
                && !is_prose()
                && !is_clause
                && (sample.len() > 3 || !is_count())
                && (tie != Tie::Sentence || sample.len() >= 6)
        }
        Secrecy::Token if tie == Tie::Sentence => looks_random(sample, 8) || sample.len() >= 8 && is_digits(sample),
        Secrecy::Token => sample.len() >= 4 && !is_count() && !is_constant(sample) && !is_prose(),
        Secrecy::IfRandom => looks_random(sample, 16) && !is_file_name(sample),
    };
    value.hide_if(text, is_secret && (secrecy == Secrecy::Always || !is_filler(sample)))
}

/// `admin / hunter2`. The first of the two stays if it reads like a user's name.
pub fn login(text: Text, first: Value, secrecy: Secrecy) -> Option<Redaction> {
    let name = first.sample(text);
    let second = Value::at(text, text.after(first.start + name.len(), " / ")?)?;
    let password = second.sample(text);
    let is_password = !is_filler(password)
        && !second.is_prose(text)
        && (password.len() >= 6 || !is_digits(password))
        && (secrecy != Secrecy::IfRandom || !is_plain_word(password));
    let is_name = secrecy != Secrecy::Password && !looks_random(name, 8);
    match second.hide_if(text, is_password) {
        Some(found) if !is_name => Some(Redaction { start: first.start, ..found }),
        found => found.or_else(|| first.hide_if(text, !is_name && !is_filler(name) && !first.is_prose(text))),
    }
}
