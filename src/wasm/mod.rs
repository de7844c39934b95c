//! The bindings, which only translate. `api` is what a plain `wasm-pack build` exports. The others are the npm
//! package's private modules, to which values come as text or JSON: JavaScript flattens them first, because a cycle or
//! a throwing getter would take the instance down.

#[cfg(feature = "js-api")]
mod api;
#[cfg(feature = "js-edge")]
mod edge;
#[cfg(feature = "js-engine")]
mod engine;
#[cfg(feature = "js-engine")]
mod input;
#[cfg(feature = "js-api")]
mod options;
#[cfg(feature = "js-patterns")]
mod patterns;
#[cfg(feature = "js-api")]
mod results;

use crate::base::model::ConfigError;
use wasm_bindgen::prelude::*;

#[cfg(feature = "panic-hook")]
#[wasm_bindgen(start, private)]
fn start() {
    console_error_panic_hook::set_once();
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = Error)]
    type OptionError;

    #[wasm_bindgen(constructor, js_class = Error)]
    fn new(message: &str) -> OptionError;

    #[wasm_bindgen(method, setter)]
    fn set_code(this: &OptionError, code: &str);

    #[wasm_bindgen(method, setter)]
    fn set_field(this: &OptionError, field: &str);
}

impl From<ConfigError> for JsValue {
    fn from(fault: ConfigError) -> Self {
        let error = OptionError::new(&["softland: ", &fault.field, " ", &fault.problem].concat());
        error.set_code("invalid_option");
        error.set_field(&fault.field);
        error.into()
    }
}
