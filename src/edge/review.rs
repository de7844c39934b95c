//! Finds the payloads of a frame, and what must change in them. The framing reaches the client as it was.

use super::edits::{self, Edit, Editor, Fill};
use super::rewrite::{self, Position};
use crate::base::json::Json;
use crate::base::text::{SPACE, Set, Text, part};
use crate::decode::frame::is_failed_step;
use crate::protocols::packets::{self, SseField, SseLine};
use std::ops::Range;
use std::str::from_utf8;

static BETWEEN_VALUES: Set = SPACE.with(",]");

/// What one frame needs. Its ranges are of the bytes that were reviewed.
#[derive(Default)]
pub struct Finding {
    pub frame: Range<usize>,
    /// The heart of its first error. A failed tool that is nested in other data has edits, but is no error.
    pub error: Option<Range<usize>>,
    pub edits: Vec<Edit>,
}

/// Where a frame comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// A line of plain text is the model's own.
    Stream,
    /// A plain text can report a failed step.
    Socket,
    /// The frame is an item of a JSON array.
    List,
}

/// Reviews `bytes[frame]`, and uses it as scratch space.
pub fn review(bytes: &mut [u8], frame: Range<usize>, source: Source) -> Option<Finding> {
    let bytes = &mut bytes[..frame.end];
    let mark = if Text(bytes).slice(frame.start, frame.end).starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let start = Text(bytes).skip(frame.start + mark, &SPACE);
    let mut finding = Finding { frame, ..Finding::default() };
    if packets::is_sse(Text(&bytes[start..])) {
        let mut at = start;
        while at < bytes.len() {
            at = finding.add_event(bytes, at);
        }
    } else {
        let text = if let Ok(text) = from_utf8(&bytes[start..]) { text } else { repair(&mut bytes[start..]) };
        finding.add_frame(text, start, source);
    }
    (finding.error.is_some() || !finding.edits.is_empty()).then_some(finding)
}

/// Clients read past a byte that is no UTF-8, so it must not hide an error.
fn repair(bytes: &mut [u8]) -> &str {
    bytes.iter_mut().filter(|byte| !byte.is_ascii()).for_each(|byte| *byte = b'?');
    from_utf8(bytes).unwrap_or_default()
}

/// One server-sent event.
struct Event {
    end: usize,
    is_error: bool,
    /// From the start of its first data to the end of its last.
    data: Option<Range<usize>>,
}

impl Event {
    /// Overwrites what stands between two lines of data with line breaks, so that the data can be read in place.
    fn unfold(bytes: &mut [u8], start: usize) -> Self {
        let mut event = Self { end: start, is_error: false, data: None };
        let mut is_named = false;
        while event.end < bytes.len() {
            let SseLine { field, value, next } = SseLine::at(Text(bytes), event.end);
            match field {
                // Some servers leave out the blank line.
                SseField::Event if is_named && event.data.is_some() => break,
                SseField::Error if event.data.is_some() => break,
                SseField::Event => {
                    is_named = true;
                    event.is_error |= from_utf8(bytes[value].trim_ascii()).is_ok_and(packets::is_error_event);
                }
                SseField::Data | SseField::Error => {
                    event.is_error |= field == SseField::Error;
                    let data = event.data.get_or_insert(value.start..value.start);
                    bytes[data.end..value.start].fill(b'\n');
                    data.end = value.end;
                }
                _ => {}
            }
            event.end = next;
            if matches!(field, SseField::Blank | SseField::Error) {
                break;
            }
        }
        event
    }
}

impl Finding {
    /// Returns the event's end.
    fn add_event(&mut self, bytes: &mut [u8], start: usize) -> usize {
        let Event { end, is_error, data } = Event::unfold(bytes, start);
        let data = data.unwrap_or(end..end);
        let earlier_edits = self.edits.len();
        self.drop_comments(bytes, start..data.start);
        let payload =
            if let Ok(text) = from_utf8(&bytes[data.clone()]) { text } else { repair(&mut bytes[data.clone()]) };
        let comment_edits = self.edits.len();
        let has_error = if is_error {
            self.add_declared(payload, data.start);
            true
        } else {
            self.add_values(payload, data.start, Position::default(), true)
        };
        if has_error {
            self.drop_comments(bytes, data.end..end);
        } else {
            self.edits.drain(earlier_edits..comment_edits);
        }
        end
    }

    /// An error's comments and unknown fields may say more of it.
    fn drop_comments(&mut self, bytes: &[u8], lines: Range<usize>) {
        let mut at = lines.start;
        while at < lines.end {
            let line = SseLine::at(Text(bytes).until(lines.end), at);
            if line.field == SseField::Other {
                edits::push(&mut self.edits, at..line.next, Fill::Text(""));
            }
            at = line.next;
        }
    }

