//! Decides what an error means: by the app's own rules, by a verdict from the server, or by the rows in `rules`.

mod index;
mod own;
mod pack;
mod ranking;
mod row;
mod rules;
mod scan;
mod terms;

use crate::base::model::{Defaults, Kind, Reason, named};
use crate::decode::{Clue, Code, Evidence};
use own::OwnRules;
pub use own::{Entry, OwnError};
use ranking::RuleMatcher;

named! {
    /// Whose credentials a 401 on a connection is about.
    Unauthorized {
        /// The user's session with the app.
        App = "app",
        /// A model provider's key.
        Provider = "provider",
    }
}

#[derive(Clone, Default)]
pub struct Classifier {
    pub own: OwnRules,
    pub unauthorized: Option<Unauthorized>,
}

pub struct Verdict<'a> {
    pub kind: Kind,
    pub reason: Option<Reason>,
    pub retryable: bool,
    /// The id of the row that decided.
    pub rule: &'static str,
    /// Only faint words decided, or nothing did.
    pub is_faint: bool,
    /// It says that something is there already.
    pub is_duplicate: bool,
    /// The entry of `codes` that decided, if it defines an error.
    pub definition: Option<&'a Entry>,
    /// The app's own `codes` or `phrases` decided, or its server raised the error for the client.
    pub is_apps_own: bool,
    /// It happened on a server, so the user's own connection is not at fault.
    pub is_remote: bool,
    /// It is a model provider's or a relay's error, not the app's own.
    pub is_providers: bool,
    /// The finer name that the source gave. Not yet sanitized.
    pub code: Option<&'a str>,
}

/// What one piece of evidence says.
struct Finding<'a> {
    kind: Kind,
    reason: Option<Reason>,
    rule: &'static str,
    /// `None` leaves it to the kind and the reason.
    retryable: Option<bool>,
    code: Option<&'a Code>,
    is_faint: bool,
}

impl Finding<'_> {
    const fn new(kind: Kind, rule: &'static str) -> Self {
        Self { kind, reason: None, rule, retryable: None, code: None, is_faint: false }
    }
}

impl Classifier {
    pub fn classify<'a>(&'a self, evidence: &'a Evidence) -> Verdict<'a> {
        let matcher = RuleMatcher::of(evidence);
        let declared = evidence.declared.as_ref();
        let entry = self.own.by_code(evidence);
        let own = match entry {
            Some((Entry { error, .. }, code)) => {
                // Where the entry is silent, the server that raised the error knows best.
                let retryable =
                    error.retryable.or(declared.filter(|it| it.kind == error.kind).and_then(|it| it.retryable));
                Some(Finding { code: Some(code), retryable, ..Finding::new(error.kind, "app.codes") })
            }
            None => self.own.by_phrase(evidence).map(|kind| Finding::new(kind, "app.phrases")),
        };
        let is_apps_own = own.is_some() || evidence.is_exposed || declared.is_some_and(|it| it.own.is_some());
        let by_server = declared.map(|it| Finding {
            reason: it.reason,
            retryable: it.retryable,
            ..Finding::new(it.kind, "softland")
        });
        // A verdict leaves out only a default `retryable`, so no words beside it may change that.
        let is_lasting = (own.is_some() || by_server.is_none()) && matcher.is_lasting() || evidence.has(Clue::NoRetry);
        let chosen = own.as_ref().and_then(|it| it.retryable);
        let Finding { kind, reason, rule, retryable, code, is_faint } =
            own.or(by_server).unwrap_or_else(|| matcher.decide(self.unauthorized));
        let code = code.filter(|code| code.is_name).or_else(|| evidence.codes.iter().rfind(|code| code.is_name));
        Verdict {
            kind,
            reason,
            retryable: chosen.unwrap_or(!is_lasting && retryable.unwrap_or(Defaults::of(kind, reason).retryable)),
            rule,
            is_faint: is_faint || kind == Kind::Unknown,
            is_duplicate: matcher.has(Clue::Duplicate),
            definition: entry.map(|(entry, _)| entry).filter(|entry| entry.is_definition),
            is_apps_own,
            is_remote: evidence.is_remote(),
            is_providers: matcher.has(Clue::Provider),
            code: code.map(|code| code.spelling.as_str()),
        }
    }
}
