//! The last pass over all that leaves. It knows no framing: it hides the app's named secrets in any bytes, and gives
//! the same result wherever their chunks split.

use super::Settings;
use super::spellings::Reader;
use crate::base::text::{Set, Text};

const PLACEHOLDER: &str = "[secret]";

/// What an escaped character, or the upper half of one in UTF-16, can begin with.
static ESCAPE: Set = Set::of("\\%&+\r\0");

#[derive(Clone, Copy, PartialEq)]
pub enum Mask {
    Placeholder,
    /// An asterisk for each byte, since binary formats count their bytes.
    SameLength,
}

enum Match {
    None,
    /// The bytes end in what could become a secret.
    Unfinished,
    Until(usize),
}

/// Has no `Debug`, since it holds secrets.
pub struct SecretFilter {
    secrets: Vec<String>,
    mask: Mask,
    first_bytes: Set,
    second_bytes: Set,
    /// The end of the input so far, from where a secret could begin.
    held: Vec<u8>,
    /// How much of `held` belongs to a secret that began earlier, and is hidden already.
    hidden: usize,
}

impl Settings {
    pub(super) fn hide_secrets(&self, text: &str) -> String {
        let may_have_any = !self.secrets.is_empty() && !text.is_empty();
        match may_have_any.then(|| SecretFilter::new(&self.secrets, Mask::Placeholder).push(text.as_bytes(), true)) {
            Some(Some(safe)) => String::from_utf8_lossy(&safe).into_owned(),
            _ => text.to_owned(),
        }
    }
}

impl SecretFilter {
    pub fn new(secrets: &[String], mask: Mask) -> Self {
        let bytes_at = |at: usize| {
            secrets.iter().map(|secret| Text(secret.as_bytes()).at(at)).fold(ESCAPE, |set, it| set.with_range(it, it))
        };
        let is_placeholder_safe =
            !secrets.iter().any(|secret| Text(PLACEHOLDER.as_bytes()).find(0, 8, secret).is_some());
        Self {
            mask: if is_placeholder_safe { mask } else { Mask::SameLength },
            first_bytes: bytes_at(0).without("+\r\0"),
            second_bytes: bytes_at(1),
            secrets: secrets.to_vec(),
            held: Vec::new(),
            hidden: 0,
        }
    }

    /// What may leave now, or `None` if that is just `chunk`. Nothing is held back from the last chunk.
    pub fn push(&mut self, chunk: &[u8], is_last: bool) -> Option<Vec<u8>> {
        if self.secrets.is_empty() {
            return None;
        }
        let mut joined = std::mem::take(&mut self.held);
        let was_holding = !joined.is_empty();
        if was_holding {
            joined.extend_from_slice(chunk);
        }
        let bytes = if was_holding { &joined } else { chunk };
        let mut output = Vec::new();
        let mut done = self.hidden;
        let mut at = self.next_candidate(bytes, 0);
        while at < bytes.len() {
            match self.match_at(bytes, at, is_last) {
                Match::None => {}
                Match::Unfinished => break,
                Match::Until(end) => {
                    output.extend_from_slice(Text(bytes).slice(done, at));
                    self.write_mask(&mut output, Text(bytes).slice(at.max(done), end), at < done);
                    done = done.max(end);
                }
            }
            // One secret may begin inside another.
            at = self.next_candidate(bytes, at + 1);
        }
        if !was_holding && done == 0 && at == bytes.len() {
            return None;
        }
        output.extend_from_slice(Text(bytes).slice(done, at));
        self.held = bytes[at..].to_vec();
        self.hidden = done.saturating_sub(at);
        Some(output)
    }

    pub fn is_holding(&self) -> bool {
        !self.held.is_empty()
    }

    /// Whether a secret could begin in a text of `event`, even at its very end. A key's end does not count.
    pub fn could_begin_in(&self, event: &[u8]) -> bool {
        let ends_text = |rest: &[u8]| matches!(rest, [b'"' | b'\'' | ..=b' ', ..]) && !rest.starts_with(b"\":");
        self.first_place(event, 0, &|rest| ends_text(rest) || self.could_follow(rest)) < event.len()
    }

    fn could_follow(&self, rest: &[u8]) -> bool {
        self.second_bytes.has(Text(rest).peek(0))
    }

    fn next_candidate(&self, bytes: &[u8], from: usize) -> usize {
        self.first_place(bytes, from, &|rest| self.could_follow(rest))
    }

