//! The module of `softland/recovery`. It keeps nothing: state comes in and goes out as numbers.

use crate::prelude::*;
use crate::recovery::rate::{self, Rate};
use crate::recovery::window::{self, Window};
use wasm_bindgen::prelude::*;

/// Each rate's limit and period.
#[wasm_bindgen(js_name = parseRates)]
pub fn parse_rates(text: &str) -> Result<Vec<f64>, JsValue> {
    Ok(rate::parse(text)?.iter().flat_map(|rate| [rate.limit, rate.period_ms]).collect())
}

/// `numbers` holds each window's limit, period, count and reset time.
fn windows(numbers: &[f64]) -> Vec<Window> {
    let window =
        |&[limit, period_ms, count, reset_at]: &[f64; 4]| Window { rate: Rate { limit, period_ms }, count, reset_at };
    numbers.as_chunks().0.iter().map(window).collect()
}

/// Updates `numbers` in place.
#[wasm_bindgen]
pub fn admit(numbers: &mut [f64], now_ms: f64) -> bool {
    let mut windows = windows(numbers);
    let is_admitted = window::admit(&mut windows, now_ms);
    for ([_, _, count, reset_at], window) in numbers.as_chunks_mut().0.iter_mut().zip(windows) {
        (*count, *reset_at) = (window.count, window.reset_at);
    }
    is_admitted
}

/// The limit, what remains and the reset time.
#[wasm_bindgen(js_name = tightestWindow)]
pub fn tightest_window(numbers: &[f64]) -> Vec<f64> {
    window::tightest(&windows(numbers)).map_or(Vec::new(), |it| [it.rate.limit, it.remaining(), it.reset_at].into())
}
