//! The module of `softland/edge`. js/edge/server.ts has the types of its JSON.

use crate::base::json::Json;
use crate::server::{self, Host};
use crate::{Explainer, Wait};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Date)]
    fn now() -> f64;

    #[wasm_bindgen(js_namespace = crypto, js_name = randomUUID)]
    fn random_uuid() -> String;

    /// Users' patterns live in another module.
    pub type RangeFinder;

    #[wasm_bindgen(method, js_name = findRanges)]
    fn find_ranges(this: &RangeFinder, text: &str) -> Vec<u32>;

    /// `Intl.RelativeTimeFormat`
    pub type WaitFormat;

    #[wasm_bindgen(method)]
    fn format(this: &WaitFormat, amount: u32, unit: &str) -> String;
}

#[wasm_bindgen]
pub struct Server(server::Server);

#[wasm_bindgen]
impl Server {
    #[wasm_bindgen(constructor)]
    pub fn new(
        options: &str,
        is_upstream_the_app: bool,
        waits: WaitFormat,
        patterns: Option<RangeFinder>,
    ) -> Result<Server, JsValue> {
        let options = Json::new(options);
        let mut explainer = Explainer::from_options(options)?;
        explainer.catalogue =
            explainer.catalogue.wait_phrases(move |Wait { amount, unit }| Some(waits.format(amount, unit.name())));
        if let Some(patterns) = patterns {
            explainer.sanitizer = explainer.sanitizer.finder(move |text| {
                let bounds = patterns.find_ranges(text);
                bounds.as_chunks().0.iter().map(|&[start, end]| start as usize..end as usize).collect()
            });
        }
        let host = Host { now_ms: now, new_reference: random_uuid };
        Ok(Self(server::Server::with_explainer(explainer, options, is_upstream_the_app, host)?))
    }

    pub fn answer(&self, call: &str) -> String {
        self.0.answer(call)
    }

    #[wasm_bindgen(js_name = errorText)]
    pub fn error_text(&self, call: &str) -> String {
        self.0.error_text(call)
    }

    #[wasm_bindgen(js_name = toolText)]
    pub fn tool_text(&self, error: &str, words: &str) -> String {
        self.0.tool_text(error, words)
    }

    pub fn close(&self, call: &str) -> String {
        self.0.close(call)
    }

    #[wasm_bindgen(js_name = hideSecrets)]
    pub fn hide_secrets(&self, text: &str) -> String {
        self.0.hide_secrets(text)
    }

    pub fn filter(&self, purpose: &str, response: &str, request_headers: &str) -> BodyFilter {
        BodyFilter(self.0.filter(purpose, response, request_headers))
    }
}

#[wasm_bindgen]
pub struct BodyFilter(server::BodyFilter);

#[wasm_bindgen]
impl BodyFilter {
    pub fn head(&self) -> String {
        self.0.head()
    }

    pub fn push(&mut self, chunk: &[u8], is_last: bool) -> Option<Vec<u8>> {
        self.0.push(chunk, is_last)
    }

    pub fn fail(&mut self, call: &str) -> Option<Vec<u8>> {
        self.0.fail(call)
    }

    #[wasm_bindgen(js_name = takeIncidents)]
    pub fn take_incidents(&mut self) -> String {
        self.0.take_incidents()
    }
}
