//! Hides what must not be shown, and nothing else.
//!
//! Detectors only find ranges; the text is written once. Time is linear for any input, and text without a finding
//! comes back as it was. That sanitizing twice changes nothing is held by the property tests and the fuzzer.

mod context;
mod detect;
#[cfg(test)]
mod examples;
#[cfg(any(feature = "patterns", target_arch = "wasm32"))]
pub mod patterns;
mod ranges;
mod rule;
mod safe_text;
mod scan;
#[allow(dead_code, reason = "only the npm package's engine uses it")]
mod scrub;
#[cfg(any(test, all(target_arch = "wasm32", feature = "js-engine")))]
pub mod stack;
mod table;
mod view;

pub use rule::{Redaction, Rule, RuleGroup};
pub use safe_text::SafeText;
pub(crate) use view::{entity_at, respaced, uncoloured};

use crate::base::model::ConfigError;
use crate::base::text::{GRAPHIC, NAME, SPACE, Text};
use crate::base::words::folded;
use context::{Choices, Context};
use detect::keys::{Secrecy, secrecy};
use ranges::{is_apart, merge, passages, tidy};
use rule::RuleGroup::{Credentials, Network, Paths, Personal, Sql};
use std::{fmt, ops::Range, sync::Arc};
use view::{UNENCODED, View};

/// Longer text is replaced as a whole by `[input too large]`.
pub const MAX_TEXT_BYTES: usize = 4 << 20;

/// How many layers of encoding are looked through, such as JSON in JSON in a URL.
const MAX_LAYERS: usize = 4;

/// Real text settles in one or two rounds. Text that is built not to is hidden as a whole.
const MAX_ROUNDS: usize = 6;

/// A text up to this long is always read as a whole.
const MAX_PASSAGE_BYTES: usize = 16 << 10;

/// A shorter secret would be found all over harmless text.
const MIN_SECRET_BYTES: usize = 4;

type Finder = Arc<dyn Fn(&str) -> Vec<Range<usize>> + Send + Sync>;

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
#[derive(Clone, Default)]
pub struct Sanitizer {
    choices: Choices<'static>,
    keys: Vec<Vec<u8>>,
    allowed: Vec<String>,
    secrets: Vec<String>,
    finder: Option<Finder>,
}

/// An app's own texts are left out, so that no secret is printed.
impl fmt::Debug for Sanitizer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Sanitizer").finish_non_exhaustive()
    }
}

impl Sanitizer {
    /// Switches a group of rules off.
    pub fn disable(mut self, group: RuleGroup) -> Self {
        self.choices = self.choices.without(&[group]);
        self
    }

    /// Leaves this exact text alone wherever it stands.
    pub fn allow(mut self, text: &str) -> Self {
        self.allowed.push(text.to_owned());
        self
    }

    /// Hides the value of any key with this name, whatever its letter case and punctuation.
    pub fn key(mut self, name: &str) -> Self {
        self.keys.push(folded(name.as_bytes()).collect());
        self
    }

    /// Hides this exact value, also where it is escaped or percent-encoded. It must have at least four bytes.
    pub fn secret(mut self, value: &str) -> Result<Self, ConfigError> {
        // A value read from a file often ends in a line break that the leaked copy lacks.
        let value = crate::base::text::trim(value);
        if value.len() < MIN_SECRET_BYTES {
            return Err(ConfigError::new(&["secrets"], "must each have at least 4 characters"));
        }
        // A form writes a space as `+`.
        if value.contains(' ') {
            self.secrets.push(value.replace(' ', "+"));
        }
        self.secrets.push(value.to_owned());
        Ok(self)
    }

    /// Hides the byte ranges that `finder` returns, in order, for a text. It replaces any earlier finder.
    pub fn finder(mut self, finder: impl Fn(&str) -> Vec<Range<usize>> + Send + Sync + 'static) -> Self {
        self.finder = Some(Arc::new(finder));
        self
    }

    /// A copy that hides only credentials, stack frames and what the app named, for text that the app wrote itself.
    #[allow(dead_code, reason = "only the server module uses it")]
    pub(crate) fn credentials_only(&self) -> Self {
        let choices = self.choices.without(&[Paths, Network, Personal, Sql]);
        Self { choices: Choices { is_credentials_only: true, ..choices }, ..self.clone() }
    }

