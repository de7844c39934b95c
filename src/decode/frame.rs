//! Whether a frame is an error, and what it says of the run. Only structure decides: words in a message never do.

use super::{Clue, ErrorScope, Evidence, MAX_FRAME_BYTES, Place, as_status};
use crate::base::json::Json;
use crate::base::model::RunState;
use crate::base::text::{LINE, Text, trim};
use crate::base::words::{Word, WordMap, Words, word_map, words};
use crate::protocols::{nested, packets};
use std::cell::OnceCell;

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
    /// A thrown error that was serialized has its class here.
    Class,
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
    /// Holds an application's own state, in which a framework may have nested a failure.
    Payload,
}

const MARKERS: WordMap<Marker> = word_map! {
    Marker::Label => "type kind event action object observation status",
    Marker::Envelope => "choices candidates delta payload response extras prompt_feedback status_details incomplete_details
        message_stop header base_resp",
    Marker::Class => "name",
    Marker::Finish => "finish_reason stop_reason reason",
    Marker::Error => "error errors error_code error_msg error_message error_text block_reason",
    Marker::ToolFailed => "is_error",
    Marker::Success => "success ok",
    Marker::State => "agent_state execution_status state value",
    Marker::Number => "status_code code",
    Marker::Detail => "detail",
    Marker::Result => "result",
    Marker::Payload => "data",
};

/// Finish reasons that mean the answer was withheld or lost.
const BAD_FINISHES: Words = words!(
    "content_filter content_filtered error refusal safety recitation blocklist prohibited_content spii sensitive
    image_safety image_recitation image_prohibited_content image_other no_image guardrail_intervened
    malformed_function_call malformed_model_output malformed_tool_use schema_enforcement_failed unexpected_tool_call
    too_many_tool_calls missing_thought_signature model_context_window_exceeded network_error insufficient_system_resource"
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

/// `TypeError` and `ThrottlingException`, but not a tool that is called `logError`.
fn is_error_class(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_uppercase()) && (name.ends_with("Error") || is_exception_key(name))
}

/// Whether this names a kind of frame rather than a kind of error.
pub(super) fn is_envelope_label(label: &str) -> bool {
    label.ends_with("Event")
        || words!("error run_error response.failed response.done response.incomplete tool-output-error next text tool")
            .contains(label)
}

/// Gemini's `OTHER` is a failure, and the AI SDK's `other` is not.
pub fn is_bad_finish(reason: &str) -> bool {
    BAD_FINISHES.contains(reason) || matches!(reason, "OTHER" | "LANGUAGE")
}

/// The failure of a tool that the provider or the framework runs, or of a sub-agent.
fn is_tool_label(label: &str) -> bool {
    Text(label.as_bytes()).has_any(0, "tool|mcp_call|mcp_list_tools|response.mcp_|subagent_|on_tool_")
}

/// Whether a text could make a frame matter as the value of a label, a finish reason, a state or a code.
#[allow(dead_code, reason = "only the npm package's engine uses it")]
pub fn is_telling_label(label: &str) -> bool {
    let is_code = label.len() <= 5 && Text(label.as_bytes()).after_digits(0).is_some() || label.starts_with('-');
    is_code
        || is_error_label(label)
        || is_error_class(label)
        || is_bad_finish(label)
        || nested::is_telling_label(label)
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
    pub error: Option<(Json<'a>, ErrorScope)>,
    pub state: Option<RunState>,
}

pub fn inspect(value: Json) -> Finding {
    let mut finding = Finding::default();
    finding.visit(value, 0);
    finding
}

/// What some markers need to know of the fields beside them. It is gathered once, however often a marker repeats.
#[derive(Default)]
struct Siblings<'a> {
    count: usize,
    kind: &'a str,
    key: &'a str,
    has_message: bool,
    has_error_object: bool,
    has_status_message: bool,
    has_failed_content: bool,
    is_observation: bool,
    is_interrupt: bool,
    is_close: bool,
}

