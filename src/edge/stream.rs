//! Follows one body: what kind it is, where its events end, and what must change in them. The caller holds the bytes
//! of an unfinished event, so that many streams at once cost no memory here.

use super::dialect::{Dialect, Listener, is_data_stream};
use super::review::{Finding, Source, review};
use super::split::{Nesting, Place};
use crate::base::json::{Json, value_end};
use crate::base::text::{SPACE, Set, Text};

/// So many bytes tell what a body is.
const OPENING_BYTES: usize = 8;

/// What `Content-Type` says.
#[derive(Clone, Copy, PartialEq)]
enum Label {
    Missing,
    EventStream,
    JsonLines,
    Json,
    /// A model's answer, or events whose sender set no type.
    Text,
}

impl Label {
    fn of(content_type: &str) -> Self {
        let has = |word: &str| Text(content_type.as_bytes()).find(0, content_type.len(), word).is_some();
        match () {
            _ if content_type.is_empty() => Self::Missing,
            _ if has("event-stream") => Self::EventStream,
            _ if ["ndjson", "jsonl", "json-seq", "stream+json", "json-stream"].into_iter().any(has) => Self::JsonLines,
            _ if has("json") => Self::Json,
            _ => Self::Text,
        }
    }
}

enum Body {
    /// Its opening so far.
    Undecided(Vec<u8>),
    Lines(Place),
    Document(Nesting, Source),
    /// Whatever it quotes, it is the model's own.
    Prose,
}

/// How an event is framed.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Framing {
    Sse,
    Line,
}

pub struct StreamReader {
    label: Label,
    body: Body,
    /// Its first byte opens an object or an array.
    opens_as_json: Option<bool>,
    has_events: bool,
    listener: Listener,
}

impl StreamReader {
    /// `headers` are the names of the request's and the response's.
    pub fn new(content_type: &str, headers: &[String]) -> Self {
        let (label, listener) = (Label::of(content_type), Listener::new(headers));
        let is_open = label == Label::Json || label == Label::Text && listener.dialect == Dialect::Common;
        let body = if is_open { Body::Undecided(Vec::new()) } else { Body::Lines(Place::Between) };
        Self { label, body, opens_as_json: None, has_events: false, listener }
    }

    /// Reads the next chunk, and returns the end of the last event that it completes, or 0.
    pub fn last_end(&mut self, chunk: &[u8]) -> usize {
        static BEFORE_START: Set = SPACE.with("\u{feff}");
        let start = if self.opens_as_json.is_none() { Text(chunk).skip(0, &BEFORE_START) } else { 0 };
        self.opens_as_json = self.opens_as_json.or(chunk.get(start).map(|byte| matches!(byte, b'{' | b'[')));
        match &mut self.body {
            Body::Lines(place) => place.last_end(chunk),
            Body::Document(nesting, _) => nesting.last_end(chunk),
            Body::Prose => chunk.len(),
            Body::Undecided(opening) => {
                let earlier = opening.clone();
                opening.extend_from_slice(Text(chunk).slice(start, start + OPENING_BYTES));
                let Some(body) = body_of(self.label, opening) else { return start };
                self.body = body;
                self.last_end(&earlier);
                self.last_end(chunk)
            }
        }
    }

    /// Reviews whole events, of which the body's last may lack its end, and uses them as scratch space.
    pub fn review(&mut self, events: &mut [u8]) -> Vec<Finding> {
        let mut findings = Vec::new();
        let mut start = 0;
        while start < events.len() {
            let (end, source) = match self.body {
                Body::Lines(_) => (Place::Between.next_end(events, start).unwrap_or(events.len()), Source::Stream),
                Body::Document(_, source) => {
                    start = next_object(events, start);
                    (value_end(Text(events), start), source)
                }
                Body::Undecided(_) | Body::Prose => break,
            };
            self.has_events |= self.opens_as_json.is_some();
            self.listener.hear(&events[start..end]);
            let finding = review(events, start..end, source);
            let is_document = matches!(self.body, Body::Document(..));
            findings.extend(finding.filter(|_| !(is_document && is_remark(&events[start..end]))));
            start = end;
        }
        findings
    }

