#![no_main]

#[allow(dead_code)]
#[path = "../tests/support/properties.rs"]
mod properties;

libfuzzer_sys::fuzz_target!(|text: &str| properties::check_sanitizer(text));
