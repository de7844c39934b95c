//! Words that say little. Where only these decide, an owner reads the error's own sentence, if it is plain.

use super::languages as other;
use super::vocabulary::*;
use crate::classify::row::{Row, rows};
use crate::decode::Clue::*;

#[rustfmt::skip]
pub const ROWS: &[Row] = rows! {
    "faint.timeout" => Timeout {
        codes: "ECONNABORTED",
        phrases: ". timeout|stalled",
        veto_clues: [FormComplaint],
        in_tools: true,
    } r#"{"name": "AxiosError", "code": "ECONNABORTED"}"#;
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
        phrases: "invalid json|is not valid JSON|json decode|decode json|expected json|. failed to parse$|\
            cannot parse json|json parse|after json|end of json|in json at|expecting value|unterminated string|\
            type validation|after array element|looking for beginning|cannot deserialize|cannot unmarshal|解析失败|\
            格式错误",
        terms: ["response|reply|result|响应", "invalid*|malformed|cannot parse|unexpected|cannot process|format|无效|\
            格式"],
        within: 3,
        veto_terms: "request body",
        veto_clues: [Page],
    } "Unexpected end of JSON input";
    "faint.finish" => ServerError { codes: "finish_error" } r#"{"choices": [{"finish_reason": "error"}]}"#;
    "faint.server" => ServerError {
        codes: "internal api_error http_error",
        classes: "ModelStreamError",
        clues: [JsonRpc(-32603)],
        phrases: "internal error|internal problem|server error|server side|server ran into|on our end|on our side|\
            upstream error|. model error|provider returned error|panic|resource limits|invocation failed|non-2xx|\
            server components render|内部错误|内部异常|服务器错误|服务异常|系统错误|系统异常|上游",
        veto_terms: ". internal error occurred .",
    } "服务器内部错误";
    "faint.login" => SessionExpired {
        phrases: ". unauthorized .|invalid token .|authentication is required .|invalid access token|invalid jwt|\
            未授权",
        terms: ["no|missing", "cookie ."],
        within: 3,
        veto_terms: DENIED,
    } "Unauthorized";
    // It may be anyone's token, which is too little to sign the user out.
    "faint.token" => ProviderAuth {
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
        terms: [(FILE, MEDIA), "must be less|must be smaller|maximum|limit|up to|no more than|are allowed|\
            are supported"],
        within: 4,
        veto_terms: DENIED,
    } "Only PNG files are allowed";
    "faint.reload" => Conflict / StalePage {
        terms: ["reload|refresh", "expired|updated|deployed|outdated|out of date|new version|mismatch"],
        within: 10,
        needs_terms: "page|tab|new version",
    } "The site was updated, so reload the page";
    "faint.install" => Config / MissingDependency {
        phrases: "must be installed|. install|please install|is installed$",
    } "Docker must be installed";
    "faint.program" => Config / MissingDependency {
        terms: ["cannot run|cannot launch|cannot start|cannot execute|exec|bash|zsh", (MISSING, "enoent|os error 2")],
        within: 16,
    } "Failed to run the converter: No such file or directory";
    "faint.forbidden" => Forbidden {
        codes: "EACCES EPERM",
        classes: "Security",
        phrases: (DENIED, "forbidden|permission denied|authentication failed|bad credential|blocked .|restricted|\
            cannot authenticate|login failed|winerror 5|errno 13|unauthorized|does not have access|insufficient scope|\
            blocked by|拒绝访问|鉴权失败|认证失败"),
    } "Permission denied";
    "faint.request" => Validation {
        codes: "graphql_parse_failed",
        classes: "Zod Validation TooManyEmbeddingValuesForCall",
        clues: [JsonRpc(-32600), JsonRpc(-32602), JsonRpc(-32700)],
        phrases: "bad request|invalid request|invalid argument|invalid parameter|invalid input|invalid message|\
            invalid value|invalid prompt|validation failed|failed validation|validation error|unprocessable|\
            missing required|missing parameter|required input|must provide|name is required|out of range|\
            payload too large|entity too large|参数错误|不能为空",
        terms: ["parameter|param|field", INVALID],
        within: 3,
    } "Bad request";
    "faint.missing" => NotFound {
        codes: "ENOENT",
        clues: [Close(4004)],
        phrases: (MISSING, "winerror 2|errno 2|os error 2|no longer available|丢失"),
        terms: ["no", "found"],
        within: 2,
    } "对话不存在";
    "faint.conflict" => Conflict {
        phrases: "conflict|already exists|already registered|already taken|cannot be canceled|冲突|已存在",
        retryable: false,
    } "Name already taken";
    "faint.unsupported" => Validation { clues: [JsonRpc(-32004), JsonRpc(-32005)], phrases: UNSUPPORTED }
        "Push Notification is not supported";
    "faint.mcp" => Mcp { clues: [Rpc], phrases: "mcp" } r#"{"jsonrpc": "2.0", "error": {"code": -32000}}"#;
    "faint.node" => Workflow { phrases: "error in node" } "error in node fetch: critical";
    "faint.unavailable" => Unavailable {
        clues: [Page],
        phrases: ". unavailable|back soon|paused|technical difficulties|不可用",
        terms: ["server|service|site|api|backend|provider|model|process|system", "unavailable|not available|offline"],
        within: 3,
    } "<html><body>Back soon</body></html>";
    "faint.network" => Network {
        codes: "request_error",
        classes: "APIConnection Connect RemoteProtocol Transport Socket",
        clues: [Closed, BrowserEvent],
        phrases: "cannot fetch|unreachable|cannot reach|disconnected|. network .|. aborted$|offline|网络",
    } "Failed to fetch the list of chats";
    "faint.bug" => Unknown / AppBug {
        classes: "Reference Attribute Name Key Index NullPointer NullReference DataClone Assertion InvalidCharacter",
    } "KeyError: 'choices'";
};
