//! Cohere's chat: `type` in its second version, and `event_type` in its first.

use crate::protocols::table::{LastEvent, Protocol, rows, signs};

pub const PROTOCOL: Protocol = Protocol {
    name: "Cohere",
    // With a wildcard, so that Anthropic's `message_start` is not taken for it.
    signature: signs! { "type=message-start*|content-delta" => r#"{"type":"message-start"}"#; },
    rows: rows! {
        RunError: "type=message-end delta.finish_reason=ERROR*|TIMEOUT"
            => r#"{"type":"message-end","delta":{"finish_reason":"TIMEOUT","error":"boom"}}"#;
        FailedFinish: "event_type=stream-end finish_reason=ERROR*|TIMEOUT"
            => r#"{"event_type":"stream-end","finish_reason":"ERROR_TOXIC"}"#;
    },
    starts: signs! { "type|event_type=message-start|content-start|stream-start" => r#"{"event_type":"stream-start"}"#; },
    ends: signs! { "type|event_type=message-end|stream-end" => r#"{"type":"message-end","delta":{"finish_reason":"COMPLETE"}}"#; },
    last_event: LastEvent {
        name: "message-end",
        data: r#"{"type":"message-end","delta":{"finish_reason":"ERROR","error":$message}}"#,
    },
    promises_end: signs! {
        "type=message-start" => r#"{"type":"message-start"}"#;
    },
    pieces: signs! {
        "delta.message.content.text?" => r#"{"delta":{"message":{"content":{"text":"Hi"}}}}"#;
    },
    ..Protocol::BASE
};
