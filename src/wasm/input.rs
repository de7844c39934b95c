//! One buffer that JavaScript writes text into, and one that it reads redactions from.
//!
//! A `&str` parameter costs an allocation and a copy loop in JavaScript, which is more than a short text's scan.

use std::cell::RefCell;
use wasm_bindgen::prelude::*;

thread_local! {
    static INPUT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static OUTPUT: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

/// Gives the input buffer this size, keeping what it holds, and returns its address.
#[wasm_bindgen(js_name = resizeInput)]
pub fn resize_input(size: usize) -> *mut u8 {
    INPUT.with_borrow_mut(|input| {
        input.reserve_exact(size.saturating_sub(input.len()));
        input.resize(size, 0);
        input.shrink_to_fit();
        input.as_mut_ptr()
    })
}

/// Calls `read` with the first `length` bytes of the input.
pub fn with_input<T>(length: usize, read: impl FnOnce(&str) -> T) -> T {
    INPUT.with_borrow(|input| {
        let bytes = input.get(..length).unwrap_or_default();
        // The strict check has a fast path for ASCII that the lossy one lacks.
        read(&std::str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Into::into))
    })
}

/// Lets `write` fill the output buffer, and returns its address.
pub fn write_output(write: impl FnOnce(&mut Vec<u32>)) -> *const u32 {
    OUTPUT.with_borrow_mut(|output| {
        output.clear();
        write(output);
        output.as_ptr()
    })
}
