//! The marks that apps' own protocols commonly use. They are enough for a notice. A server changes an event for them
//! only if the event calls itself an error: see [`DECLARED`].

use crate::protocols::table::{Protocol, Row, rows, signs};

/// An event whose own name is "error", as in SSE, Socket.IO, LangGraph and GraphQL's sockets.
pub const DECLARED: &str = "type|event=error|exception";

/// In a list, only this and [`DECLARED`] count. The other marks are what rows of jobs and logs have.
pub const LISTED: &str = "error|errors";

macro_rules! error_fields {
    ($holder:literal) => {
        concat!($holder, "error|errors|error_code|error_msg|error_message|error_text")
    };
}

pub const PROTOCOL: Protocol = Protocol {
    name: "common",
    rows: rows! {
        Error: DECLARED => r#"{"event":"exception","data":{"message":"Forbidden resource"}}"#;
        Data: "error_code|status_code=0|00|20#|ok|success|no_error !error|errors !success|ok=false"
            => r#"{"error_code":0,"error_message":"All is well"}"#;
        Error: error_fields!("") => r#"{"error":true,"message":"boom"}"#;
        Error: "success|ok=false" => r#"{"success":false}"#;
        Error: "type|kind|event|action|status=*error|*ErrorEvent|*failed|failure !type|kind|event|action|status=no_*|clear*|dismiss*"
            => r#"{"type":"job_failed"}"#;
        Error: "name=Error|@*Error|@*Exception message" => r#"{"name":"TypeError","message":"boom"}"#;
        Error: "status|status_code|code=4##|5## message|msg|title|detail" => r#"{"status":409,"message":"Taken"}"#;
        Error: "code=-* message" => r#"{"code":-32601,"message":"Method not found"}"#;
        // FastAPI
        Error: "detail (alone)" => r#"{"detail":"Not found"}"#;
        // A socket's close
        Error: "code=1###|2###|3###|4### !code=1000|1005 reason?" => r#"{"code":1006,"reason":""}"#;
        Error: "type=close code=1###|2###|3###|4### !code=1000|1005" => r#"{"type":"close","code":4401}"#;
        // MiniMax
        Error: "base_resp.status_msg !base_resp.status_code=0" => r#"{"base_resp":{"status_code":1002,"status_msg":"rate limit"}}"#;
        Error: "status_msg status_code?" => r#"{"status_code":1002,"status_msg":"rate limit"}"#;
        Error: error_fields!("payload|header|response|delta|extras.") => r#"{"type":"next","payload":{"errors":[{"message":"No"}]}}"#;
        Error: "payload|header|response.type|event|status=*error|*failed" => r#"{"header":{"event":"task-failed"}}"#;
        FailedFinish: "finish_reason=error|content_filter|safety" => r#"{"finish_reason":"content_filter"}"#;

        RunError: "agent_state|execution_status=error|rate_limited" => r#"{"agent_state":"rate_limited"}"#;
        RunError: "state=error|rate_limited type=state|run_state|agent_state" => r#"{"type":"state","state":"error"}"#;
        NamedState: "agent_state|execution_status" => r#"{"agent_state":"running"}"#;
        NamedState: "type=state|run_state|agent_state state" => r#"{"type":"state","state":"paused"}"#;
    },
    idle: signs! { "type|event=ping|keepalive|heartbeat" => r#"{"type":"keepalive"}"#; },
    ends: signs! { "type|event=done|end" => r#"{"event":"end"}"#; },
    pieces: signs! {
        "delta|text|content|response|token?" => r#"{"delta":"Hi"}"#;
    },
    ..Protocol::BASE
};

/// Where an `Error` of this table happened, if its other fields say so.
pub const SCOPES: &[Row] = rows! {
    FailedStep: "tool_call_id|tool_use_id|tool_name" => r#"{"tool_call_id":"c","error":"boom"}"#;
    FailedStep: "type|kind|event=tool*|mcp_*|subagent_*|on_tool_*" => r#"{"type":"tool_failed"}"#;
    // OpenManus
    FailedStep: "base64_image?" => r#"{"output":null,"error":"boom","base64_image":null}"#;
    RunError: "status_update|observation|candidates|error_text|done?" => r#"{"done":true,"error":"boom"}"#;
    RunError: "kind=*Event" => r#"{"kind":"RuntimeErrorEvent"}"#;
};
