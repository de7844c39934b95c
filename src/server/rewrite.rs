//! Rewrites an error event of a known protocol. It keeps its shape and its codes, so that the client's SDK still knows
//! it, and loses upstream's own words.

use super::data::{self, Strength};
use super::incident::Incident;
use super::{Settings, problem, text};
use crate::base::json::Json;
use crate::base::text::{Text, boundary, part};
use crate::base::to_json::{ToJson, to_json, write_container};
use crate::base::words::{Word, WordMap, word_map};
use crate::protocols::Event;
use crate::protocols::pattern::is_one_of;
use crate::protocols::table::Protocol;
use crate::{Redaction, Rule};
use std::cell::OnceCell;

/// What is nested deeper in an error is dropped.
const MAX_DEPTH: usize = 8;

/// Fields of an error past this many are dropped, which bounds the work on it.
const MAX_FIELDS: usize = 256;

/// A longer message is not looked for again beside its error.
const MAX_REPEATED_BYTES: usize = 4 << 10;

/// A code that is shorter is part of too many words to be taken for a secret.
const MIN_SECRET_CODE_BYTES: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Holds the error: as an object, or as its message.
    Error,
    /// Says what happened, or holds more of the error.
    Message,
    /// Names the cause.
    Code,
    /// Names the cause inside an error, and the kind of event beside it.
    Label,
    /// Points into the request, or says how long to wait.
    Pointer,
    RequestId,
    /// Tells of the server.
    Diagnostic,
    /// What the user or the model wrote, which may arrive in one event with the error that ended it.
    Answer,
}

const ROLES: WordMap<Role> = word_map! {
    Role::Error => "error errors last_error",
    Role::Message => "message msg error_message error_msg error_text error_description detail details description reason
        title text content parts data payload body extensions json status_details",
    Role::Code => "code error_code error_type error_id msg_id status_code http_status domain",
    Role::Label => "type name kind id status state",
    Role::Pointer => "param path locations retry_after retry_after_ms retry_delay",
    Role::RequestId => "request_id reference",
    Role::Diagnostic => "stack stack_trace traceback trace inner_error original_error exception debug headers
        response_headers metadata cause raw raw_event",
    Role::Answer => "choices candidates delta input output response messages usage",
};

/// How much of an object belongs to its error.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Zone {
    /// An answer that has failed. Only the fields that are named for the error.
    Record,
    /// An event that calls itself an error. Unknown fields may be the protocol's, and are sanitized.
    Event,
    /// More of the error. Only known fields stay.
    Detail,
    /// The error object itself. Only known fields stay, and it always has a message and a reference.
    Error,
}

pub struct Rewriter<'a> {
    settings: &'a Settings,
    incident: &'a Incident,
    protocol: &'a Protocol,
    /// The whole payload.
    source: &'a str,
    fields: usize,
    /// Upstream's first message as it was written, and what took its place.
    replaced: Option<(&'a str, String)>,
    /// What the sanitizer hides in the start of the payload.
    hidden: OnceCell<Vec<Redaction>>,
}

impl<'a> Rewriter<'a> {
    pub fn new(settings: &'a Settings, incident: &'a Incident, protocol: &'a Protocol, source: &'a str) -> Self {
        Self { settings, incident, protocol, source, fields: 0, replaced: None, hidden: OnceCell::new() }
    }

    /// The payload with `subject`, which is a slice of it, rewritten.
    pub fn rewrite(mut self, subject: Json<'a>) -> String {
        // `[Errno 2] No such file` is text.
        let is_list = subject.is_array() && Json::at(subject.source(), 0).1 == subject.source().len();
        if subject.source().is_empty() {
            return String::new();
        } else if subject.source().starts_with('"') {
            return to_json(&self.message(subject, true));
        } else if !subject.is_object() && !is_list {
            return text::replace(&text::replace(&self.message(subject, true), "\r", " "), "\n", " ");
        }
        let has = |pattern: &str| Event::of(subject).find(pattern).is_some();
        let is_event = subject.source().len() < self.source.trim_ascii().len()
            || has("error|errors|last_error|type|kind|event|event_type|object|jsonrpc|observation|key?")
            || subject.entries().any(|(key, _)| key.label().ends_with("Exception"));
        let zone = match () {
            () if has("choices|output|delta|created_at? !type=error") => Zone::Record,
            () if is_event => Zone::Event,
            () => Zone::Error,
        };
        let mut rewritten = String::new();
        self.write(&mut rewritten, subject, zone, 0);
        // JSON that was cut off stays so, and the client still fails on it.
        if !subject.source().ends_with(['}', ']']) {
            rewritten.pop();
        }
        let start = subject.source().as_ptr().addr() - self.source.as_ptr().addr();
        let around =
            [part(self.source, 0, start), part(self.source, start + subject.source().len(), self.source.len())];
        // A2A repeats the message in the task's history.
        let [before, after] = around.map(|text| match &self.replaced {
            Some((message, replacement)) => text::replace(text, message, replacement),
            None => text.to_owned(),
        });
        [before, rewritten, after].concat()
    }

