//! The options of the JavaScript API, with waits phrased by `Intl`.

use crate::base::json::Json;
use crate::base::model::ConfigError;
pub use crate::notice::options::user_message;
use crate::{Explainer, Wait};
use std::sync::OnceLock;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Intl)]
    type RelativeTimeFormat;

    #[wasm_bindgen(constructor, catch, js_namespace = Intl)]
    fn new(tag: &str) -> Result<RelativeTimeFormat, JsValue>;

    #[wasm_bindgen(method)]
    fn format(this: &RelativeTimeFormat, amount: u32, unit: &str) -> String;
}

pub fn explainer(options: Json) -> Result<Explainer, ConfigError> {
    let mut explainer = Explainer::from_options(options)?;
    let tag = options.get("locale").map_or("en".into(), |locale| locale.get_text("tag"));
    // People write `zh_cn`, and POSIX `zh_CN.UTF-8`, for `zh-CN`.
    let tag = tag.trim_ascii().chars().take_while(|it| !matches!(it, '.' | '@'));
    let tag: String = tag.map(|it| if it == '_' { '-' } else { it }).collect();
    // Loading Intl's data takes milliseconds, and most errors name no wait.
    let format = OnceLock::new();
    explainer.catalogue = explainer.catalogue.wait_phrases(move |Wait { amount, unit }| {
        Some(format.get_or_init(|| RelativeTimeFormat::new(&tag).ok()).as_ref()?.format(amount, unit.name()))
    });
    Ok(explainer)
}
