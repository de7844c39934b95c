//! Which headers reach the client. The app's own all stay. Of upstream's only the listed ones do, because no list of
//! what reveals could be complete.

use super::{Settings, text};
use crate::base::json::Json;
use crate::base::text::Text;
use crate::base::to_json::{Object, ToJson};

// Each list holds beginnings of names.
const HARMLESS: &str = "access-control-allow-|access-control-max-age|cross-origin-|vary|allow|strict-transport-security|\
    x-content-type-options|x-frame-options|referrer-policy";

/// What clients need to read, resume or cache a successful body.
const FOR_READING: &str = "content-|accept-ranges|cache-control|etag|last-modified|x-accel-buffering|x-vercel-ai-|mcp-";

/// These describe the bytes as they were.
const OF_THE_BYTES: &str = "content-length|content-digest|repr-digest|transfer-encoding";

/// These describe a body that is replaced.
const OF_THE_BODY: &str =
    "content-type|content-encoding|content-language|content-disposition|etag|last-modified|expires";

/// Names, in lower case, and values.
#[derive(Default)]
pub struct Headers(pub Vec<(String, String)>);

fn is_in(list: &str, name: &str) -> bool {
    Text(name.as_bytes()).has_any(0, list)
}

impl Headers {
    /// Reads `[[name, value], …]`.
    pub fn of(pairs: Option<Json>) -> Self {
        let pairs = pairs.unwrap_or_default().entries().filter_map(|(_, pair)| {
            let mut texts = pair.entries().filter_map(|(_, text)| text.string());
            Some((texts.next()?.to_ascii_lowercase(), texts.next()?.into_owned()))
        });
        Self(pairs.collect())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(it, _)| it == name).map(|(_, value)| value.as_str())
    }

    pub fn append(&mut self, name: &str, value: &str) {
        self.0.push((name.to_owned(), value.to_owned()));
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.retain(&|it, _| it != name);
        self.append(name, value);
    }

    pub fn set_if_missing(&mut self, name: &str, value: &str) {
        if self.get(name).is_none() {
            self.append(name, value);
        }
    }

    /// Adds the headers that the options give every error response.
    pub fn add(&mut self, others: Self) {
        for (name, value) in others.0 {
            // A wrapper inside this one may have added it already.
            let may_repeat = matches!(name.as_str(), "set-cookie" | "vary");
            self.retain(&|it, old| it != name || may_repeat && old != value);
            self.0.push((name, value));
        }
    }

    fn retain(&mut self, stays: &dyn Fn(&str, &str) -> bool) {
        self.0.retain(|(name, value)| stays(name, value));
    }

    /// For an upstream's error, or one whose cause the client must not learn.
    pub fn keep_harmless(&mut self, is_own: bool) {
        self.retain(&|name, _| is_in(HARMLESS, name) || is_own && name == "set-cookie");
    }

    /// For an upstream's successful response. A `Location` with a host would name upstream's.
    pub fn keep_for_reading(&mut self) {
        self.retain(&|name, value| match name {
            "location" | "content-location" => value.starts_with('/') && !value.starts_with("//"),
            _ => is_in(HARMLESS, name) || is_in(FOR_READING, name) && !is_in("content-security", name),
        });
    }

    pub fn forget_bytes(&mut self) {
        self.retain(&|name, _| !is_in(OF_THE_BYTES, name));
    }

    pub fn forget_body(&mut self) {
        self.retain(&|name, _| !is_in(OF_THE_BYTES, name) && !is_in(OF_THE_BODY, name));
    }

    pub fn hide_secrets(&mut self, settings: &Settings) {
        self.retain(&|name, _| !settings.secrets.iter().any(|it| text::contains(name, &it.to_ascii_lowercase())));
        self.0.iter_mut().for_each(|(_, value)| *value = settings.hide_secrets(value));
    }

    /// As one object, for the decoder and for the protocols' signatures.
    pub fn to_object(&self) -> String {
        let fields: Vec<_> = self.0.iter().map(|(name, value)| (name.as_str(), value as &dyn ToJson)).collect();
        crate::base::to_json::to_json(&Object(&fields))
    }
}

impl ToJson for Headers {
    fn write_json(&self, output: &mut String) {
        self.0.iter().map(|(name, value)| vec![name, value]).collect::<Vec<_>>().write_json(output);
    }
}
