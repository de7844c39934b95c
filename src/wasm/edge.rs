//! The module that only `softland/edge` loads. Structured results go out as JSON, whose types are in js/edge/module.ts.

use crate::base::json::Json;
use crate::base::model::Kind;
use crate::base::to_json::{Object, ToJson, to_json};
use crate::edge::dialect::Dialect;
use crate::edge::edits::{Edit, Fill, MAX_EDITS};
use crate::edge::review::{Finding, Source, review};
use crate::edge::secrets::{self, Mask};
use crate::edge::stream::{self, Framing};
use crate::edge::{headers, origin, status};
use std::ops::Range;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = statusOf)]
pub fn status_of(kind: &str, original: u16) -> u16 {
    status::status(Kind::from_name(kind).unwrap_or(Kind::Unknown), original)
}

#[wasm_bindgen(js_name = closeCode)]
pub fn close_code(original: u16, is_session_expired: bool) -> u16 {
    status::close_code(original, is_session_expired)
}

#[wasm_bindgen(js_name = headerStays)]
pub fn header_stays(name: &str, is_error: bool, is_relayed: bool) -> bool {
    headers::stays(name, is_error, is_relayed)
}

#[wasm_bindgen(js_name = isRelayed)]
pub fn is_relayed(flattened: &str, is_response: bool) -> bool {
    let value = Json::new(flattened);
    if is_response { origin::is_relayed_response(value) } else { origin::is_relayed_throw(value) }
}

/// The findings of a socket's frame, if it has any.
#[wasm_bindgen(js_name = reviewFrame)]
pub fn review_frame(mut frame: Vec<u8>) -> Option<String> {
    let whole = 0..frame.len();
    review(&mut frame, whole, Source::Socket).map(|finding| to_json(&vec![finding]))
}

#[wasm_bindgen]
pub struct StreamReader(stream::StreamReader);

#[wasm_bindgen]
impl StreamReader {
    /// `headers` is a JSON list of names.
    #[wasm_bindgen(constructor)]
    pub fn new(content_type: &str, headers: &str) -> Self {
        Self(stream::StreamReader::new(content_type, &texts(headers)))
    }

    #[wasm_bindgen(js_name = lastEnd)]
    pub fn last_end(&mut self, chunk: &[u8]) -> usize {
        self.0.last_end(chunk)
    }

    /// The findings, if there are any.
    pub fn review(&mut self, mut events: Vec<u8>) -> Option<String> {
        let findings = self.0.review(&mut events);
        (!findings.is_empty()).then(|| to_json(&findings))
    }

    pub fn ending(&self) -> Option<String> {
        let (framing, dialect) = self.0.ending()?;
        let (name, sequence_number, id) = match dialect {
            Dialect::Common => ("common", None, None),
            Dialect::UiMessages => ("uiMessages", None, None),
            Dialect::DataStream => ("dataStream", None, None),
            Dialect::AgUi => ("agUi", None, None),
            Dialect::Responses { next_sequence_number } => ("responses", Some(*next_sequence_number), None),
            Dialect::LangGraph => ("langGraph", None, None),
            Dialect::Ollama => ("ollama", None, None),
            Dialect::JsonRpc { id } => ("jsonRpc", None, id.as_deref()),
        };
        let is_sse = framing == Framing::Sse;
        Some(to_json(&Object(&[
            ("dialect", &name),
            ("isSse", &is_sse),
            ("sequenceNumber", &sequence_number),
            ("id", &id),
        ])))
    }
}

#[wasm_bindgen]
pub struct SecretFilter(secrets::SecretFilter);

#[wasm_bindgen]
impl SecretFilter {
    /// `secrets` is a JSON list.
    #[wasm_bindgen(constructor)]
    pub fn new(secrets: &str, is_text: bool) -> Self {
        Self(secrets::SecretFilter::new(&texts(secrets), if is_text { Mask::Placeholder } else { Mask::SameLength }))
    }

    pub fn push(&mut self, chunk: &[u8], is_last: bool) -> Option<Vec<u8>> {
        self.0.push(chunk, is_last)
    }
}

fn texts(list: &str) -> Vec<String> {
    Json::new(list).entries().filter_map(|(_, item)| Some(item.string()?.into_owned())).collect()
}

impl ToJson for Range<usize> {
    fn write_json(&self, output: &mut String) {
        vec![self.start as u32, self.end as u32].write_json(output);
    }
}

impl ToJson for Finding {
    fn write_json(&self, output: &mut String) {
        let edits = (self.edits.len() <= MAX_EDITS).then_some(&self.edits);
        Object(&[("frame", &self.frame), ("error", &self.error), ("edits", &edits)]).write_json(output);
    }
}

impl ToJson for Edit {
    fn write_json(&self, output: &mut String) {
        let (fill, text) = match self.fill {
            Fill::Text(text) => ("text", text),
            Fill::Message => ("message", ""),
            Fill::ReferencedMessage => ("referencedMessage", ""),
            Fill::PlainMessage => ("plainMessage", ""),
            Fill::Reference => ("reference", ""),
            Fill::Cause => ("cause", ""),
            Fill::Code => ("code", ""),
            Fill::ScrubbedField => ("scrubbedField", ""),
            Fill::ScrubbedValue => ("scrubbedValue", ""),
            Fill::Sanitized => ("sanitized", ""),
        };
        let (start, end) = (self.range.start as u32, self.range.end as u32);
        vec![&start as &dyn ToJson, &end, &fill, &text].write_json(output);
    }
}