impl<'a> Siblings<'a> {
    fn of(object: Json<'a>) -> Self {
        let mut siblings = Self::default();
        let mut has_code = false;
        for (key, field) in object.entries() {
            siblings.count += 1;
            match key.label() {
                "type" => siblings.kind = field.label(),
                "key" => siblings.key = field.label(),
                "code" => has_code = true,
                "message" | "msg" | "title" | "detail" => siblings.has_message = true,
                "error" => siblings.has_error_object = field.is_object(),
                "status_msg" => siblings.has_status_message = true,
                "content" => siblings.has_failed_content = nested::is_failed_content(field),
                "observation" => siblings.is_observation = true,
                "outcome" => siblings.is_interrupt = field.get("type").unwrap_or(field).label() == "interrupt",
                _ => {}
            }
        }
        Self { is_close: has_code && is_close(object), ..siblings }
    }

    /// `state` and `value` are common names, so the frame must say that they are about the run.
    fn is_state_field(&self, key: &str) -> bool {
        match key {
            "state" => words!("state run_state agent_state").contains(self.kind),
            "value" => words!("execution_status agent_status").contains(self.key),
            _ => true,
        }
    }

    /// A close that was not a normal one, MiniMax's code, or a status or a negative code beside a message.
    fn is_error_number(&self, key: &str, number: &str, depth: usize) -> bool {
        match key {
            "status_code" if self.has_status_message => number != "0",
            _ if depth > 0 => false,
            "code" if self.is_close => !matches!(number, "1000" | "1005"),
            _ => self.has_message && (as_status(number).is_some() || key == "code" && number.starts_with('-')),
        }
    }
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
        let gathered = OnceCell::new();
        let siblings = || gathered.get_or_init(|| Siblings::of(value));
        let mut is_error = false;
        let (mut event, mut data, mut update) = ("", None, None);
        for (key, field) in value.entries() {
            let (key, label) = (key.label(), field.label());
            is_error |= match marker(key) {
                None => {
                    update = if depth == 0 && nested::is_update(field) { Some(field) } else { update };
                    false
                }
                Some(Marker::Error) => has_content(field) && (key != "error_msg" || !is_success(label)),
                Some(Marker::ToolFailed) => field.boolean() == Some(true),
                // OpenHands marks a command that exits non-zero so, which is routine.
                Some(Marker::Success) => field.boolean() == Some(false) && !siblings().is_observation,
                Some(Marker::Finish) => (depth > 0 || key != "reason") && field.is_string() && is_bad_finish(label),
                Some(Marker::Detail) => depth == 0 && has_content(field) && siblings().count == 1,
                Some(Marker::Class) => depth == 0 && is_error_class(label) && siblings().has_message,
                Some(Marker::Label) if field.is_string() => {
                    event = if key == "event" { label } else { event };
                    if let Some(state) = run_event(label) {
                        self.state = Some(if siblings().is_interrupt { RunState::AwaitingUserInput } else { state });
                    }
                    is_error_label(label) || label == nested::AG_UI_RESULT && siblings().has_failed_content
                }
                Some(Marker::Result | Marker::Label) if field.is_object() => self.visit_result(key, field),
                Some(Marker::Label | Marker::Number) => siblings().is_error_number(key, label, depth),
                Some(Marker::State) if field.is_string() && siblings().is_state_field(key) => {
                    self.state = state_named(label).or(self.state);
                    matches!(self.state, Some(RunState::Error | RunState::RateLimited))
                }
                Some(Marker::Envelope) if field.is_container() && depth < MAX_ENVELOPES => {
                    self.visit(field, depth + 1);
                    false
                }
                Some(Marker::Payload) if field.is_container() && depth == 0 => {
                    data = Some(field);
                    false
                }
                Some(_) => false,
            };
        }
        if had_error {
            return;
        }
        // Over SSE and from LangGraph's client, one node's update comes without its event's name.
        let update = update.filter(|_| siblings().count == 1).and_then(nested::in_update);
        self.error = self.error.or(update).or_else(|| nested::in_event(event, data?));
        if is_error {
            self.error = Some((value, self.error.map_or(ErrorScope::App, |(_, scope)| scope)));
        }
        if let Some((_, scope)) = &mut self.error {
            *scope = scope_of(value, siblings()).max(*scope);
        }
    }

    /// Whether a tool's result says that it failed. A failure that is nested deeper is noted instead.
    fn visit_result(&mut self, key: &str, result: Json<'a>) -> bool {
        let mut is_failed = false;
        let (mut is_raw_tool_error, mut may_be_task) = (false, false);
        for (name, field) in result.entries() {
            match name.label() {
                "isError" | "is_error" => is_failed |= field.boolean() == Some(true),
                "status" | "statusUpdate" | "task" => may_be_task = true,
                // AG-UI's `RAW` passes on LangChain's own event.
                "event" => is_raw_tool_error = key == "event" && field.label() == "on_tool_error",
                _ => {}
            }
        }
        let found = is_raw_tool_error.then(|| nested::in_event("on_tool_error", result.get("data")?)).flatten();
        let task = may_be_task.then(|| nested::failed_task(result)).flatten();
        self.error = self.error.or(found).or(task.map(|status| (status, ErrorScope::Conversation)));
        is_failed
    }
}

