//! The whole way from an error to its notice: decode, classify, word it, sanitize the details.

use crate::base::json::Json;
use crate::base::model::{Action, Channel, ConfigError, Kind, Severity, is_same_name};
use crate::base::text::trim;
use crate::base::to_json::{Object, ToJson, to_json};
use crate::classify::{Classifier, OwnError, Unauthorized};
use crate::decode::{Evidence, frame};
use crate::notice::Notice;
use crate::notice::advice::{Audience, Topic};
use crate::notice::message::{Catalogue, fill, fill_each};
use crate::sanitize::Sanitizer;
use std::fmt;

/// The most characters of technical details, before the `...` of a cut.
pub(super) const DETAILS_LENGTH: usize = 200;

/// The parts of [`Explainer::user_message`] that a caller may give. An empty one is left out.
#[derive(Clone, Copy, Default)]
pub struct MessageParts<'a> {
    /// What failed, for a type that is no kind: "Failed to …".
    pub operation: &'a str,
    /// Replaces the wording of [`Kind::LlmParse`].
    pub llm_parse_message: &'a str,
    /// Replaces the wording of [`Kind::Validation`].
    pub validation_message: &'a str,
    /// Follows the message, sanitized and shortened.
    pub details: &'a str,
}

/// What an app has overruled of a kind.
#[derive(Clone, Debug, Default)]
pub(crate) struct KindOverrides {
    pub severity: Option<Severity>,
    pub channel: Option<Channel>,
    pub action: Option<Action>,
    pub title: Option<String>,
    pub message: Option<String>,
}

/// What is known of an error besides its evidence.
#[derive(Clone, Copy)]
pub(crate) struct ExplainContext<'a> {
    /// The text that the evidence was read from.
    pub source: &'a str,
    /// Milliseconds since 1970, to measure a `Retry-After` date from.
    pub date_ms: Option<f64>,
    /// The notice is made on a server. Its log needs the details whoever the audience is, and it decides by itself
    /// which of an error's words may leave.
    pub is_on_server: bool,
}

impl<'a> ExplainContext<'a> {
    pub fn of(source: &'a str) -> Self {
        Self { source, date_ms: None, is_on_server: false }
    }
}

/// Turns errors into notices, with an app's own rules and wording. Build it once and use it for every error.
///
/// ```
/// use softland::{Explainer, Kind, Severity};
///
/// let explainer = Explainer::default().code("SEAT_LIMIT", Kind::Quota).severity(Kind::Quota, Severity::High);
/// let notice = explainer.explain_frame(r#"{"error": {"code": "SEAT_LIMIT"}}"#).unwrap();
/// assert_eq!((notice.kind, notice.severity), (Kind::Quota, Severity::High));
/// assert_eq!(explainer.explain_frame(r#"{"delta": "Error 429 means…"}"#), None);
/// ```
#[derive(Clone)]
pub struct Explainer {
    pub(crate) sanitizer: Sanitizer,
    pub(crate) catalogue: Catalogue,
    pub(crate) classifier: Classifier,
    /// By the kind's place in [`Kind::ALL`].
    pub(super) overrides: Vec<KindOverrides>,
    pub(crate) audience: Audience,
    pub(crate) shows_details: bool,
    pub(crate) traces: bool,
}

impl Default for Explainer {
    fn default() -> Self {
        Self {
            sanitizer: Sanitizer::default(),
            catalogue: Catalogue::default(),
            classifier: Classifier::default(),
            overrides: vec![KindOverrides::default(); Kind::ALL.len()],
            audience: Audience::Owner,
            shows_details: true,
            traces: false,
        }
    }
}

impl fmt::Debug for Explainer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("Explainer");
        fields.field("audience", &self.audience).field("details", &self.shows_details).finish_non_exhaustive()
    }
}

impl Explainer {
    /// Sanitizes with this sanitizer.
    pub fn sanitizer(self, sanitizer: Sanitizer) -> Self {
        Self { sanitizer, ..self }
    }

    /// Words notices from this catalogue.
    pub fn catalogue(self, catalogue: Catalogue) -> Self {
        Self { catalogue, ..self }
    }

    /// Whether notices carry technical details. By default they do.
    pub fn details(self, shown: bool) -> Self {
        Self { shows_details: shown, ..self }
    }

    /// Says who reads the notices. By default it is the owner.
    pub fn audience(self, audience: Audience) -> Self {
        Self { audience, ..self }
    }

    /// Whether notices name the row that decided them. By default they do not.
    pub fn trace(self, traces: bool) -> Self {
        Self { traces, ..self }
    }

    /// Gives errors with this code, class name or status a kind, before any built-in rule.
    pub fn code(mut self, code: &str, kind: Kind) -> Self {
        self.classifier.own.add_code(code, kind);
        self
    }

    /// Defines an error of the app's own, which any error with this code, class name or status then is.
    pub fn own_error(mut self, code: &str, error: OwnError) -> Self {
        self.classifier.own.add_error(code, error);
        self
    }

    /// Gives errors whose message has these words a kind, before any built-in rule.
    pub fn phrase(mut self, phrase: &str, kind: Kind) -> Result<Self, ConfigError> {
        self.classifier.own.add_phrase(phrase, kind).map_err(|problem| ConfigError::new(&["phrases"], problem))?;
        Ok(self)
    }

    /// Says whose credentials a 401 is about. By default the error's own words decide.
    pub fn unauthorized(mut self, whose: Unauthorized) -> Self {
        self.classifier.unauthorized = Some(whose);
        self
    }

