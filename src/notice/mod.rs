//! What the user is told.

pub mod advice;
mod diagnose;
pub mod explain;
pub mod message;
pub mod options;
pub mod sentence;

use crate::base::model::{Action, Channel, Kind, Reason, Severity};
use crate::base::to_json::{Object, ToJson, to_json};
use crate::sanitize::SafeText;
use advice::Topic;

/// What to tell the user about an error. Whatever comes from the error has been sanitized.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Notice {
    /// What the error means.
    pub kind: Kind,
    /// A finer cause. Most errors have none.
    pub reason: Option<Reason>,
    /// How badly it gets in the way.
    pub severity: Severity,
    /// Where to show it.
    pub channel: Channel,
    /// What happened, in a few words.
    pub title: String,
    /// What happened and what to do: from the catalogue, from the app, or the error's own plain sentence.
    pub message: String,
    /// The error's innermost readable message, shortened. A customer gets it only if the app exposed it.
    pub details: Option<SafeText>,
    /// What the user can do.
    pub action: Option<Action>,
    /// The app's own words for the action's button.
    pub label: Option<String>,
    /// Whether the same request can succeed later.
    pub retryable: bool,
    /// How long the server asked to wait.
    pub retry_after_ms: Option<u32>,
    /// The finer name that the source gave, such as `insufficient_quota`.
    pub code: Option<SafeText>,
    /// The HTTP status.
    pub status: Option<u16>,
    /// The id to quote to the service's support.
    pub request_id: Option<SafeText>,
    /// How many equal errors this notice stands for.
    pub count: u32,
    /// The id of the row that decided the kind, if [`Explainer::trace`](crate::Explainer::trace) asks for it.
    pub rule: Option<&'static str>,
    pub(crate) topic: Topic,
    /// The topic under which the catalogue has whatever words the app or the error did not give.
    pub(crate) catalogue_topic: Topic,
    /// The key of an app's own error, as its entry in `codes`, or else its server, spells it.
    pub(crate) own_code: Option<String>,
    /// The names and values that filled the words of an app's own error.
    pub(crate) params: Vec<(SafeText, SafeText)>,
    /// The status that the app's entry in `codes` gives the error.
    pub(crate) own_status: Option<u16>,
    /// The details and the code, whoever the audience is: for the operator's reports and logs.
    pub(crate) operator_details: Option<SafeText>,
    pub(crate) operator_code: Option<SafeText>,
    /// The app's own `codes` or `phrases` decided, or the app exposed the error.
    pub(crate) is_apps_own: bool,
    /// A model provider or a relay said it.
    pub(crate) is_providers: bool,
    /// Only faint words decided, or nothing did.
    pub(crate) is_faint: bool,
}

impl Notice {
    /// The notice as JSON, in the shape that the npm package gives it.
    pub fn to_json(&self) -> String {
        to_json(self)
    }
}

impl ToJson for Notice {
    fn write_json(&self, output: &mut String) {
        Object(&[
            ("kind", &self.kind.name()),
            ("reason", &self.reason.map(Reason::name)),
            ("severity", &self.severity.name()),
            ("channel", &self.channel.name()),
            ("title", &self.title),
            ("message", &self.message),
            ("details", &self.details),
            ("action", &self.action.map(Action::name)),
            ("label", &self.label),
            ("retryable", &self.retryable),
            ("retryAfterMs", &self.retry_after_ms),
            ("code", &self.code),
            ("status", &self.status.map(u32::from)),
            ("requestId", &self.request_id),
            ("count", &self.count),
            ("rule", &self.rule),
        ])
        .write_json(output);
    }
}
