//! Results as JavaScript objects.

use crate::Notice;
use crate::base::json::Json;
use serde::ser::{Serialize, Serializer};
use wasm_bindgen::JsValue;

/// The object has the fields of [`Notice::to_json`], so that they are listed once.
pub fn to_js(notice: &Notice) -> JsValue {
    let serializer = serde_wasm_bindgen::Serializer::json_compatible();
    // Only a key that is no string can fail.
    Value(Json::new(&notice.to_json())).serialize(&serializer).unwrap_or_default()
}

struct Value<'a>(Json<'a>);

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self.0.string(), self.0.boolean(), self.0.number()) {
            (Some(text), ..) => serializer.serialize_str(&text),
            (_, Some(flag), _) => serializer.serialize_bool(flag),
            (.., Some(number)) => serializer.serialize_f64(number),
            _ => serializer.collect_map(self.0.entries().map(|(name, value)| (name.label(), Value(value)))),
        }
    }
}
