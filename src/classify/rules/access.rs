//! Keys, settings, regions and models that are missing or refused.

use super::languages as other;
use super::vocabulary::*;
use crate::classify::row::{Row, rows};
use crate::decode::Clue::*;

const NO_KEY: &str = "no key found|default credentials|no api key|no auth credential|no auth available|未提供令牌";

#[rustfmt::skip]
pub const ROWS: &[Row] = rows! {
    // OpenAI Realtime and Gemini Live end every call after a while.
    "session.duration" => Timeout {
        phrases: "maximum session duration|goaway signal",
        terms: ["session", "maximum duration"],
    } "Your session hit the maximum duration of 60 minutes.";
    "session.realtime" => Timeout { codes: "session_expired", needs_clues: [Realtime] }
        r#"{"type": "error", "event_id": "e", "error": {"code": "session_expired"}}"#;
    "mcp.server" => Mcp {
        classes: "MCPClient",
        phrases: "mcp server|mcp client|streamable http error|sse error: non 200|no valid session id|mcp服务",
        in_tools: true,
    } "Streamable HTTP error: Error POSTing to endpoint: Unauthorized";
    "session.code" => SessionExpired {
        codes: "session_expired invalid_session_api_key SESSION$TIMEOUT_MESSAGE token_expired",
        classes: "TokenExpired",
    } "invalid_session_api_key";
    // It often goes on to suggest an API key.
    "account.policy" => Forbidden {
        phrases: "disabled by your organization|organization has disabled|disabled by your administrator",
    } "Your organization has disabled this. Use an API key.";
    "key.rejected" => ProviderAuth {
        phrases: "security token|request signature|invalid key .|key错误|密钥错误|无效令牌",
        terms: [KEY, (INVALID, EXPIRED, DISABLED, "rejected|is not right|not recognized|등록되지")],
        within: 6,
    } "The API key you gave is not valid";
    "key.absent" => ProviderAuth / MissingKey {
        phrases: NO_KEY,
        terms: [KEY, UNSET],
        within: 6,
        needs_clues: [Status(401)],
    } "401 You didn't provide an API key";
    "key.missing" => Config / MissingKey {
        phrases: (NO_KEY, "missing credential|no credential|cannot locate credential|cannot load credential|\
            credentials are not initialized|cannot resolve authentication"),
        terms: [KEY, (UNSET, MISSING, other::ENTER, "need|require|enter|add|configure|set up|set|provide|请先|请填|\
            请输入|必须")],
        within: 6,
        veto_clues: [Status(401), FormComplaint],
    } "OPENAI_API_KEY is not set";
    "key.variable" => Config / MissingKey {
        phrases: "missing environment variable|missing authorization header",
        needs_terms: (KEY, "authorization header"),
        veto_clues: [Status(401), OrdinaryRefusal],
    } "Missing environment variable: `ACME_API_KEY`";
    "region.blocked" => Forbidden / RegionBlocked {
        phrases: "geo blocked",
        terms: ["country|region|territory|user location|in your location|地区|国家",
            (UNSUPPORTED, "not available|unavailable|not allowed|restricted|blocked|does not serve|不可|无法使用|\
            限制")],
        veto_terms: "may|might",
        veto_clues: [FormRefusal, FieldIssue],
    } "This model is not available in your country";

    "input.no-endpoint" => NotFound / UnsupportedInput { terms: ["no endpoints found", "support"], within: 4 }
        "No endpoints found that support tool use";
    "input.unsupported" => Validation / UnsupportedInput {
        phrases: "is not multimodal|is not a vision|invalid part type|must support|unknown variant image_url|\
            enable auto tool choice",
        terms: ["image|image_url|vision|multimodal|audio|video|pdf|tool|function call|thinking|reasoning|embeddings|\
            code execution|search|图片|图像|工具", (UNSUPPORTED, "is not enabled|does not accept")],
        within: 5,
        veto_terms: "format|image format|mime type|media type|mcp error",
        veto_clues: [OrdinaryRefusal],
    } "llama2 does not support tools";
    "parameter.unsupported" => Validation / UnsupportedParameter {
        phrases: "extra inputs are not permitted|extra fields are not permitted|unsupported value|invalid schema for|\
            system messages are not allowed|invalid json payload",
        terms: ["parameter|param|argument|property|json schema|参数", (UNSUPPORTED, "unknown|unrecognized|deprecated")],
        within: 6,
        veto_clues: [OrdinaryRefusal],
    } "Unsupported parameter: 'logprobs'";
    "parameter.named" => Validation / UnsupportedParameter {
        terms: ["temperature|max tokens|max completion tokens|tool_choice|response_format|stream_options|\
            reasoning_effort|enable_thinking|thinking type",
            (UNSUPPORTED, INVALID,
            "must|should|required|deprecated|not allowed|not permitted|only|range|not set|too large|too small|at least|\
            exceeded|unavailable|is not enabled|必须")],
        veto_clues: [OrdinaryRefusal],
    } "temperature is deprecated for this model";

    "model.missing" => NotFound / ModelNotFound {
        phrases: "unknown model|invalid model|unsupported model|is not a known model|is not a chat model|\
            model is not supported .|valid model identifier|with the selected model|on-demand throughput|\
            no endpoints found|no allowed providers|no available channel|无可用渠道",
        terms: [MODEL, (MISSING, "decommissioned|deprecated|retired|no longer available|no longer supported|\
            not installed|not downloaded|未安装")],
        within: 6,
    } "The model gpt-9 does not exist";
    "model.invalid" => NotFound / ModelNotFound {
        terms: [MODEL, (INVALID, "not available|not supported .|not supported in|not supported by|暂不支持|不可用")],
        within: 3,
        veto_terms: "invalid response|memory|temporarily",
        veto_clues: [FieldIssue, Status(503)],
    } "The provided model identifier is invalid";
    "model.closed" => Forbidden / ModelNotFound {
        phrases: "does not have access to the model with",
        terms: [MODEL, DENIED],
    } "This key is not allowed to access the model";
    "model.refused" => Forbidden / ModelNotFound {
        terms: [MODEL, "does not have access|only|limited to|仅限|限制为"],
        needs_clues: [Status(403)],
    } "403 Your project does not have access to the model";
    "model.named" => NotFound / ModelNotFound { phrases: ". model .", needs_clues: [Status(404)] }
        r#"{"status": 404, "message": "model: claude-0"}"#;
    "endpoint.wrong" => NotFound / EndpointNotFound {
        phrases: "404 page not found|invalid url (post|endpoint not found|no route for|route not found|\
            unsupported openapi method|invalid base url|method not allowed|. cannot POST .|. cannot GET .|\
            unexpected endpoint|地址填写错误",
        terms: ["route post|route get", "not found"],
        within: 3,
    } "Cannot POST /v2/chat";

    "setup.missing" => Config {
        phrases: "configuration error|invalid config*|misconfigured|config validation|cannot configure|not configured|\
            first configure|must set up|is not set up .|unknown provider|unsupported provider|provider not found|\
            provider not provided|provider is not set|model is required .|select a model .|model not loaded|\
            . invalid url .|配置错误|未配置|没有配置",
        terms: ["environment variable|env var|base url|endpoint|config|configuration",
            (UNSET, "not selected|requires setting|is invalid")],
        within: 4,
        veto_clues: [OrdinaryRefusal],
    } "Environment variable BASE_URL is not set";
    "setup.none" => Config {
        terms: ["no", "model|provider|client|endpoint", "selected|set|configured|specified"],
        within: 3,
    } "No model selected";
    "account.blocked" => Forbidden {
        phrases: "must be verified|not eligible|封禁",
        terms: ["account|organization|账户|账号|用户", (DISABLED, "banned|terminated|locked|not approved|锁定|风险")],
        within: 4,
    } "This account has been suspended";
};
