//! JSON and Python reprs, read in place.
//!
//! A value is a slice of its source, and nothing is parsed until it is asked for, so a 6 MB screenshot costs one
//! skip and no memory. Reading never fails: text that is cut off or broken yields what stands before the break.

use crate::base::text::{DIGIT, Set, Text, part, trim};
use std::borrow::Cow;
use std::ops::Range;

/// Nothing nested deeper than this is read.
pub const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy)]
pub struct Json<'a>(&'a str);

impl<'a> Json<'a> {
    /// The value that `source` begins with. Whatever follows a container or a string is ignored.
    pub fn new(source: &'a str) -> Self {
        Self(trim(source))
    }

    /// The value that begins at `start`, and its end.
    pub fn at(source: &'a str, start: usize) -> (Self, usize) {
        let end = value_end(Text(source.as_bytes()), start);
        (Self(part(source, start, end)), end)
    }

    pub fn source(self) -> &'a str {
        self.0
    }

    #[inline(always)]
    fn first(self) -> u8 {
        Text(self.0.as_bytes()).peek(0)
    }

    pub fn is_object(self) -> bool {
        self.first() == b'{'
    }

    pub fn is_array(self) -> bool {
        self.first() == b'['
    }

    pub fn is_container(self) -> bool {
        self.is_object() || self.is_array()
    }

    pub fn is_string(self) -> bool {
        matches!(self.first(), b'"' | b'\'')
    }

    pub fn boolean(self) -> Option<bool> {
        match self.0 {
            "true" | "True" => Some(true),
            "false" | "False" => Some(false),
            _ => None,
        }
    }

    /// A number that is not negative and has no exponent.
    pub fn number(self) -> Option<f64> {
        Text(self.0.as_bytes()).decimal(0).filter(|&(_, end)| end == self.0.len()).map(|(number, _)| number)
    }

    /// A string's content as written, or any other value's source. It suits names and codes, which have no escapes.
    pub fn label(self) -> &'a str {
        if !self.is_string() {
            return self.0;
        }
        let closed = self.0.len() > 1 && self.0.as_bytes().last() == Some(&self.first());
        part(self.0, 1, self.0.len() - usize::from(closed))
    }

    pub fn string(self) -> Option<Cow<'a, str>> {
        self.is_string().then(|| unescape(self.label()))
    }

    /// An object's fields, or the items of an array or of a Python tuple under empty names.
    pub fn entries(self) -> Entries<'a> {
        if let [b'(', .., b')'] = self.0.as_bytes() {
            return Entries { source: part(self.0, 1, self.0.len() - 1), at: 0, named: false };
        }
        Entries { source: self.0, at: if self.is_container() { 1 } else { self.0.len() }, named: self.is_object() }
    }

    pub fn get(self, name: &str) -> Option<Self> {
        self.entries().find(|(key, _)| key.label() == name).map(|(_, value)| value)
    }

    pub fn get_number(self, name: &str) -> Option<f64> {
        self.get(name)?.number()
    }

    /// Empty if the field is missing or no string.
    pub fn get_text(self, name: &str) -> Cow<'a, str> {
        self.get(name).and_then(Json::string).unwrap_or_default()
    }
}

impl Default for Json<'_> {
    fn default() -> Self {
        Self("null")
    }
}

pub struct Entries<'a> {
    source: &'a str,
    at: usize,
    named: bool,
}

impl<'a> Iterator for Entries<'a> {
    type Item = (Json<'a>, Json<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        let (key, start) = next_entry(self.source.as_bytes(), self.at, self.named)?;
        let (value, end) = Json::at(self.source, start);
        self.at = end;
        (end > start).then(|| (Json(part(self.source, key.start, key.end)), value))
    }
}

/// Where the key of the entry after `at` stands, and where its value begins.
pub fn next_entry(bytes: &[u8], mut at: usize, has_key: bool) -> Option<(Range<usize>, usize)> {
    // Every field of every frame comes through here, so the loops are written out.
    while at < bytes.len() && matches!(bytes[at], b',' | b' ' | b'\t' | b'\r' | b'\n') {
        at += 1;
    }
    if !has_key {
        return Some((at..at, at));
    }
    let key = at..value_end(Text(bytes), at);
    let mut has_colon = false;
    at = key.end;
    while at < bytes.len() && (bytes[at] <= b' ' || bytes[at] == b':' && !has_colon) {
        has_colon |= bytes[at] == b':';
        at += 1;
    }
    has_colon.then_some((key, at))
}

/// The end of the value that begins at `start`, in bytes that may be no text.
pub fn value_end(text: Text, start: usize) -> usize {
    static SCALAR: Set = Set::of("").with_range(b'!', 0xff).without(",:]}");
    static FILLER: Set = Set::of("").with_range(0, 0xff).without("\"'[]{}");
    match text.peek(start) {
        b'"' | b'\'' => string_end(text, start),
        b'{' | b'[' => {
            let (mut at, mut depth) = (start, 0_usize);
            while at < text.len() {
                match text.peek(at) {
                    b'{' | b'[' => (at, depth) = (at + 1, depth + 1),
                    b'}' | b']' if depth == 1 => return at + 1,
                    b'}' | b']' => (at, depth) = (at + 1, depth - 1),
                    _ => at = string_end(text, at),
                }
                at = text.skip(at, &FILLER);
            }
            text.len()
        }
        b'(' => tuple_end(text, start).unwrap_or_else(|| text.skip(start, &SCALAR)),
        _ => text.skip(start, &SCALAR),
    }
}

