//! Sanitizing and explaining. Methods that take a `length` read the input buffer.

use super::input::{with_input, write_output};
use super::options::{self, Host};
use super::to_js;
use crate::decode::Evidence;
use crate::explain::MessageParts;
use crate::json::Json;
use crate::{Explainer, Rule};
use wasm_bindgen::prelude::*;

/// One set of options, compiled.
#[wasm_bindgen]
pub struct Engine(pub(super) Explainer);

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str, host: Host) -> Result<Engine, JsValue> {
        Ok(Self(options::explainer(Json::new(options), host)?))
    }

    /// The address of a count, then a start, an end and a rule for each redaction, in UTF-16 offsets; null for none.
    /// JavaScript splices its own string by them, so no text is copied back.
    pub fn redactions(&self, length: usize) -> *const u32 {
        with_input(length, |text| {
            let redactions = self.0.sanitizer.redactions(text);
            if redactions.is_empty() {
                return std::ptr::null();
            }
            let is_ascii = text.is_ascii();
            let (mut bytes, mut units) = (0, 0);
            let mut utf16 = |offset: usize| {
                let between = text.as_bytes().get(bytes..offset).unwrap_or_default();
                let width = |byte: &u8| usize::from(byte & 0xc0 != 0x80) + usize::from(*byte >= 0xf0);
                units += if is_ascii { between.len() } else { between.iter().map(width).sum() };
                bytes = offset;
                units as u32
            };
            write_output(|output| {
                output.push(redactions.len() as u32);
                for it in redactions {
                    output.extend_from_slice(&[utf16(it.start), utf16(it.end), it.rule as u32]);
                }
            })
        })
    }

    pub fn scrub(&self, length: usize) -> String {
        with_input(length, |json| self.0.sanitizer.scrub("", Json::new(json)).as_str().to_owned())
    }

    pub fn explain(&self, length: usize, now_ms: f64) -> JsValue {
        to_js(&self.0.notice(&evidence(length), Some(now_ms)))
    }

    #[wasm_bindgen(js_name = userMessage)]
    pub fn user_message(&self, length: usize) -> String {
        with_input(length, |json| {
            let text = |name: &str| Json::new(json).get_string(name).unwrap_or_default();
            let parts = MessageParts {
                operation: &text("operation"),
                llm_parse_message: &text("llmParseMessage"),
                validation_message: &text("validationMessage"),
                details: &text("details"),
            };
            self.0.user_message(&text("errorType"), parts)
        })
    }

    #[wasm_bindgen(js_name = phraseWait)]
    pub fn phrase_wait(&self, wait_ms: u32) -> Option<String> {
        self.0.catalogue.phrase_wait(wait_ms)
    }
}

/// The input is a flattened value as JSON, or empty if that would be too large.
pub(super) fn evidence(length: usize) -> Evidence {
    if length == 0 { Evidence::too_large() } else { with_input(length, |json| Evidence::of_value(Json::new(json))) }
}

/// Each rule's id and placeholder, by the number that `redactions` gives it.
#[wasm_bindgen]
pub fn rules() -> JsValue {
    to_js(&Rule::ALL.iter().map(|rule| [rule.name(), rule.placeholder()].to_vec()).collect::<Vec<_>>())
}
