//! Rewrites the errors in a JSON value. An error keeps its shape and its codes, so that the client's SDK still knows
//! it, and loses upstream's own words. What stands beside it is not touched.

use super::edits::{Editor, Fill, MAX_DEPTH};
use super::tools;
use crate::base::json::Json;
use crate::base::text::{Text, part};
use crate::base::words::{Word, Words, words};
use crate::decode::frame::{Marker, inspect, is_telling_label, marker};
use crate::decode::{ErrorScope, Role, role};

/// What the user or the model wrote, which may arrive in one event with the error that ended it.
const ANSWERS: Words = words!("choices candidates delta input output response messages usage");

const TRACES: Words = words!("stack stack_trace traceback inner_error original_error");

const DIAGNOSTICS: Words = words!("trace exception debug headers response_headers metadata cause raw_event");

/// Say more of the error that they stand beside.
const ELABORATIONS: Words = words!("details detail body raw");

/// Where protocols keep an error's codes.
const CODE_HOLDERS: Words = words!("data extensions json error errors");

/// The place in the request that an error is about, and the versions that an MCP server offers instead.
const POINTERS: Words = words!("param path locations supported requested");

/// Clients act on these: the Realtime API's failed event, and the pages that an MCP server needs the user to open.
const PROTOCOL_FIELDS: Words = words!("event_id elicitations");

/// How much of an object belongs to its error, from least to most.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Zone {
    /// Data with an error in it, such as a job or a graph's state. Only the fields that are named for the error.
    Record,
    /// An error and a few plain fields. Also its message, codes and diagnostics.
    Reply,
    /// It calls itself an error. All but the model's answer; unknown fields may be the protocol's, and are scrubbed.
    Declared,
    /// The error proper. Only known fields stay, and there is always a message.
    Error,
    /// Only known fields stay.
    Codes,
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Keep,
    Drop,
    Scrub,
    Code,
    Message,
    Reference,
    Enter(Zone),
    /// It stays, but for the errors inside it.
    Search,
}

/// Where a value stands.
#[derive(Clone, Copy, Default)]
pub struct Position {
    pub is_listed: bool,
    pub depth: usize,
}

impl Position {
    fn inside(self, container: Json) -> Self {
        Self { is_listed: container.is_array(), depth: self.depth + 1 }
    }
}

/// Edits the errors and failed tools in `value`. Returns the object that is its first error.
pub fn search<'a>(editor: &mut Editor, value: Json<'a>, position: Position) -> Option<Json<'a>> {
    let found = inspect(value).error;
    match found {
        Some(error) => descend(editor, value, error, position),
        None => tools::search(editor, value, position.depth),
    }
    found.map(|(error, _)| error)
}

/// Edits a container that its framing calls an error.
pub fn declared(editor: &mut Editor, value: Json) {
    let zone = match inspect(value).error {
        Some(error @ (_, ErrorScope::Tool)) => return descend(editor, value, error, Position::default()),
        Some(_) => Zone::Declared,
        None => Zone::Error,
    };
    rewrite(editor, value, zone, 0);
}

fn descend(editor: &mut Editor, value: Json, (error, setting): (Json, ErrorScope), position: Position) {
    let error_start = editor.range_of(error).start;
    if editor.range_of(value).start == error_start {
        return if setting == ErrorScope::Tool || value.get_text("event") == "on_tool_error" {
            tools::sanitize(editor, value, position.depth)
        } else {
            rewrite(editor, value, zone_of(value, position), position.depth)
        };
    }
    for (key, inner) in value.entries().filter(|(_, inner)| inner.is_container()) {
        if editor.range_of(inner).contains(&error_start) {
            descend(editor, inner, (error, setting), position.inside(value));
        } else if value.is_array() || marker(key.label()) == Some(Marker::Envelope) {
            search_beside(editor, inner, position.inside(value));
        } else {
            tools::search(editor, inner, position.depth + 1);
        }
    }
}

fn search_beside(editor: &mut Editor, value: Json, position: Position) {
    if position.depth < MAX_DEPTH {
        search(editor, value, position);
    }
}

pub fn is_error_field(name: &str) -> bool {
    marker(name) == Some(Marker::Error) || words!("last_error").contains(name)
}

