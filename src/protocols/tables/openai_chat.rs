//! OpenAI's chat completions, and the many APIs that follow them. SDKs swallow `[DONE]`, so a stream is also complete
//! once each choice has finished.

use crate::protocols::table::{Protocol, rows, signs};

pub const PROTOCOL: Protocol = Protocol {
    name: "OpenAI chat",
    signature: signs! { "choices?" => r#"{"object":"chat.completion.chunk","choices":[]}"#; },
    rows: rows! {
        RunError: "error choices?" => r#"{"error":{"code":502,"message":"boom"},"choices":[{"finish_reason":"error"}]}"#;
        RunError: "choices.*.error" => r#"{"choices":[{"error":{"code":502,"message":"boom"}}]}"#;
        Error: "error={} error (alone)" => r#"{"error":{"message":"boom","type":"server_error"}}"#;
        Error: "error={} error request_id|user_id" => r#"{"error":{"message":"boom"},"user_id":"u"}"#;
        // vLLM and Mistral
        Error: "object=error" => r#"{"object":"error","message":"boom","code":404}"#;
        FailedFinish: "choices.*.finish_reason=error|content_filter|sensitive|refusal|network_error|\
            insufficient_system_resource|model_context_window_exceeded|malformed_*"
            => r#"{"choices":[{"delta":{},"finish_reason":"content_filter"}]}"#;
    },
    error_bodies: signs! {
        "error.message error.type? error.param?" => r#"{"error":{"message":"No","type":"tokens","param":null}}"#;
        "error.type|code=invalid_request_error|insufficient_quota|model_not_found|context_length_exceeded"
            => r#"{"error":{"code":"insufficient_quota"}}"#;
        "object=error" => r#"{"object":"error","message":"No"}"#;
    },
    promises_end: signs! {
        "choices.*.delta.role=assistant" => r#"{"choices":[{"delta":{"role":"assistant"}}]}"#;
    },
    pieces: signs! {
        "choices.*.delta.content?" => r#"{"choices":[{"delta":{"content":"Hi"}}]}"#;
    },
    ..Protocol::BASE
};
