//! What the keys of JSON mean to the [scanner](super::data).

use crate::base::text::Text;
use crate::base::words::{Word, WordMap, word_map};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Key {
    #[default]
    Data,
    Error,
    Trace,
    Message,
    /// The result of an operation.
    Outcome,
    /// Its text may say that the object failed, or is a tool's, or is a picture.
    Label,
    ErrorFlag,
    SuccessFlag,
    ToolId,
    /// What a client matches results by, or what a tool is to run with.
    Given,
    /// Its protocol's clients act on it.
    Kept,
}

const KEYS: WordMap<Key> = word_map! {
    Key::Error => "err errs err_msg failure failures failure_reason failure_message failed_reason fault stderr",
    Key::Trace => "stack stack_trace traceback backtrace",
    Key::Message => "message msg status_message status_msg detail details description reason cause",
    Key::Outcome => "content text parts data body output result payload artifact history observation structured_content",
    Key::Label => "type kind name event status status_code code state role level outcome",
    Key::ErrorFlag => "is_error",
    Key::SuccessFlag => "success ok",
    Key::ToolId => "tool_call_id tool_use_id",
    Key::Given => "id call_id message_id run_id task_id context_id thread_id input args arguments",
};

pub fn key_named(name: &[u8]) -> Key {
    let text = Text(name);
    let ends_with = |ending: &str| text.has_before(name.len(), ending);
    let is_error = || text.has(0, "error") || ["error", "errors", "exception"].into_iter().any(ends_with);
    KEYS.get(Word::of(name)).unwrap_or_else(|| if is_error() { Key::Error } else { Key::Data })
}

/// Every key, label, flag and opening that can tell of a failure has one of these triples of letters: `error`,
/// `failed`, `fault`, `fatal`, `false`, `exception`, `rejected`, `stack`, `trace`, `status`, `code`, `level`. Most
/// events have none, and need not be scanned.
pub fn may_tell_of_failure(bytes: &[u8]) -> bool {
    let mut rest = bytes;
    while let [first, later @ ..] = rest
        && let [second, third, ..] = later
    {
        match &[first | 0x20, second | 0x20, third | 0x20] {
            b"err" | b"fai" | b"fau" | b"fat" | b"fal" | b"xce" | b"rej" | b"tac" | b"rac" | b"atu" | b"cod"
            | b"lev" => return true,
            _ => rest = later,
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_of_an_error_is_passed_over() {
        let keys = "err errs errMsg lastError failures failure_reason failedReason fault stderr stack traceback backtrace exception";
        for key in keys.split(' ') {
            assert!(matches!(key_named(key.as_bytes()), Key::Error | Key::Trace), "{key}");
            assert!(may_tell_of_failure(key.as_bytes()), "{key}");
        }
    }
}
