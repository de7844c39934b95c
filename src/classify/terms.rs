//! Turns words into terms, the same way for a row at compile time and for an error at run time.
//!
//! Letter case, accents, endings and small words do not count, and every way to say "cannot" is one word. So the term
//! `cannot find` is in "Couldn't find it", "Unable to find" and "failed to find", and `expired` is in "expirée" and
//! "expirado". Each Chinese, Japanese or Korean character is a word. `_` joins: `rate limit` is not in `get_rate_limit`.
//!
//! In a term, `.` stands for any punctuation between clauses, so `. session expired` must begin its clause. A last `$`
//! stands for the end of a sentence, and a last `*` for any ending of the first or second word: `no encontr*`.

use std::ops::Range;

/// The most words in a term.
pub const MAX_WORDS: usize = 7;

/// How many bytes of a word may stand before a `*`.
pub const PREFIX_BYTES: Range<usize> = 4..17;

/// The hash of some words. The words themselves are not shipped.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Term(pub u32);

/// Letters, hashed so that two runs can be joined: `time` and `out` make `timeout`.
#[derive(Clone, Copy)]
pub struct Letters {
    hash: u32,
    scale: u32,
}

impl Letters {
    pub const NONE: Self = Self { hash: 0, scale: 1 };

    /// Letter case, the accents of Latin-1 and ASCII punctuation are ignored.
    pub const fn of(mut bytes: &[u8]) -> Self {
        const BASE: u32 = 0x85eb_ca6b;
        let mut letters = Self::NONE;
        loop {
            let letter;
            (letter, bytes) = match bytes {
                [] => return letters,
                [0xc3, low, rest @ ..] => (b"aaaaaaaceeeeiiiidnoooooxouuuuyts"[(*low & 31) as usize], rest),
                // In both cases, five bits tell the 32 letters of Russian apart.
                [0xd0 | 0xd1, low, rest @ ..] => (*low & 31 | 0x80, rest),
                [byte, rest @ ..] => (byte.to_ascii_lowercase(), rest),
            };
            if letter.is_ascii_alphanumeric() || !letter.is_ascii() {
                letters = letters.then(Self { hash: letter as u32, scale: BASE });
            }
        }
    }

    pub const fn then(self, next: Self) -> Self {
        Self {
            hash: self.hash.wrapping_mul(next.scale).wrapping_add(next.hash),
            scale: self.scale.wrapping_mul(next.scale),
        }
    }

    pub const fn term(self) -> Term {
        Term(self.hash)
    }

    pub const fn is_among(self, mut terms: &[Term]) -> bool {
        while let [term, rest @ ..] = terms {
            if term.0 == self.hash {
                return true;
            }
            terms = rest;
        }
        false
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Word,
    /// It goes on from the word before, as in `gpt-4o-mini`.
    Attached,
    /// The same, in a name such as `max_tokens`, whose parts are no terms by themselves.
    Joined,
    /// A Chinese, Japanese or Korean character, which says about half as much as a word.
    Character,
    /// A comma or a bracket.
    Comma,
    /// What follows is often another's message.
    Colon,
    FullStop,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    /// As it was written.
    pub word: &'a [u8],
    pub letters: Letters,
    pub class: Class,
}

const FILLERS: &[Term] = names!(
    "a an the this that is are was were be been being has have had do does did can could will would to your you our its it
    any currently yet 的 了 您 你 该 被 が を は に の 이 가 을 를 은 는
    el la le les der die das ist wurde ha foi est été é es son são se está fue puede pudo podido posible possível удалось удается"
);
const NEGATIONS: &[Term] = names!(
    "cannot cant couldnt doesnt didnt dont isnt wasnt arent hasnt havent wont unable não nicht pas non impossible не"
);
const FAILURES: &[Term] = names!("fail fails failed");
/// These keep their ending, which changes their sense: "not signed in" is not "failed to sign in", nor "30 days" "a day".
const STATES: &[Term] = names!(
    "signed authenticated connected configured selected required loaded initialized installed blocked embedded expires days"
);
/// Its two spellings are one word, which is not "cancel".
const CANCELLED: &[Term] = names!("cancelled canceled");
const NOT: Letters = Letters::of(b"not");
const PAUSE: Letters = Letters::of("、".as_bytes());
pub const ANY_ENDING: Letters = Letters::of("〜".as_bytes());
pub const SENTENCE_END: Letters = Letters::of("。".as_bytes());

/// The tokens of a text.
pub struct Tokens<'a>(pub &'a [u8]);

