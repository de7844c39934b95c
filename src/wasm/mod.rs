//! The bindings, which only translate. `api` is what a plain `wasm-pack build` exports. The others are the npm
//! package's private modules, to which values come as text or JSON: JavaScript flattens them first, because a cycle or
//! a throwing getter would take the instance down.

#[cfg(feature = "js-api")]
mod api;
#[cfg(feature = "js-engine")]
mod dispatch;
#[cfg(feature = "js-edge")]
mod edge;
#[cfg(feature = "js-engine")]
mod engine;
#[cfg(feature = "js-engine")]
mod frames;
#[cfg(feature = "js-engine")]
mod input;
#[cfg(any(feature = "js-api", feature = "js-engine"))]
mod options;
#[cfg(feature = "js-patterns")]
mod patterns;
#[cfg(any(feature = "js-api", feature = "js-engine"))]
mod results;
#[cfg(feature = "js-engine")]
mod stream;

use crate::base::model::ConfigError;
use js_sys::Reflect;
use wasm_bindgen::prelude::*;

#[cfg(feature = "panic-hook")]
#[wasm_bindgen(start, private)]
fn start() {
    console_error_panic_hook::set_once();
}

impl From<ConfigError> for JsValue {
    fn from(fault: ConfigError) -> Self {
        let error = js_sys::Error::new(&["softland: ", &fault.field, " ", &fault.problem].concat());
        for (name, value) in [("code", "invalid_option"), ("field", &fault.field)] {
            // A new error takes any property.
            let _ = Reflect::set(&error, &name.into(), &value.into());
        }
        error.into()
    }
}

impl serde::Serialize for crate::SafeText {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}
