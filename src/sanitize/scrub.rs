//! Sanitizes structured data, by key and by value.

use super::detect::keys::{Secrecy, secrecy};
use super::detect::values::looks_random;
use super::{Rule, RuleGroup, Sanitizer};
use crate::base::json::{Json, MAX_DEPTH};
use crate::base::text::Text;
use crate::base::to_json::{ToJson, write_container};
use crate::base::words::{Words, words};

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
        let mut output = String::new();
        Scrubber { sanitizer: self, is_for_logs: false }.write(&mut output, name, value, 0);
        SafeJson(output)
    }

    /// The same for a log, which needs stack frames and has no business with what users and models wrote.
    pub(crate) fn scrub_for_logs(&self, value: Json) -> SafeJson {
        let mut output = String::new();
        Scrubber { sanitizer: self, is_for_logs: true }.write(&mut output, "", value, 0);
        SafeJson(output)
    }
}

struct Scrubber<'a> {
    sanitizer: &'a Sanitizer,
    is_for_logs: bool,
}

impl Scrubber<'_> {
    fn write(&self, output: &mut String, name: &str, value: Json, depth: usize) {
        if value.boolean().is_some() || value.source() == "null" {
            output.push_str(value.source());
        } else if self.is_secret_field(name, value) {
            Rule::Credential.placeholder().write_json(output);
        } else if !value.is_container() {
            self.write_plain(output, value);
        } else if depth >= MAX_DEPTH {
            Rule::TooLarge.placeholder().write_json(output);
        } else {
            self.write_entries(output, name, value, depth);
        }
    }

    fn write_plain(&self, output: &mut String, value: Json) {
        let text = value.string().unwrap_or(value.source().into());
        let safe = if self.is_for_logs { self.sanitizer.keeping_frames(&text) } else { self.sanitizer.sanitize(&text) };
        // A number stays a number, unless it is a card's.
        if !value.is_string() && *safe == *value.source() {
            output.push_str(&safe);
        } else {
            safe.write_json(output);
        }
    }

    fn write_entries(&self, output: &mut String, container_name: &str, container: Json, depth: usize) {
        let bodies = self.is_for_logs.then(|| Bodies::of(container_name, container));
        // Headers and environments are also kept as `{ name, value }`.
        let pair_name = container.get("name").or_else(|| container.get("key")).map_or("", Json::label);
        let is_pair = container.is_array() && container.entries().take(3).count() == 2;
        let mut previous = String::new();
        write_container(output, container, &mut |output, key, item| {
            let own_name = key.string().unwrap_or_default();
            if bodies.is_some_and(|bodies| bodies.include(&own_name)) {
                return false;
            }
            if container.is_object() {
                self.sanitizer.sanitize(&own_name).write_json(output);
                output.push(':');
            }
            let name = match &*own_name {
                "value" if !pair_name.is_empty() => pair_name,
                // `[name, value]`, Node's flat list of headers, and a command's arguments
                "" if is_pair || container_name == "rawHeaders" || is_flag(&previous) => &previous,
                name => name,
            };
            self.write(output, name, item, depth + 1);
            if container.is_array() {
                item.label().clone_into(&mut previous);
            }
            true
        });
    }

    fn is_secret_field(&self, name: &str, value: Json) -> bool {
        let sanitizer = self.sanitizer;
        if !sanitizer.choices.is_on(RuleGroup::Credentials)
            || sanitizer.allowed.iter().any(|allowed| allowed == value.label())
        {
            return false;
        }
        match secrecy(&sanitizer.choices, Text(name.as_bytes()), 0, name.len()) {
            None | Some(Secrecy::Host) => false,
            Some(Secrecy::IfRandom) => value.is_string() && looks_random(value.label().as_bytes(), 16),
            // A model's tokens are counted and numbered.
            Some(Secrecy::Token) if Text(name.as_bytes()).has_before(name.len(), "token") => {
                value.number().is_none() || value.source().len() >= 6
            }
            Some(_) => true,
        }
    }
}

fn is_flag(argument: &str) -> bool {
    argument.starts_with('-') && !argument.contains(['=', ' '])
}

/// Which fields of an object hold the body of a request or a response.
#[derive(Clone, Copy)]
struct Bodies {
    /// Names that mean a body in this object only.
    here: Words,
}

impl Bodies {
    fn of(name: &str, object: Json) -> Self {
        let class = |field: &str| object.get(field).map_or("", Json::label);
        let is_exchange = words!("config options request response req res").contains(name)
            || object.get("headers").is_some() && ["url", "method", "status"].iter().any(|it| object.get(it).is_some());
        let here = if class("name").starts_with("AI_") || object.get("requestBodyValues").is_some() {
            words!("data text value prompt content toolInput originalMessage chunk")
        } else if is_exchange || class("type") == "Buffer" {
            words!("data json form text payload outputData buffer")
        } else {
            Words(&[])
        };
        Self { here }
    }

    fn include(self, name: &str) -> bool {
        const ANYWHERE: Words = words!(
            "body rawBody requestBody responseBody requestBodyValues requestBodyBuffers responseText requestData responseData"
        );
        ANYWHERE.contains(name) || self.here.contains(name)
    }
}
