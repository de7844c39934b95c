//! Hides what must not be shown, and nothing else.
//!
//! Detectors only find ranges; the text is written once. Three guarantees hold for any input: time is linear,
//! sanitizing twice changes nothing, and text without a finding comes back as it was.

mod detect;
mod rule;
mod safe_text;
mod scan;
mod scrub;
mod view;

pub use rule::{Redaction, Rule, RuleGroup};
pub use safe_text::SafeText;
pub(crate) use view::{ansi_end, entity_at};

use crate::model::ConfigError;
use crate::prelude::*;
use crate::text::{NAME, Text, boundary};
use crate::words::Word;
use core::ops::Range;
use view::View;

/// Longer text is replaced as a whole by `[input too large]`.
pub const MAX_TEXT_BYTES: usize = 4 << 20;

/// How many layers of encoding are looked through, such as JSON in JSON in a URL.
const MAX_LAYERS: usize = 4;

/// Real text settles in one or two rounds. Text that is built not to is hidden as a whole.
const MAX_ROUNDS: usize = 6;

/// A shorter secret would be found all over harmless text.
const MIN_SECRET_BYTES: usize = 4;

type Finder = Box<dyn Fn(&str) -> Vec<Range<usize>> + Send + Sync>;

/// The built-in rules, plus an app's own. Build it once and use it for every text.
///
/// ```
/// use softland::{RuleGroup, Sanitizer};
///
/// let sanitizer = Sanitizer::default().disable(RuleGroup::Paths).allow("help@example.com").secret("open sesame")?;
/// let text = sanitizer.sanitize("/srv/app/run: 'open%20sesame' failed, write to help@example.com");
/// assert_eq!(text.as_str(), "/srv/app/run: '[secret]' failed, write to help@example.com");
/// # Ok::<(), softland::ConfigError>(())
/// ```
#[derive(Default)]
pub struct Sanitizer {
    disabled: u8,
    allowed: Vec<String>,
    keys: Vec<Word>,
    secrets: Vec<String>,
    finder: Option<Finder>,
}

impl Sanitizer {
    /// Switches a group of rules off.
    pub fn disable(mut self, group: RuleGroup) -> Self {
        self.disabled |= 1 << group as u8;
        self
    }

    /// Leaves this exact text alone wherever it stands.
    pub fn allow(mut self, text: &str) -> Self {
        self.allowed.push(text.to_owned());
        self
    }

    /// Hides the value of any key with this name, whatever its letter case and punctuation.
    pub fn key(mut self, name: &str) -> Self {
        self.keys.push(Word::of(name.as_bytes()));
        self
    }

    /// Hides this exact value, also where it is escaped or percent-encoded. It must have at least four bytes.
    pub fn secret(mut self, value: &str) -> Result<Self, ConfigError> {
        // A value read from a file often ends in a line break that the leaked copy lacks.
        let value = crate::text::trim(value);
        if value.len() < MIN_SECRET_BYTES {
            return Err(ConfigError::new(&["secrets"], "must each have at least 4 characters"));
        }
        if value.contains(' ') {
            self.secrets.push(value.chars().map(|it| if it == ' ' { '+' } else { it }).collect());
        }
        self.secrets.push(value.to_owned());
        Ok(self)
    }

    /// Hides the byte ranges that `finder` returns, in order, for a text. It replaces any earlier finder.
    pub fn finder(mut self, finder: impl Fn(&str) -> Vec<Range<usize>> + Send + Sync + 'static) -> Self {
        self.finder = Some(Box::new(finder));
        self
    }

    /// The ranges that [`sanitize`](Self::sanitize) replaces: in order, apart, and on character boundaries.
    pub fn redactions(&self, text: &str) -> Vec<Redaction> {
        if text.len() <= MAX_TEXT_BYTES {
            let source = Text(text.as_bytes());
            let mut found = self.find(source, MAX_LAYERS);
            // Taking text out can bring new neighbours together, so look at the result until nothing more shows.
            for _ in 0..MAX_ROUNDS {
                if found.is_empty() {
                    return found;
                }
                found = tidy(text, found);
                let result = View::redacted(source, &found);
                let more = self.find(Text(&result.bytes), MAX_LAYERS);
                if more.is_empty() {
                    return found;
                }
                found = merge(found, more.iter().map(|it| result.to_source(*it)).collect());
            }
        }
        alloc::vec![Redaction { start: 0, end: text.len(), rule: Rule::TooLarge }]
    }

