//! What every other module builds on: the vocabulary, and ways to read text and JSON that never fail.

pub mod json;
pub mod model;
pub mod text;
pub mod to_json;
pub mod words;
