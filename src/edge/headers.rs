//! Which headers reach the client. The lists say what stays, because no list of what reveals could be complete.

use crate::base::text::Text;

// Each list holds beginnings of names.
const HARMLESS: &str = "access-control-|cross-origin-|vary|allow|strict-transport-security|x-content-type-options|\
    x-frame-options|referrer-policy";

/// From upstream, these would tell of the app's account or hosts there.
const ON_OWN_ERROR: &str = "set-cookie|clear-site-data|www-authenticate|content-security-policy|permissions-policy|\
    content-range|accept-|sec-websocket-version|x-ratelimit-|ratelimit|x-request-id";

/// What clients need to read a stream.
const ON_RELAYED_STREAM: &str =
    "content-type|content-language|content-disposition|cache-control|x-accel-buffering|x-vercel-ai-|mcp-";

/// These describe bytes that are about to change.
const STALE: &str = "content-length|content-encoding|content-digest|repr-digest|etag|transfer-encoding";

pub fn stays(name: &str, is_error: bool, is_relayed: bool) -> bool {
    let is_in = |list: &str| Text(name.as_bytes()).has_any(0, list);
    match (is_error, is_relayed) {
        (true, true) => is_in(HARMLESS),
        (true, false) => is_in(HARMLESS) || is_in(ON_OWN_ERROR),
        (false, true) => is_in(HARMLESS) || is_in(ON_RELAYED_STREAM),
        (false, false) => !is_in(STALE),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_each_header_only_where_it_is_safe_and_true() {
        // An error, relayed and own; then a stream, relayed and own
        for (name, expected) in [
            ("Access-Control-Allow-Origin", [true, true, true, true]),
            ("set-cookie", [false, true, false, true]),
            ("content-type", [false, false, true, true]),
            ("openai-organization", [false, false, false, true]),
            ("content-length", [false; 4]),
        ] {
            let cases = [(true, true), (true, false), (false, true), (false, false)];
            assert_eq!(cases.map(|(is_error, is_relayed)| stays(name, is_error, is_relayed)), expected, "{name}");
        }
    }
}
