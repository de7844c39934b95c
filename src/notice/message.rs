//! Catalogues: the wording of notices in one language.

use crate::base::json::Json;
use crate::base::model::{ConfigError, Kind, is_same_name, named};
use crate::base::text::{Text, part};
use crate::notice::advice::Topic;
use std::fmt;
use std::sync::{Arc, OnceLock};

/// The endings of the keys that translate an app's own error.
const OWN_FIELDS: [&str; 3] = [".title", ".message", ".label"];

/// English has no escapes, so its texts are used in place.
fn english(key: &str) -> Option<&'static str> {
    static MESSAGES: OnceLock<Vec<(&str, &str)>> = OnceLock::new();
    let messages = MESSAGES.get_or_init(|| {
        let messages = Json::new(include_str!("../../locales/en.json")).get("messages").unwrap_or_default();
        messages.entries().map(|(key, message)| (key.label(), message.label())).collect()
    });
    messages.iter().find(|(english, _)| *english == key).map(|(_, message)| *message)
}

named! {
    /// The unit of a [`Wait`].
    TimeUnit {
        Second = "second",
        Minute = "minute",
        Hour = "hour",
        Day = "day",
    }
}

/// A wait as a person would say it. It is rounded up, so that nobody comes back too early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Wait {
    /// How many of the unit.
    pub amount: u32,
    /// The largest unit of which there is more than one and a half, or exactly one.
    pub unit: TimeUnit,
}

impl Wait {
    pub(crate) fn from_ms(wait_ms: u32) -> Self {
        let seconds = wait_ms.div_ceil(1000).max(1);
        let units = [(TimeUnit::Day, 86_400), (TimeUnit::Hour, 3600), (TimeUnit::Minute, 60)];
        let fitting = units.into_iter().find(|&(_, size)| seconds == size || seconds > size + size / 2);
        let (unit, size) = fitting.unwrap_or((TimeUnit::Second, 1));
        Self { amount: seconds.div_ceil(size), unit }
    }
}

type WaitPhraser = Arc<dyn Fn(Wait) -> Option<String> + Send + Sync>;

/// The wording of notices in one language. The default is English, which also fills any gap in another.
///
/// ```
/// use softland::{Catalogue, Explainer};
///
/// let german = Catalogue::from_json(r#"{ "tag": "de", "messages": { "timeout.title": "Keine Antwort" } }"#)?;
/// assert_eq!(Explainer::default().catalogue(german).explain("request timed out").title, "Keine Antwort");
/// # Ok::<(), softland::ConfigError>(())
/// ```
#[derive(Clone, Default)]
pub struct Catalogue {
    own: Vec<(String, String)>,
    wait_phraser: Option<WaitPhraser>,
}

impl fmt::Debug for Catalogue {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Catalogue").field("messages", &self.own).finish_non_exhaustive()
    }
}

impl std::str::FromStr for Catalogue {
    type Err = ConfigError;

    fn from_str(json: &str) -> Result<Self, ConfigError> {
        Self::from_json(json)
    }
}

impl Catalogue {
    /// Reads a file in the format of `locales/`. A key or placeholder that English lacks is an error, except in
    /// the words of an app's own errors, such as `SEAT_LIMIT.title`.
    pub fn from_json(json: &str) -> Result<Self, ConfigError> {
        Self::read(Json::new(json), Json::default())
    }

    /// A key in lower case is taken for a misspelling, unless it names one of `codes`.
    pub(crate) fn read(locale: Json, codes: Json) -> Result<Self, ConfigError> {
        let mut catalogue = Self::default();
        let messages = locale.get("messages").filter(|it| it.is_object());
        for (key, message) in
            messages.ok_or_else(|| ConfigError::new(&["locale.messages"], "must be an object"))?.entries()
        {
            let key = key.label();
            let fail = |problem: &str| ConfigError::new(&["locale.messages.", key], problem);
            let message = message.string().filter(|it| !it.is_empty()).ok_or_else(|| fail("must be a text"))?;
            let is_code =
                |code: &str| !code.bytes().all(|it| it.is_ascii_lowercase() || it == b'_') || codes.get(code).is_some();
            match english(key) {
                Some(english) if placeholder(english) != placeholder(&message) => {
                    return Err(fail(&match (placeholder(&message), placeholder(english)) {
                        (Some(unknown), _) => ["has the unknown placeholder ", unknown].concat(),
                        (_, lacking) => ["lacks the placeholder ", lacking.unwrap_or_default()].concat(),
                    }));
                }
                None if !OWN_FIELDS.iter().any(|field| key.strip_suffix(field).is_some_and(is_code)) => {
                    return Err(fail("is not a message key"));
                }
                _ => catalogue.own.push((key.to_owned(), message.into_owned())),
            }
        }
        Ok(catalogue)
    }

