//! What `watchStream` asks about a stream's events.

use crate::base::text::Text;
use crate::protocols::packets;
use crate::protocols::stream;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = isSse)]
pub fn is_sse(line: &str) -> bool {
    packets::is_sse(Text(line.as_bytes()))
}

/// A [`stream::Reading`].
#[wasm_bindgen(js_name = readEvent)]
pub fn read_event(event: &str) -> JsValue {
    serde_wasm_bindgen::to_value(&stream::read(event)).unwrap_or_default()
}
