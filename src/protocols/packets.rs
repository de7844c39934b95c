//! Takes the wire's framing off a frame: SSE, NDJSON, Socket.IO, and the AI SDK's data stream.

use crate::base::json::Json;
use crate::base::text::{DIGIT, GRAPHIC, SPACE, Set, Text, part, trim};
use std::borrow::Cow;
use std::ops::Range;

/// One message of a frame.
#[derive(Default)]
pub struct Packet<'a> {
    /// The name of a server-sent event, or empty.
    pub name: &'a str,
    /// JSON, or plain text.
    pub payload: Cow<'a, str>,
    /// The framing itself says that this is an error.
    pub is_error: bool,
    /// The framing is a model stream's.
    pub is_streamed: bool,
}

/// Calls `visit` with each packet, in order. Returns false if the frame has no framing and is no JSON.
pub fn for_each(frame: &str, visit: &mut dyn FnMut(Packet)) -> bool {
    let frame = trim(frame);
    let text = Text(frame.as_bytes());
    let mut plain = |payload: &str, is_error: bool, is_streamed: bool| {
        visit(Packet { name: "", payload: payload.into(), is_error, is_streamed })
    };
    match text.at(0) {
        // Finding the end of a value would read it twice, and most frames hold one.
        b'{' | b'[' if text.skip_to(0, b'\n', b'\n') == text.len() => plain(frame, false, false),
        b'{' | b'[' => {
            let mut at = 0;
            while matches!(text.at(at), b'{' | b'[') {
                let (value, end) = Json::at(frame, at);
                plain(value.source(), false, at > 0);
                at = text.skip(end, &SPACE);
            }
        }
        b'3' if text.has(0, "3:\"") => plain(part(frame, 2, frame.len()), true, true),
        b'4' => match socket_io(frame) {
            Some((payload, is_error)) => plain(payload.source(), is_error, false),
            None => return false,
        },
        _ if is_sse(text) => server_sent_events(frame, visit),
        _ => return false,
    }
    true
}

/// The first argument of a Socket.IO packet, and whether the packet is an error.
fn socket_io(frame: &str) -> Option<(Json<'_>, bool)> {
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
        return (text.at(1) == b'4' && (payload.is_object() || payload.is_string())).then_some((payload, true));
    }
    let mut arguments = payload.entries().map(|(_, argument)| argument);
    let event = if matches!(text.at(1), b'2' | b'5') { arguments.next() } else { None };
    let is_error = event.is_some_and(|event| is_error_event(event.label()));
    Some((arguments.find(|it| it.source() != "null").unwrap_or_default(), is_error))
}

pub fn is_error_event(name: &str) -> bool {
    ["error", "connect_error", "exception"].iter().any(|it| it.eq_ignore_ascii_case(name))
}

/// Whether a trimmed frame begins as server-sent events do.
pub fn is_sse(frame: Text) -> bool {
    frame.has_any(0, "data:|event:|id:|retry:|:") || frame.0.starts_with(b"error: {")
}

/// What a line of SSE holds: WHATWG HTML, section 9.2.6.
#[derive(Clone, Copy, PartialEq)]
pub enum SseField {
    Data,
    /// llama.cpp's server sends an error's data under this name.
    Error,
    Event,
    /// `id` or `retry`
    Resumption,
    /// Ends an event.
    Blank,
    /// A comment or an unknown field.
    Other,
}

pub struct SseLine {
    pub field: SseField,
    pub value: Range<usize>,
    /// Where the next line begins, or the text ends.
    pub next: usize,
}

impl SseLine {
    pub fn at(text: Text, start: usize) -> Self {
        const NAMES: [(&str, SseField); 5] = [
            ("data:", SseField::Data),
            ("event:", SseField::Event),
            ("id:", SseField::Resumption),
            ("retry:", SseField::Resumption),
            ("error:", SseField::Error),
        ];
        let end = text.skip_to(start, b'\r', b'\n');
        let (field, value) = match NAMES.iter().find(|(name, _)| text.has(start, name)) {
            Some((name, field)) => (*field, start + name.len() + usize::from(text.at(start + name.len()) == b' ')),
            None if start == end => (SseField::Blank, start),
            None => (SseField::Other, start),
        };
        Self { field, value: value..end, next: text.next_line(end).unwrap_or(end) }
    }
}

/// Visits each event that has a name or data. One that lacks its blank line still counts.
fn server_sent_events(frame: &str, visit: &mut dyn FnMut(Packet)) {
    let mut event: Option<Packet> = None;
    let mut has_data = false;
    let mut at = 0;
    while at < frame.len() {
        let line = SseLine::at(Text(frame.as_bytes()), at);
        let value = part(frame, line.value.start, line.value.end);
        at = line.next;
        if matches!(line.field, SseField::Data | SseField::Error | SseField::Event) {
            let event = event.get_or_insert_with(|| Packet { is_streamed: true, ..Packet::default() });
            if line.field == SseField::Event {
                event.name = trim(value);
            } else if std::mem::replace(&mut has_data, true) {
                event.payload.to_mut().extend(["\n", value]);
            } else {
                event.payload = value.into();
            }
            event.is_error |= line.field == SseField::Error || is_error_event(event.name);
        }
        if (line.field == SseField::Blank || at == frame.len())
            && let Some(event) = event.take()
        {
            has_data = false;
            visit(event);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn packets(frame: &str) -> Vec<String> {
        let mut found = Vec::new();
        for_each(frame, &mut |it| found.push(format!("{} {} {}", it.name, it.payload, it.is_error)));
        found
    }

    #[test]
    fn reads_events_with_any_line_end() {
        let stream = ": ping\n\nevent: end\r\rid: 1\r\ndata: a\r\ndata:b\r\n\r\nevent: Error\ndata: c\n\nerror: {}";
        assert_eq!(packets(stream), ["end  false", " a\nb false", "Error c true", " {} true"]);
    }

    #[test]
    fn reads_socket_io() {
        assert_eq!(packets(r#"42/chat,7["error",null,"a"]"#), [r#" "a" true"#]);
        assert_eq!(packets(r#"451-["error",{}]"#), [" {} true"]);
        assert_eq!(packets(r#"461-3["error"]"#), [r#" "error" false"#]);
        assert!(packets("451 Unavailable [legal]").is_empty());
    }
}
