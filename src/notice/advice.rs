//! Chooses advice that can work for its reader. A kind's own advice is the default.

use crate::base::model::{Action, Defaults, Kind, Reader, Reason, named};
use crate::classify::Verdict;

named! {
    /// Who reads the notices.
    Audience {
        /// Owns the key, the bill, the model and the servers.
        Owner = "owner",
        /// Owns none of them.
        Customer = "customer",
    }
}

/// What a notice's title and message are about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    Kind,
    Reason(Reason),
    /// A conflict with something that is there already.
    AlreadyExists,
    /// Any other conflict that will not pass.
    LastingConflict,
    /// A connection that failed on a server.
    Upstream,
    /// Only the operator can mend it.
    OurSide,
    /// The app wrote them itself: in an entry of `codes`, or in a call of `show`.
    AppsOwn,
    /// The message is the error's own sentence.
    OwnSentence,
}

impl Topic {
    pub fn of(verdict: &Verdict, audience: Audience) -> Self {
        match (verdict.kind, verdict.reason) {
            _ if audience == Audience::Customer && is_operators(verdict) => Self::OurSide,
            (_, Some(reason)) => Self::Reason(reason),
            (Kind::ServerError, _) if !verdict.retryable => Self::OurSide,
            (Kind::Conflict, _) if !verdict.retryable && verdict.is_duplicate => Self::AlreadyExists,
            (Kind::Conflict, _) if !verdict.retryable => Self::LastingConflict,
            (Kind::Network, _) if verdict.is_remote => Self::Upstream,
            _ => Self::Kind,
        }
    }

    /// The beginning of its keys in a catalogue, unless they are the kind's.
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Kind => None,
            Self::Reason(reason) => Some(reason.name()),
            Self::AlreadyExists => Some("already_exists"),
            Self::LastingConflict => Some("lasting_conflict"),
            Self::Upstream => Some("upstream"),
            Self::OurSide => Some("our_side"),
            Self::AppsOwn => Some("apps_own"),
            Self::OwnSentence => Some("own_sentence"),
        }
    }

    pub fn action(self, kind: Kind, audience: Audience) -> Option<Action> {
        match self {
            // A customer cannot switch the model, but can leave the input out.
            Self::Reason(Reason::UnsupportedInput) if audience == Audience::Customer => Some(Action::Rephrase),
            Self::Reason(reason) => reason.defaults().action,
            Self::AlreadyExists | Self::LastingConflict | Self::AppsOwn | Self::OwnSentence => None,
            Self::OurSide => Some(Action::Support),
            Self::Kind | Self::Upstream => kind.defaults().action,
        }
    }
}

/// Whether only the owner of the key, the bill, the model or the servers can mend it.
fn is_operators(verdict: &Verdict) -> bool {
    match Defaults::of(verdict.kind, verdict.reason).reader {
        _ if verdict.is_apps_own => false,
        Reader::Anyone => false,
        Reader::Operator => true,
        Reader::OperatorIfProviders => verdict.is_providers,
        Reader::OperatorIfRemote => verdict.is_remote,
    }
}
