//! Armoured private keys, whole or cut off at either end.

use super::prelude::*;

static BASE64: Set = ALNUM.with("+/=");

/// A run of base64 this long is key material, not a word.
const KEY_LINE: usize = 24;

pub fn at_armour(context: &mut Context, at: usize) -> Option<Redaction> {
    let text = context.text;
    if !LETTER.has(text.at(at + 5)) || text.at(at + 4) != b'-' {
        return None;
    }
    if let Some(body) = armour(text, at, "-----begin ") {
        return Rule::PrivateKey.hides(at, body_end(text, body)?);
    }
    let end = armour(text, at, "-----end ")?;
    Rule::PrivateKey.hides(body_start(text, at)?, end)
}

/// The end of a private key's first or last line.
fn armour(text: Text, at: usize, edge: &str) -> Option<usize> {
    static LABEL: Set = LETTER.with(" ");
    let label = text.after(at, edge)?;
    let label_end = text.skip(label, &LABEL);
    text.find(label, label_end, "private key")?;
    text.after(label_end, "-----")
}

/// `None` if there is no key material: errors often quote the first line to say what they expected.
fn body_end(text: Text, body: usize) -> Option<usize> {
    let mut next_armour = text.skip_to(body, b'-', b'-');
    while next_armour < text.len() && !text.has(next_armour, "-----") {
        next_armour = text.skip_to(next_armour + 1, b'-', b'-');
    }
    if let Some(end) = armour(text, next_armour, "-----end ") {
        return (body..next_armour)
            .any(|at| text.until(at + KEY_LINE).skip(at, &BASE64) == at + KEY_LINE)
            .then_some(end);
    }
    let mut end = None;
    loop {
        let from = end.unwrap_or(body);
        let start = text.skip(from, &SPACE);
        if text.has_any(start, "proc-type:|dek-info:|version:|comment:") {
            end = Some(text.skip(start, &LINE));
            continue;
        }
        let run_end = text.skip(start, &BASE64);
        // The last piece of a cut key is short, and unlike a word of the message it stands alone.
        let is_last_piece = run_end > start
            && (text.at(run_end) != b' ' || text.ends_line(run_end))
            && (text.is_line_start(start) || run_end - start >= 10);
        if run_end - start < KEY_LINE {
            return if is_last_piece && text.at(run_end) != b':' { Some(run_end) } else { end };
        }
        end = Some(run_end);
    }
}

fn body_start(text: Text, armour: usize) -> Option<usize> {
    let mut start = None;
    let mut from = armour;
    loop {
        let run_end = text.skip_back(from, &SPACE, 64);
        let run_start = text.skip_back(run_end, &BASE64, usize::MAX);
        let is_short = run_end - run_start < KEY_LINE;
        if run_start == run_end || is_short && from != armour {
            // The first piece of a cut key is short too.
            let is_first_piece = start.is_some() && run_end - run_start >= 10 && text.is_line_start(from);
            return if is_first_piece { Some(run_start) } else { start };
        }
        from = run_start;
        start = if is_short { start } else { Some(run_start) };
    }
}