fn zone_of(object: Json, position: Position) -> Zone {
    let (mut has_words, mut has_data, mut is_outcome) = (false, false, position.is_listed);
    for (key, value) in object.entries() {
        let (name, label) = (key.label(), Text(value.label().as_bytes()));
        let word = Word::of(name.as_bytes());
        let says = |ending: &str| value.is_string() && label.has_before(label.len(), ending);
        if words!("type kind event action object observation").has(word)
            && ["error", "errorevent", "failed", "exception"].into_iter().any(says)
        {
            return Zone::Declared;
        } else if words!("finish_reason stop_reason").has(word) && value.is_string() {
            return Zone::Record;
        } else if is_error_field(name) {
            has_words |= role(word) != Some(Role::Code) && (value.is_container() || value.is_string());
        } else if value.is_container() {
            has_data |= ![TRACES, DIAGNOSTICS, ELABORATIONS].iter().any(|list| list.has(word));
        } else {
            has_data |= position.is_listed && (name == "id" || role(word).is_none());
            is_outcome |= says("failed") || marker(name) == Some(Marker::State);
        }
    }
    match (has_words, has_data) {
        (_, true) if has_words || position.is_listed => Zone::Record,
        (false, _) if !is_outcome => Zone::Declared,
        _ => Zone::Reply,
    }
}

/// Whether a label names what went wrong, and not just the kind of frame, by which the client knows it for an error.
fn names_cause(name: &str, label: &str) -> bool {
    if words!("id msg_id").contains(name) {
        // OpenHands puts a status id there.
        return label.contains('$');
    }
    let is_frame_name = words!("error run_error failed exception close").contains(label)
        || label.ends_with("Event")
        || label.starts_with("response.");
    !is_frame_name && label != "null" && marker(name) != Some(Marker::Finish)
}

fn fate_of_container(name: &str, word: Word, value: Json, zone: Zone) -> Fate {
    match zone {
        Zone::Error | Zone::Codes if CODE_HOLDERS.has(word) => Fate::Enter(Zone::Codes),
        Zone::Error | Zone::Codes => Fate::Drop,
        _ if is_error_field(name) => Fate::Enter(Zone::Error),
        Zone::Reply | Zone::Declared if ELABORATIONS.has(word) => Fate::Enter(Zone::Codes),
        // An HTTP client's request or response
        Zone::Declared if name == "response" && value.get("output").is_none() && value.get("id").is_none() => {
            Fate::Enter(zone)
        }
        _ if name != "data" && value.get("headers").is_some() => Fate::Scrub,
        // A failed task of A2A has a chat message there.
        Zone::Reply if name == "message" => Fate::Scrub,
        Zone::Record | Zone::Reply => Fate::Search,
        Zone::Declared if ANSWERS.has(word) => Fate::Search,
        Zone::Declared if role(word).is_some() => Fate::Enter(zone),
        Zone::Declared => Fate::Scrub,
    }
}

fn fate_of_scalar(name: &str, word: Word, value: Json, zone: Zone) -> Fate {
    let (label, is_error) = (value.label(), is_error_field(name));
    let has_words = value.is_string() && (name == "message" || !label.is_empty());
    match role(word) {
        // It may be the record's own, or tell of the error.
        Some(Role::Message) if zone == Zone::Record && !is_error => Fate::Scrub,
        _ if zone == Zone::Record && !is_error => Fate::Keep,
        Some(Role::Message) if label == "401" => Fate::Code,
        Some(Role::Label) if zone == Zone::Reply && name != "id" => Fate::Keep,
        Some(Role::Code | Role::Label) if names_cause(name, label) => Fate::Code,
        Some(Role::Code | Role::Label) if zone < Zone::Error => Fate::Keep,
        Some(Role::Code | Role::Label | Role::WaitSeconds | Role::WaitMs) => Fate::Scrub,
        Some(Role::RequestId) => Fate::Reference,
        // A finish reason or a status, under a name that usually holds a message
        Some(Role::Message) if name != "message" && !is_error && is_telling_label(label) => Fate::Scrub,
        Some(Role::Message) if has_words => Fate::Message,
        _ if zone >= Zone::Error => Fate::Drop,
        _ if has_words && (is_error || ELABORATIONS.has(word)) => Fate::Message,
        Some(Role::Summary | Role::Nested) if has_words && zone == Zone::Declared => Fate::Message,
        _ if zone == Zone::Declared => Fate::Scrub,
        _ => Fate::Keep,
    }
}