/// A flat tuple of Python's, such as pydantic's `loc`.
fn tuple_end(text: Text, start: usize) -> Option<usize> {
    static BETWEEN_STRINGS: Set = DIGIT.with(", ");
    // The search may fail, and must not read the rest of the text each time.
    let text = text.until(start + 1024);
    let mut at = text.skip(start + 1, &BETWEEN_STRINGS);
    while matches!(text.peek(at), b'"' | b'\'') {
        at = text.skip(string_end(text, at), &BETWEEN_STRINGS);
    }
    text.after(at, ")")
}

fn string_end(text: Text, start: usize) -> usize {
    let (quote, mut at) = (text.peek(start), start);
    loop {
        at = text.skip_to(at + 1, quote, quote);
        if at >= text.len() {
            return text.len();
        }
        let mut backslashes = 0;
        while text.peek(at - backslashes - 1) == b'\\' {
            backslashes += 1;
        }
        if backslashes % 2 == 0 {
            return at + 1;
        }
    }
}

/// The character that the backslash at `at` stands for, and the escape's end.
pub fn escape_at(text: Text, at: usize) -> Option<(char, usize)> {
    let (code, length) = match text.at(at + 1) {
        b'n' => (0x0a, 2),
        b'r' => (0x0d, 2),
        b't' => (0x09, 2),
        b'b' => (0x08, 2),
        b'f' => (0x0c, 2),
        byte @ (b'"' | b'\'' | b'/' | b'\\') => (u32::from(byte), 2),
        b'x' => (text.hex(at + 2, 2)?, 4),
        b'u' => match (text.hex(at + 2, 4)?, text.after(at + 6, "\\u").and_then(|low| text.hex(low, 4))) {
            (high @ 0xd800..0xdc00, Some(low @ 0xdc00..0xe000)) => (0x10000 + ((high & 0x3ff) << 10 | low & 0x3ff), 12),
            (code, _) => (code, 6),
        },
        _ => return None,
    };
    Some((char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER), at + length))
}

fn unescape(content: &str) -> Cow<'_, str> {
    let text = Text(content.as_bytes());
    let mut output = String::new();
    let (mut copied, mut from) = (0, 0);
    while let Some(at) = text.find(from, text.len(), "\\") {
        from = at + 1;
        if let Some((character, end)) = escape_at(text, at) {
            output.push_str(part(content, copied, at));
            output.push(character);
            (copied, from) = (end, end);
        }
    }
    if copied == 0 { Cow::Borrowed(content) } else { Cow::Owned(output + part(content, copied, content.len())) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_json_reprs_and_cut_text_alike() {
        for source in [
            r#"{"skip": [1, {"x": "]}\""}], "error": {"message": "it's \u00e9\n"}}"#,
            r#"{'skip': None, 'error': {'message': "it's \xe9\n"}} and more"#,
            "\u{feff} {\"error\":{\"message\":\"it's é\\n",
        ] {
            let message = Json::new(source).get("error").map(|error| error.get_text("message"));
            assert_eq!(message.as_deref(), Some("it's é\n"), "{source}");
        }
    }

    #[test]
    fn reads_a_tuple_and_what_follows_it() {
        let issue = Json::new("{'loc': ('body', 0, 'a)'), 'msg': 'missing'}");
        let steps: Vec<_> = issue.get("loc").unwrap().entries().map(|(_, step)| step.label()).collect();
        assert_eq!((steps, &*issue.get_text("msg")), (vec!["body", "0", "a)"], "missing"));
    }

    #[test]
    fn strings_agree_with_serde_json() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let pick = |_| random.choice("ab\"\\/'\n\u{1}\u{1f}é😀".chars().collect::<Vec<_>>()).unwrap();
            let text: String = (0..20).map(pick).collect();
            let written = crate::base::to_json::to_json(&text);
            assert_eq!(serde_json::from_str::<String>(&written).unwrap(), text);
            let theirs = serde_json::json!({ "a": text, "b": 1.5 }).to_string();
            assert_eq!(Json::new(&theirs).get_text("a"), text);
            assert_eq!(Json::new(&theirs).get_number("b"), Some(1.5));
        }
    }

    #[test]
    fn only_an_odd_run_of_backslashes_escapes_a_quote() {
        for (padding, run) in (0..20).flat_map(|padding| (0..6).map(move |run| (padding, run))) {
            let source = ["\"", &"a".repeat(padding), &"\\".repeat(run), "\"b\" "].concat();
            assert_eq!(Json::at(&source, 0).1, padding + run + if run % 2 == 0 { 2 } else { 4 }, "{source}");
        }
    }

    #[test]
    fn joins_surrogate_pairs_and_replaces_lone_ones() {
        assert_eq!(Json::new(r#""\ud83d\ude00 \ud83d""#).string().unwrap(), "😀 \u{fffd}");
    }
}
