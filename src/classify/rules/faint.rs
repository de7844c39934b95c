//! Words that say little. Where only these decide, an owner reads the error's own sentence, if it is plain.

use super::languages as other;
use super::vocabulary::*;
use crate::classify::row::{Row, rows};
use crate::decode::Clue::*;

/// A parser calls its input invalid, and its pieces tokens.
const PARSER: &str = "syntax error|unexpected token|at line";

#[rustfmt::skip]
pub const ROWS: &[Row] = rows! {
    "faint.timeout" => Timeout { codes: "ECONNABORTED", phrases: ". timeout|stalled", in_tools: true }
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
        terms: ["check|verify|检查", KEY],
        within: 4,
    } "Please check your API key";
    "faint.answer" => LlmParse {
        classes: "JSONDecode JSONParse TypeValidation",
        clues: [JsonRpc(-32006)],
        phrases: "invalid json|is not valid JSON|cannot parse json|json parse|after json|end of json|in json at|\
            expecting value|unterminated string|type validation|after array element|looking for beginning|\
            cannot deserialize|cannot unmarshal|解析失败|格式错误",
        terms: ["response|reply|result|响应", "invalid*|无效|malformed|cannot parse|unexpected|cannot process|format|\
            格式"],
        within: 3,
        veto_terms: "json body|request body",
        veto_clues: [Page],
    } "Unexpected end of JSON input";
    "faint.finish" => ServerError { codes: "finish_error" } r#"{"choices": [{"finish_reason": "error"}]}"#;
    "faint.server" => ServerError {
        codes: "internal api_error http_error",
        classes: "ModelStreamError",
        clues: [JsonRpc(-32603)],
        phrases: ("internal error|server error|server side|upstream error|upstream request failed|. model error|\
            provider returned error|panic|内部错误|服务器错误|服务异常|系统错误|上游|resource limits|internal problem|\
            non-2xx|server components render|on our end|server ran into|on our side|服务器异常|系统异常",
            other::SERVER_FAULT),
        veto_terms: ". internal error occurred .",
    } "服务器内部错误";
    "faint.login" => SessionExpired {
        phrases: ". unauthorized|invalid token .|authentication is required|未授权|invalid access token|invalid jwt",
        terms: ["no|missing", "cookie ."],
        within: 3,
        veto_terms: DENIED,
    } "Unauthorized";
    "faint.token" => SessionExpired {
        terms: [("authorization", other::TOKEN), (EXPIRED, INVALID)],
        within: 1,
        veto_terms: (PARSER, "must"),
    } "Неверный токен";
    "faint.key" => ProviderAuth {
        phrases: ("authentication failed|authentication error|invalid authentication|invalid credential|\
            cannot authenticate|login failed|认证失败|令牌|登录失败", KEY),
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
        terms: ["reload|refresh", "expired|updated|outdated|out of date|new version|mismatch"],
        within: 10,
        needs_terms: "page|tab",
    } "The form has expired, so reload the page";
    "faint.install" => Config / MissingDependency {
        phrases: "must be installed|. install|installed correctly",
        veto_terms: "failed",
    } "Docker must be installed";
    "faint.forbidden" => Forbidden {
        codes: "EACCES EPERM",
        phrases: (DENIED, "forbidden|permission denied|authentication failed|bad credential|blocked .|restricted|\
            cannot authenticate|login failed|拒绝访问|鉴权失败|认证失败|登录失败|winerror 5|errno 13|\
            row-level security|unauthorized|does not have access|insufficient scope|blocked by",
            other::PERMISSION),
    } "Permission denied";
    "faint.request" => Validation {
        codes: "graphql_parse_failed",
        classes: "Zod Validation TooManyEmbeddingValuesForCall",
        clues: [JsonRpc(-32600), JsonRpc(-32602), JsonRpc(-32700)],
        phrases: "bad request|invalid request|invalid argument|invalid parameter|invalid input|invalid message|\
            invalid value|invalid prompt|validation failed|failed validation|validation error|unprocessable|\
            missing required|missing parameter|out of range|payload too large|entity too large|参数错误|不能为空",
        terms: ["parameter|param|field", INVALID],
        within: 3,
    } "Bad request";
    "faint.missing" => NotFound {
        codes: "ENOENT",
        clues: [Close(4004)],
        phrases: (MISSING, "丢失|winerror 2|errno 2|os error 2|no longer available|no longer exists"),
        terms: ["no|aucun*|kein*|nenhum*|ningún", "found|trouvé|gefunden|encontrad*"],
        within: 2,
    } "对话不存在";
    "faint.conflict" => Conflict {
        phrases: ("conflict|already exists|already registered|already taken|cannot be canceled|冲突|已存在",
            other::DUPLICATE),
        retryable: false,
    } "Name already taken";
    "faint.unsupported" => Validation { clues: [JsonRpc(-32004), JsonRpc(-32005)], phrases: UNSUPPORTED }
        "Push Notification is not supported";
    "faint.mcp" => Mcp { clues: [Rpc], phrases: "mcp" } r#"{"jsonrpc": "2.0", "error": {"code": -32000}}"#;
    "faint.node" => Workflow { phrases: "error in node" } "error in node fetch: critical";
    "faint.unavailable" => Unavailable {
        clues: [Page],
        phrases: ("unavailable|not available .|不可用|service offline|back soon|paused|fuera de línea|\
            technical difficulties", other::UNAVAILABLE),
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
    "vague.runtime" => Runtime { phrases: "sandbox|cannot launch|crashed|terminated|server exited|exit code|docker|\
            code interpreter" } "Failed to acquire a sandbox";
    "vague.retrieval" => Retrieval { phrases: "embed|embedd|vector|retriever|rerank" } "The retriever gave up";
    "vague.patch" => Patch { phrases: "diff|patch .|hunk" } "No hunks in this diff";
    "vague.workflow" => Workflow { phrases: "workflow|. component|node cannot|subgraph|root node|in node" }
        "There is no root node";
    "vague.answer" => LlmParse { phrases: "parsed json|valid json|json output|无法解析" }
        "The JSON output was odd";
    "vague.timeout" => Timeout { phrases: "timeout .", veto_clues: [FormComplaint] } "First token timeout (30s)";
    "vague.network" => Network { phrases: "websocket|proxy|dns|ssl|tls|连接" } "The proxy gave up";
    "vague.storage" => Storage { phrases: "database|checkpoint|cannot save|\
            localstorage" } "Could not open the database";
    "vague.setup" => Config { phrases: "config|configuration|configure|configured|environment variable|env var|\
            环境变量|配置" }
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
        phrases: "limited to|limit of|maximum number of|no more than|too many|free tier|seats|quota|used all",
        terms: ["limit|maximum", "reached|hit|exceeded"],
        veto_terms: "retries|attempts|size|characters|memory|mb|length|time limit",
    } "Each team is limited to 5 boards";
    "vague.conflict" => Conflict {
        phrases: "already|in use|duplicated|has been modified|已经|name exists|name is taken|someone else|another user|\
            version mismatch|last admin|last owner",
        terms: ["cannot be deleted|cannot be removed", "use|because|while|last"],
        retryable: false,
    } "This room was already booked";
    "vague.forbidden" => Forbidden {
        phrases: "permission|privileges|do not own|not a member|not an admin|pending activation|has been disabled|\
            banned|权限|verify your email|registration is closed|read-only|approval|turned off|allowlist|guests|\
            lack the rights",
        terms: ["only|must be|requires", "owner|admin|administrator|members"],
        within: 3,
    } "Only the owner can delete this project";
    "vague.rule" => Validation {
        phrases: (INVALID, other::REQUIRED, "cannot be the same|not strong|must|should contain|may only|at least|\
            at most|is required|too long|too short|cannot be empty|cannot be blank|必须|不能|enter a valid|\
            cannot exceed|cannot be before|cannot contain|does not match|characters|fill in|badly formatted|\
            not a number|is missing$|too small|too large|yourself|your own"),
        veto_terms: (PARSER, "went wrong|deu errado"),
    } "A name may only contain letters";
};