    fn add_frame(&mut self, frame: &str, offset: usize, source: Source) {
        let position = Position { is_listed: source == Source::List, depth: 0 };
        if frame.starts_with(['{', '[', ',']) {
            self.add_values(frame, offset, position, false);
            return;
        }
        let is_framed = packets::for_each(frame, &mut |packet| {
            // A payload is a slice of its frame, or a constant where there is none.
            let start = packet.payload.as_ptr().addr().wrapping_sub(frame.as_ptr().addr()).min(frame.len());
            let rest = part(frame, start, frame.len()).trim_ascii_end();
            if !packet.is_error {
                self.add_values(rest, offset + start, position, false);
                return;
            }
            // The bracket closes Socket.IO's list of arguments.
            let is_listed = part(frame, 0, start).contains('[');
            self.add_declared(rest.strip_suffix(']').filter(|_| is_listed).unwrap_or(rest), offset + start);
        });
        if !is_framed && source == Source::Socket && is_failed_step(frame) {
            self.error = Some(offset..offset + frame.len());
            Editor::new(frame, offset, &mut self.edits).sanitize_all();
        }
    }

    /// For a payload that its framing calls an error.
    fn add_declared(&mut self, payload: &str, offset: usize) {
        self.error.get_or_insert(offset..offset + payload.len());
        let mut editor = Editor::new(payload, offset, &mut self.edits);
        let (value, end) = Json::at(payload, Text(payload.as_bytes()).skip(0, &SPACE));
        // `[Errno 2] No such file` is text.
        let is_json =
            value.source().starts_with(['{', '"']) || value.is_array() && end == payload.trim_ascii_end().len();
        if payload.is_empty() {
            return;
        } else if !is_json {
            return editor.set(0..payload.len(), Fill::PlainMessage);
        } else if value.is_string() {
            editor.replace(value, Fill::ReferencedMessage);
        } else {
            editor.on_one_line(value, |editor| rewrite::declared(editor, value));
        }
        // Further arguments or lines are further details.
        editor.set(end..payload.len(), Fill::Text(""));
    }

    /// Goes through JSON values up to the first thing that is none. Returns whether one of them is an error.
    fn add_values(&mut self, payload: &str, offset: usize, position: Position, is_sse: bool) -> bool {
        let text = Text(payload.as_bytes());
        let mut editor = Editor::new(payload, offset, &mut self.edits);
        let mut has_error = false;
        let mut at = text.skip(0, &BETWEEN_VALUES);
        while at < text.len() {
            let (value, end) = Json::at(payload, at);
            let mut error = None;
            if value.is_container() && is_sse {
                editor.on_one_line(value, |editor| error = rewrite::search(editor, value, position));
            } else if value.is_container() {
                error = rewrite::search(&mut editor, value, position);
            } else if text.at(end) != b',' || end == at {
                break;
            }
            if let Some(error) = error {
                let heart = editor.range_of(heart_of(error));
                self.error.get_or_insert(offset + heart.start..offset + heart.end);
                has_error = true;
            }
            at = text.skip(end, &BETWEEN_VALUES);
        }
        has_error
    }
}

