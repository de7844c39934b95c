//! Where a value begins and ends, and what it looks like.

use super::harmless::{is_common, is_placeholder};
use super::prelude::*;
use crate::sanitize::view::is_encoded;

/// A value is judged by this many bytes, and read to its end only once it is to be hidden.
const JUDGED_BYTES: usize = 96;

#[derive(Clone, Copy)]
pub struct Value {
    pub start: usize,
    /// Its end, or the end of as much of it as it takes to judge it.
    pub end: usize,
    /// NUL for a bare value.
    pub quote: u8,
}

impl Value {
    pub fn new(text: Text, start: usize, quote: u8) -> Self {
        Self { start, quote, end: value_end(text.until(start + JUDGED_BYTES), start, quote) }
    }

    /// The value at `at`, inside wrappers such as `Some("…")`, `[ '…' ]` and `b'…'`.
    pub fn at(text: Text, at: usize) -> Option<Self> {
        let mut start = text.skip(at, &BLANK);
        // PHP's var_dump: `=>`, a line break, `string(16) "…"`
        if text.before(at) == b'>'
            && let Some(length) = text.after(text.skip(at, &SPACE), "string(")
        {
            start = text.skip(length, &DIGIT) + 2;
        }
        for _ in 0..3 {
            let name_end = text.until(start + 16).skip(start, &LETTER);
            start = match text.at(name_end) {
                b'(' if QUOTE.has(text.at(name_end + 1)) && !ends_string(text, name_end + 1) => name_end + 1,
                b'[' if name_end == start && placeholder_end(text, start).is_none() => text.skip(start + 1, &BLANK),
                b'\'' | b'"' if name_end == start + 1 && matches!(text.at(start), b'b' | b'u' | b'r') => name_end,
                _ => break,
            };
        }
        let (first, second) = (text.at(start), text.at(start + 1));
        let (start, quote) = match first {
            b'"' | b'\'' | b'`' if ends_string(text, start) => return None,
            b'"' | b'\'' | b'`' => (start + 1, first),
            // ODBC braces a value.
            b'{' if text.before(start) == b'=' && ALNUM.has(second) => (start + 1, b'}'),
            // What is escaped or marked up is read in the decoded text.
            b'\\' if text.has_any(start + 1, "\"|'|\\\\\"") => return None,
            b'<' | b'&' | b'*' | 0x1b | 0xc2 if is_encoded(text, start) || is_tag(text, start) => return None,
            _ => (start, 0),
        };
        if text.has(start, "-----begin") || placeholder_end(text, start).is_some_and(|end| !ALNUM.has(text.at(end))) {
            return None;
        }
        let value = Self::new(text, start, quote);
        if quote == 0 || second != b' ' || text.before(start - 1) != b' ' {
            return Some(value);
        }
        // French sets its quotation marks off with spaces, so this one may open a value or close the key.
        let end = text.trim_end(start + 1, value.end, &BLANK);
        (text.at(value.end) == quote).then_some(Self { start: start + 1, end, quote })
    }

    pub fn sample<'a>(self, text: Text<'a>) -> &'a [u8] {
        text.slice(self.start, self.end)
    }

    pub fn has(self, text: Text, set: &Set) -> bool {
        text.any(self.start, self.end, set)
    }

    pub fn is_placeholder(self, text: Text) -> bool {
        is_placeholder(text, self.start, self.end)
    }

    /// Whether this reads as the next word of a sentence.
    pub fn opens_clause(self, text: Text) -> bool {
        let sample = self.sample(text);
        self.quote == 0
            && is_plain_word(sample)
            && (text.at(self.end) == b' ' && sample.len() < 11 || is_common(sample))
    }

    /// Hides the whole value, if it is secret.
    pub fn hide_if(self, text: Text, is_secret: bool) -> Option<Redaction> {
        if !is_secret {
            return None;
        }
        // Marks near the sample's end are read by what follows them.
        let is_whole = self.end < self.start + JUDGED_BYTES / 2;
        let end = if is_whole { self.end } else { value_end(text, self.start, self.quote) };
        // A plan or a diff shows the new value after the old.
        Rule::Credential.hides(self.start, text.after(end, "\" -> \"").map_or(end, |new| value_end(text, new, b'"')))
    }
}

