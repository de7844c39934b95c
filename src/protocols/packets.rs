//! Takes the wire's framing off an event: SSE, JSON, Socket.IO, and the AI SDK's older data stream.

use super::Event;
use super::split::Splitter;
use crate::base::json::Json;
use crate::base::text::{DIGIT, GRAPHIC, Set, Text, part, trim};
use std::borrow::Cow;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Framing {
    Json,
    Sse,
    DataStream,
    SocketIo,
}

pub struct Packet<'a> {
    pub framing: Framing,
    /// The event's name, or empty. It is `error` wherever the framing itself calls the payload one.
    pub name: &'a str,
    /// JSON, or plain text. It is a slice of the event, unless SSE spread it over several lines.
    pub payload: Cow<'a, str>,
    /// SSE gave it an id, from which a client can resume.
    #[allow(dead_code, reason = "only the server reads it")]
    pub has_id: bool,
}

impl<'a> Packet<'a> {
    /// Reads one event. `None` if it is plain text.
    pub fn of(event: &'a str) -> Option<Self> {
        let event = trim(event);
        let text = Text(event.as_bytes());
        let (framing, name, payload) = match text.at(0) {
            b'{' | b'[' => (Framing::Json, "", event),
            letter if is_data_stream(text) => {
                // These are the parts' names in the SDK's newer stream.
                let name = match letter {
                    b'3' => "error",
                    b'd' => "finish",
                    b'f' => "start-step",
                    _ => "data-part",
                };
                (Framing::DataStream, name, part(event, 2, event.len()))
            }
            b'4' => socket_io(event).map(|(name, payload)| (Framing::SocketIo, name, payload.source()))?,
            _ => return is_sse(text).then(|| server_sent_event(event)),
        };
        Some(Self { framing, name, payload: payload.into(), has_id: false })
    }

    pub fn event(&self) -> Event<'_> {
        Event { name: self.name, payload: Json::new(&self.payload) }
    }
}

/// Calls `visit` with each packet of a frame, in order. Returns false if the frame is plain text.
pub fn for_each(frame: &str, visit: &mut dyn FnMut(Packet)) -> bool {
    let frame = trim(frame);
    let text = Text(frame.as_bytes());
    let is_json = matches!(text.at(0), b'{' | b'[');
    // Most frames hold one line, and splitting would read it twice.
    if text.skip_to(0, b'\n', b'\r') == text.len() || text.at(0) == b'4' {
        return Packet::of(frame).map(visit).is_some();
    } else if !is_json && !is_sse(text) && !is_data_stream(text) {
        return false;
    }
    let mut splitter = if is_json { Splitter::DOCUMENT } else { Splitter::LINES };
    let mut start = 0;
    while start < frame.len() {
        let end = splitter.next_end(text.0, start).unwrap_or(frame.len());
        Packet::of(part(frame, start, end)).map(&mut *visit);
        start = end;
    }
    true
}

/// `0:"Hello"` or `f:{"messageId":…}`
pub fn is_data_stream(line: Text) -> bool {
    matches!(
        line.0,
        [b'0' | b'3' | b'g', b':', b'"', ..] | [b'2' | b'8', b':', b'[', ..] | [b'9' | b'a'..=b'k', b':', b'{', ..]
    )
}

/// Whether a trimmed frame begins as server-sent events do. llama.cpp's server sends an error's data as `error:`.
pub fn is_sse(frame: Text) -> bool {
    frame.has_any(0, "data:|event:|id:|retry:|:") || frame.0.starts_with(b"error: {")
}

