//! Codes that have one meaning, as their vendors document them. Codes that only repeat a status, such as
//! `rate_limit_error`, are in `statuses`; and a code that spells out its meaning needs no row, since it is read as words.

use crate::classify::row::{Row, rows};
use crate::decode::Clue::*;

/// Of model providers and agent frameworks.
#[rustfmt::skip]
pub const MODELS: &[Row] = rows! {
    "code.stopped" => Cancelled { clues: [Stopped], in_tools: true }
        r#"{"observation": "error", "extras": {"error_id": "AGENT_ERROR$ERROR_ACTION_NOT_EXECUTED_STOPPED"}}"#;
    "code.interrupt" => Cancelled { codes: "GraphInterrupt NodeInterrupt MODEL_ABORTED" }
        r#"{"name": "GraphInterrupt"}"#;
    "code.context" => ContextLength {
        codes: "context_length_exceeded model_context_window_exceeded finish_error_limit",
        classes: "ContextWindowExceeded exceed_context_size",
        clues: [Zhipu(1261), MiniMax(1039)],
    } r#"{"error": {"code": "1261"}}"#;
    "code.policy" => ContentPolicy {
        codes: "image_other finish_spii guardrail_intervened InputTextRiskDetection ResponsibleAIPolicyViolation
            content_filter invalid_prompt bio_policy image_safety image_recitation prompt_blocked IPInfringementSuspect
            FaqRuleBlocked finish_refusal finish_safety finish_recitation finish_blocklist finish_language finish_other
            finish_sensitive MODEL_ARMOR ERROR_TOXIC",
        classes: "ModelRefusal RejectedRequest",
        clues: [Zhipu(1300), Zhipu(1301), MiniMax(1026), MiniMax(1027)],
    } r#"{"code": "IPInfringementSuspect"}"#;
    "code.window" => Quota / UsageWindow {
        codes: "usage_limit_reached",
        clues: [DailyQuota, Zhipu(1304), Zhipu(1308), Zhipu(1310), Baidu(17), MiniMax(2056)],
    } r#"{"error_code": 17, "error_msg": ""}"#;
    // DashScope gives a limit per minute OpenAI's code for an empty balance.
    "code.quota" => Quota {
        codes: "insufficient_quota billing_error billing_not_active Arrearage SetLimitExceeded",
        classes: "ServiceQuotaExceeded",
        clues: [Zhipu(1113), Zhipu(1309), Baidu(19), MiniMax(1008)],
        veto_terms: "allocated quota",
    } r#"{"code": "Arrearage"}"#;
    "code.throttled" => RateLimit {
        codes: "RateQuota InflightBatchsizeExceeded slow_down RequestBurstTooFast",
        classes: "Throttling",
        clues: [ShortQuota, Zhipu(1302), Zhipu(1303), Zhipu(1313), Baidu(4), Baidu(18), Baidu(336501), Baidu(336502),
            MiniMax(1002), MiniMax(1041), MiniMax(2045)],
        veto_terms: "per day",
    } r#"{"name": "ThrottlingException", "message": "Too many tokens", "status": 400}"#;
    "code.busy" => Unavailable {
        codes: "circuit_open insufficient_system_resource get_channel_failed",
        classes: "ModelNotReady",
        clues: [Zhipu(1305), Baidu(2), Baidu(336100)],
    } r#"{"name": "ModelNotReadyException", "status": 429}"#;
    "code.key" => ProviderAuth {
        codes: "expired_key invalid_api_key token_not_found_in_db invalid_organization LLM_AUTHENTICATION
            MODEL_AUTHENTICATION InvalidClientTokenId ExpiredToken",
        classes: "LLMAuthentication UnrecognizedClient InvalidSignature ExpiredToken GatewayAuthentication",
        clues: [Baidu(13), Baidu(14), Baidu(110), Baidu(111), MiniMax(1004), MiniMax(2049)],
    } r#"{"base_resp": {"status_code": 1004, "status_msg": "log in again"}}"#;
    "code.no-key" => Config / MissingKey { classes: "LoadAPIKey CredentialsProvider DefaultCredentials" }
        r#"{"name": "AI_LoadAPIKeyError"}"#;
    "code.setup" => Config {
        codes: "SETTINGS_NOT_FOUND model_price_error",
        classes: "LoadSetting AgentNotRegistered NoSuchProvider",
    } r#"{"error": {"code": "model_price_error"}}"#;
    "code.git" => GitAuth { codes: "GIT_PROVIDER_AUTHENTICATION repository_authentication_error" }
        r#"{"type": "error", "id": "STATUS$GIT_PROVIDER_AUTHENTICATION_ERROR"}"#;
    "code.region" => Forbidden / RegionBlocked {
        codes: "data_residency_mismatch",
        classes: "Region",
    } r#"{"error": {"type": "RegionError"}}"#;
    "code.model" => NotFound / ModelNotFound {
        codes: "model_not_found ModelNotOpen InvalidEndpoint.NotFound",
        clues: [Zhipu(1211), Zhipu(1311), Baidu(336005)],
    } r#"{"error": {"code": "ModelNotOpen"}}"#;
    "code.account" => Forbidden {
        codes: "ServiceNotOpen Unpurchased InvalidAccountStatus CommodityNotPurchased",
        clues: [Zhipu(1110), Zhipu(1112), Zhipu(1121), Zhipu(1220), Baidu(6), Baidu(336004)],
    } r#"{"status": 429, "code": "CommodityNotPurchased"}"#;
    "code.history" => Validation / BrokenHistory {
        codes: "INVALID_TOOL_RESULTS INVALID_CHAT_HISTORY invalid_encrypted_content",
        classes: "MissingToolResults MessageConversion",
    } r#"{"name": "AI_MissingToolResultsError"}"#;
    "code.parameter" => Validation / UnsupportedParameter {
        codes: "unsupported_parameter unknown_parameter",
        classes: "UnsupportedParams",
    } "litellm.UnsupportedParamsError";
    "code.answer" => LlmParse {
        codes: "OUTPUT_PARSING_FAILURE llm_parse tool_use_failed json_validate_failed malformed_function_call
            schema_enforcement_failed unexpected_tool_call no_image",
        classes: "OutputParser NoObjectGenerated NoContentGenerated NoImageGenerated NoSpeechGenerated
            NoTranscriptGenerated NoVideoGenerated InvalidToolInput InvalidToolArguments InvalidResponseData
            ToolCallRepair ToolChoiceViolation ModelBehavior UnexpectedModelBehavior JSONSchemaValidation
            APIResponseValidation LengthFinishReason LLMMalformedAction LLMNoAction LLMNoResponse LLMResponse
            FunctionCallValidation",
        veto_terms: "without finish reason",
    } r#"{"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}]}"#;
    "code.steps" => MaxSteps {
        codes: "too_many_tool_calls error_max_turns",
        classes: "GraphRecursion",
    } r#"{"error": "GraphRecursionError"}"#;
    "code.no-tool" => ToolNotFound {
        codes: "tool_not_found unknown_tool",
        classes: "NoSuchTool FunctionCallNotExists",
        in_tools: true,
    } r#"{"name": "AI_NoSuchToolError"}"#;
    "code.runtime" => Runtime {
        codes: "ACTION_NOT_EXECUTED_ERROR",
        classes: "AgentRuntime AgentRuntimeDisconnected AgentRuntimeUnavailable AgentRuntimeBuild",
        in_tools: true,
    } "AgentRuntimeDisconnectedError: connection refused";
    "code.graph" => Workflow {
        codes: "INVALID_CONCURRENT_GRAPH_UPDATE INVALID_GRAPH_NODE_RETURN_VALUE MISSING_CHECKPOINTER UNREACHABLE_NODE
            INVALID_PROMPT_INPUT MESSAGE_COERCION_FAILURE",
        classes: "InvalidUpdate EmptyInput UnreachableNode",
    } r#"{"name": "Error", "lc_error_code": "MISSING_CHECKPOINTER"}"#;
    "code.storage" => Storage { codes: "ENOSPC SQLITE_FULL", classes: "QuotaExceeded" }
        r#"{"name": "QuotaExceededError"}"#;
    "code.too-large" => Validation { codes: "input_too_large", clues: [TooLarge] } r#"{"code": "input_too_large"}"#;
};

