//! What part an event plays in a model's stream. Only structure decides: an event's words never do.

use super::packets;
use crate::base::json::Json;
use crate::base::text::trim;
use crate::base::words::{Words, words};
use crate::decode::{ErrorScope, frame};

/// In rising order of weight: where an event holds several values, the weightiest decides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(target_arch = "wasm32", derive(serde::Serialize), serde(rename_all = "camelCase"))]
pub enum Part {
    /// Carries none of the answer, so it can be held back, and the request still be retried.
    #[default]
    Preamble,
    Output,
    /// The answer is complete.
    End,
    /// The server says that its own upstream closed early.
    Cut,
    /// The server has stopped the answer on purpose.
    Abort,
    Failure,
}

/// One of the answers that a request asked for. A stream of them is complete once each has finished.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(target_arch = "wasm32", derive(serde::Serialize), serde(rename_all = "camelCase"))]
pub struct Choice {
    /// A byte, which bounds what the reader of a stream has to remember.
    pub index: u8,
    pub has_finished: bool,
}

#[derive(Default)]
#[cfg_attr(target_arch = "wasm32", derive(serde::Serialize))]
pub struct Reading {
    pub part: Part,
    pub choices: Vec<Choice>,
    /// Of a failure: the value that is the error, out of its framing and envelopes. Not sanitized.
    pub error: String,
}

