//! Finds failed tools, wherever a framework nests them. The run goes on, and the user or the model needs to read why
//! the tool failed, so its words are sanitized and not replaced.

use super::edits::{Editor, MAX_DEPTH};
use crate::base::json::Json;
use crate::base::text::{DOTTED_NAME, Text};
use crate::base::words::{Words, words};
use crate::decode::frame::inspect;

/// How frameworks that have no flag for a failure begin its text.
const FAILURE_OPENINGS: &str = "error executing|error calling|error invoking|error running|error while|error in tool|\
    tool error|tool execution failed|mcp error|an error occurred|traceback (most recent";

/// A longer result is not searched for an error of its own, which would take a copy of it.
const MAX_NESTED_JSON_BYTES: usize = 64 << 10;

/// What the client matches a result to its call by, and what the model or the tool gave as data.
const UNTOUCHED: Words = words!(
    "id tool_call_id tool_use_id call_id message_id run_id subagent_run_id thread_id type kind role name tool_name
    input args arguments timestamp base64_image encrypted_value"
);

/// Hold the failure beside other things.
const WRAPPERS: Words = words!("data result kwargs payload observation extras");

/// Hold nothing but the failure.
const OUTCOMES: Words = words!("content output error errors artifact structured_content details detail cause message");

/// Every sign of a failure has one of these words. Most events have none.
pub fn may_hold_failure(payload: &str) -> bool {
    let text = Text(payload.as_bytes());
    let mut at = text.skip_to(0, b'o', b'O');
    while at < text.len() {
        let is_sign = match text.before(at) | 0x20 {
            b'r' => text.has_before(at + 2, "error"),
            b'i' => text.has_before(at + 2, "exception") || text.has_before(at + 2, "execution"),
            b'm' => text.has(at, "ost recent"),
            _ => false,
        };
        if is_sign {
            return true;
        }
        at = text.skip_to(at + 1, b'o', b'O');
    }
    false
}

fn reads_as_failure(content: Json) -> bool {
    let first_block = content.entries().next().and_then(|(_, block)| block.get("text"));
    let content = first_block.unwrap_or(content);
    let text = Text(content.label().as_bytes());
    let class_end = text.skip(0, &DOTTED_NAME);
    let is_class = text.has_before(class_end, "error") || text.has_before(class_end, "exception");
    let is_json = text.at(0) == b'{' && text.len() <= MAX_NESTED_JSON_BYTES;
    is_class && matches!(text.at(class_end), b':' | b'(')
        || text.has_any(0, FAILURE_OPENINGS)
        || is_json && content.string().is_some_and(|json| inspect(Json::new(&json)).error.is_some())
}

fn is_failed_tool(object: Json) -> bool {
    let (mut is_tool, mut has_failed, mut content) = (false, None, None);
    // A row of data may have such a flag too, but no outcome.
    let has_outcome = || {
        object
            .entries()
            .any(|(key, _)| OUTCOMES.contains(key.label()) || WRAPPERS.contains(key.label()) || key.label() == "text")
    };
    for (key, value) in object.entries() {
        let (key, label) = (key.label(), Text(value.label().as_bytes()));
        match key {
            "isError" | "is_error" if value.boolean() == Some(true) => return has_outcome(),
            "isError" | "is_error" => has_failed = value.boolean(),
            "tool_call_id" | "toolCallId" | "tool_use_id" => is_tool = true,
            "type" | "role" | "event" | "status" | "state" if value.is_string() => {
                // LangChain's `on_tool_error` and its kin, and the `mcp_call` of OpenAI's Responses
                is_tool |= label.has_any(0, "tool|on_") || label.has_before(label.len(), "_call");
                if label.has_before(label.len(), "error") {
                    has_failed = Some(true);
                } else if label.0 == b"success" {
                    has_failed = has_failed.or(Some(false));
                }
            }
            "error" if value.is_container() || value.is_string() && label.len() > 0 => has_failed = Some(true),
            "content" => content = Some(value),
            _ => {}
        }
    }
    is_tool && has_failed.unwrap_or_else(|| content.is_some_and(reads_as_failure))
}

/// Sanitizes the failed tools inside a value that is no error itself.
pub fn search(editor: &mut Editor, value: Json, depth: usize) {
    if !editor.may_hold_failure || depth >= MAX_DEPTH {
        return;
    }
    if value.is_object() && is_failed_tool(value) {
        return sanitize(editor, value, depth);
    }
    let is_call = || value.get("toolName").is_some() || value.get_text("type").ends_with("tool_use");
    for (key, inner) in value.entries() {
        match key.label() {
            // A tool is about to run with these.
            "args" | "arguments" => {}
            "input" if is_call() => {}
            // What a graph's node has added to the state
            "error" if depth == 1 => editor.scrub(key, inner, depth),
            _ => search(editor, inner, depth + 1),
        }
    }
}

/// `failure` is known to be a failed tool's.
pub fn sanitize(editor: &mut Editor, failure: Json, depth: usize) {
    for (key, value) in failure.entries() {
        let name = key.label();
        if UNTOUCHED.contains(name) {
            continue;
        } else if WRAPPERS.contains(name) && value.is_object() && depth < MAX_DEPTH {
            sanitize(editor, value, depth + 1);
        } else if name == "content" && value.is_array() {
            let is_media = |block: Json| words!("image image_url audio").contains(&*block.get_text("type"));
            value
                .entries()
                .filter(|(_, block)| !is_media(*block))
                .for_each(|(key, block)| editor.scrub(key, block, depth));
        } else if value.is_string() || OUTCOMES.contains(name) || WRAPPERS.contains(name) {
            editor.scrub(key, value, depth);
        } else {
            search(editor, value, depth + 1);
        }
    }
}
