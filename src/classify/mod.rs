//! Decides what an error means: by the app's own rules, by a verdict from the server, or by the rows in `rules`.

mod index;
mod own;
mod ranking;
mod row;
mod rules;
mod terms;

use crate::base::model::{ConfigError, Kind, Reason, named};
use crate::decode::{Code, Evidence};
use own::OwnRules;
use ranking::Hearing;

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
    own: OwnRules,
    pub unauthorized: Option<Unauthorized>,
}

pub struct Verdict<'a> {
    pub kind: Kind,
    pub reason: Option<Reason>,
    pub retryable: bool,
    /// The id of the row that decided.
    pub rule: &'static str,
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
}

impl Finding<'_> {
    const fn new(kind: Kind, rule: &'static str) -> Self {
        Self { kind, reason: None, rule, retryable: None, code: None }
    }
}

impl Classifier {
    pub fn add_code(&mut self, code: &str, kind: Kind) {
        self.own.add_code(code, kind);
    }

    pub fn add_phrase(&mut self, phrase: &str, kind: Kind) -> Result<(), ConfigError> {
        self.own.add_phrase(phrase, kind)
    }

    pub fn classify<'a>(&self, evidence: &'a Evidence) -> Verdict<'a> {
        let hearing = Hearing::of(evidence);
        let own =
            self.by_own_rules(evidence).map(|it| Finding { retryable: hearing.is_lasting().then_some(false), ..it });
        let is_apps_own = own.is_some() || evidence.declared.as_ref().is_some_and(|it| it.is_exposed);
        let Finding { kind, reason, rule, retryable, code } =
            own.or_else(|| declared(evidence)).unwrap_or_else(|| hearing.decide(self.unauthorized));
        let code = code.filter(|code| code.is_name).or_else(|| evidence.codes.iter().rfind(|code| code.is_name));
        Verdict {
            kind,
            reason,
            retryable: retryable.unwrap_or(reason.map_or(kind.is_retryable(), Reason::is_retryable)),
            rule,
            is_apps_own,
            is_remote: evidence.is_remote(),
            is_providers: hearing.is_providers(),
            code: code.map(|code| code.spelling.as_str()),
        }
    }

    fn by_own_rules<'a>(&self, evidence: &'a Evidence) -> Option<Finding<'a>> {
        let by_code = self
            .own
            .by_code(evidence)
            .map(|(kind, code)| Finding { code: Some(code), ..Finding::new(kind, "app.codes") });
        by_code.or_else(|| Some(Finding::new(self.own.by_phrase(evidence)?, "app.phrases")))
    }
}

fn declared(evidence: &Evidence) -> Option<Finding<'static>> {
    let declared = evidence.declared.as_ref()?;
    Some(Finding { reason: declared.reason, retryable: declared.retryable, ..Finding::new(declared.kind, "softland") })
}
