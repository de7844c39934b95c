//! Whose login failed. Only the user's own session with the app may take over the screen.

use super::languages as other;
use super::vocabulary::*;
use crate::classify::row::{Row, rows};
use crate::decode::Clue::*;

const FAILED_LOGIN: &str = "authentication failed|authentication is required|authentication error|login failed|\
    cannot authenticate|invalid credential|bad credential|invalid login|认证失败";

const SERVICES: &str = "mongo*|pymongo|postgres*|mysql|redis|database|smtp|docker|ssh|s3|proxy authentication|stripe|\
    数据库";

/// Where users connect accounts of their own.
const ACCOUNTS: &str = "slack|notion|jira|gmail|google drive|connected account|connector|integration";

const SESSION_ENDED: &str = ". your session has expired|. session is invalid|login has expired|jwt expired|\
    . not authenticated|user is not authenticated|session is not authenticated|not signed in|not logged in|\
    sign in again|log in again|re-authenticate|login is required|sign-in is required|credentials have expired|\
    no refresh token|token has expired|expired token|auth session missing|sign-in has expired|log in first|must log in|\
    must be logged in|need to log in|authentication expired|sign in to continue|log in to continue|\
    . session is no longer valid|. session timed out|. you were signed out|. you were logged out|need to be signed in|\
    must be signed in|please sign in$|please log in$|重新登录|请先登录|请登录|未登录|被迫下线";

/// Logins that say by themselves that they are someone else's.
#[rustfmt::skip]
pub const OTHERS: &[Row] = rows! {
    "login.git" => GitAuth {
        phrases: "cannot read username|authentication failed for .|permission denied (publickey|git provider|\
            personal access token|. bad credentials .",
        terms: ["github|gitlab|bitbucket", "token|pat", (INVALID, EXPIRED)],
        within: 4,
    } "fatal: Authentication failed for 'https://git.example.com/a.git/'";
    "login.service" => Config {
        codes: "28P01 EAUTH ER_ACCESS_DENIED_ERROR",
        phrases: "password authentication failed|access denied for user|wrongpass|noauth authentication|. 535|\
            username and password not accepted|login failed for user|logon denied",
    } "WRONGPASS invalid username-password pair or user is disabled.";
    "login.named-service" => Config { phrases: FAILED_LOGIN, needs_terms: (SERVICES, ACCOUNTS) }
        r#"{"name": "MongoServerError", "message": "Authentication failed."}"#;
    "login.form" => Validation {
        phrases: "invalid login credential|weak password|password is too|email not confirmed|user is not confirmed|\
            验证码错误|密码错误",
        terms: [("password|pin|verification code|2fa|otp|密码", other::PASSWORD), (INVALID, "does not match")],
        within: 4,
        veto_terms: KEY,
        despite: [Status(401)],
    } r#"{"status": 401, "message": "Wrong email or password"}"#;
    "login.oauth" => ProviderAuth / ProviderLogin {
        phrases: "invalid_grant|token exchange failed|exchange authorization code|expired or revoked|reauthorize|\
            reconnect your account|. auth login|claude login|reauthentication|sso session|sso login|\
            needs to be reconnected|gcloud auth|connect it again",
        terms: ["oauth", (EXPIRED, "refresh")],
        within: 4,
        veto_terms: ("password", KEY),
    } "The OAuth token has been revoked";
};

#[rustfmt::skip]
pub const SESSIONS: &[Row] = rows! {
    "session.ended" => SessionExpired {
        phrases: SESSION_ENDED,
        terms: ["token|cookie|登录|登陆|会话|令牌|凭证", "过期|失效|无效"],
        within: 4,
    } "登录已过期";
    "session.refresh" => SessionExpired {
        terms: ["refresh token|token refresh", (INVALID, EXPIRED, "failed|not found|already used|cannot refresh|\
            missing")],
        despite: [Status(400)],
    } "Invalid Refresh Token: Already Used";
};

/// Asked once a row has said `session_expired`. If none fires, that stands.
#[rustfmt::skip]
pub const OWNERS: &[Row] = rows! {
    "owner.git" => GitAuth { clues: [GitHost], phrases: "github|gitlab|bitbucket|git", veto_terms: "copilot" }
        r#"{"status": 401, "url": "https://api.github.com/user"}"#;
    "owner.service" => Config { phrases: SERVICES } "Docker: token expired";
    "owner.tool" => Tool { phrases: "error executing|tool" } "Error executing search: 401 Unauthorized";
    "owner.account" => ProviderAuth / ProviderLogin { phrases: ACCOUNTS } "Slack: token expired";
    "owner.login" => ProviderAuth / ProviderLogin {
        phrases: "login|logged in|signed in|sign in|re-authenticate|token has expired|refresh token|token refresh|\
            session|登录",
        needs_terms: "chatgpt|claude|codex|copilot|gemini|openai|anthropic|qwen",
        veto_terms: KEY,
    } "Claude: you are not logged in";
    "owner.user" => SessionExpired {
        codes: "session_expired invalid_session_api_key",
        phrases: "login has expired|session expired|refresh token|sign-in has expired",
    } "Sync failed: 401, the session expired";
    "owner.provider" => ProviderAuth {
        clues: [Provider, Zhipu(1000), Zhipu(1001), Zhipu(1002), Zhipu(1003), Zhipu(1004)],
        phrases: (KEY, "license key"),
    } r#"{"status": 401, "url": "https://llm.example.com/v1/chat/completions"}"#;
    // OpenRouter's reads like an app's own.
    "owner.openrouter" => ProviderAuth { phrases: ". user not found .", needs_clues: [StatusAsCode] }
        r#"{"error": {"message": "User not found.", "code": 401}}"#;
    "owner.form" => Validation {
        phrases: ". invalid credentials .|. login failed .|email not verified",
        despite: [Status(401)],
    } r#"{"status": 401, "message": "Invalid credentials"}"#;
    // A server that fails because its own request was turned away has not turned the user away.
    "owner.server" => ServerError { clues: [WrappedStatus], retryable: false }
        r#"{"status": 500, "message": "Request failed with status code 401"}"#;
    // A 401 that is passed on answered a request with a key, more often than one with the user's cookie.
    "owner.unknown" => ProviderAuth { clues: [PassedOn], veto_terms: SESSION_ENDED } "Weather API: 401 Unauthorized";
};
