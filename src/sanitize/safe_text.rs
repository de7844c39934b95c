//! The only kind of outside text that a notice or a report accepts.

use super::ranges::merge;
use super::{Choices, Redaction, Rule, RuleGroup, Sanitizer, uncoloured};
use crate::base::text::{boundary, part, trim};
use crate::base::to_json::ToJson;
use std::{fmt, ops::Deref};

/// Text that has been through the [`Sanitizer`]. There is no other way to make one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SafeText(String);

impl Sanitizer {
    /// `text` with everything that must not be shown replaced by a placeholder.
    pub fn sanitize(&self, text: &str) -> SafeText {
        SafeText::new(text, &self.redactions(text))
    }

    /// The same for a log: stack frames stay with their paths, and quoted requests go. A secret in a frame is still hidden.
    pub(super) fn sanitize_for_logs(&self, text: &str) -> SafeText {
        let choices = Choices { hides_bodies: true, ..self.choices() };
        let mut found = self.redactions_with(choices, text.as_bytes());
        let count = found.len();
        found.retain(|it| it.rule != Rule::StackFrame);
        if found.len() < count {
            found = merge(
                found,
                self.redactions_with(choices.without(&[RuleGroup::Stacks, RuleGroup::Paths]), text.as_bytes()),
            );
        }
        SafeText::new(text, &found)
    }

    /// `text` without colours, sanitized, then cut to `most` characters at a word boundary with `...` added. In this order, a cut
    /// can never leave half a secret unrecognised. `None` if nothing is left.
    pub(crate) fn excerpt(&self, text: &str, most: usize) -> Option<SafeText> {
        let safe = self.sanitize(&uncoloured(text));
        let text = trim(&safe);
        let Some((limit, _)) = text.char_indices().nth(most) else {
            return (!text.is_empty()).then(|| SafeText(text.to_owned()));
        };
        let last_space = text.as_bytes()[..=limit].iter().rposition(u8::is_ascii_whitespace);
        let end = last_space.unwrap_or_else(|| cluster_start(text, limit));
        Some(SafeText([trim(part(text, 0, end)), "..."].concat()))
    }
}

/// Steps back so that an accent, a joined emoji or a flag is not cut in two.
fn cluster_start(text: &str, mut at: usize) -> usize {
    let is_flag_half = |it: &char| matches!(it, '\u{1f1e6}'..='\u{1f1ff}');
    while let (Some(before), Some(after)) =
        (part(text, 0, at).chars().next_back(), part(text, at, text.len()).chars().next())
    {
        let attaches = matches!(after, '\u{300}'..='\u{36f}' | '\u{64b}'..='\u{65f}' | '\u{200d}' | '\u{20e3}'
            | '\u{3099}'..='\u{309a}' | '\u{fe00}'..='\u{fe0f}' | '\u{1f3fb}'..='\u{1f3ff}' | '\u{e0020}'..='\u{e007f}');
        let splits_flag =
            is_flag_half(&after) && part(text, 0, at).chars().rev().take_while(is_flag_half).count() % 2 == 1;
        if !(attaches || splits_flag || before == '\u{200d}') {
            break;
        }
        at = boundary(text, at - 1);
    }
    at
}

impl SafeText {
    fn new(text: &str, redactions: &[Redaction]) -> Self {
        let mut output = String::with_capacity(text.len());
        let mut copied = 0;
        for redaction in redactions {
            output.push_str(part(text, copied, redaction.start));
            output.push_str(redaction.rule.placeholder());
            copied = redaction.end;
        }
        Self(output + part(text, copied, text.len()))
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl ToJson for SafeText {
    fn write_json(&self, output: &mut String) {
        self.0.write_json(output);
    }
}

impl Deref for SafeText {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for SafeText {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl From<SafeText> for String {
    fn from(text: SafeText) -> Self {
        text.0
    }
}

impl fmt::Display for SafeText {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
