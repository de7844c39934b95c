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
    /// An escape stands outside the findings.
    pub is_encoded: bool,
    /// A place in each line that may read differently once the text is decoded, or its findings are replaced.
    pub rescan_offsets: Vec<usize>,
}

impl Context<'_> {
    /// Notes that something at `at` was let pass because of an escape, or of words that another finding may take away.
    pub fn rescan(&mut self, at: usize) {
        let is_noted = self
            .rescan_offsets
            .last()
            .is_some_and(|&last| last <= at && self.text.until(at).skip_to(last, b'\n', b'\n') == at);
        if is_noted {
            self.rescan_offsets.pop();
        }
        self.rescan_offsets.push(at);
    }
}
