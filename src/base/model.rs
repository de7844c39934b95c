//! The vocabulary that every other module shares.

use super::words::folded;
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

            const NAMES: &[&str] = &[$($text,)*];

            /// The name that JSON and JavaScript use.
            pub const fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }

            /// The value with this name, whatever its letter case and punctuation.
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.get($crate::base::model::place_among(Self::NAMES, name)).copied()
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

/// Past the end, if it is none of them.
pub(crate) fn place_among(names: &[&str], name: &str) -> usize {
    names.iter().position(|it| is_same_name(it, name)).unwrap_or(names.len())
}

pub(crate) fn is_same_name(one: &str, other: &str) -> bool {
    folded(one.as_bytes()).eq(folded(other.as_bytes()))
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
    /// A finer cause than the [`Kind`] that needs different advice. Later releases may add more.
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
        MissingDependency = "missing_dependency",
        OutdatedClient = "outdated_client",
        StalePage = "stale_page",
        BrowserPermission = "browser_permission",
        LinkExpired = "link_expired",
        BotCheck = "bot_check",
        PlanRequired = "plan_required",
        ProviderLogin = "provider_login",
        PaymentDeclined = "payment_declined",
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
        Reload = "reload",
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

named! {
    /// Who can act on a piece of advice. Where a customer cannot, they read that the problem is on our side.
    Reader {
        Anyone = "anyone",
        /// The owner of the key, the bill, the model and the servers.
        Operator = "operator",
        /// The operator if a model provider said it, or else anyone.
        OperatorIfProviders = "operator-if-providers",
        /// The operator if it happened on a server, or else anyone.
        OperatorIfRemote = "operator-if-remote",
    }
}

/// What a kind or a reason says of an error, unless the error or the app knows better.
#[derive(Clone, Copy)]
pub(crate) struct Defaults {
    pub action: Option<Action>,
    /// Whether the same request can succeed later.
    pub retryable: bool,
    pub reader: Reader,
}

impl Kind {
    pub(crate) const fn severity(self) -> Severity {
        use Kind::*;
        match self {
            ServerError | Runtime => Severity::Critical,
            SessionExpired | Forbidden | ProviderAuth | GitAuth | Config | Unavailable | Workflow => Severity::High,
            RateLimit | Conflict | LlmParse | Tool | ToolNotFound | Cancelled => Severity::Low,
            _ => Severity::Medium,
        }
    }

    /// `None` leaves it to where the error happened: the chat in a conversation, or else a toast.
    pub(crate) const fn channel(self) -> Option<Channel> {
        match self {
            Self::SessionExpired => Some(Channel::SessionExpired),
            Self::Cancelled => Some(Channel::None),
            Self::Tool | Self::ToolNotFound | Self::MaxSteps => Some(Channel::Chat),
            _ => None,
        }
    }

    pub(crate) const fn defaults(self) -> Defaults {
        use {Action::*, Kind::*, Reader::*};
        let (action, retryable, reader) = match self {
            SessionExpired => (Some(SignIn), false, Anyone),
            Forbidden => (None, false, OperatorIfProviders),
            ProviderAuth | GitAuth | Config | Mcp => (Some(Settings), false, Operator),
            RateLimit | Timeout | Network | Unavailable | ServerError | Runtime | Conflict | LlmParse => {
                (Some(Retry), true, Anyone)
            }
            Quota => (Some(Billing), false, Operator),
            ContentPolicy | Validation | Patch => (Some(Rephrase), false, Anyone),
            ContextLength => (Some(NewChat), false, Anyone),
            NotFound | Tool | ToolNotFound | Cancelled => (None, false, Anyone),
            MaxSteps => (Some(Resume), false, Anyone),
            Storage => (None, false, OperatorIfRemote),
            Retrieval => (None, false, Operator),
            Workflow => (Some(Support), false, Operator),
            Unknown => (Some(Retry), false, Anyone),
        };
        Defaults { action, retryable, reader }
    }

    pub(crate) const fn is_retryable(self) -> bool {
        self.defaults().retryable
    }
}

impl Reason {
    /// These take the place of the kind's.
    pub(crate) const fn defaults(self) -> Defaults {
        use {Action::*, Reader::*, Reason::*};
        let (action, retryable, reader) = match self {
            ModelNotFound | EndpointNotFound | UnsupportedParameter | OutOfMemory | Certificate | RegionBlocked
            | MissingKey | MissingDependency => (Some(Settings), false, Operator),
            UnsupportedInput => (Some(Settings), false, Anyone),
            BrokenHistory => (Some(NewChat), false, Anyone),
            BadAttachment => (Some(Rephrase), false, Anyone),
            ModelCrashed | LocalServerDown => (Some(Retry), true, Operator),
            StreamInterrupted => (Some(Retry), true, Anyone),
            UsageWindow => (None, false, Operator),
            AppBug => (Some(Support), false, Operator),
            OutdatedClient | BrowserPermission | LinkExpired => (None, false, Anyone),
            StalePage | BotCheck => (Some(Reload), false, Anyone),
            PlanRequired | PaymentDeclined => (Some(Billing), false, OperatorIfProviders),
            ProviderLogin => (Some(Settings), false, OperatorIfProviders),
        };
        Defaults { action, retryable, reader }
    }
}

impl Defaults {
    /// The reason's, or else the kind's.
    pub fn of(kind: Kind, reason: Option<Reason>) -> Self {
        reason.map_or(kind.defaults(), Reason::defaults)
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
