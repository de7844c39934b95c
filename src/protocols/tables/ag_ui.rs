//! AG-UI.

use crate::protocols::table::{LastEvent, Protocol, rows, signs};

pub const PROTOCOL: Protocol = Protocol {
    name: "AG-UI",
    signature: signs! {
        "type=RUN_*|STEP_*|TEXT_MESSAGE_*" => r#"{"type":"RUN_STARTED"}"#;
        "run_id forwarded_props?" => r#"{"runId":"r","forwardedProps":{}}"#;
    },
    rows: rows! {
        RunError: "type=RUN_ERROR" => r#"{"type":"RUN_ERROR","message":"boom"}"#;
        FailedStep: "type=SUBAGENT_ERROR" => r#"{"type":"SUBAGENT_ERROR","message":"Recursion limit reached"}"#;
        FailedStep: "event.event=on_tool_error type=RAW !event.data.error.name=GraphInterrupt event.data.error?"
            => r#"{"type":"RAW","event":{"event":"on_tool_error","data":{"error":"boom"}}}"#;
        // A result has no flag of its own, but its content may be JSON that has.
        FailedStep: "type=TOOL_CALL_RESULT content.is_error=true content"
            => r#"{"type":"TOOL_CALL_RESULT","content":"{\"isError\":true}"}"#;
        Data: "type=RAW|CUSTOM|STATE_SNAPSHOT|STATE_DELTA|MESSAGES_SNAPSHOT|ACTIVITY_SNAPSHOT|ACTIVITY_DELTA"
            => r#"{"type":"STATE_DELTA","delta":[{"op":"add","path":"/job","status":"failed"}]}"#;

        State(Running): "type=RUN_STARTED" => r#"{"type":"RUN_STARTED"}"#;
        State(AwaitingUserInput): "outcome=interrupt type=RUN_FINISHED" => r#"{"type":"RUN_FINISHED","outcome":"interrupt"}"#;
        State(AwaitingUserInput): "outcome.type=interrupt type=RUN_FINISHED"
            => r#"{"type":"RUN_FINISHED","outcome":{"type":"interrupt"}}"#;
        State(Stopped): "outcome.type=cancelled type=RUN_FINISHED" => r#"{"type":"RUN_FINISHED","outcome":{"type":"cancelled"}}"#;
        State(Finished): "type=RUN_FINISHED" => r#"{"type":"RUN_FINISHED"}"#;
    },
    starts: signs! {
        "type=RUN_STARTED|STEP_STARTED|TEXT_MESSAGE_START|REASONING_START|REASONING_MESSAGE_START"
            => r#"{"type":"TEXT_MESSAGE_START","role":"assistant"}"#;
    },
    ends: signs! { "type=RUN_FINISHED" => r#"{"type":"RUN_FINISHED"}"#; },
    aborts: signs! { "outcome.type=cancelled type=RUN_FINISHED" => r#"{"type":"RUN_FINISHED","outcome":{"type":"cancelled"}}"#; },
    allows_new_fields: false,
    last_event: LastEvent { name: "", data: r#"{"type":"RUN_ERROR","message":$message,"code":$code}"# },
    promises_end: signs! {
        "type=RUN_STARTED" => r#"{"type":"RUN_STARTED"}"#;
    },
    ..Protocol::BASE
};
