//! An app's own `codes` and `phrases`.

use crate::base::model::{ConfigError, Kind};
use crate::base::text::{Text, pieces};
use crate::base::words::Word;
use crate::decode::{Code, Evidence};
use crate::sanitize::respaced;

#[derive(Clone, Default)]
pub struct OwnRules {
    codes: Vec<(Word, Kind)>,
    phrases: Vec<(String, Kind)>,
}

impl OwnRules {
    pub fn add_code(&mut self, code: &str, kind: Kind) {
        self.codes.push((Word::of(code.as_bytes()), kind));
    }

    /// A phrase matches from the start of a word, and may end inside one.
    pub fn add_phrase(&mut self, phrase: &str, kind: Kind) -> Result<(), ConfigError> {
        let mut words = normalise(&respaced(phrase));
        if words.len() < 4 {
            return Err(ConfigError::new(&["phrases"], "must each have a word"));
        }
        words.pop();
        self.phrases.push((words, kind));
        Ok(())
    }

    pub fn by_code<'a>(&self, evidence: &'a Evidence) -> Option<(Kind, &'a Code)> {
        self.codes.iter().find_map(|&(code, kind)| Some((kind, evidence.find_code(code)?)))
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
