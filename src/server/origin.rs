//! Whether an error is the app's own or came from upstream.

use super::headers::Headers;
use crate::base::json::Json;
use crate::base::model::Kind;
use crate::base::text::Text;
use crate::base::words::{Words, words};
use crate::protocols::Event;
use crate::protocols::tables::PROTOCOLS;
use crate::{Notice, Reason};

/// Servers and proxies add these on the way, so a response that a handler has just made has none.
const NETWORK_HEADERS: Words = words!("date server via cf-ray");

/// What HTTP clients and SDKs put on their errors.
const CLIENT_FIELDS: Words =
    words!("url response_headers raw_response response_body request_id $metadata last_error is_axios_error");

/// The same, but frameworks put these on the errors that an app raises, too.
const EXCHANGE_FIELDS: Words = words!("headers response res");

/// What only the errors of a database, the file system or a bug have.
const LOCAL_FAULTS: [&str; 3] = [
    "syscall|errno|severity|routine|hint|sql|sql_state|client_version|code_name?",
    "name=TypeError|RangeError|ReferenceError|SyntaxError|KeyError|IndexError|AttributeError|NameError|UnboundLocalError",
    "code=SQLITE_*",
];

const MAX_CAUSES: usize = 8;

/// `response` has `url` and `headers`, or `isFetched` if its binding knows better.
pub fn is_fetched(response: Json) -> bool {
    response.get("isFetched").and_then(Json::boolean).unwrap_or_else(|| {
        !response.get_text("url").is_empty()
            || Headers::of(response.get("headers")).0.iter().any(|(name, _)| NETWORK_HEADERS.contains(name))
    })
}

/// Whether a 4xx that the handler built holds a provider's error. `notice` is what it would mean as one.
pub fn is_copy(status: u16, headers: &Headers, body: Json, notice: &Notice) -> bool {
    let has = |pattern: &str| Event::of(body).find(pattern).is_some();
    let is_cause_a_providers = is_refusal(notice) || notice.reason == Some(Reason::ModelNotFound);
    if notice.is_apps_own {
        return false;
    } else if PROTOCOLS.iter().flat_map(|it| it.error_bodies).any(|sign| has(sign.pattern))
        || notice.is_providers && is_cause_a_providers && has("error.message")
    {
        return true;
    }
    // A provider's 401 would sign the user out, so weaker signs count. A body that was copied without its headers
    // has lost its type, though so has an app's own `new Response(JSON.stringify({ error }))`.
    let is_untyped = headers.get("content-type").is_none_or(|it| Text(it.as_bytes()).has(0, "text/plain"));
    let is_apps_shape = headers.get("content-type").is_some() && has("error|message !error={}");
    let is_document = body.is_container() && !is_apps_shape || body.source().starts_with('<');
    status == 401
        && headers.get("www-authenticate").is_none()
        && (is_untyped && is_document || has("request_id") || notice.is_providers)
}

/// An MCP client starts a new session on a 404, and an A2A client finds its error's class in the details.
pub fn is_protocols_refusal(body: Json) -> bool {
    PROTOCOLS.iter().flat_map(|it| it.refusals).any(|sign| Event::of(body).find(sign.pattern).is_some())
}

/// What a provider refuses a request for, and the client can act on.
pub fn is_refusal(notice: &Notice) -> bool {
    matches!(notice.kind, Kind::ContextLength | Kind::ContentPolicy | Kind::RateLimit | Kind::Quota) && !notice.is_faint
}

fn causes(error: Json) -> impl Iterator<Item = Json> {
    std::iter::successors(Some(error), |error| error.get("cause")).take(MAX_CAUSES)
}

fn has_field(error: Json, names: Words) -> bool {
    error.entries().any(|(key, _)| names.contains(key.label()))
}

/// Whether an error is an HTTP client's, or has a response's body for its message.
pub fn is_clients(error: Json) -> bool {
    has_field(error, CLIENT_FIELDS) || Json::new(&error.get_text("message")).is_object()
}

pub fn is_thrown_upstream(error: Json) -> bool {
    causes(error).any(|error| {
        // As in ``new Error(`Upstream answered ${status}`)``
        let message = error.get("message").unwrap_or(error);
        let quotes_401 = message.is_string() && Text(message.label().as_bytes()).position(0, b"401").is_some();
        quotes_401 || is_clients(error) || has_field(error, EXCHANGE_FIELDS)
    })
}

pub fn is_local_fault(error: Json) -> bool {
    causes(error).any(|error| LOCAL_FAULTS.iter().any(|pattern| Event::of(error).find(pattern).is_some()))
}
