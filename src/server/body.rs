//! Follows one body, or the frames of one socket: what sort it is, where its events end, and what may leave.

use super::body_type::{Body, is_text};
use super::data::{MAX_TEXT_BYTES, Scanner, Strength};
use super::ending::Ending;
use super::events::{Events, Source};
use super::headers::Headers;
use super::secrets::{Mask, SecretFilter};
use super::spelled::Spelled;
use super::text::{self, Prose};
use super::{Server, binary, origin};
use crate::base::json::Json;
use crate::base::text::{SPACE, Set, Text};
use crate::base::to_json::{Object, Raw, to_json};
use crate::protocols::Event;
use crate::protocols::packets::{Framing, is_data_stream};
use crate::protocols::split::Splitter;

/// An event is held until it is complete. A longer one streams on as data, whatever its protocol.
const MAX_EVENT_BYTES: usize = 2 << 20;

/// Amazon's own limit for a message, which must be held whole.
const MAX_MESSAGE_BYTES: usize = 16 << 20;

/// The error of a stream that closes cleanly, but too early.
const INTERRUPTION: &str = r#"{"error":{"code":"stream_interrupted","message":"the stream closed before its end"}}"#;

static BEFORE_START: Set = SPACE.with("\u{feff}");

/// Makes a body safe as it streams. It gives the same result wherever the chunks split.
pub struct BodyFilter {
    server: Server,
    body: Body,
    pub(super) headers: Headers,
    events: Events,
    secrets: SecretFilter,
    /// Only if there are named secrets.
    spelled: Option<Spelled>,
    /// The start of an event.
    held: Vec<u8>,
    /// Part of the event under way has left already.
    is_overlong: bool,
    /// The output so far ends with a line break.
    is_at_line_start: bool,
}

impl Server {
    /// A filter for the body of `response`, which is `{status, url, headers}`. `request_headers` help to tell its protocol.
    ///
    /// | `purpose` | Hides |
    /// |---|---|
    /// | `errors` | Named secrets, the errors in events, and upstream's headers |
    /// | `secrets` | Only named secrets |
    /// | `refusal` | Named secrets, credentials and stack traces, in the app's own 4xx |
    /// | `frames`, `binary-frames` | What `errors` does, in a socket's frames |
    pub fn filter(&self, purpose: &str, response: &str, request_headers: &str) -> BodyFilter {
        let response = Json::new(response);
        let (headers, request_headers) = (response.get("headers"), Some(Json::new(request_headers)));
        self.filter_of(purpose, Headers::of(headers), origin::is_fetched(response), Headers::of(request_headers))
    }

    pub(super) fn filter_of(
        &self,
        purpose: &str,
        mut headers: Headers,
        is_fetched: bool,
        request: Headers,
    ) -> BodyFilter {
        let content_type = headers.get("content-type").unwrap_or_default().to_ascii_lowercase();
        let is_fetched = is_fetched && !self.0.is_upstream_the_app;
        // A file is not the server's to change, and a range cannot be parsed.
        let is_file = headers.get("content-range").is_some()
            || headers.get("content-disposition").is_some_and(|it| Text(it.as_bytes()).has(0, "attachment"));

        let mut ending = Ending::default();
        let body = Body::of_type(purpose, &content_type, is_file);
        if matches!(body, Body::Events(_)) {
            ending.framing = Some(if text::contains(&content_type, "json") { Framing::Json } else { Framing::Sse });
        }
        if purpose == "errors" {
            for headers in [&headers, &request] {
                ending.recognise(Event::of(Json::new(&headers.to_object())));
            }
            if is_fetched {
                headers.keep_for_reading();
            }
            ending.is_resumable = headers.get("location").is_some();
        }
        let keeps_length = matches!(body, Body::Bytes) && (is_file || headers.get("content-length").is_some());
        if !keeps_length {
            headers.forget_bytes();
        }
        headers.hide_secrets(&self.0);
        let source = match body {
            Body::Frames => Source::Socket,
            Body::Undecided { is_json: true, .. } if !is_fetched => Source::OwnDocument,
            _ => Source::Stream,
        };
        let mut events = Events::new(source, ending);
        if purpose == "refusal" {
            events.scanner = Scanner::new(Strength::Credentials);
        }
        let mask = if is_text(&content_type) && !keeps_length && purpose != "binary-frames" {
            Mask::Placeholder
        } else {
            Mask::SameLength
        };
        // A checksum covers each of Amazon's messages, so their secrets go before it is made.
        let secrets = SecretFilter::new(if matches!(body, Body::Binary(_)) { &[] } else { &self.0.secrets }, mask);
        let server = self.clone();
        BodyFilter {
            server,
            body,
            headers,
            events,
            secrets,
            spelled: (!self.0.secrets.is_empty()).then(|| Spelled::new(&self.0.secrets)),
            held: Vec::new(),
            is_overlong: false,
            is_at_line_start: true,
        }
    }

