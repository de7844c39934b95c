//! Word lists that are hashed at compile time: a look-up compares integers, and the words are not shipped.

/// A word's identity. Letter case and ASCII punctuation are ignored, so `api_key` is `apiKey`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Word(u32);

impl Word {
    pub const fn of(bytes: &[u8]) -> Self {
        let mut hash: u32 = 0x811c_9dc5; // FNV-1a
        let mut at = 0;
        while at < bytes.len() {
            let byte = bytes[at];
            if byte.is_ascii_alphanumeric() || !byte.is_ascii() {
                hash = (hash ^ (byte | 0x20) as u32).wrapping_mul(0x0100_0193);
            }
            at += 1;
        }
        Self(hash)
    }
}

/// A list made by [`words!`].
#[derive(Clone, Copy)]
pub struct Words(pub &'static [Word]);

impl Words {
    pub fn has(self, word: Word) -> bool {
        // Hot loops in this crate index by hand: when optimising for size, iterators stay function calls.
        let mut at = 0;
        while at < self.0.len() && self.0[at].0 != word.0 {
            at += 1;
        }
        at < self.0.len()
    }

    pub fn contains(self, word: impl AsRef<[u8]>) -> bool {
        self.has(Word::of(word.as_ref()))
    }
}

/// Splits off the first word of a list that is separated by white space. The word is empty at the end.
pub const fn next_word(list: &[u8]) -> (&[u8], &[u8]) {
    let list = list.trim_ascii_start();
    let mut end = 0;
    while end < list.len() && !list[end].is_ascii_whitespace() {
        end += 1;
    }
    list.split_at(end)
}

pub const fn count(list: &str) -> usize {
    let (mut count, mut rest) = (0, list.as_bytes());
    while let (&[_, ..], after) = next_word(rest) {
        (count, rest) = (count + 1, after);
    }
    count
}

pub const fn hash_all<const N: usize>(list: &str) -> [Word; N] {
    let mut words = [Word(0); N];
    let (mut index, mut rest) = (0, list.as_bytes());
    while index < N {
        let (word, after) = next_word(rest);
        words[index] = Word::of(word);
        (index, rest) = (index + 1, after);
    }
    words
}

/// Makes [`Words`] from a constant text that is separated by white space.
macro_rules! words {
    ($list:expr) => {
        $crate::words::Words(&const { $crate::words::hash_all::<{ $crate::words::count($list) }>($list) })
    };
}
pub(crate) use words;
