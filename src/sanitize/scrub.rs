//! Sanitizes structured data. What keys give away is found in its JSON text, so that both give the same result.

use super::detect::judge::{KeyValueSyntax::Field, hide_value};
use super::{Redaction, Rule, RuleGroup::*, Sanitizer, look};
use crate::base::json::{Json, MAX_DEPTH};
use crate::base::text::{DIGIT, Text, part};
use crate::base::to_json::{ToJson, to_json, write_container};
use crate::base::words::{Word, Words, words};
use std::slice;

/// JSON text in which every name and value has been through the [`Sanitizer`].
pub struct SafeJson(String);

impl ToJson for SafeJson {
    fn write_json(&self, output: &mut String) {
        output.push_str(&self.0);
    }
}

impl Sanitizer {
    /// `value`, as the field `name` would hold it, with everything hidden that its names or its texts give away.
    pub(crate) fn scrub(&self, name: &str, value: Json) -> SafeJson {
        Scrubber::run(self, false, name, value)
    }

    /// The same for a log, which needs stack frames and has no business with what users and models wrote.
    pub(crate) fn scrub_for_logs(&self, value: Json) -> SafeJson {
        Scrubber::run(self, true, "", value)
    }
}

struct Scrubber<'a> {
    sanitizer: &'a Sanitizer,
    is_for_logs: bool,
    /// The JSON text, of which each value is a slice.
    source: &'a str,
    /// What was found in it that a text alone, without its key, might not show.
    found: Vec<Redaction>,
}

impl Scrubber<'_> {
    fn run(sanitizer: &Sanitizer, is_for_logs: bool, name: &str, value: Json) -> SafeJson {
        let source = ["{", &to_json(&name), ":", value.source(), "}"].concat();
        let choices = sanitizer.choices().without(&[Paths, Stacks, Urls, Tokens, Personal, Sql]);
        let found = look(choices, Text(source.as_bytes())).found;
        let value = Json::new(part(&source, source.len() - 1 - value.source().len(), source.len() - 1));
        let mut output = String::new();
        Scrubber { sanitizer, is_for_logs, source: &source, found }.write(&mut output, name, value, 0);
        SafeJson(output)
    }

    fn write(&self, output: &mut String, name: &str, value: Json, depth: usize) {
        let (sanitizer, text) = (self.sanitizer, Text(self.source.as_bytes()));
        let start = value.label().as_ptr().addr().wrapping_sub(self.source.as_ptr().addr());
        let end = start + value.label().len();
        // The key is asked again, as a finding that runs on from an earlier string may have passed over it.
        let by_key = sanitizer
            .secrecy_of(name)
            .and_then(|it| hide_value(text, it, Field, start - usize::from(value.is_string())));
        let near =
            by_key.as_ref().map_or(&self.found[self.found.partition_point(|it| it.start < start)..], slice::from_ref);
        let mut found =
            near.iter().take_while(|it| it.end <= end || by_key.is_some()).filter(|it| !sanitizer.is_allowed(text, it));
        if value.boolean().is_some() || value.source() == "null" {
            output.push_str(value.source());
        } else if !value.is_string() && near.first().is_some_and(|it| it.start == start) && found.next().is_some() {
            Rule::Credential.placeholder().write_json(output);
        } else if !value.is_container() {
            let (mut marked, mut copied) = (String::from("\""), start);
            for it in found {
                marked = marked + part(self.source, copied, it.start) + it.rule.placeholder();
                copied = it.end;
            }
            marked = marked + part(self.source, copied, end) + "\"";
            let text = Json::new(&marked).string().unwrap_or_default();
            let safe = if self.is_for_logs { sanitizer.sanitize_for_logs(&text) } else { sanitizer.sanitize(&text) };
            // A number stays a number, unless it is a card's.
            if *safe == *value.source() && !value.is_string() {
                output.push_str(&safe)
            } else {
                safe.write_json(output)
            }
        } else if depth >= MAX_DEPTH {
            Rule::TooLarge.placeholder().write_json(output);
        } else {
            self.write_entries(output, name, value, depth);
        }
    }

    fn write_entries(&self, output: &mut String, container_name: &str, container: Json, depth: usize) {
        let bodies = self.is_for_logs.then(|| bodies_in(container_name, container));
        let mut numbers = None;
        write_container(output, container, &mut |output, key, item| {
            let name = key.string().unwrap_or_default();
            if bodies.is_some_and(|bodies| bodies.contains(&*name) || BODIES.contains(&*name)) {
                return false;
            }
            if container.is_object() {
                let mut safe = String::from(self.sanitizer.sanitize(&name));
                if safe != name {
                    numbers.get_or_insert_with(|| KeyNumbers::of(container)).make_unique(&mut safe);
                }
                safe.write_json(output);
                output.push(':');
            }
            self.write(output, &name, item, depth + 1);
            true
        });
    }
}

/// Keeps keys apart that become equal: `[email]`, `[email] 2`. Unequal keys that share a slot only skip a number.
struct KeyNumbers([u32; 256]);

impl KeyNumbers {
    /// The object may have been scrubbed before.
    fn of(object: Json) -> Self {
        let mut numbers = Self([0; 256]);
        for key in object.entries().map(|(key, _)| Text(key.label().as_bytes())).filter(|key| key.0.contains(&b'[')) {
            let digits = key.skip_back(key.len(), &DIGIT, 9);
            let highest = &mut numbers.0[key.word(0, digits).slot()];
            *highest = key.number(digits, key.len()).max(1).max(*highest);
        }
        numbers
    }

    fn make_unique(&mut self, key: &mut String) {
        let number = &mut self.0[Word::of(key.as_bytes()).slot()];
        *number += 1;
        if *number > 1 {
            key.push(' ');
            number.write_json(key);
        }
    }
}

/// Wherever they stand, these fields hold the body of a request or a response.
const BODIES: Words = words!(
    "body rawBody requestBody responseBody requestBodyValues requestBodyBuffers responseText requestData responseData"
);

/// The names that mean a body in this object only.
fn bodies_in(name: &str, object: Json) -> Words {
    let (has, class) = (|field| object.get(field).is_some(), |field| object.get(field).map_or("", Json::label));
    let is_exchange = words!("config options request response req res").contains(name)
        || has("headers") && (has("url") || has("method") || has("status"));
    if class("name").starts_with("AI_") || has("requestBodyValues") {
        words!("data text value prompt content toolInput originalMessage chunk")
    } else if is_exchange || class("type") == "Buffer" {
        words!("data json form text payload outputData buffer")
    } else {
        Words(&[])
    }
}
