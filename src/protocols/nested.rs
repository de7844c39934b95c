//! Finds the failures that agent frameworks nest in otherwise ordinary events. The rest of such an event is the app's
//! own state, in which a field named `error` means nothing.

use crate::base::json::Json;
use crate::base::text::{SPACE, Text};
use crate::base::words::words;
use crate::decode::ErrorScope;
use crate::decode::frame::is_bad_finish;

/// Whether a field of this name lies on the way to such a failure.
#[allow(dead_code, reason = "only the npm package's engine uses it")]
pub fn is_on_the_way(key: &str) -> bool {
    words!("messages kwargs response_metadata status_update task").contains(key)
}

/// The failed tool or the withheld answer in the `data` of a LangGraph or LangChain event with this name.
/// `values` is left out, since it repeats the whole history at every step.
pub fn in_event<'a>(event: &str, data: Json<'a>) -> Option<(Json<'a>, ErrorScope)> {
    // A subgraph's events are named `updates|<namespace>`.
    match event.split('|').next()? {
        "messages" | "messages/complete" | "messages/partial" => data.entries().find_map(|(_, it)| in_message(it)),
        "updates" => data.entries().find_map(|(_, update)| in_update(update)),
        "tools" if matches!(data.get("event")?.label(), "on_tool_error" | "tool-error") => in_tool_event(data),
        "on_tool_error" => in_tool_event(data),
        _ => None,
    }
}

/// A tool that stops to ask a person raises an interrupt, though nothing has failed.
fn in_tool_event(data: Json) -> Option<(Json, ErrorScope)> {
    let name = data.get("error").and_then(|error| error.get("name"));
    name.is_none_or(|name| name.label() != "GraphInterrupt").then_some((data, ErrorScope::Tool))
}

/// By its first field alone, since every frame is asked.
pub fn is_update(value: Json) -> bool {
    let text = Text(value.source().as_bytes());
    value.is_object() && text.has(text.skip(1, &SPACE), "\"messages\"")
}

/// AG-UI has no flag for a failed tool, but a result's `content` may be JSON that has.
pub const AG_UI_RESULT: &str = "TOOL_CALL_RESULT";

pub fn is_failed_content(content: Json) -> bool {
    let flag = || Json::new(&content.string()?).get("isError")?.boolean();
    content.label().starts_with('{') && flag() == Some(true)
}

/// In what one node has added to a graph's state.
pub fn in_update(update: Json) -> Option<(Json, ErrorScope)> {
    update.get("messages")?.entries().find_map(|(_, message)| in_message(message))
}

fn in_message(message: Json) -> Option<(Json, ErrorScope)> {
    let message = message.get("kwargs").unwrap_or(message);
    if message.get("status").is_some_and(|it| it.label() == "error") {
        return Some((message, ErrorScope::Tool));
    }
    let metadata = message.get("response_metadata")?;
    let finish = metadata.get("finish_reason").or_else(|| metadata.get("stop_reason"))?;
    is_bad_finish(finish.label()).then_some((metadata, ErrorScope::Conversation))
}

/// The status of an A2A task that has failed, in a JSON-RPC `result`.
pub fn failed_task(result: Json) -> Option<Json> {
    let is_task = |it: &Json| it.get("contextId").is_some();
    let task = result.get("statusUpdate").or_else(|| result.get("task")).unwrap_or(result);
    let status = Some(task).filter(is_task)?.get("status")?;
    is_failed_state(status.get("state")?.label()).then_some(status)
}

/// Whether a label could be the sign of such a failure.
pub fn is_telling_label(label: &str) -> bool {
    label == AG_UI_RESULT || is_failed_state(label)
}

fn is_failed_state(state: &str) -> bool {
    matches!(state, "failed" | "rejected" | "TASK_STATE_FAILED" | "TASK_STATE_REJECTED")
}
