//! Anthropic's messages and agent sessions.

use crate::protocols::table::{Protocol, rows, signs};

macro_rules! failing {
    ($holder:literal) => {
        concat!($holder, "stop_reason=refusal|server_timeout|model_context_window_exceeded|schema_enforcement_failed")
    };
}

pub const PROTOCOL: Protocol = Protocol {
    name: "Anthropic",
    signature: signs! { "type=message_start" => r#"{"type":"message_start"}"#; },
    rows: rows! {
        RunError: "type=error error={}" => r#"{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}"#;
        SurvivableError: "error.retry_status.type=retrying type=session.error"
            => r#"{"type":"session.error","error":{"type":"model_overloaded_error","retry_status":{"type":"retrying"}}}"#;
        RunError: "type=session.error" => r#"{"type":"session.error","error":{"retry_status":{"type":"terminal"}}}"#;
        FailedFinish: failing!("delta.") => r#"{"type":"message_delta","delta":{"stop_reason":"server_timeout"}}"#;
        FailedFinish: failing!("") => r#"{"type":"message","stop_reason":"refusal"}"#;
    },
    starts: signs! { "type=message_start|content_block_start" => r#"{"type":"content_block_start"}"#; },
    ends: signs! { "type=message_stop|session.status_idle" => r#"{"type":"message_stop"}"#; },
    keeps: "retry_status|mcp_server_name",
    error_bodies: signs! {
        "type=error error.type=*_error|request_too_large" => r#"{"type":"error","error":{"type":"rate_limit_error"}}"#;
    },
    promises_end: signs! {
        "type=message_start message.id" => r#"{"type":"message_start","message":{"id":"m"}}"#;
    },
    pieces: signs! {
        "delta.text|thinking|partial_json?" => r#"{"delta":{"text":"Hi"}}"#;
    },
    ..Protocol::BASE
};
