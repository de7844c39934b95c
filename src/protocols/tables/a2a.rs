//! A2A's tasks, inside a JSON-RPC `result` or, over HTTP+JSON, without one. JSON-RPC's own errors are in `mcp`.

use crate::protocols::table::{Protocol, rows, signs};

macro_rules! failed {
    ($task:literal) => {
        concat!($task, "status.state=failed|rejected|TASK_STATE_FAILED|TASK_STATE_REJECTED")
    };
}

macro_rules! ended {
    ($task:literal) => {
        concat!(
            $task,
            "status.state=completed|canceled|input-required|auth-required|TASK_STATE_C*|TASK_STATE_*_REQUIRED"
        )
    };
}

pub const PROTOCOL: Protocol = Protocol {
    name: "A2A",
    signature: signs! {
        "task|status_update|artifact_update.context_id" => r#"{"task":{"contextId":"c"}}"#;
        "context_id status.state" => r#"{"contextId":"c","status":{"state":"TASK_STATE_WORKING"}}"#;
    },
    rows: rows! {
        RunError: failed!("result.status_update|task.") => r#"{"result":{"task":{"status":{"state":"TASK_STATE_FAILED"}}}}"#;
        RunError: concat!(failed!("result."), " result.context_id result.status.state") => r#"{"result":{"contextId":"c","status":{"state":"failed"}}}"#;
        RunError: failed!("status_update|task.context_id status_update|task.")
            => r#"{"statusUpdate":{"contextId":"c","status":{"state":"TASK_STATE_FAILED"}}}"#;
        RunError: concat!(failed!(""), " context_id status.state") => r#"{"contextId":"c","status":{"state":"TASK_STATE_REJECTED"}}"#;
    },
    ends: signs! {
        ended!("result.status_update|task.") => r#"{"result":{"statusUpdate":{"status":{"state":"TASK_STATE_COMPLETED"}}}}"#;
        ended!("result|status_update|task.") => r#"{"task":{"status":{"state":"TASK_STATE_INPUT_REQUIRED"}}}"#;
        ended!("context_id ") => r#"{"contextId":"c","status":{"state":"completed"}}"#;
    },
    keeps: "message_id|task_id|context_id|role|kind",
    refusals: signs! {
        "error.details.*.domain=a2a-protocol.org" => r#"{"error":{"details":[{"domain":"a2a-protocol.org"}]}}"#;
    },
    ..Protocol::BASE
};
