//! What sort of body a response has: by its `Content-Type`, or where that does not say, by its opening.

use super::text::{Prose, contains};
use crate::base::text::{Text, pieces};
use crate::protocols::packets::is_data_stream;
use crate::protocols::split::Splitter;

pub enum Body {
    /// Only named secrets are hidden in it.
    Bytes,
    /// Its type does not say what it is, and its opening has not yet.
    Undecided {
        may_be_json: bool,
        is_json: bool,
    },
    Events(Splitter),
    /// A socket's frames. A push that is marked as the last ends one frame.
    Frames,
    Prose(Prose),
    /// Amazon's event stream, and whether its errors are rewritten.
    Binary(bool),
    /// The app's own 4xx.
    Refusal {
        is_page: bool,
    },
    RefusalInJson,
}

fn has_any(content_type: &str, words: &str) -> bool {
    pieces(words, b'|').any(|word| contains(content_type, word))
}

pub fn is_text(content_type: &str) -> bool {
    content_type.is_empty() || has_any(content_type, "text/|json|xml|javascript|urlencoded")
}

impl Body {
    /// `content_type` is in lower case. [`Server::filter`](super::Server::filter) explains `purpose`.
    pub fn of_type(purpose: &str, content_type: &str, is_file: bool) -> Self {
        let is = |words: &str| has_any(content_type, words);
        match purpose {
            "frames" | "binary-frames" => Self::Frames,
            _ if is("vnd.amazon.eventstream") => Self::Binary(purpose == "errors"),
            "refusal" if is("json") => Self::RefusalInJson,
            "refusal" if is_text(content_type) => Self::Refusal { is_page: is("html") },
            _ if purpose != "errors" || is_file => Self::Bytes,
            _ if is("event-stream|ndjson|jsonl|json-seq|stream+json|json-stream") => Self::Events(Splitter::LINES),
            _ if is("json") => Self::Undecided { may_be_json: true, is_json: true },
            _ if content_type.is_empty() || is("text/plain") => {
                Self::Undecided { may_be_json: content_type.is_empty(), is_json: false }
            }
            _ => Self::Bytes,
        }
    }

    /// What a body is by its opening. `None` while that could still become either.
    pub fn of_opening(opening: &[u8], may_be_json: bool, is_json: bool) -> Option<Self> {
        // Stricter than a frame's test, since an answer may well begin with "Data:" or ":)".
        const SSE: [&[u8]; 7] = [b"data:", b"event:", b"id:", b"retry:", b"error: {", b": ", b":\n"];
        let is_sse = SSE.iter().any(|it| opening.starts_with(it)) || matches!(opening, [b':', b'a'..=b'z', ..]);
        match opening {
            [b'{' | b'[', ..] if is_json => Some(Self::Events(Splitter::DOCUMENT)),
            [b'{', b'"' | b'}', ..] if may_be_json => Some(Self::Events(Splitter::LINES)),
            [b'{' | b'[', b'{' | b'\n' | b'\r' | b' ', ..] if may_be_json => Some(Self::Events(Splitter::DOCUMENT)),
            [b'{' | b'['] if may_be_json => None,
            _ if is_sse || is_data_stream(Text(opening)) => Some(Self::Events(Splitter::LINES)),
            [b'0'..=b'9' | b'a'..=b'k'] | [_, b':'] => None,
            _ if SSE.iter().any(|it| it.starts_with(opening)) => None,
            _ => Some(Self::Prose(Prose::default())),
        }
    }
}
