//! Ollama.

use crate::protocols::table::{LastEvent, Protocol, rows, signs};

pub const PROTOCOL: Protocol = Protocol {
    name: "Ollama",
    signature: signs! { "done? model" => r#"{"model":"m","done":false}"#; },
    rows: rows! { Error: "error (alone)" => r#"{"error":"model runner has unexpectedly stopped"}"#; },
    ends: signs! { "done=true" => r#"{"response":"","done":true}"#; },
    last_event: LastEvent { name: "", data: r#"{"error":$message}"# },
    pieces: signs! {
        "message.content?" => r#"{"message":{"content":"Hi"}}"#;
    },
    ..Protocol::BASE
};
