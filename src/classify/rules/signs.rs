//! Rows that decide no kind, but tell the others what sort of error this is. Their own kind means nothing.

use super::vocabulary::*;
use crate::classify::row::{Row, rows};
use crate::decode::Clue::*;

#[rustfmt::skip]
pub const PROVIDERS: &[Row] = rows! {
    "provider.named" => Config {
        codes: "authentication_error request_too_large invalid_request_error not_found_error bad_request_error",
        phrases: (LOCAL_SERVER, "provider|llm|openai|chatgpt|gpt|anthropic|claude|gemini|generative ai|vertex|azure|\
            bedrock|openrouter|groq|mistral|cohere|deepseek|litellm|huggingface|grok|qwen|dashscope|moonshot|kimi|\
            copilot|codex|upstream|bad response status|new api|status code (no body|vllm|chat completion|\
            api error: 400|incorrect api key provided|invalid x-api-key|api key not valid|exceeded your current quota|\
            上游|渠道|模型"),
    } "Anthropic returned 403";
    // The AI SDK throws the same class when the app's own route refuses.
    "provider.call" => Config { classes: "APICall", veto_clues: [Url] } "AI_APICallError: Unauthorized";
};

#[rustfmt::skip]
pub const MODELS: &[Row] = rows! {
    "sign.models" => Config {
        clues: [Provider, QuotedBody, StatusInWords, StatusAsCode],
        phrases: "model|token|prompt|assistant|agent|completion|embedding|multimodal|vision|system message|tool call|\
            tool use|tool result|function call|image_url|max tokens|enable_thinking|tool_choice|response_format|\
            reasoning|json schema|nonetype|support tools|messages.0|messages.1|上下文",
    } r#"{"status": 400, "message": "The assistant and user roles must alternate"}"#;
};

#[rustfmt::skip]
pub const FORMS: &[Row] = rows! {
    "sign.form" => Validation {
        phrases: "must be positive|must be a number|must be an integer|must be later|must be between|must be greater|\
            name is required|must not exceed|. enter|please enter|name is too long",
    } "The rate limit must be a number";
};

#[rustfmt::skip]
pub const DUPLICATES: &[Row] = rows! {
    "sign.duplicate" => Conflict {
        codes: "23505 P2002",
        clues: [Grpc(6)],
        phrases: "unique constraint|已存在",
        terms: ["already|duplicate", "exists|registered|taken|in use|used|member|key|entry"],
        within: 2,
    } "409 Email already registered";
};
