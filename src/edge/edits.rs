//! What to change in a frame. All other bytes leave as they came, and a large frame is never copied.

use crate::base::json::Json;
use crate::base::text::{Set, Text};
use std::ops::Range;

/// A frame that needs more is refused.
pub const MAX_EDITS: usize = 50_000;

/// The engine is given no longer text, since its memory grows with the text and never shrinks.
const MAX_SANITIZED_BYTES: usize = 512 << 10;

/// Nothing nested deeper is searched. Each level reads its bytes again.
pub const MAX_DEPTH: usize = 32;

/// What takes the place of a range. The caller, who has the engine, writes it.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Fill {
    Text(&'static str),
    /// The notice's marked message, as a JSON string.
    Message,
    /// The same with the reference in it, since the client may get nothing else.
    ReferencedMessage,
    /// That message as a line of text.
    PlainMessage,
    /// A JSON string.
    Reference,
    /// A comma and the field `cause`, if the client is to have details.
    Cause,
    /// The code that stood there, if the client may know it.
    Code,
    /// The name and value that stood there, scrubbed.
    ScrubbedField,
    /// The JSON value that stood there, scrubbed.
    ScrubbedValue,
    /// The text that stood there, sanitized.
    Sanitized,
}

#[derive(PartialEq, Debug)]
pub struct Edit {
    pub range: Range<usize>,
    pub fill: Fill,
}

/// Adds the edits of one payload, which must be made from its start to its end.
pub struct Editor<'a> {
    payload: &'a str,
    /// Where the payload stands in the bytes that the edits are for.
    offset: usize,
    edits: &'a mut Vec<Edit>,
    /// In SSE an edited value is brought onto one line, and is so far up to here.
    joined: Option<usize>,
    /// False spares an ordinary event the search for failed tools.
    pub may_hold_failure: bool,
}

impl<'a> Editor<'a> {
    pub fn new(payload: &'a str, offset: usize, edits: &'a mut Vec<Edit>) -> Self {
        Self { payload, offset, edits, joined: None, may_hold_failure: super::tools::may_hold_failure(payload) }
    }

    /// Where a value that was read from the payload stands in it.
    pub fn range_of(&self, value: Json) -> Range<usize> {
        let start = value.source().as_ptr().addr() - self.payload.as_ptr().addr();
        start..start + value.source().len()
    }

    pub fn set(&mut self, range: Range<usize>, fill: Fill) {
        self.join_lines(range.start);
        self.joined = self.joined.map(|_| range.end);
        self.push(range, fill);
    }

    pub fn replace(&mut self, value: Json, fill: Fill) {
        self.set(self.range_of(value), fill);
    }

    pub fn insert(&mut self, at: usize, fills: &[Fill]) {
        fills.iter().for_each(|fill| self.set(at..at, *fill));
    }

    /// Runs `edit`, and if that changes `value`, takes out its line breaks too.
    pub fn on_one_line(&mut self, value: Json, edit: impl FnOnce(&mut Self)) {
        let (range, count) = (self.range_of(value), self.edits.len());
        self.joined = Some(range.start);
        edit(self);
        if self.edits.len() > count {
            self.join_lines(range.end);
        }
        self.joined = None;
    }

    /// Scrubs an entry of a container. An item's `key` is empty.
    pub fn scrub(&mut self, key: Json, value: Json, depth: usize) {
        let range = self.range_of(value);
        let is_field = !key.source().is_empty();
        let start = if is_field { self.range_of(key).start } else { range.start };
        if !value.is_string() && !value.is_container() {
            // A number or a flag belongs to the protocol.
        } else if range.end - start <= MAX_SANITIZED_BYTES {
            self.set(start..range.end, if is_field { Fill::ScrubbedField } else { Fill::ScrubbedValue });
        } else if value.is_container() && depth < MAX_DEPTH {
            value.entries().for_each(|(key, value)| self.scrub(key, value, depth + 1));
        } else {
            self.set(range, Fill::Text("\"[input too large]\""));
        }
    }

    pub fn set_code(&mut self, code: Json, depth: usize) {
        const MAX_CODE_BYTES: usize = 1 << 10;
        if code.source().len() <= MAX_CODE_BYTES {
            self.replace(code, Fill::Code);
        } else {
            self.scrub(Json::new(""), code, depth);
        }
    }

    pub fn sanitize_all(&mut self) {
        let length = self.payload.len();
        self.set(0..length, if length <= MAX_SANITIZED_BYTES { Fill::Sanitized } else { Fill::PlainMessage });
    }

    fn join_lines(&mut self, end: usize) {
        static BREAK: Set = Set::of("\r\n");
        let text = Text(self.payload.as_bytes()).until(end);
        let mut at = self.joined.map_or(end, |from| text.skip_to(from, b'\r', b'\n'));
        while at < end {
            let after = text.skip(at, &BREAK);
            self.push(at..after, Fill::Text(""));
            at = text.skip_to(after, b'\r', b'\n');
        }
    }

    fn push(&mut self, range: Range<usize>, fill: Fill) {
        push(self.edits, self.offset + range.start..self.offset + range.end, fill);
    }
}

/// Stops at one past the limit, which tells that it was passed.
pub fn push(edits: &mut Vec<Edit>, range: Range<usize>, fill: Fill) {
    if let Some(last) = edits.last_mut()
        && (last.fill, fill, last.range.end) == (Fill::Text(""), Fill::Text(""), range.start)
    {
        last.range.end = range.end;
    } else if edits.len() <= MAX_EDITS {
        edits.push(Edit { range, fill });
    }
}
