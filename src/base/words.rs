//! Word lists that are hashed and sorted at compile time: a look-up compares a few integers, and the words are
//! not shipped.

/// A word's identity. Letter case and ASCII punctuation are ignored, so `api_key` is `apiKey`.
///
/// It is a 32-bit hash, so one unrelated word in 40 million passes for a member of a list of 100. That suits words
/// that hint. Where a match would spare a secret, or an app supplies the words, compare the texts.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Word(u32);

/// Each byte in lower case, or 0 if it is ignored.
static FOLDED: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        if byte > 0x7f || (byte as u8).is_ascii_alphanumeric() {
            table[byte] = (byte as u8).to_ascii_lowercase();
        }
        byte += 1;
    }
    table
};

/// The bytes that make a word's identity.
pub fn folded(word: &[u8]) -> impl Iterator<Item = u8> {
    word.iter().map(|&byte| FOLDED[usize::from(byte)]).filter(|&byte| byte != 0)
}

impl Word {
    pub const fn of(mut bytes: &[u8]) -> Self {
        let mut hash: u32 = 0x811c_9dc5; // FNV-1a
        while let [byte, rest @ ..] = bytes {
            if FOLDED[*byte as usize] != 0 {
                hash = (hash ^ FOLDED[*byte as usize] as u32).wrapping_mul(0x0100_0193);
            }
            bytes = rest;
        }
        Self(hash)
    }

    /// A place in a table of 256.
    pub fn slot(self) -> usize {
        (self.0 >> 24) as usize
    }
}

/// A list made by [`words!`].
#[derive(Clone, Copy)]
pub struct Words(pub &'static [Word]);

impl Words {
    #[inline(never)]
    pub fn has(self, word: Word) -> bool {
        self.position(word).is_some()
    }

    pub fn contains(self, word: impl AsRef<[u8]>) -> bool {
        self.has(Word::of(word.as_ref()))
    }

    #[inline(always)]
    fn position(self, word: Word) -> Option<usize> {
        let at = self.nearest(word);
        (at < self.0.len() && self.0[at].0 == word.0).then_some(at)
    }

    /// The position of the last entry that is not past `word`.
    fn nearest(self, word: Word) -> usize {
        let (mut low, mut size) = (0, self.0.len());
        while size > 1 {
            let half = size / 2;
            low += if self.0[low + half].0 <= word.0 { half } else { 0 };
            size -= half;
        }
        low
    }
}

/// A table made by [`word_map!`].
pub struct WordMap<T: 'static> {
    pub words: Words,
    /// The row of each word.
    pub rows: &'static [u8],
    pub values: &'static [T],
}

impl<T: Copy> WordMap<T> {
    pub fn get(&self, word: Word) -> Option<T> {
        self.words.position(word).map(|at| self.values[usize::from(self.rows[at])])
    }
}

/// Walks lists whose words are separated by white space. Constants cannot use an `Iterator`.
pub struct Listed<'a> {
    lists: &'a [&'a str],
    row: usize,
    at: usize,
}

impl<'a> Listed<'a> {
    pub const fn new(lists: &'a [&'a str]) -> Self {
        Self { lists, row: 0, at: 0 }
    }

    /// The next word, never empty, and the index of its list.
    pub const fn next(&mut self) -> Option<(usize, &'a [u8])> {
        while self.row < self.lists.len() {
            let list = self.lists[self.row].as_bytes();
            let rest = list.split_at(self.at).1.trim_ascii_start();
            let mut length = 0;
            while length < rest.len() && !rest[length].is_ascii_whitespace() {
                length += 1;
            }
            if length > 0 {
                self.at = list.len() - rest.len() + length;
                return Some((self.row, rest.split_at(length).0));
            }
            (self.row, self.at) = (self.row + 1, 0);
        }
        None
    }
}

pub const fn count(lists: &[&str]) -> usize {
    let (mut listed, mut count) = (Listed::new(lists), 0);
    while listed.next().is_some() {
        count += 1;
    }
    count
}

/// The words of all lists in order, and the index of each one's list.
pub const fn sorted<const N: usize>(lists: &[&str]) -> ([Word; N], [u8; N]) {
    assert!(lists.len() <= 256, "a table has at most 256 rows");
    let (mut words, mut rows) = ([Word(0); N], [0; N]);
    let (mut listed, mut filled) = (Listed::new(lists), 0);
    while let Some((row, word)) = listed.next() {
        let (word, mut at) = (Word::of(word), filled);
        while at > 0 && words[at - 1].0 > word.0 {
            (words[at], rows[at]) = (words[at - 1], rows[at - 1]);
            at -= 1;
        }
        (words[at], rows[at]) = (word, row as u8);
        filled += 1;
    }
    (words, rows)
}

/// Makes [`Words`] from constant texts that are separated by white space.
macro_rules! words {
    ($($list:expr),+) => {
        $crate::base::words::Words(&const { $crate::base::words::sorted::<{ $crate::base::words::count(&[$($list),+]) }>(&[$($list),+]).0 })
    };
}

/// Makes a [`WordMap`] from rows of `value => "words"`.
macro_rules! word_map {
    ($($value:expr => $list:expr,)+) => {
        $crate::base::words::WordMap {
            words: $crate::base::words::words!($($list),+),
            rows: &const { $crate::base::words::sorted::<{ $crate::base::words::count(&[$($list),+]) }>(&[$($list),+]).1 },
            values: &[$($value),+],
        }
    };
}
pub(crate) use {word_map, words};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_of_any_length_keeps_its_row() {
        const MAP: WordMap<char> = word_map! { 'a' => " x pw  password\n", '-' => "", 'b' => "api_key", };
        let found = ["x", "PW", "password", "apiKey", "p", ""].map(|word| MAP.get(Word::of(word.as_bytes())));
        assert_eq!(found, [Some('a'), Some('a'), Some('a'), Some('b'), None, None]);
    }
}