    fn is_on(&self, group: RuleGroup) -> bool {
        self.disabled & 1 << group as u8 == 0
    }

    /// What one look at `text`, and at each decoded layer of it, finds.
    fn find(&self, text: Text, layers: usize) -> Vec<Redaction> {
        let mut found = scan::scan(self, text);
        if let Some(finder) = &self.finder
            && let Ok(valid) = core::str::from_utf8(text.0)
        {
            let ranges = finder(valid).into_iter();
            found =
                merge(found, ranges.filter_map(|it| Rule::Pattern.hides(it.start, it.end.min(text.len()))).collect());
        }
        found.retain(|it| !self.is_allowed(text, it));
        for secret in &self.secrets {
            let places = occurrences(text, secret);
            found = merge(found, places.filter_map(|at| Rule::KnownSecret.hides(at, at + secret.len())).collect());
        }
        found.retain(|it| !is_in_placeholder(text, it));
        if layers > 0
            && let Some(decoded) = View::decoded(text)
        {
            let deeper = self.find(Text(&decoded.bytes), layers - 1);
            found = merge(found, deeper.iter().map(|it| decoded.to_source(*it)).collect());
        }
        found
    }

    fn is_allowed(&self, text: Text, found: &Redaction) -> bool {
        self.allowed.iter().any(|allowed| {
            let around = text.slice(found.end.saturating_sub(allowed.len()), found.start + allowed.len());
            occurrences(Text(around), allowed).next().is_some()
        })
    }
}

fn occurrences<'a>(text: Text<'a>, wanted: &'a str) -> impl Iterator<Item = usize> + 'a {
    let wanted = wanted.as_bytes();
    (0..text.len())
        .filter(move |&at| Some(&text.at(at)) == wanted.first() && text.slice(at, at + wanted.len()) == wanted)
}

fn is_in_placeholder(text: Text, found: &Redaction) -> bool {
    let opening =
        if text.at(found.start) == b'[' { found.start } else { text.skip_back(found.start, &NAME, 16).wrapping_sub(1) };
    rule::placeholder_end(text, opening).is_some_and(|end| found.end <= end)
}

/// Adds a redaction that starts no earlier than, or reaches back over, those before it. Overlaps become one
/// redaction under the rule of the widest.
fn push(list: &mut Vec<Redaction>, mut next: Redaction) {
    while let Some(last) = list.pop_if(|last| next.start < last.end || are_adjacent_frames(last, &next)) {
        let rule = if last.end - last.start >= next.end - next.start { last.rule } else { next.rule };
        next = Redaction { start: last.start.min(next.start), end: last.end.max(next.end), rule };
    }
    list.push(next);
}

fn are_adjacent_frames(first: &Redaction, second: &Redaction) -> bool {
    first.end == second.start && first.rule == Rule::StackFrame && second.rule == Rule::StackFrame
}

/// Merges two ordered lists.
fn merge(first: Vec<Redaction>, second: Vec<Redaction>) -> Vec<Redaction> {
    if second.is_empty() {
        return first;
    }
    let mut merged = Vec::with_capacity(first.len() + second.len());
    let mut first = first.into_iter().peekable();
    for next in second {
        while let Some(earlier) = first.next_if(|it| it.start <= next.start) {
            push(&mut merged, earlier);
        }
        push(&mut merged, next);
    }
    first.for_each(|later| push(&mut merged, later));
    merged
}

/// Widens each redaction to whole characters, and leaves no empty first line where frames opened the text.
fn tidy(text: &str, mut found: Vec<Redaction>) -> Vec<Redaction> {
    let mut changed = false;
    for it in &mut found {
        let before = *it;
        it.start = boundary(text, it.start);
        while it.end < text.len() && !text.is_char_boundary(it.end) {
            it.end += 1;
        }
        if it.start == 0 && it.rule == Rule::StackFrame {
            it.end = Text(text.as_bytes()).next_line(it.end).unwrap_or(it.end);
        }
        changed |= before != *it;
    }
    if changed { merge(Vec::new(), found) } else { found }
}
