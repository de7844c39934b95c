//! Ollama.

use crate::protocols::table::{LastEvent, Protocol, rows, signs};

pub const PROTOCOL: Protocol = Protocol {
    name: "Ollama",
    signature: signs! { "done? model" => r#"{"model":"m","done":false}"#; },
    rows: rows! { Error: "error (alone)" => r#"{"error":"model runner has unexpectedly stopped"}"#; },
    ends: signs! { "done=true" => r#"{"response":"","done":true}"#; },
    last_event: LastEvent { name: "", data: r#"{"error":$message}"# },
    promises_end: signs! {
        "done=false created_at" => r#"{"created_at":"2026-01-01","done":false}"#;
    },
    pieces: signs! {
        "message.content?" => r#"{"message":{"content":"Hi"}}"#;
    },
    ..Protocol::BASE
};
