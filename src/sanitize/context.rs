//! What detectors are given: the text, the app's choices, and what the pass has learnt so far.

use super::rule::{Redaction, RuleGroup};
use crate::base::text::Text;
use crate::base::words::Word;

/// The options that the built-in rules heed.
#[derive(Clone, Copy, Default)]
pub struct Choices<'a> {
    /// A bit for each group that is switched off.
    pub disabled: u16,
    /// The app's own key names, folded.
    pub keys: &'a [Vec<u8>],
    /// A URL or a repeated input is hidden only if it holds a credential.
    pub is_credentials_only: bool,
    /// What users and models wrote is hidden where a text quotes a request.
    pub hides_bodies: bool,
}

impl Choices<'_> {
    pub fn is_on(self, group: RuleGroup) -> bool {
        self.disabled & 1 << group as u16 == 0
    }

    pub fn without(self, groups: &[RuleGroup]) -> Self {
        Self { disabled: groups.iter().fold(self.disabled, |bits, &group| bits | 1 << group as u16), ..self }
    }
}

/// Where the words last stood that say something of a value near by.
#[derive(Clone, Copy, Default)]
pub struct Neighbours {
    pub read_until: usize,
    /// A field of a validator's report.
    pub issue: Option<usize>,
    /// The name of a secret.
    pub secret: Option<usize>,
}

#[derive(Default)]
pub struct Context<'a> {
    pub text: Text<'a>,
    pub choices: Choices<'a>,
    pub found: Vec<Redaction>,
    /// The end of the last run that was judged to be no path.
    pub no_path_until: usize,
    /// A verb of SQL that begins no statement before this position.
    pub lone_verb: Option<(Word, usize)>,
    pub neighbours: Neighbours,
    /// The first escape of each line outside the findings, and the places that were noted by `rescan`.
    pub rescan_offsets: Vec<usize>,
}

impl Context<'_> {
    /// Notes that something at `at` was let pass because of words that another finding may take away.
    pub fn rescan(&mut self, at: usize) {
        self.rescan_offsets.push(at);
    }

    /// Lets something at `at` pass for the word before it. That word may itself be hidden, as in `bearer: Commit 9fceb02…`.
    pub fn spare(&mut self, at: usize) -> Option<Redaction> {
        if self.found.last().is_some_and(|it| at <= it.end + 4) {
            self.rescan(at);
        }
        None
    }
}