    /// Overrules a kind's severity.
    pub fn severity(mut self, kind: Kind, severity: Severity) -> Self {
        self.overrides_mut(kind).severity = Some(severity);
        self
    }

    /// Overrules a kind's channel.
    pub fn channel(mut self, kind: Kind, channel: Channel) -> Self {
        self.overrides_mut(kind).channel = Some(channel);
        self
    }

    /// Overrules a kind's action, and those of its reasons.
    pub fn action(mut self, kind: Kind, action: Action) -> Self {
        self.overrides_mut(kind).action = Some(action);
        self
    }

    pub(crate) fn overrides_mut(&mut self, kind: Kind) -> &mut KindOverrides {
        &mut self.overrides[kind as usize]
    }

    /// The notice for a text, or JSON, that is known to be an error.
    pub fn explain(&self, error: &str) -> Notice {
        self.notice(&Evidence::of_text(error), ExplainContext::of(error))
    }

    /// The notice for a failed HTTP response. A `Retry-After` date counts only beside a `Date` header.
    pub fn explain_response<'a>(
        &self,
        status: u16,
        headers: impl IntoIterator<Item = (&'a str, &'a str)>,
        body: &str,
    ) -> Notice {
        let headers: Vec<_> = headers.into_iter().collect();
        let headers: Vec<_> = headers.iter().map(|(name, value)| (*name, value as &dyn ToJson)).collect();
        let json = to_json(&Object(&[("status", &u32::from(status)), ("headers", &Object(&headers)), ("body", &body)]));
        self.notice(&Evidence::of_value(Json::new(&json)), ExplainContext::of(&json))
    }

    /// The notice for a WebSocket message or a stream's event, or `None` if it is no error.
    pub fn explain_frame(&self, frame: &str) -> Option<Notice> {
        frame::read(frame).evidence.map(|evidence| self.notice(&evidence, ExplainContext::of(frame)))
    }

    /// What to tell the user about a kind of error, as one text. A type that is no kind says that the operation failed.
    pub fn user_message(&self, error_type: &str, parts: MessageParts) -> String {
        let or = |own: &str, default: String| if trim(own).is_empty() { default } else { own.to_owned() };
        let usual = |kind: Kind| self.catalogue.message(kind, Topic::Kind, None);
        let message = match kind_of_type(error_type) {
            Some(kind @ Kind::LlmParse) => or(parts.llm_parse_message, usual(kind)),
            Some(kind @ Kind::Validation) => or(parts.validation_message, usual(kind)),
            Some(kind) => usual(kind),
            None => {
                let operation =
                    or(&self.sanitizer.sanitize(parts.operation), self.catalogue.get("operation.default").to_owned());
                fill(self.catalogue.get("operation.failed"), &operation)
            }
        };
        match self.sanitizer.excerpt(parts.details, DETAILS_LENGTH) {
            Some(details) => message + "\n\n" + &fill(self.catalogue.get("details.line"), &details),
            None => message,
        }
    }

    pub(crate) fn notice(&self, evidence: &Evidence, context: ExplainContext) -> Notice {
        self.worded(self.diagnose(evidence, context))
    }

    /// A notice that holds nothing of any error.
    #[cfg(feature = "server")]
    pub(crate) fn advice(
        &self,
        kind: Kind,
        topic: Topic,
        scope: crate::decode::ErrorScope,
        retry_after_ms: Option<u32>,
    ) -> Notice {
        self.worded(Notice { retry_after_ms, ..self.blank(kind, topic, scope) })
    }

    /// Gives a diagnosis its words. Each text is the first there is of: the catalogue's translation of an app's own
    /// error, its entry in `codes`, the error's own words, the app's words for the kind, and the catalogue's.
    fn worded(&self, mut notice: Notice) -> Notice {
        if let Some(code) = &notice.own_code {
            let entry = self.classifier.own.definition(code);
            let value_of = |name: &str| notice.params.iter().find(|(it, _)| **it == *name).map(|(_, value)| &**value);
            let words = |field: &str, own: Option<&str>| {
                let filled = |template: Option<&str>| fill_each(template?, &value_of);
                filled(self.catalogue.own_error(code, field)).or_else(|| filled(own))
            };
            let title = words(".title", entry.and_then(|it| it.title.as_deref()));
            let message = words(".message", entry.and_then(|it| it.message.as_deref()));
            let label = words(".label", entry.and_then(|it| it.label.as_deref()));
            notice.title = title.unwrap_or(notice.title);
            notice.message = message.unwrap_or(notice.message);
            notice.label = label.or(notice.label);
        }
        let (kind, topic) = (notice.kind, notice.catalogue_topic);
        let overrides = &self.overrides[kind as usize];
        if notice.title.is_empty() {
            notice.title = overrides.title.clone().unwrap_or_else(|| self.catalogue.title(kind, topic));
        }
        if notice.message.is_empty() {
            let usual = || self.catalogue.message(kind, topic, notice.retry_after_ms);
            notice.message = overrides.message.clone().unwrap_or_else(usual);
        }
        notice
    }
}

fn kind_of_type(error_type: &str) -> Option<Kind> {
    const ALIASES: [(&str, Kind); 5] = [
        ("llm_parse_error", Kind::LlmParse),
        ("validation_error", Kind::Validation),
        ("patch_error", Kind::Patch),
        ("llm_timeout", Kind::Timeout),
        ("llm_rate_limit", Kind::RateLimit),
    ];
    let error_type = trim(error_type);
    let aliased = || ALIASES.iter().find(|(alias, _)| is_same_name(alias, error_type)).map(|(_, kind)| *kind);
    Kind::from_name(error_type).or_else(aliased)
}
