//! What a row is, as it is written. `pack` turns rows into what is shipped.

use super::terms::Term;
use crate::base::model::{Kind, Reason};
use crate::decode::Clue;

/// The most groups of terms that a row can ask to meet.
pub const MAX_GROUPS: usize = 3;

pub type Group = &'static [Term];

/// A row fires by a code, a class, a clue, a phrase, or the meeting of its terms.
pub struct Row {
    pub id: &'static str,
    pub kind: Kind,
    pub reason: Option<Reason>,
    pub codes: Group,
    /// Without their module, and without `Error` or `Exception`.
    pub classes: Group,
    pub clues: &'static [Clue],
    /// Terms that are enough alone.
    pub phrases: Group,
    /// A term of each group must stand in one sentence, in any order.
    pub terms: &'static [Group],
    /// How many words apart they may stand.
    pub within: u8,
    /// One of these must be somewhere in the error too.
    pub needs_terms: Group,
    /// One of these must be true of it too.
    pub needs_clues: &'static [Clue],
    /// None of these may be anywhere in the error's words.
    pub veto_terms: Group,
    /// None of these may be true of it.
    pub veto_clues: &'static [Clue],
    /// Statuses beside which its words count, though its kind would contradict them.
    pub despite: &'static [Clue],
    /// It counts in a failed tool's result too. What a tool says of logins, models and networks is about the tool.
    pub in_tools: bool,
    /// Overrides the kind's `retryable`.
    pub retryable: Option<bool>,
    /// An error, as text or JSON, that this row decides.
    #[cfg(test)]
    pub example: &'static str,
}

impl Row {
    pub const BLANK: Self = Self {
        id: "",
        kind: Kind::Unknown,
        reason: None,
        codes: &[],
        classes: &[],
        clues: &[],
        phrases: &[],
        terms: &[],
        within: 8,
        needs_terms: &[],
        needs_clues: &[],
        veto_terms: &[],
        veto_clues: &[],
        despite: &[],
        in_tools: false,
        retryable: None,
        #[cfg(test)]
        example: "",
    };
}

/// Makes a table of `"id" => Kind / Reason { field: value, … } "example";`. A group is a list of terms, a constant
/// that holds one, or several of those in round brackets.
macro_rules! rows {
    ($($id:literal => $kind:ident $(/ $reason:ident)? { $($field:ident: $value:tt),+ $(,)? } $example:literal;)+) => {
        &[$($crate::classify::row::Row {
            id: $id,
            kind: $crate::base::model::Kind::$kind,
            $(reason: Some($crate::base::model::Reason::$reason),)?
            $($field: rows!(@$field $value),)+
            #[cfg(test)]
            example: $example,
            ..$crate::classify::row::Row::BLANK
        },)+]
    };
    (@codes $list:tt) => { $crate::classify::terms::names!($list) };
    (@classes $list:tt) => { $crate::classify::terms::names!($list) };
    (@terms [$($group:tt),+]) => { &[$(rows!(@words $group)),+] };
    (@within $words:literal) => { $words };
    (@retryable $is_so:literal) => { Some($is_so) };
    (@$field:ident true) => { true };
    (@$field:ident [$($item:expr),+]) => { &[$($item),+] };
    (@$field:ident ($($list:expr),+)) => { $crate::classify::terms::list!(Words $($list),+) };
    (@$field:ident $list:expr) => { $crate::classify::terms::list!(Words $list) };
}
pub(super) use rows;