    fn write(&mut self, output: &mut String, container: Json<'a>, zone: Zone, depth: usize) {
        if depth > MAX_DEPTH {
            return;
        }
        let has_message = container.get("message").is_some_and(Json::is_string);
        write_container(output, container, &mut |output, key, value| {
            let name = if self.incident.is_masked && key.label().ends_with("Exception") {
                // Bedrock's clients know only its own names.
                "\"internalServerException\""
            } else {
                key.source()
            };
            if container.is_object() {
                output.extend([name, ":"]);
            }
            let start = output.len();
            self.fields += 1;
            if self.fields > MAX_FIELDS {
                return false;
            } else if container.is_object() {
                self.write_field(output, (key.label(), value), has_message, zone, depth);
            } else if value.get("message").is_some() && container.entries().nth(1).is_some() {
                self.write_listed_error(output, value, zone, depth + 1);
            } else if value.is_container() {
                self.write(output, value, zone, depth + 1);
            } else if zone == Zone::Error && value.is_string() {
                self.write_message(output, value, true);
            }
            output.len() > start
        });
        // Beside a status, a marker is believed only with a `reference`.
        let has_status = Event::of(container).find("code|error_code|status|status_code=###").is_some();
        let takes_reference = match zone {
            Zone::Error => container.is_object(),
            Zone::Event => has_status || has_message && self.protocol.allows_new_fields,
            Zone::Record | Zone::Detail => false,
        };
        if takes_reference {
            let message = (zone == Zone::Error && !has_message).then(|| to_json(&self.message(Json::default(), false)));
            let reference = container.get("reference").is_none().then(|| to_json(&self.incident.reference));
            output.pop();
            for (name, value) in
                [("message", message), ("reference", reference), ("cause", problem::cause(self.incident))]
            {
                if let Some(value) = value {
                    output.extend([if output.ends_with('{') { "\"" } else { ",\"" }, name, "\":", &value]);
                }
            }
            output.push('}');
        }
    }

    /// Each error of a list has its own meaning. They share one reference.
    fn write_listed_error(&mut self, output: &mut String, error: Json, zone: Zone, depth: usize) {
        let mut incident = self.settings.incident_of(error, self.settings.origin_of_events());
        incident.reference.clone_from(&self.incident.reference);
        let mut rewriter =
            Rewriter { fields: self.fields, ..Rewriter::new(self.settings, &incident, self.protocol, error.source()) };
        rewriter.write(output, error, zone, depth);
        self.fields = rewriter.fields;
    }

