//! What the Python package needs besides [`Server`]. It follows that package, and is no stable API.

use super::headers::Headers;
use super::{BodyFilter, Host, Server};
use crate::base::json::Json;
use crate::base::text::Text;
use crate::base::to_json::to_json;
use crate::decode::Evidence;
use crate::notice::explain::ExplainContext;
use crate::notice::options::{texts, user_message};
use crate::{ConfigError, Explainer, Patterns, Wait};

/// Names, in lower case, and values.
pub type HeaderList = Vec<(String, String)>;

/// One set of options, in one language.
pub struct Engine {
    explainer: Explainer,
    /// For everything that answers a client.
    pub server: Server,
}

impl Engine {
    /// The arguments are those of [`Server::new`]. `patterns`, among the options, is a list of their sources.
    pub fn new(options: &str, is_upstream_the_app: bool, host: Host) -> Result<Self, ConfigError> {
        let options = Json::new(options);
        let mut explainer = Explainer::from_options(options)?;
        if let Some(sources) = options.get("patterns") {
            let patterns = Patterns::new(texts("patterns", sources)?.iter().map(AsRef::as_ref))?;
            explainer.sanitizer = explainer.sanitizer.finder(move |text| patterns.find(text));
        }
        // Python has nothing like `Intl`, so other languages get their messages that name no wait.
        if options.get("locale").is_none_or(|locale| is_english(&locale.get_text("tag"))) {
            explainer.catalogue = explainer.catalogue.wait_phrases(|Wait { amount, unit }| {
                Some(format!("in {amount} {}{}", unit.name(), if amount == 1 { "" } else { "s" }))
            });
        }
        let server = Server::with_explainer(explainer.clone(), options, is_upstream_the_app, host)?;
        Ok(Self { explainer, server })
    }

    /// `text` with everything hidden that must not be shown.
    pub fn sanitize(&self, text: &str) -> String {
        self.explainer.sanitizer.sanitize(text).into()
    }

    /// The same for JSON. A log keeps stack frames, and loses the bodies of requests and responses.
    pub fn scrub(&self, value: &str, is_for_logs: bool) -> String {
        let (sanitizer, value) = (&self.explainer.sanitizer, Json::new(value));
        to_json(&if is_for_logs { sanitizer.scrub_for_logs(value) } else { sanitizer.scrub("", value) })
    }

    /// The notice for an error. Both are JSON, and an empty text is an error that was too large.
    pub fn explain(&self, error: &str) -> String {
        let evidence = if error.is_empty() { Evidence::too_large() } else { Evidence::of_value(Json::new(error)) };
        let context = ExplainContext { date_ms: Some((self.server.0.host.now_ms)()), ..ExplainContext::of(error) };
        self.explainer.notice(&evidence, context).to_json()
    }

    /// [`Explainer::user_message`], with its parts as JSON.
    pub fn user_message(&self, error_type: &str, parts: &str) -> String {
        user_message(&self.explainer, error_type, Json::new(parts))
    }

    /// [`Server::filter`] and its head. Every response needs them, and Python would take longer over their JSON.
    pub fn filter(
        &self,
        purpose: &str,
        headers: HeaderList,
        is_fetched: bool,
        request_headers: HeaderList,
    ) -> (HeaderList, Option<BodyFilter>) {
        let mut filter = self.server.filter_of(purpose, Headers(headers), is_fetched, Headers(request_headers));
        (std::mem::take(&mut filter.headers).0, filter.changes_body().then_some(filter))
    }
}

fn is_english(tag: &str) -> bool {
    let tag = Text(tag.trim().as_bytes());
    tag.has(0, "en") && !tag.at(2).is_ascii_alphabetic()
}