    /// Says how this language phrases a wait, such as "in 2 minutes". Without it, messages do not name the wait.
    pub fn wait_phrases(mut self, phrase: impl Fn(Wait) -> Option<String> + Send + Sync + 'static) -> Self {
        self.wait_phraser = Some(Arc::new(phrase));
        self
    }

    fn own(&self, key: &str) -> Option<&str> {
        self.own.iter().rfind(|(own, _)| own == key).map(|(_, message)| message.as_str())
    }

    /// The translation of one of [`OWN_FIELDS`] of an app's own error.
    pub(crate) fn own_error(&self, code: &str, field: &str) -> Option<&str> {
        let is_its = |key: &str| key.strip_suffix(field).is_some_and(|it| is_same_name(it, code));
        self.own.iter().rfind(|(key, _)| is_its(key) && english(key).is_none()).map(|(_, message)| message.as_str())
    }

    pub(crate) fn get(&self, key: &str) -> &str {
        self.own(key).or_else(|| english(key)).unwrap_or_default()
    }

    /// The beginning of the keys that word a topic. The language's own words for the kind are better than finer
    /// ones in English.
    fn subject(&self, kind: Kind, topic: Topic, field: &str) -> &'static str {
        let has = |subject: &str| self.own(&[subject, field].concat()).is_some();
        // The kind's own advice is for the operator.
        let coarser = if topic == Topic::OurSide { Kind::ServerError } else { kind }.name();
        topic.name().filter(|finer| has(finer) || !has(coarser)).unwrap_or(coarser)
    }

    pub(crate) fn title(&self, kind: Kind, topic: Topic) -> String {
        self.get(&[self.subject(kind, topic, ".title"), ".title"].concat()).to_owned()
    }

    pub(crate) fn message(&self, kind: Kind, topic: Topic, wait_ms: Option<u32>) -> String {
        let subject = self.subject(kind, topic, ".message");
        let plain = [subject, ".message"].concat();
        let naming_wait = wait_ms.and_then(|wait_ms| {
            let key = [subject, ".wait"].concat();
            // The language's own plain message is better than an English one that names the wait.
            let template = self.own(&key).or_else(|| english(&key).filter(|_| self.own(&plain).is_none()))?;
            Some(fill(template, &self.phrase_wait(wait_ms)?))
        });
        naming_wait.unwrap_or_else(|| self.get(&plain).to_owned())
    }

    fn phrase_wait(&self, wait_ms: u32) -> Option<String> {
        self.wait_phraser.as_ref()?(Wait::from_ms(wait_ms))
    }
}

/// The first `{name}` in `template`. No message of English has two different ones.
fn placeholder(template: &str) -> Option<&str> {
    placeholder_from(template, 0).map(|(start, end)| part(template, start, end))
}

fn placeholder_from(template: &str, from: usize) -> Option<(usize, usize)> {
    let text = Text(template.as_bytes());
    let start = text.find(from, text.len(), "{")?;
    Some((start, text.find(start, text.len(), "}")? + 1))
}

/// Puts a value in place of each `{name}`. `None` if one has no value. A value is never read as a template.
pub fn fill_each<'a>(template: &str, value_of: &dyn Fn(&str) -> Option<&'a str>) -> Option<String> {
    let (mut output, mut copied) = (String::new(), 0);
    while let Some((start, end)) = placeholder_from(template, copied) {
        output.push_str(part(template, copied, start));
        output.push_str(value_of(part(template, start + 1, end - 1))?);
        copied = end;
    }
    Some(output + part(template, copied, template.len()))
}

/// Puts `value` in place of the placeholder.
pub fn fill(template: &str, value: &str) -> String {
    fill_each(template, &|_| Some(value)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::{TimeUnit::*, Wait};

    #[test]
    fn a_wait_is_rounded_up_to_a_natural_unit() {
        for (wait_ms, amount, unit) in [
            (0, 1, Second),
            (20_500, 21, Second),
            (60_000, 1, Minute),
            (75_000, 75, Second),
            (432_000, 8, Minute),
            (86_400_000, 1, Day),
        ] {
            assert_eq!(Wait::from_ms(wait_ms), Wait { amount, unit });
        }
    }
}
