//! Users' own regular expressions.

use crate::base::model::ConfigError;
use regex_lite::{Regex, RegexBuilder};
use std::{fmt, ops::Range};

/// Bounds the compiled size of one pattern, and with it the time for each byte of text.
const MAX_PROGRAM_BYTES: usize = 1 << 20;

/// Regular expressions whose matches are hidden, for [`Sanitizer::finder`](crate::Sanitizer::finder).
///
/// ```
/// use softland::{Patterns, Sanitizer};
///
/// let patterns = Patterns::new([r"EMP-\d{6}"])?;
/// let sanitizer = Sanitizer::default().finder(move |text| patterns.find(text));
/// assert_eq!(sanitizer.sanitize("no badge for EMP-204817").as_str(), "no badge for [redacted]");
/// # Ok::<(), softland::ConfigError>(())
/// ```
#[derive(Clone)]
pub struct Patterns(Vec<Regex>);

/// A pattern may spell out a secret.
impl fmt::Debug for Patterns {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Patterns").field("count", &self.0.len()).finish_non_exhaustive()
    }
}

impl Patterns {
    /// Compiles patterns in the syntax of `regex-lite`.
    pub fn new<'a>(patterns: impl IntoIterator<Item = &'a str>) -> Result<Self, ConfigError> {
        let compile = |(index, pattern): (usize, &str)| {
            let fail = |problem: &str| ConfigError::new(&[&format!("patterns[{index}]")], problem);
            // regex-lite's errors are fixed texts, so they cannot repeat the pattern.
            let regex = RegexBuilder::new(pattern).size_limit(MAX_PROGRAM_BYTES).build();
            let regex = regex.map_err(|error| fail(&format!("is not a valid pattern: {error}")))?;
            if regex.is_match("") { Err(fail("matches the empty text")) } else { Ok(regex) }
        };
        patterns.into_iter().enumerate().map(compile).collect::<Result<_, _>>().map(Self)
    }

    /// The byte ranges of all matches, in the order of their starts.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        let mut ranges: Vec<_> = self.0.iter().flat_map(|regex| regex.find_iter(text)).map(|it| it.range()).collect();
        ranges.sort_unstable_by_key(|range| range.start);
        ranges
    }
}