    /// `text` without the named secrets, in any of their spellings.
    pub fn hide_secrets(&self, text: &str) -> String {
        self.0.hide_secrets(text)
    }
}

impl BodyFilter {
    /// `{headers, changesBody}`: what to send with the body, and whether it need go through the filter at all.
    pub fn head(&self) -> String {
        to_json(&Object(&[("headers", &self.headers), ("changesBody", &self.changes_body())]))
    }

    pub(super) fn changes_body(&self) -> bool {
        !matches!(self.body, Body::Bytes | Body::Binary(false)) || !self.server.0.secrets.is_empty()
    }

    /// What may leave now, or `None` if that is just `chunk` and there is no new incident. Memory grows with a chunk,
    /// so a caller should cut a large one.
    pub fn push(&mut self, chunk: &[u8], is_last: bool) -> Option<Vec<u8>> {
        if matches!(self.body, Body::Bytes) {
            return self.secrets.push(chunk, is_last);
        }
        let mut output = Vec::with_capacity(chunk.len());
        self.read(chunk, is_last, &mut output);
        self.is_at_line_start = output.last().map_or(self.is_at_line_start, |byte| matches!(byte, b'\n' | b'\r'));
        let mut output = self.secrets.push(&output, is_last).unwrap_or(output);
        if is_last
            && self.events.ending.is_unfinished()
            && matches!(self.body, Body::Events(Splitter::Lines(_)) | Body::Binary(true))
        {
            output.extend(self.fail(INTERRUPTION).unwrap_or_default());
        }
        (output != chunk || !self.events.incidents.is_empty()).then_some(output)
    }

    /// `[{event, incident}, …]`, since the last call.
    pub fn take_incidents(&mut self) -> String {
        let incidents = self.events.incidents.drain(..);
        let all: Vec<_> =
            incidents.map(|(event, it)| to_json(&Object(&[("event", &event), ("incident", &it)]))).collect();
        to_json(&all.iter().map(|it| Raw(it)).collect::<Vec<_>>())
    }

    /// The body has broken off, and what is held is lost, since it may be most of a secret. `call` has the fields of
    /// [`Server::answer`], and the request's JSON as `request` if that is known.
    ///
    /// It adds an incident whose `event` is a safe message, and gives the body's last bytes. If it gives none, the body
    /// must fail with that message: it has no place for an error that a client would not take for the answer, or its
    /// client can resume it.
    pub fn fail(&mut self, call: &str) -> Option<Vec<u8>> {
        let (settings, call) = (&self.server.0, Json::new(call));
        let (incident, ending) = (settings.thrown(call), &mut self.events.ending);
        let message = settings.hide_secrets(&incident.marked_message(true));
        ending.recognise(Event::of(call.get("request").unwrap_or_default()));
        let (name, data) = ending.last_event(&incident);
        let data = settings.hide_secrets(&data);
        let line_end = if self.is_at_line_start { "" } else { "\n" };
        let last = match (&self.body, ending.framing) {
            (Body::Events(Splitter::Document { .. }), _) => None,
            _ if self.is_overlong => None,
            _ if ending.is_over => Some(Vec::new()),
            _ if ending.is_resumable => None,
            (Body::Binary(true), _) => Some(binary::from_event(&data)),
            (Body::Events(_), Some(Framing::DataStream)) => {
                Some([line_end, "3:", &to_json(&message), "\n"].concat().into())
            }
            (Body::Events(_), Some(Framing::Json)) => Some([line_end, &data, "\n"].concat().into()),
            (Body::Events(_), Some(Framing::Sse)) | (Body::Undecided { may_be_json: true, is_json: false }, _) => {
                let name = if name.is_empty() { String::new() } else { ["event: ", name, "\n"].concat() };
                Some([line_end, &name, "data: ", &data, "\n\n"].concat().into())
            }
            _ => None,
        };
        self.events.incidents.push((message, incident));
        last
    }

