//! Credentials that a key gives away: in assignments and pairs.

use super::flags::flag_value;
use super::judge::{KeyValueSyntax, hide_value};
use super::keys::{MAX_KEY, Secrecy, is_harmless_ending, secrecy};
use super::network::connection_host;
use super::prelude::*;
use super::values::{Value, is_wordlike, looks_random};
use std::ops::Range;

/// `key=value`, `key: value` and `key => value`, with or without quotes.
pub fn assignment(context: &mut Context, at: usize) -> Option<Redaction> {
    static CLOSING: Set = QUOTE.with("]");
    static LOWER_NAME: Set = SMALL.with("_");
    let text = context.text;
    let is_bare = ALNUM.has(text.peek(at - 1));
    let key_end = if is_bare { at } else { text.skip_back(text.skip_back(at, &BLANK, 32), &CLOSING, 2) };
    if is_harmless_ending(&context.choices, text, key_end) {
        return None;
    }
    let key_start = text.skip_back(key_end, &DOTTED_NAME, MAX_KEY);
    let secrecy = secrecy(&context.choices, text, key_start, key_end)?;
    if placeholder_end(text, key_start.wrapping_sub(1)).is_some() || ends_quoted_url(text, key_start..key_end) {
        return None;
    }
    let value_at = match [text.at(at), text.at(at + 1)] {
        [b'=', b'>'] | [_, b'='] if !is_bare || !GRAPHIC.has(text.at(at + 2)) || QUOTE.has(text.at(at + 2)) => at + 2,
        // Markdown's `__Label:__`
        [b':', b'_'] => text.after_any(at, ":_ |:__ ").unwrap_or(at + 1),
        _ => at + 1,
    };
    if secrecy == Secrecy::Host {
        return (text.at(at) == b'=').then(|| connection_host(context, key_end, value_at))?;
    }
    if secrecy != Secrecy::IfRandom
        && let Some(below) = lines_below(text, key_start, value_at)
    {
        return Some(below);
    }
    // `?key=&next=1` has no value, and an escaped line break is read in the decoded text.
    let is_listed = matches!((text.before(key_start), text.at(value_at)), (b'?' | b'&', b'&') | (b';', b';'));
    let is_empty =
        is_listed && (text.at(value_at) == b';' || matches!(text.at(text.skip(value_at + 1, &LOWER_NAME)), b'=' | 0));
    if is_empty
        || text.at(at) == b':'
            && text.at(at + 1) != b' '
            && text.has_any(at, "://|:\\n|:\\r|::")
            && !text.has_before(at, "pass")
    {
        return None;
    }
    hide_value(text, secrecy, syntax(text, key_start..key_end, at), value_at)
}

/// Go's `Post "https://example.com/token": dial tcp…` gives a cause after the colon, not a value.
fn ends_quoted_url(text: Text, key: Range<usize>) -> bool {
    static URL: Set = DOTTED_NAME.with("/:");
    let start = text.skip_back(key.start, &URL, 256);
    let is_cause = text.has(key.end, "\": ") && LETTER.has(text.at(key.end + 3));
    is_cause && text.before(key.start) == b'/' && text.has_any(start, "http://|https://")
}

fn syntax(text: Text, key: Range<usize>, sign: usize) -> KeyValueSyntax {
    static WORD_END: Set = ALNUM.with("]");
    let (before, follows_word) = (text.before(key.start), WORD_END.has(text.before(key.start.saturating_sub(1))));
    if QUOTE.has(text.at(key.end)) {
        KeyValueSyntax::Field
    } else if matches!(before, b'?' | b'&') {
        KeyValueSyntax::Parameter
    } else if text.is_line_start(text.skip_back(key.start, &BLANK, 32)) {
        KeyValueSyntax::Enclosed(b'\n')
    } else if QUOTE.has(before) && !follows_word {
        KeyValueSyntax::Enclosed(before)
    } else if text.at(sign) == b':' && follows_word && text.skip(key.start + 1, &SMALL) >= key.end {
        KeyValueSyntax::Sentence
    } else {
        KeyValueSyntax::Field
    }
}

/// After `key: |`, the lines that are indented further than the key. After a bare label, one word that is no name.
fn lines_below(text: Text, key_start: usize, value_at: usize) -> Option<Redaction> {
    static BLOCK: Set = BLANK.with("|>-+");
    let mut end = text.until(value_at + 16).skip(value_at, &BLOCK);
    let start = text.until(end + 64).skip(text.next_line(end)?, &SPACE);
    if text.ends_line(value_at) {
        let value = Value::at(text, start)?;
        let is_alone = text.ends_line(value.end + usize::from(value.quote != 0));
        return value
            .hide_if(text, is_alone && looks_random(value.sample(text), 8) && !is_wordlike(value.sample(text)));
    }
    let indent = key_start - text.skip_back(key_start, &BLANK, 64);
    while let Some(line) = text.next_line(end).filter(|&line| text.skip(line, &BLANK) - line > indent) {
        end = text.skip(line, &LINE);
    }
    Rule::Credential.hides(start, end)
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
    if text.at(key_start) == b'-' && QUOTE.has(text.at(value_at)) {
        return flag_value(context, key_start, at - 1, value_at);
    }
    // `auth=('name', '…')` and `HTTPBasicAuth('name', '…')`
    let is_login = |bracket| {
        text.has_before(bracket, "auth") || words!("auth login credentials creds").has(text.word_before(bracket))
    };
    if text.before(key_start - 1) == b'(' && is_login(key_start - 2) {
        return Value::at(text, value_at)?.hide_if(text, true);
    }
    if is_harmless_ending(&context.choices, text, at - 1) {
        return None;
    }
    // A list of field names looks the same, and so does an object's next key.
    let secrecy = secrecy(&context.choices, text, key_start, at - 1)?;
    let value = Value::at(text, value_at).filter(|value| value.quote == quote)?;
    let is_entry = text.has_any(key_start.wrapping_sub(3), "[[|[(|,[|,(| (") || text.find(key_start, at, "-").is_some();
    let is_name = is_wordlike(value.sample(text)) && !is_entry && secrecy != Secrecy::Authorization;
    (!is_name && text.at(value.end + 1) != b':').then(|| hide_value(text, secrecy, KeyValueSyntax::Field, value_at))?
}
