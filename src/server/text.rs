//! Hides credentials in text that is no JSON: a model's answer, and the body of the app's own 4xx.

use super::Settings;
use super::data::MAX_TEXT_BYTES;
use crate::Sanitizer;
use crate::base::text::{DOTTED_NAME, SPACE, Set, Text, part};

/// How programs begin the text of a failure, besides with its class.
const OPENINGS: &str = "error]|fatal]|error executing|error calling|error invoking|error running|error while|\
    error in tool|tool error|tool execution failed|mcp error|an error occurred|traceback (most recent";

/// So many bytes of a line tell whether it opens as an error.
const OPENING_BYTES: usize = 48;

/// A bracket, a quote, or a log's time.
static BEFORE_OPENING: Set = SPACE.with("[]\"0123456789:.,+-");

pub fn opens_as_error(line: &[u8]) -> bool {
    // Nearly every event is such an object.
    if line.starts_with(b"{\"") {
        return false;
    }
    let text = Text(line).until(OPENING_BYTES);
    let start = text.skip(0, &BEFORE_OPENING);
    let class_end = text.skip(start, &DOTTED_NAME);
    let is_class = text.has_before(class_end, "error") || text.has_before(class_end, "exception");
    is_class && matches!(text.at(class_end), b':' | b'(')
        || text.has_any(start, OPENINGS)
        || text.has_exactly(start, b"ERROR ")
}

/// The standard library's search for a text would add 4 kB to the download.
pub fn contains(text: &str, wanted: &str) -> bool {
    Text(text.as_bytes()).position(0, wanted.as_bytes()).is_some()
}

/// Where `inner` begins, if it is a slice of `outer`.
pub fn offset(inner: &str, outer: &str) -> Option<usize> {
    inner.as_ptr().addr().checked_sub(outer.as_ptr().addr()).filter(|&start| start < outer.len())
}

/// `old` is not empty.
pub fn replace(text: &str, old: &str, new: &str) -> String {
    let (mut output, mut copied) = (String::new(), 0);
    while let Some(at) = Text(text.as_bytes()).position(copied, old.as_bytes()) {
        output.extend([part(text, copied, at), new]);
        copied = at + old.len();
    }
    output + part(text, copied, text.len())
}

/// Adds `bytes` to `output`, sanitized. Bytes that are no UTF-8 stay, unless there is something to hide among them.
pub fn hide(sanitizer: &Sanitizer, bytes: &[u8], output: &mut Vec<u8>) {
    for piece in bytes.chunks(2 * MAX_TEXT_BYTES) {
        let text = String::from_utf8_lossy(piece);
        let safe = sanitizer.sanitize(&text);
        output.extend_from_slice(if *safe == *text { piece } else { safe.as_bytes() });
    }
}

/// The same for the text of a page. Its tags and scripts hold tokens that are meant for the browser.
pub fn hide_in_page(sanitizer: &Sanitizer, page: &[u8], output: &mut Vec<u8>) {
    let text = Text(page);
    let (mut start, mut at) = (0, 0);
    while start < page.len() {
        at = text.skip_to(at, b'<', b'<');
        // A stack trace has these between its frames.
        if text.has_any(at, "<br|<anonymous|<module") {
            at += 1;
            continue;
        }
        hide(sanitizer, &page[start..at], output);
        let last_tag =
            if text.has(at, "<script") { text.find(at, page.len(), "</script").unwrap_or(page.len()) } else { at };
        start = (text.skip_to(last_tag, b'>', b'>') + 1).min(page.len());
        output.extend_from_slice(&page[at..start]);
        at = start;
    }
}

/// Follows a model's answer, which streams as it comes. Only the rest of a line that opens as an error is held back.
#[derive(Default)]
pub struct Prose {
    opening: Vec<u8>,
    held: Option<Vec<u8>>,
}

impl Prose {
    pub fn push(&mut self, settings: &Settings, bytes: &[u8], is_last: bool, output: &mut Vec<u8>) {
        for &byte in bytes {
            match &mut self.held {
                Some(held) => held.push(byte),
                None => output.push(byte),
            }
            if byte == b'\n' || self.held.as_ref().is_some_and(|held| held.len() >= MAX_TEXT_BYTES) {
                self.end_line(settings, output);
            } else if self.held.is_none() && self.opening.len() < OPENING_BYTES {
                self.opening.push(byte);
                self.held = opens_as_error(&self.opening).then(Vec::new);
            }
        }
        if is_last {
            self.end_line(settings, output);
        }
    }

    fn end_line(&mut self, settings: &Settings, output: &mut Vec<u8>) {
        self.opening.clear();
        hide(&settings.credentials_but_stacks, &self.held.take().unwrap_or_default(), output);
    }
}
