//! Mistral's conversations and transcriptions. Its chat is OpenAI's, but for the last event.

use crate::protocols::table::{LastEvent, Protocol, rows, signs};

pub const PROTOCOL: Protocol = Protocol {
    name: "Mistral",
    signature: signs! {
        "mistral-correlation-id|x-mistral-user-agent" => r#"{"mistral-correlation-id":"c"}"#;
        "user-agent=mistral-client*" => r#"{"user-agent":"mistral-client-typescript/2.7.0"}"#;
        "model=mistral-*|ministral-*|magistral-*|codestral-*|devstral-*|pixtral-*|open-mi* choices?"
            => r#"{"model":"mistral-large-latest","choices":[]}"#;
    },
    rows: rows! {
        RunError: "type=conversation.response.error" => r#"{"type":"conversation.response.error","message":"boom","code":3000}"#;
    },
    starts: signs! { "type=conversation.response.started" => r#"{"type":"conversation.response.started"}"#; },
    ends: signs! { "type=conversation.response.done|transcription.done" => r#"{"type":"conversation.response.done"}"#; },
    // Mistral's client checks each event against a chunk's schema. OpenAI's throws at the `error`.
    last_event: LastEvent {
        name: "",
        data: r#"{"id":$reference,"model":"","choices":[{"index":0,"delta":{"content":""},"finish_reason":"error"}],"error":$error}"#,
    },
    promises_end: signs! {
        "choices.*.delta.role=assistant" => r#"{"choices":[{"delta":{"role":"assistant"}}]}"#;
    },
    pieces: signs! {
        "choices.*.delta.content?" => r#"{"choices":[{"delta":{"content":"Hi"}}]}"#;
    },
    ..Protocol::BASE
};
