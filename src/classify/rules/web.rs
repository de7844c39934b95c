//! What browsers, and the services in front of an app, refuse.

use super::languages as other;
use super::vocabulary::*;
use crate::classify::row::{Row, rows};
use crate::decode::Clue::*;

/// This comes first, since a stale page goes on to fail like a bug.
#[rustfmt::skip]
pub const PAGES: &[Row] = rows! {
    "page.stale" => Conflict / StalePage {
        codes: "EBADCSRFTOKEN MissingCSRF",
        classes: "ChunkLoad TokenMismatch UnrecognizedAction",
        phrases: "dynamically imported module|module script|unable to preload|newer deployment|csrf|token mismatch|\
            xsrf|authenticity token|anti-forgery|page has expired|new version is available|new version of the app",
        terms: ["server action|chunk", "not found|cannot find|loading|cannot load"],
        within: 4,
    } "Importing a module script failed.";
};

#[rustfmt::skip]
pub const ROWS: &[Row] = rows! {
    "browser.permission" => Forbidden / BrowserPermission {
        classes: "NotAllowed",
        phrases: "not allowed by the user agent|user gesture|user activation|permission dismissed|didn't interact with|\
            document is not focused|permissions policy|service-not-allowed|registration failed - permission|\
            messaging/permission|browser blocked|browser settings|secure context|insecure context|denied by system",
        terms: ["microphone|mic|camera|clipboard|pop-up|geolocation|location access|notification|autoplay|\
            media devices|speech recognition|麦克风|摄像头|third-party cookies", (DENIED, "denied|blocked|permission|\
            权限|cannot access|allow|disabled")],
        within: 5,
        veto_clues: [ClientFault],
    } "Access to the camera was denied";
    "bot.check" => Forbidden / BotCheck {
        phrases: ("captcha|recaptcha|hcaptcha|turnstile|. just a moment .|. attention required|checking your browser|\
            enable javascript and cookies|not a robot|not a bot|unusual activity|unusual traffic|suspicious activity|\
            bot protection|sorry, you have been blocked|人机验证|security check|as spam|security checkpoint",
            other::BOT),
        terms: ["verify|confirm|blocked|challenge|detect*|validation", "human|cloudflare|bot|automated"],
        within: 4,
    } "Please solve the CAPTCHA";
    "link.expired" => Validation / LinkExpired {
        codes: "flow_state_not_found invite_not_found InvalidCheck Verification",
        phrases: "code verifier|state cookie|state mismatch|code has expired|code is invalid or expired|\
            . invalid code$|verification has expired|. request has expired|. token has expired or is invalid$|\
            . token is invalid or has expired$|request a new|missing initial state|request state",
        terms: [("link|url|otp|invitation|invite|verification code|verification token|confirmation|reset token|\
            authorization code|action code|one-time|flow state|验证码|链接|邀请", other::LINK, other::CODE), (EXPIRED,
            "already been used|used already|used once|used before")],
        within: 6,
        veto_terms: "oauth token|access token",
        despite: [Status(401)],
    } "This invitation has expired";
    "link.invalid" => Validation / LinkExpired {
        terms: [("link|invitation|invite|authorization code|action code|reset token|oauth state|state parameter",
            other::LINK), INVALID],
        within: 1,
    } "Invalid invitation";
    "client.update" => Validation / OutdatedClient {
        terms: ["update|upgrade|install|download|更新|升级", "the latest|the newest|最新"],
        within: 2,
        veto_clues: [Status(409), Status(412)],
    } "Please install the latest release";
    "client.outdated" => Validation / OutdatedClient {
        clues: [Status(426)],
        phrases: "update your app|atualize o aplicativo|обновите приложение|update is required|minimum version|\
            client version|needs an update|newer version|update your browser",
        terms: [("version|client|app|extension|cli|版本|客户端", other::VERSION), ("out of date|outdated|too old|\
            no longer supported|过低|deprecated", other::OUTDATED)],
        within: 5,
        veto_terms: "api version|model version|model is deprecated",
        veto_clues: [Status(409), Status(412)],
    } "This version is too old";
};