/// Whether this quote closes the string that a key stands in, as in `{"text":"Password: ","next":1}`.
fn ends_string(text: Text, quote: usize) -> bool {
    let next_key = text.after_any(quote + 1, ",\"|, \"|, '").map(|key| text.skip(key, &NAME));
    let end = text.until(quote + 8).skip(quote + 1, &CLOSING);
    next_key.is_some_and(|end| text.has_any(end, "\":|':"))
        || text.is_line_end(end) && !text.any(quote + 1, end, &QUOTE)
}

/// `</td>`, `<input type=…>`, a manual's `<file>` and Python's `<function f>`
fn is_tag(text: Text, at: usize) -> bool {
    let is_end_tag = text.at(at + 1) == b'/';
    let end = text.until(at + 32).skip(at + 1 + usize::from(is_end_tag), if is_end_tag { &LETTER } else { &SMALL });
    text.at(at) == b'<'
        && end > at + 2
        && (text.at(end) == b' ' || text.at(end) == b'>' && (text.at(end + 1) == b'<' || is_closing(text, end)))
}

static CLOSING: Set = QUOTE.with(".,;:!?)]}>/");

/// Whether the byte at `at` is the last of something, as opposed to standing inside a password.
pub fn is_closing(text: Text, at: usize) -> bool {
    let end = text.until(at + 16).skip(at + 1, &CLOSING);
    !GRAPHIC.has(text.at(end)) || text.has_any(end, "\\n|\\r|\\\"|</") || text.has_any(end - 2, ",\"|,'")
}

/// The end of the value that begins at `start`, before its closing `quote` if it has one.
pub fn value_end(text: Text, start: usize, quote: u8) -> usize {
    static UNQUOTED: Set = LINE.without("\"'`}\\");
    if quote == 0 {
        return bare_end(text, start);
    }
    let mut at = text.skip(start, &UNQUOTED);
    while !text.is_line_end(at) {
        let (byte, next) = (text.at(at), text.at(at + 1));
        // SQL, YAML and ODBC double a quote to escape it; a careless writer leaves it as it is.
        let is_escape =
            byte == b'\\' || byte == quote && next == quote && (quote == b'\'' || !is_closing(text, at + 1));
        if !is_escape && byte == quote && !ALNUM.has(next) && (text.before(at) != quote || is_closing(text, at)) {
            break;
        }
        at = text.skip(at + 1 + usize::from(is_escape), &UNQUOTED);
    }
    at.min(text.len())
}

/// A bare value runs to the next space, unless a quote closes around it or another field begins. Its first byte may be any mark.
pub fn bare_end(text: Text, start: usize) -> usize {
    // Letters of alphabets are part of a value; CJK text and wide punctuation follow it without a space.
    static BARE: Set = GRAPHIC.without("\"'`<&;,\\").with_range(0x80, 0xe1);
    static TRAILING: Set = Set::of(".,;:)]}>&");
    static SPACED_KEY: Set = DOTTED_NAME.with(" ");
    let mut at = text.skip(start + usize::from(GRAPHIC.has(text.at(start))), &BARE);
    loop {
        let goes_on = match text.at(at) {
            b'&' | b';' | b',' => {
                let set = if text.at(at) == b';' { &SPACED_KEY } else { &DOTTED_NAME };
                let key_end = text.until(at + 40).skip(at + 1, set);
                let is_field = LETTER.has(text.at(at + 1)) && matches!(text.at(key_end), b'=' | b':');
                !is_field && !is_closing(text, at - 1) && !text.has_any(at, "&amp;|&quot;|&#")
            }
            b'\\' if QUOTE.has(text.at(at + 1)) => !is_closing(text, at + 1),
            b'\\' => !text.has_any(at, "\\n|\\r|\\t|\\u00|\\x1b"),
            b'"' | b'\'' | b'`' => !is_closing(text, at),
            b'<' => text.at(at + 1) != b'/' && !is_encoded(text, at),
            _ => false,
        };
        let end = if text.at(at) == b'&' { at } else { text.trim_end(start, at, &TRAILING) };
        if !goes_on && (end > start || !GRAPHIC.has(text.at(at))) {
            return end;
        }
        at = text.skip(at + 1, &BARE);
    }
}

