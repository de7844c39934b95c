//! Words that say little. Where only these decide, an owner reads the error's own sentence, if it is plain.

use super::vocabulary::*;
use crate::classify::row::{Row, rows};
use crate::decode::Clue::*;

#[rustfmt::skip]
pub const ROWS: &[Row] = rows! {
    "faint.timeout" => Timeout { codes: "ECONNABORTED", phrases: ". timeout", in_tools: true }
        r#"{"name": "AxiosError", "code": "ECONNABORTED"}"#;
    // A page's own request that gets a web page has often met a proxy whose server is away.
    "faint.own-page" => Unavailable / EndpointNotFound {
        clues: [PageAsJson],
        needs_terms: "syntax error",
        veto_clues: [Provider],
    } r#"{"name": "SyntaxError", "message": "Unexpected token '<'"}"#;
    "faint.page" => NotFound / EndpointNotFound { clues: [PageAsJson] }
        "Unexpected token '<', \"<!DOCTYPE \"... is not valid JSON";
    "faint.key-named" => ProviderAuth {
        phrases: "invalid authentication|invalid bearer|invalid credential",
        terms: ["check|verify|检查|确认|核对", KEY],
        within: 4,
    } "Please check your API key";
    "faint.answer" => LlmParse {
        classes: "JSONDecode JSONParse TypeValidation",
        clues: [JsonRpc(-32006)],
        phrases: "invalid json|is not valid JSON|cannot parse json|json parse|end of json|in json at|expecting value|\
            unterminated string|json decode|type validation|after json|json data|looking for beginning|\
            after array element|cannot deserialize|cannot unmarshal|json解析|json格式|解析失败|json失败|json不完整|\
            格式不正确|格式错误",
        terms: ["response|reply|响应", "invalid|malformed|cannot parse|unexpected|cannot process|format|无效|格式"],
        within: 3,
        veto_terms: "json body|request body",
        veto_clues: [Page],
    } "Unexpected end of JSON input";
    "faint.finish" => ServerError { codes: "finish_error" } r#"{"choices": [{"finish_reason": "error"}]}"#;
    "faint.server" => ServerError {
        codes: "internal api_error http_error",
        classes: "ModelStreamError",
        clues: [JsonRpc(-32603)],
        phrases: "internal error|server error|server side|server encountered|upstream error|upstream request failed|\
            upstream failure|. model error|provider returned error|panic|内部错误|服务器错误|服务异常|服务器异常|\
            服务错误|服务调用失败|系统错误|系统异常|上游|invocation failed|function has crashed|resource limits|\
            internal problem|worker threw|non-2xx|server components render|on our end|on our side|server failed",
        veto_terms: ". internal error occurred .",
    } "服务器内部错误";
    "faint.login" => SessionExpired {
        phrases: ". unauthorized|invalid token .|invalid access token|invalid jwt|authentication is required|未授权|\
            未认证",
        terms: ["no|missing", "cookie ."],
        within: 3,
        veto_terms: DENIED,
    } "Unauthorized";
    "faint.key" => ProviderAuth {
        phrases: ("authentication failed|authentication error|auth error|invalid authentication|invalid credential|\
            cannot authenticate|login failed|login error|鉴权失败|认证失败|身份验证失败|令牌|登录失败", KEY),
        needs_clues: [Provider],
    } "DeepSeek: authentication failed";
    "faint.file" => Validation / BadAttachment {
        phrases: "maximum allowed size",
        terms: ["file size|files|upload|attachments", "must be less|must be smaller|maximum|up to|no more than|\
            are allowed"],
        within: 4,
        veto_terms: "open files",
    } "Only PNG files are allowed";
    "faint.reload" => Conflict / StalePage {
        terms: ["reload|refresh", "page", "expired|updated|outdated|version"],
        within: 10,
    } "The form has expired, so reload the page";
    "faint.install" => Config / MissingDependency {
        phrases: "must be installed|needs to be installed|. install|installed correctly",
        veto_terms: "failed",
    } "Docker must be installed";
    "faint.forbidden" => Forbidden {
        codes: "EACCES EPERM",
        phrases: (DENIED, "forbidden|permission denied|insufficient permission|authentication failed|bad credential|\
            request blocked|blocked by|blocked .|restricted|cannot authenticate|login failed|gated repo|拒绝访问|\
            禁止访问|鉴权失败|认证失败|受限|未开通|拦截|登录失败|winerror 5|errno 13|row-level security|unauthorized|\
            does not have access|insufficient scope"),
    } "Permission denied";
    "faint.request" => Validation {
        codes: "graphql_parse_failed",
        classes: "Zod Validation TooManyEmbeddingValuesForCall",
        clues: [JsonRpc(-32600), JsonRpc(-32602), JsonRpc(-32700)],
        phrases: "bad request|invalid request|invalid argument|invalid parameter|invalid params|invalid input|\
            invalid message|invalid value|invalid prompt|validation failed|failed validation|validation error|\
            unprocessable|field is required|missing required|missing parameter|bad user input|failed precondition|\
            out of range|payload too large|entity too large|request too large|参数错误|参数有误|参数无效|参数非法|\
            不能为空",
        terms: ["parameter|param|field", INVALID],
        within: 3,
    } "Bad request";
    "faint.missing" => NotFound {
        codes: "ENOENT",
        clues: [Close(4004)],
        phrases: (MISSING, "no conversation found|no session found|丢失|winerror 2|errno 2|os error 2|\
            no longer available|no longer exists"),
    } "对话不存在";
    "faint.conflict" => Conflict {
        phrases: "conflict|already exists|already registered|already taken|cannot be canceled|冲突|已存在|\
            already in use",
        retryable: false,
    } "Name already taken";
    "faint.unsupported" => Validation { clues: [JsonRpc(-32004), JsonRpc(-32005)], phrases: UNSUPPORTED }
        "Push Notification is not supported";
    "faint.mcp" => Mcp { clues: [Rpc], phrases: "mcp" } r#"{"jsonrpc": "2.0", "error": {"code": -32000}}"#;
    "faint.node" => Workflow { phrases: "error in node" } "error in node fetch: critical";
    "faint.unavailable" => Unavailable {
        clues: [Page],
        phrases: "unavailable|not available .|不可用|service offline|server is offline|back soon|\
            technical difficulties|project is paused",
    } "<html><body>Back soon</body></html>";
    "faint.network" => Network {
        codes: "request_error",
        classes: "APIConnection Connect RemoteProtocol Transport Socket",
        clues: [Closed, BrowserEvent],
        phrases: "cannot fetch|unreachable|cannot reach|disconnected|. network .|. aborted .|网络|offline",
    } "Failed to fetch the list of chats";
    "faint.bug" => Unknown / AppBug {
        classes: "Reference Attribute Name Key Index NullPointer NullReference DataClone Assertion InvalidCharacter",
    } "KeyError: 'choices'";
};

