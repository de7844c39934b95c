//! Turns any error of an AI chat or agent app into one safe, useful notice.
//!
//! ```
//! let raw = "Error code: 429 - {'error': {'message': 'No credit left for ana@example.com', 'code': 'insufficient_quota'}}";
//! let notice = softland::explain(raw);
//!
//! assert_eq!(notice.kind, softland::Kind::Quota);
//! assert_eq!(notice.title, "Usage limit reached");
//! assert_eq!(notice.details.as_deref(), Some("No credit left for [email]"));
//! assert!(!notice.retryable);
//! ```
//!
//! The crate does no I/O and reads no clock, and no input makes it panic. The npm package of the same name is this
//! crate compiled to WebAssembly, plus the retries, sockets, storage and DOM, which are TypeScript.

mod base;
mod classify;
mod decode;
mod dispatch;
mod notice;
mod protocols;
mod sanitize;
#[cfg(feature = "server")]
pub mod server;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use base::model::{Action, Channel, ConfigError, Kind, Reason, RunState, Severity};
pub use classify::{OwnError, Unauthorized};
pub use dispatch::{Delivery, Dispatcher};
pub use notice::Notice;
pub use notice::advice::Audience;
pub use notice::explain::{Explainer, MessageParts};
pub use notice::message::{Catalogue, TimeUnit, Wait};
#[cfg(any(feature = "patterns", target_arch = "wasm32"))]
pub use sanitize::patterns::Patterns;
pub use sanitize::{Redaction, Rule, RuleGroup, SafeText, Sanitizer};

/// `text` with secrets, paths, stack frames and personal data hidden. [`Sanitizer`] has the options.
///
/// ```
/// let text = softland::sanitize("could not open /srv/app/.env: permission denied");
/// assert_eq!(text.as_str(), "could not open [path]: permission denied");
/// ```
pub fn sanitize(text: &str) -> SafeText {
    Sanitizer::default().sanitize(text)
}

/// The notice, in English, for a text or JSON that is known to be an error. [`Explainer`] has the options.
///
/// ```
/// assert_eq!(softland::explain("Rate limit reached. Try again in 20s.").retry_after_ms, Some(20_000));
/// ```
pub fn explain(error: &str) -> Notice {
    Explainer::default().explain(error)
}
