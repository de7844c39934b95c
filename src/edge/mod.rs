//! What a server lets through to the browser. The engine says what an error means and hides its secrets; this module
//! finds the errors in a stream and decides the form in which they leave.

pub mod frame;
pub mod headers;
pub mod origin;
pub mod rewrite;
pub mod split;
pub mod status;
