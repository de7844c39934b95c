//! Where a key's value begins and ends, and whether it could be a credential.

use crate::base::text::{
    ALNUM, BLANK, CAPITAL, DIGIT, DOTTED_NAME, GRAPHIC, LETTER, LINE, QUOTE, SMALL, SPACE, Set, Text,
};
use crate::base::words::{Words, words};
use crate::sanitize::rule::{Redaction, Rule, placeholder_end};

/// A value is judged by this many bytes, and read to its end only once it is to be hidden.
const JUDGED_BYTES: usize = 96;

/// What programs print in place of a value.
const LITERALS: &str = "true false null none nil undefined yes no empty unset missing required optional invalid expired \
    incorrect wrong failed mismatch redacted hidden filtered masked string str int object include omit same-origin bearer basic";

/// Words that a sentence about a credential has near its start, and a passphrase hardly does.
const PROSE: Words = words!(
    "a an the this that is are was were be has have had must should can cannot can't could may does do not no too
    and or of to for in at with please expected required missing invalid incorrect wrong failed error unable unknown
    field path value input context enter use check try access permission
    das der die dieses ist muss darf bitte el la este esta debe es le ce cette doit est deve"
);

#[derive(Clone, Copy)]
pub struct Value {
    pub start: usize,
    /// NUL for a bare value.
    pub quote: u8,
    /// Its end, or the end of as much of it as it takes to judge it.
    sample_end: usize,
}

impl Value {
    pub fn new(text: Text, start: usize, quote: u8) -> Self {
        Self { start, quote, sample_end: value_end(text.until(start + JUDGED_BYTES), start, quote) }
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
                _ if placeholder_end(text, start).is_some() => return None,
                b'(' if name_end == start && QUOTE.has(text.at(start + 1)) => start + 1,
                b'[' if name_end == start => text.skip(start + 1, &BLANK),
                b'(' if name_end > start && QUOTE.has(text.at(name_end + 1)) => name_end + 1,
                b'\'' | b'"' if name_end == start + 1 && matches!(text.at(start), b'b' | b'u' | b'r') => name_end,
                _ => break,
            };
        }
        let quote = text.at(start);
        let (start, quote) = match quote {
            b'"' | b'\'' | b'`' => (start + 1, quote),
            // ODBC braces a value; any other brace opens an object.
            b'{' if text.before(start) == b'=' && ALNUM.has(text.at(start + 1)) => (start + 1, b'}'),
            // An escaped value is read in the decoded text.
            b'{' | b'\\' | b'<' => return None,
            _ => (start, 0),
        };
        let is_taken = text.has(start, "-----") || placeholder_end(text, start).is_some();
        let value = (!is_taken).then(|| Self::new(text, start, quote))?;
        if quote == 0 || text.at(start) != b' ' || text.before(start - 1) != b' ' {
            return Some(value);
        }
        // French sets its quotation marks off with spaces, so this one may open a value or close the key.
        let end = text.trim_end(start, value.sample_end, &BLANK);
        (text.at(value.sample_end) == quote && end > start + 1).then_some(Self {
            start: start + 1,
            quote,
            sample_end: end,
        })
    }

    pub fn sample<'a>(self, text: Text<'a>) -> &'a [u8] {
        text.slice(self.start, self.sample_end)
    }

    /// Hides the whole value, if it is secret.
    pub fn hide_if(self, text: Text, is_secret: bool) -> Option<Redaction> {
        if !is_secret {
            return None;
        }
        // Marks near the sample's end are read by what follows them.
        let is_whole =
            self.sample_end < self.start + JUDGED_BYTES / 2 && text.at(self.sample_end + 1) != text.at(self.sample_end);
        let end = if is_whole { self.sample_end } else { value_end(text, self.start, self.quote) };
        // A plan or a diff shows the new value after the old.
        Rule::Credential.hides(self.start, text.after(end, "\" -> \"").map_or(end, |new| value_end(text, new, b'"')))
    }

    /// Whether a sentence begins here, as in `password: must be 8 characters`.
    pub fn is_prose(self, text: Text) -> bool {
        static WORD: Set = LETTER.with("'").with_range(0x80, 0xff);
        let text = if self.quote == 0 { text } else { text.until(self.sample_end) };
        let text = text.until(self.start + JUDGED_BYTES);
        let first_end = text.skip(self.start, &WORD);
        let first = text.slice(self.start, first_end);
        if text.at(self.start) >= 0xe3 || !text.at(self.start).is_ascii() && text.at(first_end) == b' ' {
            return true;
        }

        let goes_on =
            DIGIT.has(text.at(first_end)) || GRAPHIC.has(text.at(first_end)) && ALNUM.has(text.at(first_end + 1));
        if goes_on || !is_plain_word(first) {
            return false;
        }
        let has_suffix =
            |length: usize| words!("ed ly ch ing ion ent ble").has(text.word(first_end - length, first_end));
        let is_english = first.len() > 5 && (has_suffix(2) || has_suffix(3));
        let second_end = text.skip(first_end + 1, &WORD);
        let has_second = text.at(first_end) == b' ';
        let is_verb = || {
            words!(
                "is are was has have must should does do cannot not too failed expired required ist muss debe doit deve"
            )
        };
        PROSE.contains(first)
            || has_second && is_sentence(text, self.start)
            || (self.quote == 0 || has_second) && is_english
            || has_second && is_verb().has(text.word(first_end, second_end))
    }
}

