//! The Vercel AI SDK's streams. The parts of the older data stream come with a name in `event`.

use crate::protocols::table::{LastEvent, Protocol, rows, signs};

pub const PROTOCOL: Protocol = Protocol {
    name: "AI SDK",
    signature: signs! {
        "x-vercel-ai-ui-message-stream|x-vercel-ai-data-stream" => r#"{"x-vercel-ai-ui-message-stream":"v1"}"#;
        "type=start-step|text-start|reasoning-start|tool-input-start|tool-input-available|data-*" => r#"{"type":"text-start"}"#;
        "type=text-delta id? delta?" => r#"{"type":"text-delta","id":"0","delta":"Hi"}"#;
        "type=start message_id|message_metadata" => r#"{"type":"start","messageId":"m"}"#;
        "type=start (alone)" => r#"{"type":"start"}"#;
    },
    rows: rows! {
        RunError: "type=error error_text?" => r#"{"type":"error","errorText":"An error occurred."}"#;
        FailedStep: "type=tool-error|tool-input-error|tool-output-error" => r#"{"type":"tool-input-error","errorText":"No such tool"}"#;
        FailedFinish: "type|event=finish|finish-step finish_reason=error|content-filter"
            => r#"{"type":"finish","finishReason":"content-filter"}"#;
        Data: "type|event=data-*" => r#"{"type":"data-error","data":"a card to draw"}"#;
    },
    starts: signs! { "type|event=start|start-step|text-start|reasoning-start" => r#"{"type":"text-start","id":"1"}"#; },
    idle: signs! { "type=message-metadata" => r#"{"type":"message-metadata"}"#; },
    ends: signs! { "type|event=finish" => r#"{"type":"finish","finishReason":"length"}"#; },
    aborts: signs! { "type=abort" => r#"{"type":"abort"}"#; },
    cuts: signs! { "type|event=finish finish_reason=interrupted" => r#"{"type":"finish","finishReason":"interrupted"}"#; },
    last_event: LastEvent { name: "", data: r#"{"type":"error","errorText":$message}"# },
    promises_end: signs! {
        "type=start-step" => r#"{"type":"start-step"}"#;
    },
    ..Protocol::BASE
};
