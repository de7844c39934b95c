//! Whether an error is the app's own or was relayed from upstream. Any sign of upstream settles it: a user who is
//! signed out over a provider's key is worse off than one who sees the wrong notice.

use crate::base::json::Json;
use crate::base::text::Text;
use crate::base::words::{Words, words};

/// Servers and proxies add these on the way, so a response that a handler has just made has none.
const NETWORK_HEADERS: Words = words!("date server via cf-ray connection transfer-encoding alt-svc");

/// What HTTP clients and SDKs put on their errors.
const CLIENT_FIELDS: Words =
    words!("url headers response_headers response res raw_response response_body request_id $metadata last_error");

const MAX_CAUSES: usize = 8;

/// `response` has `url`, `headers` and the start of its `body`.
pub fn is_relayed_response(response: Json) -> bool {
    let headers = response.get("headers").unwrap_or_default();
    if !response.get_text("url").is_empty() || headers.entries().any(|(name, _)| NETWORK_HEADERS.contains(name.label()))
    {
        return true;
    }
    let body = response.get_text("body");
    let body = Json::new(&body);
    // A body that was copied without its headers has lost its type.
    let content_type = headers.get_text("content-type");
    let is_untyped = content_type.is_empty() || Text(content_type.as_bytes()).has(0, "text/plain");
    let is_document = body.is_container() || body.source().starts_with('<');
    let is_copy = is_untyped && is_document || body.get("request_id").is_some();
    is_copy && headers.get("www-authenticate").is_none()
}

pub fn is_relayed_throw(error: Json) -> bool {
    std::iter::successors(Some(error), |error| error.get("cause")).take(MAX_CAUSES).any(|error| {
        // As in ``new Error(`Upstream answered ${status}`)``
        let message = error.get("message").unwrap_or(error).label();
        Text(message.as_bytes()).find(0, message.len(), "401").is_some() && !message.starts_with('{')
            || error.entries().any(|(key, _)| CLIENT_FIELDS.contains(key.label()))
            || Json::new(&error.get_text("message")).is_object()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_a_fetched_or_copied_response_from_the_handlers_own() {
        for (response, expected) in [
            (r#"{"url":"https://example.com/","headers":{}}"#, true),
            (r#"{"url":"","headers":{"date":"Fri"},"body":"Unauthorized"}"#, true),
            (r#"{"url":"","headers":{},"body":"{\"detail\":\"Unauthorized\"}"}"#, true),
            (r#"{"url":"","headers":{"www-authenticate":"Bearer"},"body":"{}"}"#, false),
            (r#"{"url":"","headers":{"content-type":"application/json"},"body":"{}"}"#, false),
            (r#"{"url":"","headers":{"content-type":"text/plain"},"body":"Unauthorized"}"#, false),
        ] {
            assert_eq!(is_relayed_response(Json::new(response)), expected, "{response}");
        }
    }

    #[test]
    fn tells_an_sdks_error_from_the_apps_own() {
        for (error, expected) in [
            (r#"{"message":"Unauthorized","status":401,"headers":{}}"#, true),
            (r#"{"message":"failed","cause":{"message":"Upstream answered 401"}}"#, true),
            (r#"{"message":"{\"detail\":\"Unauthorized\"}"}"#, true),
            (r#""401 Unauthorized""#, true),
            (r#"{"message":"Unauthorized","status":401}"#, false),
            (r#"{"status":401}"#, false),
        ] {
            assert_eq!(is_relayed_throw(Json::new(error)), expected, "{error}");
        }
    }
}