impl<'a> Tokens<'a> {
    pub const fn take_one(&mut self) -> Option<Token<'a>> {
        let mut word_class = Class::Word;
        loop {
            let (length, class) = match self.0 {
                [] => return None,
                [b'_', b'a'..=b'z', ..] => {
                    word_class = Class::Joined;
                    (1, None)
                }
                [b'-' | b'/' | b'.' | b':' | b'@', b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z', ..] => {
                    word_class = Class::Attached;
                    (1, None)
                }
                [b'\n', ..] | [b'.' | b'!' | b'?', b' ' | b'\r' | b'\n', ..] | [b'.'] => (1, Some(Class::FullStop)),
                [b':', b' ' | b'\r' | b'\n' | 0x80..=0xff, ..] | [b';', ..] => (1, Some(Class::Colon)),
                [b',' | b'(' | b')' | b'[' | b']', ..] | [b' ', b'-', b' ', ..] => (1, Some(Class::Comma)),
                // Arabic's comma
                [0xd8, 0x8c, ..] => (2, Some(Class::Comma)),
                // 。！？, then ：；, then the other wide marks
                [0xe3, 0x80, 0x82, ..] | [0xef, 0xbc, 0x81 | 0x9f, ..] => (3, Some(Class::FullStop)),
                [0xef, 0xbc, 0x9a | 0x9b, ..] => (3, Some(Class::Colon)),
                [0xe3, 0x80, _, ..] | [0xef, 0xbc, _, ..] => (3, Some(Class::Comma)),
                [0xe3..=0xed, _, _, ..] => (3, Some(Class::Character)),
                // ¡ ¿ « », dashes, quotation marks and emoji
                [0xc2, _, ..] => (2, None),
                [0xe2 | 0xef, _, _, ..] => (3, None),
                [0xf0..=0xff, _, _, _, ..] => (4, None),
                [b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | 0x80..=0xff, ..] => (word_length(self.0), Some(word_class)),
                _ => (1, None),
            };
            let (taken, rest) = self.0.split_at(length);
            self.0 = rest;
            let (class, letters) = match class {
                None => continue,
                Some(class @ (Class::Word | Class::Attached | Class::Joined | Class::Character)) => {
                    (class, Letters::of(without_apostrophe(taken)))
                }
                Some(class) => return Some(Token { word: &[], letters: PAUSE, class }),
            };
            let is_negation = letters.is_among(NEGATIONS)
                || matches!(taken, [.., b'n', 0xe2, 0x80, 0x99, b't'])
                || matches!(rest, [b' ' | b'_', b't', b'o', b' ' | b'_', ..]) && letters.is_among(FAILURES);
            if is_negation || !letters.is_among(FILLERS) {
                let letters = match () {
                    () if is_negation => NOT,
                    () if letters.is_among(STATES) => letters,
                    () if letters.is_among(CANCELLED) => Letters::of(b"cancelled"),
                    () => Letters::of(stem(without_apostrophe(taken))),
                };
                return Some(Token { word: taken, letters, class });
            }
            word_class = Class::Word;
        }
    }
}

const fn word_length(text: &[u8]) -> usize {
    let mut rest = text;
    loop {
        rest = match rest {
            [0xc2, _, ..] | [0xd8, 0x8c, ..] => return text.len() - rest.len(),
            [b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | 0x80..=0xe1, rest @ ..] => rest,
            [b'\'', b's' | b't', rest @ ..] | [0xe2, 0x80, 0x99, b's' | b't', rest @ ..] => rest,
            // A byte that begins no character is a word of its own.
            _ => return if rest.len() == text.len() { 1 } else { text.len() - rest.len() },
        };
    }
}

/// `Letters` ignores a straight apostrophe by itself.
const fn without_apostrophe(word: &[u8]) -> &[u8] {
    if let [start @ .., 0xe2, 0x80, 0x99, _] = word { start } else { word }
}

/// `exceeds`, `exceeded` and `exceeding` are one word. A short word keeps its ending, so `timed` is not `time`.
const fn stem(word: &[u8]) -> &[u8] {
    // Russian has too many endings to list, so a word is its first five letters.
    if let [0xd0 | 0xd1, _, _, _, _, _, _, _, _, _, ..] = word {
        return word.split_at(10).0;
    }
    let mut word = match word {
        // Arabic joins its article, and "with the", to the word.
        [0xd8, 0xa7, 0xd9, 0x84, rest @ ..] | [0xd8, 0xa8, 0xd8, 0xa7, 0xd9, 0x84, rest @ ..] => rest,
        [start @ .., b's' | b'S'] if start.len() >= 3 && !matches!(start, [.., b's' | b'S']) => start,
        _ => word,
    };
    // Spanish and Portuguese
    if let [start @ .., b'a' | b'i', b'd', b'a' | b'o'] | [start @ .., 0xc3, 0xb3] | [start @ .., b'o', b'u'] = word
        && start.len() >= 5
    {
        word = start;
    }
    while let [start @ .., 0xc3, 0xa9]
    | [start @ .., b'i' | b'I', b'n' | b'N', b'g' | b'G']
    | [start @ .., b'e' | b'E', b'd' | b'D']
    | [start @ .., b'e' | b'E'] = word
        && start.len() >= 4
    {
        word = start;
    }
    word
}