    /// Of an escape, or of a secret's first byte before bytes that `fit`.
    fn first_place(&self, bytes: &[u8], mut at: usize, fit: &dyn Fn(&[u8]) -> bool) -> usize {
        while let Some(skipped) = Text(bytes).slice(at, bytes.len()).iter().position(|&it| self.first_bytes.has(it)) {
            at += skipped + 1;
            if ESCAPE.has(bytes[at - 1]) || fit(&bytes[at..]) {
                return at - 1;
            }
        }
        bytes.len()
    }

    /// Follows every reading at once, since `\\` is one backslash or two: trying them in turn could take exponential time.
    fn match_at(&self, bytes: &[u8], start: usize, is_last: bool) -> Match {
        let mut reader = Reader { bytes, wants_more: false };
        let (mut places, mut next) = (Vec::new(), Vec::new());
        let mut longest = None;
        for secret in &self.secrets {
            let mut characters = secret.chars();
            places.clear();
            characters.next().into_iter().for_each(|first| reader.read(start, first, &mut places));
            while let (Some(character), false) = (characters.next(), places.is_empty()) {
                for at in places.drain(..) {
                    // UTF-16 has a NUL between two ASCII characters.
                    reader.read(at + usize::from(bytes.get(at) == Some(&0)), character, &mut next);
                }
                std::mem::swap(&mut places, &mut next);
            }
            longest = longest.max(places.iter().copied().max());
        }
        if reader.wants_more && !is_last { Match::Unfinished } else { longest.map_or(Match::None, Match::Until) }
    }

    fn write_mask(&self, output: &mut Vec<u8>, secret: &[u8], is_continuation: bool) {
        if self.mask == Mask::SameLength || secret.contains(&0) {
            output.extend(secret.iter().map(|&byte| if byte == 0 { 0 } else { b'*' }));
        } else if !is_continuation {
            output.extend_from_slice(PLACEHOLDER.as_bytes());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filter(secrets: &[&str], mask: Mask) -> SecretFilter {
        SecretFilter::new(&secrets.iter().map(|it| it.trim().to_string()).collect::<Vec<_>>(), mask)
    }

    fn push(filter: &mut SecretFilter, chunk: &[u8], is_last: bool) -> Vec<u8> {
        filter.push(chunk, is_last).unwrap_or(chunk.to_vec())
    }

    fn assert_hides(secrets: &[&str], mask: Mask, text: &str, expected: &str) {
        for size in 1..=text.len() {
            let mut filter = filter(secrets, mask);
            let mut output: Vec<_> = text.as_bytes().chunks(size).flat_map(|it| push(&mut filter, it, false)).collect();
            output.extend(push(&mut filter, b"", true));
            assert_eq!(String::from_utf8_lossy(&output), expected, "{text} in chunks of {size}");
        }
    }

    #[test]
    fn hides_each_spelling_wherever_chunks_split() {
        for spelling in [
            "a/é \"😀\\z",
            r#"a\/\u00E9 \"\ud83d\ude00\\z"#,
            r#"\\u0061\\\/\\u00e9 \\\"\\ud83d\\ude00\\\\z"#,
            r#"a/\xe9 "😀\\z"#,
            "%61%2f%C3%A9+%22%F0%9F%98%80%5Cz",
            "a%252F%25C3%25A9%2520%2522😀%255Cz",
            "a&#x2F;&#233;&#032;&quot;&#x1f600;\\z",
        ] {
            assert_hides(&["a/é \"😀\\z\n"], Mask::Placeholder, &format!("<a{spelling}>a/"), "<a[secret]>a/");
        }
    }

    #[test]
    fn hides_secrets_that_overlap_as_one() {
        assert_hides(&["abcd", "abcdef", "efgh"], Mask::Placeholder, "abcde abcdefgh", "[secret]e [secret]");
        assert_hides(&["abab"], Mask::SameLength, "aababab!", "a******!");
    }

    #[test]
    fn keeps_utf16_aligned_and_writes_no_secret_itself() {
        assert_hides(&["abcd"], Mask::Placeholder, "a\0b\0c\0d\0!\0", "*\0*\0*\0*\0!\0");
        assert_hides(&["secret"], Mask::Placeholder, "a secret", "a ******");
    }

    #[test]
    fn holds_back_only_what_could_begin_a_secret() {
        for (chunk, passed) in
            [("a key", "a key"), ("as", "a"), ("a sk-", "a "), ("a sk+", "a sk+"), ("5%7", "5"), ("5%8", "5%8")]
        {
            assert_eq!(push(&mut filter(&["sk-1"], Mask::Placeholder), chunk.as_bytes(), false), passed.as_bytes());
        }
    }
}