fn fate_of_field(name: &str, value: Json, zone: Zone) -> Fate {
    let word = Word::of(name.as_bytes());
    match zone {
        _ if TRACES.has(word) && value.source() != "null" => Fate::Drop,
        _ if zone > Zone::Record && DIAGNOSTICS.has(word) => Fate::Drop,
        Zone::Record if words!("cause exception").has(word) => Fate::Scrub,
        _ if PROTOCOL_FIELDS.has(word) => Fate::Keep,
        _ if zone >= Zone::Declared && POINTERS.has(word) => Fate::Scrub,
        _ if value.is_container() => fate_of_container(name, word, value, zone),
        _ => fate_of_scalar(name, word, value, zone),
    }
}

fn fate_of_item(item: Json, zone: Zone) -> Fate {
    match zone {
        _ if item.is_container() => Fate::Enter(zone),
        Zone::Error if item.is_string() => Fate::Message,
        Zone::Codes => Fate::Drop,
        _ => Fate::Scrub,
    }
}

fn rewrite(editor: &mut Editor, container: Json, zone: Zone, depth: usize) {
    let is_object = container.is_object();
    let whole = editor.range_of(container);
    let (mut end, mut has_kept) = (whole.start + 1, false);
    for (key, value) in container.entries() {
        let fate = if is_object { fate_of_field(key.label(), value, zone) } else { fate_of_item(value, zone) };
        let next_end = editor.range_of(value).end;
        if fate == Fate::Drop || matches!(fate, Fate::Enter(_)) && depth >= MAX_DEPTH {
            editor.set(end..next_end, Fill::Text(""));
        } else {
            if !has_kept && end > whole.start + 1 {
                // The comma after the entries that were dropped
                editor.set(end..editor.range_of(if is_object { key } else { value }).start, Fill::Text(""));
            }
            has_kept = true;
            apply(editor, key, value, fate, zone, depth);
        }
        end = next_end;
    }
    if is_object {
        extend(editor, container, zone, end, has_kept);
    }
    // What follows a break in the JSON was not read. JSON that was cut off stays so, and the client still fails on it.
    let rest = part(container.source(), end - whole.start, whole.len());
    let unread = rest.strip_suffix(['}', ']']).unwrap_or(rest);
    if !unread.trim_ascii().is_empty() {
        editor.set(end..end + unread.len(), Fill::Text(""));
    }
}

fn apply(editor: &mut Editor, key: Json, value: Json, fate: Fate, zone: Zone, depth: usize) {
    match fate {
        Fate::Keep | Fate::Drop => {}
        Fate::Scrub => editor.scrub(key, value, depth),
        Fate::Code => editor.set_code(value, depth),
        Fate::Message => {
            editor.replace(value, if zone >= Zone::Error { Fill::Message } else { Fill::ReferencedMessage })
        }
        Fate::Reference => editor.replace(value, Fill::Reference),
        Fate::Enter(zone) => {
            // Bedrock names the field for the error: `throttlingException`.
            if key.label().ends_with("Exception") {
                editor.set_code(key, depth);
            }
            rewrite(editor, value, zone, depth + 1);
        }
        Fate::Search if marker(key.label()) == Some(Marker::Envelope) => {
            search_beside(editor, value, Position { is_listed: false, depth: depth + 1 });
        }
        Fate::Search => tools::search(editor, value, depth + 1),
    }
}

/// Beside a status, the marker in a message is believed only with a `reference`.
fn has_status(object: Json) -> bool {
    object.get("code").is_some_and(|code| code.label().parse::<u16>().is_ok())
}

/// Adds fields to an error. The AI SDK's parts allow none, and have no `message` to come here by.
fn extend(editor: &mut Editor, object: Json, zone: Zone, end: usize, has_fields: bool) {
    let message = object.get("message").filter(|message| message.is_string());
    let is_extended = match zone {
        Zone::Record | Zone::Codes => false,
        // AG-UI's client warns of a field that it does not know.
        Zone::Declared if words!("RUN_ERROR").contains(&*object.get_text("type")) && !has_status(object) => false,
        Zone::Reply | Zone::Declared => message.is_some(),
        // An empty `error` says that there is none.
        Zone::Error => object.entries().any(|(_, value)| value.source() != "null"),
    };
    if !is_extended {
        return;
    }
    if message.is_none() {
        editor.insert(end, &[Fill::Text(if has_fields { ",\"message\":" } else { "\"message\":" }), Fill::Message]);
    }
    if object.get("reference").is_none() {
        editor.insert(end, &[Fill::Text(",\"reference\":"), Fill::Reference]);
    }
    editor.insert(end, &[Fill::Cause]);
}
