//! Finds where a stream's events end, whatever its chunks.

use crate::base::text::Text;

/// Where a reader of lines stands after a byte. An event of SSE ends at a blank line; any other line, such as one of
/// NDJSON or a comment that keeps a connection alive, is an event by itself.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Place {
    Between,
    /// After the first letter of `data:` or `event:`. The AI SDK's data stream has lines that begin `d:` and `e:`.
    AfterLead,
    InLine,
    InField,
    AfterCarriageReturn,
    AfterField,
}

impl Place {
    /// Reads from `at` to the end of an event, and returns that end. An event does not wait for the line feed that may
    /// follow its last carriage return: that is an empty event of its own.
    pub fn next_end(&mut self, bytes: &[u8], mut at: usize) -> Option<usize> {
        use Place::*;
        loop {
            if matches!(self, InLine | InField) {
                at = Text(bytes).skip_to(at, b'\r', b'\n');
            }
            let byte = *bytes.get(at)?;
            at += 1;
            *self = match (*self, byte) {
                (InField, b'\r') => AfterCarriageReturn,
                (InField | AfterCarriageReturn, b'\n') => AfterField,
                (_, b'\r' | b'\n') => {
                    *self = Between;
                    return Some(at);
                }
                // A byte-order mark
                (Between, 0xef | 0xbb | 0xbf) => Between,
                (Between, b'd' | b'e') => AfterLead,
                (AfterLead, b'a' | b'v') | (AfterCarriageReturn | AfterField, _) => InField,
                _ => InLine,
            };
        }
    }

    /// Reads a chunk, and returns the end of the last event that it completes, or 0.
    pub fn last_end(&mut self, chunk: &[u8]) -> usize {
        let mut last = 0;
        while let Some(end) = self.next_end(chunk, last) {
            last = end;
        }
        last
    }
}

/// Where a reader of a JSON document stands. Each outermost object is an event, so a list streams item by item.
#[derive(Clone, Copy, Default)]
pub struct Nesting {
    objects: usize,
    is_in_string: bool,
    is_escaped: bool,
}

impl Nesting {
    /// Reads a chunk, and returns the last place in it that is outside every object and string, or 0.
    pub fn last_end(&mut self, chunk: &[u8]) -> usize {
        let (mut at, mut last) = (0, 0);
        loop {
            if self.is_in_string && !self.is_escaped {
                at = Text(chunk).skip_to(at, b'"', b'\\');
            }
            let Some(&byte) = chunk.get(at) else { return last };
            at += 1;
            match byte {
                _ if self.is_escaped => self.is_escaped = false,
                b'\\' => self.is_escaped = self.is_in_string,
                b'"' => self.is_in_string = !self.is_in_string,
                b'{' => self.objects += 1,
                b'}' => self.objects = self.objects.saturating_sub(1),
                _ => {}
            }
            if self.objects == 0 && !self.is_in_string {
                last = at;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EVENTS: [&str; 9] = [
        "\u{feff}data: 1\ndata: 2\n\n",
        ": ping\n",
        "event: error\r\ndata: a\tlong line, with a tab\r\n\r",
        "\n",
        "data: é\r\r",
        "{\"error\":\"no\"}\n",
        "d:{}\n",
        "3:\"no\"\n",
        "data: {\"text\":\"error\"}\n\n",
    ];

    #[test]
    fn events_end_at_the_same_bytes_wherever_a_chunk_does() {
        let stream = EVENTS.concat().into_bytes();
        let ends: Vec<_> = (0..=EVENTS.len()).map(|count| EVENTS[..count].concat().len()).collect();
        for cut in 0..stream.len() {
            for second_cut in cut..=stream.len() {
                let mut place = Place::Between;
                place.last_end(&stream[..cut]);
                let expected = ends.iter().rfind(|&&end| end <= second_cut).unwrap().saturating_sub(cut);
                assert_eq!(place.last_end(&stream[cut..second_cut]), expected);
            }
        }
    }

    #[test]
    fn a_document_is_held_only_inside_an_object_or_a_string() {
        let mut nesting = Nesting::default();
        let ends =
            [r#"[ {"a":{"#, r#""b":"}\"#, r#""}"}},"#, r#""{"#, r#""]"#].map(|it| nesting.last_end(it.as_bytes()));
        assert_eq!(ends, [2, 0, 6, 0, 2]);
    }
}
