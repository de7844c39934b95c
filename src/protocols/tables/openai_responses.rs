//! OpenAI's Responses, and its streams of threads, images and transcripts.

use crate::protocols::table::{LastEvent, Protocol, rows, signs};

pub const PROTOCOL: Protocol = Protocol {
    name: "OpenAI Responses",
    signature: signs! {
        "type=response.*" => r#"{"type":"response.created","sequence_number":0}"#;
        "object=response" => r#"{"object":"response","status":"completed"}"#;
    },
    rows: rows! {
        FailedStep: "type=response.mcp_call.failed|response.mcp_list_tools.failed" => r#"{"type":"response.mcp_call.failed"}"#;
        SurvivableError: "type|event=response.steer.failed|thread.run.step.failed" => r#"{"type":"response.steer.failed"}"#;
        RunError: "type=response.failed response.status?"
            => r#"{"type":"response.failed","response":{"status":"failed","error":{"code":"server_error"}}}"#;
        RunError: "type|event=response.failed|thread.run.failed|thread.run.expired" => r#"{"event":"thread.run.expired"}"#;
        RunError: "status=failed object=response" => r#"{"object":"response","status":"failed"}"#;
        RunError: "type=error sequence_number?" => r#"{"type":"error","code":"rate_limit_exceeded","sequence_number":2}"#;
        FailedFinish: "response.incomplete_details.reason=content_filter|reasoning_deadline_exceeded"
            => r#"{"type":"response.incomplete","response":{"incomplete_details":{"reason":"reasoning_deadline_exceeded"}}}"#;
        FailedFinish: "incomplete_details.reason=content_filter|reasoning_deadline_exceeded"
            => r#"{"object":"response","incomplete_details":{"reason":"content_filter"}}"#;
    },
    starts: signs! {
        "type=response.created|response.queued|response.in_progress|response.*_item.added|response.*_part.added"
            => r#"{"type":"response.content_part.added"}"#;
        "event=thread.*created|thread.*queued|thread.*in_progress" => r#"{"event":"thread.run.step.created"}"#;
    },
    ends: signs! {
        "type=response.completed|response.incomplete|image_generation.completed|image_edit.completed|transcript.text.done"
            => r#"{"type":"image_generation.completed"}"#;
        "event=thread.run.completed|thread.run.incomplete|thread.run.requires_action|thread.run.cancelled"
            => r#"{"event":"thread.run.requires_action"}"#;
    },
    // Its `review_target` and `steer` let a client continue.
    keeps: "misalignment",
    recalls: signs! { "sequence_number?" => r#"{"type":"response.created","sequence_number":0}"#; },
    // OpenAI documents the flat form, and sends the nested one.
    last_event: LastEvent {
        name: "error",
        data: r#"{"type":"error","sequence_number":$next,"code":$code,"message":$message,"param":null,"error":$error}"#,
    },
    promises_end: signs! {
        "type=response.created" => r#"{"type":"response.created"}"#;
    },
    ..Protocol::BASE
};