/// The bracket that closes an `opening` one before `start`, or the end of the line.
pub fn closing(text: Text, start: usize, opening: u8) -> usize {
    // In ASCII, `]` and `}` come two after `[` and `{`.
    let bracket = if opening == b'(' { b')' } else { opening + 2 };
    let mut depth = 1;
    let is_end = |&at: &usize| {
        depth += i32::from(text.at(at) == opening) - i32::from(text.at(at) == bracket);
        depth == 0
            || text.is_line_end(at)
                && !BLANK.has(text.at(at + 1))
                && !text.has(at, "\r\n ")
                && text.at(at + 1) != bracket
    };
    (start..text.len()).find(is_end).unwrap_or(text.len())
}

/// The end of the line, less any blanks before it.
pub fn line_end(text: Text, from: usize) -> usize {
    text.trim_end(from, text.skip(from, &LINE), &BLANK)
}

pub fn is_digits(value: &[u8]) -> bool {
    Text(value).skip(0, &DIGIT) == value.len()
}

/// An object store's key, such as `exports/2026/q3.csv`.
pub fn is_file_name(value: &[u8]) -> bool {
    let text = Text(value);
    text.before(text.skip_back(value.len(), &ALNUM, 7)) == b'.'
}

/// Whether this is mostly several words run together, as `Uint8Array` and `getUserByID` are.
pub fn is_identifier(value: &[u8]) -> bool {
    static VOWEL: Set = Set::of("aeiouyAEIOU");
    let text = Text(value);
    let (mut at, mut words, mut letters) = (0, 0, 0);
    while at < value.len() {
        let end = text.skip(at + usize::from(text.at(at).is_ascii_uppercase()), &SMALL);
        if end >= at + 3 && text.any(at, end, &VOWEL) {
            (words, letters) = (words + 1, letters + end - at);
        }
        at = end.max(at + 1);
    }
    let is_short = value.len() < 12 && !text.any(0, value.len(), &DIGIT);
    words >= 2
        && (is_short || letters * 10 >= value.len() * 7 && letters >= words * 4 && class_changes(value) <= words + 1)
}

/// Whether this could be the name of a field, a class or a file.
pub fn is_wordlike(value: &[u8]) -> bool {
    is_plain_word(value) || is_identifier(value) || is_file_name(value) && !looks_random(value, 12)
}

/// Letters only, with no capital after the first.
pub fn is_plain_word(value: &[u8]) -> bool {
    static PLAIN: Set = Set::of("").with_range(0, b'/').with_range(b':', b'@').with_range(b'[', 0xff);
    value.first().is_some_and(|first| !first.is_ascii_digit()) && Text(value).skip(1, &PLAIN) == value.len()
}

/// How often a letter meets a digit, or a capital follows a small letter.
pub fn class_changes(value: &[u8]) -> usize {
    static UNCHANGING: Set = SMALL.with("_-./=:");
    let (mut changes, mut at) = (0, Text(value).skip(0, &UNCHANGING).max(1));
    while at < value.len() {
        let (before, after) = (value[at - 1], value[at]);
        let is_change = DIGIT.has(before) & LETTER.has(after)
            | LETTER.has(before) & DIGIT.has(after)
            | SMALL.has(before) & CAPITAL.has(after);
        (changes, at) = (changes + is_change as usize, at + 1);
    }
    changes
}

/// Whether this is at least `shortest` bytes of generated text, as opposed to a name, a number or a sentence.
pub fn looks_random(value: &[u8], shortest: usize) -> bool {
    let text = Text(value);
    if value.len() < shortest || text.skip_to(0, b' ', b' ') < value.len() {
        return false;
    }
    // camelCase changes about once in six letters, random letters once in four, and with digits twice as often.
    match class_changes(value) {
        0 => false,
        changes @ 4.. if changes * 3 >= value.len() => true,
        changes if text.any(0, value.len(), &DIGIT) => {
            changes >= 4 || value.split(|byte| !ALNUM.has(*byte)).any(|run| run.len() >= shortest.min(12))
        }
        changes => changes >= 2 && value.iter().filter(|byte| byte.is_ascii_uppercase()).count() * 4 >= value.len(),
    }
}
