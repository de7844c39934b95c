//! What browsers, and the services in front of an app, refuse.

use super::vocabulary::*;
use crate::classify::row::{Row, rows};
use crate::decode::Clue::*;

/// What a page must ask its user for.
const BROWSER_FEATURE: &str = "microphone|mic|camera|webcam|clipboard|pop-up|geolocation|notification|autoplay|\
    audiocontext|fullscreen|screen sharing|media devices|speech recognition|third-party cookies|麦克风|摄像头";

/// What is sent to a person, and works once or for a while.
const ONE_TIME: &str = "link|url|invitation|invite|otp|one-time|2fa|qr code|qr|confirmation|verification code|\
    reset token|sign-in token|authorization code|action code|device code|flow state|oauth state|验证码|二维码|链接|\
    邀请";

/// This comes first, since a stale page goes on to fail like a bug.
#[rustfmt::skip]
pub const PAGES: &[Row] = rows! {
    "page.stale" => Conflict / StalePage {
        codes: "EBADCSRFTOKEN MissingCSRF",
        classes: "ChunkLoad TokenMismatch UnrecognizedAction",
        phrases: "dynamically imported module|module script|unable to preload|newer deployment|outdated optimize dep|\
            csrf|xsrf|. token mismatch|javascript mime type|authenticity token|anti-forgery|page has expired|\
            form has timed out|new version is available|new version of the app",
        terms: ["server action|chunk", "not found|cannot find|loading|cannot load"],
        within: 4,
    } "Importing a module script failed.";
};

#[rustfmt::skip]
pub const ROWS: &[Row] = rows! {
    "browser.permission" => Forbidden / BrowserPermission {
        classes: "NotAllowed",
        phrases: "not allowed by the user agent|allowed to request permissions|user gesture|user activation|\
            didn't interact with|permission dismissed|denied by system|document is not focused|permissions policy|\
            secure context|insecure context|secure origins|browser blocked|browser settings|service-not-allowed|\
            registration failed - permission|messaging/permission",
        terms: [BROWSER_FEATURE, (DENIED, DISABLED, "denied|permission|allow|grant|cannot access|cannot open|权限")],
        veto_clues: [ClientFault],
    } "Access to the camera was denied";
    "bot.check" => Forbidden / BotCheck {
        phrases: "captcha|recaptcha|hcaptcha|turnstile|not a robot|not a bot|bot protection|unusual activity|\
            unusual traffic|suspicious activity|security check|security checkpoint|. just a moment .|\
            . attention required|checking your browser|enable javascript and cookies|sorry, you have been blocked|\
            complete the challenge|cloudflare check|as spam|人机验证",
        terms: ["verif*|confirm*|prove|detect*|looks|blocked|challenge|validation",
            "human*|bot|automated|cloudflare"],
        within: 4,
    } "Please solve the CAPTCHA";
    "link.expired" => Validation / LinkExpired {
        codes: "flow_state_not_found invite_not_found InvalidCheck Verification",
        classes: "ExpiredCode",
        phrases: "code verifier|state cookie|state mismatch|missing initial state|request state|code has expired|\
            . invalid code$|. incorrect code$|signature has expired|. request has expired|policy expired|request a new|\
            code is invalid or expired|. token has expired or is invalid$|. token is invalid or has expired$",
        terms: [ONE_TIME, (EXPIRED, "no longer|already been used|used already|used once|used before")],
        within: 6,
        despite: [Status(401)],
    } "This invitation has expired";
    "link.invalid" => Validation / LinkExpired {
        terms: ["link|invitation|invite|authorization code|action code|reset token|oauth state|state parameter",
            (INVALID, "does not match")],
        within: 1,
    } "Invalid invitation";
    "client.update" => Validation / OutdatedClient {
        terms: ["update|upgrade|install|download|更新|升级", "the latest|the newest|最新"],
        within: 2,
        veto_clues: [Status(409), Status(412)],
    } "Please install the latest release";
    "client.outdated" => Validation / OutdatedClient {
        clues: [Status(426)],
        phrases: "update your app|update your browser|update is required|needs an update|minimum version|\
            client version|newer version",
        terms: ["version|client|app|extension|cli|版本|客户端",
            "out of date|outdated|too old|no longer supported|deprecated|or newer|过低"],
        within: 5,
        veto_clues: [Status(409), Status(412)],
    } "This version is too old";
};
