//! LangGraph's run streams, its thread protocol (the rows with a `method`), and LangChain's events.

use crate::protocols::table::{LastEvent, Protocol, rows, signs};

macro_rules! filtered {
    ($message:literal, $more:literal) => {
        concat!($message, "response_metadata.finish_reason|stop_reason=content_filter|refusal|safety", $more)
    };
}

pub const PROTOCOL: Protocol = Protocol {
    name: "LangGraph",
    signature: signs! {
        "event=metadata|values*|updates*|messages*|tasks*|debug*|checkpoints*|events|custom|data"
            => r#"{"event":"updates|inner","data":{}}"#;
        "type=event method params.namespace?" => r#"{"type":"event","method":"values","params":{"namespace":[]}}"#;
    },
    rows: rows! {
        // A tool that stops to ask a person raises an interrupt, though nothing has failed.
        Data: "data.error.name=GraphInterrupt" => r#"{"event":"on_tool_error","data":{"error":{"name":"GraphInterrupt"}}}"#;
        FailedStep: "event=on_tool_error data.error?" => r#"{"event":"on_tool_error","data":{"error":"boom"}}"#;
        FailedStep: "event=tools* data.event=on_tool_error|tool-error"
            => r#"{"event":"tools","data":{"event":"on_tool_error","error":"boom"}}"#;
        FailedStep: "event=messages* data.*.status=error"
            => r#"{"event":"messages","data":[{"type":"tool","status":"error","content":"boom"},{}]}"#;
        FailedStep: "event=messages* data.*.kwargs.status=error"
            => r#"{"event":"messages/complete","data":[{"kwargs":{"status":"error"}}]}"#;
        FailedStep: "event=updates* data.*.messages.*.status=error"
            => r#"{"event":"updates","data":{"tools":{"messages":[{"status":"error"}]}}}"#;
        FailedStep: "event=updates* data.*.messages.*.kwargs.status=error"
            => r#"{"event":"updates","data":{"tools":{"messages":[{"kwargs":{"status":"error"}}]}}}"#;
        // The client hands one node's update on without its event's name.
        FailedStep: "*.messages.*.status=error (alone)" => r#"{"tools":{"messages":[{"status":"error"}]}}"#;
        FailedStep: "*.messages.*.kwargs.status=error (alone)" => r#"{"tools":{"messages":[{"kwargs":{"status":"error"}}]}}"#;
        FailedFinish: filtered!("event=messages* data.*.", "")
            => r#"{"event":"messages","data":[{"response_metadata":{"finish_reason":"content_filter"}}]}"#;
        FailedFinish: filtered!("event=updates* data.*.messages.*.", "")
            => r#"{"event":"updates","data":{"model":{"messages":[{"response_metadata":{"stop_reason":"refusal"}}]}}}"#;
        FailedFinish: filtered!("*.messages.*.", " (alone)")
            => r#"{"model":{"messages":[{"response_metadata":{"finish_reason":"content_filter"}}]}}"#;
        FailedFinish: filtered!("*.messages.*.kwargs.", " (alone)")
            => r#"{"model":{"messages":[{"kwargs":{"response_metadata":{"finish_reason":"content_filter"}}}]}}"#;
        RunError: "event=end data.status=error|timeout" => r#"{"event":"end","data":{"run_id":"r","status":"timeout"}}"#;

        RunError: "method=lifecycle !params.namespace params.data.event=failed"
            => r#"{"type":"event","method":"lifecycle","params":{"namespace":[],"data":{"event":"failed","error":"boom"}}}"#;
        SurvivableError: "method=lifecycle|messages params.data.event=failed|error"
            => r#"{"type":"event","method":"messages","params":{"data":{"event":"error","message":"boom"}}}"#;
        FailedFinish: "method=messages params.data.reason=content_filter"
            => r#"{"type":"event","method":"messages","params":{"data":{"event":"message-finish","reason":"content_filter"}}}"#;
        SurvivableError: "method=tasks params.data.error" => r#"{"type":"event","method":"tasks","params":{"data":{"error":"boom"}}}"#;
        FailedStep: "method=tools params.data.event=tool-error"
            => r#"{"type":"event","method":"tools","params":{"data":{"event":"tool-error","message":"boom"}}}"#;

        // `values` repeats the whole history at every step, so even a failed tool in it is no news.
        Data: "event=values*|updates*|checkpoints*|tasks*|debug*" => r#"{"event":"values","error":"none found"}"#;
    },
    starts: signs! { "event=metadata" => r#"{"event":"metadata","data":{"run_id":"r"}}"#; },
    ends: signs! {
        "method=lifecycle !params.namespace params.data.event=completed|interrupted"
            => r#"{"type":"event","method":"lifecycle","params":{"namespace":[],"data":{"event":"completed"}}}"#;
    },
    last_event: LastEvent { name: "error", data: r#"{"error":"Error","message":$message,"reference":$reference}"# },
    pieces: signs! {
        "data.*.content?" => r#"{"event":"messages","data":[{"content":"Hi"},{}]}"#;
    },
    ..Protocol::BASE
};
