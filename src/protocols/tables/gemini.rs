//! Gemini and Vertex AI. A stream of candidates has no end marker: it is complete once each has finished.

use crate::protocols::table::{LastEvent, Protocol, rows, signs};

pub const PROTOCOL: Protocol = Protocol {
    name: "Gemini",
    signature: signs! { "candidates|prompt_feedback?" => r#"{"candidates":[]}"#; },
    rows: rows! {
        FailedFinish: "candidates.*.finish_reason=safety|recitation|language|other|blocklist|prohibited_content|spii|\
            model_armor|no_image|image_*|malformed_*|missing_*|unexpected_tool_call|too_many_tool_calls"
            => r#"{"candidates":[{"finishReason":"MODEL_ARMOR"}]}"#;
        FailedFinish: "prompt_feedback.block_reason" => r#"{"promptFeedback":{"blockReason":"OTHER"}}"#;
        RunError: "interaction.status=failed" => r#"{"event_type":"interaction.completed","interaction":{"status":"failed"}}"#;
        RunError: "event_type=error" => r#"{"event_type":"error","error":{"message":"boom"}}"#;
    },
    starts: signs! { "event_type=interaction.created|step.start" => r#"{"event_type":"step.start"}"#; },
    idle: signs! { "event_type=interaction.status_update" => r#"{"event_type":"interaction.status_update"}"#; },
    ends: signs! { "event_type=interaction.completed" => r#"{"event_type":"interaction.completed"}"#; },
    error_bodies: signs! {
        "error.status=RESOURCE_EXHAUSTED" => r#"{"error":{"code":429,"status":"RESOURCE_EXHAUSTED"}}"#;
        "error.details.*.domain=googleapis.com" => r#"{"error":{"details":[{"domain":"googleapis.com"}]}}"#;
    },
    last_event: LastEvent { name: "", data: r#"{"error":$error}"# },
    pieces: signs! {
        "candidates.*.content.parts.*.text?" => r#"{"candidates":[{"content":{"parts":[{"text":"Hi"}]}}]}"#;
    },
    ..Protocol::BASE
};