#[rustfmt::skip]
pub const VAGUE: &[Row] = rows! {
    // LangGraph's server puts this in place of every message.
    "vague.internal" => ServerError { phrases: "internal error" } "An internal error occurred";
    "vague.bug" => Unknown / AppBug { classes: "Type Range Syntax" } "TypeError: x is read-only";
    // An error that says nothing else often names the part that failed.
    "vague.runtime" => Runtime { phrases: "sandbox|docker|vm|code interpreter" } "Failed to acquire a sandbox";
    "vague.retrieval" => Retrieval { phrases: "embed|embedd|vector|retriever|rerank" } "The retriever gave up";
    "vague.patch" => Patch { phrases: "diff|patch .|patches|hunk|edit file" } "No hunks in this diff";
    "vague.workflow" => Workflow { phrases: "workflow|in graph|subgraph|root node|in node|node type" }
        "There is no root node";
    "vague.answer" => LlmParse { phrases: "parsed json|valid json|valid xml|json response|json output|无法解析" }
        "No valid XML in the reply";
    "vague.timeout" => Timeout { phrases: "timeout .", veto_clues: [FormComplaint] } "First token timeout (30s)";
    "vague.network" => Network { phrases: "websocket|proxy|dns|ssl|tls|连接" } "The proxy gave up";
    "vague.storage" => Storage { phrases: "database|checkpoint|localstorage" } "Could not open the database";
    "vague.setup" => Config { phrases: "config|configuration|configure|configured|environment variable|环境变量|配置" }
        "Check your configuration";
    "vague.wait" => RateLimit { clues: [ShortWait], phrases: "wait a minute|wait before" }
        "Wait 30 seconds before you ask for another code";
    "vague.later" => Unknown {
        phrases: "try again later|try later|transient|稍后再|稍后重试|稍后请重试|过一会|retry$|try again in|temporary|\
            temporarily",
        retryable: true,
    } "That went wrong. Please try again later.";
    // An app's own rules, in the words that most apps use for them.
    "vague.allowance" => Quota {
        phrases: "limited to|limit of|maximum number of|no more than|too many|free tier|free plan|seats|quota|used all",
        terms: ["limit|maximum", "reached|hit|exceeded"],
        veto_terms: "retries|attempts|size|characters|memory|mb|length|time limit",
    } "Each team is limited to 5 boards";
    "vague.conflict" => Conflict {
        phrases: "already|in use|cannot be deleted|duplicated|has been modified|已经|name exists|name is taken|\
            someone else|another user|version mismatch|last admin|last owner",
        retryable: false,
    } "This room was already booked";
    "vague.forbidden" => Forbidden {
        phrases: "permission|privileges|do not own|not a member|has been disabled|banned|权限|verify your email|\
            registration is closed|read-only|approval|turned off|allowlist|whitelist|guests|access rights|\
            lack the rights",
        terms: ["only|must be|requires", "owner|admin|administrator|author|members"],
        within: 3,
    } "Only the owner can delete this project";
    "vague.rule" => Validation {
        phrases: "incorrect|must|may only|can only contain|at least|at most|is required|too short|too long|\
            cannot be empty|cannot be blank|必须|不能|enter a valid|is not a valid|cannot exceed|cannot be before|\
            cannot contain|does not match|characters|is invalid$|. invalid email|. invalid phone|. invalid date|\
            . invalid name|fill in|badly formatted|not a number|is missing$|too small|too large|yourself",
    } "A name may only contain letters";
};
