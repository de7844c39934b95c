//! The ways in which programs write a character: as it is, or escaped for JSON, a URL or HTML.

/// JSON in JSON in JSON writes a backslash as eight.
const MAX_BACKSLASHES: usize = 8;

const NAMED: [(char, &str); 9] = [
    (' ', "+"),
    (' ', "&nbsp;"),
    ('\n', "\r\n"),
    ('\n', "\ndata: "),
    ('"', "&quot;"),
    ('\'', "&apos;"),
    ('&', "&amp;"),
    ('<', "&lt;"),
    ('>', "&gt;"),
];

/// Reads bytes to which more may be added.
pub struct Reader<'a> {
    pub bytes: &'a [u8],
    /// Some spelling matched up to the last byte, and was not finished there.
    pub wants_more: bool,
}

impl Reader<'_> {
    /// Adds the end of each spelling of `character` that stands at `at`.
    pub fn read(&mut self, at: usize, character: char, ends: &mut Vec<usize>) {
        let mut buffer = [0; 4];
        let plain = character.encode_utf8(&mut buffer).as_bytes();
        let mut found = |end: Option<usize>| ends.extend(end.filter(|end| !ends.contains(end)));
        found(self.literal(at, plain));
        for (_, name) in NAMED.iter().filter(|(named, _)| *named == character) {
            found(self.literal(at, name.as_bytes()));
        }
        match self.bytes.get(at) {
            Some(b'%') => {
                for percent in ["%", "%25", "%2525"] {
                    found(plain.iter().try_fold(at, |at, &byte| self.hex(at, percent, byte.into(), 2)));
                }
            }
            Some(b'&') => found(self.entity(at, "&#", character, 10).or_else(|| self.entity(at, "&#x", character, 16))),
            Some(b'\\') => {
                let run = self.bytes[at..].iter().take(MAX_BACKSLASHES).take_while(|&&byte| byte == b'\\').count();
                (1..=run).for_each(|count| found(self.escape(at, count, character)));
            }
            _ => {}
        }
    }

    fn next_is(&mut self, at: usize, fits: impl Fn(u8) -> bool) -> Option<usize> {
        self.wants_more |= at >= self.bytes.len();
        fits(*self.bytes.get(at)?).then_some(at + 1)
    }

    fn literal(&mut self, at: usize, literal: &[u8]) -> Option<usize> {
        literal.iter().try_fold(at, |at, &wanted| self.next_is(at, |byte| byte == wanted))
    }

    fn digits(&mut self, at: usize, value: u32, count: u32, radix: u32) -> Option<usize> {
        (0..count).rev().try_fold(at, |at, place| {
            self.next_is(at, |byte| char::from(byte).to_digit(radix) == Some(value / radix.pow(place) % radix))
        })
    }

    fn hex(&mut self, at: usize, prefix: &str, value: u32, count: u32) -> Option<usize> {
        let start = self.literal(at, prefix.as_bytes())?;
        self.digits(start, value, count, 16)
    }

    /// `&#39;`, `&#039;` or `&#x27;`
    fn entity(&mut self, at: usize, prefix: &str, character: char, radix: u32) -> Option<usize> {
        let start = self.literal(at, prefix.as_bytes())?;
        let needed = u32::from(character).max(1).ilog(radix) + 1;
        (needed..=needed.max(4)).find_map(|count| {
            let end = self.digits(start, character.into(), count, radix)?;
            self.literal(end, b";")
        })
    }

    /// `\/`, `\n`, `\xe9` or `\u00e9`, with `backslashes` in the place of each backslash.
    fn escape(&mut self, at: usize, backslashes: usize, character: char) -> Option<usize> {
        let start = at + backslashes;
        let short = match character {
            '\n' => Some(b'n'),
            '\r' => Some(b'r'),
            '\t' => Some(b't'),
            _ => character.is_ascii_punctuation().then_some(character as u8),
        };
        let as_short = self.next_is(start, |byte| Some(byte) == short);
        as_short.or_else(|| self.hex(start, "x", u8::try_from(character).ok()?.into(), 2)).or_else(|| {
            character.encode_utf16(&mut [0; 2]).iter().try_fold(at, |at, &unit| {
                let start = self.literal(at, &[b'\\'; MAX_BACKSLASHES][..backslashes])?;
                self.hex(start, "u", unit.into(), 4)
            })
        })
    }
}
