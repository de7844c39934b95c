//! Whether a frame is an error, and what it says of the run. Only structure decides: words in a message never do.

use super::{Evidence, MAX_FRAME_BYTES, Setting, as_status, packets};
use crate::json::Json;
use crate::model::RunState;
use crate::text::{LINE, Text, trim};
use crate::words::{Word, WordMap, Words, word_map, words};

/// Envelopes nest no deeper than this. It also bounds how often a frame's bytes are skipped over.
const MAX_ENVELOPES: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Marker {
    /// Anything in it makes the frame an error.
    Error,
    /// `true` makes it a failed tool result.
    ToolFailed,
    /// `false` makes it an error.
    Success,
    /// Its text may name an error or a state.
    Label,
    /// Why a model stopped.
    Finish,
    /// The run's state.
    State,
    /// An HTTP status or a close code.
    Number,
    /// FastAPI's error has no other field.
    Detail,
    /// Holds the real message.
    Envelope,
    /// Holds an application's own data, in which only `isError` is a marker.
    Result,
}

const MARKERS: WordMap<Marker> = word_map! {
    Marker::Label => "type kind event action object observation status",
    Marker::Envelope => "choices candidates delta payload response extras prompt_feedback status_details incomplete_details",
    Marker::Finish => "finish_reason stop_reason reason",
    Marker::Error => "error errors error_code error_message error_text block_reason",
    Marker::ToolFailed => "is_error",
    Marker::Success => "success ok",
    Marker::State => "agent_state execution_status state value",
    Marker::Number => "status_code code",
    Marker::Detail => "detail",
    Marker::Result => "result",
};

/// Finish reasons that mean the answer was withheld or lost.
const BAD_FINISHES: Words = words!(
    "content_filter content_filtered error refusal safety recitation blocklist prohibited_content spii image_safety
    malformed_function_call guardrail_intervened model_context_window_exceeded"
);

/// Fields that only frames of a conversation have.
const CONVERSATION_KEYS: Words =
    words!("status_update observation choices candidates prompt_feedback error_text response done");

/// Fields that only a tool's result has.
const TOOL_KEYS: Words = words!("tool_call_id tool_use_id tool_name base64_image");

/// The marker that a field of this name is, if any.
pub fn marker(key: &str) -> Option<Marker> {
    MARKERS.get(Word::of(key.as_bytes())).or_else(|| is_exception_key(key).then_some(Marker::Error))
}

/// Bedrock's streams send `{"throttlingException": {…}}`.
pub(super) fn is_exception_key(key: &str) -> bool {
    key.len() > 9 && key.ends_with("Exception")
}

/// `error`, `RUN_ERROR`, `tool-output-error`, `AgentErrorEvent`, `response.failed`
fn is_error_label(label: &str) -> bool {
    let text = Text(label.as_bytes());
    let ends_with = |ending: &str| text.has_before(label.len(), ending);
    matches!(text.before(label.len()) | 0x20, b'r' | b'd' | b't' | b'n')
        && (ends_with("error") || ends_with("errorevent") || ends_with("failed") || label == "exception")
        && !label.contains(' ')
        && !text.has_any(0, "no_|clear|dismiss")
}

/// Whether this names a kind of frame rather than a kind of error.
pub(super) fn is_envelope_label(label: &str) -> bool {
    label.ends_with("Event")
        || words!("error run_error response.failed response.done response.incomplete tool-output-error next text")
            .contains(label)
}

/// Whether a text could make a frame matter as the value of a label, a finish reason, a state or a code.
pub fn is_telling_label(label: &str) -> bool {
    let is_code = label.len() <= 4 && Text(label.as_bytes()).after_digits(0).is_some();
    is_code
        || is_error_label(label)
        || BAD_FINISHES.contains(label)
        || state_named(label).is_some()
        || run_event(label).is_some()
}

fn state_named(name: &str) -> Option<RunState> {
    match name {
        "waiting_for_confirmation" => Some(RunState::AwaitingUserConfirmation),
        "stuck" => Some(RunState::Error),
        _ => RunState::from_name(name),
    }
}