    /// Writes nothing to drop the field.
    fn write_field(
        &mut self,
        output: &mut String,
        field: (&str, Json<'a>),
        has_message: bool,
        zone: Zone,
        depth: usize,
    ) {
        let (name, value) = field;
        let role = if name.ends_with("Exception") { Some(Role::Error) } else { ROLES.get(Word::of(name.as_bytes())) };
        let is_one_word = !value.is_container() && !value.label().is_empty() && !value.label().contains(' ');
        let strength = match role {
            _ if is_one_of(self.protocol.keeps, name) || value.source() == "null" || value.boolean().is_some() => None,
            _ if zone == Zone::Record && role != Some(Role::Error) && name != "status_details" => None,
            // OpenHands puts a status id there.
            _ if name == "id" && zone == Zone::Event && !value.label().contains('$') => None,
            Some(Role::Diagnostic) => return,
            Some(Role::Error | Role::Message) if value.is_container() => {
                let inner = if role == Some(Role::Error) { Zone::Error } else { Zone::Detail };
                return self.write(output, value, inner, depth + 1);
            }
            // Google's `reason`, and the `error` beside a message, as in OAuth and LangGraph
            Some(Role::Error | Role::Message)
                if is_one_word && (name == "error" && has_message || name == "reason") =>
            {
                return self.write_code(output, value);
            }
            Some(Role::Error | Role::Message) if !value.is_string() => return self.write_code(output, value),
            Some(Role::Error | Role::Message) if name == "message" || !value.label().is_empty() => {
                return self.write_message(output, value, zone != Zone::Error);
            }
            Some(Role::Label) if zone == Zone::Event && value.is_string() && !self.is_cause(name) => {
                Some(Strength::Everything)
            }
            Some(Role::Code | Role::Label) if !value.is_container() => return self.write_code(output, value),
            Some(Role::RequestId) => return self.incident.reference.write_json(output),
            Some(Role::Pointer) if name.starts_with("retry") && self.incident.is_masked => return,
            Some(Role::Pointer) => Some(Strength::Everything),
            _ if zone > Zone::Event => return,
            Some(Role::Answer) if value.get("headers").is_none() => None,
            _ => Some(Strength::Everything),
        };
        match strength {
            Some(strength) => output.push_str(&data::hide(self.settings, value.source(), strength)),
            None => output.push_str(value.source()),
        }
    }

    /// vLLM names the event in `object`, and the cause in `type`. A serialized error has its class in `name`.
    fn is_cause(&self, label: &str) -> bool {
        matches!(label, "name" | "id") || label == "type" && Json::new(self.source).get("object").is_some()
    }

    fn write_message(&mut self, output: &mut String, original: Json<'a>, has_reference: bool) {
        let message = to_json(&self.message(original, has_reference));
        output.push_str(&message);
        if original.label().contains(' ') && original.source().len() <= MAX_REPEATED_BYTES {
            self.replaced.get_or_insert((original.source(), message));
        }
    }

    /// Words that a softland wrote earlier stay, in their language, unless this one has words of its own.
    fn message(&self, original: Json, has_reference: bool) -> String {
        let Self { incident, settings, .. } = self;
        let (text, tags) = (original.string().unwrap_or(original.source().into()), incident.tags(has_reference));
        match text
            .strip_suffix(&tags)
            .filter(|_| incident.is_repeated && !incident.is_masked && !settings.has_own_words)
        {
            Some(words) => String::from(settings.own.sanitizer.sanitize(words)) + &tags,
            None => incident.marked_message(has_reference),
        }
    }

    fn write_code(&self, output: &mut String, code: Json) {
        let Incident { is_masked, status, outward, .. } = self.incident;
        let (label, status) = (code.label(), to_json(&u32::from(*status)));
        let is_changed = *is_masked || label == "401";
        match () {
            // JSON-RPC's own codes are negative, and this one is its internal error.
            () if is_changed && label.starts_with('-') && !code.is_string() => output.push_str("-32603"),
            // Clients sign the user out on a 401.
            () if is_changed && !code.is_string() => output.push_str(&status),
            () if label == "401" => status.write_json(output),
            () if is_changed || code.is_string() && self.is_secret(label) => outward.kind.name().write_json(output),
            () => output.push_str(code.source()),
        }
    }

    /// Whether a code is no name, or stands anywhere in the error as a secret, such as a password.
    fn is_secret(&self, code: &str) -> bool {
        let sanitizer = &self.settings.own.sanitizer;
        if code.len() > 128 || code.contains(' ') || !sanitizer.redactions(code).is_empty() {
            return true;
        }
        let source = part(self.source, 0, boundary(self.source, data::MAX_TEXT_BYTES));
        let next = |from: usize| Text(source.as_bytes()).position(from, code.as_bytes());
        let is_repeated = code.len() >= MIN_SECRET_CODE_BYTES && next(0).and_then(|at| next(at + 1)).is_some();
        is_repeated
            && self.hidden.get_or_init(|| sanitizer.redactions(source)).iter().any(|hidden| {
                // A class is named in the frames and files that threw it.
                !matches!(hidden.rule, Rule::StackFrame | Rule::Path)
                    && text::contains(part(source, hidden.start, hidden.end), code)
            })
    }
}
