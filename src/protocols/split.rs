//! Finds where the events of SSE, NDJSON or a JSON document end, wherever its chunks do.

use crate::base::text::Text;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Splitter {
    /// An event of SSE ends at a blank line. Any other line, such as one of NDJSON or a comment that keeps a connection
    /// alive, is an event by itself.
    Lines(LineState),
    /// Each outermost object is an event, so a list streams item by item. So is what stands between two of them.
    Document { objects: usize, is_in_string: bool, is_escaped: bool },
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum LineState {
    Between,
    /// After the first letter of `data:`, `event:` or `id:`. The AI SDK's data stream has lines that begin `d:`.
    AfterFirstLetter,
    InLine,
    InField,
    AfterCarriageReturn,
    AfterField,
}

impl Splitter {
    pub const LINES: Self = Self::Lines(LineState::Between);
    pub const DOCUMENT: Self = Self::Document { objects: 0, is_in_string: false, is_escaped: false };

    /// Reads `bytes` from `at`, and returns the end of the event under way if they have it.
    pub fn next_end(&mut self, bytes: &[u8], mut at: usize) -> Option<usize> {
        let (text, start) = (Text(bytes), at);
        match self {
            Self::Lines(state) => loop {
                if matches!(state, LineState::InLine | LineState::InField) {
                    at = text.skip_to(at, b'\r', b'\n');
                }
                let byte = *bytes.get(at)?;
                at += 1;
                *state = state.after(byte);
                // An event does not wait for the line feed that may follow its last carriage return.
                if *state == LineState::Between && matches!(byte, b'\r' | b'\n') {
                    return Some(at);
                }
            },
            Self::Document { objects, is_in_string, is_escaped } => loop {
                if *is_in_string && !*is_escaped {
                    at = text.skip_to(at, b'"', b'\\');
                }
                let is_between = *objects == 0 && !*is_in_string;
                if is_between && at > start && matches!(bytes.get(at), None | Some(b'{')) {
                    return Some(at);
                }
                match *bytes.get(at)? {
                    _ if *is_escaped => *is_escaped = false,
                    b'\\' => *is_escaped = *is_in_string,
                    b'"' => *is_in_string = !*is_in_string,
                    _ if *is_in_string => {}
                    b'{' => *objects += 1,
                    b'}' if *objects == 1 => {
                        *objects = 0;
                        return Some(at + 1);
                    }
                    b'}' => *objects = objects.saturating_sub(1),
                    _ => {}
                }
                at += 1;
            },
        }
    }
}

impl LineState {
    fn after(self, byte: u8) -> Self {
        use LineState::*;
        match (self, byte) {
            (InField, b'\r') => AfterCarriageReturn,
            (InField | AfterCarriageReturn, b'\n') => AfterField,
            // The last three are a byte-order mark.
            (_, b'\r' | b'\n') | (Between, 0xef | 0xbb | 0xbf) => Between,
            (Between, b'd' | b'e' | b'i') => AfterFirstLetter,
            (AfterFirstLetter, b'a' | b'v' | b'd') | (AfterCarriageReturn | AfterField, _) => InField,
            _ => InLine,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ends(mut splitter: Splitter, body: &str, size: usize) -> Vec<usize> {
        let mut ends = Vec::new();
        for (number, chunk) in body.as_bytes().chunks(size).enumerate() {
            let mut at = 0;
            while let Some(end) = splitter.next_end(chunk, at) {
                ends.push(number * size + end);
                at = end;
            }
        }
        ends
    }

    #[test]
    fn events_end_at_the_same_bytes_wherever_a_chunk_does() {
        let events = [
            "\u{feff}data: 1\ndata: 2\n\n",
            ": ping\n",
            "id: 1\r\nevent: error\r\ndata: a line\r\n\r",
            "\n",
            "data: é\r\r",
            "{\"error\":\"no\"}\n",
            "d:{}\n",
        ];
        let expected: Vec<_> = (1..=events.len()).map(|count| events[..count].concat().len()).collect();
        (1..100).for_each(|size| assert_eq!(ends(Splitter::LINES, &events.concat(), size), expected));
    }

    #[test]
    fn a_document_is_cut_around_its_outermost_objects() {
        let body = r#"[ {"a":{"b":"}\"}"}},"{",{}]"#;
        assert_eq!(ends(Splitter::DOCUMENT, body, 100), [2, 20, 25, 27, 28]);
        assert_eq!(ends(Splitter::DOCUMENT, body, 1), [1, 2, 20, 21, 24, 25, 27, 28]);
    }
}