/// AG-UI's events.
fn run_event(label: &str) -> Option<RunState> {
    match label {
        "RUN_STARTED" => Some(RunState::Running),
        "RUN_FINISHED" => Some(RunState::Finished),
        _ => None,
    }
}

pub(super) fn is_close(value: Json) -> bool {
    let is_close_code = value.get_number("code").is_some_and(|code| (1000.0..5000.0).contains(&code));
    is_close_code && (value.get("reason").is_some() || value.get("type").is_some_and(|it| it.label() == "close"))
}

#[derive(Default)]
pub struct Finding<'a> {
    /// The value to gather evidence from.
    pub error: Option<(Json<'a>, Setting)>,
    pub state: Option<RunState>,
}

pub fn inspect(value: Json) -> Finding {
    let mut finding = Finding::default();
    finding.visit(value, 0);
    finding
}

impl<'a> Finding<'a> {
    fn visit(&mut self, value: Json<'a>, depth: usize) {
        if value.is_array() && depth < MAX_ENVELOPES {
            return value
                .entries()
                .filter(|(_, item)| item.is_object())
                .for_each(|(_, item)| self.visit(item, depth + 1));
        }
        let had_error = self.error.is_some();
        let mut is_error = false;
        for (key, field) in value.entries() {
            let label = field.label();
            is_error |= match marker(key.label()) {
                None => false,
                Some(Marker::Error) => has_content(field),
                Some(Marker::ToolFailed) => field.boolean() == Some(true),
                // OpenHands marks a command that exits non-zero so, which is routine.
                Some(Marker::Success) => field.boolean() == Some(false) && value.get("observation").is_none(),
                Some(Marker::Finish) => {
                    (depth > 0 || key.label() != "reason") && field.is_string() && BAD_FINISHES.contains(label)
                }
                Some(Marker::Detail) => value.entries().nth(1).is_none() && depth == 0 && has_content(field),
                Some(Marker::Label) if field.is_string() => {
                    if let Some(state) = run_event(label) {
                        let is_interrupt =
                            value.get("outcome").is_some_and(|it| it.get("type").unwrap_or(it).label() == "interrupt");
                        self.state = Some(if is_interrupt { RunState::AwaitingUserInput } else { state });
                    }
                    is_error_label(label)
                }
                Some(Marker::Result | Marker::Label) if field.is_object() => {
                    field.get("isError").or_else(|| field.get("is_error")).is_some_and(|it| it.boolean() == Some(true))
                }
                Some(Marker::Label | Marker::Number) => depth == 0 && is_error_number(value, key.label(), label),
                Some(Marker::State) if is_state_field(value, key.label()) => {
                    self.state = state_named(label).or(self.state);
                    matches!(self.state, Some(RunState::Error | RunState::RateLimited))
                }
                Some(Marker::Envelope) if field.is_container() && depth < MAX_ENVELOPES => {
                    self.visit(field, depth + 1);
                    false
                }
                Some(_) => false,
            };
        }
        if had_error {
            return;
        }
        if is_error {
            self.error = Some((value, self.error.map_or(Setting::App, |(_, setting)| setting)));
        }
        if let Some((_, setting)) = &mut self.error {
            *setting = setting_of(value).max(*setting);
        }
    }
}

fn has_content(field: Json) -> bool {
    match field {
        _ if field.is_string() => !matches!(field.label(), "" | "0" | "none" | "None" | "null" | "ok" | "OK"),
        _ if field.is_container() => {
            field.entries().any(|(_, item)| !matches!(item.source(), "null" | "\"\"" | "0" | "false"))
        }
        _ => field.boolean() == Some(true) || as_status(field.source()).is_some(),
    }
}

/// A close that was not a normal one, or a status beside a message, as in RFC 9457.
fn is_error_number(value: Json, key: &str, number: &str) -> bool {
    if key == "code" && is_close(value) {
        return !matches!(number, "1000" | "1005");
    }
    as_status(number).is_some() && ["message", "title", "detail"].iter().any(|name| value.get(name).is_some())
}