/// SQLSTATE, and the codes of Prisma, Supabase, Firebase, Auth.js, Clerk, Stripe, Vercel and Multer.
#[rustfmt::skip]
pub const PLATFORMS: &[Row] = rows! {
    "code.duplicate" => Conflict {
        codes: "ER_DUP_ENTRY E11000 email_exists form_identifier_exists 23000 23505 23503 P2002 P2003 session_exists
            OAuthAccountNotLinked account-exists-with-different-credential",
        classes: "Constraint",
        retryable: false,
    } r#"{"code": "23505"}"#;
    "code.privilege" => Forbidden { codes: "42501 not_admin signup_disabled storage/unauthorized" }
        "SQLSTATE[42501]";
    "code.value" => Validation {
        codes: "22001 22P02 P2000 23502 23514 weak_password same_password email_not_confirmed auth/invalid-email
            auth/invalid-credential form_password_pwned form_code_incorrect CredentialsSignin",
    } r#"{"code": "auth/invalid-credential"}"#;
    "code.no-row" => NotFound { codes: "PGRST116 P2025 resource_missing" } r#"{"code": "PGRST116"}"#;
    "code.schema" => Storage {
        codes: "42P01 42703 53100 PGRST204 PGRST205 P2021",
        classes: "TransactionInactive Version",
    } r#"{"code": "42P01"}"#;
    "code.database" => Storage { codes: "08006 53300 57P03 P1001", retryable: true } r#"{"code": "53300"}"#;
    "code.slow-query" => Timeout { codes: "57014 P2024 storage/retry-limit-exceeded" } r#"{"code": "57014"}"#;
    "code.session" => SessionExpired {
        codes: "PGRST301 PGRST303 bad_jwt requires-recent-login invalid-user-token",
        classes: "JWTSession",
    } r#"{"code": "auth/requires-recent-login"}"#;
    "code.auth-setup" => Config {
        codes: "MissingSecret MissingAdapter UntrustedHost auth/unauthorized-domain auth/operation-not-allowed
            redirect_uri_mismatch invalid_client",
    } r#"{"type": "UntrustedHost"}"#;
    "code.card" => Quota / PaymentDeclined {
        codes: "card_error incorrect_cvc incorrect_number generic_decline",
        classes: "StripeCard Card",
    } r#"{"error": {"type": "card_error"}}"#;
    "code.deployment" => Unavailable {
        codes: "DEPLOYMENT_BLOCKED DEPLOYMENT_DISABLED DEPLOYMENT_PAUSED NO_RESPONSE_FROM_FUNCTION",
        despite: [Status(402), Status(403)],
    } "402: PAYMENT_REQUIRED\nCode: DEPLOYMENT_DISABLED";
    "code.file" => Validation / BadAttachment { codes: "LIMIT_FILE_SIZE LIMIT_FILE_COUNT" }
        r#"{"code": "LIMIT_FILE_COUNT"}"#;
};