/// Baidu's APIs fill `error_msg` on success too.
fn is_success(message: &str) -> bool {
    message.eq_ignore_ascii_case("success")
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

fn scope_of(value: Json, siblings: &Siblings) -> ErrorScope {
    let scope_of_field = |(key, field): (Json, Json)| {
        let (key, label) = (key.label(), field.label());
        let is_flagged = |field: Json| field.get("isError").or(field.get("is_error")).is_some();
        match marker(key) {
            Some(Marker::ToolFailed) => ErrorScope::Tool,
            Some(Marker::Result | Marker::Label) if is_flagged(field) => ErrorScope::Tool,
            Some(Marker::Label) if key == "observation" && label == "error" || is_tool_label(label) => ErrorScope::Tool,
            _ if TOOL_KEYS.contains(key) && (key == "base64_image" || has_content(field)) => ErrorScope::Tool,
            Some(Marker::Label)
                if label == "RUN_ERROR" || label.ends_with("Event") || label.starts_with("response.") =>
            {
                ErrorScope::Conversation
            }
            // A model stream's error event, already parsed
            Some(Marker::Label) if label == "error" && siblings.has_error_object => ErrorScope::Conversation,
            Some(Marker::State) if siblings.is_state_field(key) => ErrorScope::Conversation,
            Some(Marker::Finish) if key != "reason" => ErrorScope::Conversation,
            _ if CONVERSATION_KEYS.contains(key) && field.get("status").is_none_or(|it| it.is_string()) => {
                ErrorScope::Conversation
            }
            _ => ErrorScope::App,
        }
    };
    value.entries().map(scope_of_field).max().unwrap_or_default()
}

/// What a frame holds.
#[derive(Default)]
pub struct Reading {
    /// Of its first error. It is boxed, so that an ordinary frame does not pay for moving it.
    pub evidence: Option<Box<Evidence>>,
    /// The last state that it announces.
    pub state: Option<RunState>,
}

pub fn read(frame: &str) -> Reading {
    if frame.len() > MAX_FRAME_BYTES {
        return Reading { evidence: Some(Evidence::too_large().into()), state: None };
    }
    let mut reading = Reading::default();
    let is_framed = packets::for_each(frame, &mut |packet| {
        let payload = Json::new(&packet.payload);
        let finding = inspect(payload);
        reading.state = finding.state.or(reading.state);
        if reading.evidence.is_some() || finding.error.is_none() && !packet.is_error {
            return;
        }
        let (error, scope) = finding.error.unwrap_or((payload, ErrorScope::App));
        let scope = if packet.is_streamed { scope.max(ErrorScope::Conversation) } else { scope };
        let mut evidence = Evidence::gather(scope, &|evidence| match error.source() {
            _ if error.is_container() || error.is_string() => evidence.read_sent(error),
            "null" => {}
            text => evidence.read_text(text, Place::at(0)),
        });
        evidence.is_relayed |= packet.is_error;
        if finding.state == Some(RunState::RateLimited) {
            evidence.add_clue(Clue::RateLimited);
        }
        reading.evidence = Some(evidence.into());
    });
    if !is_framed && is_failed_step(frame) {
        let evidence = Evidence::gather(ErrorScope::App, &|evidence| evidence.read_text(frame, Place::at(0)));
        reading.evidence = Some(evidence.into());
    }
    reading
}

/// OpenManus reports a step as plain text, and a failure by how that text begins.
pub fn is_failed_step(frame: &str) -> bool {
    let text = Text(trim(frame).as_bytes());
    let output = text.after(0, "observed output of cmd ").and_then(|at| text.next_line(text.skip(at, &LINE)));
    text.slice(output.unwrap_or(0), text.len()).starts_with(b"Error: ")
        || text.0.starts_with(b"Terminated: Reached max steps")
}
