//! Writes the answer to a failed request as RFC 9457's problem details: see `docs/wire-format.md`.

use super::answer::Answer;
use super::headers::Headers;
use super::incident::Incident;
use super::{Settings, text};
use crate::base::json::Json;
use crate::base::text::{ALNUM, Set, pieces};
use crate::base::to_json::{Object, Raw, ToJson, to_json};

const MAX_ISSUES: usize = 100;

/// What the SDKs of OpenAI and Anthropic read. Without `x-should-retry` they would retry every 5xx.
const READ_BY_CLIENTS: &str = "retry-after, retry-after-ms, x-request-id, x-should-retry";

/// The words that the app means the client to have. Not yet sanitized.
#[derive(Default)]
pub struct Exposed {
    message: Option<String>,
    /// A pointer to a field of the request, and what is wrong with it.
    issues: Vec<(String, String)>,
}

impl Exposed {
    pub fn of_raised(raised: Json) -> Self {
        let message = Some(raised.get_text("message").into_owned()).filter(|it| !it.is_empty());
        Self { message, issues: issues(raised.get("issues").unwrap_or_default()) }
    }

    pub fn of_problem(problem: Json) -> Self {
        let detail = problem.get_text("detail");
        let is_exposed = !detail.is_empty() && problem.get("cause").is_some_and(|it| it.get_text("message") == detail);
        Self {
            message: is_exposed.then(|| detail.into_owned()),
            issues: issues(problem.get("errors").unwrap_or_default()),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.message.is_none() && self.issues.is_empty()
    }
}

/// Reads a list of a validator's issues, a list of messages, or a map from each field to its messages.
fn issues(source: Json) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for (field, issue) in source.entries() {
        let said = ["message", "detail", "msg"].into_iter().find_map(|name| issue.get(name)).unwrap_or(issue);
        let messages = said
            .string()
            .into_iter()
            .chain(said.entries().filter_map(|(_, it)| it.string().filter(|_| said.is_array())));
        for message in messages.take(MAX_ISSUES - found.len()) {
            found.push((pointer(field, issue), message.into_owned()));
        }
    }
    found
}

/// A JSON Pointer in a URI fragment (RFC 6901). Ajv gives `instancePath`, Zod a `path`, pydantic a `loc`.
fn pointer(field: Json, issue: Json) -> String {
    static FRAGMENT: Set = ALNUM.with("-._~!$&'()*+,;=:@?");
    if let Some(pointer) = issue.get("pointer").and_then(Json::string) {
        return pointer.into_owned();
    }
    let mut steps: Vec<String> = pieces(&issue.get_text("instancePath"), b'/').skip(1).map(str::to_owned).collect();
    let params = issue.get("params").unwrap_or_default();
    let named = params.get("missingProperty").or(params.get("additionalProperty"));
    let path = named.or(issue.get("path")).or(issue.get("loc")).or(issue.get("field")).unwrap_or(field);
    let items = path.entries().map(|(_, step)| step.get("key").unwrap_or(step));
    for step in items.chain((!path.is_container() && !path.source().is_empty()).then_some(path)) {
        steps.push(text::replace(&text::replace(&step.string().unwrap_or(step.source().into()), "~", "~0"), "/", "~1"));
    }
    let mut pointer = String::from("#");
    for step in steps {
        pointer.push('/');
        for byte in step.bytes() {
            let digit = |value: u8| char::from(b"0123456789ABCDEF"[usize::from(value & 15)]);
            if FRAGMENT.has(byte) {
                pointer.push(byte.into())
            } else {
                pointer.extend(['%', digit(byte >> 4), digit(byte)])
            }
        }
    }
    pointer
}

impl Settings {
    /// `{status, headers, body, incident}`
    pub(super) fn problem(&self, Answer { mut incident, mut headers, exposed }: Answer, added: Headers) -> String {
        let safe = |text: &str| self.hide_secrets(&self.own.sanitizer.sanitize(text));
        let is_own_error = incident.outward.own_code.is_some();
        let sentence = exposed.message.as_deref().filter(|_| !is_own_error).map(safe);
        incident.details = sentence.clone().or(incident.details);

        let issue = |(pointer, detail): &(String, String)| {
            to_json(&Object(&[("pointer", &self.hide_secrets(pointer)), ("detail", &safe(detail))]))
        };
        let issues: Vec<_> = exposed.issues.iter().map(issue).collect();
        let outward = &incident.outward;
        let params: Vec<_> = outward.params.iter().map(|(name, value)| (&**name, value as &dyn ToJson)).collect();
        let message = self.hide_secrets(&incident.marked_message(false));
        let body = to_json(&Object(&[
            ("type", &["urn:softland:", outward.kind.name()].concat()),
            ("title", &self.hide_secrets(&outward.title)),
            ("status", &u32::from(incident.status)),
            ("detail", &self.hide_secrets(sentence.as_ref().unwrap_or(&outward.message))),
            ("kind", &outward.kind.name()),
            ("reason", &outward.reason.map(|reason| reason.name())),
            ("retryable", &outward.retryable),
            ("retryAfterMs", &outward.retry_after_ms),
            ("reference", &incident.reference),
            ("code", &outward.own_code),
            ("params", &(!params.is_empty()).then_some(Object(&params))),
            ("label", &outward.label),
            ("action", &outward.action.filter(|_| is_own_error).map(|action| action.name())),
            ("cause", &cause(&incident).as_deref().map(Raw)),
            ("errors", &(!issues.is_empty()).then(|| issues.iter().map(|it| Raw(it)).collect::<Vec<_>>())),
            ("error", &Object(&[("message", &message), ("type", &outward.kind.name()), ("code", &incident.code())])),
        ]));

        headers.forget_body();
        headers.add(added);
        self.describe(&incident, &mut headers);
        headers.hide_secrets(self);
        let status = u32::from(incident.status);
        to_json(&Object(&[("status", &status), ("headers", &headers), ("body", &body), ("incident", &incident)]))
    }

    fn describe(&self, Incident { outward, reference, status, .. }: &Incident, headers: &mut Headers) {
        headers.set("content-type", "application/problem+json");
        headers.set("content-language", &self.language);
        headers.set("cache-control", "no-store");
        headers.set_if_missing("x-request-id", reference);
        headers.set("x-should-retry", &to_json(&outward.retryable));
        if let Some(wait_ms) = outward.retry_after_ms {
            headers.set("retry-after", &to_json(&wait_ms.div_ceil(1000)));
            headers.set("retry-after-ms", &to_json(&wait_ms));
        }
        // RFC 9110 demands both. An empty `Allow` is the only one that claims nothing, and no browser prompts for `Bearer`.
        match status {
            401 => headers.set_if_missing("www-authenticate", "Bearer"),
            405 => headers.set_if_missing("allow", ""),
            _ => {}
        }
        let exposed = headers.get("access-control-expose-headers").unwrap_or_default();
        if headers.get("access-control-allow-origin").is_some() && !text::contains(exposed, READ_BY_CLIENTS) {
            headers.append("access-control-expose-headers", READ_BY_CLIENTS);
        }
    }
}

/// `{"message": details}`, if the client is to have them.
pub fn cause(incident: &Incident) -> Option<String> {
    incident.details.as_ref().map(|details| to_json(&Object(&[("message", details)])))
}
