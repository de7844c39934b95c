//! The names that a source gives its error.

use crate::base::text::{ALNUM, Set, Text, part};

/// Where a code stood.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// In a field that is meant for it.
    Field,
    /// In a message, spelled as only a code is.
    Message,
    /// Only an app's own `codes` may take it for one: a number, a built-in class, or the words before a colon.
    Incidental,
}

/// A vendor's code or the name of a class. Not yet sanitized.
pub struct Code {
    pub spelling: String,
    pub origin: Origin,
    /// Whether a notice may give it as its `code`.
    pub is_name: bool,
}

impl Code {
    /// Whole, without its module, and as its stem: `STATUS$ERROR_RATE_LIMIT`, `ERROR_RATE_LIMIT` and `RATE_LIMIT`.
    pub fn forms(&self) -> [&str; 3] {
        static LAST_PART: Set = ALNUM.with("_- ");
        let (code, text) = (self.spelling.as_str(), Text(self.spelling.as_bytes()));
        let last = text.skip_back(code.len(), &LAST_PART, usize::MAX);
        let start = text.after_any(last, "ai_|error_|err_").unwrap_or(last);
        let suffix = ["error", "exception"].iter().find(|suffix| text.has_before(code.len(), suffix));
        [code, part(code, last, code.len()), part(code, start, code.len() - suffix.map_or(0, |suffix| suffix.len()))]
    }

    /// A class is apart from a code with the same stem: `InvalidPromptError` is not `invalid_prompt`.
    pub fn is_class(&self) -> bool {
        self.spelling.ends_with("Error") || self.spelling.ends_with("Exception")
    }
}
