//! Bedrock's Converse, as its SDKs hand events on: one field, named for the event.

use crate::protocols::table::{LastEvent, Protocol, rows, signs};

macro_rules! failing {
    ($holder:literal) => {
        concat!($holder, "stop_reason=content_filtered|guardrail_intervened|malformed_*|model_context_window_exceeded")
    };
}

pub const PROTOCOL: Protocol = Protocol {
    name: "Bedrock",
    signature: signs! {
        "content-type=application/vnd.amazon.eventstream" => r#"{"content-type":"application/vnd.amazon.eventstream"}"#;
    },
    rows: rows! {
        Error: "internalServerException|modelStreamErrorException|modelTimeoutException|serviceUnavailableException|\
            throttlingException|validationException?" => r#"{"throttlingException":{"message":"Too many requests"}}"#;
        FailedFinish: failing!("message_stop.") => r#"{"messageStop":{"stopReason":"malformed_tool_use"}}"#;
        FailedFinish: failing!("") => r#"{"output":{},"stopReason":"guardrail_intervened"}"#;
    },
    starts: signs! { "message_start?" => r#"{"messageStart":{"role":"assistant"}}"#; },
    ends: signs! { "message_stop?" => r#"{"messageStop":{"stopReason":"end_turn"}}"#; },
    last_event: LastEvent { name: "", data: r#"{"internalServerException":{"message":$message}}"# },
    promises_end: signs! {
        "message_start?" => r#"{"messageStart":{}}"#;
    },
    ..Protocol::BASE
};
