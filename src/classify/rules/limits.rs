//! Filters, and limits on size.

use super::vocabulary::*;
use crate::classify::row::{Row, rows};
use crate::decode::Clue::*;

#[rustfmt::skip]
pub const POLICIES: &[Row] = rows! {
    "policy.filter" => ContentPolicy {
        phrases: "content filter|content management|safety system|safety filter|safety setting|content exists risk|\
            responsible ai|prohibited content|prohibited use|tripwire|data inspection|new_sensitive|nsfw|\
            content moderation|sexual|response blocked|prompt blocked|content blocked|banned word|prompt injection|\
            jailbreak|model refused|cannot assist with|敏感词|违禁|内容安全|内容审核|内容过滤|违反相关|审核不通过|\
            cannot help with|content rules",
        terms: ["content|prompt|input|output|image|message|response|text|word|内容|信息|输入", "inappropriate|\
            sensitive|unsafe|harmful|flagged|moderation|censored|敏感|违规|不安全|不当|不合规|filtered"],
        within: 5,
        veto_terms: "case sensitive",
    } "The output may contain inappropriate content";
    "policy.violation" => ContentPolicy {
        phrases: "policy violation|violates our policies",
        terms: ["safety|guardrail|moderation|recitation|content policy|content policies|usage policy|usage policies|\
            guideline|terms of service|安全策略", "block|blocked|violates|violation|flagged|rejected|triggered|refused|\
            filter|against|intervened|raised|违反|拦截|触发"],
        veto_terms: "security policy|cors|row level|iam",
        veto_clues: [OrdinaryRefusal],
    } "Candidate was blocked due to SAFETY";

    "storage.full" => Storage {
        phrases: "disk quota|storage quota|no space left|disk is full|磁盘空间|存储空间|errno 28|quotaexceedederror|\
            out of space|not enough storage|not enough space|disk space",
        terms: ["setitem|localstorage|indexeddb|domexception|execute on", "quota"],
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
        phrases: "context length|context window|context size|context limit|context overflow|maximum context|\
            max model len|maximum model length|maximum prompt length|maximum input length|max input length|\
            range of input length|inputs tokens|max_tokens must be at least 1|reduce the length of|n_ctx|\
            while the limit is|compact the conversation|prompt is too long|input is too long|conversation is too long|\
            tokens must be reduced|上下文长度|上下文窗口|上下文超",
        terms: ["conversation|chat", "maximum length|length limit|too long"],
        within: 4,
    } "The request exceeds the available context size";
    "parameter.max-tokens" => Validation / UnsupportedParameter {
        terms: ["max tokens|max completion tokens|max output tokens|maximum output tokens", (TOO_MUCH, INVALID, "range|\
            less than|at most|maximum allowed|范围")],
        veto_terms: "input tokens|prompt tokens",
    } "max_tokens is too large: 20000";
    "context.fewer" => ContextLength {
        terms: ["input|prompt", "less than|fewer than|at most|不能超过", "tokens"],
        within: 5,
    } "input must have less than 512 tokens";
    "context.tokens" => ContextLength {
        phrases: "token limit|too many tokens|maximum length exceeded|max bytes|reduce the prompt|内容过长",
        terms: ["prompt|input|context|conversation|history|token|message|sequence length|text|上下文|输入|对话|提示词|\
            消息|文本", TOO_MUCH],
        within: 5,
        veto_terms: "image|rate limit|too many requests|too many messages|error message|max retries|deadline|pdf|tools|\
            toolresult|tool_use|频率|并发",
        veto_clues: [OrdinaryRefusal, Status(429), FieldIssue, FormComplaint],
    } "prompt token count of 130389 exceeds the limit of 128000";
};