enum Sign {
    /// The event's name on the wire, or its `type`, `event` or `event_type`.
    Named(Words),
    /// How one of those names begins.
    Prefixed(&'static str),
    /// The value at this path.
    Field(&'static [&'static str], Words),
    Has(&'static str),
    /// The decoder finds an error in it, other than a tool's.
    Fatal,
    /// It has places for a piece of the answer, and nothing in them.
    Empty,
}

struct Row {
    part: Part,
    /// All must hold.
    signs: &'static [Sign],
    #[cfg(test)]
    id: &'static str,
    #[cfg(test)]
    example: &'static str,
}

macro_rules! rows {
    ($($id:literal: $part:ident if $($sign:expr),+ => $example:literal;)*) => {
        &[$(Row { part: Part::$part, signs: &[$($sign),+], #[cfg(test)] id: $id, #[cfg(test)] example: $example },)*]
    };
}

use Sign::{Empty, Fatal, Field, Has, Named, Prefixed};

/// The first row that holds decides. An event that none knows is output.
const ROWS: &[Row] = rows! {
    // A step has failed, and the run goes on.
    "openai-failed-step": Output if Named(words!(
        "response.mcp_call.failed response.mcp_list_tools.failed mcp_list_tools.failed response.steer.failed
        conversation.item.input_audio_transcription.failed thread.run.step.failed response.output_item.done"
    )) => r#"{"type":"response.mcp_call.failed","item_id":"mcp_1"}"#;
    "ai-sdk-failed-tool": Output if Named(words!("tool-error tool-input-error tool-output-error"))
        => r#"{"type":"tool-input-error","errorText":"no such tool"}"#;
    "ag-ui-failed-subagent": Output if Named(words!("SUBAGENT_ERROR"))
        => r#"{"type":"SUBAGENT_ERROR","message":"rate limit"}"#;
    "langchain-failed-tool": Output if Named(words!("on_tool_error"))
        => r#"{"event":"on_tool_error","error":"boom"}"#;

    // An app's own state and history can hold anything, an earlier turn's error too.
    "ag-ui-data": Output if Named(words!(
        "RAW CUSTOM STATE_SNAPSHOT STATE_DELTA MESSAGES_SNAPSHOT ACTIVITY_SNAPSHOT ACTIVITY_DELTA"
    )) => r#"{"type":"STATE_DELTA","delta":[{"op":"add","path":"/job","status":"failed"}]}"#;
    "langgraph-data": Output if Named(words!("values updates checkpoints tasks debug"))
        => r#"{"event":"values","data":{"error":"none found"}}"#;
    "ai-sdk-data": Output if Prefixed("data-") => r#"{"type":"data-error","data":"a card to draw"}"#;

    "failed-run": Failure if Named(words!("error RUN_ERROR response.failed thread.run.failed thread.run.expired"))
        => r#"{"type":"RUN_ERROR","message":"the tool is unwell"}"#;
    "ai-sdk-abort": Abort if Named(words!("abort")) => r#"{"type":"abort"}"#;
    "ai-sdk-cut": Cut if Named(words!("finish")), Field(&["finishReason"], words!("interrupted"))
        => r#"{"type":"finish","finishReason":"interrupted"}"#;
    "gemini-failed-interaction": Failure if Field(&["interaction", "status"], words!("failed"))
        => r#"{"event_type":"interaction.completed","interaction":{"status":"failed"}}"#;
    "langgraph-failed-run": Failure if Named(words!("end")), Field(&["data", "status"], words!("error timeout"))
        => r#"{"event":"end","data":{"run_id":"r","status":"timeout"}}"#;
    "decoded-error": Failure if Fatal => r#"{"candidates":[{"finishReason":"SAFETY"}]}"#;

    "anthropic-end": End if Named(words!("message_stop")) => r#"{"type":"message_stop"}"#;
    "openai-end": End if Named(words!(
        "response.completed response.incomplete response.done thread.run.completed thread.run.incomplete
        thread.run.requires_action thread.run.cancelled"
    )) => r#"{"type":"response.done","response":{"status":"cancelled"}}"#;
    "gemini-end": End if Named(words!("interaction.completed")) => r#"{"event_type":"interaction.completed"}"#;
    "ai-sdk-end": End if Named(words!("finish")) => r#"{"type":"finish","finishReason":"length"}"#;
    "ag-ui-end": End if Named(words!("RUN_FINISHED")) => r#"{"type":"RUN_FINISHED"}"#;
    "plain-end": End if Named(words!("done end")) => r#"{"event":"end"}"#;
    "ollama-end": End if Field(&["done"], words!("true")) => r#"{"response":"","done":true}"#;
    "bedrock-end": End if Has("messageStop") => r#"{"messageStop":{"stopReason":"end_turn"}}"#;

    "anthropic-start": Preamble if Named(words!("ping message_start content_block_start")) => r#"{"type":"ping"}"#;
    "openai-start": Preamble if Named(words!(
        "response.created response.queued response.in_progress response.output_item.added response.content_part.added
        response.reasoning_summary_part.added thread.created thread.run.created thread.run.queued thread.run.in_progress
        thread.run.step.created thread.run.step.in_progress thread.message.created thread.message.in_progress"
    )) => r#"{"type":"response.queued"}"#;
    "openai-realtime-start": Preamble if Named(words!(
        "session.created session.updated conversation.created rate_limits.updated"
    )) => r#"{"type":"session.created","session":{}}"#;
    "keep-alive": Preamble if Named(words!("keepalive heartbeat")) => r#"{"type":"keepalive","sequence_number":2}"#;
    "gemini-start": Preamble if Named(words!("interaction.created interaction.status_update step.start"))
        => r#"{"event_type":"interaction.status_update","status":"queued"}"#;
    "ai-sdk-start": Preamble if Named(words!("start start-step text-start reasoning-start message-metadata"))
        => r#"{"type":"text-start","id":"1"}"#;
    "ag-ui-start": Preamble if Named(words!(
        "RUN_STARTED STEP_STARTED TEXT_MESSAGE_START REASONING_START REASONING_MESSAGE_START"
    )) => r#"{"type":"TEXT_MESSAGE_START","role":"assistant"}"#;
    "langgraph-start": Preamble if Named(words!("metadata")) => r#"{"event":"metadata","data":{"run_id":"r"}}"#;
    "bedrock-start": Preamble if Has("messageStart") => r#"{"messageStart":{"role":"assistant"}}"#;
    "empty-piece": Preamble if Empty => r#"{"choices":[{"delta":{"role":"assistant","content":""}}]}"#;
};

/// Where the protocols put a piece of the answer.
const PIECE_KEYS: Words = words!("choices candidates delta text content message response thinking");

/// What stands beside a piece, and is none of it.
const FRAMING_KEYS: Words =
    words!("index role type finish_reason native_finish_reason content_filter_results safetyRatings");

/// Deep enough for Gemini's `candidates[].content.parts[].text`.
const MAX_PIECE_DEPTH: usize = 5;

struct Event<'a> {
    names: [&'a str; 4],
    value: Json<'a>,
}

impl<'a> Event<'a> {
    fn new(name: &'a str, value: Json<'a>) -> Self {
        let label = |key| value.get(key).filter(|it| it.is_string()).map_or("", Json::label);
        Self { names: [name, label("type"), label("event"), label("event_type")], value }
    }

    fn shows(&self, sign: &Sign) -> bool {
        match sign {
            Named(names) => self.names.iter().any(|name| !name.is_empty() && names.contains(name)),
            Prefixed(start) => self.names.iter().any(|name| name.starts_with(start)),
            Field(path, values) => path
                .iter()
                .try_fold(self.value, |value, key| value.get(key))
                .is_some_and(|it| values.contains(it.label())),
            Has(key) => self.value.get(key).is_some(),
            Fatal => frame::inspect(self.value).error.is_some_and(|(_, scope)| scope != ErrorScope::Tool),
            Empty => {
                let mut pieces = self.value.entries().filter(|(key, _)| PIECE_KEYS.contains(key.label())).peekable();
                pieces.peek().is_some() && pieces.all(|(_, piece)| is_blank(piece, MAX_PIECE_DEPTH))
            }
        }
    }

    fn row(&self) -> Option<&'static Row> {
        ROWS.iter().find(|row| row.signs.iter().all(|sign| self.shows(sign)))
    }
}

fn is_blank(value: Json, depth: usize) -> bool {
    if !value.is_container() {
        return matches!(value.source(), "null" | "\"\"");
    }
    depth > 0 && value.entries().all(|(key, item)| FRAMING_KEYS.contains(key.label()) || is_blank(item, depth - 1))
}

/// SDKs swallow `[DONE]`, and Gemini sends none, so these streams end with their finish reasons.
fn choices(value: Json) -> impl Iterator<Item = Choice> {
    let list = value.get("choices").or_else(|| value.get("candidates")).unwrap_or_default();
    list.entries().map(|(_, choice)| {
        let reason = choice.get("finish_reason").or_else(|| choice.get("finishReason"));
        Choice {
            index: choice.get_number("index").unwrap_or_default() as u8,
            has_finished: reason.is_some_and(|it| it.is_string() && !it.label().is_empty()),
        }
    })
}

/// The AI SDK's older data stream names a line's part by a letter. These are their names in its newer one.
fn data_stream_part(line: &str) -> Option<(&'static str, &str)> {
    match line.split_at_checked(2)? {
        ("d:", value) => Some(("finish", value)),
        ("f:", value) => Some(("start-step", value)),
        ("0:", "\"\"") => Some(("text-start", "{}")),
        _ => None,
    }
}

/// `event` is a server-sent event, a line, or a JSON value.
pub fn read(event: &str) -> Reading {
    let mut reading = Reading::default();
    let mut add = |name: &str, payload: &str| {
        let value = Json::new(payload);
        let part = match Event::new(name, value).row() {
            Some(row) => row.part,
            None if value.source() == "[DONE]" => Part::End,
            None if value.source().is_empty() && name.is_empty() => Part::Preamble,
            None => Part::Output,
        };
        if part == Part::Failure && reading.part != Part::Failure {
            let error = frame::inspect(value).error.map_or(value, |(error, _)| error);
            reading.error = error.string().unwrap_or(error.source().into()).into_owned();
        }
        reading.part = reading.part.max(part);
        reading.choices.extend(choices(value));
    };
    let event = trim(event);
    if let Some((name, payload)) = data_stream_part(event) {
        add(name, payload);
    } else {
        let is_framed = packets::for_each(event, &mut |packet| {
            add(if packet.is_error { "error" } else { packet.name }, &packet.payload);
        });
        if !is_framed && !event.is_empty() {
            reading.part = Part::Output;
        }
    }
    reading
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_decides_its_example_in_each_framing() {
        for Row { id, part, example, .. } in ROWS {
            assert_eq!(Event::new("", Json::new(example)).row().map(|row| row.id), Some(*id));
            for event in [format!("{example}\n"), format!("id: 1\r\ndata: {example}\r\n\r\n")] {
                assert_eq!(read(&event).part, *part, "{event}");
            }
        }
    }

    #[test]
    fn the_framing_can_name_the_part() {
        for (event, part) in [
            ("data: [DONE]\r\r", Part::End),
            ("event: end\n\n", Part::End),
            ("event: ping\ndata: {}\n\n", Part::Preamble),
            (": keep-alive\n\n", Part::Preamble),
            ("\n", Part::Preamble),
            ("data:\n\n", Part::Preamble),
            ("event: error\ndata: the tool is unwell\n\n", Part::Failure),
            ("f:{\"messageId\":\"m\"}\n", Part::Preamble),
            ("0:\"\"\n", Part::Preamble),
            ("0:\"Error: none\"\n", Part::Output),
            ("e:{\"finishReason\":\"tool-calls\"}\n", Part::Output),
            ("3:\"An error occurred.\"\n", Part::Failure),
            ("d:{\"finishReason\":\"stop\"}\n", Part::End),
            ("d:{\"finishReason\":\"content-filter\"}\n", Part::Failure),
        ] {
            assert_eq!(read(event).part, part, "{event}");
        }
    }

    #[test]
    fn words_and_data_are_output() {
        for event in [
            r#"{"response":"[DONE]","done":false}"#,
            r#"{"choices":[{"delta":{"content":"message_stop"},"finish_reason":null}]}"#,
            r#"{"choices":[{"delta":{"content":null,"tool_calls":[{"index":0,"function":{"name":"f"}}]}}]}"#,
            r#"{"choices":[{"delta":{"content":"","reasoning_content":"Hm"}}]}"#,
            r#"{"response":"","thinking":"Hm","done":false}"#,
            r#"{"type":"text-delta","delta":" "}"#,
            r#"{"type":"finish-step"}"#,
            r#"{"type":"tool_result","is_error":true,"content":"overloaded"}"#,
            r#"{"event":"job","data":{"status":"timeout"}}"#,
            "data: done\n\n",
            "data: Error: a word\n\n",
        ] {
            assert_eq!(read(event).part, Part::Output, "{event}");
        }
    }

    #[test]
    fn each_choice_finishes_by_itself() {
        let choices =
            read(r#"{"choices":[{"index":1,"finish_reason":"stop"},{"index":2,"finish_reason":""}]}"#).choices;
        assert_eq!(choices, [Choice { index: 1, has_finished: true }, Choice { index: 2, has_finished: false }]);
        assert_eq!(
            read(r#"{"candidates":[{"finishReason":"STOP"}]}"#).choices,
            [Choice { index: 0, has_finished: true }]
        );
    }
}
