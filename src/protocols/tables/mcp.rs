//! MCP, and the JSON-RPC that it shares with A2A.

use crate::protocols::table::{LastEvent, Protocol, rows, signs};

pub const PROTOCOL: Protocol = Protocol {
    name: "MCP",
    signature: signs! { "jsonrpc|mcp-session-id|mcp-protocol-version" => r#"{"jsonrpc":"2.0","id":1,"method":"tools/call"}"#; },
    rows: rows! {
        Error: "error jsonrpc" => r#"{"jsonrpc":"2.0","id":1,"error":{"code":-32602,"message":"Unknown tool"}}"#;
        FailedStep: "result.is_error=true result" => r#"{"jsonrpc":"2.0","id":1,"result":{"content":[],"isError":true}}"#;
        FailedStep: "is_error=true" => r#"{"content":[{"type":"text","text":"boom"}],"isError":true}"#;
        FailedStep: "result|params.status=failed jsonrpc result|params.task_id"
            => r#"{"jsonrpc":"2.0","id":1,"result":{"taskId":"t","status":"failed","statusMessage":"boom"}}"#;
        FailedStep: "result.task.status=failed result.task.task_id" => r#"{"result":{"task":{"taskId":"t","status":"failed"}}}"#;
        FailedStep: "result.tasks.*.task_id result.tasks.*.status=failed"
            => r#"{"result":{"tasks":[{"taskId":"t","status":"failed"}]}}"#;
    },
    ends: signs! {
        // A2A's results go on until its task ends.
        "jsonrpc result? !result.status_update|artifact_update|artifact !result.task.status.state !result.status.state"
            => r#"{"jsonrpc":"2.0","id":1,"result":{}}"#;
    },
    // The pages that a server needs the user to open, and the versions that it offers instead
    keeps: "elicitations|supported|requested",
    // A client fails a call only on an error with that call's id, which the SDKs also use as its progress token. A
    // request of the server's has an id of its own.
    recalls: signs! {
        "params.progress_token?" => r#"{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":1}}"#;
        "!method=ping|sampling/*|elicitation/*|roots/* id?" => r#"{"jsonrpc":"2.0","id":1,"method":"tools/call"}"#;
    },
    last_event: LastEvent {
        name: "message",
        data: r#"{"jsonrpc":"2.0","id":$recalled,"error":{"code":-32603,"message":$message,"reference":$reference}}"#,
    },
    refusals: signs! {
        "jsonrpc error" => r#"{"jsonrpc":"2.0","id":null,"error":{"code":-32001,"message":"Session not found"}}"#;
    },
    ..Protocol::BASE
};
