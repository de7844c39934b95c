//! Word lists that are hashed and sorted at compile time: a look-up compares a few integers, and the words are
//! not shipped.

/// A word's identity. Letter case and ASCII punctuation are ignored, so `api_key` is `apiKey`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Word(u32);

/// The low bits of a listed word hold its row in a [`WordMap`].
const ROW_BITS: u32 = 0xf;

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

impl Word {
    pub const fn of(mut bytes: &[u8]) -> Self {
        let mut hash: u32 = 0x811c_9dc5; // FNV-1a
        while let [byte, rest @ ..] = bytes {
            if FOLDED[*byte as usize] != 0 {
                hash = (hash ^ FOLDED[*byte as usize] as u32).wrapping_mul(0x0100_0193);
            }
            bytes = rest;
        }
        Self((hash ^ hash << 15) & !ROW_BITS)
    }
}

/// A list made by [`words!`].
#[derive(Clone, Copy)]
pub struct Words(pub &'static [Word]);

impl Words {
    #[inline(always)]
    pub fn has(self, word: Word) -> bool {
        self.row_of(word) <= ROW_BITS as usize
    }

    pub fn contains(self, word: impl AsRef<[u8]>) -> bool {
        self.has(Word::of(word.as_ref()))
    }

    /// Past every row if the word is not listed.
    fn row_of(self, word: Word) -> usize {
        let (mut low, mut size) = (0, self.0.len());
        while size > 1 {
            let half = size / 2;
            low += if self.0[low + half].0 <= word.0 | ROW_BITS { half } else { 0 };
            size -= half;
        }
        if size == 0 { usize::MAX } else { (self.0[low].0 ^ word.0) as usize }
    }
}

/// A table made by [`word_map!`].
pub struct WordMap<T: 'static>(pub Words, pub &'static [T]);

impl<T: Copy> WordMap<T> {
    pub fn get(&self, word: Word) -> Option<T> {
        self.1.get(self.0.row_of(word)).copied()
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

pub const fn count(mut lists: &[&str]) -> usize {
    let mut count = 0;
    while let [list, later @ ..] = lists {
        let mut rest = list.as_bytes();
        while let (&[_, ..], after) = next_word(rest) {
            (count, rest) = (count + 1, after);
        }
        lists = later;
    }
    count
}

pub const fn sorted<const N: usize>(rows: &[&str]) -> [Word; N] {
    assert!(rows.len() <= ROW_BITS as usize + 1);
    let mut words = [Word(0); N];
    let (mut filled, mut row) = (0, 0);
    while row < rows.len() {
        let mut rest = rows[row].as_bytes();
        while let (word @ &[_, ..], after) = next_word(rest) {
            let word = Word(Word::of(word).0 | row as u32);
            let mut at = filled;
            while at > 0 && words[at - 1].0 > word.0 {
                words[at] = words[at - 1];
                at -= 1;
            }
            words[at] = word;
            (filled, rest) = (filled + 1, after);
        }
        row += 1;
    }
    words
}

/// Makes [`Words`] from constant texts that are separated by white space.
macro_rules! words {
    ($($list:expr),+) => {
        $crate::words::Words(&const { $crate::words::sorted::<{ $crate::words::count(&[$($list),+]) }>(&[$($list),+]) })
    };
}

/// Makes a [`WordMap`] from up to 16 rows of `value => "words"`.
macro_rules! word_map {
    ($($value:expr => $list:expr,)+) => {
        $crate::words::WordMap($crate::words::words!($($list),+), &[$($value),+])
    };
}
pub(crate) use {word_map, words};
