//! Filters, and limits on size.

use super::vocabulary::*;
use crate::classify::row::{Row, rows};
use crate::decode::Clue::*;

#[rustfmt::skip]
pub const POLICIES: &[Row] = rows! {
    "policy.filter" => ContentPolicy {
        phrases: "content filter|content management|content rules|content exists risk|prohibited content|safety system|\
            safety setting|responsible ai|data inspection|nsfw|prompt was blocked|content was blocked|\
            response was blocked|model refused|cannot assist with|cannot help with|敏感词|内容安全|内容审核",
        terms: ["content|prompt|input|output|image|message|response|text|word|内容|信息|输入",
            "inappropriate|sensitive|unsafe|harmful|flagged|filtered|moderation|敏感|不安全"],
        within: 5,
    } "The output may contain inappropriate content";
    "policy.violation" => ContentPolicy {
        phrases: "policy violation|violates our policies",
        terms: ["safety|guardrail|moderation|recitation|content polic*|usage polic*|guideline",
            "block|blocked|violates|violation|flagged|rejected|triggered|refused|filter|against|raised|违反"],
        veto_clues: [OrdinaryRefusal],
    } "Candidate was blocked due to SAFETY";

    "storage.full" => Storage {
        phrases: "disk quota|storage quota|quotaexceedederror|no space left|disk is full|disk space|out of space|\
            not enough storage|not enough space on|insufficient space|insufficient storage|errno 28|winerror 112|\
            磁盘空间",
        terms: ["setitem|localstorage|indexeddb|domexception", "quota"],
        within: 24,
    } "Uncaught DOMException: The quota has been exceeded.";
    // One request that is larger than a minute's allowance can never pass.
    "context.request" => ContextLength { phrases: "request too large for" }
        "429 Request too large for gpt-4o on tokens per min";
};

#[rustfmt::skip]
pub const LENGTHS: &[Row] = rows! {
    // gRPC gives this the status of a rate limit.
    "request.too-large" => Validation { phrases: "larger than max", despite: [Status(429)] }
        "RESOURCE_EXHAUSTED: Received message larger than max";
    "context.window" => ContextLength {
        phrases: "context length|context window|context size|context limit|maximum context|maximum input length|\
            maximum prompt length|range of input length|max model len|n_ctx|inputs tokens|\
            max_tokens must be at least 1|reduce the length of|while the limit is|上下文长度|对话长度",
        terms: ["conversation|chat|context", "maximum length|length limit|is too long|is full|is low"],
        within: 3,
    } "The request exceeds the available context size";
    "parameter.max-tokens" => Validation / UnsupportedParameter {
        terms: ["max tokens|max completion tokens|max output tokens",
            (TOO_MUCH, INVALID, "range|less than|at most|maximum allowed")],
        veto_terms: "prompt tokens",
    } "max_tokens is too large: 20000";
    "context.fewer" => ContextLength {
        terms: ["input|prompt", "less than|at most", "tokens"],
        within: 5,
    } "input must have less than 512 tokens";
    "context.tokens" => ContextLength {
        phrases: "token limit|length limit|too many tokens|maximum length exceeded",
        terms: ["prompt|input|context|conversation|history|token|message|sequence length|text|上下文|输入|对话|消息|\
            文本", TOO_MUCH],
        within: 5,
        veto_terms: "image|pdf|rate limit|deadline|time limit",
        veto_clues: [OrdinaryRefusal, Status(429), FieldIssue, FormComplaint],
    } "prompt token count of 130389 exceeds the limit of 128000";
};
