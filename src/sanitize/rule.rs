//! What can be hidden, and what takes its place.

use crate::base::model::named;
use crate::base::text::Text;

named! {
    /// A set of rules that can be switched off together.
    RuleGroup {
        Paths = "paths",
        Stacks = "stacks",
        Urls = "urls",
        Credentials = "credentials",
        Tokens = "tokens",
        Network = "network",
        Personal = "personal",
        Sql = "sql",
    }
}

named! {
    /// Why a part of a text is hidden. `docs/sanitizing.md` describes each rule.
    #[non_exhaustive]
    Rule {
        Path = "path",
        StackFrame = "stack-frame",
        DatabaseUrl = "database-url",
        SecretUrl = "secret-url",
        Credential = "credential",
        Token = "token",
        PasswordHash = "password-hash",
        PrivateKey = "private-key",
        PrivateAddress = "private-address",
        InternalHost = "internal-host",
        AccountId = "account-id",
        Email = "email",
        Card = "card",
        Sql = "sql",
        SqlValues = "sql-values",
        KnownSecret = "known-secret",
        Pattern = "pattern",
        TooLarge = "too-large",
        EchoedInput = "echoed-input",
        Phone = "phone",
        SecretField = "secret-field",
    }
}

impl Rule {
    /// The text that stands for what this rule hides. Stack frames leave nothing behind.
    pub const fn placeholder(self) -> &'static str {
        match self {
            Self::Path => "[path]",
            Self::StackFrame => "",
            Self::DatabaseUrl => "[database_url]",
            Self::SecretUrl => "[url]",
            Self::Credential | Self::Token | Self::PasswordHash | Self::KnownSecret => "[secret]",
            Self::PrivateKey => "[private_key]",
            Self::PrivateAddress => "[ip]",
            Self::InternalHost => "[host]",
            Self::AccountId => "[account]",
            Self::Email => "[email]",
            Self::Phone => "[phone]",
            Self::SecretField => "\"[secret]\"",
            Self::Card => "[card]",
            Self::Sql => "[sql]",
            Self::SqlValues => "[values]",
            Self::EchoedInput => "[value]",
            Self::Pattern => "[redacted]",
            Self::TooLarge => "[input too large]",
        }
    }

    pub(super) fn hides(self, start: usize, end: usize) -> Option<Redaction> {
        (start < end).then_some(Redaction { start, end, rule: self })
    }
}

/// The end of the placeholder that begins at `at`.
pub fn placeholder_end(text: Text, at: usize) -> Option<usize> {
    let mut placeholders = (text.peek(at) == b'[').then(|| Rule::ALL.iter().map(|rule| rule.placeholder()))?;
    placeholders
        .find(|it| Text(it.as_bytes()).peek(1) == text.peek(at + 1) && !it.is_empty() && text.has(at, it))
        .map(|it| at + it.len())
}

/// A range of bytes to hide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Redaction {
    /// The offset of its first byte.
    pub start: usize,
    /// The offset after its last byte.
    pub end: usize,
    /// The rule that found it.
    pub rule: Rule,
}