/// `error` if a Socket.IO packet is one, and its first argument.
fn socket_io(frame: &str) -> Option<(&'static str, Json<'_>)> {
    static NAMESPACE: Set = GRAPHIC.without(",");
    let text = Text(frame.as_bytes());
    let namespace = match text.at(1) {
        b'2'..=b'4' => 2,
        // An event or an acknowledgement with attachments, and their count
        b'5' | b'6' => text.after(text.after_digits(2)?, "-")?,
        _ => return None,
    };
    let id = if text.at(namespace) == b'/' { text.skip(namespace, &NAMESPACE) + 1 } else { namespace };
    let payload = Json::new(part(frame, text.skip(id, &DIGIT), frame.len()));
    if !payload.is_array() {
        return (text.at(1) == b'4' && (payload.is_object() || payload.is_string())).then_some(("error", payload));
    }
    let mut arguments = payload.entries().map(|(_, argument)| argument);
    let event = if matches!(text.at(1), b'2' | b'5') { arguments.next() } else { None };
    let is_error = event.is_some_and(|event| super::pattern::is_one_of("error|connect_error|exception", event.label()));
    let first = arguments.find(|argument| argument.source() != "null").unwrap_or(Json::new(""));
    Some((if is_error { "error" } else { "" }, first))
}

/// One line of SSE (WHATWG HTML, section 9.2.6).
pub struct SseLine<'a> {
    /// Empty for a comment or a blank line.
    pub field: &'a str,
    pub value: &'a str,
    /// All of it, with its line end.
    #[allow(dead_code, reason = "only the server reads it")]
    pub source: &'a str,
}

impl SseLine<'_> {
    pub fn is_data(&self) -> bool {
        self.field.eq_ignore_ascii_case("data") || self.field == "error"
    }
}

pub fn sse_lines(event: &str) -> impl Iterator<Item = SseLine<'_>> {
    let text = Text(event.as_bytes());
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = Some(next).filter(|&start| start < event.len())?;
        let end = text.skip_to(start, b'\r', b'\n');
        next = text.next_line(end).unwrap_or(end);
        let colon = text.until(end).skip_to(start, b':', b':');
        let value = (colon + 1 + usize::from(text.at(colon + 1) == b' ')).min(end);
        let field = trim(part(event, start, colon));
        Some(SseLine { field, value: part(event, value, end), source: part(event, start, next) })
    })
}

fn server_sent_event(event: &str) -> Packet<'_> {
    let mut packet = Packet { framing: Framing::Sse, name: "", payload: "".into(), has_id: false };
    let mut has_data = false;
    for line in sse_lines(event) {
        if line.field.eq_ignore_ascii_case("event") {
            packet.name = trim(line.value);
        } else if line.is_data() && std::mem::replace(&mut has_data, true) {
            packet.payload.to_mut().extend(["\n", line.value]);
        } else if line.is_data() {
            packet.payload = line.value.into();
        }
        packet.has_id |= line.field == "id" && !line.value.is_empty();
        if line.field == "error" {
            packet.name = "error";
        }
    }
    // This is the name of an event that has none.
    if packet.name == "message" {
        packet.name = "";
    }
    packet
}

#[cfg(test)]
mod tests {
    use super::*;

    fn packets(frame: &str) -> Vec<String> {
        let mut found = Vec::new();
        for_each(frame, &mut |it| found.push([it.name, " ", &it.payload].concat()));
        found.retain(|packet| packet != " ");
        found
    }

    #[test]
    fn reads_events_with_any_line_end() {
        let stream = ": ping\n\nevent: end\r\rid: 1\r\ndata: a\r\ndata:b\r\n\r\nevent: Error\ndata: c\n\nerror: {}";
        assert_eq!(packets(stream), ["end ", " a\nb", "Error c", "error {}"]);
    }

    #[test]
    fn reads_socket_io() {
        assert_eq!(packets(r#"42/chat,7["error",null,"a"]"#), [r#"error "a""#]);
        assert_eq!(packets(r#"451-["exception",{}]"#), ["error {}"]);
        assert_eq!(packets(r#"461-3["error"]"#), [r#" "error""#]);
        assert!(packets("451 Unavailable [legal]").is_empty());
    }
}