/// `state` and `value` are common names, so the frame must say that they are about the run.
fn is_state_field(frame: Json, key: &str) -> bool {
    let label = |name: &str| frame.get(name).map_or("", Json::label);
    match key {
        "state" => words!("state run_state agent_state").contains(label("type")),
        "value" => words!("execution_status agent_status").contains(label("key")),
        _ => true,
    }
}

fn setting_of(value: Json) -> Setting {
    let setting_of_field = |(key, field): (Json, Json)| {
        let (key, label) = (key.label(), field.label());
        let is_flagged = |field: Json| field.get("isError").or(field.get("is_error")).is_some();
        match marker(key) {
            Some(Marker::ToolFailed) => Setting::Tool,
            Some(Marker::Result | Marker::Label) if is_flagged(field) => Setting::Tool,
            Some(Marker::Label) if key == "observation" && label == "error" || label.starts_with("tool") => {
                Setting::Tool
            }
            _ if TOOL_KEYS.contains(key) && (key == "base64_image" || has_content(field)) => Setting::Tool,
            Some(Marker::Label)
                if label == "RUN_ERROR" || label.ends_with("Event") || label.starts_with("response.") =>
            {
                Setting::Conversation
            }
            // A model stream's error event, already parsed
            Some(Marker::Label) if label == "error" && value.get("error").is_some_and(Json::is_object) => {
                Setting::Conversation
            }
            Some(Marker::State) if is_state_field(value, key) => Setting::Conversation,
            Some(Marker::Finish) if key != "reason" => Setting::Conversation,
            _ if CONVERSATION_KEYS.contains(key) && field.get("status").is_none_or(|it| it.is_string()) => {
                Setting::Conversation
            }
            _ => Setting::App,
        }
    };
    value.entries().map(setting_of_field).max().unwrap_or_default()
}

/// What a frame holds.
#[derive(Default)]
pub struct Reading {
    /// Of its first error.
    pub evidence: Option<Evidence>,
    /// The last state that it announces.
    pub state: Option<RunState>,
}

/// Whether [`read`] would find an error, and the state that it would find.
pub fn glance(frame: &str) -> (bool, Option<RunState>) {
    let (mut is_error, mut state) = (false, None);
    let is_framed = packets::for_each(frame, &mut |packet| {
        let finding = inspect(Json::new(&packet.payload));
        is_error |= packet.is_error || finding.error.is_some();
        state = finding.state.or(state);
    });
    (is_error || !is_framed && is_failed_step(frame), state)
}

pub fn read(frame: &str) -> Reading {
    if frame.len() > MAX_FRAME_BYTES {
        return Reading { evidence: Some(Evidence::too_large()), state: None };
    }
    let mut reading = Reading::default();
    let is_framed = packets::for_each(frame, &mut |packet| {
        let payload = Json::new(&packet.payload);
        let finding = inspect(payload);
        reading.state = finding.state.or(reading.state);
        if reading.evidence.is_some() || finding.error.is_none() && !packet.is_error {
            return;
        }
        let (error, setting) = finding.error.unwrap_or((payload, Setting::App));
        let mut evidence = Evidence { setting, ..Evidence::default() };
        if packet.is_streamed {
            evidence.setting = setting.max(Setting::Conversation);
        }
        if finding.state == Some(RunState::RateLimited) {
            evidence.add_hint("rate_limited");
        }
        if error.is_container() || error.is_string() {
            evidence.read_value(error, 0);
        } else if error.source() != "null" {
            evidence.read_text(error.source(), 0, 1);
        }
        reading.evidence = Some(evidence);
    });
    if !is_framed && is_failed_step(frame) {
        let mut evidence = Evidence::default();
        evidence.read_text(frame, 0, 1);
        reading.evidence = Some(evidence);
    }
    reading
}

/// OpenManus reports a step as plain text, and a failure by how that text begins.
fn is_failed_step(frame: &str) -> bool {
    let text = Text(trim(frame).as_bytes());
    let output = text.after(0, "observed output of cmd ").and_then(|at| text.next_line(text.skip(at, &LINE)));
    text.slice(output.unwrap_or(0), text.len()).starts_with(b"Error: ")
        || text.0.starts_with(b"Terminated: Reached max steps")
}
