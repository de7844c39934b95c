//! OpenHands: the events of its first server (`observation`), and those of its SDK (`kind`).

use crate::protocols::table::{Protocol, rows, signs};

pub const PROTOCOL: Protocol = Protocol {
    name: "OpenHands",
    signature: signs! { "source=agent|user|environment observation|action|kind" => r#"{"source":"agent","action":"run"}"#; },
    rows: rows! {
        RunError: "type=error status_update=true" => r#"{"status_update":true,"type":"error","id":"STATUS$ERROR_LLM_SERVICE_UNAVAILABLE"}"#;
        RunError: "kind=ConversationErrorEvent" => r#"{"kind":"ConversationErrorEvent","code":"MaxIterationsReached"}"#;
        RunError: "extras.agent_state=error|rate_limited" => r#"{"observation":"agent_state_changed","extras":{"agent_state":"error"}}"#;
        RunError: "value=error|stuck key=execution_status|agent_status" => r#"{"key":"execution_status","value":"stuck"}"#;
        Error: "error_code=4##|5## error" => r#"{"error":"Invalid token","error_code":401}"#;
        FailedStep: "observation=error" => r#"{"observation":"error","content":"File not found"}"#;
        FailedStep: "extras.error=true observation" => r#"{"observation":"browse","extras":{"error":true}}"#;
        FailedStep: "kind=AgentErrorEvent" => r#"{"kind":"AgentErrorEvent","tool_name":"terminal","error":"boom"}"#;
        FailedStep: "observation.is_error=true observation" => r#"{"kind":"ObservationEvent","observation":{"is_error":true}}"#;
        // A command that exits non-zero is routine.
        Data: "success=false observation" => r#"{"observation":"run","success":false}"#;

        NamedState: "extras.agent_state" => r#"{"observation":"agent_state_changed","extras":{"agent_state":"paused"}}"#;
        State(Error): "value=stuck key=execution_status|agent_status" => r#"{"key":"execution_status","value":"stuck"}"#;
        State(AwaitingUserConfirmation): "value=waiting_for_confirmation key=execution_status|agent_status"
            => r#"{"key":"execution_status","value":"waiting_for_confirmation"}"#;
        NamedState: "key=execution_status|agent_status value" => r#"{"key":"execution_status","value":"running"}"#;
    },
    keeps: "observation|source|status_update|conversation_id|parent_id|key",
    ..Protocol::BASE
};