/// An error may stand after megabytes of answer.
fn heart_of(error: Json) -> Json {
    let within = error.get("response").filter(|response| response.is_object()).unwrap_or(error);
    let mut fields = within.entries().filter(|(key, _)| rewrite::is_error_field(key.label())).map(|(_, field)| field);
    fields.find(|field| field.is_container() || field.is_string()).unwrap_or(error)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The frame with a letter for each fill, and what is scrubbed in upper case.
    fn edited(frame: &str) -> String {
        let edits = review(&mut frame.as_bytes().to_vec(), 0..frame.len(), Source::Socket).unwrap_or_default().edits;
        let (mut output, mut copied) = (String::new(), 0);
        for Edit { range, fill } in edits {
            output += &frame[copied..range.start];
            copied = range.end;
            output += &match fill {
                Fill::Text(text) => text.to_owned(),
                Fill::Message | Fill::ReferencedMessage | Fill::PlainMessage => "M".to_owned(),
                Fill::Reference => "R".to_owned(),
                Fill::Cause => String::new(),
                Fill::Code => frame[range].to_owned(),
                Fill::ScrubbedField | Fill::ScrubbedValue | Fill::Sanitized => frame[range].to_uppercase(),
            };
        }
        output + &frame[copied..]
    }

    fn assert_edits(cases: &[(&str, &str)]) {
        cases.iter().for_each(|(frame, expected)| assert_eq!(edited(frame), *expected));
    }

    #[test]
    fn keeps_the_framing() {
        assert_edits(&[
            (
                "event: Error\r\n: at host\r\ndata: a\r\ndata: b\r\nx\r\nid: 7\r\n\r",
                "event: Error\r\ndata: M\r\nid: 7\r\n\r",
            ),
            ("event: error\ndata: [Errno 2] x\n\n", "event: error\ndata: M\n\n"),
            ("data: {}\n: a\n\ndata:{\"error\":\ndata:\"x\"\ndata:}", "data: {}\n: a\n\ndata:{\"error\":M}"),
            ("data: {\"a\":1}\ndata: {\"error\":\"x\"}\n", "data: {\"a\":1}\ndata: {\"error\":M}\n"),
            ("event: a\ndata: 1\nevent: error\ndata: x\n", "event: a\ndata: 1\nevent: error\ndata: M\n"),
            ("error: {\"message\":\"x\"}\n\n", "error: {\"message\":M,\"reference\":R}\n\n"),
            (",{\"a\":1}{\"error\":\"x\"}]\n", ",{\"a\":1}{\"error\":M}]\n"),
            ("3:\"x\"\n", "3:M\n"),
            (r#"42/chat,7["error","x",{"stack":1}]"#, r#"42/chat,7["error",M]"#),
            (r#"42["job",7,{"error":"x"},"a"]"#, r#"42["job",7,{"error":M},"a"]"#),
            (r#"44{"message":"x"}"#, r#"44{"message":M,"reference":R}"#),
            (r#"42["error"]"#, r#"42["error"]"#),
            ("Error: x", "ERROR: X"),
        ]);
    }

    #[test]
    fn an_error_keeps_its_shape_and_codes_and_loses_its_words() {
        assert_edits(&[
            (
                r#"{"error":{"host":"x","message":"x","type":"server_error","param":null,"failed_generation":"x"}}"#,
                r#"{"error":{"message":M,"type":"server_error","param":null,"reference":R}}"#,
            ),
            (r#"{"type":"error","errorText":"x","host":"x"}"#, r#"{"type":"error","errorText":M,"HOST":"X"}"#),
            (r#"{"error":"x","error_code":401,"stack":"x"}"#, r#"{"error":M,"error_code":401}"#),
            (r#"{"error":"Bad Request","message":"x"}"#, r#"{"error":M,"message":M,"reference":R}"#),
            (
                r#"{"type":"error","error":{"host":"x"},"request_id":"x"}"#,
                r#"{"type":"error","error":{"message":M,"reference":R},"request_id":R}"#,
            ),
            (
                r#"{"errors":[{"message":"x","extensions":{"code":"FORBIDDEN","sql":"x"}},"x"]}"#,
                r#"{"errors":[{"message":M,"extensions":{"code":"FORBIDDEN"},"reference":R},M]}"#,
            ),
            (r#"{"error":"x","request":{"headers":{}}}"#, r#"{"error":M,"REQUEST":{"HEADERS":{}}}"#),
            (r#"{"type":"error","response":{"headers":{},"data":"x"}}"#, r#"{"type":"error","response":{"data":M}}"#),
            (r#"{"error":"a "quoted" word"}"#, r#"{"error":M}"#),
            (r#"{"error":"cut o"#, r#"{"error":M"#),
        ]);
    }

    #[test]
    fn what_stands_beside_an_error_stays() {
        for frame in [
            r#"{"data": {"post": {"title": "a", "message": "a", "error": "a"}}, "errors": [E]}"#,
            r#"[{"id": 1, "title": "a"}, {"id": 2, "title": "a", "status": "failed", "error": E}]"#,
            r#"{"messages": [{"content": "a"}], "text": "a", "metadata": {"a": 1}, "error": E}"#,
            r#"{"choices": [{"delta": {"content": "a"}, "finish_reason": "error"}], "error": E}"#,
            r#"{"type": "response.failed", "response": {"output": [{"text": "a"}], "metadata": {}, "error": E}}"#,
            r#"{"stop_reason": "refusal", "content": [{"text": "a"}]}"#,
            r#"{"response": {"error": null, "incomplete_details": {"a": "a"}}}"#,
        ] {
            assert_eq!(edited(&frame.replace('E', "\"x\"")), frame.replace('E', "M"));
        }
    }

    #[test]
    fn sanitizes_a_failed_tool_wherever_it_is_nested() {
        for frame in [
            r#"{"id":1,"result":{"content":[{"TYPE":"TEXT","TEXT":"X"},{"type":"image","data":"a"}],"isError":true}}"#,
            r#"{"a":{"messages":[{"content":"Error: a"},{"tool_call_id":"a","CONTENT":"X","is_error":true}]}}"#,
        ] {
            let original = frame.replace("TYPE", "type").replace("TEXT", "text").replace("CONTENT", "content");
            assert_eq!(edited(&original.replace('X', "x")), frame);
        }
        let succeeded = r#"{"a":{"type":"tool","status":"success","content":"Error: a line of the log"}}"#;
        assert_eq!(edited(succeeded), succeeded);
    }

    #[test]
    fn no_mixture_of_syntax_gives_edits_out_of_order() {
        let pieces: Vec<_> = r#"{ } [ ] , : " ' \ é "error": "errors":[ "message": "stack": "x" 1 "type":"error" "response": "isError":true"#
            .split(' ')
            .chain(["\n", "\r", " ", "data: ", "event: error\n", "error: {", "42[", "3:\""])
            .collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50_000 {
            let start = random.choice(["{", "data: {", "event: error\ndata: ", "42[\"error\",", ""]).unwrap();
            let frame = (0..random.usize(..14)).fold(start.to_owned(), |it, _| it + random.choice(&pieces).unwrap());
            let edits =
                review(&mut frame.clone().into_bytes(), 0..frame.len(), Source::Socket).unwrap_or_default().edits;
            let bounds = edits.iter().flat_map(|edit| [edit.range.start, edit.range.end]);
            assert!(bounds.chain([frame.len()]).is_sorted(), "{frame:?}");
        }
    }
}
