//! An edited copy of a text that can say where each of its ranges came from.

use super::ranges::merge;
use super::rule::Redaction;
use crate::base::json::escape_at;
use crate::base::text::{DIGIT, HEX, LETTER, LINE, SPACE, Set, Text};
use crate::base::words::{Word, words};
use std::{borrow::Cow, ops::Range};

/// Bytes that begin no escape. Typographic and full-width punctuation begins with C2, E2, E3 or EF.
pub static UNENCODED: Set = Set::of("")
    .with_range(0, 0xc1)
    .with_range(0xc3, 0xe1)
    .with_range(0xe4, 0xee)
    .with_range(0xf0, 0xff)
    .without("\x1b\\%&<*");

struct Edit {
    source_start: usize,
    source_end: usize,
    start: usize,
    end: usize,
}

pub struct View {
    pub bytes: Vec<u8>,
    edits: Vec<Edit>,
}

impl View {
    /// `source` with each redaction replaced by its placeholder.
    pub fn redacted(source: Text, redactions: &[Redaction]) -> Self {
        let mut view = Self { bytes: Vec::with_capacity(source.len() + 16), edits: Vec::new() };
        for redaction in redactions {
            view.replace(source, redaction.start, redaction.end, redaction.rule.placeholder().as_bytes());
        }
        view.copy_until(source, source.len());
        view
    }

    /// `source` with one layer of encoding removed, if it has any: ANSI codes, backslash escapes, percent-encoding,
    /// HTML entities, inline markup and full-width punctuation. This is why no detector needs to know about them.
    pub fn decoded(source: Text) -> Option<Self> {
        Self::edited(source, |text, from| text.skip(from, &UNENCODED), decode)
    }

    /// `source` with plain spaces for no-break and typographic ones, if it has any.
    pub fn respaced(source: Text) -> Option<Self> {
        (!source.0.is_ascii()).then(|| Self::edited(source, |text, from| text.skip_to(from, 0xc2, 0xe2), space))?
    }

    fn edited(
        source: Text,
        next: fn(Text, usize) -> usize,
        edit: fn(Text, usize) -> Option<(Plain, usize)>,
    ) -> Option<Self> {
        let mut view = None;
        let mut at = next(source, 0);
        while at < source.len() {
            let Some((plain, end)) = edit(source, at) else {
                at = next(source, at + 1);
                continue;
            };
            let view = view.get_or_insert_with(|| Self { bytes: Vec::with_capacity(source.len()), edits: Vec::new() });
            match plain {
                Plain::Text(text) => view.replace(source, at, end, text.as_bytes()),
                Plain::Byte(byte) => view.replace(source, at, end, &[byte]),
                Plain::Character(it) => view.replace(source, at, end, it.encode_utf8(&mut [0; 4]).as_bytes()),
            }
            at = next(source, end);
        }
        view.as_mut()?.copy_until(source, source.len());
        view
    }

    fn copy_until(&mut self, source: Text, end: usize) {
        self.bytes.extend_from_slice(source.slice(self.edits.last().map_or(0, |edit| edit.source_end), end));
    }

    fn replace(&mut self, source: Text, source_start: usize, source_end: usize, replacement: &[u8]) {
        self.copy_until(source, source_start);
        let start = self.bytes.len();
        self.bytes.extend_from_slice(replacement);
        self.edits.push(Edit { source_start, source_end, start, end: self.bytes.len() });
    }

    /// Adds what was found in this view to what was `found` in its source. A finding that touches a replacement covers
    /// all that it replaced.
    pub fn merge_into(&self, found: Vec<Redaction>, mut more: Vec<Redaction>) -> Vec<Redaction> {
        for it in &mut more {
            (it.start, it.end) = (self.source_of(it.start).start, self.source_of(it.end - 1).end);
        }
        merge(found, more)
    }

    /// What the byte at `at` came from.
    pub fn source_of(&self, at: usize) -> Range<usize> {
        match self.edits.get(self.edits.partition_point(|edit| edit.start <= at).wrapping_sub(1)) {
            Some(edit) if at < edit.end => edit.source_start..edit.source_end,
            Some(edit) => edit.source_end + at - edit.end..edit.source_end + at - edit.end + 1,
            None => at..at + 1,
        }
    }
}

/// `source` without a terminal's colour codes.
pub fn uncoloured(source: &str) -> Cow<'_, str> {
    let colour = |text: Text, at| Some((NOTHING, ansi_end(text, at)?));
    text_of(View::edited(Text(source.as_bytes()), |text, from| text.skip_to(from, 0x1b, 0x1b), colour), source)
}

/// `source` with plain spaces for no-break and typographic ones.
pub fn respaced(source: &str) -> Cow<'_, str> {
    text_of(View::respaced(Text(source.as_bytes())), source)
}

fn text_of(view: Option<View>, unedited: &str) -> Cow<'_, str> {
    view.and_then(|view| String::from_utf8(view.bytes).ok()).map_or(Cow::Borrowed(unedited), Cow::Owned)
}

/// Whether an encoded piece of text begins at `at`.
pub fn is_encoded(text: Text, at: usize) -> bool {
    decode(text, at).is_some()
}

