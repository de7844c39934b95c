//! What vendors' codes and phrases mean. The first row that matches wins, so the order is the precedence:
//!
//! 1. a specific code or phrase, at any depth;
//! 2. the subsystem that wrapped the error, which keeps its kind over a refused connection or a "not found";
//! 3. general causes, and the names of protocols' codes;
//! 4. the HTTP status or close code;
//! 5. classes and words that say little.
//!
//! Codes ignore letter case and punctuation, and a leading module or trailing `Error` or `Exception`. Phrases are
//! written in lower case without punctuation, and match as `Prose::has` says.

use crate::model::Kind::{self, *};
use crate::words::{Words, words};

pub struct Rule {
    pub kind: Kind,
    pub codes: Words,
    /// Separated by `|`.
    pub phrases: &'static str,
}

macro_rules! rule {
    ($kind:ident, $codes:literal, $phrases:literal) => {
        Rule { kind: $kind, codes: words!($codes), phrases: $phrases }
    };
}

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    // 1. Specific. Rows that correct a misleading code come before that code's row.
    rule!(Validation, "input_too_large", "message larger than max|received message larger"),
    rule!(Cancelled, "GraphInterrupt NodeInterrupt", "graph interrupted|interrupt at node"),
    rule!(Storage, "QuotaExceededError NS_ERROR_DOM_QUOTA_REACHED", "setitem*quota|disk quota|storage quota"),
    rule!(ContextLength,
        "context_length_exceeded ContextWindowExceeded LLMContextWindowExceed model_context_window_exceeded TokenLimitExceeded
        request_too_large exceed_context_size string_above_max_length ContextOverflow",
        "context length|context window|context size|context limit|prompt is too long|prompt too long|input is too long|\
        request too large|too large for model|input token count*exceeds|token limit reached|exceed input token limit|\
        maximum prompt length|too many input tokens|reduce the length of the messages|maximum model length"),
    rule!(ContentPolicy,
        "content_filter content_filtered content_policy_violation LLM_CONTENT_POLICY_VIOLATION ResponsibleAIPolicyViolation
        moderation_blocked invalid_prompt refusal safety recitation blocklist prohibited_content spii image_safety
        guardrail_intervened block_reason ContentFilterFinishReason",
        "content filter|content policy|content management policy|safety system|was flagged|usage polic|\
        blocked*safety|violated guardrail"),
    // Gemini words a limit per minute like an empty balance.
    rule!(Quota, "daily_quota", "quota exceeded for metric**limit 0 "),
    rule!(RateLimit, "short_quota", "exceeded your current quota**retry in|quota exceeded for*per minute|quota exceeded for**requests_per_minute"),
    rule!(Quota,
        "insufficient_quota quota_exceeded insufficient_credits insufficient_balance out_of_credit LLM_OUT_OF_CREDITS
        billing billing_hard_limit_reached billing_not_active enforced_spend_limit_reached spend_limit_reached
        usage_limit_reached ServiceQuotaExceeded BudgetExceeded MaxBudgetReached payment_required",
        "exceeded your current quota|credit balance|more credits|enough credit|out of credit|insufficient credit|\
        insufficient balance|insufficient funds|insufficient quota|usage limit|spend limit|spending limit|maximum budget|\
        budget has been exceeded|budget exceeded|exceededbudget|payment required|key limit exceeded|billing hard limit|余 额 不 足"),
    rule!(GitAuth, "GIT_PROVIDER_AUTHENTICATION",
        "invalid github token|invalid gitlab token|invalid bitbucket token|git provider*token|git provider auth|\
        could not read username|authentication failed for http|permission denied publickey"),
    rule!(SessionExpired, "session_expired invalid_session_api_key SESSION$TIMEOUT_MESSAGE token_expired TokenExpired ExpiredSignature",
        "session expired|session has expired|session*maximum duration|session api key|jwt expired"),
    rule!(Config, "LoadAPIKey LoadSetting SETTINGS_NOT_FOUND CredentialsProvider DefaultCredentials AgentNotRegistered",
        "api key is missing|missing credentials|no api key|missing*api key|provider not provided|settings not found|api_key client option must be set|not configured|\
        environment variable*missing|environment variable*not set|unable to locate credentials|region is missing|\
        could not resolve authentication method"),
    rule!(ProviderAuth,
        "invalid_api_key API_KEY_INVALID API_KEY_EXPIRED LLM_AUTHENTICATION UnrecognizedClient InvalidSignature ExpiredToken
        InvalidClientTokenId IncompleteSignature invalid_organization",
        "incorrect api key|invalid api key|invalid x api key|api key not valid|api key expired|api key*invalid|\
        api key*leaked|subscription key|security token included|no auth credentials"),
    rule!(MaxSteps, "MaxIterationsReached MaxTurnsExceeded GraphRecursion max_steps_exceeded error_max_turns AgentStuckInLoop",
        "maximum iteration|max iterations|max steps|maximum steps|maximum number of steps|max turns|recursion limit|\
        iteration limit|step limit|stuck in a loop"),
    rule!(ToolNotFound, "NoSuchTool tool_not_found unknown_tool FunctionCallNotExists",
        "unknown tool|tool ? not found|tool not found|tool ? is invalid|tool*is not registered|unavailable tool|no such tool|is not a valid tool"),
    rule!(LlmParse,
        "llm_parse tool_use_failed json_validate_failed OutputParser NoObjectGenerated NoContentGenerated NoOutputGenerated
        EmptyResponseBody JSONParse InvalidToolInput InvalidToolArguments InvalidResponseData LLMMalformedAction LLMNoAction
        LLMNoResponse LLMResponse FunctionCallValidation malformed_function_call invalid_response parsing",
        "parse tool call|parsing arguments|parsing tool call|parse llm|parse model output|empty*response from|\
        no response from llm|no response received from the llm|empty response|returned no choices|no choices"),
    rule!(Unavailable, "overloaded ModelNotReady LLM_SERVICE_UNAVAILABLE BrokenCircuit circuit_open",
        "overloaded|circuit breaker|server busy|over capacity|capacity exceeded|no healthy upstream|no deployments available|\
        high demand|model is loading"),
    rule!(RateLimit,
        "rate_limit rate_limited rate_limit_exceeded llm_rate_limit throttling throttled too_many_requests slow_down
        AGENT_RATE_LIMITED_STOPPED_MESSAGE resource_exhausted grpc8",
        "rate limit|ratelimited|ratelimitexc|too many requests|throttl|resource exhausted|请 求 过 于 频 繁"),
    rule!(Runtime, "RUNTIME_DISCONNECTED ACTION_NOT_EXECUTED_ERROR AgentRuntimeDisconnected AgentRuntimeUnavailable AgentRuntimeNotReady", ""),
    // A timeout aborts its request, so it comes before a cancel.
    rule!(Timeout,
        "timeout llm_timeout timed_out APITimeout APIConnectionTimeout ReadTimeout ConnectTimeout ModelTimeout RequestTimeout
        execution_timeout deadline_exceeded gateway_timeout ETIMEDOUT ESOCKETTIMEDOUT UND_ERR_CONNECT_TIMEOUT
        UND_ERR_HEADERS_TIMEOUT UND_ERR_BODY_TIMEOUT grpc4",
        "timed out|time out |deadline exceeded|timeout of |timeout after|timeout exceeded|timeout occurred|timeout while|\
        timeout waiting|request timeout|gateway timeout|i o timeout|handshake timeout|connection timeout|read timeout|\
        ping timeout|statement timeout|due to timeout|initialisation timeout"),
    rule!(Cancelled, "abort AbortError ABORT_ERR APIUserAbort UserCancelled cancelled canceled client_closed_request ACTION_NOT_EXECUTED_STOPPED grpc1 499",
        "context canceled|operation was aborted|request was aborted|request aborted|user aborted|signal is aborted|\
        fetch is aborted|request cancel|request was cancel|operation was cancel|task was cancel|call cancel|run was cancel|\
        cancelled by user|cancelled by the user|canceled by user|canceled by the user|stop button|user cancel|client disconnect"),
    rule!(Conflict, "conflict conversation_already_has_active_response SerializationFailure 40001 40P01 grpc10",
        "deadlock|could not serialize access|database is locked|already in progress|already running|already has an active"),
    rule!(Patch, "patch", "failed to apply*patch|patch does not apply|hunk*failed"),

    // 2. Subsystems
    rule!(Runtime, "sandbox AgentRuntime AgentRuntimeBuild AgentRuntimeNotFound", "sandbox |runtime disconnected|runtime system may have"),
    rule!(Validation, "", "input validation error|validation error for|validation errors for"),
    rule!(Mcp, "mcp_error server_type", "mcp server|mcp transport"),
    rule!(Retrieval, "embedding vector_store retriever loader splitter", "vector store|failed to embed"),
    rule!(Storage, "memory cache store storage checkpoint ENOSPC", "save checkpoint|load checkpoint|no space left"),
    rule!(Tool, "tool ToolExecution tool_failed", "tool*encountered a problem|error executing tool|tool execution failed|observed output of cmd"),
    rule!(Config, "config configuration", ""),
    rule!(Workflow, "prompt_error graph_error callback workflow InvalidUpdate",
        "entry point not set|node not found|no outgoing edge|conditional edge|panic in*node|parallel execution"),

    // 3. General causes
    rule!(Network,
        "network connection APIConnection Connect_Error ConnectionRefused ConnectionReset RemoteProtocol Transport Socket
        ECONNREFUSED ECONNRESET ENOTFOUND EAI_AGAIN EHOSTUNREACH ENETUNREACH EPIPE UND_ERR_SOCKET terminated stream_interrupted
        failed_to_fetch fetch_failed load_failed",
        "networkerror|network error|network request failed|network connection|\
        network is unreachable|connection refused|connection reset|connection closed|connection error|connection lost|\
        connection aborted|connection attempts failed|could not connect|cannot connect|unable to connect|failed to connect|\
        couldnt connect|appears to be offline|error in input stream|socket hang up|other side closed|broken pipe|no such host|\
        name resolution|websocket error|xhr poll error|transport close|transport error|error sending request|premature close|\
        peer closed connection|socket connection was closed|error reading a body|server disconnected|certificate"),
    rule!(SessionExpired, "unauthenticated unauthorized authentication not_authenticated invalid_token NoCredentials grpc16",
        "not authenticated|not signed in|not logged in|token expired|token has expired|no ? cookie|missing*cookie"),
    rule!(Forbidden, "forbidden permission permission_denied AccessDenied request_forbidden NotAllowed Security grpc7", "location is not supported"),
    rule!(NotFound, "not_found model_not_found model_decommissioned ResourceNotFound DeploymentNotFound NoSuchModel unimplemented 32601 grpc5 grpc12", ""),
    rule!(Unavailable, "unavailable service_unavailable bad_gateway grpc14", ""),
    rule!(Conflict, "aborted already_exists grpc6", ""),
    rule!(LlmParse, "", "invalid command format|failed to parse json|failed to parse*plan|failed to parse*response|invalid json*model"),
    rule!(Validation, "validation TypeValidation Zod UnsupportedParams invalid_argument bad_user_input graphql_validation_failed graphql_parse_failed 32602 grpc3", ""),

    // 4. Statuses and close codes. A 500 is often another status, wrapped.
    rule!(SessionExpired, "401 419 440 close3000 close4001 close4401", "401 unauthorized"),
    rule!(Quota, "402", ""),
    rule!(RateLimit, "429 close4029 close4429", ""),
    rule!(Forbidden, "403 451 close1008 close3003 close4003 close4403", "403 forbidden"),
    rule!(NotFound, "404 410 close4004 close4404", "404 not found"),
    rule!(Timeout, "408 504 522 524 close3008 close4408", ""),
    rule!(Conflict, "409 423 close4409", ""),
    rule!(ContextLength, "413", ""),
    rule!(Unavailable, "498 502 503 521 523 525 526 529 530 close1012 close1013 close1014", "bad gateway|service unavailable|temporarily unavailable"),
    rule!(ServerError, "424 5xx close1011 close4500", "internal server error"),
    rule!(Validation, "4xx close1002 close1003 close1007 close1009 close4400", ""),

    // 5. Words that say little
    rule!(Timeout, "ECONNABORTED", ""),
    rule!(ServerError,
        "server internal internal_server LLM_INTERNAL_SERVER api_error model ModelStreamError data_loss http_error 32603 grpc13 grpc15",
        "internal error|server had an error|server error|running the model|runner process"),
    rule!(Validation, "loc invalid_request bad_request unprocessable_entity unprocessable_content InvalidPrompt failed_precondition
        out_of_range parse_error payload_too_large 32600 32700 grpc9 grpc11", "validation failed|failed validation"),
    rule!(LlmParse, "JSONDecode", ""),
    rule!(Mcp, "mcp jsonrpc", "mcp "),
    rule!(SessionExpired, "", "unauthorized|invalid token|expired token|authentication required|authentication failed|bad credentials"),
    rule!(Forbidden, "EACCES EPERM", "forbidden|permission denied|access denied|not authorized|not allowed"),
    rule!(NotFound, "ENOENT FileNotFound", "not found|does not exist|no such file"),
    rule!(Workflow, "", "error in node"),
    rule!(Unavailable, "html_page", ""),
    rule!(Network, "close is_trusted request_error", "failed to fetch|fetch failed"),
];

/// These will not pass, whatever their kind.
pub const LASTING: Rule =
    rule!(Unknown, "501 505 already_exists grpc6", "already exist|already registered|already taken");

/// A failed authentication that mentions one of these is a git host's.
pub const GIT_HOSTS: Rule = rule!(GitAuth, "github_host gitlab_host bitbucket_host", "github|gitlab|bitbucket|git ");

/// A failed authentication that mentions one of these, or has the shape of their errors, is a model provider's.
#[rustfmt::skip]
pub const PROVIDERS: Rule = rule!(ProviderAuth,
    "provider_name request_body_values APICall authentication_error invalid_request_error model_error
    openai_host anthropic_host googleapis_host openrouter_host groq_host mistral_host cohere_host deepseek_host together_host",
    "api key|api_key|apikey|provider|openai|anthropic|claude|gemini|vertex|azure|bedrock|openrouter|groq|mistral|cohere|\
    deepseek|litellm|hugging face|ollama");
