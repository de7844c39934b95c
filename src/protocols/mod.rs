//! What the events of model and agent protocols mean.

pub mod nested;
pub mod packets;
#[cfg(any(test, all(target_arch = "wasm32", feature = "js-engine")))]
pub mod stream;