/// In any language, a sentence has several words between a capital and a full stop.
fn is_sentence(text: Text, start: usize) -> bool {
    static WORDS: Set = ALNUM.with(" ,'-").with_range(0x80, 0xff);
    let end = text.skip(start, &WORDS);
    let spaces = text.slice(start, end).iter().filter(|&&byte| byte == b' ').count();
    text.at(start).is_ascii_uppercase() && text.at(end) == b'.' && spaces >= 3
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
        // SQL and ODBC double a quote to escape it; a careless writer leaves it as it is.
        let is_escape = byte == b'\\' || byte == quote && next == quote && ALNUM.has(text.at(at + 2));
        if !is_escape && byte == quote && (at == start || !ALNUM.has(next)) {
            break;
        }
        at = text.skip(at + 1 + usize::from(is_escape), &UNQUOTED);
    }
    at.min(text.len())
}

fn bare_end(text: Text, start: usize) -> usize {
    // Letters of alphabets are part of a value; CJK text and wide punctuation follow it without a space.
    static BARE: Set = GRAPHIC.without("\"'`<&;,\\").with_range(0x80, 0xe1);
    static TRAILING: Set = Set::of(".,;:)]}>&");
    static SPACED_KEY: Set = DOTTED_NAME.with(" ");
    let mut at = text.skip(start, &BARE);
    loop {
        let next = text.at(at + 1);
        let goes_on = match text.at(at) {
            b'&' | b';' | b',' => {
                let set = if text.at(at) == b';' { &SPACED_KEY } else { &DOTTED_NAME };
                let next_key_end = text.until(at + 40).skip(at + 1, set);
                BARE.has(next) && !matches!(text.at(next_key_end), b'=' | b':') && !text.has_any(at, "&amp;|&quot;|&#")
            }
            b'\\' if QUOTE.has(next) => ALNUM.has(text.at(at + 2)),
            b'\\' => !text.has_any(at, "\\n|\\r|\\t|\\u00|\\x1b"),
            b'"' | b'\'' | b'`' | b'<' => at > start && ALNUM.has(next) && !text.has_any(at, "<br|<p>"),
            _ => false,
        };
        if !goes_on {
            return text.trim_end(start, at, &TRAILING);
        }
        at = text.skip(at + 1, &BARE);
    }
}

/// The `bracket` that closes one opened just before `start`, or the end of the line.
pub fn closing(text: Text, start: usize, bracket: u8) -> usize {
    let opening = match bracket {
        b')' => b'(',
        b']' => b'[',
        _ => b'{',
    };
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

/// Whether this stands for a value rather than being one.
pub fn is_stand_in(value: &[u8]) -> bool {
    is_filler(value) || is_constant(value)
}

/// `null`, `****`, `${TOKEN}`, `%s`, `your-key`
pub fn is_filler(value: &[u8]) -> bool {
    static MASK: Set = Set::of("*xX.");
    static MARKS: Set = Set::of("").with_range(0, b'/').with_range(b':', b'@').with("[\\]^_`{|}~");
    static FORMAT: Set = DIGIT.with("$.*l");
    let text = Text(value);
    match text.at(0) {
        b'$' | b'%' if text.skip(1, &CONSTANT) == value.len() => true,
        b'%' if text.skip(1, &FORMAT) + 1 == value.len() => true,
        b'$' | b'{' | b'<' if text.has_any(0, "${|{{|<") => true,
        b'y' | b'Y' if text.has(0, "your") => !ALNUM.has(text.at(4)) || text.has_any(4, "api|key|pass|token|secret"),
        _ => {
            text.skip(0, &MARKS) == value.len()
                || text.skip(0, &MASK) == value.len()
                || value.len() < 12 && is_literal(value)
        }
    }
}

/// A match spares the value, so the hash is not trusted with it.
fn is_literal(value: &[u8]) -> bool {
    words!(LITERALS).contains(value)
        && LITERALS.as_bytes().split(|&byte| byte == b' ').any(|it| it.eq_ignore_ascii_case(value))
}

static CONSTANT: Set = Set::of("_").with_range(b'A', b'Z');

/// The name of a setting or a fault: `OPENAI_API_KEY`, `TOO_SHORT`, `ENOENT`. Capitals alone may be a password.
pub fn is_constant(value: &[u8]) -> bool {
    const PARTS: Words = words!(
        LITERALS,
        "key token secret password pass pwd credentials auth api env url err error not too bad weak min max length unknown denied"
    );
    let text = Text(value);
    text.skip(0, &CONSTANT) == value.len()
        && if value.contains(&b'_') {
            text.has_word(0, value.len(), &CAPITAL, PARTS)
        } else {
            text.at(0) == b'E' && value.len() < 13
        }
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