/// How a list is written.
#[derive(Clone, Copy)]
pub enum Spelling {
    /// Terms, separated by `|`.
    Words,
    /// Codes, separated by white space. Only letter case and punctuation do not count.
    Names,
}

/// Puts the entries of `lists` into as much of `entries` as there is, and counts them.
pub const fn split<'a>(mut lists: &[&'a str], spelling: Spelling, entries: &mut [&'a [u8]]) -> usize {
    let mut count = 0;
    while let [list, later @ ..] = lists {
        let mut rest = list.as_bytes().trim_ascii();
        while !rest.is_empty() {
            let mut end = 0;
            while end < rest.len()
                && !matches!((spelling, rest[end]), (Spelling::Words, b'|') | (Spelling::Names, b' ' | b'\n'))
            {
                end += 1;
            }
            let (entry, after) = rest.split_at(end);
            if count < entries.len() {
                entries[count] = entry;
            }
            count += 1;
            rest = if let [_, after @ ..] = after { after.trim_ascii() } else { after };
        }
        lists = later;
    }
    count
}

pub const fn term_of(words: &[u8]) -> Term {
    let (mut tokens, mut letters, mut count) = (Tokens(words), Letters::NONE, 0);
    while let Some(token) = tokens.take_one() {
        if let b"*" = tokens.0 {
            assert!(count < 2 && token.word.len() >= PREFIX_BYTES.start && token.word.len() < PREFIX_BYTES.end);
            return letters.then(Letters::of(token.word)).then(ANY_ENDING).term();
        }
        (letters, count) = (letters.then(token.letters), count + 1);
    }
    assert!(count > 0 && count <= MAX_WORDS, "a term has no words that count, or too many");
    if let [.., b'$'] = words { letters.then(SENTENCE_END).term() } else { letters.term() }
}

/// `term_of` reads lists of names, so those must be made without it: an optimised build finds the cycle.
macro_rules! list {
    (@hash Words $entry:expr) => { $crate::classify::terms::term_of($entry) };
    (@hash Names $entry:expr) => { $crate::classify::terms::Letters::of($entry).term() };
    ($spelling:ident $($list:expr),+) => {
        &const {
            use $crate::classify::terms::{Spelling, Term, list, split};
            const COUNT: usize = split(&[$($list),+], Spelling::$spelling, &mut []);
            let (mut entries, mut terms, mut at) = ([&[] as &[u8]; COUNT], [Term(0); COUNT], 0);
            split(&[$($list),+], Spelling::$spelling, &mut entries);
            while at < terms.len() {
                terms[at] = list!(@hash $spelling entries[at]);
                at += 1;
            }
            terms
        }
    };
}

macro_rules! names {
    ($list:expr) => {
        $crate::classify::terms::list!(Names $list)
    };
}
pub(super) use {list, names};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ways_to_say_one_thing_are_one_term() {
        for ways in [
            &["not find", "Couldn't find", "couldn’t find", "unable to find", "Failed to find", "CANNOT FIND"][..],
            &["limit exceed", "limits were exceeded", "LIMIT_EXCEEDED", "the limit is exceeding"],
            &["api key", "apiKey", "API-Keys", "your api_key"],
            &["登录过期", "您的登录过期了"],
            &["expired", "expirée", "expirado", "expiró", "expirou"],
            &["sesión", "Sesion", "SESIÓN", "¡Sesión", "«sesión»"],
            &["اتصال", "الاتصال", "بالاتصال"],
            &["превышен лимит", "Превышение лимита", "ПРЕВЫШЕНЫ ЛИМИТЫ"],
        ] {
            assert!(ways.iter().all(|it| term_of(it.as_bytes()) == term_of(ways[0].as_bytes())), "{ways:?}");
        }
        assert!(term_of("no se pudo conectar".as_bytes()) == term_of(b"no conectar"));
        for (one, other) in [("timed out", "time out"), ("note", "not"), (". session", "session"), ("ab cd", "cd ab")] {
            assert!(term_of(one.as_bytes()) != term_of(other.as_bytes()), "{one}");
        }
    }
}
