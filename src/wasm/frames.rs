//! Lets JavaScript pass over an ordinary object frame without flattening it.

use crate::decode::frame::{self, Marker};
use crate::protocols::nested;
use wasm_bindgen::prelude::*;

/// What a field's name says about the object that has it.
#[wasm_bindgen]
pub enum Interest {
    None,
    /// Ask `labelMatters`, or look inside.
    LookCloser,
    /// Look inside, and at the `messages` in each of its fields, whose names are the app's own.
    LookThrough,
    /// Any value but null matters.
    AnyValue,
}

#[wasm_bindgen(js_name = fieldInterest)]
pub fn field_interest(name: &str) -> Interest {
    match frame::marker(name) {
        None if nested::is_on_the_way(name) => Interest::LookCloser,
        None => Interest::None,
        Some(Marker::Payload) => Interest::LookThrough,
        Some(Marker::Error | Marker::ToolFailed | Marker::Success | Marker::Detail) => Interest::AnyValue,
        Some(_) => Interest::LookCloser,
    }
}

#[wasm_bindgen(js_name = labelMatters)]
pub fn label_matters(label: &str) -> bool {
    frame::is_telling_label(label)
}