    fn read(&mut self, chunk: &[u8], is_last: bool, output: &mut Vec<u8>) {
        let server = self.server.clone();
        let settings = &server.0;
        match &mut self.body {
            Body::Bytes => output.extend_from_slice(chunk),
            Body::Prose(prose) => prose.push(settings, chunk, is_last, output),
            &mut Body::Undecided { may_be_json, is_json } => {
                self.held.extend_from_slice(chunk);
                let opening = &self.held[Text(&self.held).skip(0, &BEFORE_START)..];
                let is_forced = is_last || self.held.len() > 1024;
                let body = Body::of_opening(opening, may_be_json, is_json)
                    .or(is_forced.then(|| Body::Prose(Prose::default())));
                if let Some(body) = body {
                    if matches!(body, Body::Events(Splitter::Lines(_))) {
                        self.events.source = Source::Stream;
                        self.events.ending.framing =
                            (!opening.starts_with(b"{") && !is_data_stream(Text(opening))).then_some(Framing::Sse);
                    }
                    self.body = body;
                    let held = std::mem::take(&mut self.held);
                    self.read(&held, is_last, output);
                }
            }
            &mut Body::Events(mut splitter) => {
                let mut start = 0;
                while let Some(end) = splitter.next_end(chunk, start) {
                    self.add_to_event(&chunk[start..end], true, output);
                    start = end;
                }
                let whole_events = output.len();
                self.add_to_event(&chunk[start..], is_last, output);
                self.body = Body::Events(splitter);
                if is_last && self.events.ending.is_unfinished() && !matches!(splitter, Splitter::Document { .. }) {
                    // Half an event would swallow the last one.
                    output.truncate(whole_events);
                } else if let Some(spelled) = self.spelled.as_mut().filter(|_| is_last) {
                    spelled.flush(output);
                }
            }
            Body::Frames => self.add_to_event(chunk, is_last, output),
            Body::RefusalInJson => {
                self.is_overlong = true;
                self.add_to_event(chunk, is_last, output);
            }
            &mut Body::Refusal { is_page } => {
                self.held.extend_from_slice(chunk);
                if Text(&self.held).has_any(0, "{\"|[{\"") {
                    self.body = Body::RefusalInJson;
                    return self.read(&[], is_last, output);
                }
                let last_line = self.held.iter().rposition(|&byte| byte == b'\n').filter(|_| !is_last);
                if is_last || self.held.len() > MAX_TEXT_BYTES {
                    let rest = self.held.split_off(last_line.map_or(self.held.len(), |at| at + 1));
                    let hide = if is_page { text::hide_in_page } else { text::hide };
                    hide(&settings.credentials, &std::mem::replace(&mut self.held, rest), output);
                }
            }
            &mut Body::Binary(rewrites_errors) => self.read_messages(chunk, rewrites_errors, is_last, output),
        }
    }

    fn add_to_event(&mut self, bytes: &[u8], is_end: bool, output: &mut Vec<u8>) {
        let settings = &self.server.0;
        let is_between_objects = matches!(self.body, Body::Events(Splitter::Document { .. }))
            && !self.is_overlong
            && self.held.is_empty()
            && !bytes.starts_with(b"{");
        if is_between_objects && is_end {
            return output.extend_from_slice(bytes);
        }
        self.is_overlong |= self.held.len() + bytes.len() > MAX_EVENT_BYTES;
        if is_end && self.held.is_empty() && !self.is_overlong {
            return self.add_event(bytes, output);
        }
        self.held.extend_from_slice(bytes);
        if self.is_overlong && (is_end || self.held.len() > MAX_EVENT_BYTES) {
            self.spelled.iter_mut().for_each(|it| it.flush(output));
            let done = self.events.scanner.push(settings, &self.held, is_end, output);
            self.held = self.held.split_off(done);
            self.is_overlong = !is_end;
        } else if is_end {
            let event = std::mem::take(&mut self.held);
            self.add_event(&event, output);
        }
    }

    fn add_event(&mut self, event: &[u8], output: &mut Vec<u8>) {
        let start = output.len();
        self.events.push(&self.server.0, event, output);
        if let (Some(spelled), Body::Events(Splitter::Lines(_))) = (&mut self.spelled, &self.body) {
            spelled.push(&output.split_off(start), self.events.ending.protocol, output);
        }
    }

    fn read_messages(&mut self, chunk: &[u8], rewrites_errors: bool, is_last: bool, output: &mut Vec<u8>) {
        let settings = &self.server.0;
        self.held.extend_from_slice(chunk);
        let mut start = 0;
        while let Some(length) = binary::length(&self.held[start..]) {
            if length > MAX_MESSAGE_BYTES {
                // It is no event stream after all.
                (self.body, self.secrets) = (Body::Bytes, SecretFilter::new(&settings.secrets, Mask::SameLength));
                return output.extend(self.held.drain(..).skip(start));
            }
            let Some(message) = self.held.get(start..start + length) else { break };
            let event = binary::to_event(message);
            let mut safe = Vec::new();
            if rewrites_errors && length <= MAX_EVENT_BYTES {
                self.events.push(settings, event.as_bytes(), &mut safe);
            }
            let safe = settings.hide_secrets(if safe.is_empty() {
                &event
            } else {
                std::str::from_utf8(&safe).unwrap_or_default()
            });
            output.extend(if safe == event { message.to_vec() } else { binary::from_event(&safe) });
            start += length;
        }
        self.held.drain(..start);
        // Half a message fails in the client, as it would have. Its payload may hold half a secret.
        if is_last && !self.events.ending.is_unfinished() {
            output.extend(self.held.drain(..).take(4));
        }
    }
}
