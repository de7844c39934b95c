//! Answers a request that has failed: with a problem, or with the app's own 4xx as it is.

use super::headers::Headers;
use super::incident::{Incident, Origin};
use super::origin::{self, is_refusal};
use super::problem::Exposed;
use super::{Server, Settings};
use crate::Unauthorized;
use crate::base::json::Json;
use crate::base::model::{Kind, Reason};
use crate::base::text::{Set, Text, part};
use crate::base::to_json::{Object, Raw, to_json};
use crate::decode::{ErrorScope, Evidence, as_status};
use crate::notice::advice::Topic;

/// A longer one is mostly its message.
const MAX_STACK_BYTES: usize = 16 << 10;

pub(super) struct Answer {
    pub incident: Incident,
    pub headers: Headers,
    pub exposed: Exposed,
}

impl Server {
    /// The answer to a failed request. `call` has either of the first two fields, and any of the others:
    ///
    /// | Field | Holds |
    /// |---|---|
    /// | `response` | `{status, url, headers, body, isCut}`, with the start of the body as text |
    /// | `error` | What was thrown, as JSON |
    /// | `raised` | `{status, url, headers, message, issues}`, if a framework made the error for the client. The last two only if it exposes them. |
    /// | `isClientGone`, `isRequestBody` | The request was aborted; the error is that its body cannot be parsed |
    /// | `headers` | For every error response. Headers are always `[[name, value], …]`. |
    /// | `needsProblem` | The caller cannot send the response's own body |
    /// | `sent` | `{status, reference}`, if the client has those already |
    ///
    /// It gives `{status, headers, body, incident}`. Or it gives `{purpose}`, if the response is to go through a
    /// [`filter`](Self::filter) with that purpose: the app's own 4xx, or a refusal that a protocol's client acts on.
    pub fn answer(&self, call: &str) -> String {
        let (settings, call) = (&self.0, Json::new(call));
        let response = call.get("response");
        let answer = response.map_or_else(
            || Ok(settings.answer_thrown(call)),
            |it| settings.answer_response(it, is_set(call, "needsProblem")),
        );
        match (answer, response.unwrap_or_default()) {
            (Ok(mut answer), _) => {
                if let Some(sent) = call.get("sent") {
                    answer.incident.status = status_of(sent).unwrap_or(500);
                    answer.incident.reference = sent.get_text("reference").into_owned();
                }
                settings.problem(answer, Headers::of(call.get("headers")))
            }
            (Err(purpose), response) => {
                let body = response.get_text("body");
                let is_unchanged =
                    || self.filter(purpose, response.source(), "[]").push(body.as_bytes(), true).is_none();
                let is_clean = purpose == "refusal" && !is_set(response, "isCut") && is_unchanged();
                to_json(&Object(&[("purpose", &if is_clean { "secrets" } else { purpose })]))
            }
        }
    }

    /// `{text, incident}`, for an event that the app writes itself. `call` is as for [`answer`](Self::answer).
    pub fn error_text(&self, call: &str) -> String {
        let incident = self.0.answer_thrown(Json::new(call)).incident;
        to_json(&Object(&[("text", &self.0.hide_secrets(&incident.marked_message(true))), ("incident", &incident)]))
    }

    /// The same for a tool's error: its `words`, sanitized. They have no marker, since the model has read these very
    /// words, and some models refuse a history in which they differ.
    pub fn tool_text(&self, error: &str, words: &str) -> String {
        let failure = to_json(&Object(&[("isError", &true), ("error", &Raw(error))]));
        let incident = self.0.incident_of(Json::new(&failure), Origin::Upstream);
        let mut text = String::from(self.0.own.sanitizer.sanitize(words));
        if text.is_empty() {
            text = self.0.own.advice(Kind::Tool, Topic::Kind, ErrorScope::Tool, None).message;
        }
        to_json(&Object(&[("text", &text), ("incident", &incident)]))
    }
}

fn is_set(call: Json, flag: &str) -> bool {
    call.get(flag).and_then(Json::boolean) == Some(true)
}

fn status_of(object: Json) -> Option<u16> {
    as_status(object.get("status").or(object.get("statusCode"))?.source())
}

/// The sanitizer knows many secrets only whole, so a text that was cut loses its last word.
pub(super) fn without_cut_word(text: &str) -> &str {
    static WORD: Set = Set::of("").with_range(b'!', b'~');
    part(text, 0, Text(text.as_bytes()).skip_back(text.len(), &WORD, 4096))
}

impl Settings {
    fn is_every_401_a_providers(&self) -> bool {
        self.own.classifier.unauthorized == Some(Unauthorized::Provider)
    }

    /// `Err` means that the response needs a filter and no problem. It holds that filter's purpose.
    fn answer_response(&self, response: Json, needs_problem: bool) -> Result<Answer, &'static str> {
        let status = status_of(response).unwrap_or(500);
        let mut headers = Headers::of(response.get("headers"));
        let text = response.get_text("body");
        let text = if is_set(response, "isCut") { without_cut_word(&text) } else { &text };
        let (body, url) = (Json::new(text), response.get_text("url"));
        let source = to_json(&Object(&[
            ("status", &u32::from(status)),
            ("headers", &Raw(&headers.to_object())),
            ("url", &&*url),
            ("body", &text),
        ]));
        let evidence = Evidence::of_value(Json::new(&source));
        let is_fetched = origin::is_fetched(response) && !self.is_upstream_the_app;
        // A wrapper inside this one has answered, and its answer is only worded anew.
        let is_problem = evidence.declared.is_some() && body.get_text("type").starts_with("urn:softland:");
        let exposed = if is_problem { Exposed::of_problem(body) } else { Exposed::default() };
        let origin = match () {
            () if !exposed.is_empty() => Origin::Exposed,
            () if is_problem && !is_fetched => Origin::Own,
            () => Origin::Upstream,
        };
        let mut incident = self.incident(&evidence, &source, origin);
        let is_providers = origin::is_copy(status, &headers, body, &incident.notice)
            || status == 401 && self.is_every_401_a_providers();

