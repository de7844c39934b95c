//! Sanitizing and explaining, for the npm package.

use super::input::Input;
use super::options;
use super::results::{JsNotice, to_js};
use crate::base::json::Json;
use crate::base::to_json::to_json;
use crate::decode::ErrorScope;
use crate::notice::advice::Topic;
use crate::notice::explain::ExplainContext;
use crate::{Explainer, Kind, Rule};
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Users' patterns live in another module, and must apply before details are cut.
    pub type CompiledPatterns;

    #[wasm_bindgen(method, js_name = findRanges)]
    fn find_ranges(this: &CompiledPatterns, text: &str) -> Vec<u32>;
}

#[derive(Serialize)]
struct Explained<'a> {
    notice: JsNotice<'a>,
    topic: Option<&'a str>,
}

/// One set of options, compiled.
#[wasm_bindgen]
pub struct Engine(pub(super) Explainer);

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str, patterns: Option<CompiledPatterns>) -> Result<Engine, JsValue> {
        let mut explainer = options::explainer(Json::new(options))?;
        if let Some(patterns) = patterns {
            explainer.sanitizer = explainer.sanitizer.finder(move |text| {
                patterns
                    .find_ranges(text)
                    .as_chunks()
                    .0
                    .iter()
                    .map(|&[start, end]| start as usize..end as usize)
                    .collect()
            });
        }
        Ok(Self(explainer))
    }

    /// The address of a count, then a start, an end and a rule for each redaction, in UTF-16 offsets; null for none.
    /// JavaScript splices its own string by them, so no text is copied back.
    pub fn redactions(&self, input: &mut Input, length: usize) -> *const u32 {
        let redactions = self.0.sanitizer.redactions(input.text(length));
        if redactions.is_empty() {
            return std::ptr::null();
        }
        let mut output = std::mem::take(&mut input.output);
        output.clear();
        output.push(redactions.len() as u32);
        let (mut bytes, mut units) = (0, 0);
        for it in redactions {
            for offset in [it.start, it.end] {
                units += input.utf16_length(bytes, offset);
                bytes = offset;
                output.push(units);
            }
            output.push(it.rule as u32);
        }
        input.output = output;
        input.output.as_ptr()
    }

    /// As JSON.
    pub fn scrub(&self, input: &Input, length: usize, is_for_logs: Option<bool>) -> String {
        let (sanitizer, value) = (&self.0.sanitizer, Json::new(input.text(length)));
        to_json(&if is_for_logs == Some(true) { sanitizer.scrub_for_logs(value) } else { sanitizer.scrub("", value) })
    }

    /// The notice, and the topic of its words.
    pub fn explain(&self, input: &Input, length: usize, is_on_server: bool) -> JsValue {
        let context = ExplainContext {
            date_ms: Some(js_sys::Date::now()),
            is_on_server,
            ..ExplainContext::of(input.text(length))
        };
        let notice = self.0.notice(&input.evidence(length), context);
        to_js(&Explained { notice: JsNotice(&notice), topic: notice.topic.name() })
    }

    /// A notice that holds only this engine's words for a kind and a topic.
    pub fn advice(&self, kind: &str, topic: Option<String>, wait_ms: Option<u32>) -> JsValue {
        let (kind, topic) =
            (Kind::from_name(kind).unwrap_or(Kind::Unknown), Topic::from_name(&topic.unwrap_or_default()));
        to_js(&JsNotice(&self.0.advice(kind, topic, ErrorScope::App, wait_ms)))
    }

    #[wasm_bindgen(js_name = userMessage)]
    pub fn user_message(&self, input: &Input, length: usize) -> String {
        let request = Json::new(input.text(length));
        options::user_message(&self.0, &request.get_text("errorType"), request)
    }
}

/// The id, or else the placeholder, of the rule that `redactions` gives this number.
#[wasm_bindgen]
pub fn rule(number: usize, wants_id: bool) -> String {
    Rule::ALL.get(number).map_or("", |rule| if wants_id { rule.name() } else { rule.placeholder() }).to_owned()
}
