#![no_main]

#[path = "../tests/support/server_properties.rs"]
mod properties;

libfuzzer_sys::fuzz_target!(|input: &[u8]| properties::check(input));
