//! The second module, which only `softland/patterns` loads.

use crate::base::json::Json;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Patterns(crate::Patterns);

#[wasm_bindgen]
impl Patterns {
    /// `sources` is a JSON list.
    #[wasm_bindgen(constructor)]
    pub fn new(sources: &str) -> Result<Patterns, JsValue> {
        let sources: Vec<_> = Json::new(sources).entries().filter_map(|(_, source)| source.string()).collect();
        Ok(Self(crate::Patterns::new(sources.iter().map(|source| &**source))?))
    }

    /// Starts and ends, in UTF-8 bytes.
    pub fn find(&self, text: &str) -> Vec<u32> {
        self.0.find(text).iter().flat_map(|range| [range.start as u32, range.end as u32]).collect()
    }
}
