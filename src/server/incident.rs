//! What the server makes of one error: the full notice for its log, and what the client may learn.

use super::{Settings, status};
use crate::base::json::Json;
use crate::base::model::{Defaults, Kind};
use crate::base::text::{HEX, Set, Text};
use crate::base::to_json::{Object, Raw, ToJson, to_json};
use crate::decode::{ErrorScope, Evidence};
use crate::notice::advice::Topic;
use crate::notice::explain::ExplainContext;
use crate::{Audience, Notice};

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Upstream,
    Own,
    /// The app meant it for its client, whoever that is.
    Exposed,
}

pub struct Incident {
    pub reference: String,
    /// The full notice, with its details, for the log.
    pub notice: Notice,
    /// What the client may learn.
    pub outward: Notice,
    pub status: u16,
    /// Only if the client is to have them.
    pub details: Option<String>,
    /// The client must learn neither the kind, the reason nor the code.
    pub is_masked: bool,
    /// Another softland server has already worded it, and its reference is kept.
    pub is_repeated: bool,
    pub is_logged: bool,
    /// For the log, sanitized, as JSON. Only of what the server itself threw.
    pub stack: Option<String>,
}

impl Settings {
    /// `source` is the text that the evidence was read from.
    pub(super) fn incident(&self, evidence: &Evidence, source: &str, origin: Origin) -> Incident {
        let explainer = match origin {
            Origin::Upstream => &self.upstream,
            Origin::Own => &self.own,
            Origin::Exposed => &self.exposed,
        };
        let context =
            ExplainContext { date_ms: Some((self.host.now_ms)()), is_on_server: true, ..ExplainContext::of(source) };
        let notice = explainer.notice(evidence, context);
        let earlier = notice.request_id.as_deref().filter(|id| evidence.declared.is_some() && is_uuid(id));
        let mut incident = Incident {
            reference: earlier.map_or_else(self.host.new_reference, str::to_owned),
            status: notice.own_status.unwrap_or(status::of_kind(notice.kind, notice.status.unwrap_or(0))),
            details: notice.details.as_deref().filter(|_| self.shows_details).map(str::to_owned),
            is_masked: false,
            stack: None,
            is_repeated: earlier.is_some(),
            is_logged: earlier.is_none(),
            outward: notice.clone(),
            notice,
        };
        // A problem has an exposed sentence as its details, and the marker's text is the catalogue's.
        if incident.notice.topic == Topic::OwnSentence {
            let Notice { kind, catalogue_topic, retry_after_ms, .. } = incident.notice;
            incident.outward.message = explainer.advice(kind, catalogue_topic, ErrorScope::App, retry_after_ms).message;
        }
        if incident.notice.topic == Topic::OurSide && explainer.audience == Audience::Customer {
            self.blame_server(&mut incident, false);
            (incident.is_masked, incident.details) = (true, None);
        }
        incident
    }

    pub(super) fn incident_of(&self, error: Json, origin: Origin) -> Incident {
        self.incident(&Evidence::of_value(error), error.source(), origin)
    }

    pub(super) fn origin_of_events(&self) -> Origin {
        if self.is_upstream_the_app { Origin::Own } else { Origin::Upstream }
    }

    /// What a customer reads in place of a tool's words that name a fault which only the operator can mend.
    pub(super) fn masked(&self, words: &str) -> Option<String> {
        let is_sentence = self.own.audience == Audience::Customer && words.contains(' ');
        let incident = is_sentence.then(|| self.incident(&Evidence::of_text(words), words, Origin::Upstream))?;
        incident.is_masked.then_some(incident.outward.message)
    }

    /// Tells the client only that the server has failed.
    pub(super) fn blame_server(&self, incident: &mut Incident, retryable: bool) {
        let topic = if retryable { Topic::Kind } else { Topic::OurSide };
        incident.outward = self.own.advice(Kind::ServerError, topic, ErrorScope::App, None);
        (incident.outward.retryable, incident.status) = (retryable, 500);
    }
}

fn is_uuid(id: &str) -> bool {
    static UUID: Set = HEX.with("-");
    id.len() == 36 && Text(id.as_bytes()).skip(0, &UUID) == 36
}

impl Incident {
    /// The end of a message, by which a client reads the verdict back: see `docs/wire-format.md`. The reference can be
    /// left to a field, but not where the verdict signs the user out or shows nothing.
    pub fn tags(&self, has_reference: bool) -> String {
        let Notice { kind, reason, retryable, retry_after_ms, own_code, .. } = &self.outward;
        let is_costly = matches!(kind, Kind::SessionExpired | Kind::Cancelled);
        let is_unusual = *retryable != Defaults::of(*kind, *reason).retryable;
        let wait = retry_after_ms.map(|wait_ms| [":", &to_json(&wait_ms)].concat()).unwrap_or_default();
        let marker = [kind.name(), &wait].concat();
        let tags = [
            ("code", own_code.as_ref().and(self.outward.code.as_deref())),
            ("reason", reason.map(|reason| reason.name())),
            ("retryable", is_unusual.then_some(if *retryable { "true" } else { "false" })),
            ("ref", (has_reference || is_costly).then_some(&self.reference)),
            ("softland", Some(&marker)),
        ];
        tags.into_iter().filter_map(|(name, value)| Some([" [", name, ":", value?, "]"].concat())).collect()
    }

    /// For clients that pass nothing of an error on but its message.
    pub fn marked_message(&self, has_reference: bool) -> String {
        // The text before the tags of an app's own error is shown as it is.
        let details = self.details.as_ref().filter(|_| self.outward.own_code.is_none());
        let details = details.map(|details| [" (", details, ")"].concat()).unwrap_or_default();
        [self.outward.message.as_str(), &details, &self.tags(has_reference)].concat()
    }

    /// Clients act on a code such as `context_length_exceeded`. The code of a server's failure only describes the server.
    pub fn code(&self) -> &str {
        let is_useful = self.status < 500 || self.outward.own_code.is_some();
        self.outward.code.as_deref().filter(|_| is_useful).unwrap_or(self.outward.kind.name())
    }
}

impl ToJson for Incident {
    fn write_json(&self, output: &mut String) {
        Object(&[
            ("reference", &self.reference),
            ("notice", &Raw(&self.notice.to_json())),
            ("isLogged", &self.is_logged),
            ("isMasked", &self.is_masked),
            ("stack", &self.stack.as_deref().map(Raw)),
        ])
        .write_json(output);
    }
}