    /// Whether a field of this name holds a secret, whatever its value looks like.
    #[allow(dead_code, reason = "only the server module uses it")]
    pub(crate) fn is_secret_key(&self, key: &str) -> bool {
        !matches!(self.secrecy_of(key), None | Some(Secrecy::IfRandom | Secrecy::Host))
    }

    fn secrecy_of(&self, key: &str) -> Option<Secrecy> {
        secrecy(&self.choices(), Text(key.as_bytes()), 0, key.len()).filter(|_| self.choices.is_on(Credentials))
    }

    fn choices(&self) -> Choices<'_> {
        Choices { keys: &self.keys, ..self.choices }
    }

    /// The ranges that [`sanitize`](Self::sanitize) replaces: in order, apart, and on character boundaries.
    pub fn redactions(&self, text: &str) -> Vec<Redaction> {
        self.redactions_in(text.as_bytes())
    }

    /// The same for UTF-8 that need not be checked again.
    pub(crate) fn redactions_in(&self, text: &[u8]) -> Vec<Redaction> {
        self.redactions_with(self.choices(), text)
    }

    fn redactions_with(&self, choices: Choices, text: &[u8]) -> Vec<Redaction> {
        let (text, is_long) = (Text(text), text.len() > MAX_PASSAGE_BYTES && !self.has_own_rules());
        let settle = if is_long { Self::settle_by_passage } else { Self::settle };
        let settled = (text.len() <= MAX_TEXT_BYTES).then(|| settle(self, &mut look(choices, text))).flatten();
        let mut found = settled.unwrap_or_else(|| vec![Redaction { start: 0, end: text.len(), rule: Rule::TooLarge }]);
        found.iter_mut().for_each(|it| keep_json_valid(text, it));
        found
    }

    fn has_own_rules(&self) -> bool {
        self.finder.is_some() || !self.secrets.is_empty() || !self.allowed.is_empty()
    }

    /// Taking text out can bring new neighbours together, so this looks at the result until nothing more shows.
    fn settle(&self, first: &mut Context) -> Option<Vec<Redaction>> {
        let (choices, text) = (first.choices, first.text);
        let (mut found, is_settled) = self.find(first, MAX_LAYERS);
        if is_settled || found.is_empty() {
            return Some(tidy(text, found));
        }
        for _ in 1..MAX_ROUNDS {
            found = tidy(text, found);
            let result = View::redacted(text, &found);
            let (more, _) = self.find(&mut look(choices, Text(&result.bytes)), MAX_LAYERS);
            if more.is_empty() {
                return Some(found);
            }
            found = result.merge_into(found, more);
        }
        None
    }

    /// Most of a long log is settled by the first look. Only the passages that are not get the further ones.
    fn settle_by_passage(&self, first: &mut Context) -> Option<Vec<Redaction>> {
        let (mut more, mut offsets) = (Vec::new(), first.rescan_offsets.iter().peekable());
        for Range { start, end } in passages(first.text, &first.found, &first.rescan_offsets) {
            let text = Text(first.text.slice(start, end));
            let mut context = Context { choices: first.choices, text, ..Context::default() };
            let found = first.found[first.found.partition_point(|it| it.start < start)..].iter();
            for it in found.take_while(|it| it.end <= end) {
                context.found.push(Redaction { start: it.start - start, end: it.end - start, ..*it });
            }
            while let Some(at) = offsets.next_if(|&&at| at < end) {
                context.rescan(at.saturating_sub(start));
            }
            for it in self.settle(&mut context)? {
                more.push(Redaction { start: start + it.start, end: start + it.end, ..it });
            }
        }
        first.found.retain(|it| !is_in_placeholder(first.text, it));
        Some(tidy(first.text, merge(std::mem::take(&mut first.found), more)))
    }

    /// What one look, the app's own rules and each decoded layer find, and whether a second look would be needless.
    fn find(&self, context: &mut Context, layers: usize) -> (Vec<Redaction>, bool) {
        let (choices, text, mut found) = (context.choices, context.text, std::mem::take(&mut context.found));
        if self.has_own_rules() {
            found = self.apply_own_rules(text, found);
        }
        found.retain(|it| !is_in_placeholder(text, it));
        let is_escape = |&at: &usize| !UNENCODED.has(text.peek(at));
        let mut is_settled = !self.has_own_rules() && context.rescan_offsets.iter().all(is_escape);
        let may_decode = layers > 0 && (self.has_own_rules() || context.rescan_offsets.iter().any(is_escape));
        if let Some(decoded) = may_decode.then(|| View::decoded(text)).flatten() {
            let (more, is_also_settled) = self.find(&mut look(choices, Text(&decoded.bytes)), layers - 1);
            (found, is_settled) = (decoded.merge_into(found, more), is_settled && is_also_settled);
        }
        is_settled = is_settled && found.iter().all(|it| is_apart(text, it));
        (found, is_settled)
    }

    fn apply_own_rules(&self, text: Text, mut found: Vec<Redaction>) -> Vec<Redaction> {
        let mut matches = Vec::new();
        if let (Some(finder), Ok(valid)) = (&self.finder, std::str::from_utf8(text.0)) {
            for range in finder(valid) {
                matches.extend(Rule::Pattern.hides(range.start, range.end.min(text.len())));
            }
        }
        found = merge(found, matches);
        found.retain(|it| !self.is_allowed(text, it));
        for secret in &self.secrets {
            let (mut places, mut from) = (Vec::new(), 0);
            while let Some(at) = text.position(from, secret.as_bytes()) {
                places.extend(Rule::KnownSecret.hides(at, at + secret.len()));
                from = at + 1;
            }
            found = merge(merge(found, places), cut_secret(text, secret).into_iter().collect());
        }
        found
    }

    fn is_allowed(&self, text: Text, found: &Redaction) -> bool {
        self.allowed.iter().any(|allowed| {
            let around = text.slice(found.end.saturating_sub(allowed.len()), found.start + allowed.len());
            Text(around).position(0, allowed.as_bytes()).is_some()
        })
    }
}

