//! OpenAI's Realtime API, whose session outlives most errors.

use crate::protocols::table::{Protocol, rows, signs};

pub const PROTOCOL: Protocol = Protocol {
    name: "OpenAI Realtime",
    signature: signs! { "event_id type=session.created" => r#"{"type":"session.created","event_id":"e"}"#; },
    rows: rows! {
        RunError: "type=error event_id? error.code=session_expired error"
            => r#"{"type":"error","event_id":"e","error":{"code":"session_expired"}}"#;
        SurvivableError: "type=error event_id? error={}"
            => r#"{"type":"error","event_id":"e","error":{"code":"input_audio_buffer_commit_empty"}}"#;
        SurvivableError: "type=conversation.item.input_audio_transcription.failed"
            => r#"{"type":"conversation.item.input_audio_transcription.failed","error":{"message":"boom"}}"#;
        FailedStep: "type=mcp_list_tools.failed" => r#"{"type":"mcp_list_tools.failed","item_id":"i"}"#;
        RunError: "response.status=failed type=response.done response.status?"
            => r#"{"type":"response.done","response":{"status":"failed","status_details":{"error":{"type":"server_error"}}}}"#;
        FailedFinish: "response.status_details.reason=content_filter"
            => r#"{"type":"response.done","response":{"status":"incomplete","status_details":{"reason":"content_filter"}}}"#;
    },
    idle: signs! {
        "type=session.created|session.updated|conversation.created|rate_limits.updated" => r#"{"type":"session.created"}"#;
    },
    ends: signs! { "type=response.done" => r#"{"type":"response.done","response":{"status":"cancelled"}}"#; },
    keeps: "event_id|item_id",
    ..Protocol::BASE
};