/// What an encoded piece of text stands for.
enum Plain {
    Text(&'static str),
    Byte(u8),
    Character(char),
}

const NOTHING: Plain = Plain::Text("");

fn space(text: Text, at: usize) -> Option<(Plain, usize)> {
    match [text.at(at), text.at(at + 1), text.at(at + 2)] {
        [0xc2, 0xa0, _] => Some((Plain::Byte(b' '), at + 2)),
        [0xe2, 0x80, 0x80..=0x8a | 0xaf] => Some((Plain::Byte(b' '), at + 3)),
        // The zero-width space, and the marks that set a direction in Arabic and Hebrew text
        [0xe2, 0x80, 0x8b | 0x8e | 0x8f] => Some((NOTHING, at + 3)),
        _ => None,
    }
}

fn decode(text: Text, at: usize) -> Option<(Plain, usize)> {
    let character = |(character, end)| (Plain::Character(character), end);
    match text.at(at) {
        0x1b => Some((NOTHING, ansi_end(text, at)?)),
        b'%' => Some((Plain::Byte(text.hex(at + 1, 2)? as u8), at + 3)),
        b'\\' if matches!(text.at(at + 1), b'0' | b'e') && text.has_any(at, "\\033[|\\e[") => {
            Some((NOTHING, ansi_end(text, text.find(at, at + 5, "[")? - 1)?))
        }
        b'\\' => escape_at(text, at).map(character),
        b'&' => entity_at(text, at).map(character),
        b'<' => tag(text, at),
        // « and »
        0xc2 => matches!(text.at(at + 1), 0xab | 0xbb).then_some((Plain::Byte(b'"'), at + 2)),
        b'*' => Some((NOTHING, emphasis_end(text, at)?)),
        _ => {
            let mark = match text.slice(at, at + 3) {
                // ： and ＝
                [0xef, 0xbc, 0x9a] => b':',
                [0xef, 0xbc, 0x9d] => b'=',
                // “ ” 「 」, ‘ ’, and the ideographic space
                [0xe2, 0x80, 0x9c | 0x9d] | [0xe3, 0x80, 0x8c | 0x8d] => b'"',
                [0xe2, 0x80, 0x98 | 0x99] => b'\'',
                [0xe3, 0x80, 0x80] => b' ',
                _ => return None,
            };
            Some((Plain::Byte(mark), at + 3))
        }
    }
}

/// Markdown's `**`, and the single star that closes `*Label:*` or `*Label*:`. A longer run is a mask.
fn emphasis_end(text: Text, at: usize) -> Option<usize> {
    match [text.before(at), text.at(at + 1), text.at(at + 2)] {
        [b'*', ..] | [_, b'*', b'*'] => None,
        [_, b'*', _] => Some(at + 2),
        [b':', b' ', _] | [_, b':', b' '] => Some(at + 1),
        _ => None,
    }
}

/// Inline tags only dress their text, and blocks part it. The joint between two cells reads as the colon after a label.
fn tag(text: Text, at: usize) -> Option<(Plain, usize)> {
    let name = at + 1 + usize::from(text.at(at + 1) == b'/');
    let (word, end) = tag_from(text, name)?;
    if words!("b i u em strong code kbd samp tt pre span font mark label").has(word) {
        return Some((NOTHING, end));
    }
    if words!("p div br").has(word) {
        return Some((Plain::Byte(b' '), end));
    }
    let next = text.after(text.until(end + 64).skip(end, &SPACE), "<").filter(|_| words!("td th dt").has(word))?;
    let (next_word, next_end) = tag_from(text, next)?;
    let joint = if text.before(at) == b':' { " " } else { ": " };
    (name > at + 1 && words!("td dd").has(next_word)).then_some((Plain::Text(joint), next_end))
}

/// The name that begins at `name`, and the end of its tag.
fn tag_from(text: Text, name: usize) -> Option<(Word, usize)> {
    static ATTRIBUTES: Set = LINE.without("<>");
    let name_end = text.until(name + 7).skip(name, &LETTER);
    let has_more = matches!(text.at(name_end), b' ' | b'/');
    let close = if has_more { text.until(name + 200).skip(name_end, &ATTRIBUTES) } else { name_end };
    (text.at(close) == b'>').then(|| (text.word(name, name_end), close + 1))
}

/// The end of the terminal control sequence whose escape byte is at `at`.
pub fn ansi_end(text: Text, at: usize) -> Option<usize> {
    static PARAMETER: Set = DIGIT.with(";?");
    // `ESC ( B` resets the character set.
    let last =
        if text.slice(at + 1, at + 3) == b"(B" { at + 2 } else { text.skip(text.after(at + 1, "[")?, &PARAMETER) };
    LETTER.has(text.at(last)).then_some(last + 1)
}

/// The character that the HTML entity at `at` stands for, and the entity's end.
pub fn entity_at(text: Text, at: usize) -> Option<(char, usize)> {
    const NAMED: [(&str, char); 6] =
        [("&quot;", '"'), ("&apos;", '\''), ("&amp;", '&'), ("&lt;", '<'), ("&gt;", '>'), ("&nbsp;", ' ')];
    let Some(start) = text.after_any(at, "&#x|&#") else {
        return NAMED.iter().find_map(|&(name, character)| Some((character, text.after(at, name)?)));
    };
    let end = text.until(start + 7).skip(start, &HEX);
    let code = if start == at + 3 { text.hex(start, end - start)? } else { text.number(start, end) };
    (end > start && text.at(end) == b';').then_some((char::from_u32(code)?, end + 1))
}