        if is_problem {
            incident.status = if incident.is_masked { incident.status } else { status };
            incident.is_logged &= status >= 500;
        } else if !is_fetched && status >= 500 {
            if !is_refusal(&incident.notice) && !incident.notice.is_apps_own {
                self.keep_from_blaming_client(&mut incident);
                incident.status = status;
            }
        } else if !is_fetched && !is_providers {
            needs_problem.then_some(()).ok_or("refusal")?;
            incident = Incident { status, is_logged: false, ..self.incident(&evidence, &source, Origin::Exposed) };
        } else if status < 500 && status != 401 && !incident.is_masked && origin::is_protocols_refusal(body) {
            return Err("errors");
        } else if incident.notice.kind == Kind::Cancelled {
            self.blame_server(&mut incident, true);
        }
        if is_fetched || incident.is_masked {
            headers.keep_harmless(!is_fetched);
        }
        Ok(Answer { incident, headers, exposed })
    }

    fn answer_thrown(&self, call: Json) -> Answer {
        let error = call.get("error").unwrap_or_default();
        // `createError(error)` marks an SDK's error as exposed, and an app may hand on a fetched response or its headers.
        let raised = call.get("raised").filter(|&it| !origin::is_fetched(it) && !origin::is_clients(error));
        match raised.zip(raised.and_then(status_of)) {
            Some((raised, status)) if status != 401 || !self.is_every_401_a_providers() => {
                self.answer_raised(error, raised, status)
            }
            _ => Answer { incident: self.thrown(call), headers: Headers::default(), exposed: Exposed::default() },
        }
    }

    fn answer_raised(&self, error: Json, raised: Json, status: u16) -> Answer {
        let (headers, exposed) = (Headers::of(raised.get("headers")), Exposed::of_raised(raised));
        let field = |name: &str| error.get(name).map(|it| Raw(it.source()));
        let source = to_json(&Object(&[
            ("status", &u32::from(status)),
            ("headers", &Raw(&headers.to_object())),
            ("message", &field("message")),
            ("code", &field("code")),
            ("params", &field("params")),
        ]));
        let origin = if status < 500 || !exposed.is_empty() { Origin::Exposed } else { Origin::Own };
        let mut incident = self.incident_of(Json::new(&source), origin);
        if status >= 500 && !incident.notice.is_apps_own {
            self.keep_from_blaming_client(&mut incident);
        }
        (incident.status, incident.is_logged) = (status, status >= 500);
        Answer { incident, headers, exposed }
    }

    /// An error that nobody raised for the client. It is a 4xx only on good evidence, and is otherwise the server's.
    pub(super) fn thrown(&self, call: Json) -> Incident {
        let error = call.get("error").unwrap_or_default();
        let is_upstream = origin::is_thrown_upstream(error);
        let mut incident = self.incident_of(error, if is_upstream { Origin::Upstream } else { Origin::Own });
        let stack = error.get("stack").filter(|it| !is_upstream && it.source().len() <= MAX_STACK_BYTES);
        incident.stack = stack.map(|it| to_json(&self.own.sanitizer.scrub_for_logs(it)));
        let notice = &incident.notice;
        // Whatever breaks because the client has left says that it was aborted, or that its connection was lost.
        let is_client_gone = is_set(call, "isClientGone") && matches!(notice.kind, Kind::Cancelled | Kind::Network);
        if is_client_gone || is_set(call, "isRequestBody") {
            let kind = if is_client_gone { Kind::Cancelled } else { Kind::Validation };
            let outward = self.own.advice(kind, Topic::Kind, ErrorScope::App, None);
            let notice = crate::Notice { details: notice.details.clone(), ..outward.clone() };
            let status = super::status::of_kind(kind, 0);
            return Incident { notice, outward, status, is_masked: false, is_logged: false, ..incident };
        }
        let is_said_by_app = notice.is_apps_own || !is_upstream && status_of(error).is_some_and(|it| it < 500);
        let is_providers = notice.is_providers && (notice.status.is_some() || notice.kind == Kind::Validation);
        let is_refused = (is_refusal(notice) || is_providers) && !origin::is_local_fault(error);
        // Log it even if its message has a marker, which a user may have typed.
        incident.is_logged = !notice.is_apps_own || incident.status >= 500;
        if is_said_by_app || is_refused && notice.kind != Kind::Cancelled {
            return incident;
        } else if notice.reason == Some(Reason::ModelNotFound) {
            // Keep the advice, but answer 500: words alone do not justify a 404.
            incident.status = 500;
        }
        self.keep_from_blaming_client(&mut incident);
        incident
    }

    /// For the server's own fault, whose words may resemble a client's: "permission denied for table users".
    fn keep_from_blaming_client(&self, incident: &mut Incident) {
        if incident.status < 500 {
            self.blame_server(incident, incident.notice.retryable || incident.notice.kind == Kind::Cancelled);
        }
    }
}
