//! An app's own `codes` and `phrases`.

use crate::base::model::{Action, Kind};
use crate::base::text::{Text, pieces};
use crate::decode::{Code, Evidence};
use crate::sanitize::respaced;

/// An error that an app defines for itself. Its words may have placeholders, such as `{seats}`, which the error's
/// `params` fill.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct OwnError {
    /// What it means. The kind's defaults stand for whatever is not set.
    pub kind: Kind,
    /// The HTTP status that a server answers it with.
    pub status: Option<u16>,
    /// Whether the same request can succeed later.
    pub retryable: Option<bool>,
    /// What the user can do.
    pub action: Option<Action>,
    /// What happened, in a few words.
    pub title: Option<String>,
    /// What happened and what to do.
    pub message: Option<String>,
    /// The words on the action's button.
    pub label: Option<String>,
}

impl OwnError {
    /// An error of this kind, with nothing else set.
    pub const fn new(kind: Kind) -> Self {
        Self { kind, status: None, retryable: None, action: None, title: None, message: None, label: None }
    }
}

/// An entry of `codes`.
#[derive(Clone)]
pub struct Entry {
    pub code: String,
    pub error: OwnError,
    /// It defines an error, rather than only giving a code its kind.
    pub is_definition: bool,
}

#[derive(Clone, Default)]
pub struct OwnRules {
    codes: Vec<Entry>,
    phrases: Vec<(String, Kind)>,
}

impl OwnRules {
    pub fn add_code(&mut self, code: &str, kind: Kind) {
        self.codes.push(Entry { code: code.to_owned(), error: OwnError::new(kind), is_definition: false });
    }

    pub fn add_error(&mut self, code: &str, error: OwnError) {
        self.codes.push(Entry { code: code.to_owned(), error, is_definition: true });
    }

    pub fn definition(&self, code: &str) -> Option<&OwnError> {
        self.codes.iter().find(|entry| entry.code == code).map(|entry| &entry.error)
    }

    /// A phrase matches from the start of a word, and may end inside one.
    pub fn add_phrase(&mut self, phrase: &str, kind: Kind) -> Result<(), &'static str> {
        let mut words = normalise(&respaced(phrase));
        if words.len() < 4 {
            return Err("must each have a word");
        }
        words.pop();
        self.phrases.push((words, kind));
        Ok(())
    }

    pub fn by_code<'a>(&self, evidence: &'a Evidence) -> Option<(&Entry, &'a Code)> {
        self.codes.iter().find_map(|entry| Some((entry, evidence.find_code(&entry.code)?)))
    }

    pub fn by_phrase(&self, evidence: &Evidence) -> Option<Kind> {
        if self.phrases.is_empty() {
            return None;
        }
        let messages: Vec<_> = pieces(&evidence.prose, crate::decode::END_OF_MESSAGE).map(normalise).collect();
        let is_said = |phrase: &str| {
            messages.iter().any(|message| Text(message.as_bytes()).find(0, message.len(), phrase).is_some())
        };
        self.phrases.iter().find(|(phrase, _)| is_said(phrase)).map(|(_, kind)| *kind)
    }
}

/// Lower case, with one space around each word. `_` joins: `get_rate_limit` is a name.
fn normalise(text: &str) -> String {
    let space = |output: &mut String| {
        if !output.ends_with(' ') {
            output.push(' ');
        }
    };
    let mut output = String::from(" ");
    for character in text.chars() {
        match character {
            'a'..='z' | 'A'..='Z' | '0'..='9' | '_' => output.push(character.to_ascii_lowercase()),
            '\'' | '’' => {}
            '\0'..='\x7f' => space(&mut output),
            // Scripts without spaces can match anywhere.
            '\u{2000}'.. => {
                space(&mut output);
                output.push(character);
                output.push(' ');
            }
            _ => output.push(character),
        }
    }
    space(&mut output);
    output
}
