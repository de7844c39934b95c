//! The vocabulary that every other module shares.

use std::fmt;

/// Declares an enum whose variants have stable names, for JSON and for look-up.
macro_rules! named {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($(#[$doc])* #[doc = concat!("`\"", $text, "\"`")] $variant,)* }

        impl $name {
            /// Every value, in the order of declaration.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The name that JSON and JavaScript use.
            pub const fn name(self) -> &'static str {
                const NAMES: &[&str] = &[$($text,)*];
                NAMES[self as usize]
            }

            /// The value with this name, whatever its letter case and punctuation.
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|value| $crate::base::model::is_same_name(value.name(), name))
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.pad(self.name())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::base::model::ConfigError;

            fn from_str(name: &str) -> Result<Self, $crate::base::model::ConfigError> {
                Self::from_name(name).ok_or_else(|| $crate::base::model::ConfigError::new(&[stringify!($name)], "has no such name"))
            }
        }
    };
}
pub(crate) use named;

pub(crate) fn is_same_name(one: &str, other: &str) -> bool {
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
    let [one, other] = [one, other].map(|name| name.bytes().filter(is_letter).map(|byte| byte.to_ascii_lowercase()));
    one.eq(other)
}

named! {
    /// What an error means to the user. `docs/errors.md` describes each kind.
    Kind {
        SessionExpired = "session_expired",
        Forbidden = "forbidden",
        ProviderAuth = "provider_auth",
        GitAuth = "git_auth",
        Config = "config",
        RateLimit = "rate_limit",
        Quota = "quota",
        ContentPolicy = "content_policy",
        ContextLength = "context_length",
        Timeout = "timeout",
        Network = "network",
        Unavailable = "unavailable",
        ServerError = "server_error",
        Runtime = "runtime",
        Validation = "validation",
        Patch = "patch",
        NotFound = "not_found",
        Conflict = "conflict",
        LlmParse = "llm_parse",
        Tool = "tool",
        ToolNotFound = "tool_not_found",
        MaxSteps = "max_steps",
        Storage = "storage",
        Retrieval = "retrieval",
        Workflow = "workflow",
        Mcp = "mcp",
        Cancelled = "cancelled",
        Unknown = "unknown",
    }
}

named! {
    /// A finer cause than the [`Kind`], whose cure is another. Later releases may add more.
    #[non_exhaustive]
    Reason {
        ModelNotFound = "model_not_found",
        EndpointNotFound = "endpoint_not_found",
        UnsupportedInput = "unsupported_input",
        UnsupportedParameter = "unsupported_parameter",
        BrokenHistory = "broken_history",
        BadAttachment = "bad_attachment",
        OutOfMemory = "out_of_memory",
        ModelCrashed = "model_crashed",
        LocalServerDown = "local_server_down",
        StreamInterrupted = "stream_interrupted",
        Certificate = "certificate",
        RegionBlocked = "region_blocked",
        UsageWindow = "usage_window",
        MissingKey = "missing_key",
        AppBug = "app_bug",
    }
}

named! {
    /// How badly an error gets in the user's way.
    Severity {
        Critical = "critical",
        High = "high",
        Medium = "medium",
        Low = "low",
    }
}

named! {
    /// Where a notice is shown.
    Channel {
        SessionExpired = "session-expired",
        Toast = "toast",
        Chat = "chat",
        None = "none",
    }
}

named! {
    /// What the user can do about an error.
    Action {
        SignIn = "sign-in",
        Settings = "settings",
        Retry = "retry",
        Billing = "billing",
        Rephrase = "rephrase",
        NewChat = "new-chat",
        Resume = "resume",
        Support = "support",
    }
}

named! {
    /// Where an agent's run stands.
    RunState {
        Idle = "idle",
        Loading = "loading",
        Running = "running",
        AwaitingUserInput = "awaiting_user_input",
        AwaitingUserConfirmation = "awaiting_user_confirmation",
        UserConfirmed = "user_confirmed",
        UserRejected = "user_rejected",
        Paused = "paused",
        RateLimited = "rate_limited",
        Stopped = "stopped",
        Finished = "finished",
        Rejected = "rejected",
        Error = "error",
    }
}

impl Kind {
    pub(crate) const fn severity(self) -> Severity {
        self.defaults().0
    }

    pub(crate) const fn action(self) -> Option<Action> {
        self.defaults().1
    }

    const fn defaults(self) -> (Severity, Option<Action>) {
        use {Action::*, Severity::*};
        match self {
            Self::SessionExpired => (High, Some(SignIn)),
            Self::Forbidden => (High, None),
            Self::ProviderAuth | Self::GitAuth | Self::Config => (High, Some(Settings)),
            Self::RateLimit | Self::Conflict | Self::LlmParse => (Low, Some(Retry)),
            Self::Quota => (Medium, Some(Billing)),
            Self::ContentPolicy | Self::Validation | Self::Patch => (Medium, Some(Rephrase)),
            Self::ContextLength => (Medium, Some(NewChat)),
            Self::Timeout | Self::Network | Self::Unknown => (Medium, Some(Retry)),
            Self::Unavailable => (High, Some(Retry)),
            Self::ServerError | Self::Runtime => (Critical, Some(Retry)),
            Self::NotFound | Self::Storage | Self::Retrieval => (Medium, None),
            Self::Tool | Self::ToolNotFound | Self::Cancelled => (Low, None),
            Self::MaxSteps => (Medium, Some(Resume)),
            Self::Workflow => (High, Some(Support)),
            Self::Mcp => (Medium, Some(Settings)),
        }
    }

    /// Whether the same request can succeed later.
    pub(crate) const fn is_retryable(self) -> bool {
        use Kind::*;
        matches!(self, Timeout | Network | Unavailable | ServerError | Runtime | RateLimit | Conflict | LlmParse)
    }
}

impl Action {
    /// Whether it makes sense only while its run is the current one.
    pub(crate) const fn continues_run(self) -> bool {
        matches!(self, Self::Retry | Self::Resume | Self::Rephrase)
    }
}

impl Reason {
    /// What the user can do, in place of the kind's action.
    pub(crate) const fn action(self) -> Option<Action> {
        match self {
            Self::ModelNotFound
            | Self::EndpointNotFound
            | Self::UnsupportedInput
            | Self::UnsupportedParameter
            | Self::OutOfMemory
            | Self::Certificate
            | Self::RegionBlocked
            | Self::MissingKey => Some(Action::Settings),
            Self::BrokenHistory => Some(Action::NewChat),
            Self::BadAttachment => Some(Action::Rephrase),
            Self::ModelCrashed | Self::LocalServerDown | Self::StreamInterrupted => Some(Action::Retry),
            Self::UsageWindow => None,
            Self::AppBug => Some(Action::Support),
        }
    }

    /// Whether the same request can succeed later, in place of the kind's answer.
    pub(crate) const fn is_retryable(self) -> bool {
        matches!(self, Self::ModelCrashed | Self::LocalServerDown | Self::StreamInterrupted)
    }
}

/// A bad option. It names the field and never repeats the value, which may be a secret.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ConfigError {
    /// The option at fault, such as `locale.messages.quota.title`.
    pub field: String,
    /// What is wrong with it, as the rest of a sentence that begins with the field.
    pub problem: String,
}

impl ConfigError {
    pub(crate) fn new(field: &[&str], problem: &str) -> Self {
        Self { field: field.concat(), problem: problem.to_owned() }
    }
}

impl fmt::Display for ConfigError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.field, self.problem)
    }
}

impl std::error::Error for ConfigError {}
