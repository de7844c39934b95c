//! Credentials that markup names: in elements and the cells of a table.

use super::harmless::is_placeholder;
use super::judge::{KeyValueSyntax::Field, hide_value};
use super::keys::{MAX_KEY, Secrecy, is_harmless_ending, secrecy};
use super::prelude::*;
use super::values::{Value, is_file_name, is_plain_word, looks_random};

static TAG: Set = LINE.without("<>");
static QUALIFIED: Set = DOTTED_NAME.with(":");

/// `<Password>…</Password>`
pub fn element(context: &mut Context, at: usize) -> Option<Redaction> {
    static CONTENT: Set = LINE.without("<");
    let text = context.text;
    let name_start = text.skip_back(at, &TAG, 200);
    if text.before(name_start) != b'<' {
        return None;
    }
    let secrecy = secrecy(&context.choices, text, name_start, text.skip(name_start, &QUALIFIED))?;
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
        _ => !is_placeholder(text, start, end),
    };
    is_secret.then(|| Rule::Credential.hides(start, end))?
}

/// `| password | … |`, in Markdown or in a terminal's lines.
pub fn cell(context: &mut Context, bar: usize) -> Option<Redaction> {
    let text = context.text;
    let value_at = bar_end(text, bar)?;
    let key_end = text.skip_back(bar, &BLANK, MAX_KEY);
    if is_harmless_ending(&context.choices, text, key_end) {
        return None;
    }
    let secrecy = secrecy(&context.choices, text, text.skip_back(key_end, &DOTTED_NAME, MAX_KEY), key_end)?;
    // Where no blank pads the cells, the value would run on over the bar.
    let is_tight = text.at(bar) == b'|' && text.at(value_at) != b' ';
    let text = if is_tight { text.until(text.skip_to(value_at, b'|', b'\n')) } else { text };
    let value = Value::at(text, value_at)?;
    let sample = value.sample(text);
    // A heading is followed by the next one, and a shell's pipe by a command.
    let is_heading = value.quote == 0 && sample.len() < 12 && is_plain_word(sample);
    let is_last = bar_end(text, text.skip(value.end + usize::from(value.quote != 0), &BLANK)).is_some();
    (!is_heading && (is_last || looks_random(sample, 8))).then(|| hide_value(text, secrecy, Field, value_at))?
}

fn bar_end(text: Text, at: usize) -> Option<usize> {
    if text.at(at) == b'|' { Some(at + 1) } else { text.after_any(at, "│|┃") }
}