/// One pass of the built-in rules.
fn look<'a>(choices: Choices<'a>, text: Text<'a>) -> Context<'a> {
    let Some(respaced) = View::respaced(text) else { return scan::scan(choices, text) };
    let Context { found, mut rescan_offsets, .. } = scan::scan(choices, Text(&respaced.bytes));
    rescan_offsets.iter_mut().for_each(|at| *at = respaced.source_of(*at).start);
    let found = respaced.merge_into(Vec::new(), found);
    Context { choices, text, found, rescan_offsets, ..Context::default() }
}

/// A number, a list or an object in JSON gives way to a string.
fn keep_json_valid(text: Text, found: &mut Redaction) {
    let is_bare = matches!(text.at(found.start), b'0'..=b'9' | b'-' | b'[' | b'{');
    let key_end = found.start - usize::from(text.before(found.start) == b' ');
    let is_field = || text.has_before(key_end, "\":") && !text.has_before(key_end, "\\\":");
    if matches!(found.rule, Rule::Credential | Rule::EchoedInput) && is_bare && is_field() {
        found.rule = Rule::SecretField;
    }
}

/// The start of `secret`, if the text breaks off after its first word or later. A body that is too long is cut between words.
fn cut_secret(text: Text, secret: &str) -> Option<Redaction> {
    const MIN_BYTES: usize = 6;
    let (secret, end) = (secret.as_bytes(), text.trim_end(0, text.len(), &SPACE));
    let shortest = Text(secret).skip(0, &GRAPHIC).max(MIN_BYTES);
    let length =
        (shortest..secret.len().min(end + 1)).rfind(|&length| text.has_exactly(end - length, &secret[..length]))?;
    Rule::KnownSecret.hides(end - length, end)
}

fn is_in_placeholder(text: Text, found: &Redaction) -> bool {
    let opening =
        if text.at(found.start) == b'[' { found.start } else { text.skip_back(found.start, &NAME, 16).wrapping_sub(1) };
    rule::placeholder_end(text, opening).is_some_and(|end| found.end <= end)
}
