//! The bindings, which only translate. Values come in as text or JSON, never as live objects: JavaScript flattens
//! those first, because a cycle or a throwing getter would take the instance down.

#[cfg(feature = "js")]
mod dispatch;
#[cfg(feature = "js")]
mod engine;
#[cfg(feature = "js")]
mod input;
#[cfg(feature = "js")]
mod options;
#[cfg(feature = "patterns")]
mod patterns;

use crate::model::ConfigError;
use wasm_bindgen::prelude::*;

/// A panic's message can quote the text being sanitized, so only debug builds print it.
#[cfg(debug_assertions)]
#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// Thrown as `[field, problem]`, which tells it from a trap.
impl From<ConfigError> for JsValue {
    fn from(error: ConfigError) -> Self {
        js_sys::Array::of2(&error.field.into(), &error.problem.into()).into()
    }
}

#[cfg(feature = "js")]
fn to_js(value: &impl serde::Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).unwrap_or_else(|_| std::process::abort())
}
