//! The patterns of the protocols' tables. `js/protocols/pattern.ts` reads the same ones, and both are tested on every
//! row's example.
//!
//! A pattern is a list of conditions, separated by spaces, which must all hold.
//!
//! | Condition | Holds if |
//! |---|---|
//! | `error` | The field is filled: it holds something that does not say "success" |
//! | `reason?` | The field is there |
//! | `type=a\|b` | It has one of these values. `{}` is any object. |
//! | `!type=a` | The rest does not hold |
//! | `(alone)` | The event has one field |
//!
//! A field is a path such as `choices.*.finish_reason`, in which `*` is any item or field and `a|b` is either name.
//! But for the first condition's, a path also leads into a string that holds JSON.
//! Names and values ignore letter case and punctuation, but for a value with a wildcard: `*` is any text without a
//! space, `#` a digit and `@` a capital. A server-sent event's name counts as its field `event`, and its payload as
//! both the event and its field `data`, since that is how clients hand it on.

use crate::base::json::Json;
use crate::base::text::{part, pieces, split};
use crate::base::words::{Word, Words, words};

const SUCCESSES: Words = words!("0 00 200 false null nil none n/a ok success successful succeeded no_error no_errors");

/// A container that is deeper counts as filled.
const MAX_FILLED_DEPTH: usize = 3;

#[derive(Clone, Copy)]
pub struct Event<'a> {
    /// Empty but for a server-sent event that has one.
    pub name: &'a str,
    pub payload: Json<'a>,
}

impl<'a> Event<'a> {
    pub fn of(payload: Json<'a>) -> Self {
        Self { name: "", payload }
    }

    /// Where the last of the conditions that name a field holds, if all hold.
    pub fn find(self, pattern: &str) -> Option<Found<'a>> {
        let mut found = Found { holder: self.payload, value: self.payload };
        for condition in pieces(pattern, b' ') {
            if condition == "(alone)" {
                (self.name.is_empty() && self.payload.entries().take(2).count() == 1).then_some(())?;
            } else if let [b'!', ..] = condition.as_bytes() {
                self.find(part(condition, 1, condition.len())).is_none().then_some(())?;
            } else {
                let condition = Condition::of(condition);
                found = self.follow(condition.path, &condition)?;
            }
        }
        Some(found)
    }

    fn follow(self, path: &str, condition: &Condition) -> Option<Found<'a>> {
        let (step, rest) = split(path, b'.');
        let (name, other_names) = split(step, b'|');
        let (name, is_any) = (Word::of(name.as_bytes()), matches!(name.as_bytes(), b"*"));
        let in_field = |key: &str, value: Json<'a>| {
            let is_named =
                is_any || Word::of(key.as_bytes()) == name || other_names.is_some_and(|names| is_one_of(names, key));
            let holds = match rest {
                _ if !is_named => false,
                Some(rest) if value.is_string() => {
                    Event::of(Json::new(&value.string()?)).follow(rest, condition).is_some()
                }
                Some(rest) => return Event::of(value).follow(rest, condition),
                None => condition.accepts(value),
            };
            holds.then_some(Found { holder: self.payload, value })
        };
        if !self.name.is_empty()
            && let Some(found) = in_field("event", Json::new(self.name)).or_else(|| in_field("data", self.payload))
        {
            return Some(found);
        }
        // A word ignores the key's quotes.
        self.payload.entries().find_map(|(key, value)| in_field(key.source(), value))
    }
}

#[derive(Clone, Copy)]
pub struct Found<'a> {
    /// The object that has the field.
    pub holder: Json<'a>,
    pub value: Json<'a>,
}

pub(super) struct Condition<'a> {
    pub path: &'a str,
    pub values: Option<&'a str>,
    pub accepts_any: bool,
}

impl<'a> Condition<'a> {
    pub fn of(condition: &'a str) -> Self {
        let (path, values) = split(condition, b'=');
        let accepts_any = matches!(path.as_bytes(), [.., b'?']);
        Self { path: part(path, 0, path.len() - usize::from(accepts_any)), values, accepts_any }
    }

    fn accepts(&self, value: Json) -> bool {
        match self.values {
            Some(values) => pieces(values, b'|').any(|wanted| is_value(wanted, value)),
            None => self.accepts_any || is_filled(value),
        }
    }
}

pub fn is_one_of(names: &str, name: &str) -> bool {
    let word = Word::of(name.as_bytes());
    !name.is_empty() && names.as_bytes().split(|&byte| byte == b'|').any(|listed| Word::of(listed) == word)
}

pub(super) fn is_literal(wanted: &str) -> bool {
    !wanted.bytes().any(|byte| matches!(byte, b'*' | b'#' | b'@' | b'{'))
}

/// No name or code is longer, and a longer text need not be read.
pub(super) const MAX_LABEL_BYTES: usize = 96;

pub(super) fn is_value(wanted: &str, value: Json) -> bool {
    match value.label() {
        _ if value.is_container() => wanted == "{}" && value.is_object(),
        label if label.len() > MAX_LABEL_BYTES => false,
        label if is_literal(wanted) => is_one_of(wanted, label),
        label => fits_wildcards(wanted, label),
    }
}

pub(super) fn fits_wildcards(wanted: &str, label: &str) -> bool {
    let fits = |wanted: u8, byte: u8| match wanted {
        b'#' => byte.is_ascii_digit(),
        b'@' => byte.is_ascii_uppercase(),
        _ => wanted | 0x20 == byte | 0x20,
    };
    let (mut wanted, mut label) = (wanted.as_bytes(), label.as_bytes());
    loop {
        (wanted, label) = match (wanted, label) {
            ([], _) => return label.is_empty(),
            ([b'*'], _) => return label.len() <= MAX_LABEL_BYTES && !label.contains(&b' '),
            ([star @ .., last], [rest @ .., byte]) if wanted[0] == b'*' && fits(*last, *byte) => (star, rest),
            ([first, later @ ..], [byte, rest @ ..]) if *first != b'*' && fits(*first, *byte) => (later, rest),
            _ => return false,
        };
    }
}

/// A number by itself is a count, unless it is a failing HTTP status.
pub fn is_filled(value: Json) -> bool {
    let is_number = matches!(value.source().as_bytes(), [b'0'..=b'9' | b'-', ..]);
    if is_number {
        matches!(value.source().as_bytes(), [b'4' | b'5', _, _])
    } else {
        has_content(value, MAX_FILLED_DEPTH)
    }
}

fn has_content(value: Json, depth: usize) -> bool {
    if value.is_container() {
        return depth == 0 || value.entries().any(|(_, item)| has_content(item, depth - 1));
    }
    let label = value.label();
    label.len() > MAX_LABEL_BYTES || !label.is_empty() && !SUCCESSES.contains(label)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sort_of_condition() {
        let event = r#"{"Type":"Run-Error","list":[{"a":0},{"a":"x"}],"ok":null,"n":3,"code":429,"name":"logError"}"#;
        let holds = |pattern| Event::of(Json::new(event)).find(pattern).is_some();
        for pattern in ["type=x|run_error", "kind|type=*error", "list.*.a", "ok? !ok", "code code=4##", "list.*={}"] {
            assert!(holds(pattern), "{pattern}");
        }
        for pattern in ["type=error", "list.a", "n", "other?", "code=4#", "name=@*Error", "type (alone)", "list={}"] {
            assert!(!holds(pattern), "{pattern}");
        }
    }
}
