//! What browsers, and the services in front of an app, refuse.

use super::vocabulary::*;
use crate::classify::row::{Row, rows};
use crate::decode::Clue::*;

/// This comes first, since a stale page goes on to fail like a bug.
#[rustfmt::skip]
pub const PAGES: &[Row] = rows! {
    "page.stale" => Conflict / StalePage {
        codes: "EBADCSRFTOKEN MissingCSRF",
        classes: "ChunkLoad TokenMismatch UnrecognizedAction",
        phrases: "dynamically imported module|module script|unable to preload|newer deployment|csrf|xsrf|\
            authenticity token|anti-forgery|page has expired|javascript mime type|页面已过期|new version is available|\
            new version of the app|chunk load",
        terms: ["server action|chunk", "not found|cannot find|loading|cannot load"],
        within: 4,
    } "Importing a module script failed.";
};

#[rustfmt::skip]
pub const ROWS: &[Row] = rows! {
    "browser.permission" => Forbidden / BrowserPermission {
        classes: "NotAllowed",
        phrases: "not allowed by the user agent|user gesture|user activation|permission dismissed|denied by system|\
            didn't interact with|document is not focused|permissions policy|service-not-allowed|\
            registration failed - permission|messaging/permission|browser blocked|blocked by the browser|\
            browser settings|secure context|insecure context",
        terms: ["microphone|mic|camera|webcam|clipboard|pop-up|geolocation|location access|notification|autoplay|\
            media devices|getusermedia|screen capture|speech recognition|麦克风|摄像头|third-party cookies", "denied|\
            blocked|not allowed|permission|权限|cannot access|allow|disabled"],
        within: 5,
        veto_clues: [ClientFault],
    } "Access to the camera was denied";
    "bot.check" => Forbidden / BotCheck {
        phrases: "captcha|recaptcha|hcaptcha|turnstile|. just a moment .|. attention required|checking your browser|\
            enable javascript and cookies|not a robot|not a bot|unusual activity|unusual traffic|suspicious activity|\
            bot detection|bot detected|bot protection|security checkpoint|sorry, you have been blocked|人机验证|\
            security check|as spam",
        terms: ["verify|confirm|prove|blocked|challenge", "human|cloudflare|bot|automated"],
        within: 4,
    } "Please solve the CAPTCHA";
    "link.expired" => Validation / LinkExpired {
        codes: "flow_state_not_found invite_not_found InvalidCheck Verification",
        phrases: "code verifier|state cookie|state mismatch|oauth state|state parameter|invalid action code|\
            invalid invitation|invalid invite|invalid authorization code|code has expired|verification has expired|\
            . request has expired|link is invalid|invalid link|reset token is invalid|invitation is invalid|\
            invalid code$|. token has expired or is invalid$|. token is invalid or has expired$|\
            code is no longer valid|request a new|missing initial state|request state",
        terms: ["link|url|otp|invitation|invite|verification code|verification token|confirmation|reset token|\
            authorization code|action code|one-time|flow state|验证码|链接|邀请", (EXPIRED, "already been used|\
            used already|used once|used before")],
        within: 6,
        veto_terms: "oauth token|access token",
        despite: [Status(401)],
    } "This invitation has expired";
    "client.outdated" => Validation / OutdatedClient {
        clues: [Status(426)],
        phrases: "update to the latest|upgrade to the latest|install the latest|download the latest|update your app|\
            update is required|minimum version|minimum required version|client version|更新到最新|升级到最新|\
            needs an update|newer version|update your browser|update to the newest",
        terms: ["version|client|app|extension|cli|版本|客户端", "out of date|outdated|too old|no longer supported|过低|\
            deprecated"],
        within: 5,
        veto_terms: "api version|model version|model is deprecated",
        veto_clues: [Status(409), Status(412)],
    } "This version is too old";
};
