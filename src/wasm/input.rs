//! The buffer that JavaScript writes text into.
//!
//! A `&str` parameter costs an allocation and a copy loop in JavaScript, which is more than a short text's scan.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Default)]
pub struct Input {
    bytes: Vec<u8>,
    /// What JavaScript reads redactions from.
    pub(super) output: Vec<u32>,
    /// Of the last frame that held an error.
    pub(super) diagnosis: String,
}

#[wasm_bindgen]
impl Input {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Input {
        Self::default()
    }

    /// Gives the buffer this size, keeping what it holds, and returns its address.
    pub fn resize(&mut self, size: usize) -> *mut u8 {
        let mut bytes = vec![0; size];
        let kept = size.min(self.bytes.len());
        bytes[..kept].copy_from_slice(&self.bytes[..kept]);
        self.bytes = bytes;
        self.bytes.as_mut_ptr()
    }

    #[wasm_bindgen(js_name = takeDiagnosis)]
    pub fn take_diagnosis(&mut self) -> String {
        std::mem::take(&mut self.diagnosis)
    }
}

impl Input {
    /// The first `length` bytes. JavaScript writes only whole strings.
    pub(super) fn bytes(&self, length: usize) -> &[u8] {
        self.bytes.get(..length).unwrap_or_default()
    }

    pub(super) fn text(&self, length: usize) -> &str {
        std::str::from_utf8(self.bytes(length)).unwrap_or_default()
    }

    pub(super) fn utf16_length(&self, start: usize, end: usize) -> u32 {
        let bytes = self.bytes.get(start..end).unwrap_or_default();
        if bytes.is_ascii() {
            return bytes.len() as u32;
        }
        let mut units = 0;
        for &byte in bytes {
            units += u32::from(byte & 0xc0 != 0x80) + u32::from(byte >= 0xf0);
        }
        units
    }
}
