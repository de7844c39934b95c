//! Sanitizing and diagnosing, for the npm package. Wording and routing are TypeScript's, since they must also work
//! without this module.

use super::input::Input;
use crate::base::json::Json;
use crate::base::to_json::{Object, ToJson, to_json};
use crate::decode::{ErrorScope, Evidence, frame};
use crate::dispatch::route::is_subagents;
use crate::notice::explain::ExplainContext;
use crate::sanitize::stack::own_frames;
use crate::{Explainer, Rule};
use wasm_bindgen::prelude::*;

/// The most characters of a report's excerpt.
const EXCERPT_LENGTH: usize = 2000;

#[wasm_bindgen]
extern "C" {
    /// Users' patterns live in another module, and must apply before details are cut.
    pub type CompiledPatterns;

    #[wasm_bindgen(method, js_name = findRanges)]
    fn find_ranges(this: &CompiledPatterns, text: &str) -> Vec<u32>;

    #[wasm_bindgen(js_namespace = Date)]
    fn now() -> f64;
}

/// One set of options, compiled. Each method reads the first `length` bytes of `input`.
#[wasm_bindgen]
pub struct Engine(Explainer);

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str, patterns: Option<CompiledPatterns>) -> Result<Engine, JsValue> {
        let mut explainer = Explainer::from_options_but_locale(Json::new(options))?;
        if let Some(patterns) = patterns {
            explainer.sanitizer = explainer.sanitizer.finder(move |text| {
                let ends = patterns.find_ranges(text);
                ends.as_chunks().0.iter().map(|&[start, end]| start as usize..end as usize).collect()
            });
        }
        Ok(Self(explainer))
    }

    /// The address of a count, then a start, an end and a rule for each redaction, in UTF-16 offsets; null for none.
    /// JavaScript splices its own string by them, so no text is copied back.
    pub fn redactions(&self, input: &mut Input, length: usize, utf16_length: usize) -> *const u32 {
        let redactions = self.0.sanitizer.redactions_in(input.bytes(length));
        if redactions.is_empty() {
            return std::ptr::null();
        }
        let mut output = std::mem::take(&mut input.output);
        output.clear();
        output.push(redactions.len() as u32);
        let (mut bytes, mut units) = (0, 0);
        for it in redactions {
            for offset in [it.start, it.end] {
                units = if length == utf16_length { offset as u32 } else { units + input.utf16_length(bytes, offset) };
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

    /// The text, sanitized and then cut to `characters`.
    pub fn excerpt(&self, input: &Input, length: usize, characters: usize) -> Option<String> {
        self.0.sanitizer.excerpt(input.text(length), characters).map(String::from)
    }

    /// The page's own frames in a stack, as JSON.
    #[wasm_bindgen(js_name = stackFrames)]
    pub fn stack_frames(&self, input: &Input, length: usize) -> String {
        to_json(&own_frames(&self.0.sanitizer, input.text(length)))
    }

    /// A `Diagnosis` of a flattened error, as JSON. No bytes at all mean that the error was too large.
    #[wasm_bindgen(js_name = readError)]
    pub fn read_error(&self, input: &Input, length: usize) -> String {
        let source = input.text(length);
        let evidence = if length == 0 { Evidence::too_large() } else { Evidence::of_value(Json::new(source)) };
        self.diagnosis(&evidence, source)
    }

    /// The number of the state that a frame announces, from 1, or 0 for none. If the frame holds an error, the number's
    /// bits are inverted and `input` has the `Diagnosis`. To return a string would cost as much as to read a frame.
    #[wasm_bindgen(js_name = readFrame)]
    pub fn read_frame(&self, input: &mut Input, length: usize) -> i32 {
        let source = input.text(length);
        let frame::Reading { evidence, state } = frame::read(source);
        let number = state.map_or(0, |state| state as i32 + 1);
        let Some(evidence) = evidence else { return number };
        input.diagnosis = self.diagnosis(&evidence, source);
        !number
    }
}

impl Engine {
    /// `js/reading/types.ts` describes the fields.
    fn diagnosis(&self, evidence: &Evidence, source: &str) -> String {
        let sanitizer = &self.0.sanitizer;
        let notice = self.0.diagnose(evidence, ExplainContext { date_ms: Some(now()), ..ExplainContext::of(source) });
        let is_cut = notice.operator_details.as_ref().is_some_and(|details| details.ends_with("..."));
        let excerpt = evidence.message().filter(|_| is_cut).and_then(|text| sanitizer.excerpt(text, EXCERPT_LENGTH));
        let params: Vec<Vec<&str>> = notice.params.iter().map(|(name, value)| vec![&**name, &**value]).collect();
        let internals: [(&str, &dyn ToJson); 3] = [
            ("details", &notice.operator_details.as_deref()),
            ("code", &notice.operator_code.as_deref()),
            ("excerpt", &excerpt.as_deref()),
        ];
        let error: [(&str, &dyn ToJson); 12] = [
            ("notice", &notice),
            ("topic", &notice.catalogue_topic.name()),
            ("ownCode", &notice.own_code),
            ("params", &params),
            ("internals", &Object(&internals)),
            ("msgId", &&*sanitizer.sanitize(&evidence.msg_id)),
            ("hasMessage", &evidence.message().is_some()),
            ("isInConversation", &(evidence.scope == ErrorScope::Conversation)),
            ("sparesTheRun", &evidence.spares_the_run()),
            ("hasStoppedRetrying", &evidence.has_stopped_retrying()),
            ("isSubagents", &is_subagents(evidence)),
            ("isInterrupt", &evidence.is_interrupt()),
        ];
        to_json(&Object(&error))
    }
}

/// The id, or else the placeholder, of the rule that `redactions` gives this number.
#[wasm_bindgen]
pub fn rule(number: usize, wants_id: bool) -> String {
    Rule::ALL.get(number).map_or("", |rule| if wants_id { rule.name() } else { rule.placeholder() }).to_owned()
}