    /// How to write a last event. `None` if the body can take none: a client would read it as the answer.
    pub fn ending(&self) -> Option<(Framing, &Dialect)> {
        let framing = match (&self.body, self.label, self.opens_as_json) {
            (Body::Lines(_), Label::Missing, Some(true)) if !self.has_events => return None,
            (Body::Lines(_), Label::JsonLines, None) | (Body::Lines(_), _, Some(true)) => Framing::Line,
            (Body::Lines(_), ..) => Framing::Sse,
            _ => return None,
        };
        Some((framing, &self.listener.dialect))
    }
}

/// `None` while the opening could still become that of an event.
fn body_of(label: Label, opening: &[u8]) -> Option<Body> {
    // Stricter than `is_sse`, since an answer may well begin with "Data:" or ":)".
    const OPENINGS: [&[u8]; 7] = [b"data:", b"event:", b"id:", b"retry:", b"error: {", b": ", b":\n"];
    let is_event = OPENINGS.iter().any(|it| opening.starts_with(it)) || matches!(opening, [b':', b'a'..=b'z', ..]);
    let may_become_event =
        matches!(opening, [b'0'..=b'9' | b'a'..=b'k'] | [_, b':']) || OPENINGS.iter().any(|it| it.starts_with(opening));
    match (label, opening) {
        (Label::Json, [b'{', ..]) => Some(Body::Document(Nesting::default(), Source::Stream)),
        (Label::Json, [b'[', ..]) => Some(Body::Document(Nesting::default(), Source::List)),
        _ if is_event || is_data_stream(Text(opening)) => Some(Body::Lines(Place::Between)),
        _ if may_become_event => None,
        _ => Some(Body::Prose),
    }
}

/// `{"detail": "Mail sent"}`. FastAPI's errors have this shape too, but as a JSON body they come with a failing status.
fn is_remark(object: &[u8]) -> bool {
    let object = Json::new(std::str::from_utf8(object).unwrap_or_default());
    object.entries().all(|(key, field)| key.label() == "detail" && field.is_string()) && object.is_object()
}

/// Passes over the brackets, commas and plain items of a list.
fn next_object(bytes: &[u8], from: usize) -> usize {
    let text = Text(bytes);
    let mut at = text.skip_to(from, b'{', b'"');
    while text.at(at) == b'"' {
        at = text.skip_to(value_end(text, at), b'{', b'"');
    }
    at
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The frames that have errors, and the framing of a last event.
    fn read(content_type: &str, body: &str, size: usize) -> (Vec<String>, Option<Framing>) {
        let mut reader = StreamReader::new(content_type, &[]);
        let (mut held, mut errors) = (Vec::new(), Vec::new());
        for chunk in body.as_bytes().chunks(size) {
            let (events, rest) = chunk.split_at(reader.last_end(chunk));
            if !events.is_empty() {
                held.extend(events);
                let findings = reader.review(&mut held.clone());
                errors.extend(findings.into_iter().map(|it| String::from_utf8_lossy(&held[it.frame]).into_owned()));
                held.clear();
            }
            held.extend(rest);
        }
        (errors, reader.ending().map(|(framing, _)| framing))
    }

    #[test]
    fn the_type_and_the_opening_say_what_a_body_is() {
        // An error stands between two bars.
        for (content_type, body, framing) in [
            ("text/plain", "It says:\n{\"error\":\"x\"}\n", None),
            ("text/plain", "{\"error\":\"x\"}\n", None),
            ("text/plain", "Data: see\n{\"error\":\"x\"}\n", None),
            ("text/plain", "data is\ndata: {\"error\":\"x\"}\n\n", None),
            ("text/plain", "\n|data: {\"error\":\"x\"}\n\n|", Some(Framing::Sse)),
            ("text/plain", "0:\"a\"\n|3:\"x\"\n|", Some(Framing::Sse)),
            ("application/json", "[\"{\", {}\n,|{\n\"error\":\"x\"\n}|]", None),
            ("application/json", "{\"detail\":\"Mail sent\"}", None),
            ("text/event-stream", "|data: {\"detail\":\"x\"}\n\n|", Some(Framing::Sse)),
            ("application/json", "|event: error\n\n|", Some(Framing::Sse)),
            ("application/x-ndjson", "", Some(Framing::Line)),
            ("", "{}\n|{\"error\":\"x\"}\n|{", Some(Framing::Line)),
            ("", "{\"choices\":", None),
        ] {
            let errors: Vec<_> = body.split('|').skip(1).step_by(2).map(str::to_owned).collect();
            for size in [1, 2, 3, 100] {
                assert_eq!(read(content_type, &body.replace('|', ""), size), (errors.clone(), framing), "{body}");
            }
        }
    }
}
