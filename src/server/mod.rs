//! The server side: a status, headers and bytes go in; safe ones and incidents come out. It does no I/O.
//!
//! `softland/edge` and the Python package are bindings of this module. Calls and results are JSON, so that a binding
//! has nothing to translate. An answer changes only on firm evidence: see `docs/edge.md`.

mod answer;
mod binary;
mod body;
mod body_type;
mod data;
mod ending;
mod events;
mod headers;
mod incident;
mod keys;
mod origin;
mod problem;
#[cfg(feature = "patterns")]
pub mod python_api;
mod rewrite;
mod secrets;
mod socket;
mod spelled;
mod spellings;
mod status;
mod text;

pub use body::BodyFilter;

use crate::base::json::Json;
use crate::base::model::ConfigError;
use crate::base::text::trim;
use crate::notice::options::texts;
use crate::{Audience, Explainer, RuleGroup, Sanitizer, Unauthorized};
use std::sync::Arc;

/// What the server needs of the program around it.
#[derive(Clone, Copy, Debug)]
pub struct Host {
    /// Milliseconds since 1970.
    pub now_ms: fn() -> f64,
    /// A random UUID.
    pub new_reference: fn() -> String,
}

/// One set of options, in one language. A clone shares them.
#[derive(Clone)]
pub struct Server(Arc<Settings>);

struct Settings {
    host: Host,
    /// For the app's own errors. All three give details, which the log needs whatever the client gets.
    own: Explainer,
    /// A 401 is a provider's, unless the options say otherwise.
    upstream: Explainer,
    /// For errors that the app exposed. They are not masked for customers.
    exposed: Explainer,
    /// For text that the app wrote itself.
    credentials: Sanitizer,
    /// For a model's answer, in which a stack trace may be the subject.
    credentials_but_stacks: Sanitizer,
    secrets: Vec<String>,
    shows_details: bool,
    is_upstream_the_app: bool,
    /// The options choose a language or wording.
    has_own_words: bool,
    language: String,
}

impl Server {
    /// `options` are those of `explain`, as JSON, in which `details` says whether the client gets them.
    /// `is_upstream_the_app` says that what the handler fetches is the app's own back end.
    pub fn new(options: &str, is_upstream_the_app: bool, host: Host) -> Result<Self, ConfigError> {
        let options = Json::new(options);
        Self::with_explainer(Explainer::from_options(options)?, options, is_upstream_the_app, host)
    }

    pub(crate) fn with_explainer(
        explainer: Explainer,
        options: Json,
        is_upstream_the_app: bool,
        host: Host,
    ) -> Result<Self, ConfigError> {
        let option = |name: &str| options.get(name).filter(|it| it.source() != "null");
        let own = explainer.details(true);
        let credentials = own.sanitizer.credentials_only();
        let secrets = option("secrets").map_or(Ok(Vec::new()), |list| texts("secrets", list))?;
        let tag = option("locale").map_or("en".into(), |locale| locale.get_text("tag"));
        Ok(Self(Arc::new(Settings {
            host,
            upstream: own.clone().unauthorized(own.classifier.unauthorized.unwrap_or(Unauthorized::Provider)),
            exposed: own.clone().audience(Audience::Owner),
            own,
            credentials_but_stacks: credentials.clone().disable(RuleGroup::Stacks),
            credentials,
            // A value read from a file often ends in a line break that the leaked copy lacks.
            secrets: secrets.iter().map(|secret| trim(secret).to_owned()).collect(),
            shows_details: option("details").and_then(Json::boolean) == Some(true),
            is_upstream_the_app,
            has_own_words: option("locale").or(option("kinds")).is_some(),
            language: language_tag(&tag),
        })))
    }
}

/// People write `zh_cn`, and POSIX `zh_CN.UTF-8`, for `zh-CN`.
fn language_tag(tag: &str) -> String {
    trim(tag).chars().take_while(|it| !matches!(it, '.' | '@')).map(|it| if it == '_' { '-' } else { it }).collect()
}
